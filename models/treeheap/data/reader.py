"""Read a corpus of pairs (TSV, or two aligned files) or of English sentences (those, or plain text).

A file that is plainly of another form is refused. No row is dropped for the script or the language that it is in.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, zip_longest
from pathlib import Path

from ara_cli import probe
from treeheap.data.files import lines, note_dropped, suffix
from treeheap.data.table import table

Pair = tuple[str, str]
Row = list[str]

SAMPLE = 1000  # the first rows, which decide whether a file has the right form
HAN = re.compile("[\u3400-\u9fff]")
KANA = re.compile("[\u3041-\u30fa]")
HEADINGS = {"en", "eng", "english", "source", "src", "英文", "英语"}


def read_pairs(path: Path) -> list[Pair]:
    """The distinct (English, translation) pairs of a TSV file, or of `x.en` and `x.zh` given either."""
    if suffix(path) in (".en", ".zh"):
        english = _side(path, "en")
        translations = _side(path, "zh")
        _require_english(_sample([line] for line in lines(english)), english.name)
        rows = _aligned(english, translations)
    else:
        sample = _sample(table(path))
        _require_two_columns(sample, path.name)
        _require_english(sample, f"column 1 of {path.name}")
        rows = table(path)
    pairs = [(cells[0], cells[1]) for cells in _usable(rows, columns=2)]
    if _most(_sample([translation] for _, translation in pairs), lambda row: not _is_chinese(row[0])):
        probe.note("The corpus's second language is not Chinese.")
    return pairs


def read_english(path: Path) -> list[str]:
    """The distinct English sentences of a plain text file, of a TSV file's first column, or of `x.en` given either."""
    if suffix(path) == ".zh":
        path = _side(path, "en")
    sample = _sample(table(path))
    if _most(sample, _has_second_column):
        _require_english(sample, f"column 1 of {path.name}")
        rows = (row if _has_second_column(row) else [] for row in table(path))  # the others are titles or remarks
    else:
        _require_english(sample, path.name)
        rows = ([line] for line in lines(path))
    return [cells[0] for cells in _usable(rows, columns=1)]


def normalised(text: str) -> str:
    """The text as a model is shown it: in Unicode form NFC, with one space for each run of white space."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _usable(rows: Iterable[Row], columns: int) -> list[tuple[str, ...]]:
    """The first `columns` cells of the distinct, whole rows. A note counts the others by reason."""
    kept: dict[tuple[str, ...], None] = {}
    dropped: Counter[str] = Counter()
    for row in rows:
        cells = tuple(normalised(cell) for cell in row[:columns])
        if len(cells) < columns or not all(cells):
            dropped["blank or incomplete"] += 1
        elif not kept and cells[0].casefold() in HEADINGS:
            dropped["header"] += 1
        elif any("\ufffd" in cell for cell in cells):
            dropped["with a damaged character (U+FFFD)"] += 1
        elif cells in kept:
            dropped["repeated"] += 1
        else:
            kept[cells] = None
    note_dropped(dropped, len(kept) + dropped.total(), "rows")
    return list(kept)


def _aligned(english: Path, translations: Path) -> Iterator[Row]:
    for pair in zip_longest(lines(english), lines(translations)):
        row = [side or "" for side in pair]
        if None in pair and "".join(row).strip():  # blank lines at one file's end shift nothing
            counts = [sum(1 for _ in lines(path)) for path in (english, translations)]
            probe.refuse(
                f"{english.name} has {counts[0]:,} lines and {translations.name} has {counts[1]:,}. "
                "Line n of one has to translate line n of the other: add or remove the lines that differ."
            )
        yield row


def _side(path: Path, language: str) -> Path:
    """`x.zh.gz` for `x.en.gz`, and `X.ZH` for `X.EN`."""
    name = re.sub(r"(?i)(en|zh)(?=(\.gz)?$)", lambda old: language.upper() if old[0].isupper() else language, path.name)
    if path.exists() and not path.with_name(name).exists():
        probe.refuse(f"{path.name} is one of two aligned files, and {name} is missing. Put it in the same folder.")
    return path.with_name(name)


def _sample(rows: Iterable[Row]) -> list[Row]:
    """The first `SAMPLE` rows that are not blank."""
    return list(islice((row for row in rows if "".join(row).strip()), SAMPLE))


def _most(sample: list[Row], test: Callable[[Row], object]) -> int:
    """How many rows pass the test, if more than half do; otherwise 0."""
    count = sum(1 for row in sample if test(row))
    return count if 2 * count > len(sample) else 0


def _has_second_column(row: Row) -> bool:
    return bool("".join(row[1:]).strip())


def _is_chinese(text: str) -> bool:
    """Japanese uses the same characters, but hardly ever without kana."""
    return HAN.search(text) is not None and KANA.search(text) is None


def _require_two_columns(sample: list[Row], name: str) -> None:
    count = _most(sample, lambda row: not _has_second_column(row))
    if count:
        probe.refuse(
            f"{name}: {count:,} of the first {len(sample):,} rows have no second column. Separate the two languages "
            "by a tab (not by a comma, a semicolon or spaces), or give two aligned files, x.en and x.zh."
        )


def _require_english(sample: list[Row], name: str) -> None:
    count = _most(sample, lambda row: HAN.search(row[0]))
    if count:
        probe.refuse(
            f"English is expected in {name}, but {count:,} of the first {len(sample):,} rows hold Chinese there. "
            "If the two languages are swapped, swap them back; if they share a line, put a tab between them."
        )
    count = _most(sample, lambda row: not any(map(str.isalpha, row[0])))
    if count:
        probe.refuse(
            f"English is expected in {name}, but {count:,} of the first {len(sample):,} rows hold no word there. "
            "Put the sentences first, before any column of numbers."
        )
