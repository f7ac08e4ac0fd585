"""Reading CSV and its kin. A header gives the names and the separator of the rows below it."""

import csv
import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ara_cli.errors import AraError
from ara_cli.metrics.table import Table
from ara_cli.store import yaml_text

_SEPARATORS = "\t;,|"  # a header's is the first of these that it holds
_DECIMAL_COMMA_SEPARATORS = "\t;"
_EMPTY = ("", "NA")  # Keras and R write NA
_WORDS = {"true": True, "false": False, "nan": math.nan, "-nan": math.nan}
_WORDS |= {"inf": math.inf, "+inf": math.inf, "infinity": math.inf, "-inf": -math.inf, "-infinity": -math.inf}
_NO_VALUE = ("n/a", "#n/a", "none", "null")
_NOT_A_ROW = re.compile(r"# |sep=.\s*$|```|[|: ]*---[-|: ]*\s*$")  # a comment, Excel's hint, or Markdown's lines
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+([eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class _Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass
class _Section:
    """A header, and the rows that were written under it."""

    line: int
    separator: str
    header: list[str]
    rows: list[_Row] = field(default_factory=list)
    empty_cells_line: int = 0  # of the last row that has cells, all of them empty

    @property
    def names(self) -> list[str]:
        return [name for name in self.header if name]


def read_csv(text: str, name: str, start: int) -> Table:
    """The rows from character `start` on, each under its own header, which may lie before `start`."""
    first_line = 1 + len(io.StringIO(text[:start], newline="").readlines())
    sections = _Splitter(text, name, first_line).sections()
    for section in sections:
        section.rows = [row for row in section.rows if row.line >= first_line]
    if not sections or not sections[-1].rows:
        place = f"{name}:{sections[-1].line}: the table" if sections else name
        raise AraError(f"{place} needs a row of names and, below it, a row of values from this trial")
    table = Table()
    for section in sections:
        if section.rows:
            _check(section, name)
            _add_rows(table, section)
    _check_end(sections[-1], name)
    return table


class _Splitter:
    """Goes through the lines once, and tells titles, headers and rows apart."""

    def __init__(self, text: str, name: str, first_line: int) -> None:
        self.name, self.first_line = name, first_line
        self.lines = io.StringIO(text, newline="").readlines()
        self.found: list[_Section] = []
        self.number = 0  # of the last line that was taken

    def sections(self) -> list[_Section]:
        after_blank = False
        while self.number < len(self.lines):
            text = self.lines[self.number]
            if _is_blank(text) or _NOT_A_ROW.match(text):
                self.number += 1
                after_blank = True
                if self.found and _is_blank(text) and text.strip(" \r\n"):
                    self.found[-1].empty_cells_line = self.number
            else:
                self._take_record(after_blank)
                after_blank = False
        return self.found

    def _take_record(self, after_blank: bool) -> None:
        start = self.number
        current = self.found[-1] if self.found else None
        if current:
            row = _Row(start + 1, self._cells(start, current.separator))
            if not _all_text(row.cells):
                current.rows.append(row)
                return
        if current and 1 < len(row.cells) == len(current.header):
            separator = current.separator
        else:
            unquoted = re.sub(r'"[^"]*"', "", self.lines[start])
            separator = next((mark for mark in _SEPARATORS if mark in unquoted), ",")
        candidate = _Section(start + 1, separator, self._cells(start, separator))
        if current is None:
            self.found.append(candidate)
        elif not self._starts_section(candidate, current, after_blank):
            current.rows.append(_Row(start + 1, self._cells(start, current.separator)))
        elif set(candidate.names) & set(current.names):
            # A script that appends its header may append its title too.
            while current.rows and _is_sentence(current.rows[-1], current):
                current.rows.pop()
            self.found.append(candidate)
        else:
            self.found = [candidate]  # all that came before was a title, or another table

    def _starts_section(self, candidate: _Section, current: _Section, after_blank: bool) -> bool:
        names = candidate.names
        if not _all_text(names):
            return False
        if set(names) & set(current.names) and len(names) >= min(2, len(current.names)):
            return True
        if len(names) > len(current.names) and len(candidate.header) > len(current.header):
            return True
        if not all(map(_could_be_name, names)) or len(set(names)) < len(names):
            return False
        if len(names) > len(current.names):
            return not current.rows
        if len(names) < min(2, len(current.names)) or not self._numbers_follow(candidate.separator):
            return False
        if len(names) < len(current.names) and len(candidate.header) == len(current.header):
            return False
        if after_blank or not current.rows or candidate.line <= self.first_line:
            return True
        raise AraError(
            f"{self.name}:{candidate.line}: this row holds only words, so it may or may not be a new header; "
            "leave a missing value empty, or put an empty line above a new header"
        )

    def _numbers_follow(self, separator: str) -> bool:
        following = self.lines[self.number : self.number + 5]
        line = next((line for line in following if not _is_blank(line)), "")
        return not _all_text([cell.strip(' \r\n"') for cell in line.split(separator)])

    def _cells(self, start: int, separator: str) -> list[str]:
        """The cells of the record that begins at a line. It takes further lines while a quotation is open."""
        self.number = start
        try:
            cells = next(csv.reader(self._take_lines(), delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise AraError(f"{self.name}:{start + 1}: this is not a row of a table: {error}") from None
        return [cell.strip() for cell in cells]

    def _take_lines(self) -> Iterator[str]:
        first = self.number + 1
        while self.number < len(self.lines):
            self.number += 1
            yield self.lines[self.number - 1]
        raise AraError(f"{self.name}:{first}: a quotation mark is never closed")


def _is_blank(line: str) -> bool:
    return not line.strip(' \r\n"' + _SEPARATORS)


def _all_text(cells: list[str]) -> bool:
    return all(isinstance(_value(cell.replace(",", "."), decimal_comma=False), str) for cell in cells if cell)


def _could_be_name(cell: str) -> bool:
    return cell not in _EMPTY and cell.lower() not in _NO_VALUE and re.match(r"\W*[^\W\d]", cell) is not None


def _is_sentence(row: _Row, section: _Section) -> bool:
    """Whether the row is words with no separator, in a table of several columns."""
    return len(row.cells) == 1 < len(section.names) and _all_text(row.cells)


def _check(section: _Section, name: str) -> None:
    if len(set(section.names)) < len(section.names):
        raise AraError(f"{name}:{section.line}: two columns have one name")
    if not any(_all_text([column]) for column in section.names):
        raise AraError(f"{name}:{section.line}: the table needs a row of names above its values")
    for row in section.rows:
        if any(row.cells[len(section.header) :]):
            advice = f"quote a value with a {section.separator!r}"
            raise AraError(f"{name}:{row.line}: the row has more cells than the header; {advice}")
        if _is_sentence(row, section):
            raise AraError(f"{name}:{row.line}: the row has no {section.separator!r}, which separates the header")


def _check_end(section: _Section, name: str) -> None:
    """Spreadsheets leave rows of empty cells, and so does pandas when all is NaN. But a step or a name is never NaN."""
    last = section.rows[-1]
    values = [_value(cell.replace(",", "."), decimal_comma=False) for cell in last.cells if cell not in _EMPTY]
    if section.empty_cells_line > last.line and all(isinstance(value, float) for value in values):
        raise AraError(
            f"{name}:{section.empty_cells_line}: the table ends in a row of empty cells, which may be NaN; "
            "if it means nothing, delete it"
        )


def _add_rows(table: Table, section: _Section) -> None:
    comma_columns = _decimal_comma_columns(section)
    for row in section.rows:
        cells = zip(section.header, row.cells, strict=False)
        filled = [(column, cell) for column, cell in cells if column and cell not in _EMPTY]
        table.add_row({(column,): _value(cell, column in comma_columns) for column, cell in filled})


def _decimal_comma_columns(section: _Section) -> set[str]:
    """The columns with a comma that cannot mark thousands; or all of them, if any number starts with `0,`."""
    found: set[str] = set()
    if section.separator in _DECIMAL_COMMA_SEPARATORS:
        for row in section.rows:
            for column, cell in zip(section.header, row.cells, strict=False):
                number = cell.replace("−", "-")
                if "," not in number or not _DECIMAL_COMMA.fullmatch(number) or _MAYBE_THOUSANDS.fullmatch(number):
                    continue
                if number.lstrip("+-").startswith("0,"):
                    return set(section.names)
                found.add(column)
    return found


def _value(cell: str, decimal_comma: bool) -> Any:
    """What could be read two ways, such as 1,234 alone, stays text, and no gate takes text for a number."""
    if cell.lower() in _WORDS:
        return _WORDS[cell.lower()]
    number = cell.replace("−", "-")
    if decimal_comma and "," in number:
        number = number.replace(",", ".")
    elif decimal_comma and _MAYBE_THOUSANDS.fullmatch(number):
        return cell
    value = yaml_text.scalar(number)
    return cell if isinstance(value, str) else value
