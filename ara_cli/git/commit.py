"""Commits that touch ara's own paths and leave the rest, the index included, as it was."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from ara_cli.errors import Failure
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import digest_bytes, digest_file
from ara_cli.git.branches import under_way
from ara_cli.git.command import Held, digests_at
from ara_cli.git.filters import cleaned, filtered, lfs_target, smudged
from ara_cli.git.objects import narrowed
from ara_cli.git.process import GitError, git, literal
from ara_cli.store.workspace import Workspace

__all__ = ["NotCommitted", "commit", "stage", "under_way", "writing"]

_INSIDE_COMMIT = "ARA_COMMITTING"
_FROM_STDIN = ("--pathspec-from-file=-", "--pathspec-file-nul")
# Git 2.39 crashes on committing into a folder that a sparse index has folded away. The next git folds it again.
_FULL_INDEX = ("-c", "index.sparse=false")
# Our hashes count CRLF as LF, so git need not refuse a file whose line ends a checkout would change.
_ANY_LINE_ENDS = ("-c", "core.safecrlf=false")
_MANY_PATHS = 200
_LOCK_PATIENCE = 3.0  # seconds; an editor's `git status` holds the index for less


class NotCommitted(Failure):
    """Git cannot take the commit now. Nothing is left staged."""


@contextmanager
def writing(workspace: Workspace) -> Iterator[None]:
    """Be the only ara that writes to this repository. Not re-entrant."""
    if os.environ.get(_INSIDE_COMMIT) == str(workspace.git_dir):
        raise Failure("ara cannot write from a hook of its own commit.\nRun this command after the commit.")
    with disk.locked(workspace.git_dir / "ara" / "lock"):
        yield


def commit(
    workspace: Workspace, paths: Sequence[Path], message: str, *, exact: bool = True, before: Held | None = None
) -> str:
    """Commit these files as they are on disk, or their removal, inside `writing`; returns the commit.

    Hooks and configuration apply. With `exact`, it is an error if a clone would get other content, because a hook
    altered or dropped a file, or because a filter does not give it back. `before` is `digests_at` of at least
    these paths, from a caller that has just asked.
    """
    try:
        return _commit(workspace, paths, message, exact, before)
    except GitError as error:
        raise NotCommitted(f"git refused the commit (a hook, signing, a lock or an ignore rule):\n{error}") from None


def stage(workspace: Workspace, paths: Sequence[Path]) -> None:
    """Stage these files, which marks a merge conflict in them as settled."""
    _patiently(workspace, paths, "add", "--sparse")


def _commit(workspace: Workspace, paths: Sequence[Path], message: str, exact: bool, before: Held | None) -> str:
    if operation := under_way(workspace):
        raise NotCommitted(f"{operation} is under way.")
    wanted = {path: digest_file(str(path)) for path in paths if path.exists()}
    head, held = before or digests_at(workspace.top, paths)
    if head and all(held.get(path) == wanted.get(path) for path in paths):
        return head
    to_check = {path: digest for path, digest in wanted.items() if exact and held.get(path) != digest}
    new = [path for path in wanted if path not in held]
    whole_folder = [workspace.evidence] if _are_all_that_changed_in_evidence(workspace, paths) else []
    try:
        with _meanwhile(partial(_check_filters, workspace, to_check)):  # each reads git's whole index
            # `commit --only` needs the index to know a path; an intent to add stages no content.
            if new:
                _patiently(workspace, whole_folder or new, "add", "--intent-to-add", "--sparse", "--no-all")
        _commit_as_somebody(workspace, whole_folder or paths, " ".join(message.replace("\0", "").split()))
    except BaseException:
        _withdraw_intents(workspace, paths)
        raise
    head, held = digests_at(workspace.top, paths)
    altered = [path for path in paths if held.get(path) != wanted.get(path)]
    if altered:
        _patiently(workspace, altered, "reset", "--quiet")  # `--only` leaves the index as it was before the hook
        if exact:
            names = ", ".join(map(workspace.name, altered))
            raise NotCommitted(f"a hook altered or dropped {names}.\nExempt evidence/ from it.")
    assert head
    return head


@contextmanager
def _meanwhile(check: Callable[[], None]) -> Iterator[None]:
    """Run a check in a thread during the block, and raise its error afterwards. An executor is slow to import."""
    errors: list[Exception] = []

    def run() -> None:
        try:
            check()
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        thread.join()
    if errors:
        raise errors[0]


def _are_all_that_changed_in_evidence(workspace: Workspace, paths: Sequence[Path]) -> bool:
    """Whether one path can stand for many. Git matches each path that it is given against its whole index."""
    if len(paths) < _MANY_PATHS:
        return False
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all")
    pathspec = literal(workspace.top, [workspace.evidence])
    entries = git(workspace.top, "--no-optional-locks", "status", *options, "--", *pathspec).split("\0")
    return {workspace.top / entry[3:] for entry in entries if entry} == set(paths)


def _check_filters(workspace: Workspace, digests: Mapping[Path, str]) -> None:
    """Refuse files that a checkout would not give back as they are. LFS and encryption do give them back."""
    top = workspace.top
    for path in sorted(filtered(top, digests)):
        checked_out = smudged(top, path, cleaned(top, path, store=True))
        if digests[path] not in (digest_bytes(checked_out), lfs_target(checked_out)):
            raise NotCommitted(
                f"a git filter alters {workspace.name(path)}, so no clone could verify it.\n"
                'Exempt the ledger with the line "* -filter" in evidence/.gitattributes.'
            )


def _withdraw_intents(workspace: Workspace, paths: Sequence[Path]) -> None:
    """Take our intents to add out of the index again. What the user had staged stays."""
    options = ("--name-only", "--no-renames", "--no-relative", "--diff-filter=A", "-z")
    intents = git(workspace.top, "diff", *options, "--", *narrowed(workspace.top, paths))
    ours = {workspace.top / name for name in intents.split("\0")}.intersection(paths)
    if ours:
        _patiently(workspace, sorted(ours), "reset", "--quiet")


def _commit_as_somebody(workspace: Workspace, paths: Sequence[Path], message: str) -> None:
    # Left to guess, git would publish the user's and the host's names.
    configured = ("-c", "user.useConfigOnly=true")
    action = ("commit", "--quiet", "--only", "--cleanup=verbatim", "--untracked-files=no", "--message", message)
    try:
        _patiently(workspace, paths, *configured, *action)
    except GitError:
        if _has_identity(workspace):
            raise
        _patiently(workspace, paths, "-c", "user.name=ara", "-c", "user.email=ara@ara.invalid", *action)
        workspace.events.say_once(
            "git has no identity here, so this is committed as ara. Set user.name and user.email."
        )


def _has_identity(workspace: Workspace) -> bool:
    try:
        for role in ("AUTHOR", "COMMITTER"):
            git(workspace.top, "-c", "user.useConfigOnly=true", "var", f"GIT_{role}_IDENT")
    except GitError:
        return False
    return True


def _patiently(workspace: Workspace, paths: Sequence[Path], *args: str) -> None:
    """Run a git command on these paths, waiting a little while another git holds a lock."""
    pathspecs = literal(workspace.top, paths)
    # If ara is killed before it has written the paths, git reads none, and `reset` would then unstage everything.
    named = ("--", *pathspecs) if args[0] == "reset" else _FROM_STDIN
    env = {_INSIDE_COMMIT: str(workspace.git_dir)}
    deadline = time.monotonic() + _LOCK_PATIENCE
    while True:
        try:
            git(
                workspace.top,
                *_FULL_INDEX,
                *_ANY_LINE_ENDS,
                *args,
                *named,
                stdin=os.fsencode("\0".join(pathspecs)),
                env=env,
            )
        except GitError as error:
            if ".lock" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
        else:
            return
