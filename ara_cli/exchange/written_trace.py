"""A trace as somebody wrote it, before its ids are made unique and its links are checked."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ara_cli.exchange.artifact_folder import Place


class Mention(NamedTuple):
    """An id as it was written, and where."""

    id: str
    place: Place


@dataclass
class WrittenNode:
    """A node in its file."""

    id: str  # empty if it had none
    type: str
    place: Place
    nested_in: "WrittenNode | None" = None
    fields: dict[str, Any] = field(default_factory=dict)
    field_places: dict[str, Place] = field(default_factory=dict)
    parents: list[Mention] = field(default_factory=list)
    children: list[Mention] = field(default_factory=list)
    dependencies: list[Mention] = field(default_factory=list)


@dataclass
class WrittenEdge:
    """A link that was written apart from its nodes."""

    start: str
    end: str
    place: Place
    label: str


@dataclass
class WrittenTrace:
    """All that the trace files hold."""

    nodes: list[WrittenNode] = field(default_factory=list)
    edges: list[WrittenEdge] = field(default_factory=list)
    notes: dict[str, Any] = field(default_factory=dict)  # what belongs to no node
