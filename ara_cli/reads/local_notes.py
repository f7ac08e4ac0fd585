"""What a clone keeps to itself about its trials' reads: the paths behind private reads, and where packages lie."""

import json
import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypedDict, cast

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, listed_paths, load_cache
from ara_cli.reads import fingerprints
from ara_cli.reads.names import on_disk


class PrivateRead(TypedDict):
    """A file, a link, a folder's names, or many of them together."""

    name: str  # opaque, as in `Reads.private`
    digest: str  # likewise
    path: str  # from the project's root if it lies in the repository; it ends in a slash for a folder's names
    members: str  # of many together: the file that lists them, and then `path` only describes them
    by_content: bool  # or else by size and time


class Note(TypedDict):
    private: list[PrivateRead]
    packages: dict[str, str]  # the folder that each is installed in
    installed: dict[str, str]  # where the sources lie that were read from an installed copy
    absent: list[str]  # the files of the repository that the trial would have read, had they been there


class LocalNotes:
    """The notes of one project in its git directory. `Reads.local` holds their ids."""

    def __init__(self, files: Files, state: str | Path, root: str) -> None:
        self._files, self._root = files, root
        self._folder = Path(state, "reads")

    @cached_property
    def secret(self) -> str:
        """Mixed into what must mean nothing in another clone, and must not be guessed from a record."""
        path = self._folder / "secret"
        if not path.exists():
            with disk.locked(self._folder / "secret.lock"):
                if not path.exists():
                    disk.write_whole(path, os.urandom(16).hex().encode())
        return path.read_text()

    def save(self, note: Note) -> str:
        """Keep a note, and return its id."""
        return self._keep(json.dumps(note, sort_keys=True))

    def load(self, note_id: str) -> Note | None:
        """None in any clone but the one that ran the trial."""
        path = self._folder / "notes" / note_id
        if not note_id.isalnum() or not self._files.watch(path):
            return None
        return cast(Note, load_cache(path)) or None

    def save_members(self, paths: Sequence[str]) -> str:
        """Keep a list of paths, and return its id."""
        return self._keep("\0".join(paths))

    def absolute(self, path: str) -> str:
        """Where a path in a note leads. Notes spell paths as records do, so any locale can read them."""
        return os.path.join(self._root, on_disk(path))

    def paths(self, read: PrivateRead) -> list[str]:
        """The absolute paths that a private read covers."""
        if read["members"]:
            return listed_paths(self._root, str(self._folder / "notes" / read["members"]))
        return [self.absolute(read["path"])]

    def digest_now(self, read: PrivateRead, names_in: Callable[[str], list[str]]) -> str | None:
        """The digest that a private read would have now; None if nothing of it can be found."""
        if read["members"]:
            self._files.watch_list(self._root, self._folder / "notes" / read["members"])
        files = Files(self._files.cache) if read["members"] else self._files
        states = [state_of(files, path, read["by_content"], names_in) for path in self.paths(read)]
        return private_digest(read["name"], states) if any(states) else None

    def _keep(self, text: str) -> str:
        note_id = fingerprints.of_texts([self.secret, text])[:24]
        path = self._folder / "notes" / note_id
        if not path.exists():
            disk.write_whole(path, os.fsencode(text), durable=True)
        return note_id


def state_of(files: Files, path: str, by_content: bool, names_in: Callable[[str], list[str]]) -> str:
    """Text that tells one version of a private file, link or folder's names from another; empty if it is not there."""
    if path.endswith("/"):
        folder = path[:-1]
        return fingerprints.of_names(names_in(folder)) if files.kind(folder) == "folder" else ""
    if by_content:
        return fingerprints.of_file(files, path) or ""
    return fingerprints.size_and_time(files.watch(path))


def private_digest(name: str, states: Sequence[str]) -> str:
    """It is no hash of the content alone, by which a known file could be recognised."""
    return fingerprints.of_texts([name, *states])[:32]
