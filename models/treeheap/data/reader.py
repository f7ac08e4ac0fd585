"""Read a corpus of pairs (TSV, or two aligned files) or of English sentences (those, or plain text)."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from treeheap.data.files import kind, lines, note_dropped

Pair = tuple[str, str]

HAN = re.compile("[\u3400-\u9fff]")
LATIN = re.compile("[A-Za-z]")
SAMPLE = 1000  # the rows that decide what a file's columns hold


def read_pairs(path: Path) -> list[Pair]:
    """The distinct (English, Chinese) pairs of a TSV file, or of `x.en` and `x.zh` given either."""
    rows = _aligned(path) if kind(path) in (".en", ".zh") else (line.split("\t") for line in lines(path))
    return [(row[0], row[1]) for row in _usable(rows, 2)]


def read_english(path: Path) -> list[str]:
    """The distinct English sentences of any corpus file: its first column, or its lines."""
    rows = (line.split("\t") for line in lines(path))
    return [row[0] for row in _usable(rows, 1)]


def _usable(rows: Iterable[list[str]], columns: int) -> list[tuple[str, ...]]:
    kept: dict[tuple[str, ...], None] = {}
    dropped: Counter[str] = Counter()
    for row in rows:
        cells = tuple(" ".join(cell.split()) for cell in row[:columns])
        if len(cells) < columns or not all(cells):
            dropped["blank"] += 1
        elif cells in kept:
            dropped["repeated"] += 1
        else:
            kept[cells] = None
    note_dropped(dropped, len(kept) + dropped.total(), "rows")
    return list(kept)


def _aligned(path: Path) -> Iterator[list[str]]:
    english, chinese = path.with_suffix(".en"), path.with_suffix(".zh")
    for pair in zip(lines(english), lines(chinese), strict=True):
        yield list(pair)
