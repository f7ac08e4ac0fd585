"""Wording that the terminal and the pages share. It is plain text: each view escapes it in its own way."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ara_cli.judge.claim_status import SettingStatus
from ara_cli.judge.history import History
from ara_cli.schema.claim import SEEDS_AXIS, Claim
from ara_cli.schema.experiment import Experiment, StageCommand
from ara_cli.schema.expression import Path, spell
from ara_cli.schema.qualifiers import Kind, Qualifier, texts
from ara_cli.schema.record import (
    MAIN,
    AuditRecord,
    KeepRecord,
    Machine,
    NoteRecord,
    Record,
    RetractionRecord,
    RunRecord,
    Setting,
    SweepRecord,
)
from ara_cli.schema.trial import Trial
from ara_cli.schema.verdict import Verdict
from ara_cli.views.number_format import exact

OF_THE_LAST_RUN = "These are the gates and the figures of the last run. The claim or its code has changed since."
INHERITED_ADVICE = "Their values are not recorded. Put any that matters under run.env."
WATCHERS = {
    "kernel": "the kernel watcher, which sees every process",
    "python": "the Python watcher, which misses the files that C libraries open",
    "none": "no watcher: the sources are those that the command names, imports or declares",
}


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def some(names: Sequence[str], most: int = 5, separator: str = ", ") -> str:
    """The first few names, and how many more there are."""
    listed = separator.join(names[:most])
    return f"{listed} and {len(names) - most:,} more" if len(names) > most else listed


def with_aside(text: str, aside: str) -> str:
    """Text, with an aside in brackets if there is one."""
    return f"{text} ({aside})" if aside else text


def on_setting(text: str, setting: Setting) -> str:
    """Text, with the setting that it is about unless that is the main one."""
    return text if setting.key == MAIN else f"{text} on {setting.name}"


def assignments(params: Mapping[str, Any]) -> list[str]:
    return [f"{name}={exact(value)}" for name, value in params.items()]


def key_metrics(claim: Claim) -> dict[str, Path]:
    """The metrics that the gates read, by name. A gate over items reads columns instead."""
    gates = [gate for gate in claim.gates.values() if gate.over != "items"]
    return {spell(path): path for gate in gates for path in gate.tree.paths("metrics")}


def why(verdict: Verdict) -> str:
    """The reason for a verdict's status, as a clause."""
    if verdict.status == "invalid":
        if not verdict.faults:
            return "there is no valid trial"
        first, *others = verdict.faults
        return with_aside(first.splitlines()[0].removesuffix("."), f"and {len(others)} more" if others else "")
    gates = [gate for gate in verdict.gates if not gate.validity]
    if not gates:
        return "it has no gates"
    failed = [gate.name for gate in gates if gate.outcome == "fail"]
    undecided = [gate.name for gate in gates if gate.outcome == "undecided"]
    if failed:
        clause = f"{', '.join(failed)} {'fail' if failed[1:] else 'fails'}"
    elif undecided:
        clause = f"{', '.join(undecided)} {'are' if undecided[1:] else 'is'} undecided"
    else:
        clause = {1: "its gate passes", 2: "both gates pass"}.get(len(gates), f"all {len(gates)} gates pass")
    return f"{clause} on {count(max(len(gate.seeds) for gate in gates), verdict.unit)}"


def published(qualifiers: Iterable[Qualifier]) -> list[str]:
    """The qualifiers that are the same in every clone, warnings first."""
    return texts(qualifier for qualifier in qualifiers if qualifier.kind != Kind.INPUT_NOT_HERE)


def why_open(row: SettingStatus, history: History) -> str:
    return "its runs are all retracted" if history.runs(row.setting.key) else "there is no evidence yet"


def command_line(step: Experiment | StageCommand) -> str:
    """The command as it would be typed in a claim, where a placeholder needs no quotes."""
    if step.probe:
        return f"python -m {step.probe}"
    typed = []
    for word in step.command:
        filled = re.sub(r"\{\w+\}", "x", word)
        typed.append(word if shlex.quote(filled) == filled else shlex.quote(word))
    return " ".join(typed)


def watched_by(trials: Iterable[Trial]) -> str:
    """Which watchers saw what these trials read."""
    return "; ".join(WATCHERS[watcher] for watcher in sorted({trial.reads.watcher for trial in trials}))


def machine(machine: Machine) -> str:
    parts = [machine.gpu, machine.cpu]
    if machine.threads:
        parts.append(count(machine.threads, "thread"))
    parts.append(machine.system)
    if machine.python:
        parts.append(f"Python {machine.python}")
    parts += [f"{name} {version}" for name, version in machine.packages.items()]
    return ", ".join(filter(None, parts))


def ending(trial: Trial) -> str:
    """How a trial ended."""
    return with_aside(trial.ending, trial.detail)


def absent_run(run: RunRecord) -> str:
    """A run that this branch lacks, with its verdict."""
    kind = "exploratory run" if run.exploratory else "run"
    return f"{on_setting(kind, run.setting)}: {run.verdict.status} ({why(run.verdict)})"


def event(record: Record, history: History) -> str:
    """One line of a claim's history, without the record's id."""
    text = _what_happened(record)
    if record.reason:
        text += f". Reason: {record.reason}"
    if record.id in history.retractions:
        text = f"RETRACTED ({history.retractions[record.id].reason}): {text}"
    return " ".join(text.split())


def _what_happened(record: Record) -> str:
    if isinstance(record, NoteRecord):
        return f"{record.type.replace('_', ' ')}: {record.text}"
    if isinstance(record, RetractionRecord):
        return f"retracted {record.retracts}"
    if isinstance(record, SweepRecord):
        return f"{on_setting('sweep', record.setting)} ({count(len(record.trials), 'trial')} launched)"
    if isinstance(record, KeepRecord) and record.differences:
        return f"checked after a change of code, and not kept ({'; '.join(record.differences[:3])})"
    if isinstance(record, KeepRecord):
        checked = ", after a check" if record.checked else ""
        return f"verdict kept over a change of code{checked} ({some(record.changes, 8)})"
    if isinstance(record, AuditRecord):
        kind = "replication" if record.axis == SEEDS_AXIS else f"audit of {record.axis}"
        return f"{kind}: {record.finding}"
    how = "recorded" if any(trial.recorded for trial in record.trials) else "launched"
    parts = [f"{count(len(record.trials), 'trial')} {how}" if record.trials else "judged on earlier trials"]
    parts += assignments(record.overrides)
    failures = [f"{trial.name}: {trial.ending}" for trial in record.trials if trial.ending != "finished"]
    if failures:
        parts.append(some(failures, 4, "; "))
    kind = "exploratory run, not counted" if record.exploratory else "run"
    return f"{on_setting(kind, record.setting)}: {record.verdict.status} ({'; '.join(parts)})"
