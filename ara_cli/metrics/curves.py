"""The curves that a page draws, thinned to a few dozen points each."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from ara_cli.filesystem import disk
from ara_cli.judge.metrics import is_number
from ara_cli.judge.values import LARGEST
from ara_cli.metrics.table import Column, Table

MOST_CURVES = 12
AXES = ("step", "global_step", "_step", "iteration", "iter", "epoch")  # the first that fits is used

_POINTS = 40


class Curve:
    """Evenly spaced points and the last one, in flat memory however many are added."""

    def __init__(self, points: Iterable[tuple[float, Any]] = ()) -> None:
        self.count = 0
        self._stride = 1
        self._kept: list[tuple[float, float]] = []
        self._last = (0.0, 0.0)
        for step, value in points:
            self.add(step, value)

    def add(self, step: float, value: Any) -> None:
        """A value that cannot be drawn is passed over."""
        if not _drawable(value):
            return
        if self.count == _POINTS * self._stride:
            del self._kept[1::2]
            self._stride *= 2
        self._last = (step, value)
        if self.count % self._stride == 0:
            self._kept.append(self._last)
        self.count += 1

    def flat(self) -> list[float]:
        """Step, value, step, value…"""
        points = dict.fromkeys([*self._kept, self._last])
        return [number for step, value in points for number in (step, float(f"{value:.4g}"))]


def table_curves(table: Table) -> dict[str, Curve]:
    """Each column that holds two numbers or more, against the table's steps or else its rows."""
    axes = {name[0]: column for name, column in table.columns.items() if name[0].lower() in AXES and len(name) == 1}
    steps_by_row = [_by_row(axes[name]) for name in sorted(axes, key=lambda name: AXES.index(name.lower()))]
    curves = {}
    for name, column in table.columns.items():
        if name[0] not in axes and len(column.rows) > 1:
            curve = Curve(zip(_steps(column.rows, steps_by_row), column.values, strict=True))
            if curve.count > 1:
                curves[".".join(name)] = curve
    return curves


def progress_curves(path: Path) -> dict[str, Curve]:
    """Each number of a `progress.jsonl` against the step. The file has no limit on its size, so it is streamed."""
    curves: dict[str, Curve] = {}
    if disk.kind(str(path)) != "file":
        return curves
    with path.open("rb") as file:
        for number, point in enumerate(points(iter(partial(file.readline, 65_536), b"")), 1):
            step = point["step"] if _drawable(point.get("step")) else number
            for key, value in point.items():
                if key in ("step", "total") or not _drawable(value):
                    continue
                name = f"{point['stage']}: {key}" if point.get("stage") else key
                if name not in curves and len(curves) < MOST_CURVES:
                    curves[name] = Curve()
                if name in curves:
                    curves[name].add(step, value)
    return curves


def points(lines: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    """The lines of `progress.jsonl` that are JSON objects. It is optional, so the others are passed over."""
    for line in lines:
        try:
            point = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(point, dict):
            yield point


def _by_row(axis: Column) -> dict[int, float]:
    return {row: step for row, step in zip(axis.rows, axis.values, strict=True) if _drawable(step)}


def _steps(rows: list[int], steps_by_row: list[dict[int, float]]) -> list[float]:
    """The rows' places on the first axis that has them all and moves forwards, or else their own numbers."""
    for axis in steps_by_row:
        steps = [axis[row] for row in rows if row in axis]
        if len(steps) == len(rows) and steps[0] < steps[-1] and all(a <= b for a, b in pairwise(steps)):
            return steps
    return list(rows)


def _drawable(value: Any) -> bool:
    return is_number(value) and abs(value) < LARGEST
