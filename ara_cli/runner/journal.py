"""A run under way, kept in the git directory until its record is committed.

claim.json      the claim as it was
jobs.json       the jobs
draft           the record without its trials; written last, so a journal without one was never begun
lock            held by ara and its supervisors; once it is free, a local run is over
owner           held by ara alone
slurm.json      the submission, if the trials went to Slurm; that run is over when its jobs are
0/ 1/ …         what each job's supervisor left
record/         the sealed record, waiting for its commit
"""

import contextlib
import fcntl
import json
import os
import re
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files
from ara_cli.runner.job import (
    CLAIM,
    DRAFT,
    RESERVE,
    Job,
    write_jobs,
)
from ara_cli.runner.job_results import JobResults
from ara_cli.runner.killing import end_marked
from ara_cli.runner.slurm_queue import SUBMISSION, Submission, Task
from ara_cli.schema.base import fingerprint
from ara_cli.schema.claim import Claim
from ara_cli.store.records import is_record_id
from ara_cli.store.snapshots import remove_snapshot
from ara_cli.store.workspace import Workspace

_GLANCE_SECONDS = 3.0  # how long a command that is not following a run waits for Slurm
_WINDING_DOWN_SECONDS = 10.0  # supervisors take less to end their trials


class Journal(JobResults):
    """One record's folder under `pending/`. It may vanish at any moment, when its owner commits the record."""

    lock: IO[bytes]  # only in the process that began the run, or took it over

    def __init__(self, workspace: Workspace, path: Path) -> None:
        super().__init__(path)
        self.workspace = workspace
        self.sealed = path / "record"

    def begin(self, draft: bytes, claim: Claim, jobs: Sequence[Job], submission: Submission | None = None) -> None:
        """Write down what is about to run, and hold the lock."""
        self.path.mkdir(parents=True)
        self._owner, self.lock = (self.path / "owner").open("ab"), (self.path / "lock").open("ab")
        for file in (self._owner, self.lock):
            fcntl.flock(file, fcntl.LOCK_EX)
        self.draft_bytes, self.claim, self.jobs = draft, claim, list(jobs)
        disk.write_whole(self.path / CLAIM, json.dumps(claim.plain()).encode(), durable=True)
        write_jobs(self.path, jobs)
        disk.write_whole(self.path / DRAFT, draft, durable=True)
        if submission:
            for number in range(len(jobs)):
                self.folder(number).mkdir()
            submission.save(self.path)

    def take_over(self) -> bool:
        """Hold the lock of a run on Slurm. Returns False if another process does."""
        self.lock = (self.path / "lock").open("ab")
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.lock.close()
        return not self.lock.closed

    def alive(self) -> bool:
        """Whether a trial may still give a result. Jobs on a Slurm that does not answer may."""
        if disk.is_locked(self.path / "lock"):
            return True
        with contextlib.suppress(FileNotFoundError):
            if self.submission:
                numbers = range(len(self.jobs))
                if not all(map(self.ended_by_itself, numbers)) and not self.ask_slurm(_GLANCE_SECONDS):
                    self.workspace.events.say_once(self.unanswered)
                return not all(map(self.over, numbers))
        return False

    def wait_for_supervisors(self) -> None:
        """If ara was killed just now, wait for its supervisors, or its finished trials would be run again."""
        deadline = time.monotonic() + _WINDING_DOWN_SECONDS
        while disk.is_locked(self.path / "lock") and not (disk.is_locked(self.path / "owner") or self.submission):
            if time.monotonic() > deadline:
                return
            time.sleep(0.02)

    @property
    def submission(self) -> Submission | None:
        return Submission.load(self.path)

    @property
    def unanswered(self) -> str:
        """What to tell the user while Slurm does not answer."""
        return (
            f"The Slurm that has a run of {self.path.parent.name} does not answer, so the run counts as under way.\n"
            f"If its jobs are gone for good, delete {os.path.relpath(self.path / SUBMISSION)}"
        )

    def ask_slurm(self, patience: float) -> bool:
        """Bring `tasks` up to date. Returns whether Slurm answered."""
        submission = self.submission
        if submission:
            self.tasks = submission.tasks(len(self.jobs), patience) or []
        else:
            self.tasks = [Task()] * len(self.jobs)
        return bool(self.tasks)

    def over(self, number: int) -> bool:
        """Whether a job on Slurm is. Of one that was stopped, Slurm is about to say why."""
        if not self.tasks:
            return bool(self.ended(number))
        return bool(self.tasks[number].ending) or self.ended_by_itself(number)

    @property
    def snapshot(self) -> Path | None:
        """The checkout that the trials run in, if they have one."""
        with contextlib.suppress(FileNotFoundError):
            parents = Path(self.jobs[0]["cwd"]).parents if self.jobs else ()
            return next((folder for folder in parents if folder.parent == self.workspace.local / "snapshots"), None)
        return None

    def tidy(self) -> None:
        """Remove what the ara that began the run would have: its checkout, and processes that lost their supervisor."""
        for name in Files().names(self.path):
            if (self.path / name / RESERVE).exists():  # which a supervisor removes once it has ended them all
                end_marked(str(self.path / name))
        snapshot = self.snapshot
        if snapshot:
            remove_snapshot(self.workspace, snapshot, self.path.parent.name)

    def discard(self) -> None:
        """Remove the folder in one step, so that no part of it can be taken for a run."""
        with contextlib.suppress(FileNotFoundError):
            self.path.rename(self.path.with_name(f".{os.urandom(6).hex()}"))
        for doomed in list(self.path.parent.glob(".*")):  # also those of an ara that was killed here
            shutil.rmtree(doomed, ignore_errors=True)
        with contextlib.suppress(OSError):
            self.path.parent.rmdir()


def journals(workspace: Workspace) -> list[Journal]:
    """All that is under way or waiting, oldest first."""
    folders = (workspace.pending / claim for claim in Files().names(workspace.pending))
    paths = [folder / name for folder in folders for name in Files().names(folder) if is_record_id(name)]
    return [Journal(workspace, path) for path in sorted(paths, key=lambda path: path.name)]


def runs_under_way(workspace: Workspace) -> set[str]:
    """The ids of the records whose trials may still give a result."""
    return {journal.path.name for journal in journals(workspace) if not journal.sealed.exists() and journal.alive()}


def trial_folder(
    run_folder: Path, seed: int, arm: str | None, variant: str | None, stage: str | None, given: str
) -> Path:
    """A trial's own folder within its run's folder in `.ara/`."""
    if stage:
        return run_folder / f"{stage}-{given[:8]}-seed{seed}"
    safe = variant and f"{re.sub(r'[^A-Za-z0-9_]', '', variant)[:40]}.{fingerprint(variant)[:4]}"
    return run_folder / "-".join(filter(None, [safe, arm, f"seed{seed}"]))
