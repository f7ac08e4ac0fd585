"""Counting how often a gate was looked at while undecided.

Whoever may look again and again until a 95% interval passes will pass a false claim in the end. So each further
look halves the allowance. At most 2.5% + 1.25% + … = 5% of claims with no true margin then ever pass.
"""

import math
from collections.abc import Sequence

from ara_cli.judge.interval import FIRST_ALLOWANCE, Estimate, outcome_of
from ara_cli.judge.tally import Tally, estimate_of
from ara_cli.schema.gate import Gate
from ara_cli.schema.verdict import Threshold

# By then the allowance is 5e-11. Much further on, a float could not tell the level from 1.
_MOST_HALVINGS = 30


def allowance_at(look: int) -> float:
    """The allowance of the first, second, third… look: 0.05, 0.025, 0.0125…"""
    return math.ldexp(FIRST_ALLOWANCE, -min(look - 1, _MOST_HALVINGS))


class Looks:
    """The looks at one interval gate."""

    def __init__(self, gate: Gate, thresholds: Sequence[Threshold]) -> None:
        self._gate = gate
        self._thresholds = thresholds
        self._seen: tuple[list[float], Estimate] | None = None
        self._undecided = False
        self.count = 1  # the latest look, and the earlier ones that left the gate undecided

    def look(self, tallies: Sequence[Tally]) -> None:
        """Look at one tally for each seed. Seeing the same numbers again is no further look."""
        if len(tallies) == 1 and self._gate.over != "items":
            # One seed gives no interval, so nothing could have passed.
            return
        estimate = estimate_of(self._gate, self._thresholds, tallies)
        seen = [tally.mean for tally in tallies], estimate
        if seen == self._seen:
            return
        if self._undecided:
            self.count += 1
        self._seen = seen
        self._undecided = outcome_of(estimate.interval(allowance_at(self.count)), self._thresholds) == "undecided"
