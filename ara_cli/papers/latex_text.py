"""Figures, tables and users' text as LaTeX that needs no package but booktabs."""

import re
import unicodedata
from collections.abc import Sequence

from ara_cli.papers.figures import Figure
from ara_cli.papers.values import Cell, Table
from ara_cli.text import harmless

_SPELLINGS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    # After a row's `\\`, a bare bracket or star would be read as an option; a bare `!` or `?` can start a ligature.
    **{character: f"{{{character}}}" for character in "[]*!?`'"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "±": r"\ensuremath{\pm}",
    "×": r"\ensuremath{\times}",
    "≤": r"\ensuremath{\leq}",
    "≥": r"\ensuremath{\geq}",
    "µ": r"\ensuremath{\mu}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"  # the letters that LaTeX has a command for


def latex_text(text: str) -> str:
    """Text that LaTeX prints as it is, on one line."""
    line = unicodedata.normalize("NFC", " ".join(harmless(text).split()))
    return re.sub("-(?=-)", "-{}", "".join(map(_character, line)))  # two hyphens would become a dash


def latex_cell(cell: Cell) -> str:
    """A figure or a text, for use inside or outside mathematics."""
    return _figure(cell) if isinstance(cell, Figure) else rf"\textnormal{{{latex_text(cell)}}}"


def latex_table(table: Table) -> str:
    """A `tabular` with booktabs' rules. The paper puts it into a float and gives it a caption."""
    columns = "l" * table.label_columns + "r" * (len(table.header) - table.label_columns)
    header = _row(table.header)
    rows = [_row(cells) for cells in table.rows]
    return "\n".join(
        [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
    )


def _row(cells: Sequence[Cell]) -> str:
    texts = [_figure(cell) if isinstance(cell, Figure) else latex_text(cell) for cell in cells]
    return " & ".join(texts) + r" \\"


def _figure(figure: Figure) -> str:
    power = rf" \times 10^{{{figure.exponent}}}" if figure.exponent else ""
    if figure.deviation:
        pair = rf"{figure.value} \pm {figure.deviation}"
        return _math(f"({pair}){power}" if power else pair)
    if not figure.interval:
        return _math(figure.value + power)
    low, high = (_math(end + power) for end in figure.interval)
    return rf"{_math(figure.value + power)}\araInterval{{{figure.level}}}{{{low}}}{{{high}}}"


def _math(formula: str) -> str:
    return rf"\ensuremath{{{formula}}}"


def _character(character: str) -> str:
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    if character.isascii():
        return character
    if character in _GREEK:
        name = unicodedata.name(character).split()[-1].replace("LAMDA", "LAMBDA")  # Unicode spells it without the b
        return _math("\\" + (name.title() if character.isupper() else name.lower()))
    decomposed = unicodedata.normalize("NFD", character)
    letter, accent = decomposed[0], decomposed[1:]
    if letter.isascii() and letter.isalpha() and accent in _ACCENTS:
        return f"\\{_ACCENTS[accent]}{{{letter}}}"
    # pdflatex stops at a character that it has no glyph for, so `ara.tex` prints the code point there.
    return rf"\araUnicode{{{character}}}{{{ord(character):04X}}}"
