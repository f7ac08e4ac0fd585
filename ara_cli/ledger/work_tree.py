"""What this machine's files make of a claim now: its experiment, and which of its trials are still current."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.filesystem.files import Files, hash_input
from ara_cli.judge.agreement import displaced, outdated_by_changes
from ara_cli.judge.amendments import added_seeds, as_registered, moved_goalposts
from ara_cli.judge.claim_status import Present, Staleness
from ara_cli.judge.differences import experiment_differences
from ara_cli.judge.goalposts import goalposts
from ara_cli.judge.history import History
from ara_cli.judge.record_rules import goalposts_of, rules_of
from ara_cli.judge.version import Version
from ara_cli.reads.compare import Comparer
from ara_cli.reads.globs import outputs_in
from ara_cli.reads.inputs import is_lfs_pointer
from ara_cli.reads.names import INSTALLED
from ara_cli.schema.claim import Claim
from ara_cli.schema.experiment import Experiment, Input
from ara_cli.schema.reads import Change, ReadName, Reads
from ara_cli.schema.record import RunRecord
from ara_cli.schema.run import Run
from ara_cli.schema.trial import Trial
from ara_cli.store.inputs import (
    KnownPlaces,
    LocatedInputs,
    absolute,
    find_by_hash,
    input_paths,
    inputs_of_setting,
)
from ara_cli.store.workspace import Workspace


class WorkTree:
    """The project's files, or a snapshot's, as one claim sees them. `files` notes all that is looked at."""

    def __init__(self, workspace: Workspace, files: Files, places: KnownPlaces, root: Path | None = None) -> None:
        self.workspace, self.files, self.places = workspace, files, places
        self.root = root or workspace.root
        self._changes: dict[str, list[Change]] = {}
        self._declared_names: dict[tuple[object, ...], list[str]] = {}

    @cached_property
    def comparer(self) -> Comparer:
        return Comparer(self.workspace, self.files, self.root)

    def locate_inputs(self, run: Run, given: Mapping[str, Input], recorded: Mapping[str, Input]) -> LocatedInputs:
        """Hash a run's inputs. `given` take the place of the claim's own; `recorded` stand for any that is not here."""
        located = LocatedInputs(dict(given))
        is_output = outputs_in(self.root, run.outputs)
        for name, wanted in given.items():
            if self.places.file:
                self.files.watch(self.places.file)
            # Its hash is part of the setting, so a file that has changed is another setting's input.
            candidates = [self.places.by_hash.get(wanted.sha256), None if wanted.outside else self.root / wanted.path]
            paths = find_by_hash(self.files, wanted, candidates, run.siblings, is_output)
            if paths:
                located.paths[name] = paths
        for name, path in run.inputs.items():
            if path is None or name in given:
                continue
            place = self._place_of(path)
            if self.files.kind(place) and not is_lfs_pointer(self.files, place):
                located.paths[name] = input_paths(self.files, place, run.siblings)
                located.hashed[name] = Input(path=path, sha256=hash_input(self.files, located.paths[name], is_output))
            elif name in recorded and recorded[name].path == path:
                located.hashed[name] = recorded[name]
            elif self.files.kind(place):
                raise AraError(
                    f"The input {name} is {path}, which holds only Git LFS pointers.", "Fetch it: git lfs pull"
                )
            else:
                raise AraError(f"The input {name} is {path}, which does not exist.", "Fetch it, or correct run.inputs.")
        return located

    def changes_since_last_run(
        self, claim: Claim, history: History, run: RunRecord, recorded: Experiment, trials: list[Trial]
    ) -> Present:
        """How the files differ from what a setting's verdict rests on."""
        profile = run.setting.profile
        if profile and profile not in claim.profiles:
            return Present([self._stale(f"the profile {profile} is gone")])
        wanted = as_registered(history, run.setting.key, claim.run_for(profile))
        try:
            inputs = self.locate_inputs(wanted, inputs_of_setting(recorded.inputs, run.setting.inputs), recorded.inputs)
            changes = self.changes(wanted, trials)
        except AraError as error:
            return Present([self._stale(error.message.removesuffix("."))])
        except OSError as error:
            sentence = f"{error.filename} cannot be read: {error.strerror}"
            return Present([Staleness(sentence, "a file that it read cannot be read now")])
        experiment = Experiment.of(wanted, inputs.hashed)
        present = Present([self._stale(sentence) for sentence in experiment_differences(recorded, experiment)])
        present.changes += [Staleness(change.sentence, public_sentence(change)) for change in changes]
        if goalposts(claim, experiment.params, wanted.registered_seeds, bool(wanted.repeats)) != goalposts_of(run):
            present.changes.append(self._stale(f"the goalposts moved: {moved_goalposts(run, claim)}"))
        if len(added_seeds(history, run.setting.key, wanted.registered_seeds)) > len(run.added_seeds):
            present.changes.append(self._stale("another run added seeds"))
        if changes and len(present.changes) == len(changes):
            present.nothing_to_launch = self._has_other_trials(history, wanted, run, trials)
        distinct = _one_for_each_reads([trial for trial in trials if history.counts(trial)])
        present.input_not_here = bool(inputs.absent) or any(self.comparer.not_here(trial.reads) for trial in distinct)
        present.uncommitted = self._still_uncommitted(history, trials)
        return present

    def changes(self, run: Run, trials: list[Trial]) -> list[Change]:
        """What these trials read that is known to differ now, each once."""
        # Format 1 guessed at reads, and took a comment for a change. A seed that has run since knows better.
        observed = {(t.given, t.seed) for t in trials if t.ending == "finished" and not t.reads.format1}
        trials = [trial for trial in trials if not trial.reads.format1 or (trial.given, trial.seed) not in observed]
        found = (change for trial in _one_for_each_reads(trials) for change in self._changes_to(trial, run))
        return list({change.read: change for change in found}.values())

    def outdated(self, history: History, run: Run, trials: list[Trial]) -> list[Trial]:
        """Those of an experiment's trials that are not current here."""

        def changed(trial: Trial) -> list[ReadName]:
            return [change.read for change in self._changes_to(trial, run)]

        ids = {trial.id for trial in outdated_by_changes(history, trials, changed)}
        ids |= {trial.id for trial in trials if _is_format1_ablation(history, trial)}
        ids |= displaced([trial for trial in trials if trial.id not in ids]).keys()
        return [trial for trial in trials if trial.id in ids]

    def _has_other_trials(self, history: History, run: Run, last: RunRecord, outdated: list[Trial]) -> bool:
        """Whether current trials can take the place of all those of the last run, as after an edit is undone."""
        experiment = last.experiment
        candidates = history.trials_given(step.given for step in experiment.steps)
        if len(candidates) == len(outdated) or experiment.grids:  # a sweep may choose other winners
            return False
        ruled_out = {trial.id for trial in self.outdated(history, run, candidates)}
        version = Version(history, [trial for trial in candidates if trial.id not in ruled_out])
        judgement = version.judge(rules_of(last), experiment)
        return judgement.verdict.status != "invalid" and not version.lineage(experiment, last.seeds).mismatched()

    def _changes_to(self, trial: Trial, run: Run) -> list[Change]:
        key = _identity(trial.reads)
        if key not in self._changes:
            self._changes[key] = self.comparer.changes(trial.reads)
        declared = self._declared(run, format1=bool(trial.reads.format1))
        unread = [name for name in declared if name not in trial.reads.sources] if trial.ending == "finished" else []
        uncovered = [glob for glob in trial.reads.skipped if glob not in (*run.outputs, *run.ignore)]
        return [
            *self._changes[key],
            *(Change(ReadName("source", name), f"{name} is new") for name in unread),
            *(Change(ReadName("source", glob), f"{glob} is no longer left out") for glob in uncovered),
        ]

    def _declared(self, run: Run, *, format1: bool) -> list[str]:
        globs, skipped = tuple(run.sources), (*run.outputs, *run.ignore)
        key = (globs, skipped, format1)
        if globs and key not in self._declared_names:
            from ara_cli.reads.scope import declared_sources  # few claims declare any

            self._declared_names[key] = declared_sources(self.workspace, self.files, globs, skipped, format1=format1)
        return self._declared_names.get(key, [])

    def _still_uncommitted(self, history: History, trials: list[Trial]) -> bool:
        """Whether git still lacks a source as it ran, or an installed copy has fallen behind the repository."""
        counted = [trial for trial in trials if history.counts(trial)]
        flagged = [trial for trial in counted if history.holder(trial).uncommitted]
        with_copies = [trial for trial in _one_for_each_reads(counted) if _reads_a_copy(trial.reads)]
        return any(
            self.comparer.uncommitted(trial.reads, history.holder(trial).uncommitted)
            for trial in _one_for_each_reads(flagged) + with_copies
        )

    def _place_of(self, path: str) -> str:
        """A snapshot lacks what lies outside the repository, which is then taken from where it is."""
        place = absolute(self.root, path)
        return (
            place if self.root == self.workspace.root or self.files.kind(place) else absolute(self.workspace.root, path)
        )

    @staticmethod
    def _stale(sentence: str) -> Staleness:
        return Staleness(sentence, sentence)


def public_sentence(change: Change) -> str:
    """A change in words that may be published."""
    return "a file outside git that it read has changed" if change.local else change.sentence


def _reads_a_copy(reads: Reads) -> bool:
    return any(name.endswith(INSTALLED) for name in reads.sources)


def _identity(reads: Reads) -> str:
    return reads.model_dump_json(exclude_defaults=True)


def _one_for_each_reads(trials: list[Trial]) -> list[Trial]:
    """A trial for each different list of reads, a finished one where there is one."""
    by_object = {id(trial.reads): trial for trial in sorted(trials, key=lambda trial: trial.ending == "finished")}
    return list({_identity(trial.reads): trial for trial in by_object.values()}.values())


def _is_format1_ablation(history: History, trial: Trial) -> bool:
    """Format 1 kept only the baseline's sources, so nothing says whether a variant's trial is current."""
    if not trial.reads.format1 or not trial.variant:
        return False
    return trial.given != history.holder(trial).experiment.final_steps[trial.arm].given
