"""Making a forest that obeys the standard out of nodes that name their parents and dependencies."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ara_cli.schema.base import Section
from ara_cli.schema.claim import Texts

DEPTH = 50  # nodes; each takes two levels of YAML, and common readers give up at 128


class Node(Section):
    """A node of an imported trace. `fields` holds all else that its authors wrote, under their own keys."""

    id: str
    type: str
    parent: str | None = None
    also_depends_on: Texts = []  # noqa: RUF012
    fields: dict[str, Any] = {}  # noqa: RUF012


Cut = tuple[Node, str, str]  # a node, the id that it named, and why that link cannot stand


def untangle(nodes: Sequence[Node]) -> list[Cut]:
    """Take out of these nodes, whose ids are unique, every link that the standard forbids."""
    by_id = {node.id: node for node in nodes}
    return [*_cut_parents(by_id), *_cut_dependencies(by_id)]


def _lineage(node: Node, by_id: dict[str, Node]) -> Iterator[str]:
    yield node.id
    while node.parent is not None:
        node = by_id[node.parent]
        yield node.id


def _cut_parents(by_id: dict[str, Node]) -> Iterator[Cut]:
    depth: dict[str | None, int] = {None: 0}
    for start in by_id:
        path: dict[str, Node] = {}
        name: str | None = start
        while name is not None and name not in depth:
            path[name] = node = by_id[name]
            if node.parent is not None and (node.parent in path or node.parent not in by_id):
                yield node, node.parent, "makes a cycle" if node.parent in path else "is no node"
                node.parent = None
            name = node.parent
        for node in reversed(path.values()):
            if node.parent is not None and depth[node.parent] == DEPTH:
                yield node, node.parent, f"is already at the limit of {DEPTH} levels"
                node.parent = None
            depth[node.id] = depth[node.parent] + 1


def _cut_dependencies(by_id: dict[str, Node]) -> Iterator[Cut]:
    """Search depth first along children and dependencies. A link to a node above the path would close a cycle."""
    links = {name: [(other, False) for other in dict.fromkeys(node.also_depends_on)] for name, node in by_id.items()}
    for node in by_id.values():
        node.also_depends_on = []
        if node.parent is not None:
            links[node.parent].append((node.id, True))
    above_path: Counter[str] = Counter()
    seen: set[str] = set()
    path: list[tuple[Node, Iterator[tuple[str, bool]]]] = []

    def enter(name: str) -> None:
        if name not in seen:
            seen.add(name)
            above_path.update(_lineage(by_id[name], by_id))
            path.append((by_id[name], iter(links[name])))

    for start in by_id:
        enter(start)
        while path:
            node, rest = path[-1]
            other, is_child = next(rest, (None, False))
            if other is None:
                above_path.subtract(_lineage(path.pop()[0], by_id))
            elif is_child:
                enter(other)
            elif other not in by_id:
                yield node, other, "is no node"
            elif above_path[other]:
                yield node, other, "is itself or an ancestor" if other in _lineage(node, by_id) else "makes a cycle"
            else:
                node.also_depends_on.append(other)
                enter(other)
