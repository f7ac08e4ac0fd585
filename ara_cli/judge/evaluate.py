"""One gate on one seed's metrics.

Numbers are the decimals that they were written as, so `0.82 - 0.81 >= 0.01` is true. Every operand is evaluated,
with no short circuit, so a missing or non-finite metric passes nothing.
"""

import math
import operator
import struct
from collections.abc import Callable
from decimal import Context, Decimal, DecimalException, localcontext
from typing import Any, NamedTuple

from ara_cli.errors import suggest
from ara_cli.judge.metrics import OMITTED, flatten, lookup, metric
from ara_cli.schema.expression import COMPARISONS, INEQUALITIES, Node, spell

# Far above the noise of float64 arithmetic in the experiment, far below any difference that it means.
_TOLERANCE = Decimal("1e-13")
_CONTEXT = Context(prec=60, Emax=300)
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": lambda a, b: _difference(a, -b), "-": lambda a, b: _difference(a, b),
    "*": operator.mul, "/": operator.truediv, "**": operator.pow,
    "%": lambda a, b: (a % b + b) % b, "negative": operator.neg, "positive": operator.pos, "abs": abs,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
    "min": min, "max": max, "sum": sum, "mean": lambda values: sum(values) / len(values),
}  # fmt: skip

Value = Decimal | bool | str | list["Value"] | dict[str, "Value"]


class Unjudgeable(Exception):
    """The metrics cannot decide the gate. The message follows the gate's name; `{seed}` stands for the trial."""


class Reading(NamedTuple):
    """Whether a gate holds and, for a single comparison, its measured side, its other side and the margin."""

    holds: bool
    value: float | str | bool | None = None
    bound: float | str | bool | None = None
    margin: Decimal | None = None


def read(gate: Node, metrics: dict[str, Any], params: dict[str, Any]) -> Reading:
    """Evaluate a gate, or raise `Unjudgeable`."""
    roots = {"metrics": metrics, "params": params}
    try:
        with localcontext(_CONTEXT):
            if gate.op not in COMPARISONS:
                return Reading(_truth(_evaluate(gate, roots)))
            left, right = (_evaluate(side, roots) for side in gate.args)
            holds, margin = _compare(gate.op, left, right), None
            if gate.op in INEQUALITIES:
                margin = _difference(_number(left), _number(right)) * (1 if gate.op[0] == ">" else -1)
    except DecimalException:
        raise Unjudgeable("has no finite value on {seed}: it divides by zero or overflows.") from None
    if not any(True for _ in gate.args[0].paths("metrics")):
        left, right = right, left
    return Reading(holds, _shown(left), _shown(right), margin)


def _evaluate(node: Node, roots: dict[str, dict[str, Any]]) -> Value:
    if node.op == "constant":
        return _exact(node.value, "a constant")
    if node.op in roots:
        return _exact(_find(node, roots), spell(node.value))
    args = [_evaluate(arg, roots) for arg in node.args]
    if node.op in COMPARISONS:
        return _compare(node.op, *args)
    match node.op:
        case "list":
            return args
        case "not":
            return not _truth(args[0])
        case "and" | "or" | "all" | "any":
            truths = [_truth(value) for value in (args if node.op in ("and", "or") else _items(node.op, args))]
            return all(truths) if node.op in ("and", "all") else any(truths)
        case "len":
            if isinstance(args[0], Decimal | bool):
                raise Unjudgeable("takes the len() of a single value on {seed}.")
            return Decimal(len(args[0]))
        case "sum" | "mean" | "min" | "max":
            counting = node.op in ("sum", "mean")
            items = [Decimal(v) if counting and isinstance(v, bool) else _number(v) for v in _items(node.op, args)]
            return Decimal(_OPERATIONS[node.op](items))
    if not (result := Decimal(_OPERATIONS[node.op](*map(_number, args)))).is_finite():
        raise DecimalException
    return result


def _find(node: Node, roots: dict[str, dict[str, Any]]) -> Any:
    try:
        return (lookup if node.op == "params" else metric)(roots[node.op], node.value)
    except KeyError:
        name, known = spell(node.value), (spell(path) for path, _ in flatten(roots[node.op]))
    if node.op == "params":
        raise Unjudgeable(f"reads params.{name}, which the claim does not have.\n{suggest(name, known)}")
    raise Unjudgeable(f"reads {name}, which {{seed}} did not report.\n{suggest(name, known, 'It reported')}")


def _exact(value: Any, name: str) -> Value:
    match value:
        case bool() | str():
            return value
        case int() if abs(value) < 1e300:
            return Decimal(value)
        case float() if abs(value) < 1e300:
            return Decimal(_as_meant(value))
        case list():
            return [_exact(item, name) for item in value]
        case dict() if OMITTED in value:
            raise Unjudgeable(f"reads all of {name}, of which the record of {{seed}} keeps only a part.")
        case dict():
            return {key: _exact(item, name) for key, item in value.items()}
    what = "null" if value is None else "NaN" if isinstance(value, float) and math.isnan(value) else "infinite"
    raise Unjudgeable(f"reads {name}, which is {what} on {{seed}}.")


def _as_meant(value: float) -> str:
    """A float32 0.9 reaches JSON as 0.8999999761581421, and means 0.9."""
    written, short = repr(value), f"{value:.6g}"
    if len(written) > 14 and abs(value) < 1e6 and struct.unpack("f", struct.pack("f", float(short)))[0] == value:
        return short
    return written


def _compare(op: str, left: Value, right: Value) -> bool:
    if op in INEQUALITIES or isinstance(left, Decimal) or isinstance(right, Decimal):
        return bool(_OPERATIONS[op](_difference(_number(left), _number(right)), 0))
    if type(left) is not type(right):
        raise Unjudgeable(f"compares {_describe(left)} with {_describe(right)} on {{seed}}.")
    if isinstance(left, list) and isinstance(right, list):
        same = len(left) == len(right) and all([_compare("==", a, b) for a, b in zip(left, right, strict=True)])  # noqa: C419
        return same == (op == "==")
    return bool(_OPERATIONS[op](left, right))


def _difference(left: Decimal, right: Decimal) -> Decimal:
    whole = left == left.to_integral_value() and right == right.to_integral_value()
    close = abs(left - right) <= _TOLERANCE * max(abs(left), abs(right))
    return Decimal(0) if close and not whole else left - right


def _items(function: str, args: list[Value]) -> list[Value]:
    only = args[0] if len(args) == 1 else args
    items: list[Value] = list(only.values()) if isinstance(only, dict) else only if isinstance(only, list) else [only]
    if not items:
        raise Unjudgeable(f"takes {function}() of an empty list on {{seed}}.")
    return items


def _number(value: Value) -> Decimal:
    if not isinstance(value, Decimal):
        raise Unjudgeable(f"needs a number where {{seed}} has {_describe(value)}.")
    return value


def _truth(value: Value) -> bool:
    if not isinstance(value, bool):
        raise Unjudgeable(f"needs true or false where {{seed}} has {_describe(value)}. Compare it with a threshold.")
    return value


def _describe(value: Value) -> str:
    if isinstance(value, str):
        return f"the text {value[:40]!r}"
    return str(value).lower() if isinstance(value, bool | Decimal) else "a list" if isinstance(value, list) else "a map"


def _shown(value: Value) -> float | str | bool | None:
    if isinstance(value, list | dict):
        return None
    return float(value) if isinstance(value, Decimal) else value[:64] if isinstance(value, str) else value
