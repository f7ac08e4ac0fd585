"""Finding the citations in a Markdown paper: pairs of comments, outside code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

from ara_cli.papers.citations import Citation, CitationKind, Problem, ProblemKind
from ara_cli.papers.paper_files import PaperFile

_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
# Whichever of these starts first hides the others, as in Markdown itself.
_INLINE = re.compile(
    r"""
      \\.
    | (?P<ticks>`++).*?(?<!`)(?P=ticks)(?!`) | `+
    | <(?P<tag>pre|code)\b.*?</(?P=tag)>
    | <!--(?P<comment>.*?)-->
    """,
    re.VERBOSE | re.DOTALL,
)
_OPENING = re.compile(r"(?P<word>ara(?:-table|-claim)?)(?:\s+(?P<claim>\S+)(?:\s+(?P<name>.+))?)?")
_CLOSING = re.compile(r"/ara(-table|-claim)?")
_KINDS: dict[str, CitationKind] = {"ara": "number", "ara-table": "table", "ara-claim": "claim"}
_USAGE = {"number": "<!--ara ID METRIC-->", "table": "<!--ara-table ID-->", "claim": "<!--ara-claim ID-->"}


@dataclass
class Span:
    """A citation, and where its comment starts and what it encloses in the paper's text."""

    citation: Citation
    comment_start: int
    start: int
    end: int = 0


@dataclass
class MarkdownPaper:
    """The citations in the order of the text. Only a sentence can hold others."""

    spans: list[Span] = field(default_factory=list)
    malformed: list[Problem] = field(default_factory=list)


def scan_markdown(file: PaperFile) -> MarkdownPaper:
    paper = MarkdownPaper()
    open_spans: list[Span | None] = []  # None for one whose opening is commented out, or cannot be read

    def malformed(line: int, message: str) -> None:
        paper.malformed.append(Problem(str(file.path), line, ProblemKind.MALFORMED, message))

    def never_closed(span: Span | None) -> None:
        if span:
            malformed(span.citation.line, "this is never closed. Put <!--/ara--> after it.")

    for comment in _comments(file):
        words = " ".join(comment["comment"].split())
        line = file.line_at(comment.start())
        if opening := _OPENING.fullmatch(words):
            innermost = open_spans[-1] if open_spans else None
            if innermost and innermost.citation.kind != "claim":
                never_closed(open_spans.pop())
            kind = _KINDS[opening["word"]]
            citation = Citation(file.path, line, kind, opening["claim"] or "", opening["name"] or "")
            if citation.claim and (citation.name or kind != "number"):
                open_spans.append(Span(citation, comment.start(), comment.end()))
            else:
                malformed(line, f"this cannot be read. Write {_USAGE[kind]}.")
                open_spans.append(None)
        elif _CLOSING.fullmatch(words):
            if not open_spans:
                malformed(line, "this closes nothing. Put <!--ara ID METRIC--> before it, or remove it.")
            elif span := open_spans.pop():
                span.end = comment.start()
                paper.spans.append(span)
        elif re.search(r"<!--\s*ara\b", words):
            # Comments do not nest: one round a citation ends with the citation's opening, and its closing is left.
            open_spans.append(None)
    for span in open_spans:
        never_closed(span)
    paper.spans.sort(key=lambda span: span.start)
    return paper


def _comments(file: PaperFile) -> Iterator[re.Match[str]]:
    """The HTML comments that are in no code block and no code span."""
    tokens = _PARSER.parse(file.text.removeprefix("\ufeff"))
    text_blocks = [token for token in tokens if token.type in ("inline", "html_block", "tr_open")]
    line_starts = [*file.line_starts, len(file.text)]
    for first_line, end_line in sorted({tuple(token.map) for token in text_blocks if token.map}):
        for match in _INLINE.finditer(file.text, line_starts[first_line], line_starts[end_line]):
            if match["comment"] is not None:
                yield match
