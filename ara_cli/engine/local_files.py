"""What lies in `.ara/`, and freeing it. No verdict depends on it."""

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
from ara_cli.judge.claim_status import ClaimStatus
from ara_cli.ledger.ledger import Ledger
from ara_cli.runner.journal import runs_under_way, trial_folder
from ara_cli.runner.stage_outputs import output_folder, outputs_root
from ara_cli.schema.record import TrialRecord
from ara_cli.store.workspace import Workspace

PARTS = {
    "runs": "logs, checkpoints and other files that trials left",
    "stages": "the outputs of stages",
    "cache": "downloads and other files that trials share",
    "snapshots": "checkouts of runs with --snapshot",
}
_TRIALS_SHOWN, _FILES_SHOWN = 10, 20
_IN_USE = ".in-use"


@dataclass
class StageOutput:
    """What one trial of a stage made."""

    setting: str
    stage: str
    name: str
    output: str  # its hash
    path: str | None  # None if it is not on this machine
    seconds: float | None


@dataclass
class DiskUsage:
    """What `.ara/` holds."""

    bytes: dict[str, int]  # by folder, after any freeing
    freed: int
    stage_outputs: int  # how many there are, or were before they were freed
    seconds_to_remake: float  # what their stages took


def local_files(workspace: Workspace, status: ClaimStatus) -> list[str]:
    """What each setting's latest trials left on this machine, from the working directory; logs only of failures."""
    found = []
    for row in status.settings:
        latest = (
            {(trial.seed, trial.given): trial for trial in row.trials if trial.seed in row.run.seeds} if row.run else {}
        )
        for trial in [trial for trial in latest.values() if not trial.stage or trial.ending != "finished"][
            :_TRIALS_SHOWN
        ]:
            launched_by = status.history.by_id[trial.record]
            run_folder = workspace.local / "runs" / launched_by.claim.id / launched_by.id
            folder = trial_folder(run_folder, trial.seed, trial.arm, trial.variant, trial.stage, trial.given)
            names = [file.name for file in trial.files if file.name.startswith("out/") or trial.ending != "finished"]
            found += [os.path.relpath(folder / name) for name in names[:_FILES_SHOWN] if (folder / name).exists()]
    return found


def stage_outputs(workspace: Workspace, status: ClaimStatus) -> list[StageOutput]:
    """The latest output of each of a claim's current stages."""
    found = []
    for row in status.settings:
        made = {(trial.given, trial.seed): trial for trial in row.trials if trial.stage and trial.ending == "finished"}
        for trial in made.values():
            folder = output_folder(workspace, trial.output)
            path = os.path.relpath(folder) if folder.is_dir() else None
            found.append(
                StageOutput(row.setting.name, trial.stage or "", trial.name, trial.output, path, trial.seconds)
            )
    return found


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
