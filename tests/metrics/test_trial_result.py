"""A trial, from what its supervisor left."""

import json

from ara_cli import probe
from ara_cli.metrics import capture
from ara_cli.runner import trial_result
from tests.metrics.reading_helpers import claim_with


def trial(folder, *gates, **keys):
    job = {"seed": 3, "arm": None, "given": "g", "local": str(folder), "metrics": "*", "metrics_name": "m"}
    job |= {"items": None, "items_name": "items"} | keys
    return trial_result.trial(job, {"ending": "finished", "seconds": 1.5}, folder, claim_with(*gates), 40_000)


def test_items_need_no_other_metrics(tmp_path):
    rows = tmp_path / "rows.csv"
    gate = {"check": "correct > 0", "over": "items"}
    keys = {"items": str(rows), "item_key": "id", "metrics_optional": True}
    rows.write_text("id,correct\na,1\nb,0\n")
    capture.capture_items(str(rows), "rows", {}, tmp_path)
    found = trial(tmp_path, gate, **keys)
    assert (found.ending, found.given, found.seconds, found.metrics, found.items.count) == ("finished", "g", 1.5, {}, 2)
    rows.write_text("id,correct\na,1\na,0\n")
    capture.capture_items(str(rows), "rows", {}, tmp_path)
    assert trial(tmp_path, gate, **keys).ending == "no metrics"


def test_a_few_short_samples_are_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("ARA_OUT", str(tmp_path))
    for number in range(9):
        probe.sample(f"{number}" * 600)
    assert trial(tmp_path, metrics=None).samples == [f"{number}" * 500 for number in range(5)]


def test_curves_come_from_the_progress_and_the_log(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/progress.jsonl").write_text("".join(json.dumps({"step": n, "loss": n}) + "\n" for n in (1, 2)))
    (tmp_path / "out/m.csv").write_text("acc\n0.5\n0.75\n")
    capture.capture(f"{tmp_path}/out/m.csv", "m", {}, tmp_path, tmp_path)
    assert trial(tmp_path).curves == {"loss": [1, 1, 2, 2], "acc": [1, 0.5, 2, 0.75]}
