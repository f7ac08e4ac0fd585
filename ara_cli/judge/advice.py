"""How much more data would decide a gate, if the effect and its spread stayed as they are."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from ara_cli.judge.interval import Estimate, outcome_of
from ara_cli.judge.looks import allowance_at
from ara_cli.schema import limits
from ara_cli.schema.items import MOST_ITEMS
from ara_cli.schema.verdict import Advice, Threshold


def advise(estimate: Estimate, thresholds: Sequence[Threshold], looks: int) -> Advice:
    """The advice for a gate that its interval, or the lack of one, leaves undecided after `looks` looks."""
    if estimate.seeds == 1 and estimate.items is None:
        return Advice(kind="single seed")
    if estimate.interval(allowance_at(looks)) is None:
        return Advice(kind="no spread")

    def decides(seeds: int, items: int | None) -> bool:
        # `--more` doubles the seeds, and each doubling is a look. More items make a new experiment.
        doublings = math.ceil(math.log2(seeds / estimate.seeds))
        allowance = allowance_at(looks + doublings if items == estimate.items else 1)
        grown = replace(estimate, seeds=seeds, items=items)
        return outcome_of(grown.interval(allowance), thresholds) != "undecided"

    if estimate.items is None or estimate.seed_spread:
        seeds = _fewest(lambda count: decides(count, estimate.items), estimate.seeds, limits.SEEDS)
        if seeds:
            return Advice(kind="more", seeds=seeds)
    if estimate.items is None:
        return Advice(kind="too close")

    # More items are needed, and perhaps more seeds as well. The advice is the pair that takes the fewest answers.
    most_seeds = limits.SEEDS if estimate.seed_spread else estimate.seeds
    options = []
    seeds = estimate.seeds
    while seeds <= most_seeds:
        items = _fewest(partial(decides, seeds), estimate.items, MOST_ITEMS)
        if items:
            options.append((seeds * items, seeds, items))
        seeds *= 2
    if not options:
        return Advice(kind="too close")
    _, seeds, items = min(options)
    return Advice(kind="more", seeds=seeds if seeds > estimate.seeds else None, items=items)


def _fewest(decides: Callable[[int], bool], present: int, most: int) -> int | None:
    """The least count above `present` that decides, rounded up to two digits; None if not even `most` does."""
    if present >= most or not decides(most):
        return None
    counts = _round_counts(most)
    return counts[bisect_left(counts, True, lo=bisect_right(counts, present), key=decides)]


@lru_cache(maxsize=2)
def _round_counts(most: int) -> list[int]:
    """1 to 99, then 100, 110 … 990, then 1,000, 1,100 … up to `most`."""
    counts = {digits * 10**power for digits in range(1, 100) for power in range(len(str(most)))}
    return [*sorted(count for count in counts if count < most), most]
