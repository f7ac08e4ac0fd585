"""Printing: Rich on a terminal; in a pipe, plain aligned lines that are never wrapped or cut."""

import sys
import unicodedata
from collections.abc import Collection, Sequence
from functools import cache
from typing import TYPE_CHECKING

from ara_cli.text import harmless

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

Span = str | tuple[str, str]  # text, with its style if it has one. Text is never read as markup.
Cell = Span | list[Span]

_STYLES = {
    **dict.fromkeys(("supported", "pass"), "green"),
    **dict.fromkeys(("refuted", "fail"), "red"),
    **dict.fromkeys(("inconclusive", "undecided", "stale"), "yellow"),
    "invalid": "magenta",
    "open": "cyan",
}
_RICH_ROWS = 300  # Rich takes a millisecond a row, and nobody reads more than this on a screen


def state(word: str) -> Span:
    """A status or an outcome, in its colour."""
    return word, f"bold {_STYLES.get(word, '')}".strip()


def line(*spans: Span, indent: int = 0) -> None:
    """A paragraph."""
    if sys.stdout.isatty():
        from rich.padding import Padding

        _console().print(Padding(_text([*spans]), (0, 0, 0, indent), expand=False))
    else:
        print(" " * indent + _plain([*spans]))


def heading(text: str) -> None:
    line()
    line((text, "bold"))


def table(
    header: Sequence[str] | None, rows: Sequence[Sequence[Cell]], whole: Collection[int] = (), indent: int = 0
) -> None:
    """Columns in `whole` never wrap. Columns that are empty in every row are left out."""
    used = [index for index in range(len(rows[0]) if rows else 0) if any(_plain(row[index]) for row in rows)]
    widths = {index: max(_width(_plain(row[index])) for row in [*rows, *filter(None, [header])]) for index in used}
    if not sys.stdout.isatty() or len(rows) > _RICH_ROWS:
        for row in [*filter(None, [header]), *rows]:
            cells = [(" ".join(_plain(row[index]).splitlines()), widths[index]) for index in used]
            print(" " * indent + "  ".join(text + " " * (width - _width(text)) for text, width in cells).rstrip())
        return
    from rich import box
    from rich.padding import Padding
    from rich.table import Table

    grid = Table(box=box.SIMPLE_HEAD if header else None, show_header=bool(header), show_edge=False, pad_edge=False)
    grid.collapse_padding = bool(header)
    for index in used:
        fixed = index in whole
        grid.add_column(
            _text(header[index]) if header else "",
            no_wrap=fixed,
            overflow="fold",
            min_width=widths[index] if fixed else None,
        )
    for row in rows:
        grid.add_row(*(_text(row[index]) for index in used))
    _console().print(Padding(grid, (0, 0, 0, indent), expand=False), crop=False)


def columns() -> int:
    """The terminal's width; a pipe has no limit."""
    return _console().width if sys.stdout.isatty() else sys.maxsize


@cache
def _console() -> "Console":
    from rich.console import Console

    return Console(highlight=False, markup=False, emoji=False)


def _spans(cell: Cell) -> list[tuple[str, str]]:
    spans = cell if isinstance(cell, list) else [cell]
    return [(harmless(span), "") if isinstance(span, str) else (harmless(span[0]), span[1]) for span in spans]


def _plain(cell: Cell) -> str:
    return harmless(cell) if isinstance(cell, str) else "".join(text for text, _ in _spans(cell))


def _text(cell: Cell) -> "Text":
    from rich.text import Text

    return Text.assemble(*_spans(cell))


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)
