"""Wording that the terminal and the pages share. It is plain text: each view escapes it in its own way."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ara_cli.judge.claim_status import SettingStatus
from ara_cli.judge.history import History
from ara_cli.schema.claim import SEEDS_AXIS, Claim
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.expression import Path, spell
from ara_cli.schema.qualifiers import Kind, Qualifier, texts
from ara_cli.schema.record import MAIN, AuditRecord, KeepRecord, NoteRecord, Record, RetractionRecord, SweepRecord
from ara_cli.schema.verdict import Verdict
from ara_cli.views.number_format import exact

OF_THE_LAST_RUN = "These are the gates and the figures of the last run. The claim or its code has changed since."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    listed = ", ".join(names[:most])
    return f"{listed} and {len(names) - most:,} more" if len(names) > most else listed


def assignments(params: Mapping[str, Any]) -> list[str]:
    return [f"{name}={exact(value)}" for name, value in params.items()]


def key_metrics(claim: Claim) -> dict[str, Path]:
    """The metrics that the gates read, by name."""
    return {spell(path): path for gate in claim.gates.values() for path in gate.tree.paths("metrics")}


def why(verdict: Verdict) -> str:
    """The reason for a verdict's status, as a clause."""
    gates = [gate for gate in verdict.gates if not gate.validity]
    seeds = count(max((len(gate.seeds) for gate in gates), default=0), verdict.unit)
    failed, undecided = ([gate.name for gate in gates if gate.outcome == each] for each in ("fail", "undecided"))
    if verdict.status == "invalid":
        more = f" (and {len(verdict.faults) - 1} more)" * (len(verdict.faults) > 1)
        return (
            verdict.faults[0].splitlines()[0].removesuffix(".") + more if verdict.faults else "there is no valid trial"
        )
    if not gates:
        return "it has no gates"
    if names := failed or undecided:
        verb = ("fails", "fail") if failed else ("is undecided", "are undecided")
        return f"{', '.join(names)} {verb[len(names) > 1]} on {seeds}"
    return {1: "its gate passes", 2: "both gates pass"}.get(len(gates), f"all {len(gates)} gates pass") + f" on {seeds}"


def published(qualifiers: Iterable[Qualifier]) -> list[str]:
    """The qualifiers that are the same in every clone, warnings first."""
    return texts(qualifier for qualifier in qualifiers if qualifier.kind != Kind.INPUT_NOT_HERE)


def why_open(row: SettingStatus, history: History) -> str:
    return "its runs are all retracted" if history.runs(row.setting.key) else "there is no evidence yet"


def command_line(experiment: Experiment) -> str:
    """The command as it would be typed in a claim, where a placeholder needs no quotes."""
    if experiment.probe:
        return f"python -m {experiment.probe}"
    bare = (re.sub(r"\{\w+\}", "x", word) for word in experiment.command)
    return " ".join(
        word if shlex.quote(filled) == filled else shlex.quote(word)
        for word, filled in zip(experiment.command, bare, strict=True)
    )


def event(record: Record, history: History) -> str:
    """One line of a claim's history, without the record's id."""
    if isinstance(record, NoteRecord):
        text = f"{record.type.replace('_', ' ')}: {record.text}"
    elif isinstance(record, RetractionRecord):
        text = f"retracted {record.retracts}"
    elif isinstance(record, SweepRecord):
        text = f"sweep ({count(len(record.trials), 'trial')} launched)"
    elif isinstance(record, KeepRecord) and record.differences:
        text = f"checked after a change of code, and not kept ({'; '.join(record.differences[:3])})"
    elif isinstance(record, KeepRecord):
        text = f"verdict kept over a change of code ({', '.join(record.changes)})"
    elif isinstance(record, AuditRecord):
        text = f"{'replication' if record.axis == SEEDS_AXIS else f'audit of {record.axis}'}: {record.finding}"
    else:
        how = "recorded" if any(trial.recorded for trial in record.trials) else "launched"
        parts = [f"{count(len(record.trials), 'trial')} {how}" if record.trials else "judged on earlier trials"]
        parts += assignments(record.overrides)
        failures = [f"{trial.name}: {trial.ending}" for trial in record.trials if trial.ending != "finished"]
        parts += failures[:4] + [f"and {len(failures) - 4} more"] * (len(failures) > 4)
        kind = "exploratory run, not counted" if record.exploratory else "run"
        setting = f" on {record.setting.name}" * (record.setting.key != MAIN)
        text = f"{kind}{setting}: {record.verdict.status} ({'; '.join(parts)})"
    text += f". Reason: {record.reason}" * bool(record.reason)
    if retraction := history.retractions.get(record.id):
        text = f"RETRACTED ({retraction.reason}): {text}"
    return " ".join(text.split())
