"""What Slurm says of a run's jobs. Only the controller is asked, since many clusters keep no accounts for sacct."""

import json
import os
import re
import subprocess
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ara_cli.filesystem import disk
from ara_cli.runner.job import Ended

SUBMISSION = "slurm.json"
_ARRAY_IDS = "slurm-ids.txt"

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
    """One job's place in the queue."""

    state: str = ""  # empty if the controller does not list it
    reason: str = ""
    sent: bool = False  # Slurm has taken it, though it may have forgotten it since

    @property
    def ending(self) -> Ended | None:
        return _OVER.get(self.state)


class Cluster(NamedTuple):
    """What a controller says of itself."""

    name: str
    max_array_size: int


@dataclass
class Submission:
    """Kept as `slurm.json` in the journal, from before sbatch is called."""

    name: str  # of every job array of the run, by which one is found even if its id was never written down
    user: int
    cluster: str
    remote: bool  # the cluster has to be asked for by name, as sbatch was told to
    max_array_size: int
    at_once: int
    parameters: dict[str, Any]  # submitit's
    logs: str
    arrays: list[list[int]] = field(default_factory=list)  # the job numbers in each array, in the order of sending
    array_ids: list[str] = field(default_factory=list)  # of those that have been sent

    @property
    def job_id(self) -> str:
        """The id of the first array, once it is sent."""
        return self.array_ids[0] if self.array_ids else ""

    @classmethod
    def load(cls, journal: Path) -> "Submission | None":
        try:
            submission = cls(**json.loads((journal / SUBMISSION).read_bytes()))
        except FileNotFoundError:
            return None
        if (journal / _ARRAY_IDS).exists():
            submission.array_ids = (journal / _ARRAY_IDS).read_text().split()
        return submission

    def save(self, journal: Path) -> None:
        disk.write_whole(journal / SUBMISSION, json.dumps(asdict(self)).encode(), durable=True)

    def note_sent(self, journal: Path, array_id: str) -> None:
        """Write down the id of the next array."""
        self.array_ids.append(array_id)
        with (journal / _ARRAY_IDS).open("a") as file:
            file.write(f"{array_id}\n")
            file.flush()
            disk.sync(file.fileno())

    def tasks(self, count: int, patience: float) -> list[Task] | None:
        """Each job's task. None if this cluster's controller does not answer, which says nothing of the jobs."""
        everything = ["--noheader", "--all", "--array", "--states=all", "--format=%F %K %T %r"]
        listing = _ask(patience, ["squeue", *everything, *self._selection])
        if listing is None:
            return None
        # submitit sends a single job as a plain one, which has no index.
        rows = re.findall(r"(?m)^(\d+) (?:(\d+)|N/A) (\w+) (.*)$", listing)
        listed = {(array, int(index or 0)): Task(state, reason, True) for array, index, state, reason in rows}
        if len(listed) < count:
            answering = ask_cluster(self.cluster if self.remote else None, patience)
            if not answering or answering.name != self.cluster:  # clusters may share a file system
                return None
        # If the sender was killed during sbatch, the one id that it did not write down is the next array's.
        unnoted = sorted({array for array, _ in listed} - set(self.array_ids))
        tasks = [Task()] * count
        for array, numbers in zip([*self.array_ids, *unnoted], self.arrays, strict=False):
            for index, number in enumerate(numbers):
                tasks[number] = listed.get((array, index), Task(sent=True))
        return tasks

    def cancel(self) -> None:
        _ask(10, ["scancel", *self._selection])

    @property
    def _selection(self) -> list[str]:
        """With the user named, the controller sends that user's jobs and not everybody's."""
        selection = [f"--name={self.name}", f"--user={self.user}"]
        return [*selection, f"--clusters={self.cluster}"] if self.remote else selection


def ask_cluster(name: str | None, patience: float) -> Cluster | None:
    """The cluster of this name, or with no name this machine's own. None if its controller does not answer."""
    config = _ask(patience, ["scontrol", *([f"--clusters={name}"] if name else []), "show", "config"]) or ""
    own_name = re.search(r"(?m)^ClusterName *= *(\S+)", config)
    max_array_size = re.search(r"(?m)^MaxArraySize *= *(\d+)", config)
    return Cluster(own_name[1], int(max_array_size[1])) if own_name and max_array_size else None


def _ask(patience: float, argv: list[str]) -> str | None:
    # A default such as SQUEUE_PARTITION would hide jobs that are still there.
    hiding = ("SQUEUE_", "SCANCEL_", "SLURM_CLUSTERS")
    env = {name: value for name, value in os.environ.items() if not name.startswith(hiding)}
    try:
        done = subprocess.run(
            argv, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=patience, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace")
