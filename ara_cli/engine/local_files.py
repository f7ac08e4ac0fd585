"""What lies in `.ara/`, and freeing it."""

import contextlib
import os
import shutil
from collections.abc import Collection
from pathlib import Path

from ara_cli.filesystem.files import Files
from ara_cli.git.commit import writing
from ara_cli.judge.claim_status import ClaimStatus
from ara_cli.runner.journal import journals, trial_folder
from ara_cli.store.workspace import Workspace

PARTS = {
    "runs": "logs, checkpoints and other files that trials left",
    "cache": "stages and downloads that trials share",
    "snapshots": "checkouts of runs with --snapshot",
}


def local_files(workspace: Workspace, claim_status: ClaimStatus) -> list[str]:
    """What the latest trials of each setting left on this machine, logs aside."""
    found = []
    for row in claim_status.settings:
        runs = [run for run in claim_status.history.runs(row.setting.key) if run.trials]
        for run in runs[-1:]:
            for trial in run.trials[:10]:
                folder = trial_folder(workspace.local / "runs" / run.claim.id / run.id, trial.seed, trial.arm)
                names = [
                    file.name for file in trial.files if file.name.startswith("out/") or trial.ending != "finished"
                ]
                found += [os.path.relpath(folder / name) for name in names[:5] if (folder / name).exists()]
    return found


def usage(workspace: Workspace) -> dict[str, int]:
    """The bytes in each part of `.ara/`."""
    return {part: _size(workspace.local / part) for part in PARTS}


def free(workspace: Workspace, parts: Collection[str]) -> list[str]:
    """Empty these parts. Returns those that were spared, wholly or partly, for a run that is under way."""
    workspace.check_inside(workspace.local / "runs")
    with writing(workspace):
        unfinished = {
            journal.path.name for journal in journals(workspace) if not journal.sealed.exists() and journal.alive()
        }
        for part in parts:
            folder = workspace.local / part
            if part == "runs" and not folder.is_symlink():
                for claim in (folder / name for name in Files().names(folder) if not (folder / name).is_symlink()):
                    for run in set(Files().names(claim)) - unfinished:
                        shutil.rmtree(claim / run, ignore_errors=True)
            elif not unfinished:
                shutil.rmtree(folder, ignore_errors=True)
    return list(parts) if unfinished else []


def _size(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):
                total += os.lstat(f"{parent}/{name}").st_size
    return total
