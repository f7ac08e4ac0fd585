"""Reading a metrics file: JSON or YAML, or each column's last value of CSV or JSON Lines."""

import csv
import io
import json
import re
from collections import Counter
from typing import Any

from ara_cli.errors import AraError
from ara_cli.schema import limits
from ara_cli.store import yaml_text

_TOO_DEEP = f"is nested deeper than the limit of {limits.NESTING} levels"
_CELLS = {"nan": float("nan"), "inf": float("inf"), "infinity": float("inf"), "-inf": float("-inf")}
_CELLS |= {"-infinity": float("-inf"), "true": True, "false": False}


def read_metrics(data: bytes, suffix: str, name: str) -> dict[str, Any]:
    """The metrics as plain data. An error names the line and never quotes it, since it goes into the record."""
    if len(data) > limits.METRICS_BYTES:
        raise AraError(f"{name} is over the limit of {limits.METRICS_BYTES // 10**6} MB")
    if not data.strip():
        raise AraError(f"{name} is empty")
    try:
        if suffix in (".yaml", ".yml"):
            metrics = yaml_text.load(data, name, limits.METRICS_BYTES)
        elif suffix in (".csv", ".tsv"):
            metrics = _table(data.decode("utf-8-sig"), name)
        elif suffix in (".jsonl", ".ndjson"):
            metrics = {}
            for number, line in enumerate(io.StringIO(data.decode("utf-8-sig"), newline=None), 1):
                metrics |= _object(line.strip(), name, number) if line.strip() else {}
        else:
            metrics = _object(data.decode("utf-8-sig"), name, 1)
    except UnicodeDecodeError:
        raise AraError(f"{name} is not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise AraError(f"{name} {_TOO_DEEP}") from None
    except csv.Error as error:
        raise AraError(f"{name} is not a table: {error}") from None
    if not isinstance(metrics, dict):
        raise AraError(f"{name} must hold names with their values")
    return dict(_checked(metrics, name, 1))


def _checked(value: Any, name: str, depth: int) -> Any:
    """The value, within the limit on nesting, and without the lone surrogates that JSON allows and YAML does not."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if not isinstance(value, dict | list):
        return value
    if depth > limits.NESTING:
        raise AraError(f"{name} {_TOO_DEEP}")
    if isinstance(value, list):
        return [_checked(item, name, depth + 1) for item in value]
    return {_checked(key, name, depth): _checked(item, name, depth + 1) for key, item in value.items()}


def _object(text: str, name: str, first_line: int) -> dict[str, Any]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise AraError(f"{name} has a key twice in one object, so its value is in doubt")
        return found

    try:
        found = json.loads(text, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        advice = "; JSON has double quotes, and no comments, code fences or trailing commas"
        if error.msg == "Extra data":
            advice = "; name a file of JSON Lines .jsonl"
        raise AraError(f"{name}:{first_line + error.lineno - 1}: not valid JSON: {error.msg}{advice}") from None
    except ValueError:
        raise AraError(f"{name} has a number of thousands of digits") from None
    if not isinstance(found, dict):
        raise AraError(f'{name}:{first_line}: must be a JSON object, such as {{"accuracy": 0.9}}')
    return found


def _table(text: str, name: str) -> dict[str, Any]:
    delimiter = _delimiter(text)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    cleaned = ([cell.strip() for cell in row] for row in reader)
    rows = [(reader.line_num, row) for row in cleaned if any(row) and not row[0].startswith(("# ", "sep=", "```"))]
    if len(rows) < 2:
        raise AraError(f"{name} needs a row of names and a row of values")
    start = _header([row for _, row in rows[:50]])
    header = rows[start][1]
    if len(set(filter(None, header))) < len(list(filter(None, header))):
        raise AraError(f"{name}:{rows[start][0]}: two columns have one name")
    last: dict[str, str] = {}
    lapsed: set[str] = set()  # columns that every row filled until the last rows of the same kind left them empty
    filled: Counter[str] = Counter()
    count = 0
    for line, row in rows[start + 1 :]:
        if any(row[len(header) :]):
            raise AraError(f"{name}:{line}: the row has more cells than the header; quote a value with a {delimiter!r}")
        if row == header:
            continue
        cells = {column: cell for column, cell in zip(header, row, strict=False) if column and cell}
        if cells.keys() <= last.keys():
            lapsed = (lapsed | {column for column in last if filled[column] == count >= 3}) - cells.keys()
        else:
            lapsed -= cells.keys()
        last |= cells
        filled.update(cells.keys())
        count += 1
    commas = any(
        re.fullmatch(r"[-+]?(0,\d+|\d+,(\d\d?|\d{4,}))([eE].*)?", c) for _, row in rows for c in row if "," in c
    )
    # That is how pandas writes the NaN of a run that diverged, so no earlier value may stand in.
    return {column: None if column in lapsed else _cell(cell, commas) for column, cell in last.items()}


def _delimiter(text: str) -> str:
    """The one that the header and the last row share. Commas come last, since they may be decimal."""
    lines = [re.sub(r'"[^"]*"', "", line) for line in text[:20_000].splitlines()[:50] if line.strip()]
    shared = (each for each in "\t;|" if sum(each in line.strip(" ") for line in lines) > max(1, len(lines) / 2))
    return next(shared, ",")


def _header(rows: list[list[str]]) -> int:
    """The first row of names as wide as the table, bar an unnamed index column. Rows above it are titles."""
    widths = [sum(map(bool, row)) for row in rows]
    numeric = [any(not isinstance(_cell(cell, True), str) for cell in row if cell) for row in rows]
    first_values = next((i for i, found in enumerate(numeric) if found and widths[i] >= max(widths) / 2), 1)
    above = range(max(first_values, 1))
    widest = max(widths[i] for i in above)
    candidates = [i for i in above if widths[i] == widest]
    return candidates[-1] if widest == 1 else candidates[0]


def _cell(text: str, decimal_commas: bool) -> Any:
    """A cell's value. What could be read two ways, such as 1,234, stays text, and no gate takes text for a number."""
    if text.lower() in _CELLS:
        return _CELLS[text.lower()]
    number = text.replace("−", "-")
    if decimal_commas:
        if re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3}", number):
            return text
        number = number.replace(",", ".")
    value = yaml_text.scalar(number)
    return text if isinstance(value, str) else value
