"""Simulate claims through the real judge, and print the tables of docs/statistics.md.

    python benchmarks/statistics_table.py [--claims 4000] [--only WORD]

Each simulated researcher stops as soon as the claim is supported or refuted. The exit status is 1 if a row breaks
one of the promises. Every row has its own fixed random seed, so the output is the same each time.
"""

import argparse
import math
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ara_cli.judge.verdict import Rules, judge
from ara_cli.schema.claim import Claim
from ara_cli.schema.items import Items, pack
from ara_cli.schema.trial import Trial

# Runs one seed, and gives each arm's fields for a Trial.
Experiment = Callable[[], dict[str | None, dict[str, Any]]]
# Draws what all seeds of one claim share, such as the test items.
World = Callable[[random.Random], Experiment]

MOST_FALSE_SUPPORT = 0.05
LEAST_POWER = 0.95
MOST_SEEDS_SPENT = 5.5

UNTIL_24 = (3, 6, 12, 24)
UNTIL_48 = (3, 6, 12, 24, 48)
TEN_RUNS = (3,) * 10
MORE_AND_RERUNS = (3, 3, 6, 6, 12, 12, 24, 24)


@dataclass(frozen=True)
class Row:
    """One kind of claim, and the number of seeds at each of its runs. A number that repeats is a rerun."""

    title: str
    check: str
    over: str
    world: World
    runs: tuple[int, ...]


def normal(mean: float) -> World:
    return lambda rng: lambda: {None: {"metrics": {"x": rng.gauss(mean, 1)}}}


def right_or_wrong(rate: float) -> World:
    return lambda rng: lambda: {None: {"metrics": {"x": int(rng.random() < rate), "loss": rng.random()}}}


def accuracy(rate: float, items: int, arms: tuple[str | None, ...] = (None,)) -> World:
    """Each seed and arm reports only its share of right answers on a few items."""

    def world(rng: random.Random) -> Experiment:
        def metrics() -> dict[str, float]:
            return {"x": sum(rng.random() < rate for _ in range(items)) / items, "loss": rng.random()}

        return lambda: {arm: {"metrics": metrics()} for arm in arms}

    return world


def table(scores: list[float]) -> dict[str, Any]:
    return {"items": Items(count=len(scores), keys="the same items", columns={"x": pack(scores)})}


def item_scores(items: int, seed_noise: float) -> World:
    """An item favours one arm, by the same amount on every seed. A seed favours one too, on every item."""

    def world(rng: random.Random) -> Experiment:
        leanings = [rng.gauss(0, 1) for _ in range(items)]
        baseline = table([0.0] * items)

        def experiment() -> dict[str | None, dict[str, Any]]:
            luck = rng.gauss(0, seed_noise)
            return {"a": table([leaning + luck + rng.gauss(0, 0.5) for leaning in leanings]), "b": baseline}

        return experiment

    return world


def item_answers(items: int, rates: dict[str | None, float], alike: float, seed_noise: float = 0.0) -> World:
    """Right or wrong answers. Each arm keeps an item's difficulty with probability `alike`, and else draws anew."""

    def world(rng: random.Random) -> Experiment:
        difficulties = [rng.random() for _ in range(items)]

        def answers(rate: float) -> dict[str, Any]:
            skill = rate + rng.uniform(-seed_noise, seed_noise)
            faced = (difficulty if rng.random() < alike else rng.random() for difficulty in difficulties)
            return table([float(difficulty < skill) for difficulty in faced])

        return lambda: {arm: answers(rate) for arm, rate in rates.items()}

    return world


def mean_row(title: str, runs: tuple[int, ...], effect: float = 0.0) -> Row:
    return Row(title, "x > 0", "mean", normal(effect), runs)


EVEN: dict[str | None, float] = {"a": 0.7, "b": 0.7}
BEHIND: dict[str | None, float] = {"a": 0.88, "b": 0.9}
PAIR = "a.x - b.x > 0"

NO_MARGIN = [
    mean_row("Mean, 3 seeds", (3,)),
    mean_row("Mean, 10 seeds", (10,)),
    mean_row("Mean, 3 seeds, run up to 10 times", TEN_RUNS),
    mean_row("Mean, `--more` up to 3 times", UNTIL_24),
    mean_row("Mean, `--until 48`", UNTIL_48),
    mean_row("Mean, a rerun before each `--more`", MORE_AND_RERUNS),
    Row("Equivalence, the effect on the edge, `--until 48`", "-5 < x < 0", "mean", normal(0), UNTIL_48),
    Row("Spread, `--until 48`", "x < 1", "std", normal(0), UNTIL_48),
    Row("Spread, 3 seeds, run up to 10 times", "x < 1", "std", normal(0), TEN_RUNS),
    Row("Right or wrong, rate 0.5, `--until 48`", "x > 0.5", "mean", right_or_wrong(0.5), UNTIL_48),
    Row("Right or wrong, rate 0.8, `--until 48`", "x > 0.8", "mean", right_or_wrong(0.8), UNTIL_48),
    Row("Right or wrong, rate 0.8, run up to 10 times", "x > 0.8", "mean", right_or_wrong(0.8), (20,) * 10),
    Row("Accuracy 0.9 on 20 items, 3 seeds", "x >= 0.9", "mean", accuracy(0.9, 20), (3,)),
    Row("Accuracy 0.9 on 20 items, 10 seeds", "x >= 0.9", "mean", accuracy(0.9, 20), (10,)),
    Row("Accuracy 0.9 on 20 items, `--until 48`", "x >= 0.9", "mean", accuracy(0.9, 20), UNTIL_48),
    Row("Accuracy 0.95 on 20 items, `--until 48`", "x >= 0.95", "mean", accuracy(0.95, 20), UNTIL_48),
    Row("Accuracy 0.9 on 50 items, `--until 48`", "x >= 0.9", "mean", accuracy(0.9, 50), UNTIL_48),
    Row("Two accuracies on 20 items, `--until 48`", PAIR, "mean", accuracy(0.9, 20, ("a", "b")), UNTIL_48),
    Row("100 scored items, 1 seed", PAIR, "items", item_scores(100, 0.0), (1,)),
    Row("100 scored items, 2 seeds", PAIR, "items", item_scores(100, 0.4), (2,)),
    Row("100 scored items, 3 seeds", PAIR, "items", item_scores(100, 0.4), (3,)),
    Row("100 scored items, 5 seeds", PAIR, "items", item_scores(100, 0.4), (5,)),
    Row("100 scored items, `--until 12`", PAIR, "items", item_scores(100, 0.4), (3, 6, 12)),
    Row("30 scored items, 3 seeds, run up to 5 times", PAIR, "items", item_scores(30, 1.0), (3,) * 5),
    Row("100 right-or-wrong items, two arms, 1 seed", PAIR, "items", item_answers(100, EVEN, 0.8), (1,)),
    Row("100 right-or-wrong items, two arms, 3 seeds", PAIR, "items", item_answers(100, EVEN, 0.8, 0.1), (3,)),
    Row("100 right-or-wrong items, two arms, 5 seeds", PAIR, "items", item_answers(100, EVEN, 0.8, 0.1), (5,)),
    Row("100 right-or-wrong items, no worse", "a.x - b.x > -0.02", "items", item_answers(100, BEHIND, 0.95), (1,)),
    Row("150 items, an arm that only loses", "a.x - b.x > -0.02", "items", item_answers(150, BEHIND, 1.0), (1,)),
    Row("50 items at a rate of 0.9, 1 seed", "x > 0.9", "items", item_answers(50, {None: 0.9}, 0.95), (1,)),
    Row("50 items at a rate of 0.9, 3 seeds", "x > 0.9", "items", item_answers(50, {None: 0.9}, 0.95, 0.02), (3,)),
]  # fmt: skip
ONE_DEVIATION = mean_row("1 standard deviation", UNTIL_24, 1)
TWO_DEVIATIONS = mean_row("2 standard deviations", UNTIL_24, 2)
TRUE_EFFECTS = [mean_row("0.5 standard deviations", UNTIL_24, 0.5), ONE_DEVIATION, TWO_DEVIATIONS]


def simulate_claim(claim: Claim, runs: tuple[int, ...], experiment: Experiment) -> tuple[bool, int]:
    """Whether the claim ends as supported, and on how many seeds."""
    trials: list[Trial] = []
    steps: list[list[int]] = []
    for number, count in enumerate(runs):
        seeds = list(range(count))
        is_rerun = seeds in steps
        launched = seeds if is_rerun or not steps else seeds[len(steps[-1]) :]
        if not is_rerun:
            steps.append(seeds)
        for seed in launched:
            by_arm = experiment()
            for arm, fields in by_arm.items():
                trials.append(Trial(record=f"{number:03}", seed=seed, arm=arm, ending="finished", **fields))
        status = judge(Rules(claim, seeds, {}, list(by_arm), False, steps), trials).verdict.status
        if status != "inconclusive":
            break
    return status == "supported", count


def simulate(row: Row, claims: int) -> tuple[float, float]:
    """The share of claims that end as supported, and the mean number of seeds."""
    gates = {"gate": {"check": row.check, "over": row.over}}
    claim = Claim.model_validate({"id": "C", "statement": row.title, "gates": gates})
    rng = random.Random(row.title)
    endings = [simulate_claim(claim, row.runs, row.world(rng)) for _ in range(claims)]
    return sum(supported for supported, _ in endings) / claims, sum(seeds for _, seeds in endings) / claims


def percent(share: float, claims: int) -> str:
    return f"{share:.1%} ± {100 * math.sqrt(share * (1 - share) / claims):.1f}"


def main() -> int:
    parser = argparse.ArgumentParser(description="Simulate claims through ara's judge.")
    parser.add_argument("--claims", type=int, default=4000, help="simulated claims for each row")
    parser.add_argument("--only", default="", help="only the rows with this in their title")
    options = parser.parse_args()
    broken = []

    print("| Claim with no true margin | Gate | Supported |\n| --- | --- | --- |")
    for row in NO_MARGIN:
        if options.only in row.title:
            share, _ = simulate(row, options.claims)
            print(f"| {row.title} | `{row.check}` over {row.over} | {percent(share, options.claims)} |", flush=True)
            if share > MOST_FALSE_SUPPORT:
                broken.append(row.title)

    print("\n| True effect | Supported by `--until 24` | Seeds spent, on average |\n| --- | --- | --- |")
    for row in TRUE_EFFECTS:
        if options.only in row.title:
            share, seeds = simulate(row, options.claims)
            print(f"| {row.title} | {percent(share, options.claims)} | {seeds:.1f} |", flush=True)
            if (row is ONE_DEVIATION and share < LEAST_POWER) or (row is TWO_DEVIATIONS and seeds > MOST_SEEDS_SPENT):
                broken.append(row.title)

    for title in broken:
        print(f"Beyond the promise: {title}", file=sys.stderr)
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
