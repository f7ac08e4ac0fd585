"""What a claim's experiment is here and now, under the caller's options, and which of its trials are current."""

import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from typing import Any

from ara_cli.engine.checks import check_options, check_run, is_exploratory
from ara_cli.engine.options import Options
from ara_cli.errors import AraError, suggest
from ara_cli.filesystem.files import hash_input
from ara_cli.judge.amendments import added_seeds, amended_run, as_registered, binding_runs
from ara_cli.judge.goalposts import goalposts
from ara_cli.judge.history import History
from ara_cli.judge.lineage import Lineage, Origins
from ara_cli.judge.record_rules import goalposts_of, make_rules
from ara_cli.judge.verdict import Judgement, Rules
from ara_cli.judge.version import Version
from ara_cli.ledger.ledger import Entry, Ledger, givens_of
from ara_cli.ledger.work_tree import WorkTree
from ara_cli.ledger.written import newly_absent
from ara_cli.reads.globs import outputs_in
from ara_cli.schema import limits
from ara_cli.schema.base import fingerprint
from ara_cli.schema.claim import Claim
from ara_cli.schema.experiment import Experiment, Input
from ara_cli.schema.misspellings import check_params, check_placeholders
from ara_cli.schema.reads import Reads
from ara_cli.schema.record import MAIN, RunRecord, Setting, TrialRecord, distinct_name, ids_in
from ara_cli.schema.run import Run
from ara_cli.schema.trial import Trial
from ara_cli.store.inputs import LocatedInputs, absolute, input_paths
from ara_cli.store.workspace import Workspace

Slot = tuple[int, str | None]  # a seed and an arm


@dataclass(frozen=True)
class Checkout:
    """A commit's files away from the work tree, with what is needed to import from them."""

    top: Path
    reads: Reads  # its `roots` and `package_root` say which folders go on the import path


@dataclass(frozen=True)
class Plan:
    """One experiment of one claim, ready to launch. Making one writes nothing."""

    ledger: Ledger
    entry: Entry
    setting: Setting
    run: Run  # under the profile and the options
    work_tree: WorkTree
    inputs: LocatedInputs
    experiment: Experiment
    added_seeds: list[list[int]] = field(default_factory=list)
    exploratory: bool = False
    overrides: dict[str, Any] = field(default_factory=dict)
    checkout: Checkout | None = None
    pinned: Origins = field(default_factory=dict)  # of an ablation: the outputs of stages that its baseline used

    @property
    def claim(self) -> Claim:
        return self.entry.claim

    @property
    def workspace(self) -> Workspace:
        return self.ledger.workspace

    @cached_property
    def rules(self) -> Rules:
        return make_rules(self.claim, self.setting, self.experiment, self.run.registered_seeds, self.added_seeds)

    @cached_property
    def goalposts(self) -> str:
        return goalposts(self.claim, self.experiment.params, self.run.registered_seeds, self.rules.repeats)

    @property
    def slots(self) -> list[Slot]:
        """Seed by seed, so that the arms take turns."""
        return [(seed, arm) for seed in self.rules.seeds for arm in self.rules.arms]

    @cached_property
    def history(self) -> History:
        return self.ledger.history_with_borrowed(self.entry, [self.experiment])

    @cached_property
    def candidates(self) -> list[Trial]:
        """The ledger's trials that were given what this experiment gives, whatever they read."""
        return self.history.trials_given(givens_of([self.experiment]))

    @cached_property
    def outdated(self) -> list[Trial]:
        """The candidates that are not current."""
        last = self.history.last(self.setting.key)
        # Unless something has changed since, keep the last run's list: it may have seen files that are not here.
        ruled_out = ids_in(last[1].outdated) if last and not self._last_reads_changed else set()
        left = [trial for trial in self.candidates if trial.id not in ruled_out]
        ruled_out |= {trial.id for trial in self.work_tree.outdated(self.history, self.run, left)}
        if self.experiment.stages:
            version = Version(self.history, [trial for trial in left if trial.id not in ruled_out])
            ruled_out |= {trial.id for trial in version.lineage(self.experiment, self.rules.seeds).mismatched()}
            ruled_out |= {trial.id for trial in version.tuning_lineage(self.experiment).mismatched()}
        return [trial for trial in self.candidates if trial.id in ruled_out]

    @cached_property
    def version(self) -> Version:
        outdated = {trial.id for trial in self.outdated}
        return Version(self.history, [trial for trial in self.candidates if trial.id not in outdated])

    @cached_property
    def lineage(self) -> Lineage:
        return self.version.lineage(self.experiment, self.rules.seeds, self.pinned)

    @cached_property
    def tuning_lineage(self) -> Lineage:
        return self.version.tuning_lineage(self.experiment)

    @cached_property
    def judgement(self) -> Judgement:
        """The verdict on the trials that there are already."""
        return self.version.judge(self.rules, self.experiment)

    @property
    def changed(self) -> bool:
        """Whether the experiment, its reads or the goalposts differ from the setting's last run, or there is none."""
        last = self.history.last(self.setting.key)
        if not last:
            return True
        run, anchor = last
        same_request = (anchor.experiment.hash, anchor.experiment.selected, goalposts_of(run), run.added_seeds) == (
            self.experiment.hash,
            self.experiment.selected,
            self.goalposts,
            self.added_seeds,
        )
        return not same_request or self._last_reads_changed

    @cached_property
    def absent_runs(self) -> list[RunRecord]:
        return newly_absent(self.workspace, self.entry.names, self.history)

    @property
    def amends(self) -> RunRecord | None:
        """The earlier run whose goalposts this one would move."""
        if self.exploratory:
            return None
        runs = binding_runs(self.history, self.setting.key, self.absent_runs)
        return amended_run(runs, self.goalposts, self.run.registered_seeds)

    @cached_property
    def _last_reads_changed(self) -> bool:
        last = self.history.last(self.setting.key)
        trials = Version.of(self.history, last[1]).of_experiment(last[1].experiment) if last else []
        return bool(self.work_tree.changes(self.run, trials))

    def refreshed(self) -> "Plan":
        """The same experiment, with the records that have been added since."""
        entry = replace(self.entry, history=self.ledger.history_for(self.claim))
        work_tree = WorkTree(self.workspace, self.workspace.files(), self.ledger.places, self.work_tree.root)
        return replace(self, entry=entry, work_tree=work_tree)

    def with_more_seeds(self) -> "Plan":
        """The same on twice the seeds. The new ones are the next numbers, so that nobody can pick them."""
        seeds = self.rules.seeds
        if not self.run.takes_seeds:
            raise AraError(f"{self.claim.id} uses no seed, so there are no more.", "Give it {seed}, or run.repeats.")
        if 2 * len(seeds) > limits.SEEDS:
            raise AraError(f"Twice {len(seeds):,} seeds is over the limit of {limits.SEEDS:,}.")
        unused = (seed for seed in count(max(seeds) + 1) if seed not in self.experiment.tuning_seeds)
        return replace(self, added_seeds=[*self.added_seeds, list(islice(unused, len(seeds)))])

    def varied(self, params: dict[str, Any]) -> "Plan":
        """An ablation: the same with other params, or other paths for its inputs."""
        paths = {name: str(value) for name, value in params.items() if name in self.run.inputs}
        params = {name: value for name, value in params.items() if name not in paths}
        others = self.work_tree.locate_inputs(self.run.model_copy(update={"inputs": paths}), {}, {})
        inputs = LocatedInputs(self.inputs.hashed | others.hashed, self.inputs.paths | others.paths)
        run = self.run.model_copy(update={"params": self.run.params | params})
        return replace(self, run=run, inputs=inputs, experiment=self.experiment.varied(params, others.hashed))


def make_plan(ledger: Ledger, entry: Entry, options: Options) -> Plan:
    """Check the options against the claim, and hash the inputs."""
    claim = entry.claim
    if options.profile is not None and options.profile not in claim.profiles:
        raise AraError(f"{claim.id} has no profile {options.profile}.", suggest(options.profile, claim.profiles))
    registered = claim.run_for(options.profile)
    check_options(claim, registered, options)
    run = _with_options(registered, options)
    check_run(claim, run)
    check_params(claim, registered, claim.run.params)
    check_placeholders(claim, run)
    given = _given_inputs(ledger, entry, run, options)
    setting = _setting(entry, options.profile, given)
    last = entry.history.last(setting.key)
    inputs = entry.work_tree.locate_inputs(run, given, last[1].experiment.inputs if last else {})
    exploratory = is_exploratory(claim, options)
    if not exploratory:
        run = as_registered(entry.history, setting.key, run)
    experiment = Experiment.of(run, inputs.hashed)
    if options.seeds and experiment.select:  # other seeds try the claim's own winners, and tune nothing anew
        experiment = Experiment.of(run.model_copy(update={"seeds": registered.seeds}), inputs.hashed)
    added = [] if exploratory else added_seeds(entry.history, setting.key, run.registered_seeds)
    return Plan(ledger, entry, setting, run, entry.work_tree, inputs, experiment, added, exploratory, options.overrides)


def _with_options(run: Run, options: Options) -> Run:
    changes: dict[str, Any] = {"params": run.params | options.overrides}
    if options.overrides and run.sweep:
        changes["sweep"] = {
            name: {key: values for key, values in grid.items() if key not in options.overrides}
            if isinstance(grid, dict)
            else grid
            for name, grid in run.sweep.items()
            if name not in options.overrides
        }
    if options.seeds:
        changes |= {"seeds": options.seeds, "repeats": None}
    return run.model_copy(update=changes)


def _given_inputs(ledger: Ledger, entry: Entry, run: Run, options: Options) -> dict[str, Input]:
    """The inputs that the caller gave in place of the claim's own."""
    files, root, inputs = entry.files, ledger.workspace.root, {}
    is_output = outputs_in(root, run.outputs)
    for name, path in options.inputs.items():
        place = os.path.abspath(os.path.expanduser(path))
        if not path or not files.kind(place):
            raise AraError(f"The input {name} is {path}, which is not a file or folder.", "Check the path.")
        digest = hash_input(files, input_paths(files, place, run.siblings), is_output)
        own = absolute(root, run.inputs.get(name) or "") if run.inputs.get(name) else None
        if own and files.kind(own) and hash_input(files, input_paths(files, own, run.siblings), is_output) == digest:
            continue  # the claim's own input under another name is no other setting
        outside = not Path(place).is_relative_to(root)
        shown = os.path.basename(place) if outside else ledger.workspace.name(place)
        inputs[name] = Input(path=shown, sha256=digest, outside=outside)
        ledger.places.by_hash[digest] = place
    return inputs


def _setting(entry: Entry, profile: str | None, inputs: dict[str, Input]) -> Setting:
    if profile is None and not inputs:
        return Setting(name=MAIN, key=MAIN)
    key = fingerprint([profile, {name: given.sha256 for name, given in inputs.items()}])[:16]
    records = [record for record in entry.history.records if isinstance(record, TrialRecord)]
    known = {record.setting.key: record.setting.name for record in records}
    name = " + ".join(filter(None, [profile, *(os.path.basename(inputs[name].path) for name in sorted(inputs))]))
    name = known.get(key) or distinct_name(name, key, [MAIN, *known.values()])
    return Setting(name=name, key=key, profile=profile, inputs=sorted(inputs))
