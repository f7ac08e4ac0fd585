"""Telling what the rows of a table are: claims, more about claims, or neither."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ara_cli.exchange.artifact_folder import ArtifactFolder, Place
from ara_cli.exchange.markdown_blocks import Block, split_row
from ara_cli.exchange.vocabulary import ids_in, is_claim_id, is_id, role_of, split_heading, without_markup
from ara_cli.exchange.written_claim import WrittenClaim, WrittenField

_COLUMNS = 100  # headings beyond these go unread; their cells are kept by number


@dataclass
class Row:
    """A row under its header. With no `claim`, it is about none."""

    place: Place
    source: str
    claim: WrittenClaim | None = None
    makes_claim: bool = False  # otherwise it adds to a claim that is made elsewhere


class TableReader:
    """Reads tables in order, since rows after an empty line go on under the last header."""

    def __init__(self, folder: ArtifactFolder, file: str) -> None:
        self.folder = folder
        self.file = file
        self.header: list[str] = []

    def rows(self, block: Block) -> Iterator[Row]:
        """The rows that hold text, headers aside."""
        for offset, line in enumerate(block.lines):
            if not line.strip("|:-= \t") or is_rule(line):
                continue
            cells = split_row(line)
            above_rule = offset + 1 < len(block.lines) and is_rule(block.lines[offset + 1])
            if not is_claim_id(without_markup(cells[0])) and (above_rule or _reads_as_header(cells)):
                self.header = [without_markup(cell) for cell in cells[:_COLUMNS]]
            else:
                yield self._row(Place(self.file, block.line + offset), line)

    def _row(self, place: Place, line: str) -> Row:
        cells = split_row(line, len(self.header))
        surplus = cells[len(self.header) :]
        headings = self.header + ["" for _ in surplus]
        roles = [role_of(heading) for heading in headings]
        id_column = _id_column(cells, roles)
        if id_column is None:
            return Row(place, line)

        name = without_markup(cells[id_column])
        ids, title = split_heading(name)
        if is_id(name) or (roles[id_column] == "id" and (title or not ids)):
            ids, title = [name], ""
        fields = [
            WrittenField(heading or f"Column {index + 1}", place, [cell])
            for index, (heading, cell) in enumerate(zip(headings, cells, strict=False))
            if index != id_column and cell
        ]
        claim = WrittenClaim(ids, title, place, fields, in_table=True)

        listed_ids = ids_in(name)
        if len(listed_ids) > 1 and re.search("[,，、;–]", name) and not claim.statement:
            return Row(place, line, WrittenClaim(listed_ids, "", place, fields, in_table=True))

        other_roles = {role for index, role in enumerate(roles) if index != id_column}
        if not _makes_claim(claim, other_roles):
            claim.ids = ids[:1]
            return Row(place, line, claim)
        if any(surplus):
            self.folder.add_problem(
                place,
                f"this row has {len(cells)} cells under {len(self.header)} headings, so its text may be in the wrong "
                "columns. Write a pipe sign inside a cell as \\|.",
            )
        return Row(place, line, claim, makes_claim=True)


def is_rule(line: str) -> bool:
    """Whether this is the line of dashes under a header."""
    has_empty_cell = re.search(r"\|\s*\|", line)
    return bool(re.fullmatch(r"[|:\s–—-]+", line) and re.search(r"[–—-]", line) and not has_empty_cell)


def _reads_as_header(cells: list[str]) -> bool:
    """A header without its rule, or under a title row, is known by its words."""
    if any(is_id(without_markup(cell)) for cell in cells):
        return False
    roles = [role_of(cell) for cell in cells if len(cell) < 40]
    known = [role for role in roles if role]
    return len(known) > 1 and ("id" in known or "claim" in known)


def _id_column(cells: list[str], roles: list[str | None]) -> int | None:
    """The cell that holds the row's own id. A claim's id further right, as in a map of files, is only a mention."""
    names = [without_markup(cell) for cell in cells]
    under_id_heading = [index for index, name in enumerate(names) if roles[index] == "id" and name]
    for index in under_id_heading:
        if is_id(names[index]):
            return index

    # The first cell that is neither a row number nor a status.
    first = next((index for index, name in enumerate(names) if name and not name.isdigit()), 0)
    if roles[first] == "status":
        first = min(first + 1, len(names) - 1)
    ids, title = split_heading(names[first])
    if ids and (is_claim_id(ids[0]) or (not title and roles[first] == "claim")):
        return first
    return under_id_heading[0] if under_id_heading else None


def _makes_claim(claim: WrittenClaim, roles: set[str | None]) -> bool:
    """Whether a row makes a claim. If its statement stands under an unusual heading, that becomes the title."""
    can_be_judged = bool(roles & {"status", "falsified_if"})
    statement = claim.statement
    if statement and _only_lists_claims(statement.text):
        return False
    if statement or claim.title:
        return can_be_judged or is_id(claim.ids[0])

    is_question = re.match(r"O[-_]?\d", claim.ids[0])
    is_claim = is_claim_id(claim.ids[0]) and (can_be_judged or roles & {"text", "title"})
    if not (is_question or is_claim):
        return False
    wording = claim.find("text", "title") or next((written for written in claim.fields if not written.role), None)
    if not wording:
        return False
    claim.fields.remove(wording)
    claim.title = wording.text
    return True


def _only_lists_claims(text: str) -> bool:
    return all(is_claim_id(without_markup(word)) for word in re.split(r"[\s,;，、]+", text) if word)
