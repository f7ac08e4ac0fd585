"""From trials to a verdict."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ara_cli.judge.divergence import diverged_gates
from ara_cli.judge.gate_reads import reads_time
from ara_cli.judge.gate_result import judge_check, judge_gate
from ara_cli.judge.looks import Looks, Sightings
from ara_cli.judge.rules import Rules
from ara_cli.judge.samples import Fault, Sample, SeedSamples, sample
from ara_cli.judge.seed_use import seed_unused
from ara_cli.schema.trial import Trial, trial_name
from ara_cli.schema.verdict import Advice, GateResult, Status, Verdict

__all__ = ["Fault", "Judgement", "Rules", "Sample", "judge", "sample"]


@dataclass
class Judgement:
    """A verdict, with what it was made from."""

    verdict: Verdict
    samples: dict[int, list[Sample]]  # every registered seed's samples, valid or not
    missing: list[tuple[int, str | None]]  # the seeds and arms to launch
    single_seed: bool = False
    seed_unused: bool = False
    diverged: list[str] = field(default_factory=list)  # the gates that some trial gave a number that is not finite

    @property
    def valid(self) -> list[Sample]:
        return [sample for samples in self.samples.values() for sample in samples if not sample.faults]

    @property
    def latest(self) -> list[Sample]:
        """One sample for each seed that has any: the last valid one, or else the last."""
        return [(_valid(samples) or samples)[-1] for samples in self.samples.values() if samples]

    @property
    def more_seeds_may_decide(self) -> bool:
        """Whether the claim is inconclusive, with an undecided interval gate on which seeds have a bearing."""
        if self.verdict.status != "inconclusive" or self.seed_unused:
            return False
        return any(
            gate.over != "each" and gate.outcome == "undecided" and gate.name not in self.diverged
            for gate in self.verdict.gates
        )


def judge(rules: Rules, trials: Iterable[Trial], sightings: Sightings | None = None) -> Judgement:
    """Judge the gates over the registered seeds, on every valid trial. The trials come oldest first."""
    registered = set(rules.seeds)
    relevant = [trial for trial in trials if trial.arm in rules.arms and (trial.seed in registered or not registered)]
    sightings = sightings or Sightings()
    judgement = _judge(rules, relevant, sightings, rules.timed)
    if rules.reads_time and not rules.repeats and _unpaired(relevant, judgement.samples):
        _keep_doubts(rules, judgement, _judge(rules, relevant, sightings, timed=False))
    return judgement


def _judge(rules: Rules, trials: list[Trial], sightings: Sightings, timed: bool) -> Judgement:
    seeds = rules.seeds or sorted({trial.seed for trial in trials})
    finished = [trial for trial in trials if trial.ending == "finished"]
    gates = rules.claim.gates
    looks = {name: Looks(gate, rules.thresholds[name]) for name, gate in gates.items() if gate.has_interval}
    for comparable in _by_hardware(finished) if timed else [finished]:
        # Only the newest hardware's samples are kept, but the looks at the others have been taken.
        by_seed = _replay(rules, seeds, comparable, looks, sightings, timed)

    samples = {seed: by_seed[seed].samples for seed in seeds}
    valid = {seed: _valid(found) for seed, found in samples.items()}
    unused = not rules.repeats and seed_unused(list(valid.values()))
    diverged = diverged_gates(rules, (one for found in samples.values() for one in found), _unpaired(finished, samples))
    results = []
    for name in gates:
        tallies = [found.tallies[name] for found in by_seed.values() if name in found.tallies]
        result = judge_gate(rules, name, valid, tallies, looks[name].count if name in looks else 1, unused)
        if name in diverged and result.outcome != "fail":
            result.outcome, result.advice = "undecided", Advice(kind="diverged")
        results.append(result)
    checked = {seed: valid[seed] or samples[seed][-1:] for seed in seeds}
    checks = [judge_check(rules, name, checked) for name in rules.claim.validity]

    missing, faults = _lacking(rules, trials, {seed: samples[seed] for seed in seeds if not valid[seed]}, timed)
    verdict = Verdict(
        status="invalid" if missing or not seeds else _status(results),
        unit="repeat" if rules.repeats else "seed",
        gates=results + checks,
        faults=faults,
    )
    return Judgement(verdict, samples, missing, len(seeds) == 1, unused, diverged)


def _by_hardware(finished: list[Trial]) -> list[list[Trial]]:
    """The trials whose times count, in a group for each kind of machine. The newest trial's comes last."""
    groups: dict[str, list[Trial]] = {}
    for trial in finished:
        if not trial.slowed:
            groups[trial.hardware] = groups.pop(trial.hardware, [])
            groups[trial.hardware].append(trial)
    return list(groups.values()) or [[]]


def _replay(
    rules: Rules,
    seeds: Sequence[int],
    finished: list[Trial],
    looks: dict[str, Looks],
    sightings: Sightings,
    timed: bool,
) -> dict[int, SeedSamples]:
    """Pair the trials record by record, and look at the interval gates wherever somebody could have."""
    by_seed = {seed: SeedSamples(rules) for seed in seeds}
    steps = [set(step) for step in (*rules.seed_steps, seeds)]
    with_valid: set[int] = set()
    elsewhere = sorted(sightings.on_other_seeds)

    def record_of(trial: Trial) -> str:
        if timed:  # no time repeats an earlier one
            return trial.record
        return sightings.record_of(trial) if looks else ""

    for record_id, record in groupby(sorted(finished, key=record_of), key=record_of):
        while elsewhere and elsewhere[0] < record_id:
            _look_elsewhere(rules, sightings.on_other_seeds[elsewhere.pop(0)], looks)
        arrived: dict[int, list[Trial]] = defaultdict(list)
        for trial in record:
            arrived[trial.seed].append(trial)
        for seed, trials in arrived.items():
            # `ara record` takes one arm at a time, so its records say nothing about what ran together.
            if timed and not trials[0].recorded:
                by_seed[seed].add_run(trials)
            else:
                by_seed[seed].add(trials)
            if by_seed[seed].tallies:
                with_valid.add(seed)
            else:
                with_valid.discard(seed)
        # A claim that registers no seeds has a verdict after every record.
        if with_valid and (with_valid in steps or not rules.seeds):
            for name, gate_looks in looks.items():
                gate_looks.look([by_seed[seed].tallies[name] for seed in sorted(with_valid)])
    return by_seed


def _look_elsewhere(rules: Rules, trials: list[Trial], looks: dict[str, Looks]) -> None:
    by_seed: dict[int, SeedSamples] = defaultdict(lambda: SeedSamples(rules))
    for trial in trials:
        by_seed[trial.seed].add([trial])
    for name, gate_looks in looks.items():
        gate_looks.look_elsewhere([found.tallies[name] for _, found in sorted(by_seed.items()) if found.tallies])


def _valid(samples: list[Sample]) -> list[Sample]:
    return [sample for sample in samples if not sample.faults]


def _unpaired(trials: list[Trial], samples: dict[int, list[Sample]]) -> list[Trial]:
    """The finished trials that are in no sample."""
    paired = {id(trial) for found in samples.values() for sample in found for trial in sample.trials}
    return [trial for trial in trials if trial.ending == "finished" and id(trial) not in paired]


def _lacking(
    rules: Rules, trials: list[Trial], without_valid: dict[int, list[Sample]], timed: bool
) -> tuple[list[tuple[int, str | None]], list[str]]:
    """The seeds and arms to launch, and sentences that say why."""
    by_slot: dict[tuple[int, str | None], list[Trial]] = defaultdict(list)
    for trial in trials:
        if trial.seed in without_valid:
            by_slot[trial.seed, trial.arm].append(trial)
    missing: list[tuple[int, str | None]] = []
    faults: list[str] = []
    for seed, samples in without_valid.items():
        absent = [arm for arm in rules.arms if all(trial.ending != "finished" for trial in by_slot[seed, arm])]
        if samples:
            faults += [fault.sentence for fault in samples[-1].faults]
        elif absent:
            faults += [_why_absent(seed, arm, by_slot[seed, arm]) for arm in absent]
        else:
            faults.append(
                f"seed {seed} has no times that count: they must come from one run of all arms, "
                "on the newest hardware, and not slowed by watching."
            )
        missing += [(seed, arm) for arm in (absent if absent and not timed else rules.arms)]
    return missing, faults


def _why_absent(seed: int, arm: str | None, trials: list[Trial]) -> str:
    name = trial_name(seed, arm)
    if not trials:
        return f"{name} has no trial."
    last = trials[-1]
    return f"{name}: {last.ending} ({last.detail})." if last.detail else f"{name}: {last.ending}."


def _keep_doubts(rules: Rules, judgement: Judgement, on_all_trials: Judgement) -> None:
    """Trials that were left out for their times still count against the gates that read no time."""
    verdict = judgement.verdict
    for place, gate in enumerate(rules.claim.gates.values()):
        doubt = on_all_trials.verdict.gates[place]
        if verdict.gates[place].outcome == "pass" and doubt.outcome != "pass" and not reads_time(gate):
            verdict.gates[place] = doubt
    if verdict.status != "invalid":
        verdict.status = _status(verdict.gates)


def _status(results: list[GateResult]) -> Status:
    outcomes = {result.outcome for result in results if not result.validity}
    if "fail" in outcomes:
        return "refuted"
    return "supported" if outcomes == {"pass"} else "inconclusive"
