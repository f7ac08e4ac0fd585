"""Which trials `ara keep --check` runs again, and whether they came out the same."""

from typing import NamedTuple

from ara_cli.judge.differences import metric_differences
from ara_cli.judge.history import History
from ara_cli.judge.version import Version
from ara_cli.schema.experiment import Step
from ara_cli.schema.reads import ReadName, Reads
from ara_cli.schema.record import KeepRecord, TrialRecord
from ara_cli.schema.trial import Trial

_MOST_DIFFERENCES = 20


class Check(NamedTuple):
    """One trial to run again, with the results that it has to repeat."""

    step: Step
    seed: int
    arm: str | None
    recorded: list[Trial]


def checks_of(keep: KeepRecord, history: History) -> list[Check]:
    """The first seed of every arm and grid point, and as many other seeds as it takes to read all that has changed.

    One seed can vouch for the others' code, but not for their data: each seed may use another part of a file.
    """
    anchor = history.by_id[keep.follows]
    assert isinstance(anchor, TrialRecord)
    version = Version.of(history, anchor)
    checks = []
    for arm, final_step in anchor.experiment.final_steps.items():
        points = [step for _, step in anchor.experiment.tuning_steps.get(arm, [])]
        for step in (final_step, *points):
            covered: set[ReadName] = set()
            results = _results(version, step)
            changed = _changed_reads(keep, version, step, list(results))
            for seed in dict.fromkeys([*keep.seeds, *results]):
                is_first = step is final_step and seed == keep.seeds[0]
                if is_first or not changed.get(seed, set()) <= covered:
                    checks.append(Check(step, seed, arm, results.get(seed, [])))
                    covered |= {name for name in changed.get(seed, ()) if not name.may_be_data}
    return checks


def conclude_check(keep: KeepRecord, history: History) -> None:
    """Compare the trials that the check ran with those that it would carry, and carry nothing if they differ."""
    again = {(trial.given, trial.seed): trial for trial in keep.trials}
    differences = [
        difference
        for check in checks_of(keep, history)
        for old in check.recorded
        for difference in metric_differences(
            old.model_copy(update={"arm": check.arm}), again.get((old.given, old.seed))
        )
    ]
    keep.differences = [
        f"{found.trial}: {found.metric} was {found.recorded!r:.40} and is {found.now!r:.40}"
        for found in differences[:_MOST_DIFFERENCES]
    ]
    if keep.differences:
        keep.carried, keep.new_reads = {}, {}
        return
    # The new code may read files that the old did not, and the carried trials now stand for it.
    for trial in keep.trials:
        if trial.given in keep.new_reads:
            keep.new_reads[trial.given] = keep.new_reads[trial.given].merged(trial.reads)


def _results(version: Version, step: Step) -> dict[int, list[Trial]]:
    """By seed, a step's finished trials that count."""
    results: dict[int, list[Trial]] = {}
    for trial in version.of_step(step):
        if trial.ending == "finished" and version.history.counts(trial):
            results.setdefault(trial.seed, []).append(trial)
    return results


def _changed_reads(keep: KeepRecord, version: Version, last: Step, seeds: list[int]) -> dict[int, set[ReadName]]:
    """By seed, what a step or its stages read that is different now."""
    changed: dict[int, set[ReadName]] = {seed: set() for seed in seeds}
    for step in last.with_needs():
        if step.given not in keep.new_reads:
            continue
        now = keep.new_reads[step.given]
        results = _results(version, step)
        read_before = {name for trials in results.values() for trial in trials for name in trial.reads.sources}
        has_new_sources = not now.sources.keys() <= read_before
        for seed in seeds:
            for trial in results.get(step.seed_for(seed), []):
                own = _own_reads(version.history, trial)
                changed[seed] |= {name for name in own.facts if now.facts.get(name) != trial.reads.facts.get(name)}
                if has_new_sources:
                    # Only a trial's local note lists the files that it missed, and it changes when one arrives.
                    changed[seed] |= {ReadName("private", note) for note in own.local if note not in now.local}
    return changed


def _own_reads(history: History, trial: Trial) -> Reads:
    """A carried trial counts as reading all that any seed did, so this asks the trial that it is a copy of."""
    if not trial.carried_by:
        return trial.reads
    record = history.by_id[trial.record]
    assert isinstance(record, TrialRecord)
    originals = (other.reads for other in record.trials if (other.given, other.seed) == (trial.given, trial.seed))
    return next(originals, trial.reads)  # a keep of format 1 could change what a trial was given
