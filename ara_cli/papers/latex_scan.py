"""Finding the citations in a LaTeX paper and in the files that it brings in."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ara_cli.papers.citations import Citation, CitationKind, Problem, ProblemKind
from ara_cli.papers.paper_files import PaperFile

DEFINITIONS_FILE = "ara.tex"

_HIDDEN = "\0"  # stands for each character that TeX does not obey, so that positions stay as they are
_BRACED = r"\{(?:[^{}\r\n]|\{[^{}\r\n]*\})*\}"
_OPTIONS = r"(?![a-zA-Z])(?:\[[^\]\r\n]*\])?"
_LINE_START = r"(?<![^\r\n])"

_COMMENT = r"%[^\r\n]*(?:\r\n|\r|\n)?[ \t]*"
_VERBATIM_BLOCK = (
    r"\\begin\s*\{(?P<environment>[BL]?[Vv]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}"
    r".*?(?:\\end\{(?P=environment)\}|\Z)"
)
_VERB = r"\\verb\*?(?P<verb_mark>[^a-zA-Z*\s])[^\r\n]*?(?P=verb_mark)"
_INLINE_CODE = (
    rf"\\(?:(?:lstinline|Verb){_OPTIONS}|mintinline{_OPTIONS}{_BRACED})"
    rf"(?:{_BRACED}|(?P<code_mark>[^a-zA-Z\s{{}}])[^\r\n]*?(?P=code_mark))"
)
_ADDRESS = rf"\\(?:url|href)\s*{_BRACED}"  # a `%` in it starts no comment
_SWITCHED_OFF = rf"{_LINE_START}[ \t]*\\iffalse(?![a-zA-Z]).*?\\(?:fi|else)(?![a-zA-Z])"
_AFTER_THE_END = rf"{_LINE_START}\\(?:end\{{document\}}|endinput(?![a-zA-Z])).*"
_ESCAPE = r"(?P<escape>\\[^a-zA-Z])"
_NOT_OBEYED = re.compile(
    "|".join([_COMMENT, _VERBATIM_BLOCK, _VERB, _INLINE_CODE, _ADDRESS, _SWITCHED_OFF, _AFTER_THE_END, _ESCAPE]),
    re.DOTALL,
)

_GAP = r"[\s\0]*"
_ARGUMENT = re.compile(rf"{_GAP}\{{([^{{}}]*)\}}")
_OPTION = re.compile(rf"{_GAP}\[([^\]{{}}]*)\]")
_OPENS_ARGUMENT = re.compile(rf"{_GAP}[{{\[]")
_BARE_FILE_NAME = re.compile(r"[ \t]+([^\s\0{}\\]+)")  # as in `\input results`
_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)", re.DOTALL)
_CITING: dict[str, CitationKind] = {r"\ara": "number", r"\aratable": "table", r"\araclaim": "claim"}
_USAGE = {"number": r"\ara{ID}{METRIC}", "table": r"\aratable{ID}", "claim": r"\araclaim{ID}{sentence}"}
_INPUTS = (r"\input", r"\include", r"\subfile", r"\InputIfFileExists")
_IMPORTS = (r"\import", r"\subimport")  # these take a folder and then a file


@dataclass(frozen=True)
class LatexCitation:
    """A citation, with its arguments as TeX will see them. `ara.tex` files its content under those."""

    citation: Citation
    claim_argument: str
    name_argument: str


@dataclass
class LatexPaper:
    """What a main file and its parts hold."""

    main: Path
    files: set[str] = field(default_factory=set)  # the real paths of the main file and its parts
    citations: list[LatexCitation] = field(default_factory=list)
    malformed: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def scan_latex(main: Path) -> LatexPaper:
    """The citations of a paper in reading order, without those in comments and verbatim text."""
    paper = LatexPaper(main)
    _scan_file(paper, main)
    return paper


def _scan_file(paper: LatexPaper, path: Path) -> None:
    if os.path.realpath(path) in paper.files:
        return
    paper.files.add(os.path.realpath(path))
    file = PaperFile.read(path)
    text = _NOT_OBEYED.sub(_hide, file.text)
    for command in _COMMAND.finditer(text):
        if command[0] in _CITING:
            _add_citation(paper, file, text, command)
        elif command[0] in _INPUTS or command[0] in _IMPORTS:
            _follow_input(paper, file, text, command)


def _hide(match: re.Match[str]) -> str:
    r"""An escape is matched only so that the `%` of `\%` starts no comment, and it stays."""
    return match[0] if match["escape"] else _HIDDEN * len(match[0])


def _arguments(text: str, position: int, count: int) -> list[str] | None:
    """The next arguments in braces, with white space as TeX reads it; None if there are fewer."""
    arguments = []
    for _ in range(count):
        argument = _ARGUMENT.match(text, position)
        if not argument:
            return None
        arguments.append(_as_tex_reads(argument[1]))
        position = argument.end()
    return arguments


def _as_tex_reads(argument: str) -> str:
    return re.sub(r"[ \t\r\n]+", " ", argument.replace(_HIDDEN, ""))


def _add_citation(paper: LatexPaper, file: PaperFile, text: str, command: re.Match[str]) -> None:
    is_defined_here = re.search(r"command\*?\s*\Z", text[max(0, command.start() - 20) : command.start()])
    if is_defined_here or not _OPENS_ARGUMENT.match(text, command.end()):
        return  # the command is only named, as in `\providecommand\ara[2]{??}`
    kind = _CITING[command[0]]
    line = file.line_at(command.start())
    option = _OPTION.match(text, command.end()) if kind == "table" else None
    arguments = _arguments(text, option.end() if option else command.end(), 2 if kind == "number" else 1)
    if arguments and kind != "number":
        arguments.append(_as_tex_reads(option[1]) if option else "")
    if not arguments or not all(map(_is_literal, arguments)):
        message = f"this cannot be read. Write {_USAGE[kind]}, with no macro in the id or the metric's name."
        paper.malformed.append(Problem(str(file.path), line, ProblemKind.MALFORMED, message))
        return
    claim, name = arguments
    citation = Citation(file.path, line, kind, _unescaped(claim), _unescaped(name))
    paper.citations.append(LatexCitation(citation, claim, name))


def _is_literal(argument: str) -> bool:
    """Whether an argument means the same wherever it stands: it has no macro, and no parameter such as `#1`."""
    return not re.search(r"[\\#]|\^\^", re.sub(r"\\[_%&#$]", "", argument))


def _unescaped(argument: str) -> str:
    return argument.replace("\\", "").strip()


def _follow_input(paper: LatexPaper, file: PaperFile, text: str, command: re.Match[str]) -> None:
    parts = _arguments(text, command.end(), 2 if command[0] in _IMPORTS else 1)
    bare_name = _BARE_FILE_NAME.match(text, command.end())
    if not parts and bare_name and command[0] == r"\input":
        parts = [bare_name[1]]
    if not parts:
        return
    name = os.path.join(*(part.strip().replace('"', "") for part in parts))
    if os.path.basename(name) in (DEFINITIONS_FILE, DEFINITIONS_FILE.removesuffix(".tex")):
        return
    # TeX looks beside the main file. The packages for imports and subfiles look beside the file that asks.
    folders = [paper.main.parent, file.path.parent]
    if command[0] == r"\subimport":
        folders.reverse()
    for folder in folders:
        for candidate in (folder / f"{name}.tex", folder / name):
            if os.path.isfile(candidate):
                _scan_file(paper, candidate)
                return
    place = f"{file.path}:{file.line_at(command.start())}"
    paper.remarks.append(f"{place}: {name} is not beside the paper, so it was not read.")
