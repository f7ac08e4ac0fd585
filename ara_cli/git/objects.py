"""Finding commits and their files, in ways that tell what is absent from what git cannot read."""

import hashlib
import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from ara_cli.filesystem import disk
from ara_cli.filesystem.disk import relative
from ara_cli.git.process import GitError, git, literal, read_blobs

_COMMIT_LINE = re.compile(rb"([0-9a-f]{40}|[0-9a-f]{64})\n")
_WORTH_A_TRY = 1 << 20  # bytes; a larger file may be data, of which git holds only a pointer
_FEW = 100  # more paths than this could overflow a command line, so their common folder is listed instead


def find_commit(top: Path, revision: str = "HEAD") -> str | None:
    """A revision's commit. None if this clone has none of that name, or if HEAD has no commit yet."""
    if revision == "HEAD" and (written := _head_as_written(top)):
        return written
    # With `--missing`, a partial clone does not ask its remote for a commit that was squashed away.
    found = git(top, "rev-list", "-1", "--missing=allow-any", "--ignore-missing", "--end-of-options", revision, "--")
    if not found and revision == "HEAD":
        _check_unborn(top)
    return found or None


def _head_as_written(top: Path) -> str | None:
    """HEAD's commit, if its branch is a plain file, as after every commit. A run would start git four times for it."""
    if "GIT_DIR" in os.environ:
        return None
    try:
        branch = os.fsdecode((top / ".git/HEAD").read_bytes()).removeprefix("ref: ").rstrip("\n")
        commit = _COMMIT_LINE.fullmatch((top / ".git" / branch).read_bytes())
    except (OSError, ValueError):
        return None
    return commit[1].decode() if commit else None


def _check_unborn(top: Path) -> None:
    """HEAD leads to no commit. That is right only while its branch does not exist."""
    try:
        branch = git(top, "symbolic-ref", "HEAD")
        if not git(top, "for-each-ref", "--format=%(refname)", branch):
            return
    except GitError:
        pass
    raise GitError("git cannot read the commit that HEAD names.\nFind what is damaged: git fsck")


def blob_ids_of(content: bytes) -> tuple[str, str]:
    """The ids that git would give this content, in a repository of SHA-1 and in one of SHA-256."""
    blob = b"blob %d\0%b" % (len(content), content)
    return hashlib.sha1(blob, usedforsecurity=False).hexdigest(), hashlib.sha256(blob).hexdigest()


def contents_by_path(top: Path, blob_ids: Mapping[Path, str]) -> Iterator[tuple[Path, bytes]]:
    """Each path with its blob's content, in any order. Git is not asked where the work tree has that very content."""
    others = []
    for path, blob_id in blob_ids.items():
        content = _start_of(path)
        if content is not None and blob_id in blob_ids_of(content):
            yield path, content
        else:
            others.append(path)
    yield from zip(others, read_blobs(top, [(blob_ids[path], relative(path, top)) for path in others]), strict=True)


def _start_of(path: Path) -> bytes | None:
    try:
        return disk.read(path, _WORTH_A_TRY)
    except OSError:
        return None


def narrowed(top: Path, paths: Collection[Path]) -> list[str]:
    """Pathspecs that cover these paths and fit on a command line."""
    if len(paths) <= _FEW:
        return literal(top, paths)
    names = sorted(map(str, paths))
    return literal(top, [Path(os.path.commonpath([names[0], names[-1]]))])  # what these share, all between them do


def listed_at(top: Path, commit: str, paths: Collection[Path]) -> dict[Path, str]:
    """The blob id of each of these paths that a commit holds as a regular file. No content is read."""
    if not paths:
        return {}
    by_name = {relative(path, top): path for path in paths}
    blobs = {}
    for entry in git(top, "ls-tree", "-rz", commit, "--", *narrowed(top, paths)).split("\0"):
        about, _, name = entry.partition("\t")
        if name in by_name and about.startswith("100"):
            blobs[by_name[name]] = about.split()[2]
    return blobs
