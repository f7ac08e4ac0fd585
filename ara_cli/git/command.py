"""The questions that ara puts to git about what a commit holds."""

import os
from collections.abc import Iterable
from pathlib import Path

from ara_cli.filesystem.files import digest_bytes, digest_file
from ara_cli.git.filters import cleaned, filtered, smudged
from ara_cli.git.objects import find_commit, listed_at
from ara_cli.git.process import git, literal, reading_objects
from ara_cli.store.workspace import Workspace

_SUBMODULE_MODE = "160000"


def digests_at(top: Path, paths: Iterable[Path], revision: str = "HEAD") -> tuple[str | None, dict[Path, str]]:
    """A revision's commit, if there is one, and the content hash of each of these files that it holds.

    Where a filter makes that very content of the file in the work tree, the hash is that file's.
    """
    commit, paths = find_commit(top, revision), list(paths)
    if not commit or not paths:
        return commit, {}
    blob_ids, digests = listed_at(top, commit, paths), {}
    linked = [path for path in paths if path not in blob_ids and _through_link(top, path)]
    if not blob_ids and not linked:
        return commit, {}
    with reading_objects(top) as objects:
        for path, blob_id in blob_ids.items():
            digests[path] = digest_bytes(objects.blob(blob_id, os.path.relpath(path, top)))
        for path in linked:
            target = objects.find(f"{commit}:{os.path.relpath(path, top)}")
            if target and target.kind == "blob":
                blob_ids[path], digests[path] = target.id, digest_bytes(target.content)
    unlike = [path for path, digest in digests.items() if path.is_file() and digest_file(str(path)) != digest]
    for path in filtered(top, unlike):
        if cleaned(top, path) == blob_ids[path]:
            digests[path] = digest_file(str(path))
    return commit, digests


def _through_link(top: Path, path: Path) -> bool:
    """Whether a path is a link or lies behind one, so that git does not list it as a file. Git reads names by line."""
    name = os.path.relpath(path, top)
    return "\n" not in name and os.path.realpath(path) != os.path.join(os.path.realpath(top), name)


def file_at(workspace: Workspace, commit: str, path: Path | str) -> bytes | None:
    """A file of a commit, as a checkout would write it. None if the commit or the file is absent.

    A relative path starts at the project's root.
    """
    top, path = workspace.top, workspace.root / path
    blob_id = listed_at(top, commit, [path]).get(path) if find_commit(top, commit) else None
    if not blob_id:
        return None
    if filtered(top, [path]):
        return smudged(top, path, blob_id)
    with reading_objects(top) as objects:
        return objects.blob(blob_id, workspace.name(path))


def last_commit(workspace: Workspace, path: Path) -> str | None:
    """The commit that last changed a file. None if none did, or if there is no commit yet."""
    head = find_commit(workspace.top)
    if not head:
        return None
    return git(workspace.top, "rev-list", "-1", head, "--", *literal(workspace.top, [path])) or None


def check_out(workspace: Workspace, revision: str, folder: Path) -> Path:
    """Write a commit's files, and its submodules', into a folder; returns the project's root there."""
    _write_commit(workspace.top, revision, folder, index=Path(f"{folder}.index"))
    return folder / workspace.root.relative_to(workspace.top)


def _write_commit(top: Path, commit: str, target: Path, index: Path) -> None:
    """A scratch index keeps the user's own out of it."""
    target.mkdir(parents=True, exist_ok=True)
    env = {"GIT_INDEX_FILE": str(index)}
    whole = ("-c", "core.sparseCheckout=false")
    git(top, *whole, "read-tree", "--no-recurse-submodules", commit, env=env)
    git(top, *whole, "checkout-index", "--all", f"--prefix={target}/", env=env)
    entries = git(top, *whole, "ls-files", "--stage", "-z", env=env).split("\0")
    index.unlink()
    for entry in entries:
        about, _, name = entry.partition("\t")
        if about.startswith(_SUBMODULE_MODE) and (top / name / ".git").exists():
            _write_commit(top / name, about.split()[1], target / name, index)
