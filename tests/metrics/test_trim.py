"""What a record keeps of bulky metrics."""

import json

import pytest

from ara_cli.judge.metrics import OMITTED, metric
from tests.metrics.reading_helpers import fields

LONG = list(range(1000))


def kept(metrics, *gates, **options):
    return fields({"m.json": json.dumps(metrics)}, *gates, **options)


def test_scalars_inside_a_short_list_stay_and_its_long_lists_go():
    found = kept({"runs": [{"mean": 1, "data": LONG}, {"mean": 2, "data": LONG}]}, "max(runs[-1].data) > 0")
    assert found["metrics"] == {"runs": [{"mean": 1, OMITTED: None}, {"mean": 2, "data": LONG}]}
    assert found["omitted"] == ["runs[0].data"]


@pytest.mark.parametrize("arm", [None, "ours"])
def test_a_gate_finds_the_members_that_it_reads_of_a_long_list(arm):
    prefix = f"{arm}." if arm else ""
    rows = [{"loss": number, "data": LONG[:100]} for number in range(100)]
    found = kept({"rows": rows}, f"{prefix}rows[-1].loss > {prefix}rows[3].data[7]", arm=arm)["metrics"]
    assert (metric(found, ("rows", -1, "loss")), metric(found, ("rows", 3, "data", 7))) == (99, 7)
    assert OMITTED in found["rows"] and len(json.dumps(found)) < 300


def test_what_a_gate_reads_stays_whatever_its_size():
    metrics = {"val": {"a.b": LONG}, "metrics": {"x": LONG}}
    assert kept(metrics, "mean(val.a.b) > mean(metrics.x)", size=10)["metrics"] == metrics


def test_scalars_outlast_short_lists_and_long_texts():
    scalars = {f"m{number}": number for number in range(2000)}
    found = kept(scalars | {"levels": [1, 2], "text": "x" * 500}, "m0 >= 0", size=200)
    assert (found["metrics"], found["omitted"]) == (scalars, ["text", "levels"])


def test_even_scalars_have_a_limit():
    found = kept({"by_item": {f"item{number}": 1 for number in range(20_000)}, "acc": 1}, "by_item.item19999 > 0")
    assert len(json.dumps(found["metrics"])) < 130_000
    assert found["metrics"]["acc"] == found["metrics"]["by_item"]["item19999"] == 1
    assert OMITTED in found["metrics"]["by_item"]
