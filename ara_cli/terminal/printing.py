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
_MOST_PADDING = 64  # in a pipe, a longer cell does not widen its column for all the other rows


def state(word: str) -> Span:
    """A status or an outcome, in its colour."""
    return word, f"bold {_STYLES.get(word, '')}".strip()


def line(*spans: Span, indent: int = 0) -> None:
    """A paragraph, or without any text, an empty line."""
    if spans and sys.stdout.isatty():
        from rich.padding import Padding

        _console().print(Padding(_text([*spans]), (0, 0, 0, indent), expand=False))
    else:
        print(" " * indent + plain_text([*spans]))


def heading(text: str) -> None:
    line()
    line((text, "bold"))


def table(
    header: Sequence[str] | None, rows: Sequence[Sequence[Cell]], whole: Collection[int] = (), indent: int = 0
) -> None:
    """Columns in `whole` never wrap. Columns that are empty in every row are left out."""
    if not rows:
        return
    texts = [[plain_text(cell) for cell in row] for row in rows]
    used = [index for index in range(len(rows[0])) if any(row[index] for row in texts)]
    if header:
        texts.insert(0, list(map(harmless, header)))
    if not is_for_a_screen(len(rows)):
        _print_aligned([[" ".join(row[index].splitlines()) for index in used] for row in texts], indent)
        return
    widths = {index: max(width(row[index]) for row in texts) for index in used}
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


def is_for_a_screen(rows: int) -> bool:
    """Whether so many rows are laid out for a terminal, and not as plain lines."""
    return sys.stdout.isatty() and rows <= _RICH_ROWS


def width(text: str) -> int:
    """How many of a terminal's columns a line takes."""
    if text.isascii():
        return len(text)
    return len(text) + sum(unicodedata.east_asian_width(character) in "WF" for character in text)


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


def plain_text(cell: Cell) -> str:
    """A cell without its styles."""
    return harmless(cell) if isinstance(cell, str) else "".join(text for text, _ in _spans(cell))


def _text(cell: Cell) -> "Text":
    from rich.text import Text

    return Text.assemble(*_spans(cell))


def _print_aligned(rows: list[list[str]], indent: int) -> None:
    sizes = [list(map(width, row)) for row in rows]
    widths = [max((size for size in column if size <= _MOST_PADDING), default=0) for column in zip(*sizes, strict=True)]
    lines = []
    for row, own_sizes in zip(rows, sizes, strict=True):
        cells = [text + " " * (wanted - size) for text, size, wanted in zip(row, own_sizes, widths, strict=True)]
        lines.append((" " * indent + "  ".join(cells)).rstrip())
    print("\n".join(lines))
