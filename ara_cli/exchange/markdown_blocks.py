"""A Markdown file as top-level blocks that keep their source lines, since an import keeps people's wording."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ara_cli.exchange.vocabulary import is_claim_id, split_heading

# Indentation is no code, and `[1]: x` is text: in a ledger both are more often accidents.
_PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "code", "reference"])
_FENCE = re.compile(r" {0,3}(?P<mark>`{3,}(?=[^`]*$)|~{3,})(?P<language>.*)")
_UNUSUAL_SPACE = re.compile("[\u00a0\u202f\u3000\ufeff]")
_HEADING_WITHOUT_SPACE = re.compile(r"(?m)^(#{2,6})(?=[^\s#])")

# Three ways to cut a row. In each, the group is a pipe sign that parts two cells, and the rest is passed over.
_ANY_PIPE = r"\\.|(\|)"
_PIPE_OUTSIDE_CODE = r"\\.|``[^`]*``|`[^`]*`|(\|)"
_PIPE_BETWEEN_SPACES = r"\\.|`[^`]*`|(?<=\s)(\|)(?=\s)"


@dataclass
class Block:
    """A heading, paragraph, table, list item, fence or other block."""

    kind: str
    line: int
    lines: list[str]
    level: int = 0  # of a heading
    text: str = ""  # a heading's words, or a fence's language
    starts_list: bool = False


@dataclass
class Document:
    """A Markdown file's blocks in order, and the lines of the fences that are never closed, which hide nothing."""

    blocks: list[Block]
    unclosed_fences: list[int]


def parse_markdown(text: str) -> Document:
    lines = text.split("\n")
    unclosed = _unclosed_fences(lines)
    for index in unclosed:
        lines[index] = ""
    tidied = _UNUSUAL_SPACE.sub(" ", "\n".join(lines))
    tidied = _HEADING_WITHOUT_SPACE.sub(r"\1 ", tidied)
    return Document(list(_blocks(_PARSER.parse(tidied), lines)), [index + 1 for index in unclosed])


def looks_like_claim(line: str) -> bool:
    """Whether a line would start a claim, were it not inside something else."""
    heading_or_cell = re.match(r"[\s>]*(?:#{1,6}|\|)([^|]{1,200})", line)
    if not heading_or_cell:
        return False
    ids, _ = split_heading(heading_or_cell[1].strip())
    return any(is_claim_id(name) for name in ids)


def split_row(line: str, width: int | None = None) -> list[str]:
    """A row's cells. Unlike GitHub, this loses nothing of a row whose text holds a bare pipe sign."""
    row = line.strip().removeprefix("|")
    if not row.endswith("\\|"):
        row = row.removesuffix("|")
    cells = _cut(row, _ANY_PIPE)
    if width is None or len(cells) == width:
        return cells
    outside_code = _cut(row, _PIPE_OUTSIDE_CODE)
    between_spaces = _cut(row, _PIPE_BETWEEN_SPACES)
    if len(outside_code) > width and len(between_spaces) == width:
        return between_spaces
    return outside_code


def _cut(row: str, pattern: str) -> list[str]:
    pipes = [match.start() for match in re.finditer(pattern, row) if match[1]]
    return [row[start + 1 : end].strip().replace("\\|", "|") for start, end in pairwise([-1, *pipes, len(row)])]


def _blocks(tokens: list[Token], lines: list[str]) -> Iterator[Block]:
    for index, token in enumerate(tokens):
        kind = token.type.removesuffix("_open")
        # A list is given as its items, which the parser has one level down.
        top_level = 1 if kind == "list_item" else 0
        if not token.map or token.level != top_level or kind in ("hr", "bullet_list", "ordered_list"):
            continue
        start, end = token.map
        if kind == "heading":
            words = tokens[index + 1].content
            ids, _ = split_heading(words)
            if "#" in token.markup or ids:
                yield Block(kind, start + 1, lines[start:end], level=int(token.tag[1]), text=words)
            else:  # a rule right under text is seldom meant to make a heading of it
                yield from _rows_and_prose("paragraph", start + 1, lines[start : end - 1])
        elif kind in ("paragraph", "table"):
            yield from _rows_and_prose(kind, start + 1, lines[start:end])
        elif kind == "list_item":
            yield Block(kind, start + 1, lines[start:end], starts_list=tokens[index - 1].type.endswith("_list_open"))
        else:
            yield Block(kind, start + 1, lines[start:end], text=token.info.strip())


def _rows_and_prose(kind: str, line: int, lines: list[str]) -> Iterator[Block]:
    """Rows after an empty line are still rows, and text right under a table is still text."""

    def is_row(text: str) -> bool:
        if kind == "table":
            return "|" in text
        return text.lstrip().startswith("|") and text.count("|") > 2

    for are_rows, group in groupby(lines, is_row):
        block = Block("table" if are_rows else "paragraph", line, list(group))
        yield block
        line += len(block.lines)


def _unclosed_fences(lines: list[str]) -> list[int]:
    """The indexes of the fence lines that have no partner."""
    unclosed: list[int] = []
    pairs: list[tuple[int, int]] = []
    opened_at, open_mark = 0, ""
    for index, line in enumerate(lines):
        fence = _FENCE.match(line)
        if not fence or not fence["mark"].startswith(open_mark):
            continue
        if open_mark and not fence["language"].strip():
            pairs.append((opened_at, index))
            open_mark = ""
            continue
        if open_mark:
            unclosed.append(opened_at)
        opened_at, open_mark = index, fence["mark"]
    if open_mark:
        unclosed.append(opened_at)
    if unclosed:
        # One missing fence puts the others out of step, so a pair with a claim inside is probably no pair.
        for start, end in pairs:
            if any(looks_like_claim(line) for line in lines[start:end]):
                unclosed += [start, end]
    return unclosed
