"""The values that gates compute with.

Numbers are the decimals that they were written as, so `0.82 - 0.81 >= 0.01` is true.
"""

import math
import operator
import struct
from collections.abc import Callable
from decimal import Decimal
from typing import Any, Literal

from ara_cli.judge.metrics import OMITTED
from ara_cli.schema.expression import INEQUALITIES

Value = Decimal | bool | str | list["Value"] | dict[str, "Value"]
FaultKind = Literal["missing", "not kept", "not finite", "check failed", "other"]

COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
}  # fmt: skip
LARGEST = 1e300

# Far above the noise of float64 arithmetic in the experiment, far below any difference that it means.
_TOLERANCE = Decimal("1e-13")
_ZERO = Decimal(0)


class Unjudgeable(Exception):
    """The metrics cannot decide the gate. The message follows the gate's name; `{seed}` stands for the trial."""

    def __init__(self, message: str, kind: FaultKind = "other") -> None:
        super().__init__(message)
        self.kind = kind

    def about(self, seed: str) -> str:
        """The message, with the trial named."""
        return str(self).replace("{seed}", seed)


def exact(value: Any, name: Callable[[], str]) -> Value:
    """A metric or param as a gate's value. `name` spells it, which is needed only for a fault."""
    match value:
        case float() if abs(value) < LARGEST:
            return Decimal(_as_meant(value))
        case bool() | str():
            return value
        case int() if abs(value) < LARGEST:
            return Decimal(value)
        case list():
            return [exact(member, name) for member in value]
        case dict() if OMITTED in value:
            raise Unjudgeable(f"reads all of {name()}, of which the record of {{seed}} keeps only a part.", "not kept")
        case dict():
            return {key: exact(member, name) for key, member in value.items()}
        case None:
            # Many writers of JSON and CSV have no other way to spell a NaN.
            what = "null"
        case _:
            what = "NaN" if isinstance(value, float) and math.isnan(value) else "infinite"
    raise Unjudgeable(f"reads {name()}, which is {what} on {{seed}}.", "not finite")


def _as_meant(value: float) -> str:
    """A float32 0.9 reaches JSON as 0.8999999761581421, and means 0.9."""
    written = repr(value)
    if len(written) <= 14 or abs(value) >= 1e6:
        return written
    short = f"{value:.6g}"
    (as_float32,) = struct.unpack("f", struct.pack("f", float(short)))
    return short if as_float32 == value else written


def difference(left: Decimal, right: Decimal) -> Decimal:
    """`left - right`, or zero where only the experiment's rounding sets them apart."""
    gap = left - right
    if abs(gap) > _TOLERANCE * max(abs(left), abs(right)):
        return gap
    both_whole = left == left.to_integral_value() and right == right.to_integral_value()
    return gap if both_whole else _ZERO


def compare(comparison: str, left: Value, right: Value) -> bool:
    """Whether the comparison holds. Values of different types are a fault, not merely unequal."""
    if comparison in INEQUALITIES or isinstance(left, Decimal) or isinstance(right, Decimal):
        return COMPARE[comparison](difference(number(left), number(right)), 0)
    if type(left) is not type(right):
        raise Unjudgeable(f"compares {_describe(left)} with {_describe(right)} on {{seed}}.")
    if isinstance(left, list) and isinstance(right, list):
        if len(left) != len(right):
            return comparison == "!="
        agreements = [compare("==", one, other) for one, other in zip(left, right, strict=True)]
        return all(agreements) == (comparison == "==")
    return COMPARE[comparison](left, right)


def number(value: Value) -> Decimal:
    if isinstance(value, Decimal):
        return value
    spells_not_finite = isinstance(value, str) and value.lower().lstrip("+-") in ("nan", "inf", "infinity")
    kind: FaultKind = "not finite" if spells_not_finite else "other"
    raise Unjudgeable(f"needs a number where {{seed}} has {_describe(value)}.", kind)


def counted(value: Value) -> Decimal:
    """A number, where true counts as 1 and false as 0."""
    return Decimal(value) if isinstance(value, bool) else number(value)


def truth(value: Value) -> bool:
    if not isinstance(value, bool):
        raise Unjudgeable(f"needs true or false where {{seed}} has {_describe(value)}. Compare it with a threshold.")
    return value


def shown(value: Value) -> float | str | bool | None:
    """A value as a verdict holds it."""
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, str):
        return value[:64]
    return value if isinstance(value, bool) else None


def _describe(value: Value) -> str:
    if isinstance(value, str):
        return f"the text {value[:40]!r}"
    if isinstance(value, bool | Decimal):
        return str(value).lower()
    return "a list" if isinstance(value, list) else "a map"
