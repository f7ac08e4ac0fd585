"""Questions about the repository's history, through GitPython."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import git

from ara_cli.store.files import digest_bytes
from ara_cli.store.git import literal
from ara_cli.store.project import Project
from ara_cli.store.records import RECORD_FILE, is_record_id


class Version(NamedTuple):
    """A record's file as one commit wrote it."""

    commit: str
    folder: str  # the claim's
    blob: str


class Past:
    """The commits that HEAD descends from."""

    def __init__(self, project: Project, repo: git.Repo) -> None:
        self.project, self.repo = project, repo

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
        paths = literal(self.project.top, [self.project.evidence])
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
        names = {os.path.relpath(path, self.project.top): digest for path, digest in hashes.items()}
        touching = self._git(
            "rev-list", "--all", "--full-history", "--reverse", "--", *literal(self.project.top, hashes)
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
def open_past(project: Project) -> Iterator[Past]:
    with git.Repo(project.top, expand_vars=False) as repo:
        yield Past(project, repo)
