"""Reading a table with a row for each test item. Rows are streamed, and only numbers and keys' hashes are held."""

import csv
import hashlib
import json
import math
from array import array
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from ara_cli.errors import AraError, suggest
from ara_cli.judge.gate_reads import dotted
from ara_cli.judge.metrics import flatten, is_number, metric
from ara_cli.schema.items import MOST_ITEMS, Items, pack

_LONGEST_CELL = 2**31 - 1
_WORDS = {"true": 1.0, "false": 0.0, "": math.nan, "none": math.nan, "null": math.nan, "na": math.nan}

Row = tuple[int, dict[str, Any]]  # the number of its line, and its cells by column


def read_items(path: Path, name: str, key: str | None, columns: set[str]) -> Items:
    """The given columns of a JSON Lines or CSV file, in the order of their keys' hashes. No key: by row number.

    An `AraError` calls the file `name`. It goes into the record, so it gives a line's number and never its content.
    """
    try:
        with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            places, numbers = _collect(_rows(file, name), name, key, columns)
    except OSError as error:
        raise AraError(f"{name} cannot be read: {error.strerror}") from None
    if not places:
        raise AraError(f"{name} has no items")
    keys = sorted(places)
    order = [places[hashed] for hashed in keys]
    packed = {column: pack(array("d", map(numbers[column].__getitem__, order))) for column in sorted(columns)}
    return Items(count=len(keys), keys=hashlib.sha256(b"".join(keys)).hexdigest(), columns=packed)


def _collect(
    rows: Iterator[Row], name: str, key: str | None, columns: set[str]
) -> tuple[dict[bytes, int], dict[str, "array[float]"]]:
    """Each item's place by the hash of its key, and each column's numbers by place."""
    places: dict[bytes, int] = {}
    numbers = {column: array("d") for column in sorted(columns)}
    for place, (line, row) in enumerate(rows):
        if place == MOST_ITEMS:
            raise AraError(f"{name} has more than the limit of {MOST_ITEMS:,} items")
        identity = _cell(row, key, name, line) if key else place
        if identity is None or identity == "":
            raise AraError(f"{name}:{line}: the item's {key} is empty")
        if places.setdefault(_hashed(identity), place) != place:
            raise AraError(f"{name}:{line}: an earlier item has the same {key}; run.item_key must tell items apart")
        for column, values in numbers.items():
            try:
                values.append(_number(_cell(row, column, name, line)))
            except (ValueError, TypeError, OverflowError):
                raise AraError(f"{name}:{line}: {column} is not a number, true or false") from None
    return places, numbers


def _hashed(identity: Any) -> bytes:
    """The key 7 of a JSON file is the key "7" of a CSV file."""
    text = str(identity) if isinstance(identity, str | int) else json.dumps(identity, sort_keys=True)
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:16]


def _cell(row: dict[str, Any], column: str, name: str, line: int) -> Any:
    if column in row:
        return row[column]
    path = tuple(int(part) if part.removeprefix("-").isdecimal() else part for part in column.split("."))
    try:
        return metric(row, path)
    except KeyError:
        known = (dotted(path) for path, _ in flatten(row))
        hint = suggest(column, known, "It has").removesuffix(".")
        raise AraError(f"{name}:{line}: the item has no {column}. {hint}") from None


def _number(cell: Any) -> float:
    """True is 1 and false is 0. An empty cell or a null is how most writers spell a NaN."""
    if cell is None:
        return math.nan
    if isinstance(cell, bool) or is_number(cell):
        return float(cell)
    if not isinstance(cell, str):
        raise TypeError(type(cell))
    word = cell.strip().lower()
    return _WORDS[word] if word in _WORDS else float(word)


def _rows(file: TextIO, name: str) -> Iterator[Row]:
    """The first character tells JSON Lines from CSV, whatever the file is called."""
    blank_lines = 0
    for first in file:
        if first.strip():
            break
        blank_lines += 1
    else:
        return iter(())
    lines = chain(["\n"] * blank_lines, [first], file)
    if first.lstrip().startswith("["):
        raise AraError(f"{name} is one JSON list; write JSON Lines, with one item on each line")
    if first.lstrip().startswith("{"):
        return _json_rows(lines, name)
    return _table_rows(lines, max(",\t;", key=first.count), name)


def _json_rows(lines: Iterator[str], name: str) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise AraError(f"{name}:{number}: not a whole JSON object; write one item on each line")
        yield number, row


def _table_rows(lines: Iterator[str], separator: str, name: str) -> Iterator[Row]:
    # A cell may hold a model's whole answer, and the csv module has only this one setting for all its readers.
    csv.field_size_limit(_LONGEST_CELL)
    reader = csv.reader(lines, delimiter=separator, strict=True)
    rows = filter(None, reader)
    try:
        header = [column.strip() for column in next(rows)]
        named = list(filter(None, header))
        if len(set(named)) < len(named):
            raise AraError(f"{name}:{reader.line_num}: two columns have one name")
        for cells in rows:
            if len(cells) != len(header):
                raise AraError(f"{name}:{reader.line_num}: the row has {len(cells)} cells, the header {len(header)}")
            yield reader.line_num, dict(zip(header, cells, strict=True))
    except csv.Error:
        raise AraError(f"{name}:{reader.line_num}: a quotation mark is misplaced or never closed") from None
