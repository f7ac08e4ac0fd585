"""Reading a journal: its jobs, and the trials that they gave."""

import json
import os
from functools import cached_property
from pathlib import Path

from ara_cli.runner.job import CLAIM, DRAFT, STARTED, Ended, Job, needed_jobs, read_ended, read_jobs
from ara_cli.runner.slurm_queue import Task
from ara_cli.schema.claim import Claim
from ara_cli.schema.trial import Trial


class JobResults:
    """The part of a `Journal` that only reads. What it has found once, it keeps."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.tasks: list[Task] = []  # as Slurm last gave them
        self._endings: dict[int, Ended] = {}
        self._trials: dict[int, Trial] = {}

    @cached_property
    def draft_bytes(self) -> bytes:
        return (self.path / DRAFT).read_bytes()

    @cached_property
    def claim(self) -> Claim:
        return Claim.model_validate(json.loads((self.path / CLAIM).read_bytes()))

    @cached_property
    def jobs(self) -> list[Job]:
        return read_jobs(self.path)

    def folder(self, number: int) -> Path:
        """A job's folder. In a local run it is made when the job begins."""
        return self.path / str(number)

    def ended(self, number: int) -> Ended | None:
        """What a job's supervisor saved, if it has."""
        if number not in self._endings:
            ended = read_ended(f"{self.path}/{number}")
            if ended is None:
                return None
            self._endings[number] = ended
        return self._endings[number]

    def ended_by_itself(self, number: int) -> bool:
        """Whether its supervisor saved an ending that Slurm has nothing to add to."""
        ended = self.ended(number)
        return ended is not None and ended.get("ending") != "interrupted"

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
            from ara_cli.runner import trial_result  # it brings every reader of metrics, and most journals are empty

            size = trial_result.allowance(len(self.jobs))
            self._trials[number] = trial_result.trial(self.jobs[number], ended, self.folder(number), self.claim, size)
        return self._trials[number]

    def trials(self) -> list[Trial] | None:
        """The trials so far. None if it had jobs and none started, or a probe refused its input and none finished."""
        try:
            draft, numbers = self.draft_bytes, range(len(self.jobs))
            trials = [trial for trial in map(self.trial, numbers) if trial]
            refused = any(self.refusal(number) and not self.jobs[number]["variant"] for number in numbers)
            all_reused = all((self.ended(number) or {}).get("skipped") == "reused" for number in numbers)
        except FileNotFoundError:  # it was never written whole, or its owner has just committed it
            return None
        if not (draft and self.path.exists()):  # trials may be missing if it went while they were read
            return None
        if not (trials or all_reused):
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
        if self.ended_by_itself(number):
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
