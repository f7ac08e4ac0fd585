"""One gate on one seed's metrics, as format 1 read it: in decimals, and with no short circuit."""

import operator
import struct
from collections.abc import Callable
from decimal import Context, Decimal, DecimalException, localcontext
from typing import Any, NamedTuple

from ara_cli.formats.format1.expression import COMPARISONS, INEQUALITIES, Node, lookup

OMITTED = "(omitted)"  # a key in a map from which bulky members were left out of the record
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


class _Unjudgeable(Exception):
    """The metrics cannot decide the gate."""


class Reading(NamedTuple):
    """Whether a gate holds and, for a single comparison, its measured side, its other side and the margin."""

    holds: bool
    value: float | str | bool | None = None
    bound: float | str | bool | None = None
    margin: Decimal | None = None


def read(gate: Node, metrics: dict[str, Any], params: dict[str, Any]) -> Reading | None:
    """The gate's reading; None if a value is missing, not finite or of the wrong type."""
    margin = None
    try:
        with localcontext(_CONTEXT):
            if gate.op not in COMPARISONS:
                return Reading(_truth(_evaluate(gate, metrics, params)))
            left, right = (_evaluate(side, metrics, params) for side in gate.args)
            holds = _compare(gate.op, left, right)
            if gate.op in INEQUALITIES:
                sign = 1 if gate.op in (">", ">=") else -1
                margin = sign * _difference(_number(left), _number(right))
    except (_Unjudgeable, KeyError, DecimalException):
        return None
    if not any(gate.args[0].paths("metrics")):
        left, right = right, left
    return Reading(holds, _shown(left), _shown(right), margin)


def _evaluate(node: Node, metrics: dict[str, Any], params: dict[str, Any]) -> Value:
    args = [_evaluate(arg, metrics, params) for arg in node.args]
    if node.op in COMPARISONS:
        return _compare(node.op, *args)
    match node.op:
        case "constant":
            return _exact(node.value)
        case "params":
            return _exact(lookup(params, node.value))
        case "metrics":
            try:
                return _exact(lookup(metrics, node.value))
            except KeyError:  # a script may have a top-level key `metrics` of its own
                return _exact(lookup(metrics, ("metrics", *node.value)))
        case "list":
            return args
        case "not":
            return not _truth(args[0])
        case "and" | "or" | "all" | "any":
            truths = [_truth(value) for value in _items(args)]
            return all(truths) if node.op in ("and", "all") else any(truths)
        case "len":
            if isinstance(args[0], Decimal | bool):
                raise _Unjudgeable
            return Decimal(len(args[0]))
        case "sum" | "mean":
            counts = [Decimal(item) if isinstance(item, bool) else _number(item) for item in _items(args)]
            return Decimal(_OPERATIONS[node.op](counts))
        case "min" | "max":
            return Decimal(_OPERATIONS[node.op](map(_number, _items(args))))
    result = Decimal(_OPERATIONS[node.op](*map(_number, args)))
    if not result.is_finite():
        raise _Unjudgeable
    return result


def _exact(value: Any) -> Value:
    match value:
        case bool() | str():
            return value
        case int() if abs(value) < 1e300:
            return Decimal(value)
        case float() if abs(value) < 1e300:
            return Decimal(_as_meant(value))
        case list():
            return [_exact(item) for item in value]
        case dict() if OMITTED not in value:
            return {key: _exact(item) for key, item in value.items()}
    raise _Unjudgeable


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
        raise _Unjudgeable
    if isinstance(left, list) and isinstance(right, list):
        if len(left) != len(right):
            return op == "!="
        equal = [_compare("==", a, b) for a, b in zip(left, right, strict=True)]
        return all(equal) == (op == "==")
    return bool(_OPERATIONS[op](left, right))


def _difference(left: Decimal, right: Decimal) -> Decimal:
    whole = left == left.to_integral_value() and right == right.to_integral_value()
    close = abs(left - right) <= _TOLERANCE * max(abs(left), abs(right))
    return Decimal(0) if close and not whole else left - right


def _items(args: list[Value]) -> list[Value]:
    """What a function ranges over: the members of its one list or map, or else its arguments."""
    match args:
        case [dict() as members]:
            args = list(members.values())
        case [list() as items]:
            args = items
    if not args:
        raise _Unjudgeable
    return args


def _number(value: Value) -> Decimal:
    if not isinstance(value, Decimal):
        raise _Unjudgeable
    return value


def _truth(value: Value) -> bool:
    if not isinstance(value, bool):
        raise _Unjudgeable
    return value


def _shown(value: Value) -> float | str | bool | None:
    if isinstance(value, list | dict):
        return None
    if isinstance(value, str):
        return value[:64]
    return float(value) if isinstance(value, Decimal) else value
