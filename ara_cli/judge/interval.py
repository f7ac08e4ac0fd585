"""Student's t-interval, without the second that SciPy takes to import."""

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import cache


def t_interval(values: Sequence[Decimal]) -> tuple[float, float]:
    """The 95% interval of the mean of two or more values."""
    count = len(values)
    mean = sum(values, Decimal(0)) / count
    error = (sum(((value - mean) ** 2 for value in values), Decimal(0)) / (count - 1) / count).sqrt()
    half = _critical(count - 1) * float(error)
    return float(mean) - half, float(mean) + half


@cache
def _critical(freedom: int) -> float:
    low, high = 0.0, math.pi / 2
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if _central_mass(middle, freedom) < 0.95 else (low, middle)
    return math.sqrt(freedom) * math.tan(low)


def _central_mass(angle: float, freedom: int) -> float:
    """P(|T| < √freedom · tan(angle)), which is a finite series for whole degrees of freedom."""
    odd = freedom % 2
    term, series = math.cos(angle) if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * series) * 2 / math.pi if odd else math.sin(angle) * series
