"""A Markdown file as top-level blocks that keep their source lines, since an import keeps people's wording."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from markdown_it import MarkdownIt

from ara_cli.exchange.vocabulary import is_claim_id, split_heading

# Indentation is no code, and `[1]: x` is text: in a ledger both are more often accidents.
_PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "code", "reference"])
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)")


@dataclass
class Block:
    """A heading, paragraph, table, list item, fence or other block."""

    kind: str
    line: int
    lines: list[str]
    level: int = 0  # of a heading; of a list item, its place in the list
    text: str = ""  # a heading's words, or a fence's language


def blocks(text: str, stray: Callable[[int], None]) -> Iterator[Block]:
    """The blocks in order. `stray` is told the line of each fence that is never closed, which then hides nothing."""
    lines = text.split("\n")
    for index in _stray_fences(lines):
        stray(index + 1)
        lines[index] = ""
    spaced = re.sub("[\u00a0\u202f\u3000\ufeff]", " ", "\n".join(lines))
    tokens = _PARSER.parse(re.sub(r"(?m)^(#{2,6})(?=[^\s#])", r"\1 ", spaced))
    item = 0
    for index, token in enumerate(tokens):
        kind = token.type.removesuffix("_open")
        if kind.endswith("_list") and not token.level:
            item = 0
        elif token.map and token.level == (kind == "list_item") and kind != "hr":
            start, end = token.map
            if kind == "heading":
                words = tokens[index + 1].content
                if "#" in token.markup or split_heading(words)[0]:
                    yield Block(kind, start + 1, lines[start:end], int(token.tag[1]), words)
                    continue
                kind, end = "paragraph", end - 1  # a rule right under text is seldom meant as a heading
            if kind in ("paragraph", "table"):
                yield from _rows_and_prose(kind, start + 1, lines[start:end])
            else:
                yield Block(kind, start + 1, lines[start:end], item, token.info.strip())
                item += kind == "list_item"


def looks_like_claim(line: str) -> bool:
    """Whether a line would start a claim, were it not inside something else."""
    match = re.match(r"[\s>]*(?:#{1,6}|\|)([^|]{1,200})", line)
    return bool(match and any(map(is_claim_id, split_heading(match[1].strip())[0])))


def cells(line: str, width: int | None = None) -> list[str]:
    """A row's cells. Unlike GitHub, this loses nothing of a row whose text holds a bare pipe sign."""
    row = line.strip().removeprefix("|")
    row = row if row.endswith("\\|") else row.removesuffix("|")
    plain = _split(row, r"\\.|(\|)")
    if width is None or len(plain) == width:
        return plain
    outside_code = _split(row, r"\\.|``[^`]*``|`[^`]*`|(\|)")
    spaced = _split(row, r"\\.|`[^`]*`|(?<=\s)(\|)(?=\s)")
    return spaced if len(outside_code) > width == len(spaced) else outside_code


def _split(row: str, pattern: str) -> list[str]:
    cuts = [-1, *(match.start() for match in re.finditer(pattern, row) if match[1]), len(row)]
    return [row[start + 1 : end].strip().replace("\\|", "|") for start, end in pairwise(cuts)]


def _rows_and_prose(kind: str, line: int, lines: list[str]) -> Iterator[Block]:
    """Rows after an empty line are still rows, and text right under a table is still text."""

    def is_row(text: str) -> bool:
        return "|" in text if kind == "table" else text.lstrip().startswith("|") and text.count("|") > 2

    for rows, group in groupby(lines, is_row):
        yield (block := Block("table" if rows else "paragraph", line, list(group)))
        line += len(block.lines)


def _stray_fences(lines: list[str]) -> list[int]:
    """The fence lines without a partner. One of them throws the pairs after it out of step."""
    strays: list[int] = []
    pairs: list[tuple[int, int]] = []
    start, mark = 0, ""
    for index, line in enumerate(lines):
        if (fence := _FENCE.match(line)) and fence[1].startswith(mark):
            if mark and not fence[2].strip():
                pairs.append((start, index))
                mark = ""
            else:
                strays += [start] * bool(mark)
                start, mark = index, fence[1]
    if strays := strays + [start] * bool(mark):
        strays += [end for pair in pairs if any(map(looks_like_claim, lines[pair[0] : pair[1]])) for end in pair]
    return strays
