import math

import pytest

from ara_cli.judge.gate_reads import item_columns, series_names
from ara_cli.judge.verdict import judge
from tests.judge.helpers import claim_with, rules_for, trial

COLUMNS = {"acc": [0.2, 0.9, 0.7], "val/acc": [0.1, 0.5, 0.6], "ok": [False, True, True], "lr": [0.1]}


def table(arm=None, columns=COLUMNS, **fields):
    metrics = {name: values[-1] for name, values in columns.items()}
    return trial(0, metrics, arm, **{"series": columns} | fields)


@pytest.mark.parametrize(
    "check",
    [
        "acc == 0.7", "mean(acc) == 0.6", "max(acc) == 0.9", "last(acc) == 0.7", "median(acc) == 0.7", "len(acc) == 3",
        "acc[-2] == 0.9", "acc[0] == 0.2", "0.36 < std(acc) < 0.361", "ok and not all(ok)", "sum(ok) == 2",
        "max(acc, 0.5) == 0.7", "max([acc, 0.5]) == 0.7", "abs(acc) == 0.7", "max(acc) - acc == 0.2",
        'max(acc - metrics["val/acc"]) == 0.4', "not all(acc > 0.5)", "mean(abs(acc - mean(acc))) == 0.8 / 3",
    ],
)  # fmt: skip
def test_a_name_is_the_last_value_and_a_summary_sees_every_row(check):
    claim = claim_with(check)
    kept = {name: values if name in series_names(claim, None) else None for name, values in COLUMNS.items()}
    assert judge(rules_for(check, seeds=1), [table(series=kept)]).verdict.status == "supported"


def test_each_arm_has_its_own_columns():
    trials = [table("a", {"correct": [0, 0, 1]}), table("b.2", {"correct": [1, 1, 0]})]
    rules = rules_for('mean(a.correct) > mean(metrics["b.2"].correct)', seeds=1, arms=["a", "b.2"])
    assert judge(rules, trials).verdict.status == "refuted"
    assert "correct" in series_names(rules.claim, "b.2")


@pytest.mark.parametrize(
    ("check", "series", "kind"),
    [
        ("max(acc) > 0", {"acc": None}, "not kept"),
        ("acc[-2] > 0", {"acc": None}, "not kept"),
        ("acc[-4] > 0", COLUMNS, "missing"),
        ("max(acc * lr) > 0", COLUMNS, "other"),
        ("max(acc) > 0", {"acc": [math.nan, 0.7]}, "not finite"),
    ],
)
def test_a_series_that_cannot_be_read_leaves_its_seed_missing(check, series, kind):
    judgement = judge(rules_for(check, seeds=1), [table(series=series)])
    assert (judgement.missing, judgement.samples[0][0].faults[0].kind) == ([(0, None)], kind)


def test_a_run_that_keeps_the_series_mends_it_and_leaves_the_earlier_sample_in_sight():
    judgement = judge(rules_for("max(acc) > 0.8", seeds=1), [table(series={"acc": None}), table(record="2")])
    assert (judgement.verdict.status, len(judgement.samples[0]), judgement.diverged) == ("supported", 2, [])


def test_a_gate_names_the_row_of_a_value_that_is_not_in_the_last():
    rules = rules_for("acc > 0", seeds=1, gates={"best": "max(acc) > 0"})
    assert [gate.rows for gate in judge(rules, [table(rows={"acc": 40})]).verdict.gates] == [{"acc": [40]}, {}]


def test_a_record_keeps_only_what_gates_read():
    gates = {"plain": "max(a.loss) < a.final + b.acc[-2]"}
    claim = claim_with("a.correct - b.scores.f1 > 0", "items", gates=gates, validity={"long": "len(a.step) > 9"})
    assert (item_columns(claim, "a"), item_columns(claim, "b")) == ({"correct"}, {"scores.f1"})
    assert series_names(claim, "a") == {"loss", "step", "metrics.loss", "metrics.step"}
    assert series_names(claim, "b") == {"acc", "metrics.acc"}
