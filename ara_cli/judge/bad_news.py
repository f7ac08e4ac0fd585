"""Bad news: whatever counted against a claim stays beside its status, whatever has happened since.

All of it is derived from the trials and verdicts in the ledger, however they were launched.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ara_cli.judge.agreement import facts
from ara_cli.judge.history import History
from ara_cli.judge.record_rules import goalposts_of, on_seeds, rules_of
from ara_cli.judge.verdict import Judgement, Rules
from ara_cli.judge.version import Version
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.qualifiers import Kind
from ara_cli.schema.record import RunRecord
from ara_cli.schema.trial import Trial
from ara_cli.schema.verdict import Verdict

_FAILURES = ("crashed", "timed out", "no metrics")
_SOMETHING_LACKING = ("ModuleNotFoundError", "ImportError", "FileNotFoundError")
_COMMAND_NOT_FOUND = 127


@dataclass
class Judged:
    """A setting's verdict, with all that it was made from."""

    run: RunRecord
    experiment: Experiment
    version: Version
    rules: Rules
    judgement: Judgement

    @property
    def status(self) -> str:
        return self.judgement.verdict.status

    def on_all_trials(self, seeds: list[int] | None = None) -> Judgement:
        """The same gates on every current trial, exploratory and retracted ones too; on `seeds` if given."""
        rules = self.rules if seeds is None else on_seeds(self.rules, seeds)
        return self.version.judge(rules, self.experiment, uncounted_too=True)

    def other_seeds(self) -> list[int]:
        """The seeds that are not registered, and on which every arm has a result."""
        arms: dict[int, set[str | None]] = {}
        for trial in self.version.of_arms(self.experiment, uncounted_too=True):
            if trial.ending == "finished":
                arms.setdefault(trial.seed, set()).add(trial.arm)
        registered = set(self.rules.seeds or arms)
        return [seed for seed in sorted(arms) if seed not in registered and len(arms[seed]) == len(self.rules.arms)]


def bad_news(history: History, setting: str, present: Judged | None) -> Iterator[Kind]:
    """The warnings that a setting's past gives it. `present` is None if no run of it counts."""
    earlier = list(_earlier_verdicts(history, setting, present))
    if present:
        everything = present.judgement
        trials = present.version.of_arms(present.experiment, uncounted_too=True)
        if not all(map(history.counts, trials)):
            everything = present.on_all_trials()
            earlier.append(_outcome(everything.verdict, diverged=False))
        yield from _on_current_trials(present, everything)
    status = present.status if present else "open"
    if "refuted" in earlier and status != "refuted":
        yield Kind.EARLIER_REFUTED
    elif "failed" in earlier and status == "supported":
        yield Kind.EARLIER_FAILED


def _on_current_trials(present: Judged, everything: Judgement) -> Iterator[Kind]:
    other_seeds = present.other_seeds()
    others = present.on_all_trials(other_seeds) if other_seeds else None
    if everything.diverged or (others and others.diverged):
        yield Kind.DIVERGED
    if _was_retried(present, everything):
        yield Kind.RETRIED
    valid_seeds = sorted({sample.seed for sample in others.valid}) if others else []
    can_be_news = valid_seeds and present.status != "refuted"
    if can_be_news and breaks(present.judgement.verdict, present.on_all_trials(valid_seeds).verdict):
        yield Kind.FAILS_ON_OTHER_SEEDS
    if present.run.post_hoc and not _replicated(present, valid_seeds):
        yield Kind.POST_HOC


def breaks(baseline: Verdict, other: Verdict) -> list[str]:
    """The gates that `other` fails and the baseline does not. A wider interval breaks nothing."""
    outcomes = {gate.name: gate.outcome for gate in baseline.gates if not gate.validity}
    broken = []
    for gate in other.gates:
        false_on_a_seed = gate.over == "each" and not all(seed.holds for seed in gate.seeds)
        if (gate.outcome == "fail" and outcomes.get(gate.name, "fail") != "fail") or (
            false_on_a_seed and outcomes.get(gate.name) == "pass"
        ):
            broken.append(gate.name)
    return broken


def _was_retried(present: Judged, everything: Judgement) -> bool:
    """Whether a trial that counts stands in the place of one that failed on the very same experiment."""
    counted_seeds = {sample.seed for sample in present.judgement.valid}
    for seed in counted_seeds:
        faults = (fault for sample in everything.samples.get(seed, ()) for fault in sample.faults)
        if any(fault.kind == "check failed" for fault in faults):
            return True
    for last_step in present.experiment.final_steps.values():
        for step in last_step.with_needs():
            trials = present.version.of_step(step)
            served = {step.seed_for(seed) for seed in counted_seeds}
            for failed in (trial for trial in trials if trial.ending in _FAILURES and trial.seed in served):
                later = [t for t in trials if t.seed == failed.seed and t.ending == "finished"]
                if later and later[0].record > failed.record and not _mended(failed, later[0]):
                    return True
    return False


def _mended(failed: Trial, later: Trial) -> bool:
    """Whether a crash was for want of a module, file or program, and the later trial read one that it had not."""
    lacked = failed.exception in _SOMETHING_LACKING or failed.exit_status == _COMMAND_NOT_FOUND
    if failed.reads.format1:
        return lacked  # format 1 did not see what was read
    return lacked and not facts(later.reads).keys() <= facts(failed.reads).keys()


def _replicated(present: Judged, other_seeds: list[int]) -> bool:
    """Whether the gates pass on seeds that had not been tried when the gates were set."""
    history, goalposts = present.version.history, goalposts_of(present.run)
    runs = history.runs(present.run.setting.key)
    set_by = next(run.id for run in runs if run.post_hoc and goalposts_of(run) == goalposts)
    givens = [step.given for step in present.experiment.final_steps.values()]
    seen = {trial.seed for trial in history.trials_given(givens) if trial.record <= set_by}
    unseen = [seed for seed in other_seeds if seed not in seen]
    if not unseen or present.on_all_trials(unseen).verdict.status != "supported":
        return False
    return not present.on_all_trials([*present.rules.seeds, *unseen]).seed_unused


def _earlier_verdicts(history: History, setting: str, present: Judged | None) -> Iterator[str]:
    """`refuted`, `failed` or nothing, for each version of a setting but the present one."""
    runs = history.runs(setting, exploratory=True)
    current = _trial_ids(present) if present else set()
    # Each trial that is judged with a version, with the hash of the gates that it is judged by.
    gates = goalposts_of(present.run, []) if present else ""
    judged_under = {(trial, gates) for trial in current}
    last_of_version = {
        _version_key(run): run for run in runs if not run.exploratory and run.id not in history.retractions
    }
    for run in last_of_version.values():
        if present and run is present.run:
            continue
        version, rules = Version.of(history, run), rules_of(run)
        earlier = Judged(run, run.experiment, version, rules, version.judge(rules, run.experiment, uncounted_too=True))
        trials, gates = _trial_ids(earlier), goalposts_of(run, [])
        judged_under |= {(trial, gates) for trial in trials}
        if not (present and trials <= current and goalposts_of(run) == goalposts_of(present.run)):
            yield _outcome_on_all_trials(earlier)
    for run in runs:
        if run.exploratory:
            gates = goalposts_of(run, [])
            if not all((trial.id, gates) in judged_under for trial in run.trials if _has_result(trial)):
                yield _exploratory_outcome(run)
        elif run.id in history.retractions:
            yield _stored_outcome(run)

    absent = [run for run in history.absent if run.setting.key == setting]
    for run in absent:
        carried_on = any(run.id in later.earlier and _version_key(later) == _version_key(run) for later in absent)
        if run.exploratory:
            yield _exploratory_outcome(run)
        elif run.verdict.status == "refuted" or not carried_on:
            yield _stored_outcome(run)


def _version_key(run: RunRecord) -> object:
    """Equal for runs that went on with the same trials, under the same goalposts."""
    return goalposts_of(run), run.experiment.hash, run.format1, repr(run.experiment.selected), repr(run.outdated)


def _has_result(trial: Trial) -> bool:
    return trial.ending == "finished" and not trial.stage


def _trial_ids(judged: Judged) -> set[tuple[str, int]]:
    return {trial.id for trial in judged.version.of_arms(judged.experiment, uncounted_too=True) if _has_result(trial)}


def _outcome_on_all_trials(judged: Judged) -> str:
    """Judge a version once, on all its trials: a run that was only short of seeds is no failure."""
    rules = judged.rules
    judgement = judged.judgement
    others = [seed for seed in judged.other_seeds() if seed not in judged.experiment.tuning_seeds]
    if others:
        seeds = [*rules.seeds, *others]
        judged.rules = replace(rules, seeds=seeds, seed_steps=(*rules.seed_steps, seeds))
        judgement = judged.on_all_trials()
    return _outcome(judgement.verdict, diverged=bool(judgement.diverged))


def _exploratory_outcome(run: RunRecord) -> str:
    """A run on other seeds is a version like any other. One with other params is not."""
    profile = run.claim.profiles.get(run.setting.profile or "")
    if run.overrides or (profile and profile.exploratory):
        return ""
    tried_all_seeds = set(run.claim.run_for(run.setting.profile).registered_seeds) <= set(run.seeds)
    if run.verdict.status == "inconclusive" and not tried_all_seeds and not _false_on_a_seed(run.verdict):
        return ""  # a quick try on a seed or two could not have decided an interval gate
    return _stored_outcome(run)


def _stored_outcome(run: RunRecord) -> str:
    return _outcome(run.verdict, diverged=Kind.DIVERGED in run.verdict.qualifiers)


def _outcome(verdict: Verdict, *, diverged: bool) -> str:
    if verdict.status == "refuted":
        return "refuted"
    if verdict.status == "inconclusive" and any(not gate.validity for gate in verdict.gates):
        return "failed"
    if verdict.status == "invalid" and (diverged or _false_on_a_seed(verdict)):
        return "failed"
    return ""


def _false_on_a_seed(verdict: Verdict) -> bool:
    return any(not seed.holds for gate in verdict.gates if not gate.validity for seed in gate.seeds)
