"""Bad news: whatever counted against a claim stays beside its status, whatever has happened since.

All of it is derived from the trials and verdicts in the ledger, however they were launched.
"""

from collections.abc import Iterator

from ara_cli.judge.agreement import facts
from ara_cli.judge.earlier_versions import Outcome, earlier_versions, outcome_of, outcome_of_version, stored_outcomes
from ara_cli.judge.gate_reads import item_columns
from ara_cli.judge.history import History
from ara_cli.judge.judged import Judged
from ara_cli.judge.record_rules import goalposts_of
from ara_cli.judge.verdict import Judgement, Sample
from ara_cli.schema.experiment import Experiment, Step
from ara_cli.schema.qualifiers import Kind
from ara_cli.schema.trial import Trial
from ara_cli.schema.verdict import Verdict

__all__ = ["Judged", "bad_news", "breaks"]

_FAILURES = ("crashed", "timed out", "no metrics")
_SOMETHING_LACKING = ("ModuleNotFoundError", "ImportError", "FileNotFoundError")
_COMMAND_NOT_FOUND = 127


def bad_news(history: History, setting: str, present: Judged | None) -> Iterator[Kind]:
    """The warnings that a setting's past gives it. `present` is None if no run of it counts."""
    earlier = earlier_versions(history, setting, present)
    outcomes = {*map(outcome_of_version, earlier), *stored_outcomes(history, setting)}
    if present:
        everything = present.judgement
        if not all(map(history.counts, present.all_trials)):
            everything = present.on_all_trials()
            outcomes.add(outcome_of(everything.verdict))
        yield from _on_current_trials(present, everything)
        if present.run.post_hoc and not _was_replicated(present, earlier):
            yield Kind.POST_HOC
    status = present.status if present else "open"
    if Outcome.REFUTED in outcomes and status != "refuted":
        yield Kind.EARLIER_REFUTED
    elif Outcome.FAILED in outcomes and status == "supported":
        yield Kind.EARLIER_FAILED


def breaks(baseline: Verdict, other: Verdict) -> list[str]:
    """The gates that `other` fails and the baseline does not. A wider interval breaks nothing."""
    outcomes = {gate.name: gate.outcome for gate in baseline.gates if not gate.validity}
    broken = []
    for gate in other.gates:
        before = outcomes.get(gate.name, "fail")
        false_on_a_seed = gate.over == "each" and not all(seed.holds for seed in gate.seeds)
        if (gate.outcome == "fail" and before != "fail") or (false_on_a_seed and before == "pass"):
            broken.append(gate.name)
    return broken


def _on_current_trials(present: Judged, everything: Judgement) -> Iterator[Kind]:
    """`everything` is the judgement with the trials that do not count, too."""
    others = present.on_other_seeds
    if everything.diverged or (others and others.diverged):
        yield Kind.DIVERGED
    if _was_retried(present, everything):
        yield Kind.RETRIED
    if present.valid_other_seeds and present.status != "refuted":
        on_valid_seeds = present.on_all_trials(present.valid_other_seeds)
        if breaks(present.judgement.verdict, on_valid_seeds.verdict):
            yield Kind.FAILS_ON_OTHER_SEEDS


def _was_retried(present: Judged, everything: Judgement) -> bool:
    """Whether a trial that counts stands in the place of one that failed on the very same experiment."""
    counted_seeds = {sample.seed for sample in present.judgement.valid}
    for seed in counted_seeds:
        if any(_failed_by_itself(sample, everything.diverged) for sample in everything.samples.get(seed, ())):
            return True
    steps = (step for last_step in present.experiment.final_steps.values() for step in last_step.with_needs())
    return any(_step_was_retried(present, step, counted_seeds) for step in steps)


def _failed_by_itself(sample: Sample, diverged: list[str]) -> bool:
    """Whether a sample is invalid for what its trials gave, and not for what their record left out."""
    kinds = {fault.kind for fault in sample.faults if fault.gate not in diverged}  # `diverged` is a warning already
    kinds.discard("not kept")
    if any(trial.omitted for trial in sample.trials):
        kinds.discard("missing")
    return bool(kinds)


def _step_was_retried(present: Judged, step: Step, counted_seeds: set[int]) -> bool:
    trials = present.version.of_step(step)
    first_result: dict[int, Trial] = {}
    for trial in trials:
        if trial.ending == "finished" and present.version.history.counts(trial):
            first_result.setdefault(trial.seed, trial)
    served = {step.seed_for(seed) for seed in counted_seeds}
    for failed in trials:
        if failed.ending in _FAILURES and failed.seed in served and failed.seed in first_result:
            result = first_result[failed.seed]
            if result.record > failed.record and not _mended(present.version.history, failed, result):
                return True
    return False


def _mended(history: History, failed: Trial, later: Trial) -> bool:
    """Whether a failure came from a slip in the set-up that has been put right since, and not from the experiment."""
    lacked = failed.exception in _SOMETHING_LACKING or failed.exit_status == _COMMAND_NOT_FOUND
    if failed.reads.format1:
        return lacked  # format 1 did not see what was read
    if failed.ending == "no metrics" and later.items:
        asked_for = item_columns(history.by_id[failed.record].claim, failed.arm)
        return not asked_for <= later.items.columns.keys()  # a gate had misspelt a column
    if failed.ending == "crashed" and later.reads.sources and not failed.reads.sources:
        return True  # it never reached the project's code
    return lacked and not facts(later.reads).keys() <= facts(failed.reads).keys()


def _was_replicated(present: Judged, earlier: list[Judged]) -> bool:
    """Whether what the claim asks for passed on unseen seeds. An edit of the code does not undo that."""
    asked = _asked(present.experiment)
    goalposts = goalposts_of(present.run)
    history = present.version.history
    first_post_hoc = next(
        run
        for run in history.runs(present.run.setting.key)
        if run is present.run or (run.post_hoc and goalposts_of(run) == goalposts and _asked(run.experiment) == asked)
    )
    seen = {trial.seed for trial in history.trials_given(asked) if trial.record <= first_post_hoc.id}
    seen.update(present.experiment.tuning_seeds)
    alike = [old for old in earlier if goalposts_of(old.run) == goalposts and _asked(old.experiment) == asked]
    return any(_passes_on_unseen_seeds(version, seen) for version in (present, *alike))


def _passes_on_unseen_seeds(judged: Judged, seen: set[int]) -> bool:
    unseen = [seed for seed in judged.valid_other_seeds if seed not in seen]
    if not unseen or judged.on_all_trials(unseen).verdict.status != "supported":
        return False
    return not judged.on_all_trials([*judged.rules.seeds, *unseen]).seed_unused


def _asked(experiment: Experiment) -> set[str]:
    return {step.given for step in experiment.final_steps.values()}
