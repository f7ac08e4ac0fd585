"""What Slurm says of a run's jobs. Only the controller is asked, since many clusters keep no accounts for sacct."""

import json
import os
import re
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ara_cli.filesystem import disk
from ara_cli.runner.job import Ended

SUBMISSION = "slurm.json"

# A state that is not listed is taken for a job that goes on.
_OVER: dict[str, Ended] = {
    "CANCELLED": {"ending": "interrupted", "detail": "its Slurm job was cancelled"},
    "PREEMPTED": {"ending": "interrupted", "detail": "its Slurm job was preempted"},
    "TIMEOUT": {"ending": "timed out", "detail": "at the time limit of its Slurm job"},
    "DEADLINE": {"ending": "timed out", "detail": "at the deadline of its Slurm job"},
    "OUT_OF_MEMORY": {"ending": "crashed", "detail": "its Slurm job ran out of memory"},
    "NODE_FAIL": {"ending": "crashed", "detail": "its Slurm node failed"},
    "BOOT_FAIL": {"ending": "crashed", "detail": "its Slurm node failed"},
    "FAILED": {"ending": "crashed", "detail": "its Slurm job failed or was killed"},
    "COMPLETED": {"ending": "interrupted", "detail": "its Slurm job was stopped"},
    "": {"ending": "interrupted", "detail": "its Slurm job is gone"},
}


class Task(NamedTuple):
    """One trial's place in the queue."""

    state: str = ""  # empty once the controller no longer lists it
    reason: str = ""

    @property
    def ending(self) -> Ended | None:
        return _OVER.get(self.state)


@dataclass
class Submission:
    """Kept as `slurm.json` in the journal, from before sbatch is called."""

    name: str  # of the job array, by which it is found even if its id was never written down
    cluster: str
    parameters: dict[str, Any]  # submitit's
    logs: str
    with_gpu: bool
    job_id: str = ""

    @classmethod
    def load(cls, journal: Path) -> "Submission | None":
        try:
            return cls(**json.loads((journal / SUBMISSION).read_bytes()))
        except FileNotFoundError:
            return None

    def save(self, journal: Path) -> None:
        disk.write_whole(journal / SUBMISSION, json.dumps(asdict(self)).encode(), durable=True)

    def tasks(self, count: int, patience: float) -> list[Task] | None:
        """Each trial's task. None if this cluster's controller does not answer, which says nothing of the jobs."""
        listing = _ask(patience, "squeue", "--noheader", "--all", "--array", "--states=all", "--format=%K %T %r",
                       f"--name={self.name}")  # fmt: skip
        if listing is None:
            return None
        # submitit sends a single trial as a plain job, which has no index.
        rows = re.findall(r"(?m)^(?:(\d+)|N/A) (\w+) (.*)$", listing)
        listed = {int(index or 0): Task(state, reason) for index, state, reason in rows}
        if len(listed) < count and cluster_name(patience) != self.cluster:  # clusters may share a file system
            return None
        return [listed.get(number, Task()) for number in range(count)]

    def cancel(self) -> None:
        _ask(10, "scancel", f"--name={self.name}")


def cluster_name(patience: float) -> str | None:
    """The name of the cluster whose controller answers here, if one does."""
    found = re.search(r"(?m)^ClusterName *= *(\S+)", _ask(patience, "scontrol", "show", "config") or "")
    return found[1] if found else None


def _ask(patience: float, *argv: str) -> str | None:
    # A default such as SQUEUE_PARTITION would hide jobs that are still there.
    env = {name: value for name, value in os.environ.items() if not name.startswith(("SQUEUE_", "SCANCEL_"))}
    try:
        done = subprocess.run(
            argv, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=patience, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace")
