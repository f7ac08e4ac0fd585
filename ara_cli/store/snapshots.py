"""The checkouts in `.ara/snapshots/`, which go when their run ends while what the trials wrote stays."""

import json
import os
import shutil
from pathlib import Path

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import load_cache
from ara_cli.store.workspace import Workspace


def mark_ready(folder: Path) -> None:
    """Note what a snapshot holds before its trials run."""
    (folder / "ready.json").write_text(json.dumps(_contents(folder / "tree")))


def remove_snapshot(workspace: Workspace, folder: Path, claim_id: str) -> None:
    """Remove a snapshot, after moving what its trials wrote there, such as a checkpoint, to `.ara/runs/`."""
    kept = workspace.local / "runs" / claim_id / f"snapshot-{folder.name}"
    if before := load_cache(folder / "ready.json"):
        for name, signature in _contents(folder / "tree").items():
            if before.get(name) != signature:
                (kept / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(folder / "tree" / name, kept / name)
    if kept.exists():
        workspace.events.say(f"What the trials wrote in the snapshot is in {os.path.relpath(kept)}")
    shutil.rmtree(folder, ignore_errors=True)


def _contents(tree: Path) -> dict[str, str]:
    """The signatures of a checkout's own files: links lead into the project."""
    paths = (f"{parent}/{name}" for parent, _, names in os.walk(tree) for name in names if not name.endswith(".pyc"))
    return {os.path.relpath(path, tree): disk.signature(path) for path in paths if not os.path.islink(path)}
