"""CSV and JSON logs, as people and their tools write them."""

import json
import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ara_cli.errors import AraError
from ara_cli.metrics.curves import progress_curves
from tests.metrics.reading_helpers import fields, metrics


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.json", '\ufeff{"epoch": 2, "acc": 0.9}\r\n'),
        ("m.yaml", "epoch: 2\nacc: 9e-1\n"),
        ("m.jsonl", '{"epoch": 1, "acc": 0.5}\r\r{"epoch": 2, "acc": 0.9}\r'),
        ("log.txt", '{"epoch": 1, "acc": 0.5}{\n  "epoch": 2,\n  "acc": 0.9\n}'),
        ("m.csv", "\ufeffepoch , acc\r\n1, 0.5\r\n2, 0.9\r\n,\r\n\r\n"),
        ("m.csv", "epoch;acc\n1;0,5\n2;0,9\n"),
        ("m.csv", '"epoch";"acc"\n"2";"0,9"\n'),
        ("m.csv", "sep=;\nepoch;acc\n2;0,9\n"),
        ("m.csv", "Results of run 5,\n,\nepoch,acc\n1,0.5\n2,0.9\n"),
        ("m.csv", "My results\nepoch,acc\n2,0.9\n"),
        ("m.csv", "Results, run 5\nepoch;acc\n2;0,9\n"),
        ("m.csv", "Results, run 5\nepoch,acc\n2,0.9\n"),
        ("m.csv", "Results\nSeed,5\n\nepoch,acc\n2,0.9\n"),
        ("m.csv", "Run 1\nepoch,acc\n1,0.5\nRun 2\nepoch,acc\n2,0.9\n"),
        ("m.csv", ",epoch,acc\n0,1,0.5\n1,2,0.9\n"),
        ("m.csv", "epoch,acc\n1,0.5\nacc,epoch\n0.9,2\n"),
        ("m.csv", "epoch,acc\n1,0.5\nacc;epoch\n0,9;2\n"),
        ("m.csv", "```csv\nepoch,acc\n2,0.9\n```\n"),
        ("m.csv", "| epoch | acc |\n|---|---|\n| 2 | 0.9 |\n"),
        ("m.tsv", "epoch\tacc\n2\t.9"),
    ],
)
def test_forms_of_one_file(name, text):
    assert metrics(name, text) == {"epoch": 2, "acc": 0.9}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tags,acc\na|b,0.91\nc;d,0.95\n", {"tags": "c;d", "acc": 0.95}),
        ('hidden,size\n"64,32","9,500"\n', {"hidden": "64,32", "size": "9,500"}),
        ('lr,loss\n"0,5",1.234\n', {"lr": "0,5", "loss": 1.234}),
        ("hidden\tsize\n64,32\t9,500\n", {"hidden": 64.32, "size": "9,500"}),
        ("acc;loss;size\n0,5;1,234;9.500\n", {"acc": 0.5, "loss": 1.234, "size": "9.500"}),
        ("a,b,c\n1,1,1\n93%,True,n/a\n", {"a": "93%", "b": True, "c": "n/a"}),
        ("status,why\nok,none\n", {"status": "ok", "why": "none"}),
        ("model,acc\nbase,n/a\nours,0.9\n", {"model": "ours", "acc": 0.9}),
        ("model,acc\nours,0.9\nbase,failed\n", {"model": "base", "acc": "failed"}),
        ('note,acc\n"two\n\nlines",0.9\n', {"note": "two\n\nlines", "acc": 0.9}),
        ("Title\nacc\n0.9\n", {"acc": 0.9}),
    ],
)
def test_cells(text, expected):
    assert metrics("m.csv", text) == expected


@pytest.mark.parametrize(
    ("cells", "final", "row"),
    [
        (["0.5", "0.9"], 0.9, None),
        (["0.5", "0.9", ""], None, None),
        (["", "0.5", "", "0.9", ""], 0.9, 4),
        (["NA", "0.5", "NA", "0.9", "NA"], 0.9, 4),
        (["", "0.5", "", "0.9", "", ""], None, None),
    ],
)
def test_empty_cells_after_the_last_value(cells, final, row):
    text = "epoch,acc\n" + "".join(f"{epoch},{cell}\n" for epoch, cell in enumerate(cells))
    found = fields({"m.csv": text}, "max(acc) > 0")
    assert (found["metrics"]["acc"], found["rows"].get("acc")) == (final, row)
    assert found["series"] == {"epoch": None, "acc": [0.5, 0.9] if final else [0.5, 0.9, None]}


def test_a_row_that_starts_a_column_excuses_only_itself():
    dense = "step,loss,test\n1,0.3,\n2,0.1,\n"
    assert metrics("m.csv", f"{dense}2,,0.9\n") == {"step": 2, "loss": 0.1, "test": 0.9}
    assert metrics("m.csv", f"{dense}3,,\n3,,0.9\n") == {"step": 3, "loss": None, "test": 0.9}


@given(st.lists(st.floats(0, 1), min_size=1, max_size=9), st.integers(1, 4), st.booleans())
def test_a_final_evaluation_that_was_nan_never_has_a_stand_in(scores, every, diverged):
    cells = [cell for score in [*scores, "" if diverged else 0.25] for cell in [""] * (every - 1) + [score]]
    text = "step,acc\n" + "".join(f"{step},{cell}\n" for step, cell in enumerate(cells))
    assert metrics("m.csv", text)["acc"] == (None if diverged else 0.25)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([{"size": 5}, {"loss": 2}, {"loss": 1}], {"size": 5, "loss": 1}),
        ([{"step": 1, "acc": 0.9}, {"step": 2}], {"step": 2, "acc": None}),
        ([{"acc": 0.9}, {"loss": 1}, {"acc": None}], {"acc": None, "loss": 1}),
        ([{"val": None}, {"val": {"acc": 0.9}}], {"val": {"acc": 0.9}}),
        ([{"val": {"acc": 0.9}}, {"val": None}], {"val": None}),
    ],
)
def test_json_rows(rows, expected):
    found = fields({"m.jsonl": "\n".join(map(json.dumps, rows))}, "last(val.acc) > 0")
    assert found["metrics"] == expected
    assert ("val.acc" in found["series"]) == bool(expected.get("val"))


def test_a_nan_that_is_spelt_out_is_the_value():
    assert math.isnan(metrics("m.csv", "step,acc\n1,0.9\n2,NaN\n")["acc"])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.json", "[1]", "must be a JSON object"),
        ("m.json", '{"a": 1, "a": 2}', "key twice"),
        ("m.jsonl", '{"a": 1}\n{"a": SECRET', "m:2: not valid JSON"),
        ("log.txt", '{"a": 1}\nSECRET', "m:2: not valid JSON"),
        ("m.jsonl", "\n", "is empty"),
        ("m.csv", "a,b\n1,0,9\n", "m:2: the row has more cells than the header"),
        ("m.csv", 'acc\n0.9\n""\n', "m:3: .* may be NaN"),
        ("m.csv", "loss,acc\n0.1,0.9\n,\n", "m:3: .* may be NaN"),
        ("m.csv", "a,a\n1,2\n", "two columns"),
        ("m.csv", "a,b\n", "needs a row"),
        ("m.csv", "a,b\n1,2\na,b\n", "m:3: the table needs a row"),
        ("m.csv", "1,2\n3,4\n", "needs a row of names"),
        ("m.csv", 'a,b\n1,"SECRET\n2,x\n', "m:2: a quotation mark is never closed"),
        ("m.csv", "a,b\n1,2\nSECRET\n", "m:3: the row has no ','"),
        ("m.csv", "a,b\n1,2\nSECRET,d\n3,4\n", "m:3: this row holds only words"),
    ],
)
def test_a_bad_file_is_named_and_not_quoted(name, text, message):
    with pytest.raises(AraError, match=message) as error:
        metrics(name, text)
    assert "SECRET" not in str(error.value)


def test_each_numeric_column_is_a_curve_against_the_step():
    found = fields({"m.csv": "epoch,step,loss,acc,note\n0,10,2,,a\n0,20,1.5,0.5,b\n1,30,1,0.75,c\n"}, "acc > 0")
    assert list(found["curves"].items()) == [("acc", [20, 0.5, 30, 0.75]), ("loss", [10, 2, 20, 1.5, 30, 1])]


@pytest.mark.parametrize("steps", [1, 40, 41, 80, 81, 5000])
def test_curves_are_thinned_evenly_and_keep_both_ends(tmp_path, steps):
    lines = (json.dumps({"stage": "s", "step": step, "loss": 1 / (step + 1)}) + "\n" for step in range(steps))
    (tmp_path / "progress.jsonl").write_text("".join(lines) + "{broken")
    kept = progress_curves(tmp_path / "progress.jsonl")["s: loss"].flat()[::2]
    assert (kept[0], kept[-1]) == (0, steps - 1) and min(steps, 20) <= len(kept) <= 41
    assert len({b - a for a, b in pairwise(kept[:-1])}) <= 1
