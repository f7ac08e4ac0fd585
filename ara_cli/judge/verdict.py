"""From trials to a verdict."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from ara_cli.judge.evaluate import Reading, Unjudgeable, read
from ara_cli.judge.interval import t_interval
from ara_cli.judge.metrics import flatten, is_number, lookup, repeatable
from ara_cli.schema.base import fingerprint
from ara_cli.schema.claim import Claim
from ara_cli.schema.gate import Gate
from ara_cli.schema.record import Experiment, Setting
from ara_cli.schema.trial import Trial, trial_name
from ara_cli.schema.verdict import GateResult, Outcome, SeedResult, Status, Verdict


@dataclass(frozen=True)
class Rules:
    """All that a verdict depends on, apart from the trials."""

    claim: Claim
    seeds: Sequence[int]  # empty: those that have trials
    params: dict[str, Any]
    arms: Sequence[str | None]
    repeats: bool  # the seeds only number the repeats of a measurement

    @classmethod
    def of(cls, claim: Claim, setting: Setting, experiment: Experiment, seeds: Sequence[int]) -> "Rules":
        repeats = claim.run_for(setting.profile).repeats is not None
        return cls(claim, seeds, experiment.params, list(experiment.arms) or [None], repeats)

    @property
    def goalposts(self) -> str:
        """The hash of what decides the verdict. Spacing, order and the gates' names are not in it."""
        read_params = {}
        for gate in self.claim.checks.values():
            for path in gate.tree.paths("params"):
                try:
                    read_params[repr(path)] = lookup(self.params, path)
                except KeyError:
                    continue
        gates, validity = (
            sorted(fingerprint([gate.tree, gate.over]) for gate in group.values())
            for group in (self.claim.gates, self.claim.validity)
        )
        return fingerprint(
            [self.claim.statement.split(), gates, validity, read_params, sorted(self.seeds), self.repeats]
        )


@dataclass
class Sample:
    """One finished trial of each arm, on one seed."""

    seed: int
    trials: list[Trial]
    metrics: dict[str, Any]  # under the arms' names, if there are arms
    readings: dict[str, Reading] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)


@dataclass
class Judgement:
    """A verdict, with what it was made from."""

    verdict: Verdict
    samples: dict[int, list[Sample]]  # every registered seed's samples, valid or not
    missing: list[tuple[int, str | None]]  # the seeds and arms to launch

    @property
    def valid(self) -> list[Sample]:
        return [sample for samples in self.samples.values() for sample in samples if not sample.faults]

    @property
    def latest(self) -> list[Sample]:
        """One sample for each seed that has any: the last valid one, or else the last."""
        return [min(reversed(found), key=lambda s: bool(s.faults)) for found in self.samples.values() if found]


def judge(rules: Rules, trials: Iterable[Trial]) -> Judgement:
    """Judge the gates over the registered seeds, on every valid trial."""
    by_slot: dict[tuple[int, str | None], list[Trial]] = defaultdict(list)
    for trial in trials:
        by_slot[trial.seed, trial.arm].append(trial)
    seeds = rules.seeds or sorted({seed for seed, _ in by_slot})
    samples: dict[int, list[Sample]] = {}
    missing: list[tuple[int, str | None]] = []
    faults: list[str] = []
    for seed in seeds:
        finished = {arm: [t for t in by_slot[seed, arm] if t.ending == "finished"] for arm in rules.arms}
        if absent := [arm for arm in rules.arms if not finished[arm]]:
            samples[seed] = []
            missing += [(seed, arm) for arm in absent]
            faults += [_why_absent(seed, arm, by_slot[seed, arm]) for arm in absent]
            continue
        # Arms pair up in the order of their trials; one that has fewer lends its last.
        rounds = range(max(map(len, finished.values())))
        samples[seed] = [sample(rules, [each[min(k, len(each) - 1)] for each in finished.values()]) for k in rounds]
        if all(each.faults for each in samples[seed]):
            missing += [(seed, arm) for arm in rules.arms]
            faults += samples[seed][-1].faults

    valid = {seed: [each for each in found if not each.faults] for seed, found in samples.items()}
    unused = not rules.repeats and _seed_unused(valid)
    gates = [_judge_gate(name, gate, valid, unused, rules.repeats) for name, gate in rules.claim.gates.items()]
    checks = [
        _judge_check(name, check, {seed: valid[seed] or samples[seed][-1:] for seed in seeds})
        for name, check in rules.claim.validity.items()
    ]
    status = "invalid" if missing or not seeds else _status([gate.outcome for gate in gates])
    qualifiers = ["single seed"] if len(seeds) == 1 else ["seed unused"] if unused else []
    unit: Literal["seed", "repeat"] = "repeat" if rules.repeats else "seed"
    verdict = Verdict(status=status, unit=unit, qualifiers=qualifiers, gates=gates + checks, faults=faults)
    return Judgement(verdict, samples, missing)


def sample(rules: Rules, trials: list[Trial]) -> Sample:
    """Read every gate and validity check on one trial of each arm."""
    seed = trials[0].seed
    metrics = {trial.arm: trial.metrics for trial in trials if trial.arm} or trials[0].metrics
    result = Sample(seed, trials, metrics)
    for name, gate in rules.claim.checks.items():
        kind = "validity check" if name in rules.claim.validity else "gate"
        try:
            result.readings[name] = read(gate.tree, metrics, rules.params)
        except Unjudgeable as error:
            result.faults.append(f'{kind} "{name}" {str(error).replace("{seed}", f"seed {seed}")}')
        else:
            if name in rules.claim.validity and not result.readings[name].holds:
                result.faults.append(f'{kind} "{name}" failed on seed {seed}.')
    return result


def _why_absent(seed: int, arm: str | None, trials: list[Trial]) -> str:
    name = trial_name(seed, arm)
    if not trials:
        return f"{name} has no trial."
    return f"{name}: {trials[-1].ending}{f' ({trials[-1].detail})' if trials[-1].detail else ''}."


def _status(outcomes: list[Outcome]) -> Status:
    return "refuted" if "fail" in outcomes else "supported" if set(outcomes) == {"pass"} else "inconclusive"


def _seed_unused(valid: dict[int, list[Sample]]) -> bool:
    """Several seeds agree exactly on every number that is neither a time nor the seed itself."""
    if sum(map(bool, valid.values())) < 2:
        return False
    samples = [each for found in valid.values() for each in found]

    def agree(views: Iterable[Iterable[tuple[Any, Any]]]) -> bool:
        first = None
        for view in views:
            numbers = {path: repr(value) for path, value in view if _numeric(value) and not _names_seed(path)}
            if not numbers or numbers != (first := first or numbers):
                return False
        return True

    return agree(repeatable(s.metrics).items() for s in samples) or agree(flatten(s.metrics) for s in samples)


def _numeric(value: Any) -> bool:
    if isinstance(value, list | dict):
        return any(map(_numeric, value.values() if isinstance(value, dict) else value))
    return is_number(value)


def _names_seed(path: tuple[Any, ...]) -> bool:
    return str(path[-1]).lower().rpartition("_")[2] == "seed" or path[-1] == "random_state"


def _per_seed(name: str, samples: dict[int, list[Sample]]) -> tuple[list[SeedResult], list[Decimal]]:
    """Repeats of one seed are one sample: their numbers are averaged, and they hold only if they agree."""
    results, margins = [], []
    for seed, found in samples.items():
        if not (readings := [each.readings[name] for each in found if name in each.readings]):
            continue
        truths = {reading.holds for reading in readings}
        result = SeedResult(
            seed=seed,
            holds=truths.pop() if len(truths) == 1 else None,
            value=_average([reading.value for reading in readings]),
            bound=_average([reading.bound for reading in readings]),
            samples=len(readings),
        )
        if known := [reading.margin for reading in readings if reading.margin is not None]:
            margins.append(sum(known, Decimal(0)) / len(known))
            result.margin = float(margins[-1])
        results.append(result)
    return results, margins


def _average(values: list[Any]) -> Any:
    differing_numbers = all(isinstance(value, float) for value in values) and len(set(values)) > 1
    return sum(values) / len(values) if differing_numbers else values[-1]


def _judge_gate(name: str, gate: Gate, valid: dict[int, list[Sample]], unused: bool, repeats: bool) -> GateResult:
    seeds, margins = _per_seed(name, valid)
    result = GateResult(name=name, check=gate.check, over=gate.over, outcome="undecided", seeds=seeds)
    if not seeds or len(seeds) < len(valid):
        return result
    if gate.over == "each":
        truths = {seed.holds for seed in seeds}
        result.outcome = "pass" if truths == {True} else "fail" if truths == {False} else "undecided"
    # Repeats that all give one number measured no variation, just as an unused seed does not.
    elif len(seeds) > 1 and not unused and not (repeats and len(set(margins)) == 1):
        low, high = result.interval = list(t_interval(margins))
        if gate.tree.op in ("<", ">"):
            result.outcome = "pass" if low > 0 else "fail" if high <= 0 else "undecided"
        else:
            result.outcome = "pass" if low >= 0 else "fail" if high < 0 else "undecided"
    return result


def _judge_check(name: str, check: Gate, samples: dict[int, list[Sample]]) -> GateResult:
    seeds, _ = _per_seed(name, samples)
    complete = seeds and len(seeds) == len(samples)
    outcome: Outcome = "fail" if not all(seed.holds for seed in seeds) else "pass" if complete else "undecided"
    return GateResult(name=name, check=check.check, validity=True, outcome=outcome, seeds=seeds)
