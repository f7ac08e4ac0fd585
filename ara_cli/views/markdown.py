"""GitHub's Markdown. `text`, `code` and `fence` take users' text; everything else takes Markdown."""

import html
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from urllib.parse import quote

from ara_cli.text import harmless
from ara_cli.views import plain

# An underscore inside a word means nothing, so `val_loss` stays readable in the file too.
_SYNTAX = re.compile(r"[\\`*\[\]|~#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_OPENS_BLOCK = re.compile(r"^(\d*)(?=(?<=\d)[.)](?: |$)|(?<!\d)[-+=](?![\w.]))")
# GitHub looks for mathematics and emoji after it has read the escapes, but leaves code alone.
_READ_LATER = re.compile(r"((?:\$[^\W_]*|(?<!\w):[a-z0-9_+-]+:)+)")
_MARKS = {
    **dict.fromkeys(("supported", "pass"), "✅"),
    **dict.fromkeys(("refuted", "fail"), "❌"),
    **dict.fromkeys(("inconclusive", "undecided"), "🟡"),
    "invalid": "🚫",
    "stale": "⏳",
    "open": "⚪",
}
ROWS = 100


@lru_cache(maxsize=1024)  # rows of a history or an index repeat their words
def text(words: str, limit: int = 4000) -> str:
    """Text that stays text in a paragraph, a heading, a list, a link or a table."""
    parts = _READ_LATER.split(plain.line(words, limit))
    escaped = "".join(
        f"`{part}`" if index % 2 else html.escape(_SYNTAX.sub(r"\\\g<0>", part), quote=False)
        for index, part in enumerate(parts)
    )
    return _OPENS_BLOCK.sub(r"\1\\", escaped)


def code(words: str, limit: int = 400) -> str:
    """A name or an expression. What a code span in a table cannot hold is set as text."""
    line = plain.line(words, limit)
    return f"`{line}`" if line and not re.search(r"[`|]", line) else text(line)


def fence(content: str, language: str) -> str:
    ticks = "`" * max(3, 1 + max(map(len, re.findall("`+", content)), default=0))
    return "\n".join([ticks + language, *map(str.rstrip, harmless(content).splitlines()), ticks])


def link(label: str, target: str) -> str:
    return f"[{label}]({_quoted(target)})"


def image(description: str, target: str) -> str:
    return f"![{text(description, 200)}]({_quoted(target)})"


def state(word: str) -> str:
    """A status or an outcome, behind its mark."""
    return f"{_MARKS[word]}\u00a0**{word}**"


def table(header: Sequence[str], rows: Sequence[Sequence[str]], limit: int | None = ROWS) -> str:
    """Columns that are empty in every row are left out, and so is a table without rows."""
    used = [index for index in range(len(header)) if any(row[index] for row in rows)]
    if not used:
        return ""
    lines = [f"| {' | '.join(row[i] for i in used)} |" for row in (header, [":--"] * len(header), *rows[:limit])]
    return blocks("\n".join(lines), _more(len(rows), limit))


def wide(heading: str, characters: int) -> str:
    """A column's heading, padded so that a browser does not break the ids below it at their hyphens."""
    return heading + "&numsp;" * (min(characters, 27) + 1 - len(heading))


def unbroken(markdown: str) -> str:
    """A few words that a browser keeps on one line."""
    return markdown.replace(" ", "\u00a0")


def bullets(items: Sequence[str], limit: int | None = ROWS) -> str:
    return blocks("\n".join(f"- {item}" for item in items[:limit] if item), _more(len(items), limit))


def section(heading: str, *content: str) -> str:
    """A heading with its content, or nothing if there is none."""
    return blocks(heading, *content) if any(content) else ""


def folded(summary: str, *content: str) -> str:
    """Content that opens on a click. The summary is in ara's own words."""
    return blocks(f"<details><summary>{summary}</summary>", *content, "</details>") if any(content) else ""


def blocks(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def page(parts: Iterable[str]) -> bytes:
    return f"{blocks(*parts)}\n".encode()


def _more(count: int, limit: int | None) -> str:
    return f"And {count - limit:,} more." if limit and count > limit else ""


def _quoted(target: str) -> str:
    return quote(target, safe="/#", errors="surrogateescape")
