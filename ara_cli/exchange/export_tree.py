"""The exploration tree of an export."""

from collections import Counter
from collections.abc import Sequence

from ara_cli.exchange.imported_traces import QUALIFIER
from ara_cli.exchange.lessons import lessons
from ara_cli.exchange.numbered_claims import NumberedClaims
from ara_cli.exchange.yaml_values import as_texts
from ara_cli.judge.history import History
from ara_cli.views import trace


def export_tree(claims: NumberedClaims, imported: list[trace.Node], orphans: Sequence[History]) -> list[trace.Node]:
    """The top-level nodes: the claims with their records, the records that no claim owns, and the imported trees."""
    statuses = list(claims.by_number.values())
    # An imported claim adds no node until it has a record, so that its own trace keeps its shape.
    shown = [status for status in statuses if status.history.records or not status.claim.imported]
    if not shown and not imported:  # the standard has no empty tree
        shown = statuses
    tree = trace.ledger_tree(shown, imported, orphans)

    imported_ids = {top["id"] for top in imported}
    own_trees = [top for top in tree if top["id"] not in imported_ids]
    _cite_claims(own_trees, claims)
    _add_lessons(own_trees, [*(status.history for status in statuses), *orphans])
    for node in all_nodes(own_trees):
        node["support_level"] = "explicit"  # the standard's word for what was recorded, and not reconstructed later
    _mark_other_ledgers(imported)
    _shorten_ids(tree)
    return tree


def all_nodes(trees: Sequence[trace.Node]) -> list[trace.Node]:
    """These nodes and all below them."""
    nodes = list(trees)
    for node in nodes:
        nodes += node.get("children", ())
    return nodes


def _cite_claims(trees: list[trace.Node], claims: NumberedClaims) -> None:
    """Name each claim as evidence in its question and in every node below that."""
    numbers = {trace.question_id(status.claim.id): number for number, status in claims.by_number.items()}
    for question in trees:
        if question["id"] in numbers:
            for node in all_nodes([question]):
                node["evidence"] = [numbers[question["id"]], *as_texts(node.get("evidence"))]


def _add_lessons(trees: list[trace.Node], histories: list[History]) -> None:
    by_record = {record_id: lesson for history in histories for record_id, lesson in lessons(history).items()}
    for node in all_nodes(trees):
        record_id = node["id"].partition(":")[0]  # a run's dead end has the id `<record id>:dead-end`
        if node["type"] == "dead_end" and record_id in by_record:
            node["lesson"] = by_record[record_id]


def _mark_other_ledgers(imported: list[trace.Node]) -> None:
    """Once their ids are shortened, another ledger's claims and runs would look exactly like this one's."""
    from_ledgers = [top for top in imported if QUALIFIER + trace.question_id("") in top["id"]]
    for node in all_nodes(from_ledgers):
        node.setdefault("provenance", "imported: another ledger's word, not a verdict of this one")


def _shorten_ids(tree: list[trace.Node]) -> None:
    """Give an imported node its original id back, where no other node has it."""
    nodes = all_nodes(tree)
    original_ids = {node["id"]: node["id"].split(QUALIFIER, 1)[-1] for node in nodes}
    uses = Counter(original_ids.values())
    final_ids = {}
    for node_id, original in original_ids.items():
        is_free = uses[original] == 1 and original not in original_ids
        final_ids[node_id] = original if is_free else node_id
    for node in nodes:
        node["id"] = final_ids[node["id"]]
        if "also_depends_on" in node:
            node["also_depends_on"] = [final_ids[other] for other in node["also_depends_on"]]
