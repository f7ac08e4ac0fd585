"""Which files and rows are a trial's own, and how several files are merged."""

import pytest

from ara_cli.errors import AraError
from ara_cli.metrics import capture
from ara_cli.metrics.names import without_hosts
from tests.metrics.reading_helpers import fields


def after_appending(path, old, new, gate="mean(acc) > 0"):
    path.write_text(old)
    before = capture.snapshot(str(path))
    path.write_text(old + new)
    capture.capture(str(path), "m", before, path.parent, path.parent)
    return fields(capture.captured(path.parent), gate)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("m.csv", "loss,acc\n9,0.99\n", "1,0.1\n"),
        ("m.csv", "Title\n\nloss,acc\n9,0.99", "\n1,0.1\n"),
        ("m.csv", "acc,loss\n0.99,9\n", "loss,acc\n1,0.1\n"),
        ("m.csv", "acc,loss\n0.99,9\nloss,acc\n9,0.99\n", "1,0.1\n"),
        ("m.csv", "size,score\n9,0.99\n", "loss,acc\n1,0.1\n"),
        ("m.jsonl", '{"acc": 0.99, "old": 1}\n{"cut', '\n{"loss": 1, "acc": 0.1}\n'),
    ],
)
def test_appended_rows_count_alone_under_their_own_header(tmp_path, name, old, new):
    found = after_appending(tmp_path / name, old, new)
    assert (found["metrics"], found["series"]["acc"]) == ({"loss": 1, "acc": 0.1}, [0.1])


def test_an_appended_object_counts_alone(tmp_path):
    assert after_appending(tmp_path / "log", '{"acc": 0.99}', '{"loss": 1}')["metrics"] == {"loss": 1}


@pytest.mark.parametrize("new", ["\n", "loss,acc\n"])
def test_appending_no_rows_gives_no_metrics(tmp_path, new):
    with pytest.raises(AraError, match="from this trial"):
        after_appending(tmp_path / "m.csv", "loss,acc\n9,0.99\n", new)


def test_a_file_that_was_left_alone_never_counts(tmp_path):
    (tmp_path / "m.json").write_text("{}")
    pattern = f"{tmp_path}/*.json"
    with pytest.raises(capture.NothingWritten, match="from an earlier run"):
        capture.capture(pattern, "m", capture.snapshot(pattern), tmp_path, tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("id,ok\n1,1\n", "1,0\n2,0\n", "id,ok\n1,0\n2,0\n"),
        ("id,ok\n1,1\n", "ok,id\n0,1\n", "ok,id\n0,1\n"),
        ("id,ok\n1,1\nok,id\n1,1\n", "0,1\n", "ok,id\n0,1\n"),
        ('{"id": 1}\n', '{"id": 2}\n', '{"id": 2}\n'),
    ],
)
def test_only_appended_items_are_copied(tmp_path, old, new, expected):
    path = tmp_path / "rows"
    path.write_text(old)
    before = capture.snapshot(str(path))
    path.write_text(old + new)
    capture.capture_items(str(path), "rows", before, tmp_path)
    assert (tmp_path / capture.ITEMS).read_text() == expected


FILES = {"a.json": '{"val": {"acc": 0.9}, "n": 1, "t": 5}', "b.yaml": "val: {f1: 0.8}\nt: 6", "c.csv": "n\n0\n1\n"}


def test_files_are_merged_and_a_clash_has_no_value():
    found = fields(FILES, "val.acc > mean(n)")
    assert found["metrics"] == {"val": {"acc": 0.9, "f1": 0.8}, "n": 1}
    assert (found["series"], found["omitted"]) == ({"n": [0, 1]}, ["t"])


@pytest.mark.parametrize(
    ("files", "gate"),
    [
        (FILES, "t > 0"),
        ({"a.json": '{"val": {"acc": 1}}', "b.json": '{"val": {"acc": 0}}'}, "mean(val) > 0"),
        ({"a.json": '{"val": {"acc": 1}}', "b.json": '{"val": null}'}, "val.acc > 0"),
        ({"a.csv": "acc\n0\n1\n", "b.csv": "acc\n1\n1\n"}, "mean(acc) > 0"),
    ],
)
def test_a_clash_that_a_gate_reads_is_an_error(files, gate):
    with pytest.raises(AraError, match="give different values of"):
        fields(files, gate)


def test_published_names_hold_no_host():
    names = ["runs/Jan02_10-00-00_login1/a", "events.out.tfevents.17.gpu-7.lab.org.42.0", "gpu-7_42.trace", "model.pt"]
    assert without_hosts(names) == [
        "runs/Jan02_10-00-00_HOST/a",
        "events.out.tfevents.17.HOST.42.0",
        "HOST_42.trace",
        "model.pt",
    ]
