"""Running a journal's jobs on Slurm: sending them, and following them for as long as ara is there."""

import os
import shutil
import subprocess
import sys
import threading
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ara_cli.errors import AraError, Failure
from ara_cli.runner.journal import Journal
from ara_cli.runner.local import Listener, tell_ended
from ara_cli.runner.slurm_queue import Submission, ask_cluster
from ara_cli.runner.stage_outputs import outputs_root
from ara_cli.schema.run import Slurm

_PATIENCE = 10.0  # seconds for one answer of the controller
_SENDER = "import sys; from ara_cli.runner.slurm_task import send; send(*sys.argv[1:])"
# sbatch lets these variables overrule the batch script, and with it the claim and the flags.
_OVERRULING = {
    "SBATCH_PARTITION": "partition", "SBATCH_TIMELIMIT": "time", "SBATCH_MEM_PER_NODE": "mem", "SBATCH_GRES": "gres",
}  # fmt: skip
_OURS = (
    "SBATCH_JOB_NAME", "SBATCH_ARRAY_INX", "SBATCH_WAIT", "SBATCH_REQUEUE", "SBATCH_OUTPUT", "SBATCH_ERROR",
    "SBATCH_EXPORT", "SBATCH_CLUSTERS", "SLURM_CLUSTERS",
)  # fmt: skip
_NO_NEWS = {"None", "JobArrayTaskLimit", "Dependency", "DependencyNeverSatisfied"}  # waits of our own making


def check_available(root: Path) -> None:
    """Raise AraError if nothing could be sent to Slurm from here."""
    if not find_spec("submitit"):
        raise AraError("--slurm needs submitit, which is not installed.\nInstall it: pip install submitit")
    absent = [name for name in ("sbatch", "squeue", "scontrol", "srun") if not shutil.which(name)]
    if absent:
        raise AraError(f"--slurm needs {absent[0]}, which is not on the PATH.\nRun ara on a login node of the cluster.")
    if "%" in str(root):
        raise AraError(f"Slurm reads the % in {root} as a pattern for its logs.\nRename that folder.")
    _chosen_cluster()


def prepare(record_id: str, settings: Slurm, at_once: int, logs: Path) -> Submission:
    """What will be asked of the cluster that sbatch sends to from here."""
    chosen = _chosen_cluster()
    cluster = ask_cluster(chosen, _PATIENCE)
    if not cluster:
        raise Failure("Slurm does not answer, so nothing was sent.\nCheck it with sinfo, and run this again.")
    name = f"ara-{record_id}"
    flags = {
        "no-requeue": True,  # a trial starts in an empty folder and has one ending, so it is ara that runs it again
        "kill-on-invalid-dep": "yes",  # or what needs a failed stage would wait for ever
        "export": "ALL",  # a trial has the same environment, and so the same Python, as a local one
        "signal": "B:CONT@0",  # in place of submitit's USR2 before the time limit, which kills a trial's srun steps
    }
    if chosen:
        flags["clusters"] = cluster.name
    parameters: dict[str, Any] = {
        "job_name": name,
        "partition": settings.partition,
        "gres": f"gpu:{settings.gpus}" if settings.gpus not in (None, "0") else None,
        "cpus_per_task": settings.cpus or 1,
        "time": settings.time,  # None leaves it to the partition; submitit's own default is five minutes
        "mem": settings.memory,
        "wckey": None,
        "use_srun": False,
        "stderr_to_stdout": True,
        "additional_parameters": flags,
    }
    return Submission(
        name=name,
        user=os.getuid(),
        cluster=cluster.name,
        remote=bool(chosen),
        max_array_size=cluster.max_array_size,
        at_once=at_once,
        parameters=parameters,
        logs=str(logs),
    )


def submit(journal: Journal) -> None:
    """Send the jobs from a process of its own, so that killing ara cannot leave them half sent."""
    submission = journal.submission
    assert submission
    overruling = [name for name, key in _OVERRULING.items() if submission.parameters[key]]
    unwanted = {*overruling, *_OURS, "CUDA_VISIBLE_DEVICES"}  # this machine's GPUs are not the node's
    sender = subprocess.run(
        [sys.executable, "-P", "-c", _SENDER, journal.path, outputs_root(journal.workspace)],
        env={name: value for name, value in os.environ.items() if name not in unwanted},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        pass_fds=[journal.lock.fileno()],
        start_new_session=True,
        check=False,
    )
    if sender.returncode:
        submission.cancel()  # earlier arrays, and a job on which sbatch timed out but which the controller then took
        said = sender.stderr.decode(errors="replace").strip()
        lines = said.splitlines()[-1 if "Traceback" in said else -6 :]
        raise AraError("\n".join(["Slurm refused the jobs:", *lines, "Check run.slurm and the flags against sinfo."]))


def follow(journal: Journal, listener: Listener, cancel: threading.Event) -> bool:
    """Wait for the jobs. Returns whether all are over; `cancel` ends the waiting and leaves them as they are."""
    submission = journal.submission
    assert submission
    events = journal.workspace.events
    began, next_question = time.monotonic(), 0.0
    left = set(range(len(journal.jobs)))
    going = True
    while left and not cancel.is_set():
        waited = time.monotonic() - began
        if waited >= next_question:
            next_question = waited + min(1 + waited / 10, 30)  # the controller is shared with many
            if not journal.ask_slurm(_PATIENCE) and not cancel.is_set():
                events.say_once(journal.unanswered)
        queued = {number for number in left if journal.tasks and journal.tasks[number].state == "PENDING"}
        for reason in {journal.tasks[number].reason for number in queued} - _NO_NEWS:
            events.say_once(f"  waiting in Slurm's queue: {reason}")
        for number in filter(journal.over, sorted(left - queued)):
            left.remove(number)
            if not tell_ended(journal, listener, number) and going:
                going = False
                submission.cancel()
        listener.tick(sorted(left - queued))
        if left:
            cancel.wait(min(0.2 + waited / 100, 2))
    return not left


def _chosen_cluster() -> str | None:
    """The cluster that sbatch's variables name, if they do."""
    variable = "SBATCH_CLUSTERS" if os.environ.get("SBATCH_CLUSTERS") else "SLURM_CLUSTERS"
    chosen = os.environ.get(variable)
    if chosen and ("," in chosen or chosen == "all"):
        raise AraError(f"{variable} names several clusters, and the jobs of one run need one.\nSet it to one name.")
    return chosen or None
