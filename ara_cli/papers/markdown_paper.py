"""Rewriting what stands between a Markdown paper's pairs of comments, and nothing else."""

import re
from pathlib import Path

from ara_cli.papers.citations import Problem, ProblemKind, answer
from ara_cli.papers.figures import Figure
from ara_cli.papers.markdown_scan import Span, scan_markdown
from ara_cli.papers.paper_files import PaperFile, Review, Rewrite
from ara_cli.papers.results import FindClaim
from ara_cli.papers.values import Cell, Table
from ara_cli.views import markdown

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_QUOTE_AND_LIST_MARKS = re.compile(r"(?:[ \t>]|(?:[-*+]|\d+[.)])(?=[ \t]))*")


def review_markdown(path: Path, find_claim: FindClaim, review: Review) -> None:
    """Add this paper to a review."""
    file = PaperFile.read(path)
    paper = scan_markdown(file)
    is_utf8 = not re.search("[\udc80-\udcff]", file.text)
    pieces = []
    copied_to = 0
    for span in paper.spans:
        found = answer(span.citation, find_claim)
        review.add_answer(found)
        old = file.text[span.start : span.end]
        is_authors_sentence = span.citation.kind == "claim" and old.strip()
        if found.content is None or is_authors_sentence:
            continue
        new = _table(found.content, file, span) if isinstance(found.content, Table) else _cell(found.content)
        if not is_utf8:  # entities read the same in whatever encoding the paper has
            new = new.encode("ascii", errors="xmlcharrefreplace").decode()
        if _layout_aside(old) != _layout_aside(new):
            review.problems.append(_out_of_date(span, old, new))
            pieces += [file.text[copied_to : span.start], new]
            copied_to = span.end

    review.add_malformed(paper.malformed)
    if pieces and paper.malformed:  # the comments may pair up wrongly, and a rewrite would then take the author's text
        review.remarks.append(f"{path} is not rewritten until its comments are mended.")
    elif pieces:
        review.rewrites.append(Rewrite(path, file, "".join(pieces) + file.text[copied_to:]))


def _layout_aside(text: str) -> list[str]:
    """The words of a text, so that a formatter which wraps lines or pads a table puts nothing out of date."""
    without_rules = re.sub(r":?-{2,}:?", "--", text)
    return [word for word in without_rules.split() if word.strip(">")]


def _out_of_date(span: Span, old: str, new: str) -> Problem:
    citation = span.citation
    if citation.kind == "table":
        message = f"the table of {citation.claim} is out of date."
    elif citation.kind == "claim":
        message = f"the sentence for {citation.claim} is not filled in yet."
    else:
        shown = " ".join(old.split())[:80] or "nothing"
        message = f"{citation.name} of {citation.claim} is out of date: the paper has {shown}, and the ledger {new}."
    return citation.problem(ProblemKind.OUT_OF_DATE, message)


def _cell(cell: Cell) -> str:
    return _figure(cell) if isinstance(cell, Figure) else markdown.text(cell)


def _figure(figure: Figure) -> str:
    power = f" × 10{str(figure.exponent).translate(_SUPERSCRIPTS)}" if figure.exponent else ""
    if figure.deviation:
        pair = f"{figure.value} ± {figure.deviation}"
        return f"({pair}){power}" if power else pair
    if not figure.interval:
        return figure.value + power
    low, high = figure.interval
    return f"{figure.value}{power} ({figure.level}% CI {low}{power} to {high}{power})"


def _table(table: Table, file: PaperFile, span: Span) -> str:
    """The table between empty lines, in the paper's line ends, and inside the list or quotation that its comment is."""
    rule = [":--" if index < table.label_columns else "--:" for index in range(len(table.header))]
    header = [_cell(heading) for heading in table.header]
    rows = [[_cell(cell) for cell in cells] for cells in table.rows]
    lines = [f"| {' | '.join(cells)} |" for cells in (header, rule, *rows)]

    line_start = file.line_starts[span.citation.line - 1]
    marks = _QUOTE_AND_LIST_MARKS.match(file.text, line_start, span.comment_start)
    indent = re.sub(r"[^\t>]", " ", marks[0]) if marks else ""
    empty_line = indent.rstrip()
    line_end = file.line_end_at(span.start)
    return line_end.join(["", empty_line, *(indent + line for line in lines), empty_line, indent])
