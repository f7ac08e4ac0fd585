"""A log as columns, and the rule for which value of a column is its final one."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

Name = tuple[str, ...]  # a column's name; in JSON it may be nested


@dataclass
class Column:
    """The cells of a column that are not empty."""

    rows: list[int] = field(default_factory=list)  # counted from 1
    values: list[Any] = field(default_factory=list)


@dataclass
class Table:
    """Rows of named values, held by column."""

    columns: dict[Name, Column] = field(default_factory=dict)
    count: int = 0
    # Of JSON, the names in each row. A row that holds other things is another kind of entry, and has no empty cell.
    names_by_row: list[frozenset[Name]] = field(default_factory=list)

    def add_row(self, cells: dict[Name, Any]) -> None:
        self.count += 1
        for name, value in cells.items():
            if name not in self.columns:
                self.columns[name] = Column()
            self.columns[name].rows.append(self.count)
            self.columns[name].values.append(value)

    def lapsed(self) -> set[Name]:
        """The columns whose last value may not stand, because an empty cell after it may be a NaN.

        That is how pandas writes one. Empty cells are harmless while they are no more than the column had in a row
        before, not counting those in rows that start another column, as the test row after training does.
        """
        starts = sorted({column.rows[0] for column in self.columns.values()})
        found = set()
        for name, column in self.columns.items():
            last = column.rows[-1]
            if self.names_by_row:
                own_kind = self.names_by_row[last - 1]
                empty = sum(names < own_kind for names in self.names_by_row[last:])
            else:
                empty = self.count - last - (len(starts) - bisect_right(starts, last))
            if empty and empty > max(row - previous - 1 for previous, row in pairwise([0, *column.rows])):
                found.add(name)
        return found
