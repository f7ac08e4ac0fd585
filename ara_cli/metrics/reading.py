"""What was read from a trial's files, before it is cut down to fit a record."""

from dataclasses import dataclass, field
from typing import Any

from ara_cli.judge.metrics import flatten
from ara_cli.metrics.curves import Curve, table_curves
from ara_cli.metrics.table import Table


@dataclass
class Reading:
    """Final values and, by dotted name, what is known of those that come from a table's column."""

    metrics: dict[str, Any] = field(default_factory=dict)
    series: dict[str, list[Any]] = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)  # where the final value is not from the last row
    curves: dict[str, Curve] = field(default_factory=dict)
    clashes: list[str] = field(default_factory=list)  # left out, because the files disagree on them


def read_table(table: Table) -> Reading:
    """Each column as a final value, a series and a curve. Where no value may stand, the first two end in null."""
    reading = Reading(curves=table_curves(table))
    lapsed = table.lapsed()
    reading.metrics = dict.fromkeys(name[0] for name in table.columns)
    # A name can hold a map in one row and null in another, so the later row is put in last.
    for name, column in sorted(table.columns.items(), key=lambda item: item[1].rows[-1]):
        dotted = ".".join(name)
        values = [*column.values, None] if name in lapsed else column.values
        _put(reading.metrics, name, values[-1])
        if not isinstance(values[-1], list | dict):  # a summary of a list is about that list's own members
            reading.series[dotted] = values
        if name not in lapsed and column.rows[-1] < table.count:
            reading.rows[dotted] = column.rows[-1]
    # The series of a map that was later replaced would hand a gate an earlier value.
    present = {".".join(map(str, path)) for path, _ in flatten(reading.metrics)}
    reading.series = {dotted: values for dotted, values in reading.series.items() if dotted in present}
    return reading


def _put(metrics: dict[str, Any], name: tuple[str, ...], value: Any) -> None:
    for part in name[:-1]:
        if not isinstance(metrics.get(part), dict):
            metrics[part] = {}
        metrics = metrics[part]
    metrics[name[-1]] = value
