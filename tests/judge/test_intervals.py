import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ara_cli.judge.distributions import chi_square_range, t_critical
from ara_cli.judge.interval import binomial_interval
from ara_cli.judge.verdict import judge
from tests.judge.helpers import rules_for, run, trial

allowances = st.integers(0, 30).map(lambda halvings: 0.05 / 2**halvings)


def gate_on(check, over, values, **keys):
    return judge(rules_for(check, over, len(values), **keys), run(values)).verdict.gates[0]


@given(st.floats(1, 30) | st.integers(1, 10**6), allowances)
def test_t_agrees_with_scipy(freedom, allowance):
    assert t_critical(freedom, allowance) == pytest.approx(stats.t.isf(allowance / 2, freedom), rel=1e-7)


@given(st.integers(1, 999), allowances)
def test_chi_square_agrees_with_scipy(freedom, allowance):
    expected = stats.chi2.ppf(allowance / 2, freedom), stats.chi2.isf(allowance / 2, freedom)
    assert chi_square_range(freedom, allowance) == pytest.approx(expected, rel=1e-8, abs=0)


@given(st.integers(2, 50) | st.integers(2, 10**6), st.floats(0, 1), allowances)
def test_the_binomial_interval_agrees_with_scipy(tries, rate, allowance):
    right = round(rate * tries)
    low = stats.beta.ppf(allowance / 2, right, tries - right + 1) if right else 0
    high = stats.beta.isf(allowance / 2, right + 1, tries - right) if right < tries else 1
    assert binomial_interval(right / tries, tries, allowance) == pytest.approx((low, high), abs=1e-8)


def test_the_effect_is_shown_apart_from_the_threshold():
    ours, theirs = [0.88, 0.90, 0.93], [0.80, 0.83, 0.84]
    trials = [
        trial(seed, {"acc": values[seed]}, arm) for seed in range(3) for arm, values in (("a", ours), ("b", theirs))
    ]
    rules = rules_for("a.acc >= b.acc + params.gain", "mean", arms=["a", "b"], params={"gain": 0.01})
    gate = judge(rules, trials).verdict.gates[0]
    assert (gate.measures, gate.outcome, gate.level, gate.method) == ("a.acc - b.acc", "pass", 0.95, "t")
    assert [limit.plain() for limit in gate.thresholds] == [{"comparison": ">=", "value": 0.01}]
    assert gate.effect == pytest.approx(0.08)
    assert gate.interval == pytest.approx(stats.ttest_rel(ours, theirs).confidence_interval())
    assert [(seed.effect, seed.margin) for seed in gate.seeds] == [(0.08, 0.07), (0.07, 0.06), (0.09, 0.08)]


def test_the_interval_of_a_plain_gate_describes_and_does_not_decide():
    gate = gate_on("x > 0.5", "each", [0.51, 0.9, 0.6])
    assert (gate.outcome, gate.advice) == ("pass", None)
    assert gate.interval[0] < 0.5 < gate.effect


@pytest.mark.parametrize("values", [[0.9] * 3, [0.1] * 3, [0.8, 0.7 + 0.1, 0.8], [5, 5, 5]])
def test_no_spread_is_no_certainty(values):
    gate = gate_on("x >= 0.5", "mean", values)
    assert (gate.outcome, gate.interval, gate.advice.kind) == ("undecided", None, "no spread")


@pytest.mark.parametrize(
    ("right", "seeds", "outcome"), [(3, 3, "undecided"), (17, 17, "pass"), (16, 16, "undecided"), (0, 3, "fail"), (29, 30, "pass")]
)  # fmt: skip
@pytest.mark.parametrize("kind", [bool, int, float])
def test_right_or_wrong_gets_an_exact_interval(right, seeds, outcome, kind):
    gate = gate_on("x >= 0.8", "mean", [kind(seed < right) for seed in range(seeds)])
    assert (gate.outcome, gate.method) == (outcome, "binomial")
    assert gate.interval == pytest.approx(stats.binomtest(right, seeds).proportion_ci())


@pytest.mark.parametrize("check", ["x > 0", "x >= 0", "x < 10", "x - loss + loss > 0.01"])
def test_a_number_that_happens_to_be_one_is_no_rate(check):
    assert gate_on(check, "mean", [1] * 10).advice.kind == "no spread"


@pytest.mark.parametrize(
    ("values", "outcome"),
    [([0.001, -0.001, 0.002], "pass"), ([0.02, -0.02, 0], "undecided"), ([0.05, 0.051, 0.052], "fail"), ([-0.05, -0.051, -0.052], "fail")],
)  # fmt: skip
def test_equivalence_needs_the_interval_inside_the_band(values, outcome):
    gate = gate_on("-0.01 < x < 0.01", "mean", values)
    assert (gate.outcome, len(gate.thresholds)) == (outcome, 2)
    assert gate.interval == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


@pytest.mark.parametrize(("bound", "outcome"), [(0.05, "pass"), (0.02, "undecided"), (0.005, "fail")])
def test_the_spread_across_seeds_has_a_chi_square_interval(bound, outcome):
    values = [0.90, 0.91, 0.89, 0.92, 0.88]
    gate = gate_on(f"x < {bound}", "std", values)
    spread = np.std(values, ddof=1)
    assert (gate.outcome, gate.effect) == (outcome, pytest.approx(spread))
    assert gate.interval == pytest.approx(spread * np.sqrt(4 / stats.chi2.ppf([0.975, 0.025], 4)))


def test_reruns_do_not_average_the_spread_away():
    trials = run([1.0, -1.0, 1.001]) + run([-1.0, 1.001, -1.0], record="2")
    gate = judge(rules_for("x < 0.1", "std"), trials).verdict.gates[0]
    assert (gate.outcome, gate.effect) == ("fail", pytest.approx(1, abs=0.01))


def test_one_seed_has_no_spread_to_judge():
    gate = gate_on("x < 0.1", "std", [0.5])
    assert (gate.outcome, gate.effect, gate.advice.kind) == ("undecided", None, "single seed")


@given(st.lists(st.floats(-1e299, 1e299), min_size=1, max_size=4), st.sampled_from(["each", "mean", "std"]))
def test_any_finite_numbers_give_finite_figures(values, over):
    gate = gate_on("x > 0.5", over, values)
    assert np.isfinite([gate.effect or 0, *(gate.interval or [])]).all()


def test_the_judge_needs_no_numerical_library():
    code = "import sys, ara_cli.judge.verdict, ara_cli.metrics.items; print({'numpy', 'scipy', 'statsmodels'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
