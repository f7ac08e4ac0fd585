"""`ara results`, `ara show RECORD` and `ara diff`."""

import csv
import dataclasses
import io
import json

import pytest

import ara_cli

ODD = """
import json, os
seed, params = int(os.environ["ARA_SEED"]), json.load(open(os.environ["ARA_PARAMS"]))
metrics = {"acc": params["base"] + seed / 100, "=SUM(A1)": -1, "val": {"by": [1, 2]}, "name": "x", "ok": True}
json.dump(metrics, open(os.environ["ARA_OUT"] + "/metrics.json", "w"))
"""


def test_results_lists_each_number_of_each_counted_trial_once(repo):
    repo.write("train.py", ODD)
    arms = {"a": {"base": 0.9}, "b": {"base": 0.5}}
    repo.claim(run={"arms": arms, "seeds": [0, 1]}, gates={"gain": "a.acc > b.acc"}, aliases=["old"])
    repo.claim("OTHER")
    repo.commit()
    counted = repo.run()["record"]
    peek = repo.run("--seeds", "7")["record"]

    header, *rows = csv.reader(io.StringIO(repo.ara("results").stdout))
    assert header == ["claim", "setting", "arm", "seed", "metric", "value", "record"]
    assert [row[4:6] for row in rows[:4]] == [
        ["acc", "0.9"],
        ["'=SUM(A1)", "-1"],
        ["val.by[0]", "1"],
        ["val.by[1]", "2"],
    ]
    assert len(rows) == 16 and ["C1", "main", "b", "1", "acc", "0.51", counted] in rows

    everything = json.loads(repo.ara("results", "ol", "--all", "--format", "json").stdout)
    assert {(row["record"], row["seed"], row["counted"]) for row in everything} == {
        (counted, 0, True),
        (counted, 1, True),
        (peek, 7, False),
    }
    assert len(everything) == 24 and everything[1]["metric"] == "=SUM(A1)"
    assert list(map(dataclasses.asdict, ara_cli.open(repo.root).results(all=True))) == everything
    assert "No claim starts with X" in repo.ara("results", "X", expect=2).stderr

    repo.write("train.py", ODD + "x = 1\n")
    assert "Stale" in repo.ara("results").stderr
    repo.ara("keep", "C1", "--reason", "Only a name.")
    assert list(map(dataclasses.asdict, ara_cli.open(repo.root).results(all=True))) == everything


def test_show_and_diff_take_records(repo):
    first = repo.run()["record"]
    assert "only one run" in repo.ara("diff", "C1", expect=2).stderr
    repo.write("util.py", "BASE = 0.5\n")
    repo.claim(run={"params": {"boost": 0.1}})
    repo.commit()
    second = repo.run(expect=3)["record"]

    shown = repo.json("show", first[-8:])
    assert (shown["record"], shown["status"], len(shown["trials"])) == (first, "supported", 3)
    text = repo.ara("show", f"evidence/C1/{second}").stdout
    assert all(part in text for part in ("refuted", "acc 0.602", "boost=0.1", "train.py, util.py"))

    diff = repo.json("diff", "C1")
    assert diff == repo.json("diff", first, second)
    assert diff["params"] == [{"name": "boost", "a": None, "b": 0.1}]
    assert [source["name"] for source in diff["sources"]] == ["util.py"]
    assert diff["packages"] == diff["machine"] == diff["experiment"] == []
    ((metric,), (gate,)) = diff["metrics"], diff["gates"]
    assert [metric["change"], metric["in_stds"], metric["a"]["std"]] == pytest.approx([-0.25, -250, 0.001])
    assert (gate["a"]["outcome"], gate["b"]["outcome"]) == ("pass", "fail")
    assert "0.851 ± 0.001   0.601 ± 0.001  -0.25 (250 std)" in repo.ara("diff", "C1").stdout

    note = repo.json("note", "C1", "--insight", "The base matters.")["record"]
    assert "The base matters." in repo.ara("show", note).stdout
    assert "no verdict" in repo.ara("diff", first, note, expect=2).stderr
