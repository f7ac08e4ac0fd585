"""Records that the index holds and a sparse checkout leaves out of the work tree."""

import os
from collections.abc import Iterable
from pathlib import Path

from ara_cli.git.filters import filtered, smudged
from ara_cli.git.objects import narrowed
from ara_cli.git.process import git, read_blobs
from ara_cli.store.records import RECORD_FILE, is_record_id
from ara_cli.store.workspace import Workspace


def hidden_records(workspace: Workspace) -> dict[str, list[str]]:
    """The ids of the hidden records, oldest first, by the name of their folder under `evidence/`."""
    ids: dict[str, list[str]] = {}
    for path in hidden_files(workspace, [workspace.evidence]):
        match path.relative_to(workspace.evidence).parts:
            case (folder, record_id, name) if name == RECORD_FILE and is_record_id(record_id):
                ids.setdefault(folder, []).append(record_id)
    return ids


def read_hidden(workspace: Workspace, paths: Iterable[Path]) -> dict[Path, bytes]:
    """The content of each of these files that is hidden, as a checkout would write it. Others are left out."""
    paths = set(paths)
    blob_ids = {path: blob_id for path, blob_id in hidden_files(workspace, paths).items() if path in paths}
    if not blob_ids:
        return {}
    contents = {path: smudged(workspace.top, path, blob_ids[path]) for path in filtered(workspace.top, blob_ids)}
    plain = [path for path in blob_ids if path not in contents]
    blobs = read_blobs(workspace.top, [(blob_ids[path], workspace.name(path)) for path in plain])
    return contents | dict(zip(plain, blobs, strict=True))


def hidden_files(workspace: Workspace, paths: Iterable[Path]) -> dict[Path, str]:
    """The blob id of each hidden file at or under these paths, and perhaps of some beside them.

    Git is not started in a work tree that was never sparse.
    """
    paths = list(paths)
    if not paths or not workspace.in_git or not (workspace.git_dir / "info" / "sparse-checkout").exists():
        return {}
    listing = git(workspace.top, "ls-files", "-tz", "--stage", "--", *narrowed(workspace.top, paths))
    hidden = {}
    for entry in listing.split("\0"):
        about, _, name = entry.partition("\t")
        if about.startswith("S ") and not os.path.lexists(workspace.top / name):
            hidden[workspace.top / name] = about.split()[2]
    return hidden
