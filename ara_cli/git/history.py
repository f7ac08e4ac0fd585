"""Questions about the repository's history.

GitPython walks it. Its objects are not used, since they reject the ids of a SHA-256 repository.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ara_cli.git.filters import filtered, lfs_target, smudged
from ara_cli.git.objects import find_commit
from ara_cli.git.process import PLAIN_PATHSPECS, ObjectReader, literal, reading_objects, refusal
from ara_cli.store.records import RECORD_FILE, is_record_id
from ara_cli.store.workspace import Workspace

_EVERY_COMMIT = ("--full-history", "--reverse", "--topo-order")
# The options that begin with "no" undo what the user's configuration may have set.
_CHANGED_BLOBS = ("--raw", "--root", "-z", "--format=%H", "--encoding=UTF-8")
_UNCONFIGURED = ("--no-renames", "--no-abbrev", "--no-follow", "--no-color", "--no-show-signature")


class Version(NamedTuple):
    """A record's file as one commit wrote it."""

    commit: str
    folder: str  # the claim's
    blob: str


class GitHistory:
    """The commits that HEAD descends from."""

    def __init__(self, workspace: Workspace, objects: ObjectReader) -> None:
        self.workspace = workspace
        self._objects = objects
        self._paths: dict[str, Path] = {}  # by blob id, of the versions that were listed
        self._filtered: set[Path] = set()

    def record_versions(self) -> dict[str, list[Version]]:
        """Each record that was ever committed, with its versions, oldest first. A merge cannot hide one."""
        top, evidence = self.workspace.top, self.workspace.evidence
        if not find_commit(top):
            return {}
        log = self._log(*_CHANGED_BLOBS, *_UNCONFIGURED, "HEAD", "--", *literal(top, [evidence]))
        versions: dict[str, list[Version]] = {}
        for commit, blob, name in _written_files(log):
            match (top / name).relative_to(evidence).parts:
                case (folder, record_id, file_name) if file_name == RECORD_FILE and is_record_id(record_id):
                    versions.setdefault(record_id, []).append(Version(commit, folder, blob))
                    self._paths[blob] = top / name
        self._filtered = filtered(top, self._paths.values())
        return versions

    def read(self, blob: str) -> bytes | None:
        """The content of a `Version`'s blob. None if it is in LFS and was not fetched; an error if git lacks it."""
        path = self._paths[blob]
        if path in self._filtered:
            content = smudged(self.workspace.top, path, blob)
        else:
            content = self._objects.blob(blob, self.workspace.name(path))
        return None if lfs_target(content) else content

    def _log(self, *args: str) -> str:
        from git import Git  # slow to import

        # `git replace` could otherwise hide a commit from this clone alone.
        argv = ["git", "--no-replace-objects", "log", *_EVERY_COMMIT, *args]
        status, out, err = Git(self.workspace.top).execute(
            argv, env=PLAIN_PATHSPECS, with_exceptions=False, with_extended_output=True, stdout_as_string=False
        )
        if status:
            raise refusal(os.fsencode(err), status)
        return os.fsdecode(out)


def _written_files(log: str) -> Iterator[tuple[str, str, str]]:
    """The commit, the blob id and the name of each file that a raw log shows to be added or changed."""
    commit = ""
    fields = iter(log.split("\0"))
    for field in map(str.strip, fields):
        if not field.startswith(":"):
            commit = field
            continue
        *_, blob, change = field.split()
        name = next(fields)
        if change != "D":
            yield commit, blob, name


@contextmanager
def open_history(workspace: Workspace) -> Iterator[GitHistory]:
    """The history of the project's repository, for a `with` block."""
    with reading_objects(workspace.top) as objects:
        yield GitHistory(workspace, objects)
