"""Estimates of an effect, their confidence intervals, and what an interval decides.

An interval's `allowance` is the share of such intervals that may miss the true effect: 0.05 for a 95% interval.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ara_cli.judge.distributions import beta_quantile, chi_square_range, t_critical
from ara_cli.judge.values import COMPARE
from ara_cli.schema.verdict import Method, Outcome, Threshold

Interval = tuple[float, float]

FIRST_ALLOWANCE = 0.05

# Numbers that differ by less than this share of their size differ only by rounding.
_ROUNDING = 1e-9
# On fewer items that tell two arms apart, the t-interval can pass "no worse" three times as often as it may.
_FEW_DISAGREEMENTS = 30


@dataclass(frozen=True)
class Estimate:
    """An effect, with all that its interval is computed from."""

    kind: Literal["mean", "rate", "spread"]  # a rate is the mean of a metric that is right or wrong
    effect: float
    seeds: int
    seed_spread: float  # the standard deviation of the seeds' effects
    items: int | None = None
    item_spread: float = 0.0  # that of the items' effects, each averaged over the seeds
    disagreement: float | None = None  # of right-or-wrong answers held to a margin, the share where the arms differ

    def method(self, allowance: float) -> Method:
        """How the interval is computed."""
        if self.kind != "mean":
            return "binomial" if self.kind == "rate" else "chi-square"
        if self._has_few_disagreements():
            return "tango"
        if not (self.seed_spread and self.item_spread):
            return "t"
        return "satterthwaite" if self._satterthwaite_is_safe(allowance) else "banerjee"

    def interval(self, allowance: float) -> Interval | None:
        """The interval of the effect; None where the data show nothing of its noise."""
        if (self.items or self.seeds) < 2:
            return None
        if self.kind == "rate":
            return binomial_interval(self.effect, self._tries(allowance), allowance)
        if not (self.seed_spread or self.item_spread):
            return None
        if self.kind == "spread":
            freedom = self.seeds - 1
            below, above = chi_square_range(freedom, allowance)
            low, high = self.effect * math.sqrt(freedom / above), self.effect * math.sqrt(freedom / below)
        else:
            half_width = self._half_width(allowance)
            low, high = self.effect - half_width, self.effect + half_width
        if self.items and self.disagreement and self._has_few_disagreements():
            score_low, score_high = tango_interval(self.effect, self.disagreement, self.items, allowance)
            low, high = min(low, score_low), max(high, score_high)
        return (low, high) if math.isfinite(high - low) else None

    def _has_few_disagreements(self) -> bool:
        return self.disagreement is not None and round(self.disagreement * (self.items or 0)) < _FEW_DISAGREEMENTS

    def _satterthwaite_is_safe(self, allowance: float) -> bool:
        """A few seeds that agree by chance get too many degrees of freedom from Satterthwaite's approximation.

        That passes 6% of claims with no margin on two seeds, and 9% on three seeds over ten looks.
        """
        return self.seeds > 2 and allowance >= FIRST_ALLOWANCE

    def _half_width(self, allowance: float) -> float:
        sources = [(self.seed_spread, self.seeds), (self.item_spread, self.items or 0)]
        errors = [(spread / math.sqrt(count), count - 1) for spread, count in sources if spread]
        if len(errors) == 1 or not self._satterthwaite_is_safe(allowance):
            # Banerjee's interval gives each source of noise its own t. With one source it is Student's.
            return root_of_squares([t_critical(freedom, allowance) * error for error, freedom in errors])
        total = root_of_squares([error for error, _ in errors])
        joint_freedom = 1 / math.fsum((error / total) ** 4 / freedom for error, freedom in errors)
        return t_critical(joint_freedom, allowance) * total

    def _tries(self, allowance: float) -> float:
        """How many independent tries a rate rests on.

        Items that several seeds answered count as the number of tries whose t-interval would be as wide as theirs,
        which is Korn and Graubard's effective sample size.
        """
        if self.items is None:
            return self.seeds
        if self.seeds == 1 or not (self.seed_spread or self.item_spread):
            return self.items
        variance = self.effect * (1 - self.effect) * self.items / (self.items - 1)
        tries = variance * (t_critical(self.items - 1, allowance) / self._half_width(allowance)) ** 2
        return min(tries, self.items * self.seeds)


def root_of_squares(values: Sequence[float]) -> float:
    """`math.hypot`, but with the same last digit on every Python."""
    largest = max(values)
    return largest * math.sqrt(math.fsum((value / largest) ** 2 for value in values)) if largest else 0.0


def binomial_interval(rate: float, tries: float, allowance: float) -> Interval:
    """Clopper and Pearson's exact interval of a success rate."""
    successes, failures = rate * tries, (1 - rate) * tries
    low = beta_quantile(successes, failures + 1, allowance / 2) if successes > _ROUNDING else 0.0
    high = 1 - beta_quantile(failures, successes + 1, allowance / 2) if failures > _ROUNDING else 1.0
    return low, high


def tango_interval(difference: float, disagreement: float, items: int, allowance: float) -> Interval:
    """Tango's score interval of a difference of two success rates on the same items.

    It holds each true difference that the data do not reject, with the noise that such a difference would have.
    """
    critical = t_critical(items - 1, allowance)
    losses = (disagreement - difference) / 2

    def is_rejected(true: float) -> bool:
        # The likeliest share of losses under this true difference is the root of a quadratic.
        linear = (2 - difference) * true - disagreement
        likeliest = (math.sqrt(max(0, linear * linear + 8 * losses * true * (1 - true))) - linear) / 4
        variance = (2 * likeliest + true * (1 - true)) / items
        return (difference - true) ** 2 > critical * critical * variance

    def end_towards(rejected: float) -> float:
        kept = difference
        for _ in range(50):
            middle = (kept + rejected) / 2
            kept, rejected = (kept, middle) if is_rejected(middle) else (middle, rejected)
        return kept

    return end_towards(-1.0), end_towards(1.0)


def outcome_of(interval: Interval | None, thresholds: Sequence[Threshold]) -> Outcome:
    """A gate passes if all of the interval meets every threshold, and fails if none of it meets some threshold."""
    if interval is None:
        return "undecided"
    met = [[COMPARE[limit.comparison](end, limit.value) for end in interval] for limit in thresholds]
    if all(all(ends) for ends in met):
        return "pass"
    return "undecided" if all(any(ends) for ends in met) else "fail"


def mean_and_spread(values: Sequence[float]) -> tuple[float, float]:
    """The mean and the sample standard deviation. Values that differ only by rounding have no spread."""
    lowest, highest = min(values), max(values)
    if lowest == highest:
        return lowest, 0.0
    mean = math.fsum(values) / len(values)
    width = highest - lowest
    if width <= _ROUNDING * abs(mean):
        return mean, 0.0
    # In units of the width, no square overflows.
    deviations = ((value - mean) / width for value in values)
    squares = math.fsum(deviation * deviation for deviation in deviations)
    return mean, width * math.sqrt(squares / (len(values) - 1))
