"""How numbers are rounded for a paper."""

import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ara_cli.papers.figures import Figure, effect_figure, mean_figure


@pytest.mark.parametrize(
    ("values", "figure"),
    [
        ([0.85, 0.851, 0.852], Figure("0.8510", "0.0010")),
        ([91.2, 93.9, 88.0], Figure("91.0", "3.0")),
        ([1200, 1900, 3100], Figure("2067", "961")),
        ([-0.001, 0.0, 0.00099], Figure("0.0000", "0.0010")),
        ([1.2e-6, 1.3e-6], Figure("1.250", "0.071", exponent=-6)),
        ([3.1e12, 3.3e12], Figure("3.20", "0.14", exponent=12)),
        ([124439808] * 3, Figure("124439808")),
        ([0.1 + 0.2, 0.3], Figure("0.3")),
        ([0.123456], Figure("0.1235")),
        ([0.99996], Figure("1.000")),
        ([0.0, 0.0], Figure("0")),
        ([True, False, True, True], Figure("0.75", "0.50")),
    ],
)
def test_a_mean_has_the_digits_of_its_deviation(values, figure):
    assert mean_figure(values) == figure


def test_no_number_is_rounded_onto_a_threshold():
    assert mean_figure([0.89996], [0.9]) == Figure("0.89996")
    assert effect_figure(0.05, [0.00004, 0.09996], 0.975, [0]) == Figure("0.05000", "", ("0.00004", "0.09996"), "97.5")
    assert effect_figure(0.05, [0.00004, 0.09996], 0.95, [-1]) == Figure("0.050", "", ("0.000", "0.100"), "95")


@given(st.lists(st.floats(-1e200, 1e200), min_size=1, max_size=4), st.floats(-10, 10))
def test_any_figure_is_close_to_its_mean(values, threshold):
    figure = mean_figure(values, [threshold])
    mean = statistics.mean(values)
    deviation = statistics.stdev(values) if len(values) > 1 else 0
    assert abs(float(f"{figure.value}e{figure.exponent}") - mean) <= max(abs(mean) / 1000, deviation / 10)
