"""A metric over the seeds."""

import math
from collections.abc import Sequence
from typing import Any

from ara_cli.judge.metrics import metric
from ara_cli.judge.verdict import Judgement
from ara_cli.schema.expression import Path, parse
from ara_cli.views.number_format import is_summable, number, uncrossed


def figure(judgement: Judgement, path: Path) -> str:
    """The mean and range, or the value if there is only one. Lists go by position."""
    gates = [gate for gate in judgement.verdict.gates if path in parse(gate.check).paths("metrics")]
    thresholds = [gate.seeds[0].bound for gate in gates if gate.seeds]
    values = over_seeds(judgement, path)

    def shown(value: Any) -> str:
        # Further digits of a float32 are noise, which the gates do not read either.
        return uncrossed(value, thresholds, most=6)

    if not values:
        return ""
    if _vary(values):
        return f"{shown(mean(values))} ({shown(min(values))} to {shown(max(values))})"
    if all(_is_numbers(value) and len(value) == len(values[0]) for value in values):
        return number([mean(column) for column in zip(*values, strict=True)])
    distinct = list(dict.fromkeys(map(shown, values)))
    return ", ".join(distinct if len(distinct) <= 3 else [*distinct[:3], "…"])


def over_seeds(judgement: Judgement, path: Path) -> list[Any]:
    """A metric's value on each seed that validly has it. Repeats of a seed are averaged."""
    found: list[Any] = []
    for samples in judgement.samples.values():
        values = []
        for sample in samples:
            if sample.faults:
                continue
            try:
                values.append(metric(sample.metrics, path))
            except KeyError:
                continue
        if values:
            found.append(mean(values) if _vary(values) else values[-1])
    return found


def mean(values: Sequence[float]) -> float:
    """The mean, to the same last digit on every Python."""
    return math.fsum(values) / len(values)


def _vary(values: Sequence[Any]) -> bool:
    return all(map(is_summable, values)) and len(set(values)) > 1


def _is_numbers(value: Any) -> bool:
    return isinstance(value, list) and all(map(is_summable, value))
