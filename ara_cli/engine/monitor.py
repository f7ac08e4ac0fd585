"""Turning what a journal's jobs do into events: progress while they go, and what went wrong as soon as one ends."""

import contextlib
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from ara_cli.engine.plan import Plan
from ara_cli.events import RunBegan, RunOver, TrialEnded, TrialsRunning, TrialsStarted
from ara_cli.filesystem import disk
from ara_cli.judge.verdict import sample
from ara_cli.ledger.pending import draft_of
from ara_cli.metrics.curves import points
from ara_cli.runner.journal import Journal
from ara_cli.runner.logs import log_tail
from ara_cli.schema.record import AuditRecord, RunRecord
from ara_cli.schema.trial import Trial, trial_name
from ara_cli.store import yaml_text

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_LOG_LINES, _TAIL_BYTES = 12, 4096


class Monitor:
    """The runner's listener."""

    def __init__(self, journal: Journal, plan: Plan) -> None:
        self.journal, self.plan, self.events = journal, plan, plan.workspace.events
        self.refusal: str | None = None  # why a probe rejected its input
        self._draft = draft_of(journal)
        self._finished: dict[tuple[str | None, int], dict[str | None, Trial]] = {}
        self._faulty_gates: set[str] = set()

    def __enter__(self) -> Self:
        self.events.send(RunBegan(self.plan.claim.id))
        return self

    def __exit__(self, *_: object) -> None:
        self.events.send(RunOver(self.plan.claim.id))

    def started(self) -> None:
        submission = self.journal.submission
        slurm_job = (submission.job_id or submission.name) if submission else None
        if self.journal.jobs:
            self.events.send(TrialsStarted(self.plan.claim.id, len(self.journal.jobs), slurm_job))

    def tick(self, running: Sequence[int]) -> None:
        self.events.send(TrialsRunning({self._name(number): self._last_point(number) for number in running}))

    def ended(self, number: int) -> bool:
        refusal = self.journal.refusal(number)
        if refusal and not self.journal.jobs[number]["variant"]:
            self.refusal = refusal
        if self.refusal:
            return False
        trial = self.journal.trial(number)
        if trial:
            self.events.send(TrialEnded(self._name(number), trial.ending, trial.detail, trial.seconds))
            self._explain(number, trial)
        else:
            skipped = (self.journal.ended(number) or {}).get("skipped")
            why = "its stages gave the same bytes as before" if skipped == "reused" else "a stage that it needs failed"
            if skipped:
                self.events.send(TrialEnded(self._name(number), "not launched", why, None))
        return True

    def _explain(self, number: int, trial: Trial) -> None:
        if trial.ending == "finished":
            self._check_gates(trial)
        elif trial.ending == "changed":
            self.events.say_once("If the experiment itself changes a file during the run, list it under run.outputs.")
        elif trial.ending != "interrupted":
            local = Path(self.journal.jobs[number]["local"])
            lines = _TERMINAL_CODE.sub("", log_tail(local)).splitlines()[-_LOG_LINES:]
            if lines:
                self.events.say_once("\n".join(f"    {line[:300]}" for line in lines))
            self.events.say(f"    The log is in {os.path.relpath(local)}" if lines else "    It printed nothing.")
            submission = self.journal.submission
            if submission and not self.journal.ended(number):
                self.events.say_once(f"    Slurm's own logs are in {os.path.relpath(submission.logs)}")

    def _name(self, number: int) -> str:
        job = self.journal.jobs[number]
        return trial_name(job["seed"], job["arm"], job["variant"], job["stage"])

    def _last_point(self, number: int) -> dict[str, Any]:
        path = Path(self.journal.jobs[number]["local"], "out/progress.jsonl")
        if disk.kind(str(path)) == "file":
            with contextlib.suppress(OSError), path.open("rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
                return next(points(reversed(file.read(_TAIL_BYTES).splitlines())), {})
        return {}

    def _check_gates(self, trial: Trial) -> None:
        """A misspelt metric is named after the first seed, not after the last."""
        rules, draft = self.plan.rules, self._draft
        if trial.stage or not isinstance(draft, RunRecord | AuditRecord):
            return
        arms = self._finished.setdefault((trial.variant, trial.seed), {})
        arms[trial.arm] = trial
        if len(arms) < len(rules.arms):
            return
        if isinstance(draft, AuditRecord):
            params = next(variant.params for variant in draft.variants if variant.name == trial.variant)
            rules = replace(rules, params=rules.params | params)
        for fault in sample(rules, [arms[arm] for arm in rules.arms]).faults:
            if fault.gate not in self._faulty_gates:
                self._faulty_gates.add(fault.gate)
                variant = f" (variant {trial.variant})" if trial.variant else ""
                self.events.say(f"{self._place(fault.gate)}: {fault.sentence}{variant}")

    def _place(self, gate: str) -> str:
        """The file and line of a gate."""
        path = self.plan.entry.path
        with contextlib.suppress(Exception):  # the file may be in mid-edit by now
            section = "gates" if gate in self.plan.claim.gates else "validity"
            return f"claims/{path.name}:{yaml_text.line_of(path.read_bytes(), [section, gate])}"
        return f"claims/{path.name}"
