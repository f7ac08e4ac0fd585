"""`exploration_tree.yaml` in the strict standard form, which other tools read."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Self

from pydantic import ConfigDict, Field, model_validator

from ara_cli.schema.base import Model

# The keys that only some types have. Any other type is allowed, and has none of them.
TYPE_KEYS = {
    "experiment": ("result", "status", "exploration", "outcome"),
    "decision": ("choice", "rationale", "alternatives"),
    "dead_end": ("hypothesis", "failure_mode", "lesson", "why_failed"),
    "pivot": ("prior_direction", "new_direction", "reason", "lesson"),
}
_ALL_TYPE_KEYS = frozenset().union(*TYPE_KEYS.values())

# The longest chain of nodes. The official checker's YAML reader stops at 64 levels; a node takes two, and the top of
# the file and the lists inside the last node take two more.
TREE_DEPTH = 30


class TraceNode(Model):
    """A question, an experiment, a decision, a dead end, a pivot or an insight."""

    model_config = ConfigDict(strict=True)

    id: str = Field(pattern=r"\S")
    type: str = Field(pattern=r"\S")
    title: str = ""
    description: str = ""
    support_level: str = ""
    provenance: str = ""
    timestamp: str = ""
    source_refs: list[str] = []
    also_depends_on: list[str] = Field(default=[], description="Other nodes, each once, and no ancestor.")
    isolated: bool = False
    evidence: str | list[str] = Field(default=[], description="`C` plus digits names a claim; the rest are notes.")

    result: str = ""
    status: str = ""
    exploration: str = ""
    outcome: str = ""
    choice: str = ""
    rationale: str = ""
    alternatives: list[str] = []
    hypothesis: str = ""
    failure_mode: str = ""
    lesson: str = ""
    why_failed: str = ""
    prior_direction: str = ""
    new_direction: str = ""
    reason: str = ""

    children: list["TraceNode"] = []

    @model_validator(mode="after")
    def _check(self) -> Self:
        of_other_types = (self.model_fields_set & _ALL_TYPE_KEYS).difference(TYPE_KEYS.get(self.type, ()))
        if of_other_types:
            raise ValueError(f"node {self.id} has the key {min(of_other_types)}, which a {self.type} cannot have.")
        if len(set(self.also_depends_on)) < len(self.also_depends_on):
            raise ValueError(f"node {self.id} names a node twice in also_depends_on.")
        return self


class Trace(Model):
    """An exploration tree."""

    tree: list[TraceNode] = Field(min_length=1)

    def levels(self) -> Iterator[list[TraceNode]]:
        """The top-level nodes, then all their children, and so on."""
        level = self.tree
        while level:
            yield level
            level = [child for node in level for child in node.children]

    def nodes(self) -> Iterator[TraceNode]:
        """Every node, parents first."""
        for level in self.levels():
            yield from level

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(list(self.levels())) > TREE_DEPTH:
            raise ValueError(f"the tree is more than {TREE_DEPTH} nodes deep.")
        edges: dict[str, list[str]] = {}
        for node in self.nodes():
            if node.id in edges:
                raise ValueError(f"two nodes have the id {node.id}.")
            edges[node.id] = [*(child.id for child in node.children), *node.also_depends_on]
        for node_id, targets in edges.items():
            for target in targets:
                if target not in edges:
                    raise ValueError(f"node {node_id} depends on {target}, which is no node.")
        try:  # depending on oneself or on an ancestor is a cycle too
            TopologicalSorter(edges).prepare()
        except CycleError as error:
            raise ValueError(f"nodes form a cycle: {' → '.join(reversed(error.args[1]))}.") from None
        return self
