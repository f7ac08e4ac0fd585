"""The versions that a setting had before its present one, and how each of them fared."""

from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum

from ara_cli.judge.differences import metric_differences
from ara_cli.judge.history import History
from ara_cli.judge.judged import Judged
from ara_cli.judge.record_rules import goalposts_of, rules_of
from ara_cli.judge.version import Version
from ara_cli.schema.qualifiers import Kind
from ara_cli.schema.record import KeepRecord, RunRecord, SweepRecord, TrialRecord
from ara_cli.schema.trial import Trial
from ara_cli.schema.verdict import Verdict


class Outcome(IntEnum):
    """What a version holds against a claim, the worst last."""

    NOTHING = 0
    FAILED = 1  # inconclusive, or invalid with a gate false or not finite on some seed
    REFUTED = 2


class _Accounted:
    """The results that some version has answered for, so that no result is held against a claim twice.

    A result is known by the gates that read it, its record, what it was given and its seed. A keep changes none.
    """

    def __init__(self, history: History) -> None:
        self._history = history
        self._in_a_verdict: dict[tuple[str, str, str, int], bool] = {}
        self._checks: dict[tuple[str, str, int], list[Trial]] = {}

    def add(self, judged: Judged, *, other_seeds_too: bool) -> None:
        """`other_seeds_too` says whether the version's verdict takes in the seeds that are not registered."""
        gates = goalposts_of(judged.run, [])
        for trial in _results(judged):
            result = (gates, trial.record, trial.given, trial.seed)
            if not self._in_a_verdict.get(result):
                self._in_a_verdict[result] = other_seeds_too or judged.is_registered(trial.seed)
            holder = self._history.by_id[trial.record]
            if isinstance(holder, KeepRecord) and not holder.differences:
                self._checks.setdefault((gates, trial.given, trial.seed), []).append(trial)

    def has(self, gates: str, trial: Trial, *, in_a_verdict: bool) -> bool:
        # The trial of a passed `keep --check` stands for the one that it repeated.
        checks = self._checks.get((gates, trial.given, trial.seed), ())
        if any(trial.record < check.record and not metric_differences(trial, check) for check in checks):
            return True
        found = self._in_a_verdict.get((gates, trial.record, trial.given, trial.seed))
        return found is not None and (found or not in_a_verdict)


def earlier_versions(history: History, setting: str, present: Judged | None) -> list[Judged]:
    """Each version of a setting that has results of its own, but the present one. Whoever launched it, it counts."""
    accounted = _Accounted(history)
    if present:
        accounted.add(present, other_seeds_too=False)
    last = history.last(setting)
    versions = []
    for record, run, asked in _records_with_versions(history, setting):
        if present and last and record is last[1]:
            continue
        gates = goalposts_of(run, [])
        had_a_verdict = record is run and not run.exploratory
        if not had_a_verdict:
            givens = {step.given for step in asked.experiment.final_steps.values()}
            own = [trial for trial in record.trials if trial.given in givens and trial.ending == "finished"]
            if all(accounted.has(gates, trial, in_a_verdict=False) for trial in own):
                continue
        version = Judged(run, asked.experiment, Version.of(history, record), rules_of(asked))
        if not all(
            accounted.has(gates, trial, in_a_verdict=had_a_verdict and version.is_registered(trial.seed))
            for trial in _results(version)
        ):
            accounted.add(version, other_seeds_too=True)
            versions.append(version)
    return versions


def outcome_of_version(judged: Judged) -> Outcome:
    """Judge a version once, on all its trials: a run that was only short of seeds is no failure."""
    registered = judged.on_all_trials()
    valid = {sample.seed for sample in registered.valid}
    complete_steps = [step for step in judged.rules.seed_steps if valid.issuperset(step)]
    # A sweep's winners were picked for doing well on the tuning seeds, so those could only flatter an interval.
    valid |= set(judged.valid_other_seeds) - set(judged.experiment.tuning_seeds)
    verdict = registered.verdict
    if complete_steps and valid != set(judged.rules.seeds):
        seeds = sorted(valid)
        rules = replace(judged.rules, seeds=seeds, seed_steps=(*complete_steps, seeds))
        verdict = judged.version.judge(rules, judged.experiment, uncounted_too=True).verdict
    outcome = Outcome.NOTHING if _was_a_quick_try(judged.run, verdict, valid) else outcome_of(verdict)
    for judgement in filter(None, (registered, judged.on_other_seeds)):
        plain_gates = [gate for gate in judgement.verdict.gates if gate.over == "each" and not gate.validity]
        if judgement.diverged or any(not seed.holds for gate in plain_gates for seed in gate.seeds):
            outcome = max(outcome, Outcome.FAILED)
    return outcome


def stored_outcomes(history: History, setting: str) -> Iterator[Outcome]:
    """What retracted and absent runs said. An absent run has no trials to judge again."""
    for run in history.runs(setting):
        if run.id in history.retractions:
            yield _stored_outcome(run)
    absent = [run for run in history.absent if run.setting.key == setting and _is_a_version(run)]
    # A run that a later one went on from and saw supported was only short of seeds. Exploratory ones are not pooled.
    supported = [run for run in absent if run.verdict.status == "supported" and not run.exploratory]
    for run in absent:
        went_on = any(run.id in later.earlier and _version_key(later) == _version_key(run) for later in supported)
        if run.verdict.status == "refuted" or not went_on:
            yield _stored_outcome(run)


def outcome_of(verdict: Verdict) -> Outcome:
    """What a verdict would hold against the claim if its trials were outdated."""
    if verdict.status == "refuted":
        return Outcome.REFUTED
    if verdict.status == "inconclusive" and any(not gate.validity for gate in verdict.gates):
        return Outcome.FAILED
    if verdict.status == "invalid" and (Kind.DIVERGED in verdict.qualifiers or _false_on_a_seed(verdict)):
        return Outcome.FAILED
    return Outcome.NOTHING


def _records_with_versions(history: History, setting: str) -> Iterator[tuple[TrialRecord, RunRecord, TrialRecord]]:
    """Each record that may hold a version, the run whose gates were in force, and the record that says what was asked.

    The setting's own runs come first, newest first, since they answer for most of the others' trials.
    """
    runs = history.runs(setting)
    for run in _last_of_each_version(runs):
        yield run, run, run
    for record in sorted(history.by_id.values(), key=lambda record: record.id, reverse=True):
        if not isinstance(record, TrialRecord) or isinstance(record, SweepRecord) or not record.trials:
            continue
        is_own = record.setting.key == setting and history.is_own(record)
        if isinstance(record, RunRecord) and (is_own or record.overrides):
            if record.exploratory and _is_a_version(record):
                yield record, record, record
            continue
        # Trials from before the setting's first run were never asked to pass its gates.
        in_force = next((run for run in reversed(runs) if run.id < record.id), None)
        if in_force:
            yield record, in_force, record if is_own else in_force


def _last_of_each_version(runs: list[RunRecord]) -> Iterator[RunRecord]:
    """Newest first, the runs that no later one went on from, with the same trials and goalposts."""
    gone_on_from: dict[object, set[str]] = {}
    for run in reversed(runs):
        known = gone_on_from.setdefault(_version_key(run), set())
        # Runs on two branches can have one key and yet have read different code, but neither knows of the other.
        if run.id not in known:
            known.update(run.earlier)
            yield run


def _version_key(run: RunRecord) -> object:
    asked = (goalposts_of(run), run.experiment.hash, repr(run.experiment.selected), run.exploratory)
    return asked, run.format1, repr(run.outdated)


def _is_a_version(run: RunRecord) -> bool:
    """A run on other seeds is a version like any other. One with other params is not."""
    profile = run.claim.profiles.get(run.setting.profile or "")
    return not run.overrides and not (profile and profile.exploratory)


def _results(judged: Judged) -> list[Trial]:
    """The finished trials that the gates can be read on."""
    other_seeds = set(judged.other_seeds)
    finished = (trial for trial in judged.all_trials if trial.ending == "finished")
    return [trial for trial in finished if judged.is_registered(trial.seed) or trial.seed in other_seeds]


def _stored_outcome(run: RunRecord) -> Outcome:
    return Outcome.NOTHING if _was_a_quick_try(run, run.verdict, set(run.seeds)) else outcome_of(run.verdict)


def _was_a_quick_try(run: RunRecord, verdict: Verdict, tried: set[int]) -> bool:
    """Whether an exploratory run went well on too few seeds to decide an interval gate."""
    if not run.exploratory or verdict.status != "inconclusive" or _false_on_a_seed(verdict):
        return False
    return len(tried) < len(run.claim.run_for(run.setting.profile).registered_seeds)


def _false_on_a_seed(verdict: Verdict) -> bool:
    return any(not seed.holds for gate in verdict.gates if not gate.validity for seed in gate.seeds)
