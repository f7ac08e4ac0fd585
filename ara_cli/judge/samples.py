"""Pairing the arms' trials into samples, and reading the gates on each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from ara_cli.judge.evaluate import Reading, read
from ara_cli.judge.item_effects import ItemEffects, read_over_items
from ara_cli.judge.rules import Rules
from ara_cli.judge.scope import Scope
from ara_cli.judge.tally import NO_SAMPLES, Tally
from ara_cli.judge.values import FaultKind, Unjudgeable
from ara_cli.schema.trial import Trial


class Fault(NamedTuple):
    """Why a sample is not valid."""

    gate: str  # the name of a gate or of a validity check
    kind: FaultKind
    sentence: str


@dataclass
class Sample:
    """One finished trial of each arm, on one seed."""

    seed: int
    trials: list[Trial]
    metrics: dict[str, Any]  # under the arms' names, if there are arms
    readings: dict[str, Reading] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    item_effects: dict[str, ItemEffects] = field(default_factory=dict)


def sample(rules: Rules, trials: list[Trial]) -> Sample:
    """Read every gate and validity check on one trial of each arm."""
    known = rules.known_samples
    if known is None:
        return _read_sample(rules, trials)
    key = (id(rules.claim), id(rules.params), *map(id, trials))
    if key not in known:
        known[key] = _read_sample(rules, trials), rules  # which keeps every object in the key alive
    return cast(Sample, known[key][0])


def _read_sample(rules: Rules, trials: list[Trial]) -> Sample:
    seed = trials[0].seed
    scope = Scope(trials, rules.params)
    result = Sample(seed, trials, scope.metrics)
    for title, gates in (("gate", rules.claim.gates), ("validity check", rules.claim.validity)):
        for name, gate in gates.items():
            try:
                if gate.over == "items":
                    result.readings[name], result.item_effects[name] = read_over_items(gate, scope)
                else:
                    result.readings[name] = read(gate, scope)
            except Unjudgeable as error:
                result.faults.append(Fault(name, error.kind, f'{title} "{name}" {error.about(f"seed {seed}")}'))
                continue
            if gates is rules.claim.validity and not result.readings[name].holds:
                result.faults.append(Fault(name, "check failed", f'{title} "{name}" failed on seed {seed}.'))
    return result


class SeedSamples:
    """One seed's samples, kept up to date as its trials arrive.

    Arms pair up in the order of their trials, and an arm that has fewer lends its last. A sample with a lent trial
    lasts only until that arm has another. All others are final, so they are read and tallied once.
    """

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._trials: dict[str | None, list[Trial]] = {arm: [] for arm in rules.arms}
        self._rounds = 0  # how many trials of every arm are in final samples
        self._final: list[Sample] = []
        self._final_tallies: dict[str, Tally] = {}
        self._lent: list[Sample] = []
        self.tallies: dict[str, Tally] = {}  # of the valid samples, for each gate that has an effect

    @property
    def samples(self) -> list[Sample]:
        return self._final + self._lent

    def add(self, trials: Iterable[Trial]) -> None:
        """Take finished trials, which may pair with earlier and later ones."""
        for trial in trials:
            self._trials[trial.arm].append(trial)
        counts = [len(found) for found in self._trials.values()]
        if not min(counts):
            return
        paired = self._pair(self._trials.values(), range(self._rounds, max(counts)))
        newly_final = min(counts) - self._rounds
        self._rounds += newly_final
        self._lent = paired[newly_final:]
        self._keep(paired[:newly_final])

    def add_run(self, trials: Sequence[Trial]) -> None:
        """Take the finished trials of one record, which pair only with each other."""
        by_arm = [[trial for trial in trials if trial.arm == arm] for arm in self._rules.arms]
        if all(by_arm):
            self._keep(self._pair(by_arm, range(max(map(len, by_arm)))))

    def _pair(self, by_arm: Iterable[list[Trial]], rounds: range) -> list[Sample]:
        return [sample(self._rules, [trials[min(index, len(trials) - 1)] for trials in by_arm]) for index in rounds]

    def _keep(self, final: list[Sample]) -> None:
        self._final += final
        self._final_tallies = _tallied(self._final_tallies, final)
        self.tallies = _tallied(self._final_tallies, self._lent)


def _tallied(tallies: dict[str, Tally], samples: list[Sample]) -> dict[str, Tally]:
    if not samples:
        return tallies
    tallies = dict(tallies)
    for added in samples:
        if added.faults:
            continue
        for name, reading in added.readings.items():
            if reading.effect is not None:
                tallies[name] = tallies.get(name, NO_SAMPLES).plus(reading.effect, added.item_effects.get(name))
    return tallies
