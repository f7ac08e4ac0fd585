"""The questions that ara puts to git about what a commit holds."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ara_cli.filesystem.disk import relative
from ara_cli.filesystem.files import digest_bytes, digest_file
from ara_cli.git.filters import cleaned, filtered, smudged
from ara_cli.git.objects import contents_by_path, find_commit, listed_at
from ara_cli.git.process import GitObject, git, literal, read_blobs, reading_objects
from ara_cli.store.workspace import Workspace

_SUBMODULE_MODE = "160000"

Held = tuple[str | None, dict[Path, str]]


def digests_at(top: Path, paths: Iterable[Path], revision: str = "HEAD") -> Held:
    """A revision's commit, if there is one, and the content hash of each of these files that it holds.

    Where a filter makes that very content of the file in the work tree, the hash is that file's.
    """
    commit, paths = find_commit(top, revision), list(paths)
    if not commit or not paths:
        return commit, {}
    blob_ids = listed_at(top, commit, paths)
    digests = {path: digest_bytes(content) for path, content in contents_by_path(top, blob_ids)}
    for path, target in _link_targets(top, commit, [path for path in paths if path not in blob_ids]).items():
        blob_ids[path], digests[path] = target.id, digest_bytes(target.content)
    unlike = [path for path, digest in digests.items() if path.is_file() and digest_file(str(path)) != digest]
    for path in filtered(top, unlike):
        if cleaned(top, path) == blob_ids[path]:
            digests[path] = digest_file(str(path))
    return commit, digests


def _link_targets(top: Path, commit: str, paths: list[Path]) -> dict[Path, GitObject]:
    """What a commit holds for those paths that are links or lie behind one, which git does not list as files."""

    @cache
    def through_link(name: str) -> bool:
        return bool(name) and (os.path.islink(f"{top}/{name}") or through_link(name.rpartition("/")[0]))

    names = {path: relative(path, top) for path in paths}
    linked = [path for path, name in names.items() if "\n" not in name and through_link(name)]  # git reads by line
    if not linked:
        return {}
    with reading_objects(top) as objects:
        targets = {path: objects.find(f"{commit}:{names[path]}") for path in linked}
    return {path: target for path, target in targets.items() if target and target.kind == "blob"}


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
    (content,) = read_blobs(top, [(blob_id, workspace.name(path))])
    return content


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
