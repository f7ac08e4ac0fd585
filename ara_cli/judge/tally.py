"""From a gate's effect on each sample to one estimate. Repeats of a seed are averaged, and count as one seed."""

import math
from array import array
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ara_cli.judge.interval import Estimate, mean_and_spread, root_of_squares
from ara_cli.judge.item_effects import ItemEffects
from ara_cli.schema.expression import COMPARISONS
from ara_cli.schema.gate import Gate
from ara_cli.schema.verdict import Threshold

_SIGNS = frozenset({-1.0, 0.0, 1.0})


class Tally(NamedTuple):
    """One gate's effect over the valid samples of one seed. A sample equal to the others changes no mean."""

    samples: int = 0
    mean: float = 0.0
    squares: float = 0.0  # the sum of squared distances from the mean
    signs: frozenset[float] | None = frozenset()  # which of -1, 0 and 1 were seen; None once anything else was
    items: ItemEffects | None = None  # each item's mean

    def plus(self, effect: float, items: ItemEffects | None = None) -> "Tally":
        """The tally with one more sample."""
        samples = self.samples + 1
        mean = self.mean + (effect - self.mean) / samples
        squares = self.squares + (effect - self.mean) * (effect - mean)
        values = items.values if items else [effect]
        signs = self.signs.union(values) if self.signs is not None and _SIGNS.issuperset(values) else None
        if items and self.items:
            items = _running_item_means(self.items, items, samples)
        return Tally(samples, mean, squares, signs, items)


NO_SAMPLES = Tally()


def _running_item_means(means: ItemEffects, new: ItemEffects, samples: int) -> ItemEffects:
    if means.keys != new.keys:
        # A repeat on other items cannot be averaged item by item. The first tells the items' spread, and their number.
        return means
    pairs = zip(means.values, new.values, strict=True)
    return ItemEffects(means.keys, array("d", (mean + (value - mean) / samples for mean, value in pairs)))


def estimate_of(gate: Gate, thresholds: Sequence[Threshold], tallies: Sequence[Tally]) -> Estimate:
    """The estimate from one tally for each seed."""
    seeds = len(tallies)
    effect, seed_spread = mean_and_spread([tally.mean for tally in tallies])
    if gate.over == "std":
        spread = _spread_of_one_trial(seed_spread, tallies)
        return Estimate("spread", spread, seeds, spread)
    kind: Literal["rate", "mean"] = "rate" if _is_rate(gate, thresholds, tallies) else "mean"
    if gate.over != "items":
        return Estimate(kind, effect, seeds, seed_spread)
    items, item_spread = _item_spread([tally.items for tally in tallies if tally.items])
    return Estimate(kind, effect, seeds, seed_spread, items, item_spread, _disagreement(thresholds, tallies))


def _is_rate(gate: Gate, thresholds: Sequence[Threshold], tallies: Sequence[Tally]) -> bool:
    """Whether one right-or-wrong metric is held against a success rate.

    A difference that happened to be 0 or 1 could also be -1, and a threshold of 0 or 5 is not about a rate.
    """
    assert gate.effect
    quantity = gate.effect.quantity
    is_yes_or_no = quantity.op in ("metrics", "last", "all", "any", "and", "or", "not", *COMPARISONS)
    rates = [0 < limit.value < 1 for limit in thresholds]
    return is_yes_or_no and any(rates) and all(tally.signs and -1 not in tally.signs for tally in tallies)


def _disagreement(thresholds: Sequence[Threshold], tallies: Sequence[Tally]) -> float | None:
    """The share of items on which two arms' right-or-wrong answers differ, if the gate allows or asks for a margin.

    Against a threshold of zero, wins and losses are equally likely, and the t-interval needs no help.
    """
    has_margin = any(0 < abs(limit.value) < 1 for limit in thresholds)
    if not has_margin or not all(tally.signs for tally in tallies):
        return None
    shares = [math.fsum(map(abs, tally.items.values)) / len(tally.items.values) for tally in tallies if tally.items]
    return math.fsum(shares) / len(shares)


def _spread_of_one_trial(seed_spread: float, tallies: Sequence[Tally]) -> float:
    """Averaging a seed's repeats takes their noise out. It is put back, or reruns would make anything look stable."""
    within_seeds = math.fsum(tally.squares / tally.samples / len(tallies) for tally in tallies)
    return root_of_squares([seed_spread, math.sqrt(within_seeds)])


def _item_spread(by_seed: list[ItemEffects]) -> tuple[int, float]:
    """How many items there are, and the standard deviation of their means over the seeds."""
    if len({items.keys for items in by_seed}) > 1:
        # Seeds with their own splits may share any number of items, so they count as no more than one split.
        spreads = [mean_and_spread(items.values)[1] for items in by_seed]
        return min(len(items.values) for items in by_seed), root_of_squares(spreads) / math.sqrt(len(spreads))
    totals = array("d", map(math.fsum, zip(*(items.values for items in by_seed), strict=True)))
    return len(totals), mean_and_spread(totals)[1] / len(by_seed)
