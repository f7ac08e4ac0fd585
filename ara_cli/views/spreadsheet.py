"""Rows as CSV in which no text is read as a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from ara_cli.text import harmless

_STARTS_A_FORMULA = ("=", "+", "-", "@")


def as_csv(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    """Numbers keep all their digits, and None is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, str):
        return value
    text = harmless(value)
    return f"'{text}" if text.lstrip().startswith(_STARTS_A_FORMULA) else text
