"""A run under way, kept in the git directory until its record is committed.

draft.json      the record without its trials
lock            held by ara and its supervisors; once it is free, the run is over
0/ 1/ …         each trial's job, and what its supervisor left
record/         the sealed record, waiting for its commit
"""

import contextlib
import fcntl
import json
import re
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from ara_cli.errors import AraError
from ara_cli.runner import harvest
from ara_cli.runner.job import ENDED, JOB, METRICS, STARTED, Ended, Job
from ara_cli.runner.metrics_file import read_metrics
from ara_cli.schema.record import AuditRecord, RunRecord, Trial, fingerprint
from ara_cli.store import disk
from ara_cli.store.experiment import hash_input
from ara_cli.store.files import Files, load_cache
from ara_cli.store.project import Project
from ara_cli.store.records import is_record_id


class Journal:
    """One record's folder under `pending/`."""

    lock: IO[bytes]  # only in the process that began the run

    def __init__(self, project: Project, path: Path) -> None:
        self.project, self.path = project, path
        self.sealed = path / "record"
        self._trials: dict[int, Trial] = {}

    def begin(self, draft: RunRecord | AuditRecord, jobs: Sequence[Job]) -> None:
        """Write down what is about to run, and hold the lock."""
        self.path.mkdir(parents=True)
        self.lock = (self.path / "lock").open("ab")
        fcntl.flock(self.lock, fcntl.LOCK_EX)
        for number, job in enumerate(jobs):
            disk.write_whole(self.folder(number) / JOB, json.dumps(job).encode())
        disk.write_whole(self.path / "draft.json", json.dumps(draft.plain()).encode(), durable=True)
        self.draft = draft

    def alive(self) -> bool:
        return disk.is_locked(self.path / "lock")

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
            ended = self.ended(number)
            if not ended and not (self.folder(number) / STARTED).exists():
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
        return draft.model_copy(update={"trials": trials, "outputs": sorted(created)})

    def discard(self) -> None:
        """Remove the folder in one step, so that no part of it can be taken for a run."""
        doomed = self.path.with_name(f".{self.path.name}")
        shutil.rmtree(doomed, ignore_errors=True)
        with contextlib.suppress(FileNotFoundError):
            self.path.rename(doomed)
        shutil.rmtree(doomed, ignore_errors=True)
        with contextlib.suppress(OSError):
            self.path.parent.rmdir()

    def _collect(self, number: int, ended: Ended) -> Trial:
        job, folder = self.jobs[number], self.folder(number)
        local, size = Path(job["local"]), harvest.allowance(len(self.jobs))
        facts: dict[str, Any] = {key: value for key, value in ended.items() if key in Trial.model_fields}
        trial = Trial(seed=job["seed"], arm=job["arm"], variant=job["variant"], **facts)
        if changed := [name for name in ended.get("touched", ()) if not self._input_intact(job["inputs"][name])]:
            trial.ending, trial.detail = "changed", f"{', '.join(changed)} changed during the run"
        if trial.ending == "finished":
            try:
                metrics = read_metrics((folder / METRICS).read_bytes(), ended["suffix"], job["metrics_name"])
            except AraError as error:
                trial.ending, trial.detail = "no metrics", str(error).splitlines()[0].removesuffix(".")[:300]
            else:
                harvest.keep_metrics(trial, metrics, self.draft.claim, size)
                if trial.omitted and local.exists():
                    disk.write_whole(local / "metrics.full.json", json.dumps(metrics).encode())
        findings, environment = load_cache(folder / "findings.json"), load_cache(folder / "environment.json")
        trial.labels = harvest.texts(findings.get("labels"), 60, size)
        trial.notes = harvest.texts(findings.get("notes"), 1000, size)
        trial.environment = {
            key[:40]: value if isinstance(value, int) else "".join(harvest.texts(str(value), 80, size))
            for key, value in list(environment.items())[:10]
        }
        trial.curves, trial.files = harvest.curves(local / "out", size), harvest.local_files(local, size)
        return trial

    def _input_intact(self, watched: list[str]) -> bool:
        try:
            return hash_input(self.project.files(), watched[1::2]) == watched[0]
        except OSError:
            return False


def journals(project: Project) -> list[Journal]:
    """All that is under way or waiting, oldest first."""
    folders = (project.pending / claim for claim in Files().names(project.pending))
    paths = [folder / name for folder in folders for name in Files().names(folder) if is_record_id(name)]
    return [Journal(project, path) for path in sorted(paths, key=lambda path: path.name)]


def trial_folder(run_folder: Path, seed: int, arm: str | None, variant: str | None = None) -> Path:
    """A trial's own folder within its run's folder in `.ara/`."""
    safe = variant and f"{re.sub(r'[^A-Za-z0-9_]', '', variant)[:40]}.{fingerprint(variant)[:4]}"
    return run_folder / "-".join(filter(None, [safe, arm, f"seed{seed}"]))
