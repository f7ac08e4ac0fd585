"""`ara paper`: bring papers up to date, or only check them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.papers.citations import Problem, ProblemKind
from ara_cli.papers.latex_paper import review_latex
from ara_cli.papers.markdown_paper import review_markdown
from ara_cli.papers.paper_files import Review
from ara_cli.papers.results import FindClaim

_LATEX_SUFFIXES = (".tex", ".ltx")
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd")


@dataclass
class PaperResult:
    """What `ara paper` found and did."""

    ok: bool  # for a check, there is no problem; otherwise, every citation was filled in
    citations: int
    written: list[str]  # the files that changed; none after a check
    problems: list[Problem]  # those that are left
    remarks: list[str]  # they fail no check: the cited claims' warnings, and parts of a paper that were not found


def update_papers(paths: Sequence[Path], find_claim: FindClaim, *, check: bool) -> PaperResult:
    """Make the papers' numbers equal to the ledger's; with `check`, write nothing and list those that are not.

    Every paper is read before any file is written, and nothing is committed.
    """
    distinct = list({os.path.realpath(path): path for path in paths}.values())
    for path in distinct:
        if path.suffix.lower() not in (*_LATEX_SUFFIXES, *_MARKDOWN_SUFFIXES):
            raise AraError(f"{path} is neither LaTeX nor Markdown.\nName the paper's main .tex or .md file.")
    review = Review()
    review_latex([path for path in distinct if path.suffix.lower() in _LATEX_SUFFIXES], find_claim, review)
    for path in distinct:
        if path.suffix.lower() in _MARKDOWN_SUFFIXES:
            review_markdown(path, find_claim, review)

    problems = sorted(dict.fromkeys(review.problems), key=lambda problem: (problem.file, problem.line))
    remarks = list(dict.fromkeys(review.remarks))
    if check:
        return PaperResult(not problems, review.citations, [], problems, remarks)
    for rewrite in review.rewrites:
        rewrite.apply()
    written = [str(rewrite.path) for rewrite in review.rewrites]
    problems_left = [problem for problem in problems if problem.kind != ProblemKind.OUT_OF_DATE]
    return PaperResult(not review.unfilled, review.citations, written, problems_left, remarks)
