"""Records as an exploration tree.

A claim's question has the id `claim:<ID>`, and a record's node has the record's id, with `:pivot` or `:dead-end` after
it for the nodes that it brings along. Reruns that changed nothing are told in the node of the first.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from ara_cli.judge.amendments import Amendment, amendments
from ara_cli.judge.claim_status import ClaimStatus
from ara_cli.judge.history import History
from ara_cli.ledger.names import ClaimNames
from ara_cli.schema.claim import Claim
from ara_cli.schema.record import AuditRecord, KeepRecord, NoteRecord, Record, RetractionRecord, RunRecord
from ara_cli.schema.trace import Trace
from ara_cli.store import yaml_text
from ara_cli.views import plain, trace_nodes, words
from ara_cli.views.trace_nodes import Node as Node

TREE_FILE = "exploration_tree.yaml"
TREE_START = b"tree:\n"
EMPTY: Node = {"id": "ledger", "type": "question", "title": "No claim is registered yet."}


def question_id(claim_id: str) -> str:
    return f"claim:{claim_id}"


def record_tree(record: Record, history: History) -> list[Node]:
    """One record under its claim's question."""
    node = trace_nodes.record_node(record, history)
    amendment = amendments(history).get(record.id)
    return [_question(record.claim) | {"children": [trace_nodes.pivot(amendment, node) if amendment else node]}]


def claim_node(
    claim: Claim,
    history: History,
    records: Iterable[Record] | None = None,
    moved: Mapping[str, Amendment] | None = None,
) -> Node:
    """A claim's question, with its records below it. An audit, keep or retraction hangs on the record that it is of.

    `moved` are the history's amendments, if the caller has them.
    """
    question = _question(claim)
    moved = amendments(history) if moved is None else moved
    node_of: dict[str, Node] = {}
    runs: dict[str, list[str]] = {}  # by setting, those that counted at the time
    for told_together in _with_reruns(history.records if records is None else records, history, moved):
        record = told_together[0]
        node = trace_nodes.record_node(record, history)
        _add_reruns(node, told_together[1:])
        parent = question
        if isinstance(record, RetractionRecord):
            parent = node_of.get(record.retracts, question)
            runs = {setting: [run for run in ids if run != record.retracts] for setting, ids in runs.items()}
        else:
            node_of[record.id] = node
        if isinstance(record, AuditRecord | KeepRecord) and runs.get(record.setting.key):
            parent = node_of[runs[record.setting.key][-1]]
        elif isinstance(record, RunRecord) and not record.exploratory:
            runs.setdefault(record.setting.key, []).append(record.id)
        if record.id in moved:
            node = trace_nodes.pivot(moved[record.id], node)
        parent.setdefault("children", []).append(node)
    return question


def as_top_level(question: Node, standing: str, depends_on: Sequence[str] = ()) -> Node:
    """A claim's node as the whole ledger's tree has it: with how it stands now, and with its dependencies."""
    node = {key: value for key, value in question.items() if key != "children"}
    node["description"] += f"\n{standing}"
    if depends_on:
        node["also_depends_on"] = [question_id(other) for other in depends_on]
    if "children" in question:
        node["children"] = question["children"]
    return node


def standing(claim_status: ClaimStatus) -> str:
    """A claim's status as a sentence."""
    main = claim_status.main
    beside = words.published(main.qualifiers)
    if main.was:
        beside.insert(0, f"was {main.was}")
    return f"Status: {words.with_aside(main.status, ', '.join(beside))}."


def orphan_nodes(orphans: Sequence[History], claim_ids: Iterable[str], placed: Iterable[str]) -> list[Node]:
    """The nodes of the folders that no claim owns. `placed` are the records that the claims' own nodes hold."""
    taken, placed = set(map(question_id, claim_ids)), set(placed)
    nodes = []
    for history in orphans:
        records = [record for record in history.records if record.id not in placed]
        if not records:
            continue
        placed.update(history.ids)
        node = as_top_level(claim_node(records[-1].claim, history, records), "Its claim file is gone or broken.")
        if node["id"] in taken:
            node["id"] += f":{records[0].id}"
        taken.add(node["id"])
        nodes.append(node)
    return nodes


def ledger_tree(
    claim_statuses: Sequence[ClaimStatus], imported: Sequence[Node] = (), orphans: Sequence[History] = ()
) -> list[Node]:
    """The top-level nodes of the whole ledger: its claims, the records that no claim owns, and the imported trees."""
    links = without_cycles(_dependencies(claim_statuses))
    nodes = []
    placed: set[str] = set()  # two claims that share an alias share records
    for status in claim_statuses:
        records = [record for record in status.history.records if record.id not in placed]
        placed.update(status.history.ids)
        question = claim_node(status.claim, status.history, records)
        nodes.append(as_top_level(question, standing(status), links[status.claim.id]))
    return [*nodes, *orphan_nodes(orphans, links, placed), *imported] or [dict(EMPTY)]


def tree_bytes(tree: Sequence[Node]) -> bytes:
    """Top-level nodes as a file, checked against the strict form."""
    content = {"tree": list(tree)}
    Trace.model_validate(content)
    return yaml_text.dump(content)


def tree_part(nodes: Sequence[Node]) -> bytes:
    """Top-level nodes as they stand in a file after `TREE_START`, so that parts can be kept and joined."""
    if not nodes:
        return b""
    # A question's links lead to other parts, so they cannot be checked here.
    Trace.model_validate({"tree": [node | {"also_depends_on": []} for node in nodes]})
    data = yaml_text.dump({"tree": list(nodes)}).removeprefix(TREE_START)
    # After text that ends in blank lines, YAML marks the end of the document.
    return data[:-4] if data.endswith(b"\n...\n") else data


def without_cycles(graph: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """The strict form allows no cycle, so the last link of each is left out."""
    links = {claim: list(others) for claim, others in graph.items()}
    while True:
        try:
            TopologicalSorter(links).prepare()
        except CycleError as error:
            needed, needing = error.args[1][-2:]
            links[needing].remove(needed)
        else:
            return links


def _dependencies(claim_statuses: Sequence[ClaimStatus]) -> dict[str, list[str]]:
    """What each claim depends on among these, by the ids that their own files spell."""
    names = ClaimNames((status.claim.id, status.claim.aliases) for status in claim_statuses)
    return {
        status.claim.id: list(dict.fromkeys(filter(None, map(names.id_of, status.claim.depends_on))))
        for status in claim_statuses
    }


def _question(claim: Claim) -> Node:
    title, statement = f"{claim.id}: {plain.line(claim.heading, 300)}", plain.line(claim.statement, 20_000)
    return {"id": question_id(claim.id), "type": "question", "title": title, "description": statement}


def _with_reruns(records: Iterable[Record], history: History, amending: Container[str]) -> list[list[Record]]:
    """Each record that brought news, followed by those that only did the same again."""
    groups: list[list[Record]] = []
    last_group: dict[tuple[str, str], list[Record]] = {}  # by setting, and by the axis of an audit
    for record in records:
        if isinstance(record, NoteRecord):
            last_group.clear()  # what was written down after a run belongs to that run
        if not isinstance(record, RunRecord | AuditRecord):
            groups.append([record])
            continue
        key = (record.setting.key, record.axis if isinstance(record, AuditRecord) else "")
        group = last_group.get(key)
        if group and record.id not in amending and _changed_nothing(group[-1], record, history):
            group.append(record)
        else:
            last_group[key] = [record]
            groups.append(last_group[key])
    return groups


def _changed_nothing(before: Record, after: RunRecord | AuditRecord, history: History) -> bool:
    """Whether a record asked the same as the one before and got the same answer, from the same code or to the digit."""
    if after.reason or before.id in history.retractions or after.id in history.retractions:
        return False
    if isinstance(before, AuditRecord) and isinstance(after, AuditRecord):
        return before.finding == after.finding
    assert isinstance(before, RunRecord) and isinstance(after, RunRecord)

    def asked_and_answered(run: RunRecord) -> object:
        outcomes = [(gate.check, gate.outcome) for gate in run.verdict.gates]
        return run.exploratory, run.overrides, run.seeds, run.verdict.status, run.verdict.faults, outcomes

    def figures(run: RunRecord) -> object:
        return [[(seed.holds, seed.value, seed.bound) for seed in gate.seeds] for gate in run.verdict.gates]

    if asked_and_answered(before) != asked_and_answered(after):
        return False
    ran_the_same = (before.experiment.hash, before.outdated, before.format1) == (
        after.experiment.hash,
        after.outdated,
        after.format1,
    )
    return ran_the_same or figures(before) == figures(after)


def _add_reruns(node: Node, reruns: Sequence[Record]) -> None:
    if not reruns:
        return
    last = reruns[-1]
    node["title"] += f" ({len(reruns) + 1:,} times)"
    again = f"Done again with the same outcome, last on {last.time:%Y-%m-%d}."
    node["description"] = f"{node['description']}. {again}" if "description" in node else again
    node["evidence"] = [node["evidence"], *map(trace_nodes.folder_of, reruns)]
    if "children" in node and isinstance(last, RunRecord):
        node["children"] = [trace_nodes.dead_end(last)]  # a later note on the failure follows the last run
