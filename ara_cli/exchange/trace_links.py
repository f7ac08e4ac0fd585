"""Making trees that obey the standard out of nodes that name their parents and dependencies."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ara_cli.schema.base import Section
from ara_cli.schema.field_types import Texts

STORED_DEPTH = 50  # nodes in a chain; the search for cycles walks up each chain, so this keeps its time linear


class ImportedNode(Section):
    """A node of an imported trace. `fields` holds all else that its authors wrote, under their own keys."""

    id: str
    type: str
    parent: str | None = None
    also_depends_on: Texts = []  # noqa: RUF012
    fields: dict[str, Any] = {}  # noqa: RUF012


class CutLink(NamedTuple):
    """A link that cannot stand."""

    node: ImportedNode
    target: str  # the id that the node named
    reason: str  # it goes on from "which"


class _Link(NamedTuple):
    target: str
    to_child: bool  # otherwise to a dependency


def cut_forbidden_links(nodes: Sequence[ImportedNode]) -> list[CutLink]:
    """Take out of these nodes, whose ids are unique, every link that the standard forbids. Returns those links."""
    by_id = {node.id: node for node in nodes}
    return [*_cut_parents(by_id), *_cut_dependencies(by_id)]


def lineage(node: ImportedNode, by_id: dict[str, ImportedNode]) -> Iterator[str]:
    """The node's id, its parent's, and so on up to the top."""
    yield node.id
    while node.parent is not None:
        node = by_id[node.parent]
        yield node.id


def _cut_parents(by_id: dict[str, ImportedNode]) -> Iterator[CutLink]:
    """Climb from each node to one whose depth is known, then count the depths on the way back down."""
    depth: dict[str | None, int] = {None: 0}
    for start in by_id:
        climbed: dict[str, ImportedNode] = {}
        node_id: str | None = start
        while node_id is not None and node_id not in depth:
            node = by_id[node_id]
            climbed[node_id] = node
            if node.parent is not None and (node.parent in climbed or node.parent not in by_id):
                yield CutLink(node, node.parent, "makes a cycle" if node.parent in climbed else "is no node")
                node.parent = None
            node_id = node.parent
        for node in reversed(climbed.values()):
            if node.parent is not None and depth[node.parent] == STORED_DEPTH:
                yield CutLink(node, node.parent, f"is already at the limit of {STORED_DEPTH} levels")
                node.parent = None
            depth[node.id] = depth[node.parent] + 1


def _cut_dependencies(by_id: dict[str, ImportedNode]) -> Iterator[CutLink]:
    """Search depth first along children and dependencies. A link to a node on or above the path closes a cycle."""
    links: dict[str, list[_Link]] = {}
    for node in by_id.values():
        links[node.id] = [_Link(target, to_child=False) for target in dict.fromkeys(node.also_depends_on)]
        node.also_depends_on = []  # the search puts the sound ones back
    for node in by_id.values():
        if node.parent is not None:
            links[node.parent].append(_Link(node.id, to_child=True))

    path: list[tuple[ImportedNode, Iterator[_Link]]] = []  # each node, with the links still to follow
    on_or_above_path: Counter[str] = Counter()
    visited: set[str] = set()

    def visit(node_id: str) -> None:
        if node_id not in visited:
            visited.add(node_id)
            on_or_above_path.update(lineage(by_id[node_id], by_id))
            path.append((by_id[node_id], iter(links[node_id])))

    for start in by_id:
        visit(start)
        while path:
            node, links_left = path[-1]
            link = next(links_left, None)
            if link is None:
                path.pop()
                on_or_above_path.subtract(lineage(node, by_id))
            elif link.to_child:
                visit(link.target)
            elif link.target not in by_id:
                yield CutLink(node, link.target, "is no node")
            elif on_or_above_path[link.target]:
                is_ancestor = link.target in lineage(node, by_id)
                yield CutLink(node, link.target, "is itself or an ancestor" if is_ancestor else "makes a cycle")
            else:
                node.also_depends_on.append(link.target)
                visit(link.target)
