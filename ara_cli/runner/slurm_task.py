"""The two processes that submitit is used in: the one that sends a run's job arrays, and each task on its node."""

import contextlib
import shlex
import signal
import sys
from functools import partial
from pathlib import Path

from ara_cli.runner.job import Job, needed_jobs, read_ended, read_jobs
from ara_cli.runner.slurm_arrays import dependency, plan_arrays
from ara_cli.runner.slurm_queue import Submission
from ara_cli.runner.supervision import Supervisor


def send(journal_folder: str, stage_outputs: str) -> None:
    """Submit a task for each job of a journal. Exits with Slurm's words if it refuses."""
    import submitit
    from submitit.core.utils import FailedJobError

    journal = Path(journal_folder)
    jobs = read_jobs(journal)
    submission = Submission.load(journal)
    assert submission
    arrays = plan_arrays([needed_jobs(job) for job in jobs], max(submission.max_array_size, 1))
    submission.arrays = [array.numbers for array in arrays]
    submission.save(journal)
    for array in arrays:
        conditions = dependency(array, arrays, submission.array_ids)
        if submission.array_ids and submission.at_once < len(jobs):
            conditions.append(f"afterany:{submission.array_ids[-1]}")  # Slurm limits tasks only within one array
        # exec: when the batch shell dies of SIGTERM, Slurm kills the rest at once. -P: a project's numpy.py stays out.
        executor = submitit.SlurmExecutor(submission.logs, python=f"exec {shlex.quote(sys.executable)} -P")
        executor.update_parameters(
            **submission.parameters, array_parallelism=submission.at_once, dependency=",".join(conditions) or None
        )
        task = partial(run_task, journal_folder, stage_outputs)
        try:
            with contextlib.redirect_stderr(None), contextlib.redirect_stdout(None):  # submitit would say it twice
                sent = executor.map_array(task, array.numbers, [jobs[number] for number in array.numbers])
        except FailedJobError as error:
            sys.exit(str(error))
        submission.note_sent(journal, sent[0].job_id.partition("_")[0])


def run_task(journal_folder: str, stage_outputs: str, number: int, job: Job) -> None:
    """Run one job under the same supervisor as a local one. A stage that fails also fails its Slurm job."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # submitit ignores it
    journal = Path(journal_folder)
    if not journal.is_dir():
        sys.exit(f"{journal} is not on this node. The repository has to be on a file system that the nodes share.")
    supervisor = Supervisor()
    supervisor.assign(journal, Path(stage_outputs))
    signal.signal(signal.SIGTERM, lambda *_: supervisor.terminate())
    supervisor.give(number, job, {})
    while supervisor.number is not None and supervisor.listen():
        pass
    trouble = supervisor.reap()
    if trouble:
        sys.exit(trouble)
    if job["stage"] and "output" not in (read_ended(journal / str(number)) or {}):
        sys.exit(f"The stage {job['stage']} gave no output, so Slurm cancels the jobs that need it.")
