"""Finding the claims in a Markdown file, under headings and in tables."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest

from ara_cli.exchange.blocks import Block, blocks, looks_like_claim
from ara_cli.exchange.fields import Field, Written, read_fields
from ara_cli.exchange.folder import Folder, Place
from ara_cli.exchange.tables import Row, Tables
from ara_cli.exchange.vocabulary import ID, bare, is_claim_id, role, split_heading

_NO_HEADING = "this looks like a claim but has no heading, so it was not read as one. Add ## ID: title."
_LEADING_ID = re.compile(rf"[\W_]*({ID})[*_`]*(?: ?[:：—–｜\t]| - )")


@dataclass
class Found:
    """All that the claims files hold."""

    claims: list[Written] = field(default_factory=list)
    questions: list[Written] = field(default_factory=list)
    additions: list[Row] = field(default_factory=list)  # rows that add to claims, such as scope notes
    rest: list[str] = field(default_factory=list)  # the text that belongs to no claim


@dataclass
class _Section:
    heading: Block
    body: list[Block] = field(default_factory=list)


def read_claims(folder: Folder, files: list[str]) -> Found:
    """The claims of these files, each id once unless it names different claims."""
    found = Found()
    for file in files:
        _Reader(folder, file, found).read()
    first: dict[str, Written] = {}
    distinct = []
    wordings = {id(claim): claim.wording for claim in found.claims}
    for claim in found.claims:
        earlier = first.setdefault(claim.ids[0].casefold(), claim) if claim.ids else claim
        if earlier is claim or not _joined(folder, earlier, claim, same_words=wordings[id(earlier)] == claim.wording):
            distinct.append(claim)
    found.claims = distinct
    for row in found.additions:
        assert row.claim
        for name in row.claim.ids:
            if about := first.get(name.casefold()):
                about.fields += row.claim.fields
            else:
                folder.problem(row.place, f"this row is about {name}, which is no claim here, so it was skipped.")
                found.rest.append(row.source)
    return found


def _joined(folder: Folder, earlier: Written, claim: Written, *, same_words: bool) -> bool:
    """Join a claim to an earlier one with its id, if it is the same claim: a summary's row, a remark or a copy."""
    judged = claim.first("status", "falsified_if")
    remark = claim.in_table and not judged and (claim.first("in", "out") or not claim.first("statement", "claim"))
    if not (remark or earlier.in_table != claim.in_table or same_words):
        return False
    if not remark:
        folder.problem(claim.place, f"{claim.ids[0]} is repeated from line {earlier.place.line}; the two were joined.")
    if earlier.in_table and not claim.in_table:  # the section is the fuller form, so its words come first
        earlier.title, claim.title, earlier.in_table = claim.title, earlier.title, False
        earlier.fields, claim.fields = claim.fields, earlier.fields
    earlier.fields += [each for each in claim.fields if each.key != "Topic"]
    earlier.fields.append(Field("Other title", claim.place, [claim.title]))
    return True


class _Reader:
    def __init__(self, folder: Folder, file: str, found: Found) -> None:
        self.folder, self.file, self.found = folder, file, found

    def problem(self, line: int, message: str) -> None:
        self.folder.problem(Place(self.file, line), message)

    def read(self) -> None:
        owner, level = None, 0
        sections = self.sections()
        for section, after in zip_longest(sections, sections[1:]):
            rest, tabled = self.take_tables(section)
            fields = read_fields(self.file, [block for block, _ in rest])
            heading = section.heading
            if claim := self.claim(heading, fields, tabled):
                self.found.claims.append(owner := claim)
                level = heading.level
            elif owner and heading.level > level:
                owner.fields += read_fields(self.file, [heading, *(block for block, _ in rest)])
            else:
                owner = None
                self.skip(heading, rest, tabled, topic=bool(after and after.heading.level > heading.level))

    def sections(self) -> list[_Section]:
        """The blocks under each heading. A lower heading that names a part of a claim does not start a section."""
        sections = [_Section(Block("heading", 1, []))]
        unclosed = "this code fence has no partner; what follows it was read as ordinary text."
        for block in blocks(self.folder.text(self.file), lambda line: self.problem(line, unclosed)):
            above = sections[-1].heading
            is_part = block.level > above.level and role(block.text) and split_heading(above.text)[0]
            if block.kind == "heading" and not is_part:
                sections.append(_Section(block))
                continue
            sections[-1].body.append(block)
            hidden = [offset for offset, line in enumerate(block.lines) if looks_like_claim(line)]
            if hidden and block.kind not in ("table", "heading"):
                self.problem(
                    block.line + hidden[0],
                    "this looks like a claim, but stands inside a code block, comment, quote or list, "
                    "so it was not read as one. Move it out.",
                )
            elif block.kind == "paragraph":
                for offset, line in enumerate(block.lines):
                    if (leading := _LEADING_ID.match(line)) and is_claim_id(leading[1]):
                        self.problem(block.line + offset, _NO_HEADING)
        return sections

    def take_tables(self, section: _Section) -> tuple[list[tuple[Block, bool]], bool]:
        """Take the rows that are about claims. Returns the other blocks, and whether a row made a claim."""
        tables, rest, tabled = Tables(self.folder, self.file), [], False
        for block in section.body:
            rows = list(tables.rows(block)) if block.kind == "table" else []
            taken = [
                row for row in rows if row.claim and (row.states or is_claim_id(row.claim.ids[0]) or self.adds(row))
            ]
            if not taken:
                rest.append((block, bool(rows)))
                continue
            lines = {row.place.line for row in taken}
            for row in rows:
                if not (row.claim and row.place.line in lines):
                    self.problem(row.place.line, "this row has no claim's id and statement, so it was skipped.")
                    self.found.rest.append(row.source)
                elif row.states:
                    tabled = True
                    row.claim.fields += [Field("Topic", row.place, [section.heading.text])]
                    asks = re.match(r"O[-_]\w|O\d+$", row.claim.ids[0])
                    (self.found.questions if asks else self.found.claims).append(row.claim)
                else:
                    self.found.additions.append(row)
        return rest, tabled

    def adds(self, row: Row) -> bool:
        return bool(row.claim and row.claim.first("in", "out", "falsified_if", "depends_on"))

    def claim(self, heading: Block, fields: list[Field], tabled: bool) -> Written | None:
        """The claim that a section is, known by its id or by its fields."""
        claim = Written(*split_heading(heading.text), Place(self.file, heading.line), fields)
        stated = claim.first("statement", "claim")
        if named := not claim.ids and claim.first("id"):
            claim.ids = [bare(named.text)]
            fields.remove(named)
        if not claim.ids:
            return claim if stated and heading.lines and claim.first("statement", "status", "falsified_if") else None
        # Above a table of claims, one sign is not enough: that heading is more often their topic.
        signs = is_claim_id(claim.ids[0]) + bool(claim.first("status", "falsified_if"))
        return claim if stated or signs > tabled else None

    def skip(self, heading: Block, rest: list[tuple[Block, bool]], tabled: bool, *, topic: bool) -> None:
        """Keep what is no claim as text, and name what could have been meant as one. A `topic` has lower headings."""
        self.found.rest += heading.lines * bool(rest or (heading.level > 1 and not tabled))
        if (ids := split_heading(heading.text)[0]) and (rest or not topic) and not tabled:
            self.problem(heading.line, f"{ids[0]} has no statement or status, so it was not read as a claim.")
        for block, has_rows in rest:
            self.found.rest.append("\n".join(block.lines).rstrip())
            if has_rows or (block.kind == "html_block" and "<table" in "".join(block.lines).lower()):
                self.problem(block.line, "this table has no claims' ids and statements, so it was skipped.")
            elif block.kind == "list_item" and not block.level:
                self.problem(block.line, "this list is under no claim's heading, so it was skipped.")
            elif block.kind == "paragraph" and (
                any(map(is_claim_id, split_heading(block.lines[0].strip())[0]))
                or any(each.role in ("statement", "status") for each in read_fields(self.file, [block]))
            ):
                self.problem(block.line, _NO_HEADING)
