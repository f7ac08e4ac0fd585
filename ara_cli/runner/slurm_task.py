"""The two processes that submitit is used in: the one that sends a job array, and each task on its node."""

import contextlib
import json
import os
import signal
import sys
from pathlib import Path

from ara_cli.filesystem import disk
from ara_cli.runner.job import MACHINE
from ara_cli.runner.slurm_queue import Submission
from ara_cli.runner.supervision import reap, start_supervisor


def send(journal: str, count: int) -> None:
    """Submit a task for each trial of a journal. Exits with Slurm's words if it refuses."""
    import shlex

    import submitit
    from submitit.core.utils import FailedJobError

    submission = Submission.load(Path(journal))
    assert submission
    # exec: when the batch shell dies of SIGTERM, Slurm kills the rest at once. -P: a project's numpy.py stays out.
    executor = submitit.SlurmExecutor(submission.logs, python=f"exec {shlex.quote(sys.executable)} -P")
    executor.update_parameters(**submission.parameters)
    folders = [os.path.join(journal, str(number)) for number in range(count)]
    try:
        with contextlib.redirect_stderr(None), contextlib.redirect_stdout(None):  # submitit would say it twice
            jobs = executor.map_array(run_task, folders, [submission.with_gpu] * count)
    except FailedJobError as error:
        sys.exit(str(error))
    submission.job_id = jobs[0].job_id.partition("_")[0]
    submission.save(Path(journal))


def run_task(folder: str, with_gpu: bool) -> None:
    """Describe this node, and run one trial under the same supervisor as a local one."""
    from ara_cli.runner.machine import hardware

    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # submitit ignores it
    if not os.path.isdir(folder):
        sys.exit(f"{folder} is not on this node. The repository has to be on a file system that the nodes share.")
    disk.write_whole(Path(folder, MACHINE), json.dumps(hardware(with_gpu=with_gpu)).encode())
    lifeline, _held = os.pipe()
    supervisor = start_supervisor(Path(folder), lifeline, {}, [])
    signal.signal(signal.SIGTERM, lambda *_: supervisor.terminate())
    if trouble := reap(Path(folder), supervisor):
        sys.exit(trouble)
