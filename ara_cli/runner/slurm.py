"""Running a journal's jobs on Slurm: sending them, and following them for as long as ara is there."""

import os
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ara_cli.errors import AraError, Failure
from ara_cli.runner.journal import Journal
from ara_cli.runner.local import Stop, Watcher
from ara_cli.runner.slurm_queue import Submission, cluster_name
from ara_cli.schema.claim import Slurm

_PATIENCE = 10.0  # seconds for one answer of the controller
_SENDER = "import sys; from ara_cli.runner.slurm_task import send; send(sys.argv[1], int(sys.argv[2]))"
# sbatch lets these variables overrule the batch script, and with it the claim and the flags.
_OVERRULING = {
    "SBATCH_PARTITION": "partition", "SBATCH_TIMELIMIT": "time", "SBATCH_MEM_PER_NODE": "mem", "SBATCH_GRES": "gres",
}  # fmt: skip
_OURS = ("SBATCH_JOB_NAME", "SBATCH_ARRAY_INX", "SBATCH_WAIT", "SBATCH_REQUEUE", "SBATCH_OUTPUT", "SBATCH_ERROR")


def check_available(root: Path) -> None:
    if not find_spec("submitit"):
        raise AraError("--slurm needs submitit, which is not installed.\nInstall it: pip install submitit")
    if absent := [name for name in ("sbatch", "squeue", "scontrol", "srun") if not shutil.which(name)]:
        raise AraError(f"--slurm needs {absent[0]}, which is not on the PATH.\nRun ara on a login node of the cluster.")
    if "%" in str(root):
        raise AraError(f"Slurm reads the % in {root} as a pattern for its logs.\nRename that folder.")


def prepare(record_id: str, settings: Slurm, at_once: int, logs: Path, *, with_gpu: bool) -> Submission:
    """What will be asked of the cluster that answers here."""
    if not (cluster := cluster_name(_PATIENCE)):
        raise Failure("Slurm does not answer, so nothing was sent.\nCheck it with sinfo, and run this again.")
    name = f"ara-{record_id}"
    parameters: dict[str, Any] = {
        "job_name": name,
        "partition": settings.partition,
        "gres": f"gpu:{settings.gpus}" if settings.gpus not in (None, "0") else None,
        "cpus_per_task": settings.cpus or 1,
        "time": settings.time,  # None leaves it to the partition; submitit's own default is five minutes
        "mem": settings.memory,
        "array_parallelism": at_once,
        "wckey": None,
        "use_srun": False,
        "stderr_to_stdout": True,
        # A trial starts in an empty folder and has one ending, so it is ara that runs it again.
        "additional_parameters": {"no-requeue": True},
    }
    return Submission(name, cluster, parameters, str(logs), with_gpu)


def submit(journal: Journal) -> None:
    """Send the jobs from a process of its own, so that killing ara cannot leave an array half sent."""
    submission = journal.submission
    assert submission
    overruling = [name for name, key in _OVERRULING.items() if submission.parameters[key]]
    unwanted = {*overruling, *_OURS, "CUDA_VISIBLE_DEVICES"}  # this machine's GPUs are not the node's
    sender = subprocess.run(
        [sys.executable, "-P", "-c", _SENDER, journal.path, str(len(journal.jobs))],
        env={name: value for name, value in os.environ.items() if name not in unwanted},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        pass_fds=[journal.lock.fileno()],
        start_new_session=True,
        check=False,
    )
    if sender.returncode:
        submission.cancel()  # sbatch can time out on a job that the controller then takes
        said = sender.stderr.decode(errors="replace").strip()
        lines = said.splitlines()[-1 if "Traceback" in said else -6 :]
        raise AraError("\n".join(["Slurm refused the jobs:", *lines, "Check run.slurm and the flags against sinfo."]))


def follow(journal: Journal, watcher: Watcher, stop: Stop) -> bool:
    """Wait for the jobs. Returns whether all are over; a signal leaves them as they are."""
    submission = journal.submission
    assert submission
    began, due, left = time.monotonic(), 0.0, list(range(len(journal.jobs)))
    while left and not stop.signal:
        waited = time.monotonic() - began
        if waited >= due:
            due = waited + min(1 + waited / 10, 30)  # the controller is shared with many
            if not journal.ask_slurm(_PATIENCE) and not stop.signal:
                journal.workspace.events.say_once(journal.unanswered)
        for number in [number for number in left if journal.over(number)]:
            left.remove(number)
            if not watcher.ended(number):
                submission.cancel()
        pending = {n: journal.tasks[n].reason for n in left if journal.tasks and journal.tasks[n].state == "PENDING"}
        for reason in set(pending.values()) - {"None", "JobArrayTaskLimit"}:
            journal.workspace.events.say_once(f"  waiting in Slurm's queue: {reason}")
        watcher.tick([number for number in left if number not in pending])
        time.sleep(min(0.2 + waited / 100, 2) if left else 0)
    return not left
