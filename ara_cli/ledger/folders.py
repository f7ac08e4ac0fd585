"""Where records lie: in `evidence/`, in the git directory while they wait, or only in git. It parses none."""

import os
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files
from ara_cli.git import sparse
from ara_cli.store.records import RECORD_FILE, is_record_id
from ara_cli.store.workspace import Workspace


class Folder(NamedTuple):
    """A folder of one claim's records. It has the id that the claim had when they were made."""

    name: str
    pending: bool  # it is in the git directory, and holds runs under way and records that wait for their commit


class RecordFolders:
    """A project's folders of records."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._hidden_files: dict[Path, bytes] = {}

    @cached_property
    def by_name(self) -> dict[str, list[Folder]]:
        """The folders by case-folded name, pending ones first."""
        folders = [Folder(name, False) for name in {*_subfolders(self.workspace.evidence), *self._hidden}]
        if self.workspace.in_git:
            folders += [Folder(name, True) for name in _subfolders(self.workspace.pending)]
        found: dict[str, list[Folder]] = {}
        for folder in sorted(folders, key=lambda folder: (not folder.pending, folder.name)):
            found.setdefault(folder.name.casefold(), []).append(folder)
        return found

    @cached_property
    def all(self) -> list[Folder]:
        return [folder for folders in self.by_name.values() for folder in folders]

    def of(self, names: list[str]) -> list[Folder]:
        """The folders of a claim that goes by these names."""
        distinct = dict.fromkeys(name.casefold() for name in names)
        return [folder for name in distinct for folder in self.by_name.get(name, ())]

    def path(self, folder: Folder) -> str:
        return f"{self.workspace.pending if folder.pending else self.workspace.evidence}/{folder.name}"

    def record_path(self, folder: Folder, record_id: str) -> str:
        """The folder that holds a sealed record's files."""
        return f"{self.path(folder)}/{record_id}/record" if folder.pending else f"{self.path(folder)}/{record_id}"

    def ids(self, files: Files, folder: Folder) -> list[str]:
        """The ids in a folder, oldest first."""
        on_disk = list(filter(is_record_id, files.names(self.path(folder))))
        hidden = self.hidden_ids(folder)
        return sorted({*on_disk, *hidden}) if hidden else on_disk

    def hidden_ids(self, folder: Folder) -> list[str]:
        """The records that a sparse checkout leaves out."""
        return [] if folder.pending else self._hidden.get(folder.name, [])

    def read(self, folder: Folder, record_id: str, name: str = RECORD_FILE) -> bytes:
        """One file of a sealed record, or an `OSError`."""
        path = f"{self.record_path(folder, record_id)}/{name}"
        if record_id not in self.hidden_ids(folder):
            return disk.read(path)
        if Path(path) not in self._hidden_files:
            wanted = [Path(self.record_path(folder, other), name) for other in self.hidden_ids(folder)]
            self._hidden_files |= sparse.read_hidden(self.workspace, wanted)
        if Path(path) not in self._hidden_files:
            raise FileNotFoundError(2, "No such file or directory", path)
        return self._hidden_files[Path(path)]

    @cached_property
    def _hidden(self) -> dict[str, list[str]]:
        return sparse.hidden_records(self.workspace) if self.workspace.in_git else {}


def _subfolders(parent: Path) -> list[str]:
    try:
        return [entry.name for entry in os.scandir(parent) if entry.is_dir() and not entry.name.startswith(".")]
    except (FileNotFoundError, NotADirectoryError):
        return []
