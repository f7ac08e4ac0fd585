"""A claim as somebody wrote it: keys with their text, from bullets, bold paragraphs or the cells of a row."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ara_cli.exchange.blocks import Block, cells
from ara_cli.exchange.folder import Place
from ara_cli.exchange.vocabulary import bare, role

NOTES = "Notes"
BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,9}[.)])(?:\s+|$)")
_BOLD_KEY = re.compile(r"(\*\*|__)([^*\n]{1,60}?)([:：.]?)\s?\1\s?([:：]?)")
_PLAIN_KEY = re.compile(r"[*_`]?(\w[\w /()（）-]{0,39}?)[*_`]?\s?(?::[*_`]?(?:\s|$)|：|:(?!//))")


@dataclass
class Field:
    """A key and its text."""

    key: str
    place: Place
    lines: list[str]

    @property
    def role(self) -> str | None:
        return role(self.key)

    @property
    def text(self) -> str:
        """On one line."""
        return " ".join(" ".join(self.lines).split())

    @property
    def items(self) -> list[str]:
        """The text before any bullets, and then each bullet's."""
        items: list[list[str]] = [self.lines[:1]]
        for line in self.lines[1:]:
            if bullet := BULLET.match(line):
                items.append([line[bullet.end() :]])
            else:
                items[-1].append(line)
        return [text for item in items if (text := " ".join(" ".join(item).split()))]


@dataclass
class Written:
    """A claim in its file, before anything is made of it."""

    ids: list[str]
    title: str
    place: Place
    fields: list[Field] = field(default_factory=list)
    in_table: bool = False

    @property
    def wording(self) -> str:
        """The statement, or else the title."""
        return said.text if (said := self.first("statement", "claim")) else self.title

    def first(self, *roles: str) -> Field | None:
        """The first field with text that has the first of these roles that any has."""
        return next((each for name in roles for each in self.fields if each.role == name and each.text), None)


def split_key(line: str, *, any_key: bool) -> tuple[str, str] | None:
    """The key at the start of a line, and the rest. Unless it is set off clearly, only a known word is a key."""
    if bold := _BOLD_KEY.match(line):
        key, rest = bold[2].strip(), line[bold.end() :].strip()
        if bold[4] or bold[3] in (":", "：") or (bold[3] and (any_key or role(key))):
            return key, rest
        if role(key) and (any_key or not rest):
            return key, re.sub(r"^[—–-]\s", "", rest)
    elif (plain := _PLAIN_KEY.match(line)) and (role(plain[1]) or (any_key and not plain[0].endswith(":"))):
        return plain[1].strip(), line[plain.end() :].strip()
    return None


def read_fields(file: str, blocks: Iterable[Block]) -> list[Field]:
    """The fields in the blocks under a heading. Text that has no key is kept under `Notes`."""
    fields: list[Field] = []
    waiting: Field | None = None  # a key with nothing after it, as in `**Sources:**`, takes the list below
    for block in blocks:
        if block.kind == "heading":
            fields.append(waiting := Field(bare(block.text).rstrip(":："), Place(file, block.line), [""]))
            continue
        for each in _block_fields(file, block):
            own = each.role and not (waiting and waiting.role == "in" and each.role in ("in", "out"))
            if waiting and block.kind == "list_item" and not own:
                waiting.lines += block.lines
                break
            if waiting and each.key == NOTES and not waiting.text:
                waiting.lines += each.lines
            else:
                fields.append(each)
                waiting = each if block.kind == "paragraph" and not each.text else None
    return fields


def _block_fields(file: str, block: Block) -> Iterator[Field]:
    place, lines = Place(file, block.line), block.lines
    if block.kind == "list_item":
        # Markdown makes one item of a list that is indented by four spaces.
        indent = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
        starts = [i for i, line in enumerate(lines) if not i or re.match(r"[-*+]\s", line.removeprefix(indent))]
        for start, end in pairwise([*starts, len(lines)]):
            first = BULLET.sub("", lines[start], count=1).strip()
            key, rest = split_key(first, any_key=True) or (NOTES, first)
            yield Field(key, Place(file, block.line + start), [rest, *lines[start + 1 : end]])
    elif block.kind == "paragraph":
        found: list[Field] = []
        for offset, line in enumerate(each.strip().removeprefix("•").lstrip() for each in lines):
            # In the middle of a wrapped sentence, a word before a colon is no key.
            keyed = split_key(line, any_key=not offset and line[:2] in ("**", "__"))
            if keyed and not (offset and line[0].islower() and lines[0].lstrip()[:1] in "*_"):
                found.append(Field(keyed[0], Place(file, block.line + offset), [keyed[1]]))
            elif found:
                found[-1].lines.append(line)
            else:
                found.append(Field(NOTES, place, [line]))
        yield from found
    elif block.kind == "table" and (rows := _key_rows(block)):
        yield from (Field(bare(key), Place(file, line), [value]) for line, key, value in rows)
    else:
        yield Field(NOTES, place, list(lines))


def _key_rows(block: Block) -> list[tuple[int, str, str]]:
    """The rows of a table of two columns, keys and values; none for any other table."""
    rows = [(block.line + offset, cells(line, 2)) for offset, line in enumerate(block.lines)]
    if any(len(row) != 2 for _, row in rows):
        return []
    keyed = [(line, key, value) for line, (key, value) in rows if key.strip(":- ") or value.strip(":- ")]
    known = any(role(key) in ("statement", "status") for _, key, _ in keyed[1:])
    return keyed[not role(keyed[0][1]) :] if known else []
