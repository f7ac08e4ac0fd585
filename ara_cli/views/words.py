"""Wording and number formats that the terminal and the pages share. Plain text: each view escapes it in its own way."""

import json
import math
import shlex
from collections.abc import Sequence
from typing import Any

from ara_cli.judge.history import History
from ara_cli.judge.metrics import is_number, metric
from ara_cli.judge.verdict import Judgement
from ara_cli.schema.claim import SEEDS_AXIS, Claim
from ara_cli.schema.expression import Path, parse, spell
from ara_cli.schema.record import (
    MAIN,
    AuditRecord,
    Experiment,
    GateResult,
    KeepRecord,
    NoteRecord,
    Record,
    RetractionRecord,
    SeedResult,
    Verdict,
)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def number(value: Any, digits: int = 4) -> str:
    """A metric in a few characters."""
    if isinstance(value, list):
        return f"[{', '.join(number(each, 3) for each in value[:8])}{', …' * (len(value) > 8)}]"
    if not is_number(value):
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return text if len(text) <= 16 else f"{text[:10]}…"
    if 10**digits <= abs(value) < 1e12 and digits <= 4:
        return f"{value:,.0f}"
    return f"{value:.{digits}g}" if abs(value) < 1e300 or isinstance(value, float) else "huge"


def seed_value(seed: SeedResult) -> str:
    """A gate's measured side on one seed, with enough digits to tell it from its threshold."""
    if seed.value is None:
        return "disagrees" if seed.holds is None else str(seed.holds).lower()
    digits = 4
    while digits < 17 and seed.margin and number(seed.value, digits) == number(seed.bound, digits):
        digits += 1
    return number(seed.value, digits)


def gate_value(gate: GateResult, seed: SeedResult) -> str:
    """`seed_value`, with what it was compared with where the check does not spell that out."""
    if isinstance(seed.value, str) and seed.holds:
        return "true"
    sides = parse(gate.check).args
    if isinstance(seed.bound, float) and all([*side.paths("metrics"), *side.paths("params")] for side in sides):
        return f"{seed_value(seed)} vs {seed_value(seed.model_copy(update={'value': seed.bound, 'bound': seed.value}))}"
    return seed_value(seed)


def spread(values: Sequence[Any]) -> str:
    """Values over seeds: their mean and range, or the value if there is only one. Lists go by position."""
    if not values:
        return ""
    if all(is_number(value) and abs(value) < 1e300 for value in values) and len(set(values)) > 1:
        return f"{number(math.fsum(values) / len(values))} ({number(min(values))} to {number(max(values))})"
    lists = all(isinstance(each, list) and len(each) == len(values[0]) and all(map(is_number, each)) for each in values)
    if lists and all(abs(value) < 1e300 for each in values for value in each):
        return number([math.fsum(column) / len(column) for column in zip(*values, strict=True)])
    return ", ".join(list(dict.fromkeys(map(number, values)))[:3])


def over_seeds(judgement: Judgement, path: Path) -> list[Any]:
    """A metric's value on each seed that validly has it. Repeats of a seed are averaged."""
    found: list[Any] = []
    for samples in judgement.samples.values():
        values = []
        for sample in samples:
            try:
                values += [metric(sample.metrics, path)] * (not sample.faults)
            except KeyError:
                continue
        varied = all(is_number(value) and abs(value) < 1e300 for value in values) and len(set(values)) > 1
        found += [math.fsum(values) / len(values)] if varied else values[-1:]
    return found


def key_metrics(claim: Claim) -> dict[str, Path]:
    """The metrics that the gates read, by name."""
    return {spell(path): path for gate in claim.gates.values() for path in gate.tree.paths("metrics")}


def interval(gate: GateResult) -> str:
    return f"{number(gate.interval[0], 3)} to {number(gate.interval[1], 3)}" if gate.interval else ""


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


def command_line(experiment: Experiment) -> str:
    return (
        f"python -m {experiment.probe}"
        if experiment.probe
        else shlex.join(experiment.command).replace("'{", "{").replace("}'", "}")
    )


def event(record: Record, history: History) -> str:
    """One line of a claim's history, without the record's id."""
    if isinstance(record, NoteRecord):
        text = f"{record.type.replace('_', ' ')}: {record.text}"
    elif isinstance(record, RetractionRecord):
        text = f"retracted {record.retracts}"
    elif isinstance(record, KeepRecord):
        text = f"verdict kept over a change of code ({', '.join(record.changes)})"
    elif isinstance(record, AuditRecord):
        text = f"{'replication' if record.axis == SEEDS_AXIS else f'audit of {record.axis}'}: {record.finding}"
    else:
        how = "recorded" if any(trial.recorded for trial in record.trials) else "launched"
        parts = [f"{count(len(record.trials), 'trial')} {how}" if record.trials else "judged on earlier trials"]
        parts += [f"{key}={number(value)}" for key, value in record.overrides.items()]
        failures = [f"{trial.name}: {trial.ending}" for trial in record.trials if trial.ending != "finished"]
        parts += failures[:4] + [f"and {len(failures) - 4} more"] * (len(failures) > 4)
        kind = "exploratory run, not counted" if record.exploratory else "run"
        setting = f" on {record.setting.name}" * (record.setting.key != MAIN)
        text = f"{kind}{setting}: {record.verdict.status} ({'; '.join(parts)})"
    text += f". Reason: {record.reason}" * bool(record.reason)
    if retraction := history.retractions.get(record.id):
        text = f"RETRACTED ({retraction.reason}): {text}"
    return " ".join(text.split())
