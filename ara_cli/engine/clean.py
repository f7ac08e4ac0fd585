"""`ara clean`: freeing what lies in `.ara/`. No verdict depends on it."""

import contextlib
import os
import shutil
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files
from ara_cli.git.commit import writing
from ara_cli.ledger.ledger import Ledger
from ara_cli.runner.journal import runs_under_way
from ara_cli.runner.stage_outputs import outputs_root
from ara_cli.schema.record import TrialRecord
from ara_cli.store.workspace import Workspace

PARTS = {
    "runs": "logs, checkpoints and other files that trials left",
    "stages": "the outputs of stages",
    "cache": "downloads and other files that trials share",
    "snapshots": "checkouts of runs with --snapshot",
}
_IN_USE = ".in-use"


@dataclass
class DiskUsage:
    """What `.ara/` holds."""

    bytes: dict[str, int]  # by folder, after any freeing
    freed: int
    stage_outputs: int  # how many there are, or were before they were freed
    seconds_to_remake: float  # what their stages took


def clean(ledger: Ledger, parts: Collection[str]) -> DiskUsage:
    """Empty these folders of `.ara/`, which may be none."""
    if not set(parts) <= PARTS.keys():  # each is joined to a path that is then removed
        raise AraError(f"{parts!r} is not a list of the folders in .ara/.", f"List any of {', '.join(PARTS)}.")
    workspace = ledger.workspace
    before, costs = _sizes(workspace), _stage_costs(ledger)
    if parts:
        _free(workspace, parts)
    after = _sizes(workspace) if parts else before
    return DiskUsage(after, sum(before.values()) - sum(after.values()), len(costs), sum(costs.values()))


def _stage_costs(ledger: Ledger) -> dict[str, float]:
    """By the hash of each output that is here, how long its stage took."""
    here = set(Files().names(outputs_root(ledger.workspace)))
    if not here:
        return {}
    records = ledger.records_in(Files(), ledger.folders.all).sealed.values()
    trials = (trial for record in records if isinstance(record, TrialRecord) for trial in record.trials)
    return {trial.output: trial.seconds or 0 for trial in trials if trial.output in here}


@contextlib.contextmanager
def spared_by_clean(workspace: Workspace, run_folder: Path) -> Iterator[None]:
    """Have a run count as under way although it has no journal in the git directory, as a reproduction has not."""
    with contextlib.ExitStack() as held:
        with writing(workspace):
            held.enter_context(disk.locked(run_folder / _IN_USE))
        yield


def _free(workspace: Workspace, parts: Collection[str]) -> None:
    workspace.check_inside(workspace.local / "runs")
    with writing(workspace):
        run_folders = _run_folders(workspace)
        spared = runs_under_way(workspace) | {run.name for run in run_folders if disk.is_locked(run / _IN_USE)}
        for part in parts:
            if part == "runs":
                for run in run_folders:
                    if run.name not in spared:
                        shutil.rmtree(run, ignore_errors=True)
            elif not spared:
                shutil.rmtree(workspace.local / part, ignore_errors=True)
    if spared:
        workspace.events.say("A run is under way, so what it may need was spared.")


def _run_folders(workspace: Workspace) -> list[Path]:
    """Links are not followed, since they may lead anywhere."""
    runs = workspace.local / "runs"
    claims = [runs / name for name in Files().names(runs)] if not runs.is_symlink() else []
    paths = (claim / name for claim in claims if not claim.is_symlink() for name in Files().names(claim))
    return [path for path in paths if path.is_dir()]


def _sizes(workspace: Workspace) -> dict[str, int]:
    return {part: _size(workspace.local / part) for part in PARTS}


def _size(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):
                total += os.lstat(f"{parent}/{name}").st_size
    return total
