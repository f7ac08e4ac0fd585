"""A run under way, kept in the git directory until its record is committed.

draft.json      the record without its trials
lock            held by ara and its supervisors; once it is free, a local run is over
owner           held by ara alone
slurm.json      the submission, if the trials went to Slurm; that run is over when its jobs are
0/ 1/ …         each trial's job, and what its supervisor left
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
from ara_cli.filesystem.files import Files, load_cache
from ara_cli.runner import trial_result
from ara_cli.runner.job import ENDED, JOB, MACHINE, RESERVE, STARTED, Ended, Job
from ara_cli.runner.process import end_marked
from ara_cli.runner.slurm_queue import SUBMISSION, Submission, Task
from ara_cli.schema.base import fingerprint
from ara_cli.schema.record import AuditRecord, Machine, RunRecord
from ara_cli.schema.trial import Trial
from ara_cli.store.experiment import hash_input
from ara_cli.store.records import is_record_id
from ara_cli.store.snapshots import remove_snapshot
from ara_cli.store.workspace import Workspace

_GLANCE = 3.0  # seconds that a command which is not following a run waits for Slurm
_WINDING_DOWN = 10.0  # seconds; supervisors take less to end their trials
_silent: set[str] = set()  # the clusters that did not answer a glance


class Journal:
    """One record's folder under `pending/`."""

    lock: IO[bytes]  # only in the process that began the run, or took it over

    def __init__(self, workspace: Workspace, path: Path) -> None:
        self.workspace, self.path = workspace, path
        self.sealed = path / "record"
        self.tasks: list[Task] = []  # as Slurm last gave them
        self._trials: dict[int, Trial] = {}

    def begin(self, draft: RunRecord | AuditRecord, jobs: Sequence[Job], submission: Submission | None = None) -> None:
        """Write down what is about to run, and hold the lock."""
        self.path.mkdir(parents=True)
        self._owner, self.lock = (self.path / "owner").open("ab"), (self.path / "lock").open("ab")
        for each in (self._owner, self.lock):
            fcntl.flock(each, fcntl.LOCK_EX)
        for number, job in enumerate(jobs):
            disk.write_whole(self.folder(number) / JOB, json.dumps(job).encode())
        disk.write_whole(self.path / "draft.json", json.dumps(draft.plain()).encode(), durable=True)
        self.draft = draft
        if submission:
            submission.save(self.path)

    def take_over(self) -> bool:
        """Hold the lock of a run on Slurm, unless another process does."""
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
        with contextlib.suppress(FileNotFoundError):  # it has just been committed
            if submission := self.submission:
                numbers = range(len(self.jobs))
                unsure = not all(map(self._ended_by_itself, numbers))
                if unsure and (submission.cluster in _silent or not self.ask_slurm(_GLANCE)):
                    _silent.add(submission.cluster)
                    self.workspace.events.say_once(self.unanswered)
                return not all(map(self.over, numbers))
        return False

    def wait_for_supervisors(self) -> None:
        """If ara was killed just now, wait for its supervisors, or its finished trials would be run again."""
        deadline = time.monotonic() + _WINDING_DOWN
        while disk.is_locked(self.path / "lock") and not (disk.is_locked(self.path / "owner") or self.submission):
            if time.monotonic() > deadline:
                return
            time.sleep(0.02)

    @property
    def submission(self) -> Submission | None:
        return Submission.load(self.path)

    @property
    def unanswered(self) -> str:
        return (
            f"The Slurm that has a run of {self.path.parent.name} does not answer, so the run counts as under way.\n"
            f"If its jobs are gone for good, delete {os.path.relpath(self.path / SUBMISSION)}"
        )

    def ask_slurm(self, patience: float) -> bool:
        """Bring `tasks` up to date. Returns whether Slurm answered."""
        submission = self.submission
        self.tasks = (submission.tasks(len(self.jobs), patience) if submission else [Task()] * len(self.jobs)) or []
        return bool(self.tasks)

    def over(self, number: int) -> bool:
        """Whether a trial on Slurm is. Of one that was stopped, Slurm is about to say why."""
        if not self.tasks:
            return bool(self.ended(number))
        return bool(self.tasks[number].ending) or self._ended_by_itself(number)

    @property
    def snapshot(self) -> Path | None:
        """The checkout that the trials run in, if they have one."""
        with contextlib.suppress(FileNotFoundError):
            parents = Path(self.jobs[0]["cwd"]).parents if self.jobs else ()
            return next((each for each in parents if each.parent == self.workspace.local / "snapshots"), None)
        return None

    def tidy(self) -> None:
        """Remove what the ara that began the run would have: its checkout, and processes that lost their supervisor."""
        with contextlib.suppress(FileNotFoundError):
            for folder in map(self.folder, range(len(self.jobs))):
                if (folder / RESERVE).exists():  # which a supervisor removes once it has ended them all
                    end_marked(str(folder))
        if snapshot := self.snapshot:
            remove_snapshot(self.workspace, snapshot, self.path.parent.name)

    def folder(self, number: int) -> Path:
        return self.path / str(number)

    @cached_property
    def draft(self) -> RunRecord | AuditRecord:
        content = json.loads((self.path / "draft.json").read_bytes())
        return AuditRecord.model_validate(content) if content["kind"] == "audit" else RunRecord.model_validate(content)

    @cached_property
    def jobs(self) -> list[Job]:
        count = sum(each.name.isdigit() for each in self.path.iterdir())
        return [json.loads((self.folder(number) / JOB).read_bytes()) for number in range(count)]

    def ended(self, number: int) -> Ended | None:
        try:
            return Ended(**json.loads((self.folder(number) / ENDED).read_bytes()))  # type: ignore[typeddict-item]
        except FileNotFoundError:
            return None

    def refusal(self, number: int) -> str | None:
        """Why a probe rejected its input, if it did."""
        ended, path = self.ended(number), self.folder(number) / "refusal.txt"
        refused = ended and ended.get("exit_status") == 2 and path.exists()
        return path.read_text(encoding="utf-8", errors="replace") if refused else None

    def trial(self, number: int) -> Trial | None:
        """A trial that is over, or None if it never started."""
        if number not in self._trials:
            files = os.listdir(self.folder(number))  # listing also makes NFS look again for what a node wrote
            ended = self.ended(number)
            if self.tasks and not self._ended_by_itself(number) and (why := self.tasks[number].ending):
                sent = (submission := self.submission) and submission.job_id
                ended = (ended or Ended()) | why if sent or self.tasks[number] != Task() else ended
            if not ended and STARTED not in files:
                return None
            self._trials[number] = self._collect(number, ended or {"ending": "interrupted"})
        return self._trials[number]

    def recover(self) -> RunRecord | AuditRecord | None:
        """The draft with the trials so far. None if it had trials to run and none started, or all were refused."""
        try:
            draft, numbers = self.draft, range(len(self.jobs))
            trials = [trial for number in numbers if (trial := self.trial(number))]
            created = {name for number in numbers for name in (self.ended(number) or {}).get("created", ())}
            refused = any(self.refusal(number) and not self.jobs[number]["variant"] for number in numbers)
        except FileNotFoundError:  # it was never written whole, or its owner has just committed it
            return None
        if (numbers and not trials) or (refused and not any(trial.ending == "finished" for trial in trials)):
            return None
        return draft.model_copy(update={"trials": trials, "outputs": sorted(created), "machine": self._machine()})

    def discard(self) -> None:
        """Remove the folder in one step, so that no part of it can be taken for a run."""
        with contextlib.suppress(FileNotFoundError):
            self.path.rename(self.path.with_name(f".{os.urandom(6).hex()}"))
        for doomed in list(self.path.parent.glob(".*")):  # also those of an ara that was killed here
            shutil.rmtree(doomed, ignore_errors=True)
        with contextlib.suppress(OSError):
            self.path.parent.rmdir()

    def _ended_by_itself(self, number: int) -> bool:
        return (self.ended(number) or {}).get("ending", "interrupted") != "interrupted"

    def _machine(self) -> Machine | None:
        """The draft's, with the hardware of the nodes if the trials ran on a cluster."""
        nodes = [node for number in range(len(self.jobs)) if (node := load_cache(self.folder(number) / MACHINE))]
        parts = {key: ", ".join(sorted({each[key] for each in nodes} - {""})) for node in nodes[:1] for key in node}
        return self.draft.machine and self.draft.machine.model_copy(update=parts)

    def _collect(self, number: int, ended: Ended) -> Trial:
        job = self.jobs[number]
        if changed := [name for name in ended.get("touched", ()) if not self._input_intact(job["inputs"][name])]:
            ended = ended | {"ending": "changed", "detail": f"{', '.join(changed)} changed during the run"}
        return trial_result.trial(
            job, ended, self.folder(number), self.draft.claim, trial_result.allowance(len(self.jobs))
        )

    def _input_intact(self, watched: list[str]) -> bool:
        try:
            return hash_input(self.workspace.files(), watched[1::2]) == watched[0]
        except OSError:
            return False


def journals(workspace: Workspace) -> list[Journal]:
    """All that is under way or waiting, oldest first."""
    folders = (workspace.pending / claim for claim in Files().names(workspace.pending))
    paths = [folder / name for folder in folders for name in Files().names(folder) if is_record_id(name)]
    return [Journal(workspace, path) for path in sorted(paths, key=lambda path: path.name)]


def trial_folder(run_folder: Path, seed: int, arm: str | None, variant: str | None = None) -> Path:
    """A trial's own folder within its run's folder in `.ara/`."""
    safe = variant and f"{re.sub(r'[^A-Za-z0-9_]', '', variant)[:40]}.{fingerprint(variant)[:4]}"
    return run_folder / "-".join(filter(None, [safe, arm, f"seed{seed}"]))
