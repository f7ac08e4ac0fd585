"""Read a corpus of pairs (TSV, or two aligned files) or of English sentences (those, or plain text)."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from ara_cli import probe
from treeheap.data.files import first_rows, lines, note_dropped, suffix
from treeheap.data.table import rows, table

Pair = tuple[str, str]

HAN = re.compile("[\u3400-\u9fff]")
HEADINGS = {"en", "eng", "english", "source", "src", "sentence", "text", "英文", "英语"}


def read_pairs(path: Path) -> list[Pair]:
    """The distinct (English, Chinese) pairs of a TSV file, or of `x.en` and `x.zh` given either."""
    sample: list[tuple[str, ...]]
    if suffix(path) in (".en", ".zh"):
        english = _side(path, "en")
        chinese = _side(path, "zh")
        found = _aligned(english, chinese)
        name = english.name
        sample = list(zip(first_rows(lines(english)), first_rows(lines(chinese)), strict=False))
    else:
        found = table(path)
        name = f"column 1 of {path.name}"
        sample = [tuple(row.split("\t")) for row in first_rows(rows(path))]
        _require_columns(sample, path.name)
        _require_sentences_first(sample, path.name)
    _require_english([row[0] for row in sample], name)
    is_chinese = _mostly(HAN.search("".join(row[1:2])) for row in sample)
    if sample and not is_chinese:
        probe.note("The corpus's second language is not Chinese.")
    return [(row[0], row[1]) for row in _usable(found, 2, is_chinese)]


def read_english(path: Path) -> list[str]:
    """The distinct English sentences of a plain text file, of a TSV file's first column, or of `x.en` given either."""
    path = _side(path, "en") if suffix(path) == ".zh" else path
    sample = first_rows(rows(path))
    if _mostly("\t" in row.strip() for row in sample):
        cells = [tuple(row.split("\t")) for row in sample]
        _require_sentences_first(cells, path.name)
        _require_english([row[0] for row in cells], f"column 1 of {path.name}")
        # A row that lacks the other columns is a title or a remark.
        found = (row[:1] if any(row[1:]) else [] for row in table(path))
    else:
        _require_english(sample, path.name)
        found = ([line] for line in lines(path))
    return [row[0] for row in _usable(found, 1, is_chinese=False)]


def _usable(found: Iterable[list[str]], columns: int, is_chinese: bool) -> list[tuple[str, ...]]:
    kept: dict[tuple[str, ...], None] = {}
    dropped: Counter[str] = Counter()
    for row in found:
        cells = tuple(unicodedata.normalize("NFC", " ".join(cell.split())) for cell in row[:columns])
        if len(cells) < columns or not all(cells):
            dropped["blank or incomplete"] += 1
        elif not kept and cells[0].casefold() in HEADINGS:
            dropped["header"] += 1
        elif is_chinese and not HAN.search(cells[1]):
            dropped["with no Chinese on the Chinese side"] += 1
        elif any("\ufffd" in cell for cell in cells):
            dropped["with a damaged character (U+FFFD)"] += 1
        elif cells in kept:
            dropped["repeated"] += 1
        else:
            kept[cells] = None
    note_dropped(dropped, len(kept) + dropped.total(), "rows")
    return list(kept)


def _aligned(english: Path, chinese: Path) -> Iterator[list[str]]:
    for pair in zip_longest(lines(english), lines(chinese)):
        row = [side or "" for side in pair]
        if None in pair and "".join(row).strip():  # blank lines at one file's end shift nothing
            counts = [sum(1 for _ in lines(path)) for path in (english, chinese)]
            probe.refuse(
                f"{english.name} has {counts[0]:,} lines and {chinese.name} has {counts[1]:,}. "
                "Line n of one has to translate line n of the other: add or remove the lines that differ."
            )
        yield row


def _side(path: Path, language: str) -> Path:
    """`x.zh.gz` for `x.en.gz`, and `X.ZH` for `X.EN`."""
    name = re.sub(r"(?i)(en|zh)(?=(\.gz)?$)", lambda old: language.upper() if old[0].isupper() else language, path.name)
    if path.exists() and not path.with_name(name).exists():
        probe.refuse(f"{path.name} is one of two aligned files, and {name} is missing. Put it in the same folder.")
    return path.with_name(name)


def _mostly(findings: Iterable[object]) -> bool:
    found = Counter(map(bool, findings))
    return found[True] > found[False]


def _require_columns(sample: list[tuple[str, ...]], name: str) -> None:
    if _mostly(single := [not "".join(row[1:]).strip() for row in sample]):
        probe.refuse(
            f"{name}: {sum(single):,} of the first {len(sample):,} rows have no second column. Separate English and "
            "Chinese by a tab (not by a comma, a semicolon or spaces), or give two aligned files, x.en and x.zh."
        )
    columns = range(max(map(len, sample), default=0))
    chinese = [n + 1 for n in columns if _mostly(HAN.search("".join(row[n : n + 1])) for row in sample)]
    if chinese and 2 not in chinese:
        fix = "Swap the two columns" if chinese[0] == 1 else "Remove or move the other columns"
        probe.refuse(f"{name} has its Chinese in column {chinese[0]}. {fix}: English comes first, Chinese second.")


def _require_sentences_first(sample: list[tuple[str, ...]], name: str) -> None:
    """Refuse a first column of ids or credits, which has letters too, when a later one reads like English prose."""
    texts = [" ".join(column) for column in zip_longest(*sample, fillvalue="")]
    prose = [
        len(re.findall("[A-Za-z ]", text)) / max(len(text), 1) if len(text.split()) > 2 * len(sample) else 0
        for text in texts
    ]
    if prose and prose[0] < 0.75 and max(prose) > 0.85:
        column = prose.index(max(prose)) + 1
        probe.refuse(f"{name} has its English sentences in column {column}. Make that the first column.")


def _require_english(cells: list[str], name: str) -> None:
    if _mostly(wrong := [HAN.search(cell) is not None for cell in cells]):
        probe.refuse(
            f"English is expected in {name}, but {sum(wrong):,} of the first {len(cells):,} rows hold Chinese there. "
            "If the two languages are swapped, swap them back; if they share a line, put a tab between them."
        )
    if _mostly(wrong := [not any(map(str.isalpha, cell)) for cell in cells]):
        probe.refuse(
            f"English is expected in {name}, but {sum(wrong):,} of the first {len(cells):,} rows hold no word there. "
            "Put the sentences first, before any column of numbers."
        )
