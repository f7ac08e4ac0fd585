"""From nodes as they were written to an imported trace: unique ids, one parent each, and only sound links."""

from collections import Counter
from typing import Any

from ara_cli.exchange.artifact_folder import ArtifactFolder, Place
from ara_cli.exchange.claim_ids import ClaimIds
from ara_cli.exchange.trace_links import ImportedNode, cut_forbidden_links
from ara_cli.exchange.unique_ids import UniqueIds
from ara_cli.exchange.vocabulary import is_claim_id
from ara_cli.exchange.written_trace import WrittenEdge, WrittenNode, WrittenTrace
from ara_cli.exchange.yaml_values import as_plain_data, as_texts, listed_ids

_CLAIM_KEYS = ("supports", "refutes", "claim", "claims", "claim_id", "claim_ids", "claim_link", "claim_links")
_NO_LINK = ("none", "null", "-", "n/a")


def convert_trace(folder: ArtifactFolder, trace: WrittenTrace, claim_ids: ClaimIds) -> list[ImportedNode]:
    """The nodes in the order of the file. An edge that names no node is added to `trace.notes`."""
    _give_unique_ids(folder, trace.nodes)
    return _Linker(folder, trace, claim_ids).linked_nodes()


def _give_unique_ids(folder: ArtifactFolder, nodes: list[WrittenNode]) -> None:
    unique_ids = UniqueIds(ignore_case=False)
    named = [node for node in nodes if node.id]
    unnamed = [node for node in nodes if not node.id]
    for node in named:
        unique_ids.reserve(node.id)
    for node in named:
        written_id = node.id
        node.id = unique_ids.take(written_id)
        if node.id != written_id:
            folder.add_problem(node.place, f"the id {written_id} is repeated; this node became {node.id}.")
    count_by_type: Counter[str] = Counter()
    for node in unnamed:
        count_by_type[node.type] += 1
        node.id = unique_ids.take(f"{node.type}-{count_by_type[node.type]}")


class _Linker:
    """Turns what nodes say of each other, and of claims, into links."""

    def __init__(self, folder: ArtifactFolder, trace: WrittenTrace, claim_ids: ClaimIds) -> None:
        self.folder = folder
        self.trace = trace
        self.claim_ids = claim_ids
        self.nodes: dict[str, ImportedNode] = {}
        self.link_places: dict[tuple[str, str], Place] = {}  # by the ids of the node and of the one that it names
        self.added_texts: dict[tuple[str, str], set[str]] = {}  # by the node's id and the key of its field
        for written in trace.nodes:
            node = ImportedNode(id=written.id, type=written.type, fields=as_plain_data(written.fields))
            self.nodes[node.id] = node
            if written.nested_in:
                node.parent = written.nested_in.id
                self.link_places[node.id, node.parent] = written.place

    def linked_nodes(self) -> list[ImportedNode]:
        # A node keeps the first parent that it is given, so the surest kinds of link come first.
        for written in self.trace.nodes:
            self._cite_claims(written)
            self._check_pivot_target(written)
            for parent in written.parents:
                self._link(written.id, parent.id, parent.place, as_parent=True)
        for written in self.trace.nodes:
            for child in written.children:
                if child.id in self.nodes:
                    self._link(child.id, written.id, child.place, as_parent=True)
                else:
                    self._keep_as_text(written.id, child.id, child.place, "is no node")
        for edge in self.trace.edges:
            self._link_edge(edge)
        for written in self.trace.nodes:
            for dependency in written.dependencies:
                self._link(written.id, dependency.id, dependency.place, as_parent=False)

        for cut in cut_forbidden_links(list(self.nodes.values())):
            self._keep_as_text(cut.node.id, cut.target, self.link_places[cut.node.id, cut.target], cut.reason)
        for (node_id, key), texts in self.added_texts.items():
            fields = self.nodes[node_id].fields
            present = as_texts(fields.get(key))
            fields[key] = present + sorted(texts.difference(present))
        return list(self.nodes.values())

    def _cite_claims(self, written: WrittenNode) -> None:
        """Turn the folder's ids of claims into the ledger's, under `evidence`, where the standard has them."""
        fields = self.nodes[written.id].fields
        evidence = fields.get("evidence")
        if isinstance(evidence, list):
            fields["evidence"] = [self._citation(written, "evidence", item) for item in evidence]
        elif evidence:
            fields["evidence"] = self._citation(written, "evidence", evidence)
        for key in _CLAIM_KEYS:
            for name in listed_ids(fields.get(key)):
                citation = self._citation(written, key, name)
                if self.claim_ids.lookup(name):
                    self._add_text(written.id, "evidence", citation)

    def _citation(self, written: WrittenNode, key: str, item: Any) -> Any:
        """The ledger's id if the item names a claim, and otherwise the item. A claim that is missing is a problem."""
        name = item.strip() if isinstance(item, str) else ""
        if claim_id := self.claim_ids.lookup(name):
            return claim_id
        if is_claim_id(name) and name not in self.nodes and name[0] not in "Hh":  # H01 may be a heuristic
            place = written.field_places.get(key, written.place)
            self.folder.add_problem(place, f"{written.id} cites {name}, which is no claim.")
            return f"{name} (no such claim)"
        return item

    def _check_pivot_target(self, written: WrittenNode) -> None:
        for target in as_texts(self.nodes[written.id].fields.get("pivot_to")):
            is_one_word = len(target.split()) == 1  # more words describe a direction, and name no node
            if is_one_word and target not in self.nodes:
                fault = f"{written.id} names {target}, which is no node."
                self.folder.add_problem(written.field_places["pivot_to"], fault)

    def _link_edge(self, edge: WrittenEdge) -> None:
        claim_id = self.claim_ids.lookup(edge.end)
        if edge.start in self.nodes and edge.end in self.nodes:
            if "depends" in edge.label.casefold():
                self._link(edge.start, edge.end, edge.place, as_parent=False)
            else:
                self._link(edge.end, edge.start, edge.place, as_parent=True)
        elif edge.start in self.nodes and claim_id:
            self._add_text(edge.start, "evidence", claim_id)
        else:
            missing = edge.end if edge.start in self.nodes else edge.start
            self.folder.add_problem(edge.place, f"this edge names {missing}, which is no node; it was kept as a note.")
            notes = self.trace.notes
            notes[f"edge {len(notes)}, from {edge.start} to {edge.end}"] = edge.label
            return
        if edge.label:
            self._add_text(edge.start, "edges", f"to {edge.end} ({edge.label})")

    def _link(self, node_id: str, target: str, place: Place, *, as_parent: bool) -> None:
        """Hang a node under the target if it has no parent yet, or else make it depend on the target."""
        node = self.nodes[node_id]
        if target not in self.nodes:
            if claim_id := self.claim_ids.lookup(target):
                fault = f"{node_id} depends on {target}, which is a claim; it was kept as evidence."
                self.folder.add_problem(place, fault)
                self._add_text(node_id, "evidence", claim_id)
            elif target.casefold() not in _NO_LINK:
                self._keep_as_text(node_id, target, place, "is no node")
        elif as_parent and node.parent in (None, target):
            node.parent = target
            self.link_places.setdefault((node_id, target), place)
        else:
            node.also_depends_on.append(target)
            self.link_places[node_id, target] = place

    def _keep_as_text(self, node_id: str, target: str, place: Place, reason: str) -> None:
        self.folder.add_problem(place, f"{node_id} names {target}, which {reason}; the link was kept as text only.")
        self._add_text(node_id, "also names", target)

    def _add_text(self, node_id: str, key: str, text: str) -> None:
        self.added_texts.setdefault((node_id, key), set()).add(text)
