"""Numbers as text: short, and never rounded onto the other side of a threshold.

`ara status` imports this, so it stays light.
"""

import json
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ara_cli.schema.verdict import GateResult, SeedResult

_LISTED = 8  # members of a list


def exact(value: Any) -> str:
    """A param in full."""
    return json.dumps(value, ensure_ascii=False)


def number(value: Any, digits: int = 4) -> str:
    """A metric in a few characters."""
    if isinstance(value, list):
        members = [number(member, max(digits - 1, 3)) for member in value[:_LISTED]]
        if len(value) > _LISTED:
            members.append("…")
        return f"[{', '.join(members)}]"
    if type(value) not in (int, float):
        text = value if isinstance(value, str) else exact(value)
        return text if len(text) <= 16 else f"{text[:10]}…"
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value:.{digits}g}" if abs(value) < 1e300 or isinstance(value, float) else "huge"


def uncrossed(value: Any, thresholds: Sequence[Any], least: int = 4, most: int = 17) -> str:
    """`number`, with up to `most` digits where `least` would round it onto, off or over a threshold."""
    if is_summable(value):
        near = list(filter(is_summable, thresholds))
        for digits in range(least, most + 1):
            shown = _rounded(value, digits)
            if all(side_of(shown, threshold) == side_of(value, threshold) for threshold in near):
                return number(value, digits)
    return number(value, least)


def pair(first: float, second: float) -> tuple[str, str]:
    """Two numbers, with enough digits to compare as they really do."""
    digits = 4
    while digits < 17 and side_of(_rounded(first, digits), _rounded(second, digits)) != side_of(first, second):
        digits += 1
    return number(first, digits), number(second, digits)


def seed_value(seed: "SeedResult") -> str:
    """A gate's measured side on one seed, with enough digits to stay on its side of the threshold."""
    if seed.value is None:
        return "disagrees" if seed.holds is None else str(seed.holds).lower()
    return uncrossed(seed.value, [seed.bound])


def interval(gate: "GateResult") -> str:
    """The ends of the interval of a gate's effect, if it has one."""
    thresholds = [threshold.value for threshold in gate.thresholds]
    return " to ".join(uncrossed(end, thresholds, 3) for end in gate.interval or ())


def is_summable(value: Any) -> bool:
    """Whether this is a number that sums and means can be taken of."""
    return type(value) in (int, float) and abs(value) < 1e300


def _rounded(value: float, digits: int) -> float:
    return float(number(value, digits).replace(",", ""))


def side_of(value: float, threshold: float) -> int:
    """Below, on or above. As for the gates, the noise of float arithmetic is no difference."""
    if math.isclose(value, threshold, rel_tol=1e-13):
        return 0
    return 1 if value > threshold else -1
