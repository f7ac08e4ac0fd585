"""Putting together what the files of one trial hold."""

import json
from collections.abc import Iterator
from typing import Any

from ara_cli.judge.metrics import OMITTED
from ara_cli.metrics.json_text import HISTORY
from ara_cli.metrics.reading import Reading


def merge(readings: list[Reading]) -> Reading:
    """One reading. A metric on which the files disagree has no value in it, and is named in its `clashes`."""
    readings = _without_earlier_states(readings)
    if len(readings) == 1:
        return readings[0]
    merged = Reading()
    clashes: list[tuple[str, ...]] = []
    unlike_series = set()
    for reading in readings:
        clashes += _merge_into(merged.metrics, reading.metrics, ())
        for name, values in reading.series.items():
            if not _same(merged.series.setdefault(name, values), values):
                unlike_series.add(name)
        merged.rows |= reading.rows
        merged.curves |= reading.curves
    merged.clashes = sorted({".".join(path) for path in clashes} | unlike_series)
    _remove(merged.metrics, set(merged.clashes), "")
    for name in merged.clashes:
        for part in (merged.series, merged.rows, merged.curves):
            part.pop(name, None)
    return merged


def _without_earlier_states(readings: list[Reading]) -> list[Reading]:
    """The Trainer saves its state with each checkpoint. One whose history another carries on says nothing more."""
    histories = [reading.metrics.get(HISTORY) for reading in readings]
    longest = max((history for history in histories if isinstance(history, list)), key=len, default=[])

    def is_earlier(history: Any) -> bool:
        return isinstance(history, list) and len(history) < len(longest) and _same(history, longest[: len(history)])

    return [reading for reading, history in zip(readings, histories, strict=True) if not is_earlier(history)]


def _merge_into(merged: dict[str, Any], metrics: dict[str, Any], prefix: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Add the metrics, and yield the path of each that is there already with another value."""
    for key, value in metrics.items():
        if key not in merged:
            merged[key] = value
        elif isinstance(value, dict) and isinstance(merged[key], dict):
            yield from _merge_into(merged[key], value, (*prefix, key))
        elif not _same(merged[key], value):
            yield (*prefix, key)


def _remove(metrics: dict[str, Any], names: set[str], prefix: str) -> None:
    for key, value in list(metrics.items()):
        if prefix + key in names:
            del metrics[key]
            if prefix:  # a gate over the whole map must not take the rest for all of it
                metrics[OMITTED] = None
        elif isinstance(value, dict):
            _remove(value, names, f"{prefix}{key}.")


def _same(first: Any, second: Any) -> bool:
    """NaN is the same as NaN."""
    return bool(first == second) or json.dumps(first) == json.dumps(second)
