"""From nodes as they were written to an imported trace: unique ids, one parent each, and only sound links."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from ara_cli.exchange.folder import Folder, Ids, Place
from ara_cli.exchange.imported_traces import as_text, as_texts
from ara_cli.exchange.read_trace import Draft, Drafts, Edge, named_ids
from ara_cli.exchange.trace_links import Node, untangle
from ara_cli.exchange.vocabulary import is_claim_id

_CLAIM_KEYS = ("supports", "refutes", "claim", "claims", "claim_id", "claim_ids", "claim_link", "claim_links")
_NO_LINK = ("none", "null", "-", "n/a")
_VALUE_NESTING = 24  # what is deeper becomes text, so that the stored file stays within the limit


def convert_trace(folder: Folder, drafts: Drafts, claim_named: Callable[[str], str | None]) -> list[Node]:
    """The nodes in the order of the file. `claim_named` gives our id for the folder's id of a claim."""
    return _Linker(folder, claim_named).convert(drafts)


def plain(value: Any, depth: int = 0) -> Any:
    """A value as ordinary maps and lists."""
    if not isinstance(value, dict | list):
        return value
    if depth > _VALUE_NESTING:
        return as_text(value)
    if isinstance(value, dict):
        return {key: plain(item, depth + 1) for key, item in value.items()}
    return [plain(item, depth + 1) for item in value]


class _Linker:
    def __init__(self, folder: Folder, claim_named: Callable[[str], str | None]) -> None:
        self.folder, self.claim_named = folder, claim_named
        self.nodes: dict[str, Node] = {}
        self.places: dict[tuple[str, str], Place] = {}  # where a node named another
        self.added: dict[tuple[str, str], dict[str, None]] = {}  # texts to add to a node's field

    def convert(self, drafts: Drafts) -> list[Node]:
        self.name(drafts.nodes)
        for draft in drafts.nodes:
            self.cite(draft)
            for other, place in draft.links["parent"]:
                self.link(draft.id, other, place, parent=True)
        for draft in drafts.nodes:
            for other, place in draft.links["child"]:
                if other in self.nodes:
                    self.link(other, draft.id, place, parent=True)
                else:
                    self.unlink(draft.id, other, place, "is no node")
        for edge in drafts.edges:
            self.edge(edge, drafts.notes)
        for draft in drafts.nodes:
            for other, place in draft.links["dependency"]:
                self.link(draft.id, other, place, parent=False)
        for node, other, why in untangle(list(self.nodes.values())):
            self.unlink(node.id, other, self.places[node.id, other], why)
        for (name, key), texts in self.added.items():
            fields = self.nodes[name].fields
            there = as_texts(fields.get(key))
            fields[key] = there + sorted(texts.keys() - set(there))
        return list(self.nodes.values())

    def name(self, drafts: list[Draft]) -> None:
        """Give each draft its final id, and its node."""
        ids, numbers = Ids(fold=False), Counter[str]()
        for draft in drafts:
            ids.reserve(draft.id)
        for draft in sorted(drafts, key=lambda draft: not draft.id):
            written = draft.id
            if not written:
                numbers[draft.type] += 1
            draft.id = ids.take(written or f"{draft.type}-{numbers[draft.type]}")
            if written and draft.id != written:
                self.folder.problem(draft.place, f"the id {written} is repeated; this node became {draft.id}.")
        for draft in drafts:
            self.nodes[draft.id] = Node(id=draft.id, type=draft.type, fields=plain(draft.fields))
            if draft.holder:
                self.nodes[draft.id].parent = draft.holder.id
                self.places[draft.id, draft.holder.id] = draft.place

    def cite(self, draft: Draft) -> None:
        """Turn the folder's ids of claims into ours, under `evidence`, where the standard has them."""
        fields = self.nodes[draft.id].fields

        def resolve(item: Any, key: str) -> Any:
            name = item.strip() if isinstance(item, str) else ""
            if ours := self.claim_named(name):
                return ours
            if is_claim_id(name) and name not in self.nodes and name[0] not in "Hh":  # H01 may be a heuristic
                self.folder.problem(draft.places.get(key, draft.place), f"{draft.id} cites {name}, which is no claim.")
                return f"{name} (no such claim)"
            return item

        if evidence := fields.get("evidence"):
            many = isinstance(evidence, list)
            fields["evidence"] = [resolve(e, "evidence") for e in evidence] if many else resolve(evidence, "evidence")
        for key in _CLAIM_KEYS:
            for name in named_ids(fields.get(key)):
                if (cited := resolve(name, key)) == self.claim_named(name):
                    self.add(draft.id, "evidence", cited)
        for other in as_texts(fields.get("pivot_to")):
            if other not in self.nodes and len(other.split()) == 1:
                self.folder.problem(draft.places["pivot_to"], f"{draft.id} names {other}, which is no node.")

    def edge(self, edge: Edge, notes: dict[str, Any]) -> None:
        if edge.start in self.nodes and edge.end in self.nodes:
            if "depends" in edge.label.casefold():
                self.link(edge.start, edge.end, edge.place, parent=False)
            else:
                self.link(edge.end, edge.start, edge.place, parent=True)
        elif edge.start in self.nodes and (ours := self.claim_named(edge.end)):
            self.add(edge.start, "evidence", ours)
        else:
            missing = edge.end if edge.start in self.nodes else edge.start
            self.folder.problem(edge.place, f"this edge names {missing}, which is no node; it was kept as a note.")
            notes[f"edge {len(notes)}, from {edge.start} to {edge.end}"] = edge.label
            return
        if edge.label:
            self.add(edge.start, "edges", f"to {edge.end} ({edge.label})")

    def link(self, name: str, other: str, place: Place, *, parent: bool) -> None:
        """Hang a node under another if it has no parent yet, or else make it depend on that one."""
        node = self.nodes[name]
        if other not in self.nodes:
            if ours := self.claim_named(other):
                self.folder.problem(place, f"{name} depends on {other}, which is a claim; it was kept as evidence.")
                self.add(name, "evidence", ours)
            elif other.casefold() not in _NO_LINK:
                self.unlink(name, other, place, "is no node")
        elif parent and node.parent in (None, other):
            node.parent = other
            self.places.setdefault((name, other), place)
        else:
            node.also_depends_on.append(other)
            self.places[name, other] = place

    def unlink(self, name: str, other: str, place: Place, why: str) -> None:
        self.folder.problem(place, f"{name} names {other}, which {why}; the link was kept as text only.")
        self.add(name, "also names", other)

    def add(self, name: str, key: str, text: str) -> None:
        self.added.setdefault((name, key), {})[text] = None
