"""`ara.tex`: the definitions behind a LaTeX paper's citations. The paper itself is never changed."""

import os
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.papers.citations import Answer, Problem, ProblemKind, answer
from ara_cli.papers.latex_scan import DEFINITIONS_FILE, LatexCitation, LatexPaper, scan_latex
from ara_cli.papers.latex_text import latex_cell, latex_table, latex_text
from ara_cli.papers.paper_files import LINE_END, PaperFile, Review, Rewrite
from ara_cli.papers.results import FindClaim
from ara_cli.papers.values import Table

_FIRST_LINE = "% Written by `ara paper`. Do not edit: it is written again from the ledger."

# Keys go through \detokenize here and in the paper, so that `_`, `&` or a language's active characters do no harm.
# \ara only expands, which lets it stand in headings and captions.
_MACROS = r"""
\expandafter\ifx\csname @nodocument\endcsname\relax\else
  \IfFileExists{booktabs.sty}{\RequirePackage{booktabs}}{}%
\fi
\long\def\araDefine#1#2{\expandafter\gdef\csname ara\detokenize{#1}\endcsname{#2}}%
\def\araLookUp#1{\csname\ifcsname ara\detokenize{#1}\endcsname ara\detokenize{#1}\else araMissing\fi\endcsname}%
\protected\def\araMissing{\textbf{??}\PackageWarning{ara}{A result is missing. Run `ara paper'}}%
\protected\def\araInterval#1#2#3{\ifmmode\ \mbox{(#1\%~CI #2 to~#3)}\else\ (#1\%~CI #2 to~#3)\fi}%
\protected\def\araUnicode#1#2{\ifdefined\Umathcode#1\else[U+#2]\fi}%
\protected\def\araFlag#1{ \textbf{[#1]}}%
\def\ara#1#2{\araLookUp{/number/#1//#2}}%
\long\def\araclaim#1#2{#2\araLookUp{/claim/#1//}}%
\providecommand\aratable[2][]{{%
  \ifdefined\toprule\else\let\toprule\hline\let\midrule\hline\let\bottomrule\hline\fi
  \araLookUp{/table/#2//#1}}}%
"""


def review_latex(paths: list[Path], find_claim: FindClaim, review: Review) -> None:
    """Add these papers to a review. Papers in one folder share its `ara.tex`."""
    by_folder: dict[str, list[LatexPaper]] = {}
    for paper in _main_papers(paths):
        by_folder.setdefault(os.path.realpath(paper.main.parent), []).append(paper)
    for papers in by_folder.values():
        _review_folder(papers, find_claim, review)


def _main_papers(paths: list[Path]) -> list[LatexPaper]:
    """The papers, without the files that are only parts of another, as a shell's `*.tex` names them too."""
    papers: list[LatexPaper] = []
    for path in paths:
        is_part = any(os.path.realpath(path) in paper.files for paper in papers)
        if path.name != DEFINITIONS_FILE and not is_part:
            new = scan_latex(path)
            papers = [paper for paper in papers if os.path.realpath(paper.main) not in new.files]
            papers.append(new)
    if paths and not papers:
        raise AraError(f"{DEFINITIONS_FILE} is the file that ara writes.\nName the paper's main file.")
    return papers


def _review_folder(papers: list[LatexPaper], find_claim: FindClaim, review: Review) -> None:
    path = papers[0].main.parent / DEFINITIONS_FILE
    old = _read_definitions(path)
    old_text = LINE_END.sub("\n", old.text) if old else ""
    definitions: set[str] = set()
    for paper in papers:
        review.add_malformed(paper.malformed)
        review.remarks += paper.remarks
        for cited in paper.citations:
            found = answer(cited.citation, find_claim)
            review.add_answer(found)
            definition = _definition(cited, found)
            definitions.add(definition)
            already_named = cited.citation.kind == "claim" and found.problems
            if definition and f"\n{definition}" not in old_text and not already_named:
                review.problems.append(_out_of_date(cited, old_text))
    for cited in _neighbours_citations(papers):
        definitions.add(_definition(cited, answer(cited.citation, find_claim)))

    text = _FIRST_LINE + _MACROS + "".join(sorted(definitions))
    if text != old_text:
        line_end = old.line_end_at(0) if old else "\n"
        review.rewrites.append(Rewrite(path, old, text.replace("\n", line_end)))


def _read_definitions(path: Path) -> PaperFile | None:
    if not os.path.lexists(path):
        return None
    old = PaperFile.read(path)
    if old.text.strip() and not old.text.startswith(_FIRST_LINE):
        raise AraError(f"{path} was not written by ara, so it was left as it is.\nGive that file another name.")
    return old


def _neighbours_citations(papers: list[LatexPaper]) -> list[LatexCitation]:
    """What the folder's other documents cite, such as a poster. They read the same `ara.tex`, so it must serve them."""
    scanned = {file for paper in papers for file in paper.files}
    citations = []
    for path in sorted(papers[0].main.parent.glob("*.tex")):
        if path.name == DEFINITIONS_FILE or os.path.realpath(path) in scanned:
            continue
        try:
            neighbour = scan_latex(path)
        except AraError:  # it was not named, so what is wrong with it is no problem of this call
            continue
        scanned |= neighbour.files
        citations += neighbour.citations
    return citations


def _definition_start(cited: LatexCitation) -> str:
    return rf"\araDefine{{/{cited.citation.kind}/{cited.claim_argument}//{cited.name_argument}}}"


def _definition(cited: LatexCitation, found: Answer) -> str:
    """The lines of `ara.tex` for a citation; none if the ledger has nothing for it, so that it prints as `??`."""
    if found.content is None:
        return ""
    if cited.citation.kind == "claim":
        flag = latex_text(f"{cited.citation.claim}: {found.status}")
        body = "" if found.status == "supported" else rf"\araFlag{{{flag}}}"
    elif isinstance(found.content, Table):
        body = latex_table(found.content)
    else:
        body = latex_cell(found.content)
    return f"{_definition_start(cited)}{{{body}}}%\n"


def _out_of_date(cited: LatexCitation, old_text: str) -> Problem:
    citation = cited.citation
    subject = {
        "number": f"{citation.name} of {citation.claim}",
        "table": f"the table of {citation.claim}",
        "claim": f"the status of {citation.claim}",
    }[citation.kind]
    state = "is out of date in" if f"\n{_definition_start(cited)}" in old_text else "is not yet in"
    return citation.problem(ProblemKind.OUT_OF_DATE, f"{subject} {state} {DEFINITIONS_FILE}.")
