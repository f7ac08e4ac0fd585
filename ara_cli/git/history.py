"""Questions about the repository's history.

GitPython walks it. Its objects are not used, since they reject the ids of a SHA-256 repository.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ara_cli.filesystem.disk import relative
from ara_cli.git.filters import filtered, lfs_target, smudged
from ara_cli.git.objects import find_commit
from ara_cli.git.process import PLAIN_PATHSPECS, literal, read_blobs, refusal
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
    name: str  # from the top of the repository


def record_versions(workspace: Workspace) -> dict[str, list[Version]]:
    """Each record that HEAD or a commit before it holds, with its versions, oldest first. A merge cannot hide one."""
    top, evidence = workspace.top, workspace.evidence
    if not find_commit(top):
        return {}
    log = _log(top, *_CHANGED_BLOBS, *_UNCONFIGURED, "HEAD", "--", *literal(top, [evidence]))
    start = f"{relative(evidence, top)}/"
    versions: dict[str, list[Version]] = {}
    for commit, blob, name in _written_files(log):
        match name.removeprefix(start).split("/"):
            case (folder, record_id, file_name) if file_name == RECORD_FILE and is_record_id(record_id):
                versions.setdefault(record_id, []).append(Version(commit, folder, blob, name))
    return versions


def contents_of(workspace: Workspace, versions: Sequence[Version]) -> Iterator[bytes | None]:
    """Each version's content. None if it is in LFS and was not fetched; an error if git lacks it."""
    top = workspace.top
    paths = [top / version.name for version in versions]
    converted = filtered(top, paths)
    blobs = read_blobs(top, [(version.blob, version.name) for version in versions])
    for version, path, blob in zip(versions, paths, blobs, strict=True):
        content = smudged(top, path, version.blob) if path in converted else blob
        yield None if lfs_target(content) else content


def _log(top: Path, *args: str) -> str:
    from git import Git  # slow to import

    # `git replace` could otherwise hide a commit from this clone alone.
    argv = ["git", "--no-replace-objects", "log", *_EVERY_COMMIT, *args]
    status, out, err = Git(top).execute(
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
