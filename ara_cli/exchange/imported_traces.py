"""Imported traces: people's data in `claims/imported/<name>.yaml`, and their strict form."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ara_cli.errors import AraError
from ara_cli.exchange.trace_links import Node, untangle
from ara_cli.filesystem.files import Files
from ara_cli.schema.base import Section
from ara_cli.schema.trace import TYPE_KEYS
from ara_cli.store import yaml_text
from ara_cli.store.claims import explain
from ara_cli.store.workspace import CLAIM_SUFFIXES, Workspace

TRACE_BYTES = 30_000_000
QUALIFIER = "::"  # between an import's name and a node's own id; no id of ara's holds it
CLAIM_NUMBER = re.compile(r"C\d+")

# The standard's keys that hold one text, on any node.
_TEXTS = ("title", "description", "support_level", "provenance", "timestamp")
_OTHER_NAMES = {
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
    nodes: list[Node] = []  # noqa: RUF012
    notes: dict[str, Any] = {}  # noqa: RUF012
    sha256: str = ""


def trace_paths(workspace: Workspace) -> list[Path]:
    """The files of the imported traces."""
    folder = workspace.claims / "imported"
    return [folder / name for name in Files().names(folder) if name.lower().endswith(CLAIM_SUFFIXES)]


def read_trace(workspace: Workspace, path: Path) -> ImportedTrace:
    """An imported trace, with sound links."""
    name = workspace.name(path)
    try:
        data = Files().read(path, TRACE_BYTES + 1)
        trace = ImportedTrace.model_validate(yaml_text.load(data, name, TRACE_BYTES, ()))
    except OSError as error:
        raise AraError(f"{name} cannot be read: {error.strerror}.") from None
    except ValidationError as error:
        place, message = explain(error, ImportedTrace)
        raise AraError(f"{name}:{yaml_text.line_of(data, place) if place else 1}: {message}") from None

    def broken(index: int, message: str) -> AraError:
        return AraError(f"{name}:{yaml_text.line_of(data, ['nodes', index])}: {message}")

    places: dict[str, int] = {}
    for index, node in enumerate(trace.nodes):
        if not (node.id.strip() and node.type.strip()) or places.setdefault(node.id, index) != index:
            raise broken(index, "this node's id is blank or repeated, or its type is blank.\nGive it its own.")
    for node, other, why in untangle(trace.nodes):
        raise broken(places[node.id], f"{node.id} names {other}, which {why}.\nRemove that link.")
    return trace


def cite_plainly(item: str) -> str:
    """An evidence item for a tree with no claims.md beside it, where the standard forbids a bare C01."""
    return f"claim {item}" if CLAIM_NUMBER.fullmatch(item) else item


def imported_trees(workspace: Workspace, cite: Callable[[str], str] = cite_plainly) -> list[dict[str, Any]]:
    """The top-level nodes of every imported trace, in the strict form. `cite` words each evidence item."""
    roots: list[dict[str, Any]] = []
    names: set[str] = set()
    for path in trace_paths(workspace):
        name = path.name if path.stem in names else path.stem
        names.add(name)
        nodes = read_trace(workspace, path).nodes
        strict = {node.id: _strict(node, name.replace(":", "%3A") + QUALIFIER, cite) for node in nodes}
        for node in nodes:
            (roots if node.parent is None else strict[node.parent].setdefault("children", [])).append(strict[node.id])
    return roots


def as_text(value: Any) -> str:
    """Any YAML value as text, with all its words."""

    def inner(item: Any) -> str:
        return f"({as_text(item)})" if isinstance(item, dict | list) else as_text(item)

    if isinstance(value, dict):
        return "; ".join(f"{key}: {inner(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(inner, value))
    return "" if value is None else str(value).strip()


def as_texts(value: Any) -> list[str]:
    """Any YAML value as a list of texts."""
    return [text for item in (value if isinstance(value, list) else [value]) if (text := as_text(item))]


def _strict(node: Node, qualifier: str, cite: Callable[[str], str]) -> dict[str, Any]:
    """A node without its children. What the standard has no key for goes into the description."""
    rest = dict(node.fields)
    strict: dict[str, Any] = {"id": qualifier + node.id, "type": node.type}
    for key in (*_TEXTS, *(key for key in TYPE_KEYS.get(node.type, ()) if key != "alternatives")):
        names = (key, *[node.type] * (key == "title"), *_OTHER_NAMES.get(key, ()))
        if name := next((name for name in names if as_text(rest.get(name))), None):
            strict[key] = as_text(rest.pop(name))
    for key in ("source_refs", "evidence", *["alternatives"] * (node.type == "decision")):
        if items := as_texts(rest.pop(key, None)):
            strict[key] = list(map(cite, items)) if key == "evidence" else items
    if as_text(rest.get("isolated")).lower() in ("true", "false"):
        strict["isolated"] = as_text(rest.pop("isolated")).lower() == "true"
    if node.also_depends_on:
        strict["also_depends_on"] = [qualifier + other for other in node.also_depends_on]
    if folded := [f"{key}: {text}" for key, value in rest.items() if (text := as_text(value))]:
        strict["description"] = "\n".join([*as_texts(strict.get("description")), *folded])
    return strict
