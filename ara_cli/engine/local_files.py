"""What a claim's trials left in `.ara/`, for `ara show`."""

import os
from dataclasses import dataclass

from ara_cli.judge.claim_status import ClaimStatus
from ara_cli.runner.journal import trial_folder
from ara_cli.store.workspace import Workspace

_TRIALS_SHOWN, _FILES_SHOWN = 10, 20


@dataclass
class StageOutput:
    """What one trial of a stage made."""

    setting: str
    stage: str
    name: str
    output: str  # its hash
    path: str | None  # None if it is not on this machine
    seconds: float | None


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
            from ara_cli.runner.stage_outputs import output_folder  # slow to import, and few claims have stages

            folder = output_folder(workspace, trial.output)
            path = os.path.relpath(folder) if folder.is_dir() else None
            found.append(
                StageOutput(row.setting.name, trial.stage or "", trial.name, trial.output, path, trial.seconds)
            )
    return found
