"""The cells of a TSV file, whether a spreadsheet has quoted them or its quotation marks are the sentences' own."""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from treeheap.data.files import lines


def table(path: Path) -> Iterator[list[str]]:
    """Each row's cells. A row is a line and quotation marks are text, unless the whole file is a spreadsheet's."""
    if _is_spreadsheet(path):
        return _spreadsheet_rows(path)
    return (line.split("\t") for line in lines(path))


def _spreadsheet_rows(path: Path) -> Iterator[list[str]]:
    return csv.reader((line + "\n" for line in lines(path)), "excel-tab", strict=True)


def _is_spreadsheet(path: Path) -> bool:
    """Whether all of the file follows a spreadsheet's quoting.

    A stray quotation mark may follow it too, by swallowing the rows up to the next one. Then a cell holds their tabs,
    or the row that spans them is wider than the others.
    """
    widths: Counter[int] = Counter()
    widths_over_lines = set()
    try:
        for row in _spreadsheet_rows(path):
            text = "".join(row)
            if "\t" in text:
                return False
            if "\n" in text:
                widths_over_lines.add(len(row))
            if text:
                widths[len(row)] += 1
    except csv.Error:
        return False
    return widths_over_lines <= {width for width, _ in widths.most_common(1)}
