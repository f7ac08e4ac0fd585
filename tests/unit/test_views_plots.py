"""Plots put figures where they belong, and a record's files survive any metrics."""

import math
import re
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ara_cli.events import Events
from ara_cli.judge.version import judge_record
from ara_cli.reports import plots, record_page, svg
from ara_cli.reports.record_page import full_page, record_files
from tests.unit.views_helpers import run_record, shown

numbers = st.floats() | st.integers() | st.sampled_from([10**400, 1e308, -1e308, 5e-324, 1e289, 0, 1, 1 + 2e-16])
values = st.recursive(
    numbers | st.none() | st.booleans() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)
metrics = st.fixed_dictionaries({"acc": numbers, "base": numbers, "by": st.lists(numbers, max_size=4), "odd": values})


def shapes(plot, tag, colour):
    found = ElementTree.fromstring(plot.data).iterfind(f".//{{*}}g/{{*}}{tag}")
    return [shape.attrib for shape in found if shape.get("class") == colour]


def judged(*args, **keys):
    record, history = run_record(*args, **keys)
    return record.claim, judge_record(history, record)


@pytest.mark.parametrize(
    ("check", "passing"), [("acc >= 0.8", 0.9), ("acc < 0.8", 0.7), ("0.8 <= acc", 0.9), ("acc < base", 0.7)]
)
def test_a_seed_that_holds_lies_in_the_shade_and_one_that_fails_outside(check, passing):
    _, judgement = judged([{"acc": passing, "base": 0.8}, {"acc": 1.6 - passing, "base": 0.81}], gates={"g": check})
    plot = plots.margins(judgement)
    (zone,), (dot,), (cross,) = (
        shapes(plot, "rect", "zone"),
        shapes(plot, "circle", "good"),
        shapes(plot, "polyline", "bad"),
    )
    start, end = float(zone["x"]), float(zone["x"]) + float(zone["width"])
    assert start < float(dot["cx"]) < end
    assert not start < float(cross["points"].split(",")[0]) < end


def test_the_interval_is_drawn_round_the_mean():
    _, judgement = judged(
        [{"acc": 0.1}, {"acc": 0.2}, {"acc": 0.3}], gates={"g": {"check": "acc <= 0.9", "over": "mean"}}
    )
    plot = plots.margins(judgement)
    ends = [float(point.split(",")[0]) for point in shapes(plot, "polyline", "s0")[0]["points"].split()]
    low, middle, high = (float(dot["cx"]) for dot in shapes(plot, "circle", "dim"))
    assert sum(ends) / 2 == pytest.approx(middle, abs=1)
    assert abs(ends[1] - ends[0]) / (high - low) == pytest.approx(4.303 / math.sqrt(3), rel=0.02)


def test_bars_are_the_means_and_start_at_zero():
    plot = plots.levels(*judged([{"acc": 1, "by": [1, 2, -1]}, {"acc": 1, "by": [1, 4, -3]}]))
    one, three, minus_two = ((float(bar["y"]), float(bar["height"])) for bar in shapes(plot, "rect", "s0"))
    assert [three[1] / one[1], minus_two[1] / one[1]] == pytest.approx([3, 2], rel=0.01)
    assert [sum(one), sum(three)] == pytest.approx([minus_two[0]] * 2, abs=0.2)


def test_ablation_bars_are_in_proportion_and_name_a_variant_without_a_result():
    (claim, full), (_, half), (_, crashed) = judged([{"acc": 0.9}]), judged([{"acc": 0.45}]), judged([None])
    plot = plots.ablation(claim, "size", {"full": full, "half": half, "huge": crashed})
    (good,), (bad,) = shapes(plot, "rect", "good"), shapes(plot, "rect", "bad")
    assert float(good["width"]) / float(bad["width"]) == pytest.approx(2, rel=0.01)
    assert b"no valid result" in plot.data


@pytest.mark.parametrize(
    ("span", "log", "labels"),
    [((0, 1), False, "0 0.2 0.4 0.6 0.8 1"), ((0, 6e4), False, "0 20k 40k 60k"), ((1e-3, 1), True, "0.001 0.01 0.1 1")],
)
def test_ticks_are_round(span, log, labels):
    assert [label for _, label in svg.Axis(span, 0, 100, log=log).ticks()] == labels.split()


@settings(max_examples=200)
@given(st.lists(st.none() | metrics, min_size=1, max_size=7), st.lists(st.floats(), max_size=8))
@example([None], [])
@example([{"acc": 5e-324, "base": 0, "by": [0, 5e-324]}], [0, 1e-289, 5e-324, 9e289])
def test_any_metrics_give_a_full_page_with_finite_plots(found, curve):
    gates = {"a": "acc >= 0.8", "b": {"check": "acc > base", "over": "mean"}, "c": "acc == base"}
    record, history = run_record(found, curves={"loss": curve}, gates=gates, reported={"metrics": found[0] or {}})
    files = full_page(record, history)
    assert record.verdict.status in shown(files.pop("README.md").decode()).splitlines()[1]
    for data in files.values():
        for element in ElementTree.fromstring(data).iterfind(".//{*}g/*"):
            place = " ".join(value for key, value in element.items() if key not in ("class", "text-anchor"))
            assert all(-10 <= float(number) <= svg.WIDTH for number in re.split("[ ,]", place))


def test_a_thousand_seeds_give_small_files_that_name_the_failing_seed():
    found = [{"acc": 0.5 if seed == 777 else 0.9 + seed / 1e5, "by": [seed, 1, 2]} for seed in range(1000)]
    files = record_files(*run_record(found, curves={"loss": [0, 2, 1, 1]}), Events())
    assert "holds on 999; not on seed 777 (0.5)" in shown(files["README.md"].decode())
    assert len(files) == 5
    assert sum(map(len, files.values())) < 100_000


def test_a_page_over_its_budget_is_a_short_one(monkeypatch):
    monkeypatch.setattr(record_page, "_BUDGET", 20_000)
    files = record_files(*run_record([{"acc": 0.9}], params={f"p{n}": "y" * 400 for n in range(100)}), Events())
    assert "run: supported" in files["README.md"].decode()
    assert sum(map(len, files.values())) < 2_000


def test_a_fault_in_drawing_does_not_cost_the_record(monkeypatch):
    monkeypatch.setattr(record_page.figures, "gates", lambda *_: 1 / 0)
    events = []
    assert "run: refuted" in record_files(*run_record([{"acc": 0.1}]), Events(events.append))["README.md"].decode()
    assert "ZeroDivisionError" in str(events)


def test_a_chained_gate_shades_what_lies_between_its_thresholds():
    gates = {"same": {"check": "-0.1 < acc - base < 0.1", "over": "mean"}}
    _, judgement = judged([{"acc": 0.5 + gain, "base": 0.5} for gain in (-0.01, 0, 0.01)], gates=gates)
    plot = plots.margins(judgement)
    (zone,), (effect,) = shapes(plot, "rect", "zone"), shapes(plot, "circle", "s0")
    start, width = float(zone["x"]), float(zone["width"])
    thresholds = [float(line["points"].split(",")[0]) for line in shapes(plot, "polyline", "ink")]
    assert thresholds == pytest.approx([start, start + width], abs=0.2)
    assert float(effect["cx"]) == pytest.approx(start + width / 2, abs=0.2)
