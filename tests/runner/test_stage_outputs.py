"""A stage's output is known by its bytes, and is never used once they have changed."""

import os
import tempfile
import time
from pathlib import Path

import pytest

from ara_cli.runner.stage_outputs import StageOutputs


@pytest.fixture
def outputs(tmp_path):
    return StageOutputs(tmp_path / "stages")


@pytest.fixture
def make(tmp_path):
    def make(run, files):
        out = tmp_path / run / "out"
        out.mkdir(parents=True)
        for name, data in files.items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (out / name).write_bytes(data)
        return out

    return make


def test_the_hash_is_of_names_and_bytes(outputs, make):
    contents = [{"a": b"1\n"}, {"a": b"1\n"}, {"a": b"1\r\n"}, {"b": b"1\n"}, {"a": b"1\n", "b": b""}, {}]
    hashes = [outputs.keep(make(str(run), files)) for run, files in enumerate(contents)]
    assert hashes[0] == hashes[1] and len(set(hashes)) == 5
    assert all(map(outputs.check, hashes))


def test_links_survive_the_move_and_name_no_run(outputs, make, tmp_path):
    earlier = outputs.keep(make("prepare", {"data": b"rows"}))
    hashes = set()
    for run in ("first", "second"):
        out = make(run, {"steps/9": b"weights"})
        (tmp_path / run / "prepare").symlink_to(outputs.root / earlier)
        (out / "latest").symlink_to(out / "steps/9")
        (out / "steps/data").symlink_to(tmp_path / run / "prepare/data")
        hashes.add(outputs.keep(out))
        (tmp_path / run).rename(tmp_path / f"{run} is gone")
    (output,) = hashes
    assert [(outputs.root / output / name).read_bytes() for name in ("latest", "steps/data")] == [b"weights", b"rows"]


@pytest.mark.parametrize("pause", [0, 0.03])
@pytest.mark.parametrize(
    ("change", "intact"),
    [
        (lambda folder: (folder / "model").write_bytes(b"WEIGHTS"), False),
        (lambda folder: (folder / "model").unlink(), False),
        (lambda folder: (folder / "cache").touch(), False),
        (lambda folder: (folder / "model").write_bytes(b"weights"), True),
        (lambda folder: os.link(folder / "model", folder.parent.parent / "copy"), True),
        (lambda folder: (folder / "__pycache__").mkdir(), True),
    ],
)
def test_a_changed_output_is_removed(outputs, make, change, intact, pause):
    out = make("train", {"model": b"weights"})
    time.sleep(pause)  # after which its digest is remembered
    output = outputs.keep(out)
    change(outputs.root / output)
    assert (outputs.check(output), (outputs.root / output).exists()) == (intact, intact)


@pytest.mark.skipif(not os.path.isdir("/dev/shm"), reason="it takes a second file system")
def test_an_output_from_another_file_system(outputs):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as run:
        out = Path(run, "out")
        out.mkdir()
        (out / "model").write_bytes(b"weights")
        (out / "latest").symlink_to("model")
        assert outputs.check(outputs.keep(out))
        assert (out / "latest").read_bytes() == b"weights"


def test_making_it_again_replaces_a_changed_one(outputs, make):
    output = outputs.keep(make("first", {"model": b"weights"}))
    (outputs.root / output / "model").write_bytes(b"spoilt")
    assert outputs.keep(make("second", {"model": b"weights"})) == output
    assert (outputs.root / output / "model").read_bytes() == b"weights"
