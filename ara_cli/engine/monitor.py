"""Following a run: progress while trials go, and what went wrong as soon as one ends."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from ara_cli import messages
from ara_cli.filesystem import disk
from ara_cli.judge.verdict import Rules, sample
from ara_cli.runner import trial_result
from ara_cli.runner.journal import Journal
from ara_cli.runner.supervisor import log_tail
from ara_cli.schema.record import AuditRecord
from ara_cli.schema.trial import Trial, trial_name
from ara_cli.store import yaml_text
from ara_cli.terminal.progress import Progress


@contextlib.contextmanager
def _unless_gone() -> Iterator[None]:
    """A terminal that is gone, a closed pipe or a log on a full disk must not cost the run: it goes on in silence."""
    try:
        yield
    except OSError:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stderr.fileno())


class Monitor:
    """The runner's watcher."""

    def __init__(self, journal: Journal, rules: Rules, claim_file: Path) -> None:
        self.journal, self.rules, self.claim_file = journal, rules, claim_file
        self.progress = Progress(len(journal.jobs))
        self.refusal: str | None = None
        self._finished: dict[tuple[str | None, int], dict[str | None, Trial]] = {}
        self._said: set[str] = set()

    def __enter__(self) -> Self:
        count, submission = len(self.journal.jobs), self.journal.submission
        messages.printers.append(_unless_gone()(messages.printers[-1]))
        where = f" on Slurm, as job {submission.job_id or submission.name}" if submission else ""
        messages.say(f"{self.rules.claim.id}: {count} trial{'s' * (count > 1)}{where}")
        return self

    def __exit__(self, *_: object) -> None:
        with _unless_gone():
            self.progress.close()
        messages.printers.pop()

    def tick(self, running: Sequence[int]) -> None:
        with _unless_gone():
            self.progress.show({self._name(number): self._last_point(number) for number in running})

    def ended(self, number: int) -> bool:
        if (refusal := self.journal.refusal(number)) and not self.journal.jobs[number]["variant"]:
            self.refusal = refusal
        if self.refusal or not (trial := self.journal.trial(number)):
            return not self.refusal
        with _unless_gone():
            self._report(number, trial)
        return True

    def _report(self, number: int, trial: Trial) -> None:
        self.progress.ended(self._name(number), trial.ending, trial.detail, trial.seconds)
        if trial.ending == "finished":
            self._check_gates(trial)
        elif trial.ending == "changed":
            self._once("If the experiment writes that file itself, list it under run.outputs.")
        elif trial.ending != "interrupted":
            local = Path(self.journal.jobs[number]["local"])
            lines = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", log_tail(local)).splitlines()[-12:]
            self._once("\n".join(f"    {line[:300]}" for line in lines))
            messages.say(f"    The log is in {os.path.relpath(local)}" if lines else "    It printed nothing.")
            if not self.journal.ended(number) and (submission := self.journal.submission):
                self._once(f"    Slurm's own logs are in {os.path.relpath(submission.logs)}")

    def _name(self, number: int) -> str:
        job = self.journal.jobs[number]
        return trial_name(job["seed"], job["arm"], job["variant"])

    def _last_point(self, number: int) -> dict[str, Any]:
        if disk.kind(path := f"{self.journal.jobs[number]['local']}/out/progress.jsonl") != "file":
            return {}
        with contextlib.suppress(OSError), open(path, "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 4096))
            return next(trial_result.points(reversed(file.read(4096).splitlines())), {})
        return {}

    def _check_gates(self, trial: Trial) -> None:
        """A misspelt metric is named after the first seed, not after the last."""
        arms = self._finished.setdefault((trial.variant, trial.seed), {})
        arms[trial.arm] = trial
        if len(arms) < len(self.rules.arms):
            return
        rules, draft = self.rules, self.journal.draft
        if isinstance(draft, AuditRecord):
            params = next(each.params for each in draft.variants if each.name == trial.variant)
            rules = replace(rules, params=rules.params | params)
        for fault in sample(rules, list(arms.values())).faults:
            name = next(name for name in rules.claim.checks if f'"{name}" ' in fault)
            if name not in self._said:
                self._said.add(name)
                messages.say(f"{self._place(name)}: {fault}{f' (variant {trial.variant})' if trial.variant else ''}")

    def _place(self, gate: str) -> str:
        name = f"claims/{self.claim_file.name}"
        with contextlib.suppress(Exception):  # the file may be in mid-edit by now
            path = ["gates" if gate in self.rules.claim.gates else "validity", gate]
            return f"{name}:{yaml_text.line_of(self.claim_file.read_bytes(), path)}"
        return name

    def _once(self, text: str) -> None:
        if text and text not in self._said:
            self._said.add(text)
            messages.say(text)
