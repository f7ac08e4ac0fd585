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


class Folder:
    """The files under a root, by relative name."""

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self.unreadable: set[str] = set()
        self._problems: dict[tuple[Place, str], None] = {}

    @property
    def problems(self) -> list[str]:
        """Each problem on one line, in the order of the files."""
        ordered = sorted(self._problems, key=lambda problem: problem[0])
        return [f"{place}: {' '.join(message.split())}" for place, message in ordered]

    def problem(self, place: Place, message: str) -> None:
        self._problems[place, message] = None

    def give_up(self, place: Place, message: str) -> None:
        """Note a file that cannot be read."""
        self.unreadable.add(place.file)
        self.problem(place, message)

    def names(self, *folders: str) -> list[str]:
        """What the subfolders with these names hold, in any letter case."""
        found = []
        for folder in Files().names(self.root):
            if folder.casefold() in folders and self._stays_inside(folder):
                found += [f"{folder}/{name}" for name in Files().names(self.root / folder)]
        return found

    def lacks(self, name: str) -> bool:
        """Whether a path lies in the folder and names nothing. What lies outside is not looked at."""
        path = Path(os.path.normpath(self.root / name))
        return path.is_relative_to(self.root) and not os.path.lexists(path)

    def text(self, name: str) -> str:
        """A file's text with plain line ends; empty, with a problem, if it cannot be read."""
        if not self._stays_inside(name):
            return ""
        try:
            data = Files().read(self.root / name, FILE_BYTES + 1)
            if len(data) <= FILE_BYTES:
                return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
            self.give_up(Place(name, 1), f"this file is over the limit of {FILE_BYTES / 1e6:g} MB. Split the folder.")
        except OSError as error:
            self.give_up(Place(name, 1), f"this file cannot be read: {error.strerror}.")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            self.give_up(Place(name, line), "this is not UTF-8 text, so the file was not read. Save it as UTF-8.")
        return ""

    def _stays_inside(self, name: str) -> bool:
        if not (inside := Path(os.path.realpath(self.root / name)).is_relative_to(self.root)):
            self.give_up(Place(name, 1), "this is a link out of the folder, and was not followed. Copy its target in.")
        return inside


class Ids:
    """Hands out ids that are unique, also without regard to letter case if `fold` is set."""

    def __init__(self, *, fold: bool) -> None:
        self._key = str.casefold if fold else str
        self._uses: dict[str, int] = {}

    def reserve(self, name: str) -> None:
        """Keep a name from being made up for a repeat of another."""
        self._uses.setdefault(self._key(name), 0)

    def take(self, wanted: str) -> str:
        """`wanted` the first time, then `wanted-2` and so on."""
        key, name = self._key(wanted), wanted
        self._uses[key] = self._uses.get(key, 0) + 1
        if self._uses[key] > 1:
            while self._key(name := f"{wanted}-{self._uses[key]}") in self._uses:
                self._uses[key] += 1
            self._uses[self._key(name)] = 1
        return name
