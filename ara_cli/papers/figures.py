"""Rounding for print: to the digits that the noise allows, and never onto or over a gate's threshold."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from ara_cli.views.number_format import side_of

_NOISE_DIGITS = 2  # significant digits of a standard deviation, or of half an interval
_EXACT_DIGITS = 4  # significant digits of a number that has neither
_ROUNDING_ERROR = 1e-9  # a spread below this share of the value comes from float arithmetic, not from the seeds


@dataclass(frozen=True)
class Figure:
    """A rounded number, with its standard deviation or its interval. All are to be multiplied by 10**exponent."""

    value: str
    deviation: str = ""
    interval: tuple[str, str] | None = None
    level: str = ""  # of the interval, in per cent
    exponent: int = 0


def mean_figure(values: Sequence[float], thresholds: Sequence[float] = ()) -> Figure:
    """The mean and the sample standard deviation of finite numbers; the mean alone if they do not vary."""
    mean = statistics.mean(values)
    deviation = statistics.stdev(values) if len(values) > 1 else 0.0
    if deviation <= abs(mean) * _ROUNDING_ERROR:
        return _exact_figure(mean, thresholds)
    exponent = _exponent(max(abs(mean), deviation))
    place = _last_place(deviation, _NOISE_DIGITS, exponent)
    place = _keeping_sides(place, [mean], thresholds)
    return Figure(_digits(mean, place, exponent), _digits(deviation, place, exponent), exponent=exponent)


def effect_figure(
    effect: float, interval: Sequence[float] | None, level: float | None, thresholds: Sequence[float]
) -> Figure:
    """A gate's effect, with its interval if that has any width."""
    if not interval or not level or not all(map(math.isfinite, interval)):
        return _exact_figure(effect, thresholds)
    low, high = interval
    if high - low <= abs(effect) * _ROUNDING_ERROR:
        return _exact_figure(effect, thresholds)
    exponent = _exponent(max(abs(low), abs(high)))
    place = _last_place((high - low) / 2, _NOISE_DIGITS, exponent)
    place = _keeping_sides(place, [effect, low, high], thresholds)
    return Figure(
        _digits(effect, place, exponent),
        interval=(_digits(low, place, exponent), _digits(high, place, exponent)),
        level=f"{level * 100:.6g}",
        exponent=exponent,
    )


def _exact_figure(value: float, thresholds: Sequence[float]) -> Figure:
    if abs(value) < 1e15 and value == int(value):
        return Figure(str(int(value)))
    exponent = _exponent(abs(value))
    place = _keeping_sides(_last_place(abs(value), _EXACT_DIGITS, exponent), [value], thresholds)
    digits = _digits(value, place, exponent)
    # Zeros at the end are dropped only where they are exact, so 0.99996 is 1.000 and never 1.
    if "." in digits and side_of(_rounded(value, place), value) == 0:
        digits = digits.rstrip("0").removesuffix(".")
    return Figure(digits, exponent=exponent)


def _exponent(size: float) -> int:
    """The power of ten to take out of a very small or very large number; 0 for any other."""
    return 0 if 1e-4 <= size < 1e9 else Decimal(str(size)).adjusted()


def _last_place(size: float, digits: int, exponent: int) -> int:
    """The power of ten of the last digit to print. Digits before the point are always printed."""
    # Rounded first, so that 0.00099999 counts as 0.0010.
    leading_place = Decimal(f"{size:.{digits - 1}e}").adjusted()
    return min(leading_place - digits + 1, exponent)


def _keeping_sides(place: int, values: Sequence[float], thresholds: Sequence[float]) -> int:
    """The same place, or the first finer one at which every value stays on its side of every threshold."""
    while any(side_of(_rounded(value, place), at) != side_of(value, at) for value in values for at in thresholds):
        place -= 1
    return place


def _rounded(value: float, place: int) -> float:
    return round(value, -place)


def _digits(value: float, place: int, exponent: int) -> str:
    scaled = Decimal(str(_rounded(value, place))).scaleb(-exponent)
    return f"{scaled:z.{exponent - place}f}"
