import contextlib
import math
import operator
import struct
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ara_cli.judge.evaluate import read
from ara_cli.judge.scope import Scope
from ara_cli.judge.values import Unjudgeable
from ara_cli.schema.expression import parse, spell, write
from ara_cli.schema.gate import Gate
from ara_cli.schema.trial import Trial

OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
METRICS = {
    "a": 0.82, "b": 0.81, "n": 3, "ok": True, "sha": "abc", "val/loss": 0.5, "val.acc": 0.7, "in": 1,
    "levels": [0, 0.1, 0.6], "flags": [True, False], "arm": {"x": 2, "y": 4}, "tiny": 1e-30, "big": 10**18 + 1,
}  # fmt: skip


def reading_of(gate, metrics=METRICS, **params):
    return read(Gate(check=gate), Scope([Trial(seed=0, ending="finished", metrics=metrics)], params))


def holds(gate, metrics=METRICS, **params):
    return reading_of(gate, metrics, **params).holds


@pytest.mark.parametrize(
    "gate",
    [
        "a - b >= 0.01", "not a - b > 0.01", "a - b - 0.01 == 0", "0.8 < a <= 0.82", "a ≥ 0.82", "ok", "ok == true",
        'sha == "abc"', 'metrics["val/loss"] == 0.5', "val.acc == 0.7", 'metrics["in"] == 1', "levels[-1] == 0.6",
        "max(levels) == 0.6", "min(a, b) == b", "sum(arm) == 6", "mean(flags) == 0.5", "len(levels) == n",
        "any(flags) and not all(flags)", "abs(b - a) == 0.01", "n ** 2 % 4 == 1", "tiny > 0", "big != 1000000000000000000",
        "a / 3 * 3 == a", "levels == [0, 0.1, 0.6]", "max([a, b]) == a", "-n < 0",
        "median(levels) == 0.1", "median(arm) == 3", "median(a, b, n) == a", "std([1, 2, n]) == 1", "last(levels) == 0.6",
        "sqrt(n * n) == n", "1.0986 < log(n) < 1.0987", "len(sha) == 3",
    ],
)  # fmt: skip
def test_true_gates(gate):
    assert holds(gate) is True


def test_params_are_read():
    assert holds("a >= params.bar", bar=0.82)
    assert not holds("a >= params.bar", bar=0.83)


def test_rounding_inside_the_experiment_does_not_decide():
    float32 = struct.unpack("f", struct.pack("f", 0.9))[0]
    assert float32 < 0.9 and holds("x >= 0.9", {"x": float32}) and not holds("x < 0.9", {"x": float32})
    assert holds("x >= 0.01", {"x": 0.82 - 0.81}) and not holds("x > 0.3", {"x": 0.1 + 0.2})
    assert not any(holds(gate, {"a": 0.1 + 0.2, "b": 0.3}) for gate in ("a - b > 0", "-b + a > 0", "b - a != 0"))
    assert not holds("x >= 0.9", {"x": 0.8999999999})


@pytest.mark.parametrize(
    "gate",
    [
        "", "a >", "a = 1", "a + b", "1 < 2", "__import__('os').system('true')", "a.__class__() > 1", "(lambda: a)() > 0",
        "all(x > 0 for x in levels)", "levels[a] > 0", "a in levels", "a if ok else b", "exp(a) > 0", "log(a, 2) > 0", "a > 1e999",
        "a > " + "-" * 1500 + "1", "(" * 900 + "a>1" + ")" * 900, "a > 1 or " * 300 + "ok", "a > None", "a\0 > 1",
    ],
)  # fmt: skip
def test_what_is_no_gate_is_refused(gate):
    with pytest.raises(ValueError):
        parse(gate)


@pytest.mark.parametrize(
    "gate",
    [
        "a / 0 > 1",
        "n ** 9 ** 9 ** 9 > 1",
        "(0 - a) ** 0.5 > 0",
        "a",
        "ok > 0",
        "sha != 1",
        "sha != ok",
        "levels > 0",
        "levels[3] > 0",
        "log(0 * a) < 0",
        "log(-a) < 0",
        "sqrt(-a) < 1",
        "std(a) < 1",
        "len(a) == 1",
    ],
)
def test_what_cannot_be_judged_neither_passes_nor_fails(gate):
    with pytest.raises(Unjudgeable):
        holds(gate)


def test_a_missing_metric_names_the_nearest():
    with pytest.raises(Unjudgeable, match=r"reads warm\.acuracy.*\nDid you mean warm\.accuracy"):
        holds("warm.acuracy > 0", {"warm": {"accuracy": 1, "loss": 2}})


decimals = st.decimals(-1000, 1000, places=4)


@given(decimals, decimals, decimals, st.sampled_from("+-*"), st.sampled_from(list(OPERATORS)), st.booleans())
def test_comparisons_agree_with_exact_arithmetic(a, b, c, sign, comparison, on_the_line):
    exact = {"+": operator.add, "-": operator.sub, "*": operator.mul}[sign](a, b)
    c = exact if on_the_line else c
    reading = reading_of(f"a {sign} b {comparison} c", {"a": float(a), "b": float(b), "c": float(c)})
    assert reading.holds == OPERATORS[comparison](Fraction(exact), Fraction(c))
    if reading.margin is not None:
        assert reading.margin == float(exact - c) * (1 if ">" in comparison else -1)


comparisons = st.builds(
    "{} {} {}".format, st.sampled_from(["a", "n", "max(levels)"]), st.sampled_from(list(OPERATORS)), st.integers(0, 3)
)
formulas = st.recursive(
    comparisons,
    lambda inner: (
        st.builds("({}) {} ({})".format, inner, st.sampled_from(["and", "or"]), inner) | inner.map("not ({})".format)
    ),
    max_leaves=5,
)


@given(formulas)
def test_logic_agrees_with_python(gate):
    assert holds(gate) == eval(gate, {}, dict(METRICS))


@given(
    formulas,
    st.sampled_from(["and", "or"]),
    st.sampled_from(["bad {} 1", "not bad {} 1", "max(a, bad) {} 1", "0 * bad {} 0", "min(pair) {} 1"]),
    st.sampled_from(list(OPERATORS)),
    st.sampled_from([math.nan, math.inf, -math.inf, None, "0.9", "absent"]),
)
def test_a_bad_metric_never_passes_whatever_surrounds_it(gate, joint, part, comparison, bad):
    metrics = METRICS | ({} if bad == "absent" else {"bad": bad, "pair": [1, bad]})
    with pytest.raises(Unjudgeable):
        holds(f"({gate}) {joint} ({part.format(comparison)})", metrics)


@given(st.text("abn01.()[]<>=+-*/%, \"'enot", max_size=20))
def test_any_text_is_judged_or_refused(text):
    with contextlib.suppress(ValueError, Unjudgeable):
        assert holds(text) in (True, False)


@given(st.lists(st.text("ab/ .1é-", min_size=1, max_size=4), min_size=1, max_size=3))
def test_a_suggested_name_can_be_pasted_into_a_gate(path):
    metrics = 1
    for key in reversed(path):
        metrics = {key: metrics}
    assert holds(f"{spell(tuple(path))} == 1", metrics)


terms = st.recursive(
    st.sampled_from(["a", "2", "0.5", "params.bar", 'metrics["val/loss"]', "levels[-1]", "true", '"é"']),
    lambda inner: (
        st.builds("({}) {} ({})".format, inner, st.sampled_from(["+", "-", "*", "/", "**", "%", "<", "or"]), inner)
        | st.builds("{}({})".format, st.sampled_from(["-", "not ", "abs", "mean"]), inner)
    ),
    max_leaves=6,
)


@given(terms)
def test_a_written_expression_reads_back_as_itself(term):
    tree = parse(f"({term}) > b")
    assert parse(write(tree)) == tree


@pytest.mark.parametrize(
    ("gate", "words", "limits"),
    [
        ("a >= 0.9", "a", [">= 0.9"]),
        ("0.9 <= a", "a", [">= 0.9"]),
        ("1 - a < params.bar", "1 - a", ["< params.bar"]),
        ("a > b", "a - b", ["> 0"]),
        ("a <= b + 0.1", "a - b", ["<= 0.1"]),
        ("a + 0.1 > 2 * b - n", "a - 2 * b + n", ["> -0.1"]),
        ("-0.01 < a - b < 0.01", "a - b", ["> -0.01", "< 0.01"]),
        ("b + 0.02 >= a > b - 0.01", "a - b", ["<= 0.02", "> -0.01"]),
        ("a > 0 and a < 1", "a", ["> 0", "< 1"]),
    ],
)
def test_the_effect_is_set_apart_from_the_thresholds(gate, words, limits):
    effect = Gate(check=gate, over="mean").effect
    assert (effect.words, [f"{limit.comparison} {write(limit.value)}" for limit in effect.limits]) == (words, limits)
    assert reading_of(gate, bar=1).effect == pytest.approx(eval(words, {}, dict(METRICS)))


@pytest.mark.parametrize("gate", ["a == 1", "ok", "a > 0 and b < 1", "0 < a > 1", "0.9 * b < a < 1.1 * b", "0 < 1 < a"])
def test_an_interval_needs_one_quantity(gate):
    with pytest.raises(ValueError, match="exactly one inequality"):
        Gate(check=gate, over="mean")
