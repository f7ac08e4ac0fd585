"""From the files of one trial to what its record keeps.

An error names the file and line and never quotes the content, since it goes into the record.
"""

import json
import pathlib
from typing import Any, TypedDict

from ara_cli.errors import AraError
from ara_cli.judge.gate_reads import series_names
from ara_cli.judge.metrics import OMITTED, is_number
from ara_cli.metrics.capture import TOO_LARGE, MetricsFile
from ara_cli.metrics.csv_text import read_csv
from ara_cli.metrics.curves import AXES, MOST_CURVES, Curve
from ara_cli.metrics.event_files import is_event_file, read_event_files
from ara_cli.metrics.json_text import read_json, within_limits
from ara_cli.metrics.merge import merge
from ara_cli.metrics.names import without_hosts
from ara_cli.metrics.reading import Reading, read_table
from ara_cli.metrics.trim import GateReads, trim
from ara_cli.schema import limits
from ara_cli.schema.claim import Claim
from ara_cli.schema.expression import spell
from ara_cli.store import yaml_text

_NAMED_OMISSIONS = 10


class TrialFields(TypedDict):
    """The fields of a `Trial` that come from its metrics files."""

    metrics: dict[str, Any]
    series: dict[str, list[Any] | None]
    rows: dict[str, int]
    curves: dict[str, list[float]]
    omitted: list[str]


def read_files(paths: list[pathlib.Path], claim: Claim, arm: str | None, size: int) -> TrialFields:
    """The fields of a trial that was run elsewhere and left these files. `size` is its share of the record."""
    files = []
    for path in paths:
        try:
            with path.open("rb") as file:
                files.append(MetricsFile(str(path), file.read(limits.METRICS_BYTES + 1)))
        except OSError as error:
            raise AraError(f"{path} cannot be read: {error.strerror}.") from None
    name = str(paths[0]) if len(paths) == 1 else f"{paths[0]} and the others"
    return trial_fields(read_all(files, name, claim, arm), claim, arm, size)


def read_all(files: list[MetricsFile], name: str, claim: Claim, arm: str | None) -> Reading:
    """All the files as one reading. `name` stands for them in an error.

    Where they disagree on a metric, it is an error if a gate reads that metric. Otherwise the metric is left out.
    """
    counted = [file for file in files if not file.curves_only]
    if sum(len(file.data) for file in counted) > limits.METRICS_BYTES:
        raise AraError(f"{name} {TOO_LARGE}")
    event_files = [file for file in counted if is_event_file(file.name)]
    readings = read_event_files(event_files, name) if event_files else []
    for file in counted:
        if not is_event_file(file.name):
            own_name = name if len(counted) == 1 else f"{without_hosts([file.name])[0]} (of {name})"
            readings.append(read_file(file, own_name))
            if file.earlier and readings[-1].series.keys() & series_names(claim, arm):
                _check_series_are_whole(file, readings[-1], own_name)
    reading = merge(readings)
    for clash in reading.clashes:
        if GateReads(claim, arm).touches(clash):
            raise AraError(f"the files of {name} give different values of {clash[:80]}; name only the one that counts")
    for file in files:
        if file.curves_only:
            reading.curves = _curves_of_printed_results(file, name)
    return reading


def read_file(file: MetricsFile, name: str) -> Reading:
    """One file of text, by its suffix. An unknown suffix means JSON."""
    if not file.data.strip():
        raise AraError(f"{name} is empty")
    suffix = pathlib.PurePath(file.name).suffix.lower()
    if suffix in (".yaml", ".yml"):
        metrics = yaml_text.load(file.data, name, limits.METRICS_BYTES)
        if not isinstance(metrics, dict):
            raise AraError(f"{name} must hold names with their values")
        return Reading(within_limits(metrics, name))
    try:
        text = file.data.decode("utf-8-sig")
        start = len(file.data[: file.earlier].decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise AraError(f"{name} is not UTF-8 text; save it as UTF-8") from None
    if suffix in (".csv", ".tsv"):
        return read_table(read_csv(text, name, start))
    return read_json(text, name, start, always_rows=suffix in (".jsonl", ".ndjson"))


def trial_fields(reading: Reading, claim: Claim, arm: str | None, size: int) -> TrialFields:
    """What the record keeps of a reading, in about `size` bytes for each part, beyond what the gates need."""
    reads = GateReads(claim, arm)
    metrics, left_out = trim(reading.metrics, reads, size, in_arm=arm is not None)
    if reading.clashes and arm is not None:
        metrics[OMITTED] = None
    omitted = reading.clashes + [spell(path) for path in left_out]
    named = [name[:80] for name in omitted[:_NAMED_OMISSIONS]]
    if len(omitted) > len(named):
        named.append(f"and {len(omitted) - len(named):,} more")
    wanted = series_names(claim, arm) if reading.series else set()
    gates_first = sorted(reading.curves, key=lambda name: not reads.touches(name))
    return TrialFields(
        metrics=metrics,
        series={name: values if name in wanted else None for name, values in reading.series.items()},
        rows=reading.rows,
        curves=kept_curves({name: reading.curves[name] for name in gates_first}, size),
        omitted=named,
    )


def kept_curves(curves: dict[str, Curve], size: int) -> dict[str, list[float]]:
    """The first curves, as many as fit in `size` bytes."""
    kept = {}
    for name, curve in list(curves.items())[:MOST_CURVES]:
        points = curve.flat()
        size -= len(json.dumps([name, points]))
        if size < 0:
            break
        kept[name[:80].encode(errors="replace").decode()] = points
    return kept


def _check_series_are_whole(file: MetricsFile, reading: Reading, name: str) -> None:
    """A longer run that repeats an earlier one's steps exactly leaves the same bytes as one that appended to it."""
    try:
        earlier = read_file(MetricsFile(file.path, file.data[: file.earlier]), name).metrics
    except AraError:
        return
    for axis in AXES:
        old, new = earlier.get(axis), reading.series.get(axis, [None])[0]
        if is_number(old) and is_number(new) and new > old:
            raise AraError(
                f"{name} carries on from the rows of an earlier run, so it is not known which rows are this trial's; "
                "delete it, or write it under {out}"
            )


def _curves_of_printed_results(file: MetricsFile, name: str) -> dict[str, Curve]:
    """No gate reads the earlier results, so a fault in one costs only the curves."""
    try:
        return read_file(file, name).curves
    except AraError:
        return {}
