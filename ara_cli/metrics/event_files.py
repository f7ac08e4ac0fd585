"""Reading the scalars in TensorBoard's event files, through TensorBoard itself."""

import importlib.util
import os
import tempfile
from itertools import pairwise
from typing import NamedTuple

from ara_cli.errors import AraError
from ara_cli.metrics.capture import MetricsFile
from ara_cli.metrics.curves import Curve
from ara_cli.metrics.reading import Reading

_FRAME_BYTES = 16  # a length and two checksums go round each event


class _Scalar(NamedTuple):
    time: float
    step: int
    value: float


class _Part(NamedTuple):
    """What one file holds of one tag."""

    folder: str
    opened: float  # when the file was begun
    scalars: list[_Scalar]


def is_event_file(name: str) -> bool:
    """TensorBoard's own test."""
    return "tfevents" in name


def require_tensorboard(name: str) -> None:
    """Raise an `AraError` that names the fix, unless event files can be read here."""
    if importlib.util.find_spec("tensorboard") is None:
        raise AraError(f"{name} needs ara's extra tensorboard; run pip install tensorboard where ara is installed")


def read_event_files(files: list[MetricsFile], name: str) -> list[Reading]:
    """A reading for each tag. Where files do not carry on from each other, each gives its own, and they may clash."""
    require_tensorboard(name)
    parts_by_tag: dict[str, list[_Part]] = {}
    for file in files:
        for tag, part in _parts(file, name).items():
            parts_by_tag.setdefault(tag, []).append(part)
    if not parts_by_tag:
        raise AraError(f"{name} holds no scalars")
    readings = []
    for tag, parts in parts_by_tag.items():
        parts.sort(key=lambda part: part.scalars[0].time)
        if all(_carries_on(first, second) for first, second in pairwise(parts)):
            readings.append(_reading(tag, [scalar for part in parts for scalar in part.scalars]))
        else:
            readings += [_reading(tag, part.scalars) for part in parts]
    return readings


def _carries_on(first: _Part, second: _Part) -> bool:
    """Trainers start a new file in the same folder to evaluate after training. Ranks write theirs side by side."""
    end, start = first.scalars[-1], second.scalars[0]
    if first.folder != second.folder:
        return False
    return end.step < start.step or (end.step == start.step and end.time <= second.opened)


def _reading(tag: str, scalars: list[_Scalar]) -> Reading:
    values = [scalar.value for scalar in scalars]
    reading = Reading({tag: values[-1]}, {tag: values})
    curve = Curve((scalar.step, scalar.value) for scalar in scalars)
    if curve.count > 1 and tag != "epoch":
        reading.curves[tag] = curve
    return reading


def _parts(file: MetricsFile, name: str) -> dict[str, _Part]:
    """The file's scalars, by tag."""
    from tensorboard.compat.proto.event_pb2 import Event
    from tensorboard.util.tensor_util import make_ndarray

    parts: dict[str, _Part] = {}
    plugins: dict[str, str] = {}  # only a tag's first event has to say what it is
    opened = 0.0
    for event in map(Event.FromString, _records(file.data, name)):
        opened = opened or event.wall_time
        for entry in event.summary.value:
            plugin = plugins.setdefault(entry.tag, entry.metadata.plugin_data.plugin_name)
            if entry.HasField("simple_value"):
                value = entry.simple_value
            elif entry.HasField("tensor") and plugin == "scalars":
                value = make_ndarray(entry.tensor).item()
            else:
                continue
            if entry.tag not in parts:
                parts[entry.tag] = _Part(os.path.dirname(file.path), opened, [])
            parts[entry.tag].scalars.append(_Scalar(event.wall_time, event.step, value))
    return parts


def _records(content: bytes, name: str) -> list[bytes]:
    from tensorboard.backend.event_processing.event_file_loader import RawEventFileLoader

    with tempfile.NamedTemporaryFile() as copy:
        copy.write(content)
        copy.flush()
        records = list(RawEventFileLoader(copy.name).Load())
    # The loader stops without a word at a broken event, since it expects the writer to be still at work.
    if sum(len(record) + _FRAME_BYTES for record in records) != len(content):
        raise AraError(f"{name} is cut off or damaged, so its last values may be missing; close the writer before exit")
    return records
