"""The figure that a name stands for in a setting's results, and a claim's table."""

import json
import statistics
from dataclasses import dataclass
from typing import Any

from ara_cli.errors import suggest
from ara_cli.judge.gate_reads import dotted, within_arm
from ara_cli.judge.metrics import OMITTED, flatten, is_number, metric, path_named
from ara_cli.judge.values import LARGEST
from ara_cli.ledger.gate_summary import GateSummary
from ara_cli.papers.figures import Figure, effect_figure, mean_figure
from ara_cli.papers.results import SettingResults
from ara_cli.schema.expression import Path, parse, spell
from ara_cli.schema.verdict import GateResult

GATE_PREFIX = "gate:"  # for a gate that has the name of a metric
NO_VALUE = "–"  # in a table's cell

Cell = Figure | str  # a text is the user's, so a paper must escape it


@dataclass
class Table:
    """Columns of labels, and then a column of figures for each setting."""

    header: list[str]
    rows: list[list[Cell]]
    label_columns: int


class NoValue(Exception):
    """A name gives nothing that a paper could print. The text goes on from the claim's id."""


class UnknownName(NoValue):
    """No seed has a metric of this name."""


def named_value(setting: SettingResults, name: str) -> Cell:
    """A metric's mean and standard deviation over the seeds, or a gate's effect and interval. Raises NoValue."""
    try:
        return _metric_value(setting, path_named(name))
    except UnknownName:
        for gate in setting.gates:
            if name in (gate.name, GATE_PREFIX + gate.name):
                return _gate_value(gate)
        known = [*(gate.name for gate in setting.gates), *map(dotted, _reported_paths(setting))]
        raise UnknownName(f'has no metric or gate named "{name}". {suggest(name, known)}') from None


def claim_table(settings: list[SettingResults], name: str) -> Table:
    """Arms by settings, for the metric that is named, or else for those that the gates read. Raises NoValue."""
    arms: list[str | None] = list(dict.fromkeys(arm for setting in settings for arm in setting.arms))
    paths = [path_named(name)] if name else _table_metrics(settings)
    rows: list[list[Cell]] = []
    for path in paths:
        for arm in arms or [None]:
            cells = [_table_cell(setting, (arm, *path) if arm else path) for setting in settings]
            if any(cell != NO_VALUE for cell in cells):
                rows.append([arm or "", dotted(path), *cells])
    if not name:
        rows += _item_gate_rows(settings)
    if not rows:
        known = [dotted(path) for setting in settings for path in _without_arms(setting, _reported_paths(setting))]
        raise NoValue(f'has no metric named "{name}". {suggest(name, known)}' if name else "has no number for a table.")

    header = ["Arm", "Metric", *(setting.name for setting in settings)]
    if arms:
        return Table(header, rows, label_columns=2)
    return Table(header[1:], [row[1:] for row in rows], label_columns=1)


def _metric_value(setting: SettingResults, path: Path) -> Cell:
    by_seed = _values_by_seed(setting, path)
    values = [value for repeats in by_seed for value in repeats]
    if all(isinstance(value, str | bool) for value in values) and len(set(values)) == 1:
        return values[0] if isinstance(values[0], str) else json.dumps(values[0])
    if not all(isinstance(value, int | float) for value in values):
        raise NoValue(f"has {dotted(path)}, but it is neither a number on every seed nor the same text on all.")
    if not all(abs(value) < LARGEST for value in values):  # NaN fails this too
        raise NoValue(f"has {dotted(path)}, but it is not finite on every seed.")
    thresholds = [limit.value for gate in setting.gates if gate.measures == spell(path) for limit in gate.thresholds]
    return mean_figure([statistics.mean(repeats) for repeats in by_seed], thresholds)


def _values_by_seed(setting: SettingResults, path: Path) -> list[list[Any]]:
    """A metric on each repeat of each seed. No seed may lack it: a mean of some would pass for that of all."""
    by_seed = []
    for repeats in setting.seeds:
        values = []
        for metrics in repeats:
            try:
                values.append(metric(metrics, path))
            except KeyError:
                continue
        by_seed.append(values)
    if not any(by_seed):
        raise UnknownName
    if not all(by_seed):
        raise NoValue(f"has {dotted(path)} on only {sum(map(bool, by_seed))} of its {len(by_seed)} seeds.")
    return by_seed


def _gate_value(gate: GateResult) -> Figure:
    if gate.effect is None:
        raise NoValue(f'has the gate "{gate.name}", but it measures no one number. Name a metric.')
    shown = GateSummary.of(gate)
    return effect_figure(gate.effect, shown.interval, shown.level, list(shown.thresholds.values()))


def _reported_paths(setting: SettingResults) -> list[Path]:
    """The paths of the numbers that the first seed reported."""
    metrics = setting.seeds[0][0]
    return [path for path, value in flatten(metrics) if is_number(value) and path[-1] != OMITTED]


def _without_arms(setting: SettingResults, paths: list[Path]) -> list[Path]:
    if not setting.arms:
        return paths
    within = [within_arm(path, arm) for path in paths for arm in setting.arms]
    return [path for path in within if path]


def _table_metrics(settings: list[SettingResults]) -> list[Path]:
    """The metrics that the gates read, each once. A claim with no gates shows all its numbers."""
    by_name: dict[str, Path] = {}
    for setting in settings:
        gates = [gate for gate in setting.gates if not gate.validity]
        read = [path for gate in gates if gate.over != "items" for path in parse(gate.check).paths("metrics")]
        for path in _without_arms(setting, read if gates else _reported_paths(setting)):
            by_name.setdefault(dotted(path), path)
    return list(by_name.values())


def _table_cell(setting: SettingResults, path: Path) -> Cell:
    try:
        return _metric_value(setting, path)
    except NoValue:
        return NO_VALUE


def _item_gate_rows(settings: list[SettingResults]) -> list[list[Cell]]:
    """A gate over items reads no metric of a trial, so its effect stands in the table."""
    rows: dict[str, list[Cell]] = {}
    for column, setting in enumerate(settings, start=2):
        for gate in setting.gates:
            if gate.over == "items" and gate.effect is not None:
                row = rows.setdefault(gate.name, ["", gate.measures, *(NO_VALUE for _ in settings)])
                row[column] = _gate_value(gate)
    return list(rows.values())
