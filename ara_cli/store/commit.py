"""Commits that touch ara's own paths and leave the rest, the index included, as it was."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ara_cli import messages
from ara_cli.errors import Failure
from ara_cli.store import disk
from ara_cli.store.files import digest_file
from ara_cli.store.git import GitError, digests_at, git, literal
from ara_cli.store.project import Project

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
def writing(project: Project) -> Iterator[None]:
    """Be the only ara that writes to this repository. Not re-entrant."""
    if os.environ.get(_INSIDE_COMMIT) == str(project.git_dir):
        raise Failure("ara cannot write from a hook of its own commit.\nRun this command after the commit.")
    with disk.locked(project.git_dir / "ara" / "lock"):
        yield


def under_way(project: Project) -> str | None:
    """The git operation in progress, whose abort would delete what is staged or committed now."""
    return next((name for marker, name in _UNDER_WAY.items() if (project.git_dir / marker).exists()), None)


def commit(project: Project, paths: Sequence[Path], message: str, *, exact: bool = True) -> str:
    """Commit these files as they are on disk, or their removal, inside `writing`; returns the commit.

    Hooks and configuration apply. With `exact`, a commit in which a hook altered or dropped one is an error.
    """
    if operation := under_way(project):
        raise NotCommitted(f"{operation} is under way.")
    top = project.top
    wanted = {path: digest_file(str(path)) for path in paths if path.exists()}
    head, held = digests_at(top, paths)
    if head and held == wanted:
        return head
    try:
        # `commit --only` needs the index to know a path; an intent to add stages no content.
        if new := [path for path in paths if path not in held and path in wanted]:
            _patiently(project, new, "add", "--intent-to-add", "--sparse")
        _commit_as_somebody(project, paths, " ".join(message.replace("\0", "").split()))
    except BaseException as error:
        _withdraw_intents(project, paths)
        if isinstance(error, GitError):
            raise NotCommitted(
                f"git refused the commit (a hook, signing, a lock or an ignore rule):\n{error}"
            ) from None
        raise
    head, held = digests_at(top, paths)
    if altered := [path for path in paths if held.get(path) != wanted.get(path)]:
        _patiently(project, altered, "reset", "--quiet")  # `--only` leaves the index as it was before the hook
        if exact:
            names = ", ".join(map(project.name, altered))
            raise NotCommitted(f"a hook or filter altered or dropped {names}.\nExempt evidence/ from it.")
    assert head
    return head


def stage(project: Project, paths: Sequence[Path]) -> None:
    """Stage these files, which marks a merge conflict in them as settled."""
    _patiently(project, paths, "add", "--sparse")


def _withdraw_intents(project: Project, paths: Sequence[Path]) -> None:
    """Take our intents to add out of the index again. What the user had staged stays."""
    options = ("--name-only", "--no-renames", "--no-relative", "--diff-filter=A", "-z")
    if intents := git(project.top, "diff", *options, "--", *literal(project.top, {path.parent for path in paths})):
        ours = {project.top / name for name in intents.split("\0")}.intersection(paths)
        if ours:
            _patiently(project, sorted(ours), "reset", "--quiet")


def _commit_as_somebody(project: Project, paths: Sequence[Path], message: str) -> None:
    # Left to guess, git would publish the user's and the host's names.
    configured = ("-c", "user.useConfigOnly=true")
    action = ("commit", "--quiet", "--only", "--cleanup=verbatim", "--untracked-files=no", "--message", message)
    try:
        _patiently(project, paths, *configured, *action)
    except GitError as refusal:
        try:
            for role in ("AUTHOR", "COMMITTER"):
                git(project.top, *configured, "var", f"GIT_{role}_IDENT")
        except GitError:
            _patiently(project, paths, "-c", "user.name=ara", "-c", "user.email=ara@ara.invalid", *action)
            messages.say_once("git has no identity here, so this is committed as ara. Set user.name and user.email.")
        else:
            raise refusal from None


def _patiently(project: Project, paths: Sequence[Path], *args: str) -> None:
    """Run a git command on these paths, waiting a little while another git holds a lock."""
    pathspecs = os.fsencode("\0".join(literal(project.top, paths)))
    env, deadline = {_INSIDE_COMMIT: str(project.git_dir)}, time.monotonic() + _LOCK_PATIENCE
    # If ara is killed before it has written the paths, git reads none, and `reset` would then unstage everything.
    named = ("--", *literal(project.top, paths)) if args[0] == "reset" else _FROM_STDIN
    while True:
        try:
            git(project.top, *args, *named, stdin=pathspecs, env=env)
        except GitError as error:
            if ".lock" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
        else:
            return
