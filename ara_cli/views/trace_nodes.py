"""One record as a node of the exploration tree."""

from typing import Any

from ara_cli.judge.amendments import Amendment
from ara_cli.judge.history import History
from ara_cli.schema.claim import SEEDS_AXIS
from ara_cli.schema.record import (
    AuditRecord,
    KeepRecord,
    NoteRecord,
    Record,
    RetractionRecord,
    RunRecord,
    SweepRecord,
)
from ara_cli.views import plain, words
from ara_cli.views.goalposts import goalposts

Node = dict[str, Any]


def record_node(record: Record, history: History) -> Node:
    """A record's own node, with a dead end below it if it is a run that failed."""
    node = {"id": record.id} | _content(record, history) | _origin(record)
    if record.id in history.retractions:
        node["title"] = f"Retracted. {node['title']}"
        node["provenance"] = f"retracted by {history.retractions[record.id].id}"
    if isinstance(record, RunRecord) and record.verdict.status in ("refuted", "invalid"):
        node["children"] = [dead_end(record)]
    return node


def pivot(amendment: Amendment, run_node: Node) -> Node:
    """The node of an amendment, above that of the run that made it."""
    before, after = goalposts(amendment.before), goalposts(amendment.after)
    node = {
        "id": f"{amendment.after.id}:pivot",
        "type": "pivot",
        "title": f"Goalposts moved: {amendment.moved}",
        "prior_direction": f"{_only_in(before, after)} (verdict: {amendment.before.verdict.status})",
        "new_direction": _only_in(after, before),
        "reason": amendment.after.reason or "None was given.",
    }
    return node | _origin(amendment.after) | {"children": [run_node]}


def dead_end(run: RunRecord) -> Node:
    """The node that says why a refuted or invalid run failed."""
    refuted = run.verdict.status == "refuted"
    failed = [f"{gate.name}: {gate.check.strip()}" for gate in run.verdict.gates if gate.outcome == "fail"]
    reasons = failed if refuted else run.verdict.faults
    return {
        "id": f"{run.id}:dead-end",
        "type": "dead_end",
        "title": "Refuted" if refuted else "No valid result",
        "hypothesis": plain.line(run.claim.statement),
        "failure_mode": words.why(run.verdict),
        "why_failed": "; ".join(reasons[:10]) or "There is no valid trial.",
        "timestamp": _origin(run)["timestamp"],
    }


def folder_of(record: Record) -> str:
    return f"evidence/{record.claim.id}/{record.id}"


def _origin(record: Record) -> Node:
    return {"timestamp": f"{record.time:%Y-%m-%dT%H:%M:%SZ}", "evidence": folder_of(record)}


def _only_in(one: dict[str, str], other: dict[str, str]) -> str:
    parts = [f"{name}: {text}" for name, text in one.items() if other.get(name) != text]
    lacking = [f"without {name}" for name in other if name not in one]
    return plain.line("; ".join(parts or lacking) or "the same checks")


def _content(record: Record, history: History) -> Node:
    if isinstance(record, NoteRecord):
        key = {"decision": "choice", "dead_end": "why_failed"}.get(record.type, "description")
        return {"type": record.type, "title": plain.line(record.text, 100), key: record.text}
    if isinstance(record, RetractionRecord):
        choice = f"The record {record.retracts} no longer counts."
        return {"type": "decision", "title": "Retraction", "choice": choice, "rationale": record.reason}
    if isinstance(record, SweepRecord):
        return {"type": "experiment", "title": "Sweep", "outcome": words.event(record, history)}
    if isinstance(record, KeepRecord) and record.differences:
        return {"type": "experiment", "title": "Check of a change of code", "outcome": words.event(record, history)}
    if isinstance(record, KeepRecord):
        choice = f"The verdict stands although {', '.join(record.changes)}."
        rationale = record.reason or "The trials that were run again gave the same metrics."
        return {"type": "decision", "title": "Verdict kept", "choice": choice, "rationale": rationale}
    if isinstance(record, AuditRecord):
        title = "Replication" if record.axis == SEEDS_AXIS else f"Audit of {record.axis}"
        return {
            "type": "experiment",
            "title": words.on_setting(title, record.setting),
            "result": record.finding,
            "outcome": "; ".join(f"{variant.name}: {variant.verdict.status}" for variant in record.variants),
        }
    return {
        "type": "experiment",
        "title": words.on_setting("Exploratory run, not counted" if record.exploratory else "Run", record.setting),
        "description": words.event(record, history),
        "status": record.verdict.status,
        "result": words.why(record.verdict),
    }
