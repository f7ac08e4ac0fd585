"""Finding commits and their files, in ways that tell what is absent from what git cannot read."""

import os
from collections.abc import Collection
from pathlib import Path

from ara_cli.git.process import GitError, git, literal

_FEW = 100  # more paths than this could overflow a command line, so their common folder is listed instead


def find_commit(top: Path, revision: str = "HEAD") -> str | None:
    """A revision's commit. None if this clone has none of that name, or if HEAD has no commit yet."""
    # With `--missing`, a partial clone does not ask its remote for a commit that was squashed away.
    found = git(top, "rev-list", "-1", "--missing=allow-any", "--ignore-missing", "--end-of-options", revision, "--")
    if not found and revision == "HEAD":
        _check_unborn(top)
    return found or None


def _check_unborn(top: Path) -> None:
    """HEAD leads to no commit. That is right only while its branch does not exist."""
    try:
        branch = git(top, "symbolic-ref", "HEAD")
        if not git(top, "for-each-ref", "--format=%(refname)", branch):
            return
    except GitError:
        pass
    raise GitError("git cannot read the commit that HEAD names.\nFind what is damaged: git fsck")


def narrowed(top: Path, paths: Collection[Path]) -> list[str]:
    """Pathspecs that cover these paths and fit on a command line."""
    return literal(top, paths if len(paths) <= _FEW else [Path(os.path.commonpath(list(paths)))])


def listed_at(top: Path, commit: str, paths: Collection[Path]) -> dict[Path, str]:
    """The blob id of each of these paths that a commit holds as a regular file. No content is read."""
    if not paths:
        return {}
    by_name = {os.path.relpath(path, top): path for path in paths}
    blobs = {}
    for entry in git(top, "ls-tree", "-rz", commit, "--", *narrowed(top, paths)).split("\0"):
        about, _, name = entry.partition("\t")
        if name in by_name and about.startswith("100"):
            blobs[by_name[name]] = about.split()[2]
    return blobs
