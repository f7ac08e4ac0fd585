"""Somebody's ARA folder: read as data, never beyond its edge, with a list of what is wrong in it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ara_cli.filesystem.files import Files

FILE_BYTES = 10_000_000


@dataclass(frozen=True, order=True)
class Place:
    """A line of a file in the folder."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class ArtifactFolder:
    """The files under a root, by relative name."""

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self.unreadable: set[str] = set()
        self._problems: dict[tuple[Place, str], None] = {}  # a set that keeps its order

    @property
    def problems(self) -> list[str]:
        """Each problem on one line, in the order of the files."""
        ordered = sorted(self._problems, key=lambda problem: problem[0])
        return [f"{place}: {' '.join(message.split())}" for place, message in ordered]

    def add_problem(self, place: Place, message: str) -> None:
        self._problems[place, message] = None

    def add_unreadable(self, place: Place, message: str) -> None:
        """Note a file that cannot be read."""
        self.unreadable.add(place.file)
        self.add_problem(place, message)

    def files_in(self, *subfolders: str) -> list[str]:
        """The relative names of what these subfolders hold. The subfolders' names may be in any letter case."""
        names = []
        for subfolder in Files().names(self.root):
            if subfolder.casefold() in subfolders and self._check_inside(subfolder):
                names += [f"{subfolder}/{name}" for name in Files().names(self.root / subfolder)]
        return names

    def lacks(self, name: str) -> bool:
        """Whether a path lies in the folder and names nothing. What lies outside is not looked at."""
        path = Path(os.path.normpath(self.root / name))
        return path.is_relative_to(self.root) and not os.path.lexists(path)

    def read_text(self, name: str) -> str:
        """A file's text with plain line ends; empty, with a problem, if it cannot be read."""
        if not self._check_inside(name):
            return ""
        try:
            data = Files().read(self.root / name, FILE_BYTES + 1)
            if len(data) <= FILE_BYTES:
                return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
            line, fault = 1, f"this file is over the limit of {FILE_BYTES / 1e6:g} MB. Split the folder."
        except OSError as error:
            line, fault = 1, f"this file cannot be read: {error.strerror}."
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            fault = "this is not UTF-8 text, so the file was not read. Save it as UTF-8."
        self.add_unreadable(Place(name, line), fault)
        return ""

    def _check_inside(self, name: str) -> bool:
        """Whether a name stays inside the folder once its links are followed. If not, that is a problem."""
        if Path(os.path.realpath(self.root / name)).is_relative_to(self.root):
            return True
        fault = "this is a link out of the folder, and was not followed. Copy its target in."
        self.add_unreadable(Place(name, 1), fault)
        return False
