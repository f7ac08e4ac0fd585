"""Logs that real tools wrote with their default settings, against the numbers that those tools returned.

They are from transformers 5.27, Lightning 2.6, Keras 3.16 and hyperfine, on tiny models and made-up data.
"""

import shutil
from pathlib import Path

import pytest

from ara_cli.errors import AraError
from ara_cli.judge.metrics import lookup
from ara_cli.metrics.files import read_files
from tests.metrics.reading_helpers import claim_with

LOGS = Path(__file__).parent / "logs"
LIGHTNING = {"test_acc": 0.9916666746139526, "val_loss": 0.29217618703842163, "train_loss_epoch": 0.31283262372016907}


def read(paths, gate="acc > 0"):
    return read_files(sorted(paths), claim_with(gate), None, 40_000)


@pytest.mark.parametrize(
    ("pattern", "finals", "curve", "points"),
    [
        ("trainer/**/*.json", {"eval_loss": 0.22613485157489777, "loss": 0.2503085732460022}, "loss", 6),
        ("trainer_events/*", {"eval/loss": 0.22613485157489777, "eval/accuracy": 1}, "train/loss", 6),
        ("lightning_events/*", LIGHTNING, "val_acc", 4),
        ("lightning.csv", LIGHTNING, "val_acc", 4),
        ("keras.csv", {"loss": 0.44216203689575195, "val_loss": 0.44216200709342957}, "val_loss", 2),
    ],
)
def test_final_numbers_and_curves(pattern, finals, curve, points):
    found = read(LOGS.glob(pattern))
    assert {name: found["metrics"][name] for name in finals} == finals
    assert len(found["curves"][curve]) == 2 * points and not found["omitted"]


def test_hyperfine():
    assert lookup(read([LOGS / "hyperfine.json"])["metrics"], ("results", 0, "mean")) == 0.0024754403333333334


def test_an_event_file_that_was_cut_off_gives_no_earlier_value(tmp_path):
    cut = tmp_path / "events.out.tfevents.0"
    cut.write_bytes((LOGS / "lightning_events" / cut.name).read_bytes()[:-9])
    with pytest.raises(AraError, match="cut off or damaged"):
        read([cut])


def test_event_files_in_two_folders_are_two_runs(tmp_path):
    first, second = sorted(LOGS.glob("trainer_events/*"))
    with pytest.raises(AraError, match="different values of eval/loss"):
        read([first, Path(shutil.copy(second, tmp_path))], 'metrics["eval/loss"] < 1')
