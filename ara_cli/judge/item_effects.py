"""A gate with `over: items` on one seed: its effect on every item, computed a column at a time in floats."""

import math
import operator
from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from ara_cli.judge.evaluate import NO_FINITE_VALUE, Reading, constant, thresholds
from ara_cli.judge.gate_reads import dotted, within_arm
from ara_cli.judge.scope import Scope
from ara_cli.judge.values import COMPARE, LARGEST, Unjudgeable, counted
from ara_cli.schema.expression import Node, Path, spell, write
from ara_cli.schema.gate import Gate
from ara_cli.schema.items import Items

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "**": math.pow, "%": operator.mod,
    "negative": operator.neg, "positive": operator.pos, "abs": abs, "log": math.log, "sqrt": math.sqrt,
    "not": operator.not_, **COMPARE,
}  # fmt: skip
_OF_SEVERAL: dict[str, Callable[[tuple[float, ...]], float]] = {
    "min": min, "max": max, "sum": math.fsum, "mean": lambda values: math.fsum(values) / len(values),
    "and": all, "or": any,
}  # fmt: skip


class ItemEffects(NamedTuple):
    """A number for each item, in the order of the keys whose hash is `keys`."""

    keys: str
    values: Sequence[float]


def read_over_items(gate: Gate, scope: Scope) -> tuple[Reading, ItemEffects]:
    """The gate on the mean of this seed's items, and its effect on each. It raises `Unjudgeable`."""
    assert gate.effect
    sources = {path: _source(path, scope) for path in gate.tree.paths("metrics")}
    tables = [items for items, _ in sources.values()]
    if len({(items.keys, items.count) for items in tables}) > 1:
        counts = " and ".join(f"{count:,}" for count in dict.fromkeys(items.count for items in tables))
        raise Unjudgeable(f"pairs items by key, but the arms' keys differ on {{seed}} ({counts} items).")
    columns = {path: _numbers(path, items, column) for path, (items, column) in sources.items()}
    try:
        values = array("d", _evaluate(gate.effect.quantity, columns, scope.params))
    except (ArithmeticError, ValueError):
        raise Unjudgeable(NO_FINITE_VALUE, "not finite") from None
    if not _finite(values):
        raise Unjudgeable(NO_FINITE_VALUE, "not finite")

    mean = math.fsum(values) / len(values)
    limits = thresholds(gate, scope.params)
    holds = all(COMPARE[limit.comparison](mean, limit.value) for limit in limits)
    margin = min(mean - limit.value if limit.comparison.startswith(">") else limit.value - mean for limit in limits)
    bound = limits[0].value if len(limits) == 1 else None
    return Reading(holds, mean, bound, margin, mean), ItemEffects(tables[0].keys, values)


def _source(path: Path, scope: Scope) -> tuple[Items, str]:
    """The table that a path reads, and the name of the column there."""
    for trial in scope.trials:
        rest = within_arm(path, trial.arm)
        if not rest:
            continue
        if trial.items is None or dotted(rest) not in trial.items.columns:
            sentence = f"reads {spell(path)} of each item, which the record of {{seed}} does not keep. Run it again."
            raise Unjudgeable(sentence, "not kept")
        return trial.items, dotted(rest)
    raise Unjudgeable(f"reads {spell(path)}, which is no column of an arm's items on {{seed}}.", "missing")


def _numbers(path: Path, items: Items, column: str) -> Sequence[float]:
    try:
        numbers = items.numbers(column)
    except ValueError:
        numbers = []
    if not numbers:
        raise Unjudgeable(f"reads {spell(path)} of each item, which is damaged in the record of {{seed}}.")
    if not _finite(numbers):
        sentence = f"reads {spell(path)}, which is empty, NaN or infinite for some item on {{seed}}."
        raise Unjudgeable(sentence, "not finite")
    return numbers


def _finite(numbers: Sequence[float]) -> bool:
    return all(map(LARGEST.__gt__, map(abs, numbers)))


def _evaluate(node: Node, columns: dict[Path, Sequence[float]], params: dict[str, Any]) -> Iterable[float]:
    if node.op == "metrics":
        return columns[node.value]
    if not node.reads_metrics:
        return repeat(float(counted(constant(node, params))))
    operands = [_evaluate(operand, columns, params) for operand in node.args]
    if node.op in _OPERATIONS:
        return map(_OPERATIONS[node.op], *operands)
    if node.op in _OF_SEVERAL and len(operands) > 1:
        return map(_OF_SEVERAL[node.op], zip(*operands, strict=False))
    raise Unjudgeable(f"is about one item, which has no {write(node)}.")
