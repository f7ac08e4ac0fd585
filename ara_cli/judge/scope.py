"""What the names in a gate stand for on one seed."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ara_cli.errors import suggest
from ara_cli.judge.gate_reads import dotted
from ara_cli.judge.metrics import flatten, lookup, metric
from ara_cli.judge.values import Unjudgeable
from ara_cli.schema.expression import Path, spell
from ara_cli.schema.trial import Trial


class Column(NamedTuple):
    """A column of a trial's table."""

    values: list[Any] | None  # None: the record does not keep them
    row: int | None  # that of its last value, if the table goes on after it


class Scope:
    """The metrics of one trial of each arm, and the claim's params."""

    def __init__(self, trials: Sequence[Trial], params: dict[str, Any]) -> None:
        self.trials = trials
        self.params = params
        self.metrics: dict[str, Any] = {}  # under the arms' names, if there are arms
        self._columns: dict[str, Column] = {}
        for trial in trials:
            if trial.arm:
                self.metrics[trial.arm] = trial.metrics
            else:
                self.metrics = trial.metrics
            prefix = f"{trial.arm}." if trial.arm else ""
            for name, values in trial.series.items():
                self._columns[prefix + name] = Column(values, trial.rows.get(name))

    def param(self, path: Path) -> Any:
        try:
            return lookup(self.params, path)
        except KeyError:
            hint = suggest(spell(path), _names(self.params))
            raise Unjudgeable(f"reads {spell(('params', *path))}, which the claim does not have.\n{hint}") from None

    def metric(self, path: Path) -> Any:
        """A metric. Of a table's column that is the last value, or the one that an index picks."""
        try:
            return metric(self.metrics, path)
        except KeyError:
            pass
        index = path[-1]
        values = self.series(path[:-1]) if isinstance(index, int) else None
        if values is None or not isinstance(index, int):
            hint = suggest(spell(path), _names(self.metrics), "It reported")
            raise Unjudgeable(f"reads {spell(path)}, which {{seed}} did not report.\n{hint}", "missing")
        if not -len(values) <= index < len(values):
            raise Unjudgeable(f"reads {spell(path)}, but the column has {len(values):,} values on {{seed}}.", "missing")
        return values[index]

    def series(self, path: Path) -> list[Any] | None:
        """Every value of a table's column; None if the path names no column of single values."""
        column = self._column(path)
        if column is None:
            return None
        try:
            if isinstance(metric(self.metrics, path), list | dict):
                return None
        except KeyError:
            pass
        if column.values is None:
            sentence = (
                f"reads every row of {spell(path)}, but the record of {{seed}} keeps only the last. Run it again."
            )
            raise Unjudgeable(sentence, "not kept")
        return column.values

    def row(self, path: Path) -> int | None:
        """The row that a column's value came from, if that is not the table's last."""
        column = self._column(path)
        return column.row if column else None

    def _column(self, path: Path) -> Column | None:
        if not self._columns:
            return None
        name = dotted(path)
        return self._columns.get(name) or self._columns.get(f"metrics.{name}")


def _names(values: dict[str, Any]) -> Iterator[str]:
    return (spell(path) for path, _ in flatten(values))
