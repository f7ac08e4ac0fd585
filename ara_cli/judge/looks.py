"""Counting how often a gate was looked at while undecided.

Whoever may look again and again until a 95% interval passes will pass a false claim in the end. So each further
look halves the allowance. At most 2.5% + 1.25% + … = 5% of claims with no true margin then ever pass.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ara_cli.judge.interval import FIRST_ALLOWANCE, Estimate, outcome_of
from ara_cli.judge.tally import Tally, estimate_of
from ara_cli.schema.gate import Gate
from ara_cli.schema.trial import Trial
from ara_cli.schema.verdict import Threshold

# By then the allowance is 5e-11. Much further on, a float could not tell the level from 1.
_MOST_HALVINGS = 30


def allowance_at(look: int) -> float:
    """The allowance of the first, second, third… look: 0.05, 0.025, 0.0125…"""
    return math.ldexp(FIRST_ALLOWANCE, -min(look - 1, _MOST_HALVINGS))


@dataclass(frozen=True)
class Sightings:
    """What the ledger knows of looks, beyond the records of the judged trials."""

    first_shown: Mapping[tuple[str, int], str] = field(default_factory=dict)  # by trial, a record before its own
    on_other_seeds: Mapping[str, list[Trial]] = field(default_factory=dict)  # by run, the trials that it judged

    def record_of(self, trial: Trial) -> str:
        """The record in which a trial's numbers could first be seen."""
        return self.first_shown.get(trial.id, trial.record)


class Looks:
    """The looks at one interval gate."""

    def __init__(self, gate: Gate, thresholds: Sequence[Threshold]) -> None:
        self._gate = gate
        self._thresholds = thresholds
        self._seen: tuple[list[float], Estimate] | None = None
        self._undecided = False
        self._seen_elsewhere: list[list[float]] = []
        self._undecided_elsewhere = 0  # since the last look at the gate's own seeds
        self.count = 1  # the latest look, and the earlier ones that left the gate undecided

    def look(self, tallies: Sequence[Tally]) -> None:
        """Look at one tally for each seed. Seeing the same numbers again is no further look."""
        if len(tallies) < self._fewest_seeds:
            return
        estimate = estimate_of(self._gate, self._thresholds, tallies)
        seen = [tally.mean for tally in tallies], estimate
        if seen == self._seen:
            return
        self.count = self._next_look
        self._seen, self._undecided_elsewhere = seen, 0
        self._undecided = self._is_undecided(estimate, self.count)

    def look_elsewhere(self, tallies: Sequence[Tally]) -> None:
        """Look at other seeds. If they do not decide either, the next look at the gate's own seeds pays for it."""
        means = [tally.mean for tally in tallies]
        was_decided = self._seen and not self._undecided
        if was_decided or means in self._seen_elsewhere or len(tallies) < self._fewest_seeds:
            return
        self._seen_elsewhere.append(means)
        if self._is_undecided(estimate_of(self._gate, self._thresholds, tallies), self._next_look):
            self._undecided_elsewhere += 1

    @property
    def _fewest_seeds(self) -> int:
        """Fewer give no interval, so nothing could have passed."""
        return 1 if self._gate.over == "items" else 2

    @property
    def _next_look(self) -> int:
        return self.count + self._undecided_elsewhere + (1 if self._undecided else 0)

    def _is_undecided(self, estimate: Estimate, look: int) -> bool:
        return outcome_of(estimate.interval(allowance_at(look)), self._thresholds) == "undecided"
