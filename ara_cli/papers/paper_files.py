"""A paper's files as text that gives back the same bytes, and the changes that a paper needs."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.filesystem.user_files import rewrite_user_file
from ara_cli.papers.citations import Answer, Problem

LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass
class PaperFile:
    """A file's text. Line ends are as they were, and bytes that are not UTF-8 are held as surrogates."""

    path: Path
    text: str

    @classmethod
    def read(cls, path: Path) -> "PaperFile":
        if not path.is_file():
            raise AraError(f"{path} is not a file.\nName the paper's main .tex or .md file.")
        try:
            data = path.read_bytes()
        except OSError as error:
            raise AraError(f"{path} cannot be read: {error.strerror}.") from None
        if b"\0" in data:
            raise AraError(f"{path} is not plain text; it may be UTF-16.\nSave it as UTF-8.")
        return cls(path, data.decode(errors="surrogateescape"))

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(line_end.end() for line_end in LINE_END.finditer(self.text))]

    def line_at(self, position: int) -> int:
        """The number of the line, from 1, that holds a position of the text."""
        return bisect_right(self.line_starts, position)

    def line_end_at(self, position: int) -> str:
        """How the line with this position ends; or the first line, if that is the last and has no end."""
        line_end = LINE_END.search(self.text, position) or LINE_END.search(self.text)
        return line_end[0] if line_end else "\n"


@dataclass
class Rewrite:
    """A file's new text. `old` is None if there is no such file yet."""

    path: Path
    old: PaperFile | None
    text: str

    def apply(self) -> None:
        """Write the file whole, or not at all."""
        if self.old and PaperFile.read(self.path).text != self.old.text:
            raise AraError(f"{self.path} was edited while ara read the ledger, so it was left as it is.\nTry again.")
        try:
            rewrite_user_file(self.path, self.text.encode(errors="surrogateescape"))
        except OSError as error:
            raise AraError(f"{self.path} cannot be written, and is as it was: {error.strerror}.") from None


@dataclass
class Review:
    """What was found in some papers, and what would bring them up to date."""

    citations: int = 0
    unfilled: int = 0  # citations that have nothing to print, or cannot be read
    problems: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    rewrites: list[Rewrite] = field(default_factory=list)

    def add_answer(self, answer: Answer) -> None:
        self.citations += 1
        if answer.content is None:
            self.unfilled += 1
        self.problems += answer.problems
        self.remarks += answer.remarks

    def add_malformed(self, problems: list[Problem]) -> None:
        self.unfilled += len(problems)
        self.problems += problems
