"""Finding the claims in a Markdown file, under headings and in tables."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest

from ara_cli.exchange.artifact_folder import ArtifactFolder, Place
from ara_cli.exchange.claim_tables import Row, TableReader
from ara_cli.exchange.markdown_blocks import Block, looks_like_claim, parse_markdown
from ara_cli.exchange.status_legend import legend_lines
from ara_cli.exchange.vocabulary import ID, is_claim_id, role_of, split_heading, without_markup
from ara_cli.exchange.written_claim import WrittenClaim, WrittenField, read_fields

_NO_HEADING = "this looks like a claim but has no heading, so it was not read as one. Add ## ID: title."
_HIDDEN = (
    "this looks like a claim, but stands inside a code block, comment, quote or list, "
    "so it was not read as one. Move it out."
)
_LEADING_ID = re.compile(rf"[\W_]*({ID})[*_`]*(?: ?[:：—–｜\t]| - )")
_QUESTION_ID = re.compile(r"O[-_]\w|O\d+$")
_TOPIC = "Topic"  # the key for the heading that a row stands under


@dataclass
class WrittenClaims:
    """All that the claims files hold."""

    claims: list[WrittenClaim] = field(default_factory=list)
    questions: list[WrittenClaim] = field(default_factory=list)
    additions: list[Row] = field(default_factory=list)  # rows that add to claims, such as scope notes
    other_text: list[str] = field(default_factory=list)  # what belongs to no claim


@dataclass
class _Section:
    """A heading and the blocks under it. The rows that are about claims are taken out of `body`."""

    heading: Block
    body: list[Block] = field(default_factory=list)
    is_file_title: bool = False
    has_claim_rows: bool = False
    unread_tables: set[int] = field(default_factory=set)  # the first lines of those with rows, none about a claim

    @property
    def ids(self) -> list[str]:
        """The ids at the start of the heading."""
        return split_heading(self.heading.text)[0]


def read_claims(folder: ArtifactFolder, files: list[str]) -> WrittenClaims:
    """The claims of these files, each id once unless it names different claims."""
    found = WrittenClaims()
    for file in files:
        _ClaimsReader(folder, file, found).read()
    first_by_id = _join_repeats(folder, found)
    for row in found.additions:
        assert row.claim
        for name in row.claim.ids:
            if name.casefold() in first_by_id:
                first_by_id[name.casefold()].fields += row.claim.fields
            else:
                folder.add_problem(row.place, f"this row is about {name}, which is no claim here, so it was skipped.")
                found.other_text.append(row.source)
    return found


def _join_repeats(folder: ArtifactFolder, found: WrittenClaims) -> dict[str, WrittenClaim]:
    """Join each remark, summary row or copy to its claim. Returns the first claim of each case-folded id."""
    first_by_id: dict[str, WrittenClaim] = {}
    first_wording: dict[str, str] = {}  # as it was before anything was joined to the claim
    distinct = []
    for claim in found.claims:
        key = claim.ids[0].casefold() if claim.ids else ""
        earlier = first_by_id.get(key)
        if not earlier:
            distinct.append(claim)
            if claim.ids:
                first_by_id[key] = claim
                first_wording[key] = claim.wording
        elif _is_remark(claim):
            _join(earlier, claim)
        elif earlier.in_table != claim.in_table or first_wording[key] == claim.wording:
            repeat = f"{claim.ids[0]} is repeated from line {earlier.place.line}; the two were joined."
            folder.add_problem(claim.place, repeat)
            _join(earlier, claim)
        else:
            distinct.append(claim)
    found.claims = distinct
    return first_by_id


def _is_remark(claim: WrittenClaim) -> bool:
    """Whether a row only says more about a claim, such as its scope."""
    if not claim.in_table or claim.find("status", "falsified_if"):
        return False
    return bool(claim.find("in", "out") or not claim.statement)


def _join(earlier: WrittenClaim, later: WrittenClaim) -> None:
    if earlier.in_table and not later.in_table:  # the section is the fuller form, so its words come first
        earlier.title, later.title = later.title, earlier.title
        earlier.fields, later.fields = later.fields, earlier.fields
        earlier.in_table = False
    earlier.fields += [written for written in later.fields if written.key != _TOPIC]
    earlier.fields.append(WrittenField("Other title", later.place, [later.title]))


class _ClaimsReader:
    """Reads one file into `found`."""

    def __init__(self, folder: ArtifactFolder, file: str, found: WrittenClaims) -> None:
        self.folder = folder
        self.file = file
        self.found = found

    def read(self) -> None:
        open_claim, open_level = None, 0  # lower headings add to the claim above them
        sections = self._sections()
        for section, following in zip_longest(sections, sections[1:]):
            self._take_claim_rows(section)
            heading = section.heading
            has_subsections = following is not None and following.heading.level > heading.level
            claim = self._section_claim(section, has_subsections)
            if claim:
                self.found.claims.append(claim)
                open_claim, open_level = claim, heading.level
            elif open_claim and heading.level > open_level:
                open_claim.fields += read_fields(self.file, [heading, *section.body])
            else:
                open_claim = None
                self._keep_as_text(section)
                self._report_skipped(section, has_subsections)

    def _problem(self, line: int, message: str) -> None:
        self.folder.add_problem(Place(self.file, line), message)

    def _sections(self) -> list[_Section]:
        """The blocks under each heading. A lower heading that names a part of a claim does not start a section."""
        document = parse_markdown(self.folder.read_text(self.file))
        for line in document.unclosed_fences:
            self._problem(line, "this code fence has no partner; what follows it was read as ordinary text.")
        sections = [_Section(Block("heading", 1, []))]  # for what stands above the first heading
        for block in document.blocks:
            above = sections[-1]
            names_a_part = block.level > above.heading.level and role_of(block.text) and above.ids
            if block.kind == "heading" and not names_a_part:
                sections.append(_Section(block))
            else:
                above.body.append(block)
                self._report_hidden_claims(block)
        if len(sections) > 1:
            sections[1].is_file_title = _is_file_title(sections[1], sections[2:])
        return sections

    def _report_hidden_claims(self, block: Block) -> None:
        if block.kind in ("table", "heading"):
            return
        for offset, line in enumerate(block.lines):
            if looks_like_claim(line):
                self._problem(block.line + offset, _HIDDEN)
                return
        if block.kind == "paragraph":
            for offset, line in enumerate(block.lines):
                leading_id = _LEADING_ID.match(line)
                if leading_id and is_claim_id(leading_id[1]):
                    self._problem(block.line + offset, _NO_HEADING)

    def _take_claim_rows(self, section: _Section) -> None:
        """Move the tables that are about claims from the section into `found`."""
        tables = TableReader(self.folder, self.file)
        other_blocks = []
        for block in section.body:
            rows = list(tables.rows(block)) if block.kind == "table" else []
            if any(_is_about_claim(row) for row in rows):
                for row in rows:
                    self._take_row(row, section)
                continue
            other_blocks.append(block)
            if rows:
                section.unread_tables.add(block.line)
        section.body = other_blocks

    def _take_row(self, row: Row, section: _Section) -> None:
        if not (row.claim and _is_about_claim(row)):
            self._problem(row.place.line, "this row has no claim's id and statement, so it was skipped.")
            self.found.other_text.append(row.source)
        elif row.makes_claim:
            section.has_claim_rows = True
            row.claim.fields.append(WrittenField(_TOPIC, row.place, [section.heading.text]))
            if _QUESTION_ID.match(row.claim.ids[0]):
                self.found.questions.append(row.claim)
            else:
                self.found.claims.append(row.claim)
        else:
            self.found.additions.append(row)

    def _section_claim(self, section: _Section, has_subsections: bool) -> WrittenClaim | None:
        """The claim that a section is, known by its id or by its fields."""
        ids, title = split_heading(section.heading.text)
        claim = WrittenClaim(ids, title, Place(self.file, section.heading.line), read_fields(self.file, section.body))
        id_field = claim.find("id")
        if id_field and not claim.ids:
            claim.ids = [without_markup(id_field.text)]
            claim.fields.remove(id_field)
        if not claim.ids:
            has_claim_fields = claim.statement and claim.find("statement", "status", "falsified_if")
            return claim if section.heading.lines and has_claim_fields else None
        if claim.statement:
            return claim
        if section.is_file_title and has_subsections and not claim.find("falsified_if"):
            return None  # a status under the title is the file's own
        signs = [is_claim_id(claim.ids[0]), bool(claim.find("status", "falsified_if"))]
        # Above a table of claims, one sign is not enough: that heading is more often their topic.
        is_claim = all(signs) if section.has_claim_rows else any(signs)
        return claim if is_claim else None

    def _keep_as_text(self, section: _Section) -> None:
        if section.body or (section.heading.level > 1 and not section.has_claim_rows):
            self.found.other_text += section.heading.lines
        self.found.other_text += ["\n".join(block.lines).rstrip() for block in section.body]

    def _report_skipped(self, section: _Section, has_subsections: bool) -> None:
        """Name what could have been meant as a claim in a section that is none."""
        is_topic = section.has_claim_rows or (has_subsections and not section.body)
        if section.ids and not (is_topic or section.is_file_title):
            fault = f"{section.ids[0]} has no statement or status, so it was not read as a claim."
            self._problem(section.heading.line, fault)
        legend = legend_lines(section.heading, section.body)
        for block in section.body:
            if block.line in legend:
                continue
            is_html_table = block.kind == "html_block" and "<table" in "".join(block.lines).lower()
            if block.line in section.unread_tables or is_html_table:
                self._problem(block.line, "this table has no claims' ids and statements, so it was skipped.")
            elif block.starts_list:
                self._problem(block.line, "this list is under no claim's heading, so it was skipped.")
            elif block.kind == "paragraph" and self._reads_as_claim(block, under_title=section.is_file_title):
                self._problem(block.line, _NO_HEADING)

    def _reads_as_claim(self, paragraph: Block, *, under_title: bool) -> bool:
        ids, _ = split_heading(paragraph.lines[0].strip())
        roles = {written.role for written in read_fields(self.file, [paragraph])}
        return any(map(is_claim_id, ids)) or "statement" in roles or ("status" in roles and not under_title)


def _is_file_title(first: _Section, later: list[_Section]) -> bool:
    """Whether the first heading names the file, as `# S1 Claims` does, and is not one of several with an id."""
    if first.heading.level != 1 or any(map(is_claim_id, first.ids)):
        return False
    return not any(section.heading.level == 1 and section.ids for section in later)


def _is_about_claim(row: Row) -> bool:
    if not row.claim:
        return False
    adds_to_claim = row.claim.find("in", "out", "falsified_if", "depends_on")
    return bool(row.makes_claim or is_claim_id(row.claim.ids[0]) or adds_to_claim)
