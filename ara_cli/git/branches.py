"""Where HEAD is, and what git is in the middle of."""

import os
from collections.abc import Iterable
from pathlib import Path

from ara_cli.git.objects import find_commit
from ara_cli.git.process import git
from ara_cli.store.workspace import Workspace

_ON_BRANCH = "ref: refs/heads/"
# In a repository that keeps its refs in a reftable, this is all that the file HEAD ever says.
_REFTABLE_HEAD = "ref: refs/heads/.invalid"
_UNDER_WAY = {
    "MERGE_HEAD": "a merge",
    "SQUASH_MSG": "a squash merge",
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a cherry-pick or revert",
    "BISECT_LOG": "a bisection",
}
_MARKERS_IN_REFTABLE = ("CHERRY_PICK_HEAD", "REVERT_HEAD")


def common_dir(workspace: Workspace) -> Path:
    """The git directory that all linked work trees of the repository share."""
    try:
        pointer = (workspace.git_dir / "commondir").read_bytes()
    except FileNotFoundError:
        return workspace.git_dir
    return (workspace.git_dir / os.fsdecode(pointer).rstrip("\r\n")).resolve()


def current_branch(workspace: Workspace) -> str | None:
    """The branch that HEAD is on, such as `main`, even before its first commit. None when HEAD is detached."""
    head = _head_file(workspace)
    if head == _REFTABLE_HEAD:
        return git(workspace.top, "branch", "--show-current") or None
    return head.removeprefix(_ON_BRANCH) if head.startswith(_ON_BRANCH) else None


def branch_exists(workspace: Workspace, branch: str) -> bool:
    """Whether the repository has a branch of this name. A branch begins to exist with its first commit."""
    return find_commit(workspace.top, f"refs/heads/{branch}") is not None


def head_moves_with(workspace: Workspace) -> list[Path]:
    """Files of which one changes, appears or goes whenever HEAD or the index changes. For caches to watch."""
    own, shared = workspace.git_dir, common_dir(workspace)
    files = [own / "HEAD", own / "index", shared / "shallow"]
    head = _head_file(workspace)
    if head == _REFTABLE_HEAD:
        files += [folder / "reftable" / "tables.list" for folder in dict.fromkeys([own, shared])]
    elif head.startswith(_ON_BRANCH):
        files += [shared / head.removeprefix("ref: "), shared / "packed-refs"]
    return files


def reachable(workspace: Workspace, commits: Iterable[str]) -> set[str]:
    """Those of these commits, given by their full ids, that HEAD is or descends from."""
    commits = set(commits)
    head = find_commit(workspace.top) if commits else None
    if not head:
        return set()
    # Asked about each commit by name, a partial clone would try to fetch those that are gone.
    return commits.intersection(git(workspace.top, "rev-list", head, "--").split())


def is_shallow(workspace: Workspace) -> bool:
    """Whether this clone lacks the older commits, so that its history may not show all that happened."""
    return (common_dir(workspace) / "shallow").exists()


def under_way(workspace: Workspace) -> str | None:
    """The git operation in progress, such as "a merge", whose abort would delete what is staged or committed now."""
    in_reftable = _MARKERS_IN_REFTABLE if _head_file(workspace) == _REFTABLE_HEAD else ()
    for marker, operation in _UNDER_WAY.items():
        if (workspace.git_dir / marker).exists() or (marker in in_reftable and find_commit(workspace.top, marker)):
            return operation
    return None


def _head_file(workspace: Workspace) -> str:
    path = workspace.git_dir / "HEAD"
    if path.is_symlink():  # as `core.preferSymlinkRefs` makes it
        return f"ref: {os.readlink(path)}"
    return os.fsdecode(path.read_bytes()).rstrip("\r\n")
