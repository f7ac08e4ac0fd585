"""Estimates of an effect, their confidence intervals, and what an interval decides.

An interval's `allowance` is the share of such intervals that may miss the true effect: 0.05 for a 95% interval.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ara_cli.judge.distributions import beta_quantile, chi_square_range, t_critical
from ara_cli.judge.values import COMPARE
from ara_cli.schema.verdict import Method, Outcome, Threshold

Interval = tuple[float, float]

# Numbers that differ by less than this share of their size differ only by rounding.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Estimate:
    """An effect, with all that its interval is computed from."""

    method: Method
    effect: float
    seeds: int
    seed_spread: float  # the standard deviation of the seeds' effects
    items: int | None = None
    item_spread: float = 0.0  # that of the items' effects, each averaged over the seeds

    def interval(self, allowance: float) -> Interval | None:
        """The interval of the effect; None where the data show nothing of its noise."""
        if (self.items or self.seeds) < 2:
            return None
        if self.method == "binomial":
            return binomial_interval(self.effect, self._binomial_count(allowance), allowance)
        error, freedom = self._standard_error()
        if not error:
            return None
        if self.method == "chi-square":
            below, above = chi_square_range(self.seeds - 1, allowance)
            low, high = self.effect * math.sqrt(freedom / above), self.effect * math.sqrt(freedom / below)
        else:
            half_width = t_critical(freedom, allowance) * error
            low, high = self.effect - half_width, self.effect + half_width
        return (low, high) if math.isfinite(high - low) else None

    def _standard_error(self) -> tuple[float, float]:
        """The effect's standard error, and its degrees of freedom: Satterthwaite's, if it has two parts."""
        of_seeds = self.seed_spread / math.sqrt(self.seeds)
        if self.items is None or not self.item_spread:
            return of_seeds, self.seeds - 1
        of_items = self.item_spread / math.sqrt(self.items)
        if not of_seeds:
            return of_items, self.items - 1
        error = math.hypot(of_items, of_seeds)
        return error, 1 / ((of_items / error) ** 4 / (self.items - 1) + (of_seeds / error) ** 4 / (self.seeds - 1))

    def _binomial_count(self, allowance: float) -> float:
        """How many independent tries the rate rests on.

        Items that several seeds answer differently count as the number of tries that would give the same standard
        error, less for having few degrees of freedom (Korn and Graubard's effective sample size).
        """
        if self.items is None:
            return self.seeds
        error, freedom = self._standard_error()
        if self.seeds == 1 or not error:
            return self.items
        tries = self.effect * (1 - self.effect) / error**2 * self.items / (self.items - 1)
        tries *= (t_critical(self.items - 1, allowance) / t_critical(freedom, allowance)) ** 2
        return min(tries, self.items * self.seeds)


def binomial_interval(rate: float, tries: float, allowance: float) -> Interval:
    """Clopper and Pearson's exact interval of a success rate."""
    successes, failures = rate * tries, (1 - rate) * tries
    low = beta_quantile(successes, failures + 1, allowance / 2) if successes > _ROUNDING else 0.0
    high = 1 - beta_quantile(failures, successes + 1, allowance / 2) if failures > _ROUNDING else 1.0
    return low, high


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
