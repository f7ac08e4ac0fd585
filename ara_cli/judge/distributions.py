"""Quantiles of the t, beta and chi-square distributions, without the second that SciPy takes to import."""

import math
from collections.abc import Callable
from functools import lru_cache

_PRECISION = 1e-15
_TINY = 1e-300


@lru_cache(maxsize=4096)
def t_critical(freedom: float, allowance: float) -> float:
    """The t that is exceeded in size with probability `allowance`."""
    # freedom / (freedom + t²) has a beta distribution, and its odds are freedom / t².
    return _rounded(math.sqrt(freedom) * math.exp(-_beta_log_odds(freedom / 2, 0.5, allowance) / 2))


@lru_cache(maxsize=4096)
def beta_quantile(a: float, b: float, probability: float) -> float:
    """The value that a Beta(a, b) variable stays below with a probability of at most a half."""
    return _rounded(math.exp(_log_sigmoid(_beta_log_odds(a, b, probability))))


@lru_cache(maxsize=4096)
def chi_square_range(freedom: int, allowance: float) -> tuple[float, float]:
    """The values that a chi-square variable is below, and above, with half of `allowance` each."""
    shape = freedom / 2

    def below(log_x: float) -> tuple[float, float]:
        return _log_gamma_tails(shape, log_x)[0], _log_gamma_density(shape, log_x)

    def above(minus_log_x: float) -> tuple[float, float]:
        return _log_gamma_tails(shape, -minus_log_x)[1], _log_gamma_density(shape, -minus_log_x)

    low = _solve(below, allowance / 2, math.log(shape))
    high = -_solve(above, allowance / 2, -math.log(shape))
    return _rounded(2 * math.exp(low)), _rounded(2 * math.exp(high))


def _rounded(value: float) -> float:
    """Without the last digits, in which one system's `exp` and `log` differ from another's."""
    return float(f"{value:.11g}")


def _solve(tail: Callable[[float], tuple[float, float]], probability: float, start: float) -> float:
    """The point below which lies `probability`. `tail` gives the logs of the mass below a point and of the density.

    Each variable here is put on a scale where the first of these is concave, so Newton's method always converges.
    """
    point, goal = start, math.log(probability)
    for _ in range(200):
        log_mass, log_density = tail(point)
        step = (goal - log_mass) * math.exp(log_mass - log_density)
        point += step
        if abs(step) < 1e-9:
            break
    return point


def _log_sigmoid(log_odds: float) -> float:
    return min(log_odds, 0) - math.log1p(math.exp(-abs(log_odds)))


def _beta_log_odds(a: float, b: float, probability: float) -> float:
    """The log-odds of a beta quantile, which keep their digits close to 0 and close to 1."""
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)

    def below(log_odds: float) -> tuple[float, float]:
        log_x, log_rest = _log_sigmoid(log_odds), _log_sigmoid(-log_odds)
        log_density = a * log_x + b * log_rest - log_beta
        if math.exp(log_x) < (a + 1) / (a + b + 2):
            return log_density + math.log(_beta_fraction(a, b, math.exp(log_x)) / a), log_density
        mass_above = math.exp(log_density) * _beta_fraction(b, a, math.exp(log_rest)) / b
        return math.log1p(-mass_above), log_density

    return _solve(below, probability, math.log(a / b))


def _beta_fraction(a: float, b: float, x: float) -> float:
    """The continued fraction of the incomplete beta function."""

    def term(index: int) -> tuple[float, float]:
        half = index // 2
        rising = -(a + half) * (a + b + half) if index % 2 else half * (b - half)
        return rising * x / ((a + index - 1) * (a + index)), 1.0

    return 1 / _continued_fraction(1.0, term)


def _log_gamma_density(shape: float, log_x: float) -> float:
    """The density of the log of a gamma variable."""
    return shape * log_x - math.exp(log_x) - math.lgamma(shape)


def _log_gamma_tails(shape: float, log_x: float) -> tuple[float, float]:
    """The logs of a gamma variable's mass below and above x."""
    x, log_density = math.exp(log_x), _log_gamma_density(shape, log_x)
    if x >= shape + 1:
        fraction = _continued_fraction(x + 1 - shape, lambda n: (n * (shape - n), x + 2 * n + 1 - shape))
        log_above = log_density - math.log(fraction)
        return math.log1p(-math.exp(log_above)), log_above
    terms = [1 / shape]
    while terms[-1] > _PRECISION * terms[0]:
        terms.append(terms[-1] * x / (shape + len(terms)))
    log_below = log_density + math.log(math.fsum(terms))
    return log_below, math.log1p(-math.exp(log_below))


def _continued_fraction(first: float, term: Callable[[int], tuple[float, float]]) -> float:
    """first + a₁/(b₁ + a₂/(b₂ + …)) by Lentz's method, where `term(n)` is aₙ and bₙ."""
    value, upper, lower = first, first, 0.0
    for index in range(1, 100_000):
        numerator, denominator = term(index)
        lower = 1 / (denominator + numerator * lower or _TINY)
        upper = denominator + numerator / upper or _TINY
        value *= upper * lower
        # The beta fraction's even terms can be all but zero long before it has converged.
        if index % 2 and abs(upper * lower - 1) < _PRECISION:
            break
    return value
