"""Imported traces: people's data in `claims/imported/<name>.yaml`, and their strict form."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ara_cli.errors import AraError
from ara_cli.exchange.trace_links import ImportedNode, cut_forbidden_links, lineage
from ara_cli.exchange.yaml_values import as_text, as_texts
from ara_cli.filesystem.files import Files
from ara_cli.schema.base import Section
from ara_cli.schema.trace import TREE_DEPTH, TYPE_KEYS
from ara_cli.store import yaml_text
from ara_cli.store.claims import explain
from ara_cli.store.workspace import CLAIM_SUFFIXES, Workspace

TRACE_BYTES = 30_000_000
QUALIFIER = "::"  # between an import's name and a node's own id; no id of ara's holds it
CLAIM_NUMBER = re.compile(r"C\d+")

# The standard's keys on any node: those that hold one text, and those that hold a list.
_TEXT_KEYS = ("title", "description", "support_level", "provenance", "timestamp")
_LIST_KEYS = ("source_refs", "evidence")
# What people write in place of a key of the standard.
_SYNONYMS = {
    "title": ("name", "label", "text", "标题", "名称"),
    "outcome": ("verdict",),
    "rationale": ("justification",),
    "why_failed": ("reason",),
    "prior_direction": ("from",),
    "new_direction": ("to",),
    "reason": ("trigger",),
}


class ImportedTrace(Section):
    """One folder's trace. The list is flat, so that a long chain of nodes stays within the limit on nesting."""

    source: str = ""
    claims: list[str] = []  # noqa: RUF012  # those that came with it, which tell two folders of one name apart
    nodes: list[ImportedNode] = []  # noqa: RUF012
    notes: dict[str, Any] = {}  # noqa: RUF012
    sha256: str = ""


def trace_paths(workspace: Workspace) -> list[Path]:
    """The files of the imported traces."""
    folder = workspace.claims / "imported"
    return [folder / name for name in Files().names(folder) if name.lower().endswith(CLAIM_SUFFIXES)]


def load_trace(workspace: Workspace, path: Path) -> ImportedTrace:
    """The imported trace in a file. If it cannot be read or a link is unsound, an AraError names the line."""
    name = workspace.name(path)
    try:
        data = Files().read(path, TRACE_BYTES + 1)
        trace = ImportedTrace.model_validate(yaml_text.load(data, name, TRACE_BYTES, ()))
    except OSError as error:
        raise AraError(f"{name} cannot be read: {error.strerror}.") from None
    except ValidationError as error:
        keys, message = explain(error, ImportedTrace)
        line = yaml_text.line_of(data, keys) if keys else 1
        raise AraError(f"{name}:{line}: {message}") from None

    def error_at(index: int, message: str) -> AraError:
        return AraError(f"{name}:{yaml_text.line_of(data, ['nodes', index])}: {message}")

    index_by_id: dict[str, int] = {}
    for index, node in enumerate(trace.nodes):
        if not node.id.strip() or not node.type.strip() or node.id in index_by_id:
            raise error_at(index, "this node's id is blank or repeated, or its type is blank.\nGive it its own.")
        index_by_id[node.id] = index
    forbidden = cut_forbidden_links(trace.nodes)
    if forbidden:
        node, target, reason = forbidden[0]
        raise error_at(index_by_id[node.id], f"{node.id} names {target}, which {reason}.\nRemove that link.")
    return trace


def cite_plainly(item: str) -> str:
    """An evidence item for a tree with no claims.md beside it, where the standard forbids a bare C01."""
    return f"claim {item}" if CLAIM_NUMBER.fullmatch(item) else item


def imported_trees(workspace: Workspace, cite: Callable[[str], str] = cite_plainly) -> list[dict[str, Any]]:
    """The top-level nodes of every imported trace, in the strict form. `cite` words each evidence item."""
    top_level: list[dict[str, Any]] = []
    names: set[str] = set()
    for path in trace_paths(workspace):
        name = path.name if path.stem in names else path.stem
        names.add(name)
        id_prefix = name.replace(":", "%3A") + QUALIFIER
        nodes = _within_depth(load_trace(workspace, path).nodes)
        strict = {node.id: _strict_node(node, id_prefix, cite) for node in nodes}
        for node in nodes:
            if node.parent is None:
                top_level.append(strict[node.id])
            else:
                strict[node.parent].setdefault("children", []).append(strict[node.id])
    return top_level


def _within_depth(nodes: list[ImportedNode]) -> list[ImportedNode]:
    """The nodes, with each that lies too deep moved up to the last level, where its text names its real parent.

    It then hangs under one of its own ancestors, so the move cannot close a cycle.
    """
    by_id = {node.id: node for node in nodes}
    moved = []
    for node in nodes:
        from_top = list(lineage(node, by_id))[::-1]
        if len(from_top) > TREE_DEPTH:
            fields = node.fields | {"continues from": [*as_texts(node.fields.get("continues from")), node.parent]}
            node = node.model_copy(update={"parent": from_top[TREE_DEPTH - 2], "fields": fields})
        moved.append(node)
    return moved


def _strict_node(node: ImportedNode, id_prefix: str, cite: Callable[[str], str]) -> dict[str, Any]:
    """A node without its children. What the standard has no key for goes into the description."""
    fields_left = dict(node.fields)
    strict: dict[str, Any] = {"id": id_prefix + node.id, "type": node.type}
    text_keys = [*_TEXT_KEYS, *TYPE_KEYS.get(node.type, ())]
    list_keys = list(_LIST_KEYS)
    if "alternatives" in text_keys:
        text_keys.remove("alternatives")
        list_keys.append("alternatives")

    for key in text_keys:
        for spelling in _spellings(key, node.type):
            if as_text(fields_left.get(spelling)):
                strict[key] = as_text(fields_left.pop(spelling))
                break
    for key in list_keys:
        items = as_texts(fields_left.pop(key, None))
        if items:
            strict[key] = [cite(item) for item in items] if key == "evidence" else items
    if as_text(fields_left.get("isolated")).lower() in ("true", "false"):
        strict["isolated"] = as_text(fields_left.pop("isolated")).lower() == "true"
    if node.also_depends_on:
        strict["also_depends_on"] = [id_prefix + other for other in node.also_depends_on]

    other_lines = [f"{key}: {as_text(value)}" for key, value in fields_left.items() if as_text(value)]
    if other_lines:
        strict["description"] = "\n".join([*as_texts(strict.get("description")), *other_lines])
    return strict


def _spellings(key: str, node_type: str) -> list[str]:
    """The keys that may hold what the standard has under `key`, best first."""
    if key == "title":
        return [key, node_type, *_SYNONYMS[key]]  # as in `question: Why is it cold?`
    return [key, *_SYNONYMS.get(key, ())]
