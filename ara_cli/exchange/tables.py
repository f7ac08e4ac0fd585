"""Telling what the rows of a table are: claims, more about claims, or neither."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ara_cli.exchange.blocks import Block, cells
from ara_cli.exchange.fields import Field, Written
from ara_cli.exchange.folder import Folder, Place
from ara_cli.exchange.vocabulary import bare, ids_in, is_claim_id, is_id, role, split_heading

_COLUMNS = 100  # headings beyond these go unread; their cells are kept by number


@dataclass
class Row:
    """A row under its header. With no `claim`, it is about none."""

    place: Place
    source: str
    claim: Written | None = None
    states: bool = False  # it makes a claim, rather than adding to one that is made elsewhere


class Tables:
    """Reads tables in order, since rows after an empty line go on under the last header."""

    def __init__(self, folder: Folder, file: str) -> None:
        self.folder, self.file = folder, file
        self.header: list[str] = []

    def rows(self, block: Block) -> Iterator[Row]:
        """The rows that hold text, headers aside."""
        for offset, line in enumerate(block.lines):
            if not line.strip("|:-= \t") or _is_rule(line):
                continue
            place, row = Place(self.file, block.line + offset), cells(line)
            ruled = any(map(_is_rule, block.lines[offset + 1 : offset + 2]))
            if not any(map(is_claim_id, map(bare, row[:1]))) and (ruled or _is_header(row)):
                self.header = [bare(cell) for cell in row[:_COLUMNS]]
            else:
                yield self._row(place, line)

    def _row(self, place: Place, line: str) -> Row:
        row = cells(line, len(self.header))
        keys = [*self.header, *[""] * (len(row) - len(self.header))]
        roles = [role(key) for key in keys]
        if (column := _id_column(row, roles)) is None:
            return Row(place, line)
        if surplus := any(row[len(self.header) :]):
            keys = [key or f"Column {index}" for index, key in enumerate(keys, 1)]
        name = bare(row[column])
        ids, title = split_heading(name) if not is_id(name) else ([name], "")
        if roles[column] == "id" and (title or not ids):
            ids, title = [name], ""
        fields = [
            Field(key or f"Column {index + 1}", place, [cell])
            for index, (key, cell) in enumerate(zip(keys, row, strict=False))
            if index != column and cell
        ]
        claim = Written(ids, title, place, fields, in_table=True)
        if len(several := ids_in(name)) > 1 and re.search("[,，、;–]", name) and not claim.first("statement", "claim"):
            return Row(place, line, Written(several, "", place, fields, in_table=True))
        states = _states(claim, {each for index, each in enumerate(roles) if index != column})
        if states and surplus:
            self.folder.problem(
                place,
                f"this row has {len(row)} cells under {len(self.header)} headings, so its text may be in the wrong "
                "columns. Write a pipe sign inside a cell as \\|.",
            )
        claim.ids = ids if states else ids[:1]
        return Row(place, line, claim, states)


def _is_rule(line: str) -> bool:
    return bool(re.fullmatch(r"[|:\s–—-]+", line) and re.search(r"[–—-]", line) and not re.search(r"\|\s*\|", line))


def _is_header(row: list[str]) -> bool:
    """A header without its rule, or under a title row, is known by its words."""
    known = [role(cell) for cell in row if len(cell) < 40]
    return sum(map(bool, known)) > 1 and bool({"id", "claim"} & set(known)) and not any(is_id(bare(c)) for c in row)


def _id_column(row: list[str], roles: list[str | None]) -> int | None:
    """The cell that holds the row's own id. A claim's id further right, as in a map of files, is only a mention."""
    names = [bare(cell) for cell in row]
    headed = [index for index, name in enumerate(names) if roles[index] == "id" and name]
    first = next((index for index, name in enumerate(names) if name and not name.isdigit()), 0)
    if roles[first] == "status":
        first = min(first + 1, len(names) - 1)
    ids, title = split_heading(names[first])
    opens = bool(ids) and (is_claim_id(ids[0]) or (not title and roles[first] == "claim"))
    return next(iter([*(index for index in headed if is_id(names[index])), *[first] * opens, *headed]), None)


def _states(claim: Written, roles: set[str | None]) -> bool:
    """Whether a row makes a claim. If its statement stands under an unusual heading, that becomes the title."""
    judged = bool(roles & {"status", "falsified_if"})
    said = claim.first("statement", "claim")
    if said and all(is_claim_id(bare(word)) for word in re.split(r"[\s,;，、]+", said.text) if word):
        return False  # it points to claims
    if said or claim.title:
        return judged or is_id(claim.ids[0])
    asks = bool(re.match(r"O[-_]?\d", claim.ids[0]))
    if not (asks or (is_claim_id(claim.ids[0]) and (judged or roles & {"text", "title"}))):
        return False
    if wording := claim.first("text", "title") or next((each for each in claim.fields if not each.role), None):
        claim.fields.remove(wording)
        claim.title = wording.text
    return bool(wording)
