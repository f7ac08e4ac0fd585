"""Commits that touch ara's own paths and leave the rest, the index included, as it was."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ara_cli.errors import Failure
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import digest_file
from ara_cli.git.command import GitError, digests_at, git, literal
from ara_cli.store.workspace import Workspace

_INSIDE_COMMIT = "ARA_COMMITTING"
_FROM_STDIN = ("--pathspec-from-file=-", "--pathspec-file-nul")
_LOCK_PATIENCE = 3.0  # seconds; an editor's `git status` holds the index for less
_UNDER_WAY = {
    "MERGE_HEAD": "a merge",
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a cherry-pick",
    "BISECT_LOG": "a bisection",
}


class NotCommitted(Failure):
    """Git cannot take the commit now. Nothing is left staged."""


@contextmanager
def writing(workspace: Workspace) -> Iterator[None]:
    """Be the only ara that writes to this repository. Not re-entrant."""
    if os.environ.get(_INSIDE_COMMIT) == str(workspace.git_dir):
        raise Failure("ara cannot write from a hook of its own commit.\nRun this command after the commit.")
    with disk.locked(workspace.git_dir / "ara" / "lock"):
        yield


def under_way(workspace: Workspace) -> str | None:
    """The git operation in progress, whose abort would delete what is staged or committed now."""
    return next((name for marker, name in _UNDER_WAY.items() if (workspace.git_dir / marker).exists()), None)


def commit(workspace: Workspace, paths: Sequence[Path], message: str, *, exact: bool = True) -> str:
    """Commit these files as they are on disk, or their removal, inside `writing`; returns the commit.

    Hooks and configuration apply. With `exact`, a commit in which a hook altered or dropped one is an error.
    """
    if operation := under_way(workspace):
        raise NotCommitted(f"{operation} is under way.")
    top = workspace.top
    wanted = {path: digest_file(str(path)) for path in paths if path.exists()}
    head, held = digests_at(top, paths)
    if head and held == wanted:
        return head
    try:
        # `commit --only` needs the index to know a path; an intent to add stages no content.
        if new := [path for path in paths if path not in held and path in wanted]:
            _patiently(workspace, new, "add", "--intent-to-add", "--sparse")
        _commit_as_somebody(workspace, paths, " ".join(message.replace("\0", "").split()))
    except BaseException as error:
        _withdraw_intents(workspace, paths)
        if isinstance(error, GitError):
            raise NotCommitted(
                f"git refused the commit (a hook, signing, a lock or an ignore rule):\n{error}"
            ) from None
        raise
    head, held = digests_at(top, paths)
    if altered := [path for path in paths if held.get(path) != wanted.get(path)]:
        _patiently(workspace, altered, "reset", "--quiet")  # `--only` leaves the index as it was before the hook
        if exact:
            names = ", ".join(map(workspace.name, altered))
            raise NotCommitted(f"a hook or filter altered or dropped {names}.\nExempt evidence/ from it.")
    assert head
    return head


def stage(workspace: Workspace, paths: Sequence[Path]) -> None:
    """Stage these files, which marks a merge conflict in them as settled."""
    _patiently(workspace, paths, "add", "--sparse")


def _withdraw_intents(workspace: Workspace, paths: Sequence[Path]) -> None:
    """Take our intents to add out of the index again. What the user had staged stays."""
    options = ("--name-only", "--no-renames", "--no-relative", "--diff-filter=A", "-z")
    if intents := git(workspace.top, "diff", *options, "--", *literal(workspace.top, {path.parent for path in paths})):
        ours = {workspace.top / name for name in intents.split("\0")}.intersection(paths)
        if ours:
            _patiently(workspace, sorted(ours), "reset", "--quiet")


def _commit_as_somebody(workspace: Workspace, paths: Sequence[Path], message: str) -> None:
    # Left to guess, git would publish the user's and the host's names.
    configured = ("-c", "user.useConfigOnly=true")
    action = ("commit", "--quiet", "--only", "--cleanup=verbatim", "--untracked-files=no", "--message", message)
    try:
        _patiently(workspace, paths, *configured, *action)
    except GitError as refusal:
        try:
            for role in ("AUTHOR", "COMMITTER"):
                git(workspace.top, *configured, "var", f"GIT_{role}_IDENT")
        except GitError:
            _patiently(workspace, paths, "-c", "user.name=ara", "-c", "user.email=ara@ara.invalid", *action)
            workspace.events.say_once(
                "git has no identity here, so this is committed as ara. Set user.name and user.email."
            )
        else:
            raise refusal from None


def _patiently(workspace: Workspace, paths: Sequence[Path], *args: str) -> None:
    """Run a git command on these paths, waiting a little while another git holds a lock."""
    pathspecs = os.fsencode("\0".join(literal(workspace.top, paths)))
    env, deadline = {_INSIDE_COMMIT: str(workspace.git_dir)}, time.monotonic() + _LOCK_PATIENCE
    # If ara is killed before it has written the paths, git reads none, and `reset` would then unstage everything.
    named = ("--", *literal(workspace.top, paths)) if args[0] == "reset" else _FROM_STDIN
    while True:
        try:
            git(workspace.top, *args, *named, stdin=pathspecs, env=env)
        except GitError as error:
            if ".lock" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
        else:
            return
