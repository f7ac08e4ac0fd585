"""Reading the scalars in TensorBoard's event files, through TensorBoard itself."""

import importlib.util
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ara_cli.errors import AraError
from ara_cli.metrics.curves import Curve
from ara_cli.metrics.reading import Reading

_FRAME_BYTES = 16  # a length and two checksums go round each event


class _Scalar(NamedTuple):
    time: float
    step: int
    value: float


def is_event_file(name: str) -> bool:
    """TensorBoard's own test."""
    return "tfevents" in name


def require_tensorboard(name: str) -> None:
    """Raise an `AraError` that names the fix, unless event files can be read here."""
    if importlib.util.find_spec("tensorboard") is None:
        raise AraError(f"{name} needs TensorBoard to be read: pip install tensorboard, beside ara")


def read_event_files(contents: list[bytes], name: str) -> list[Reading]:
    """A reading for each tag. Where files do not carry on from each other, each gives its own, and they may clash."""
    require_tensorboard(name)
    parts_by_tag: dict[str, list[list[_Scalar]]] = {}
    for content in contents:
        in_file: dict[str, list[_Scalar]] = {}
        for tag, scalar in _scalars(content, name):
            in_file.setdefault(tag, []).append(scalar)
        for tag, scalars in in_file.items():
            parts_by_tag.setdefault(tag, []).append(scalars)
    if not parts_by_tag:
        raise AraError(f"{name} holds no scalars")
    readings = []
    for tag, parts in parts_by_tag.items():
        parts.sort(key=lambda part: part[0].time)
        # Lightning starts a new file to validate or test, and a resumed run does too.
        if all(first[-1].step < second[0].step for first, second in pairwise(parts)):
            parts = [[scalar for part in parts for scalar in part]]
        readings += [_reading(tag, part) for part in parts]
    return readings


def _reading(tag: str, scalars: list[_Scalar]) -> Reading:
    values = [scalar.value for scalar in scalars]
    reading = Reading({tag: values[-1]}, {tag: values})
    curve = Curve((scalar.step, scalar.value) for scalar in scalars)
    if curve.count > 1 and tag != "epoch":
        reading.curves[tag] = curve
    return reading


def _scalars(content: bytes, name: str) -> Iterator[tuple[str, _Scalar]]:
    from tensorboard.compat.proto.event_pb2 import Event
    from tensorboard.util.tensor_util import make_ndarray

    plugins: dict[str, str] = {}  # only a tag's first event has to say what it is
    for record in _records(content, name):
        event = Event.FromString(record)
        for entry in event.summary.value:
            plugin = plugins.setdefault(entry.tag, entry.metadata.plugin_data.plugin_name)
            if entry.HasField("simple_value"):
                yield entry.tag, _Scalar(event.wall_time, event.step, entry.simple_value)
            elif entry.HasField("tensor") and plugin == "scalars":
                yield entry.tag, _Scalar(event.wall_time, event.step, make_ndarray(entry.tensor).item())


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
