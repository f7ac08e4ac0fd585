"""Records as nodes of the exploration tree.

A claim's question has the id `claim:<ID>`, and a record's node has the record's id, with `:pivot` or `:dead-end` after
it for the nodes that it brings along. So a node has the same id in every tree.
"""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from ara_cli.judge.amendments import Amendment, amendments
from ara_cli.judge.claim_status import ClaimStatus
from ara_cli.judge.history import History
from ara_cli.ledger.names import ClaimNames
from ara_cli.schema.claim import SEEDS_AXIS, Claim
from ara_cli.schema.record import (
    MAIN,
    AuditRecord,
    KeepRecord,
    NoteRecord,
    Record,
    RetractionRecord,
    RunRecord,
    SweepRecord,
)
from ara_cli.schema.trace import Trace
from ara_cli.store import yaml_text
from ara_cli.views import plain, words
from ara_cli.views.goalposts import goalposts

TREE_FILE = "exploration_tree.yaml"
Node = dict[str, Any]


def question_id(claim_id: str) -> str:
    return f"claim:{claim_id}"


def record_tree(record: Record, history: History) -> list[Node]:
    """One record under its claim's question."""
    top, _ = _nodes(record, history, amendments(history).get(record.id))
    return [_question(record.claim) | {"children": [top]}]


def claim_node(claim: Claim, history: History, records: Iterable[Record] | None = None) -> Node:
    """A claim's question, with its records below it. An audit, keep or retraction hangs on the record that it is of."""
    question, moved = _question(claim), amendments(history)
    by_id: dict[str, Node] = {}
    runs: dict[str, list[str]] = {}  # by setting, those that counted at the time
    for record in history.records if records is None else records:
        top, own = _nodes(record, history, moved.get(record.id))
        parent = question
        if isinstance(record, RetractionRecord):
            parent = by_id.get(record.retracts, question)
            runs = {setting: [each for each in ids if each != record.retracts] for setting, ids in runs.items()}
        else:
            by_id[record.id] = own
        if isinstance(record, AuditRecord | KeepRecord):
            parent = by_id[ids[-1]] if (ids := runs.get(record.setting.key)) else question
        elif isinstance(record, RunRecord) and not record.exploratory:
            runs.setdefault(record.setting.key, []).append(record.id)
        parent.setdefault("children", []).append(top)
    return question


def ledger_tree(
    claim_statuses: Sequence[ClaimStatus], imported: Sequence[Node] = (), orphans: Sequence[History] = ()
) -> list[Node]:
    """The top-level nodes of the whole ledger: its claims, the records that no claim owns, and the imported trees."""
    claims = [(each.claim, each.history, _stands(each)) for each in claim_statuses]
    claims += [(each.records[-1].claim, each, "Its claim file is gone or broken.") for each in orphans if each.records]
    nodes: dict[str, Node] = {}
    placed: set[str] = set()  # two claims that share an alias share records
    for claim, history, status in claims:
        node = claim_node(claim, history, [record for record in history.records if record.id not in placed])
        placed.update(history.ids)
        node["description"] += f"\n{status}"
        if (first := nodes.setdefault(claim.id, node)) is not node:
            first["children"] = first.get("children", []) + node.get("children", [])
    for claim_id, others in _without_cycles(dependencies(claim_statuses)).items():
        if others:
            links = {"also_depends_on": [question_id(other) for other in others]}
            nodes[claim_id] = {k: v for k, v in nodes[claim_id].items() if k != "children"} | links | nodes[claim_id]
    empty = {"id": "ledger", "type": "question", "title": "No claim is registered yet."}
    return [*nodes.values(), *imported] or [empty]


def tree_bytes(tree: Sequence[Node]) -> bytes:
    """Top-level nodes as a file, checked against the strict form."""
    content = {"tree": list(tree)}
    Trace.model_validate(content)
    return yaml_text.dump(content)


def dependencies(claim_statuses: Sequence[ClaimStatus]) -> dict[str, list[str]]:
    """What each claim depends on among these, by the ids that their own files spell."""
    names = ClaimNames((status.claim.id, status.claim.aliases) for status in claim_statuses)
    return {
        status.claim.id: list(dict.fromkeys(filter(None, map(names.id_of, status.claim.depends_on))))
        for status in claim_statuses
    }


def _without_cycles(graph: Mapping[str, list[str]]) -> Mapping[str, list[str]]:
    """The strict form allows no cycle, so the last link of each is left out."""
    while True:
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            needed, needing = error.args[1][-2:]
            graph[needing].remove(needed)
        else:
            return graph


def _stands(claim_status: ClaimStatus) -> str:
    main = claim_status.main
    beside = [f"was {main.was}"] * bool(main.was) + words.published(main.qualifiers)
    return f"Status: {main.status}" + f" ({', '.join(beside)})" * bool(beside) + "."


def _question(claim: Claim) -> Node:
    title, statement = f"{claim.id}: {plain.line(claim.heading, 300)}", plain.line(claim.statement, 20_000)
    return {"id": question_id(claim.id), "type": "question", "title": title, "description": statement}


def _nodes(record: Record, history: History, amendment: Amendment | None) -> tuple[Node, Node]:
    """The node to hang in the tree, and the record's own: that one, or the child of its pivot."""
    evidence = {"timestamp": f"{record.time:%Y-%m-%dT%H:%M:%SZ}", "evidence": f"evidence/{record.claim.id}/{record.id}"}
    node = {"id": record.id} | _content(record, history) | evidence
    if retraction := history.retractions.get(record.id):
        node["title"] = f"Retracted. {node['title']}"
        node["provenance"] = f"retracted by {retraction.id}"
    if isinstance(record, RunRecord) and record.verdict.status in ("refuted", "invalid"):
        node["children"] = [_dead_end(record) | {"timestamp": node["timestamp"]}]
    if not amendment:
        return node, node
    before, after = goalposts(amendment.before), goalposts(amendment.after)
    pivot = {
        "id": f"{record.id}:pivot",
        "type": "pivot",
        "title": f"Goalposts moved: {amendment.moved}",
        "prior_direction": f"{_only_in(before, after)} (verdict: {amendment.before.verdict.status})",
        "new_direction": _only_in(after, before),
        "reason": record.reason or "None was given.",
    }
    return pivot | evidence | {"children": [node]}, node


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
    if isinstance(record, SweepRecord) or (isinstance(record, KeepRecord) and record.differences):
        title = "Sweep" if isinstance(record, SweepRecord) else "Check of a change of code"
        return {"type": "experiment", "title": title, "outcome": words.event(record, history)}
    if isinstance(record, KeepRecord):
        choice = f"The verdict stands although {', '.join(record.changes)}."
        return {"type": "decision", "title": "Verdict kept", "choice": choice, "rationale": record.reason}
    setting = f" on {record.setting.name}" * (record.setting.key != MAIN)
    if isinstance(record, AuditRecord):
        title = "Replication" if record.axis == SEEDS_AXIS else f"Audit of {record.axis}"
        outcome = "; ".join(f"{variant.name}: {variant.verdict.status}" for variant in record.variants)
        return {"type": "experiment", "title": title + setting, "result": record.finding, "outcome": outcome}
    return {
        "type": "experiment",
        "title": ("Exploratory run, not counted" if record.exploratory else "Run") + setting,
        "description": words.event(record, history),
        "status": record.verdict.status,
        "result": words.why(record.verdict),
    }


def _dead_end(run: RunRecord) -> Node:
    refuted = run.verdict.status == "refuted"
    failed = [f"{gate.name}: {gate.check.strip()}" for gate in run.verdict.gates if gate.outcome == "fail"]
    return {
        "id": f"{run.id}:dead-end",
        "type": "dead_end",
        "title": "Refuted" if refuted else "No valid result",
        "hypothesis": plain.line(run.claim.statement),
        "failure_mode": words.why(run.verdict),
        "why_failed": "; ".join((failed if refuted else run.verdict.faults)[:10]) or "There is no valid trial.",
    }
