"""One gate on one seed's metrics.

Every operand is evaluated, with no short circuit, so a missing or non-finite metric passes nothing.
"""

import operator
from collections.abc import Callable
from decimal import Context, Decimal, DecimalException, localcontext
from functools import lru_cache
from typing import Any, NamedTuple

from ara_cli.judge.gate_reads import row_paths
from ara_cli.judge.scope import Scope
from ara_cli.judge.values import COMPARE, Unjudgeable, Value, compare, counted, difference, exact, number, shown, truth
from ara_cli.schema.effect import Effect
from ara_cli.schema.expression import COMPARISONS, INEQUALITIES, SUMMARIES, Node, Path, spell, write
from ara_cli.schema.gate import Gate
from ara_cli.schema.verdict import Threshold

NO_FINITE_VALUE = "has no finite value on {seed}: it divides by zero, overflows, or leaves the range of a function."

_CONTEXT = Context(prec=60, Emax=300)
_ARITHMETIC: dict[str, Callable[..., Decimal]] = {
    "+": lambda left, right: difference(left, -right),
    "-": difference,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "%": lambda left, right: (left % right + right) % right,
    "negative": operator.neg,
    "positive": operator.pos,
    "abs": abs,
    "log": Decimal.ln,
    "sqrt": Decimal.sqrt,
}


class Reading(NamedTuple):
    """Whether a gate holds on one sample, and the numbers behind that."""

    holds: bool
    value: float | str | bool | None = None  # of a single comparison, the measured side
    bound: float | str | bool | None = None  # and the other side
    margin: float | None = None  # from the nearest threshold: positive on the right side
    effect: float | None = None


def read(gate: Gate, scope: Scope) -> Reading:
    """Evaluate a gate that is not over items, or raise `Unjudgeable`."""
    evaluation = _Evaluation(scope, counted if gate.has_interval else number)
    tree, effect = gate.tree, gate.effect
    try:
        with localcontext(_CONTEXT):
            if effect:
                return _read_inequality(tree, effect, evaluation)
            if tree.op not in COMPARISONS:
                return Reading(truth(evaluation.value(tree)))
            measured, other = tree.args if tree.args[0].reads_metrics else tree.args[::-1]
            value, bound = evaluation.value(measured), evaluation.value(other)
            return Reading(compare(tree.op, value, bound), shown(value), shown(bound))
    except DecimalException:
        raise Unjudgeable(NO_FINITE_VALUE, "not finite") from None


def evaluate(node: Node, scope: Scope) -> Value:
    """The value of a part of a gate, or `Unjudgeable`."""
    try:
        with localcontext(_CONTEXT):
            return _Evaluation(scope, counted).value(node)
    except DecimalException:
        raise Unjudgeable(NO_FINITE_VALUE, "not finite") from None


def constant(node: Node, params: dict[str, Any]) -> Value:
    """The value of a part of a gate that reads no metric, or `Unjudgeable`."""
    return evaluate(node, Scope([], params))


def thresholds(gate: Gate, params: dict[str, Any]) -> list[Threshold]:
    """What the gate asks of its effect, or `Unjudgeable`. There are none if it is no inequality."""
    if gate.effect is None:
        return []
    return [
        Threshold.model_validate({"comparison": comparison, "value": float(counted(constant(node, params)))})
        for comparison, node in gate.effect.limits
    ]


def _read_inequality(tree: Node, effect: Effect, evaluation: "_Evaluation") -> Reading:
    if tree.op not in INEQUALITIES:
        links = [_read_link(link, evaluation) for link in tree.args]
        quantity = float(evaluation.number(effect.quantity))
        holds = all(holds for holds, *_ in links)
        return Reading(holds, quantity, None, float(min(margin for _, margin, *_ in links)), quantity)
    holds, margin, value, bound = _read_link(tree, evaluation)
    if effect.quantity == tree.args[1]:
        value, bound = bound, value
    is_one_side = effect.quantity in tree.args
    quantity = float(value if is_one_side else evaluation.number(effect.quantity))
    return Reading(holds, float(value), float(bound), float(margin), quantity)


def _read_link(inequality: Node, evaluation: "_Evaluation") -> tuple[bool, Decimal, Decimal, Decimal]:
    """Whether one inequality holds, its margin, and its left and right sides."""
    left, right = map(evaluation.number, inequality.args)
    gap = difference(left, right)
    margin = gap if inequality.op.startswith(">") else -gap
    return COMPARE[inequality.op](gap, 0), margin, left, right


class _Evaluation:
    """Values of expressions. `as_number` decides whether true and false may stand for 1 and 0."""

    def __init__(self, scope: Scope, as_number: Callable[[Value], Decimal]) -> None:
        self._scope = scope
        self._as_number = as_number
        self._row: dict[Path, Any] = {}  # inside a summary of columns, their values in the present row
        self._summaries: dict[int, Value] = {}  # by the node's id, or `mean(x - mean(x))` would be quadratic

    def number(self, node: Node) -> Decimal:
        return self._as_number(self.value(node))

    def value(self, node: Node) -> Value:
        op = node.op
        if op == "metrics":
            found = self._row[node.value] if node.value in self._row else self._scope.metric(node.value)
            return exact(found, lambda: spell(node.value))
        if op == "constant":
            return _exact_constant(node.value)
        if op == "params":
            return exact(self._scope.param(node.value), lambda: write(node))
        if node.summarises_one:
            if id(node) not in self._summaries:
                self._summaries[id(node)] = _summarise(op, self._members(op, node.args[0]))
            return self._summaries[id(node)]
        operands = [self.value(operand) for operand in node.args]
        if op in _ARITHMETIC:
            result = _ARITHMETIC[op](*map(self._as_number, operands))
            if not result.is_finite():
                raise DecimalException
            return result
        if op in COMPARISONS:
            return compare(op, *operands)
        if op in SUMMARIES:
            return _summarise(op, operands)
        if op == "list":
            return operands
        if op == "not":
            return not truth(operands[0])
        return _summarise("all" if op == "and" else "any", operands)

    def _members(self, summary: str, argument: Node) -> list[Value]:
        """What a summary's one argument stands for: its value in each row of a table, or else its members."""
        outer_row, self._row = self._row, {}
        try:
            found = {path: self._scope.series(path) for path in row_paths(argument)}
            columns = {path: values for path, values in found.items() if values is not None}
            if columns:
                return self._rows(argument, columns)
            whole = self.value(argument)
        finally:
            self._row = outer_row
        if isinstance(whole, list):
            return whole
        if isinstance(whole, dict):
            return list(whole.values())
        if summary != "len":
            return [whole]
        if not isinstance(whole, str):
            raise Unjudgeable("takes the len() of a single value on {seed}.")
        return list(whole)

    def _rows(self, argument: Node, columns: dict[Path, list[Any]]) -> list[Value]:
        if len({len(values) for values in columns.values()}) > 1:
            raise Unjudgeable(f"reads {write(argument)} row by row, but its columns differ in length on {{seed}}.")
        results = []
        for cells in zip(*columns.values(), strict=True):
            self._row = dict(zip(columns, cells, strict=True))
            results.append(self.value(argument))
        return results


@lru_cache(maxsize=4096, typed=True)
def _exact_constant(value: float | bool | str) -> Value:
    return exact(value, lambda: "a constant")


def _summarise(summary: str, members: list[Value]) -> Value:
    if summary == "len":
        return Decimal(len(members))
    if not members:
        raise Unjudgeable(f"takes {summary}() of an empty list on {{seed}}.")
    if summary == "last":
        return members[-1]
    if summary in ("all", "any"):
        truths = [truth(member) for member in members]
        return all(truths) if summary == "all" else any(truths)
    if summary in ("min", "max"):
        numbers = [number(member) for member in members]
        return min(numbers) if summary == "min" else max(numbers)
    numbers = [counted(member) for member in members]
    count = len(numbers)
    if summary == "median":
        numbers.sort()
        return (numbers[(count - 1) // 2] + numbers[count // 2]) / 2
    total = sum(numbers, Decimal(0))
    if summary == "sum":
        return total
    mean = total / count
    if summary == "mean":
        return mean
    if count < 2:
        raise Unjudgeable("takes the std() of a single value on {seed}. For the spread across seeds, use over: std.")
    return (sum(((member - mean) ** 2 for member in numbers), Decimal(0)) / (count - 1)).sqrt()
