"""Questions about the repository's history, through GitPython."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import git

from ara_cli.filesystem.files import digest_bytes
from ara_cli.git.command import literal
from ara_cli.store.records import RECORD_FILE, is_record_id
from ara_cli.store.workspace import Workspace


class Version(NamedTuple):
    """A record's file as one commit wrote it."""

    commit: str
    folder: str  # the claim's
    blob: str


class GitHistory:
    """The commits that HEAD descends from."""

    def __init__(self, workspace: Workspace, repo: git.Repo) -> None:
        self.workspace, self.repo = workspace, repo

    def record_versions(self) -> dict[str, list[Version]]:
        """Each record that was ever committed, with its versions, oldest first. A merge cannot hide one."""
        options = (
            "--full-history",
            "--reverse",
            "--topo-order",
            "--no-renames",
            "--no-abbrev",
            "--raw",
            "--root",
            "-z",
        )
        paths = literal(self.workspace.top, [self.workspace.evidence])
        log = self._git("log", *options, "--no-show-signature", "--format=%H", "HEAD", "--", *paths)
        found: dict[str, list[Version]] = {}
        commit, fields = "", iter(log.split("\0"))
        for field in (each.strip() for each in fields):
            if not field.startswith(":"):
                commit = field
                continue
            *_, blob, change = field.split()
            *_, folder, record_id, name = ["", "", *next(fields).split("/")]
            if name == RECORD_FILE and is_record_id(record_id) and change != "D":
                found.setdefault(record_id, []).append(Version(commit, folder, blob))
        return found

    def read(self, name: str) -> bytes | None:
        """A blob by its id or as `commit:path`; None if this clone lacks it."""
        try:
            return bytes(self.repo.git.get_object_data(name)[3])
        except ValueError:
            return None

    def commit_with(self, hashes: Mapping[Path, str], first: str | None) -> str | None:
        """A commit that holds these files with this content: `first` if it does, or else the earliest on any branch."""
        names = {os.path.relpath(path, self.workspace.top): digest for path, digest in hashes.items()}
        touching = self._git(
            "rev-list", "--all", "--full-history", "--reverse", "--", *literal(self.workspace.top, hashes)
        )
        for commit in filter(None, [first, *touching.split()]):
            blobs = ((self.read(f"{commit}:{name}"), digest) for name, digest in names.items())
            if self.read(commit) is not None and all(
                b is not None and digest_bytes(b) == digest for b, digest in blobs
            ):
                return commit
        return None

    def _git(self, *args: str) -> str:
        return str(self.repo.git.execute(["git", *args], with_exceptions=False))


@contextmanager
def open_history(workspace: Workspace) -> Iterator[GitHistory]:
    with git.Repo(workspace.top, expand_vars=False) as repo:
        yield GitHistory(workspace, repo)
