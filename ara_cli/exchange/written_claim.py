"""A claim as somebody wrote it: keys with their text, from bullets, bold paragraphs or the cells of a row."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ara_cli.exchange.artifact_folder import Place
from ara_cli.exchange.markdown_blocks import Block, split_row
from ara_cli.exchange.vocabulary import role_of, without_markup

NOTES = "Notes"  # the key of text that has none
BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,9}[.)])(?:\s+|$)")
_BOLD_KEY = re.compile(r"(\*\*|__)(?P<key>[^*\n]{1,60}?)(?P<inner_mark>[:：.]?)\s?\1\s?(?P<outer_colon>[:：]?)")
_PLAIN_KEY = re.compile(r"[*_`]?(?P<key>\w[\w /()（）-]{0,39}?)[*_`]?\s?(?::[*_`]?(?:\s|$)|：|:(?!//))")


@dataclass
class WrittenField:
    """A key and its text."""

    key: str
    place: Place
    lines: list[str]

    @property
    def role(self) -> str | None:
        return role_of(self.key)

    @property
    def text(self) -> str:
        """The text on one line."""
        return _one_line(self.lines)

    @property
    def items(self) -> list[str]:
        """The text before any bullets, and then each bullet's."""
        items: list[list[str]] = [self.lines[:1]]
        for line in self.lines[1:]:
            if bullet := BULLET.match(line):
                items.append([line[bullet.end() :]])
            else:
                items[-1].append(line)
        return [text for text in map(_one_line, items) if text]


@dataclass
class WrittenClaim:
    """A claim in its file, before anything is made of it."""

    ids: list[str]
    title: str
    place: Place
    fields: list[WrittenField] = field(default_factory=list)
    in_table: bool = False

    @property
    def statement(self) -> WrittenField | None:
        return self.find("statement", "claim")

    @property
    def wording(self) -> str:
        """The statement, or else the title."""
        statement = self.statement
        return statement.text if statement else self.title

    def find(self, *roles: str) -> WrittenField | None:
        """The first field that has text and one of these roles. An earlier role wins over an earlier field."""
        for role in roles:
            for written in self.fields:
                if written.role == role and written.text:
                    return written
        return None

    def find_key(self, key: str) -> WrittenField | None:
        """The first field with exactly this key."""
        return next((written for written in self.fields if written.key == key), None)


def split_key(line: str, *, any_key: bool) -> tuple[str, str] | None:
    """The key at the start of a line, and the rest. Unless it is set off clearly, only a known word is a key."""
    if bold := _BOLD_KEY.match(line):
        key, rest = bold["key"].strip(), line[bold.end() :].strip()
        has_colon = bold["outer_colon"] or bold["inner_mark"] in (":", "：")
        if has_colon or (bold["inner_mark"] == "." and (any_key or role_of(key))):
            return key, rest
        if role_of(key) and (any_key or not rest):
            return key, re.sub(r"^[—–-]\s", "", rest)
    elif plain := _PLAIN_KEY.match(line):
        text_follows_at_once = plain[0].endswith(":")  # as in `train.py:12`
        if role_of(plain["key"]) or (any_key and not text_follows_at_once):
            return plain["key"].strip(), line[plain.end() :].strip()
    return None


def read_fields(file: str, blocks: Iterable[Block]) -> list[WrittenField]:
    """The fields in the blocks under a heading. Text that has no key is kept under `Notes`."""
    fields: list[WrittenField] = []
    waiting: WrittenField | None = None  # a key with nothing after it, as in `**Sources:**`, takes the list below
    for block in blocks:
        if block.kind == "heading":
            waiting = WrittenField(without_markup(block.text).rstrip(":："), Place(file, block.line), [""])
            fields.append(waiting)
            continue
        for written in _block_fields(file, block):
            if waiting and block.kind == "list_item" and _belongs_under(written, waiting):
                waiting.lines += block.lines
                break
            if waiting and written.key == NOTES and not waiting.text:
                waiting.lines += written.lines
            else:
                fields.append(written)
                waiting = written if block.kind == "paragraph" and not written.text else None
    return fields


def _one_line(lines: list[str]) -> str:
    return " ".join(" ".join(lines).split())


def _belongs_under(item: WrittenField, waiting: WrittenField) -> bool:
    """An item with a known key is a field of its own, except for `In:` and `Out:` under `Scope`."""
    return not item.role or (waiting.role == "in" and item.role in ("in", "out"))


def _block_fields(file: str, block: Block) -> Iterable[WrittenField]:
    if block.kind == "list_item":
        return _list_item_fields(file, block)
    if block.kind == "paragraph":
        return _paragraph_fields(file, block)
    table_fields = _table_fields(file, block) if block.kind == "table" else []
    return table_fields or [WrittenField(NOTES, Place(file, block.line), list(block.lines))]


def _list_item_fields(file: str, block: Block) -> Iterator[WrittenField]:
    lines = block.lines
    # Markdown makes one item of a whole list that is indented by four spaces, so the item is cut at its bullets.
    indent = lines[0].removesuffix(lines[0].lstrip())
    bullets = [index for index in range(1, len(lines)) if re.match(r"[-*+]\s", lines[index].removeprefix(indent))]
    for start, end in pairwise([0, *bullets, len(lines)]):
        first_line = BULLET.sub("", lines[start], count=1).strip()
        key, rest = split_key(first_line, any_key=True) or (NOTES, first_line)
        yield WrittenField(key, Place(file, block.line + start), [rest, *lines[start + 1 : end]])


def _paragraph_fields(file: str, block: Block) -> list[WrittenField]:
    fields: list[WrittenField] = []
    starts_emphasised = block.lines[0].lstrip()[:1] in "*_"
    for offset, source in enumerate(block.lines):
        line = source.strip().removeprefix("•").lstrip()
        place = Place(file, block.line + offset)
        keyed = split_key(line, any_key=offset == 0 and line[:2] in ("**", "__"))
        # In the middle of a wrapped sentence, a word before a colon is no key.
        continues_sentence = offset > 0 and line[:1].islower() and starts_emphasised
        if keyed and not continues_sentence:
            key, rest = keyed
            fields.append(WrittenField(key, place, [rest]))
        elif fields:
            fields[-1].lines.append(line)
        else:
            fields.append(WrittenField(NOTES, place, [line]))
    return fields


def _table_fields(file: str, block: Block) -> list[WrittenField]:
    """The rows of a table of two columns, keys and values; none for any other table."""
    fields = []
    for offset, line in enumerate(block.lines):
        cells = split_row(line, 2)
        if len(cells) != 2:
            return []
        key, value = cells
        if key.strip(":- ") or value.strip(":- "):
            fields.append(WrittenField(without_markup(key), Place(file, block.line + offset), [value]))
    if not any(written.role in ("statement", "status") for written in fields[1:]):
        return []
    first_is_header = not fields[0].role  # as in `| Field | Value |`
    return fields[1:] if first_is_header else fields
