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
from functools import cached_property
from pathlib import Path
from typing import IO

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files
from ara_cli.runner import trial_result
from ara_cli.runner.job import DRAFT, RESERVE, STARTED, Ended, Job, needed_jobs, read_ended, read_jobs, write_jobs
from ara_cli.runner.process import end_marked
from ara_cli.runner.slurm_queue import SUBMISSION, Submission, Task
from ara_cli.schema.base import fingerprint
from ara_cli.schema.claim import Claim
from ara_cli.schema.trial import Trial
from ara_cli.store.records import is_record_id
from ara_cli.store.snapshots import remove_snapshot
from ara_cli.store.workspace import Workspace

_CLAIM = "claim.json"
_GLANCE_SECONDS = 3.0  # how long a command that is not following a run waits for Slurm
_WINDING_DOWN_SECONDS = 10.0  # supervisors take less to end their trials


class Journal:
    """One record's folder under `pending/`. It may vanish at any moment, when its owner commits the record."""

    lock: IO[bytes]  # only in the process that began the run, or took it over

    def __init__(self, workspace: Workspace, path: Path) -> None:
        self.workspace, self.path = workspace, path
        self.sealed = path / "record"
        self.tasks: list[Task] = []  # as Slurm last gave them
        self._endings: dict[int, Ended] = {}
        self._trials: dict[int, Trial] = {}

    def begin(self, draft: bytes, claim: Claim, jobs: Sequence[Job], submission: Submission | None = None) -> None:
        """Write down what is about to run, and hold the lock."""
        self.path.mkdir(parents=True)
        self._owner, self.lock = (self.path / "owner").open("ab"), (self.path / "lock").open("ab")
        for file in (self._owner, self.lock):
            fcntl.flock(file, fcntl.LOCK_EX)
        self.draft_bytes, self.claim, self.jobs = draft, claim, list(jobs)
        disk.write_whole(self.path / _CLAIM, json.dumps(claim.plain()).encode(), durable=True)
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

    @cached_property
    def draft_bytes(self) -> bytes:
        return (self.path / DRAFT).read_bytes()

    @cached_property
    def claim(self) -> Claim:
        return Claim.model_validate(json.loads((self.path / _CLAIM).read_bytes()))

    @cached_property
    def jobs(self) -> list[Job]:
        return read_jobs(self.path)

    def folder(self, number: int) -> Path:
        """A job's folder. In a local run it is made when the job begins."""
        return self.path / str(number)

    # Whether the run is over.

    def alive(self) -> bool:
        """Whether a trial may still give a result. Jobs on a Slurm that does not answer may."""
        if disk.is_locked(self.path / "lock"):
            return True
        with contextlib.suppress(FileNotFoundError):
            if self.submission:
                numbers = range(len(self.jobs))
                if not all(map(self._ended_by_itself, numbers)) and not self.ask_slurm(_GLANCE_SECONDS):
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
        return bool(self.tasks[number].ending) or self._ended_by_itself(number)

    def _ended_by_itself(self, number: int) -> bool:
        ended = self.ended(number)
        return ended is not None and ended.get("ending") != "interrupted"

    # What the jobs gave.

    def ended(self, number: int) -> Ended | None:
        """What a job's supervisor saved, if it has."""
        if number not in self._endings:
            ended = read_ended(f"{self.path}/{number}")
            if ended is None:
                return None
            self._endings[number] = ended
        return self._endings[number]

    def refusal(self, number: int) -> str | None:
        """Why a probe rejected its input, if it did."""
        if (self.ended(number) or {}).get("exit_status") != 2:
            return None
        path = self.folder(number) / "refusal.txt"
        return path.read_text(encoding="utf-8", errors="replace") if path.exists() else None

    def trial(self, number: int) -> Trial | None:
        """The trial of a job that is over. None if it never started, as when it was reused or its stage failed."""
        if number not in self._trials:
            ended = self._outcome(number)
            if ended is None or "skipped" in ended:
                return None
            size = trial_result.allowance(len(self.jobs))
            self._trials[number] = trial_result.trial(self.jobs[number], ended, self.folder(number), self.claim, size)
        return self._trials[number]

    def trials(self) -> list[Trial] | None:
        """The trials so far. None if it had jobs and none started, or a probe refused its input and none finished."""
        try:
            numbers = range(len(self.jobs))
            trials = [trial for trial in map(self.trial, numbers) if trial]
            refused = any(self.refusal(number) and not self.jobs[number]["variant"] for number in numbers)
            all_reused = all((self.ended(number) or {}).get("skipped") == "reused" for number in numbers)
            self.draft_bytes  # noqa: B018  # read now, since the caller needs it and the folder may go
        except FileNotFoundError:  # it was never written whole, or its owner has just committed it
            return None
        if not self.path.exists() or not (trials or all_reused):
            return None
        if refused and not any(trial.ending == "finished" for trial in trials):
            return None
        return trials

    def launched(self) -> int:
        """How many of the jobs were started, stages included."""
        outcomes = filter(None, map(self._outcome, range(len(self.jobs))))
        return sum("skipped" not in ended and "adopted" not in ended for ended in outcomes)

    def machine(self) -> dict[str, str]:
        """The system, cpu, gpu and python of all the trials, each as one text. Empty if none ended."""
        found: dict[str, set[str]] = {}
        for number in range(len(self.jobs)):
            for key, text in (self.ended(number) or {}).get("machine", {}).items():
                found.setdefault(key, set()).update(text.split(", "))
        return {key: ", ".join(sorted(texts - {""})) for key, texts in found.items()}

    def _outcome(self, number: int) -> Ended | None:
        """`ended`, or for a job whose supervisor was stopped what Slurm and its folder tell. None if it never began."""
        if self._ended_by_itself(number):
            return self.ended(number)
        folder = self.folder(number)
        if self.tasks:
            os.listdir(folder)  # listing makes NFS look again for what a node wrote
        ended = self.ended(number)
        if ended and ended.get("ending") != "interrupted":
            return ended
        task = self.tasks[number] if self.tasks else None
        if ended or (folder / STARTED).exists():
            known = ended or Ended(ending="interrupted", after=self._outputs_given(number))
            return known | task.ending if task and task.ending else known
        unblocked = all(self._output(need) for need in needed_jobs(self.jobs[number]))
        if task and task.sent and task.ending and unblocked:
            return Ended(after=self._outputs_given(number)) | task.ending
        return None

    def _outputs_given(self, number: int) -> dict[str, str]:
        needs = self.jobs[number]["needs"]
        return {stage: self._output(need) if isinstance(need, int) else need for stage, need in needs.items()}

    def _output(self, number: int) -> str:
        return (self.ended(number) or {}).get("output", "")

    # Tidying up.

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


def trial_folder(run_folder: Path, seed: int, arm: str | None, variant: str | None = None) -> Path:
    """A trial's own folder within its run's folder in `.ara/`."""
    safe = variant and f"{re.sub(r'[^A-Za-z0-9_]', '', variant)[:40]}.{fingerprint(variant)[:4]}"
    return run_folder / "-".join(filter(None, [safe, arm, f"seed{seed}"]))
