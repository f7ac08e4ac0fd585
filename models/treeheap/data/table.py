"""The cells of a TSV file, whether a spreadsheet has quoted them or its quotation marks are the sentences' own."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import mode

from treeheap.data.files import first_rows, lines

QUOTED = re.compile('(?<![^\t])"(?:[^"]|"")*"(?![^\t])')  # a whole cell
_PIECE = '(?:[^"\t]|"")*'  # one line of a quoted cell
OPENS = re.compile(f'(?<![^\t])"{_PIECE}$')
GOES_ON = re.compile(f"{_PIECE}$")
CLOSES = re.compile(f'{_PIECE}"(\t|$)')


def table(path: Path) -> Iterator[list[str]]:
    """Each row's cells. Quotation marks are text, unless all of them stand where a spreadsheet puts its own.

    A cell with a line break loses them in any case, since cells that are pasted from a spreadsheet have no others.
    """
    quoted = all(QUOTED.fullmatch(cell) for row in rows(path) if '"' in row for cell in row.split("\t") if '"' in cell)
    for row in rows(path):
        yield [
            cell[1:-1].replace('""', '"') if "\n" in cell or (quoted and '"' in cell) else cell
            for cell in row.split("\t")
        ]


def rows(path: Path) -> Iterator[str]:
    """Each row as text. It spans several lines where a quoted cell does, and its only tabs are between cells.

    `csv` would let one stray quotation mark swallow the rows up to the next. Here the table's width tells the two
    apart: lines that are rows of their own hold too many tabs to be one.
    """
    tabs = _usual_tabs(path)
    held: list[str] = []  # the lines since a cell was left open
    for line in lines(path):
        if held and GOES_ON.match(line):
            held.append(line)
            continue
        if held and CLOSES.match(line) and _are_one_row(held[0], line, tabs):
            line = "\n".join([*held, line])
            held = []
        yield from held
        held = [line] if '"' in line and OPENS.search(line) else []
        if not held:
            yield _without_inner_tabs(line, tabs) if '"' in line else line
    yield from held


def _usual_tabs(path: Path) -> int | None:
    """The tabs in most of the first lines that leave no quotation open; None if there are no such lines."""
    first = [line.split("\t") for line in first_rows(lines(path))]
    counts = [len(cells) - 1 for cells in first if cells[1:] and all(cell.count('"') % 2 == 0 for cell in cells)]
    return mode(counts) if counts else None


def _are_one_row(first: str, last: str, tabs: int | None) -> bool:
    counts = first.count("\t"), last.count("\t")
    return 0 in counts or tabs is None or sum(counts) <= tabs


def _without_inner_tabs(row: str, tabs: int | None) -> str:
    """Make a line break of each tab in a quoted cell, if that gives the row the table's width."""
    mended = QUOTED.sub(lambda cell: cell[0].replace("\t", "\n"), row)
    return mended if mended.count("\t") == tabs else row
