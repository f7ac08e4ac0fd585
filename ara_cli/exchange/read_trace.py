"""Finding the nodes of a trace, and their links, in whatever shape the file has them."""

import re
from itertools import product
from typing import Any

from ara_cli.exchange import trace_shapes as shapes
from ara_cli.exchange.artifact_folder import ArtifactFolder, Place
from ara_cli.exchange.located_yaml import LocatedMap, read_documents
from ara_cli.exchange.markdown_blocks import parse_markdown
from ara_cli.exchange.trace_shapes import standard_spelling, type_named
from ara_cli.exchange.written_trace import Mention, WrittenEdge, WrittenNode, WrittenTrace
from ara_cli.exchange.yaml_values import as_text, as_texts, listed_ids

_PARENT_KEYS = ("parent", "parents", "parent_id", "parent_ids")
_DEPENDENCY_KEYS = ("also_depends_on", "depends_on", "dependencies")
_EDGE_END_KEYS = (("from", "to"), ("source", "target"), ("parent", "child"), ("src", "dst"))


def read_trace(folder: ArtifactFolder, files: list[str]) -> WrittenTrace:
    """The nodes of these YAML files, and of the YAML blocks in these Markdown files."""
    reader = _TraceReader(folder)
    for file in files:
        nodes_before = len(reader.trace.nodes)
        for place, text in _yaml_parts(folder, file):
            for document in read_documents(folder, place, text):
                reader.read_document(document, place)
        if len(reader.trace.nodes) == nodes_before and file not in folder.unreadable:
            folder.add_problem(Place(file, 1), "no nodes were found in this file.")
    return reader.trace


def _yaml_parts(folder: ArtifactFolder, file: str) -> list[tuple[Place, str]]:
    """A YAML file's text, or what a Markdown file's fences hold, each with the place where it starts."""
    text = folder.read_text(file)
    if not (file.lower().endswith(".md") or re.search(r"(?m)^```ya?ml", text)):
        return [(Place(file, 1), text)]

    document = parse_markdown(text)
    lines = text.split("\n")
    blocks = document.blocks
    has_one_fence = sum(block.kind == "fence" for block in blocks) == 1
    last_part = []
    if document.unclosed_fences:
        opened_at = document.unclosed_fences[-1]
        if re.search(r"(?i)ya?ml", lines[opened_at - 1]):  # YAML whose fence is left open ends with the file
            last_part = [(Place(file, opened_at + 1), "\n".join(lines[opened_at:]))]
            blocks = [block for block in blocks if block.line <= opened_at]
    parts = []
    for block in blocks:
        is_yaml = re.match(r"(?i)(ya?ml|json)\b", block.text) or (has_one_fence and not block.text)
        if block.kind == "fence" and is_yaml:
            parts.append((Place(file, block.line + 1), "\n".join(block.lines[1:-1])))
        elif block.kind in ("fence", "table") or block.starts_list:
            folder.add_problem(Place(file, block.line), "this is not in a ```yaml block of its own, so it was skipped.")
    return parts + last_part


class _TraceReader:
    """Collects nodes, edges and notes in `trace`. A `collection` is the key above some nodes, such as `dead_ends`."""

    def __init__(self, folder: ArtifactFolder) -> None:
        self.folder = folder
        self.trace = WrittenTrace()

    def read_document(self, value: Any, place: Place) -> None:
        if isinstance(value, list):
            self._read_entry("tree", value, place)
        elif shapes.looks_like_node(value) and not shapes.is_group(value) and shapes.has_key(value, "id", "children"):
            self._read_node(value, listed_as="", collection="", nested_in=None)
        elif isinstance(value, LocatedMap):
            for key, item in value.items():
                self._read_entry(key, item, value.places[key])
        elif value:
            self._keep_note("text", value, place)

    def _read_entry(self, key: str, value: Any, place: Place, collection: str = "") -> None:
        """A key and its value outside any node."""
        word = standard_spelling(key)
        names_nodes = bool(shapes.HOLDS_NODES.fullmatch(word))
        if not isinstance(value, LocatedMap | list) or (shapes.HOLDS_NO_NODES.fullmatch(word) and not collection):
            self._keep_note(key, value, place)
        elif shapes.HOLDS_EDGES.fullmatch(word):
            self._read_edges(value, place)
        elif isinstance(value, list):
            if names_nodes or any(shapes.has_key(item, "id", "type", "children") for item in value):
                self._read_collection(word, value, place, nested_in=None)
            else:
                self._keep_note(key, value, place)
        elif shapes.is_group(value) and (names_nodes or _wraps_nodes(value, collection)):
            for inner_key, item in value.items():
                inner_place = value.places[inner_key]
                if isinstance(item, str) and names_nodes and type_named(word):
                    self._read_text_node(item, word, inner_place, nested_in=None, node_id=inner_key)
                else:
                    self._read_entry(inner_key, item, inner_place, word if names_nodes else collection)
        elif collection or names_nodes or shapes.looks_like_node(value) or (type_named(word) and "id" in value):
            self._read_node(value, listed_as=key, collection=collection or word, nested_in=None)
        else:
            self._keep_note(key, value, place)

    def _keep_note(self, key: str, value: Any, place: Place) -> None:
        holds_maps = isinstance(value, LocatedMap) and any(isinstance(item, LocatedMap) for item in value.values())
        may_mean_nodes = isinstance(value, list) or holds_maps or type_named(standard_spelling(key))
        if value and may_mean_nodes:
            self.folder.add_problem(place, f'"{key}" holds no nodes; it was kept as a note, outside the tree.')
        if key in self.trace.notes:
            key = f"{key} ({place})"
        self.trace.notes[key] = value

    def _read_edges(self, edges: LocatedMap | list[Any], place: Place) -> None:
        if isinstance(edges, LocatedMap):
            edges = [[start, ends] for start, ends in edges.items() if ends]
        for edge in edges:
            sides, label = _sides_and_label(edge)
            edge_place = edge.place if isinstance(edge, LocatedMap) else place
            if len(sides) == 2 and min(map(len, sides)) == 1:
                self.trace.edges += [WrittenEdge(start, end, edge_place, label) for start, end in product(*sides)]
            elif edge:
                self.folder.add_problem(edge_place, "this edge has no single from or to; it was kept as a note.")
                self.trace.notes[f"edge {len(self.trace.notes)}"] = edge

    def _read_collection(self, collection: str, value: Any, place: Place, nested_in: WrittenNode | None) -> None:
        """Its entries may be whole nodes, nodes under their ids, ids or texts."""
        if shapes.is_group(value):
            for key, item in value.items():
                if isinstance(item, LocatedMap):
                    self._read_node(item, key, collection, nested_in)
                else:
                    self._read_text_node(as_text(item), collection, value.places[key], nested_in, node_id=key)
        elif isinstance(value, LocatedMap):
            self._read_node(value, "", collection, nested_in)
        elif isinstance(value, list):
            for item in value:
                if shapes.is_listed_node(item):
                    self._read_node(item, "", collection, nested_in)
                else:
                    self._read_collection(collection, item, place, nested_in)
        elif value and nested_in and not type_named(collection):
            nested_in.children += _mentions(value, place)
        elif value:
            self._read_text_node(value, collection, place, nested_in)

    def _read_text_node(
        self, text: str, collection: str, place: Place, nested_in: WrittenNode | None, node_id: str = ""
    ) -> None:
        """A text is a node if it has an id or its collection gives it a type."""
        node_type = type_named(collection)
        if node_type or node_id:
            self.trace.nodes.append(WrittenNode(node_id, node_type or "note", place, nested_in, {"title": text}))
            return
        fault = f'"{text[:60]}" in {collection} is no node; it was kept as a note, outside the tree.'
        self.folder.add_problem(place, fault)
        self.trace.notes[f"{collection} {len(self.trace.notes)}"] = text

    def _read_node(self, written: LocatedMap, listed_as: str, collection: str, nested_in: WrittenNode | None) -> None:
        """A node and those inside it. `listed_as` is the key that it stands under, if any."""
        node = WrittenNode("", "", written.place, nested_in)
        self.trace.nodes.append(node)
        for key in written:
            self._read_node_key(node, written, key)
        node.type = node.type or _infer_type(node, collection)
        if not node.id:
            node.id = listed_as.strip()
        elif listed_as.strip() not in ("", node.id) and not shapes.HOLDS_NODES.fullmatch(standard_spelling(listed_as)):
            node.fields.setdefault("listed as", listed_as)
        if not (node.id or type_named(collection)):
            self.folder.add_problem(node.place, "this node has no id, so it was given one.")

    def _read_node_key(self, node: WrittenNode, written: LocatedMap, key: str) -> None:
        word, value, place = standard_spelling(key), written[key], written.places[key]
        if word in ("id", "node_id") and isinstance(value, str) and not node.id:
            node.id = value.strip()
        elif word in ("type", "node_type") and isinstance(value, str) and not node.type:
            node.type = standard_spelling(value)
        elif word in _PARENT_KEYS and not isinstance(value, LocatedMap):
            node.parents += _mentions(value, place)
        elif word in _DEPENDENCY_KEYS and not isinstance(value, LocatedMap):
            node.dependencies += _mentions(value, place)
        elif shapes.holds_children(word, value):
            self._read_collection(word, value, place, node)
        else:
            if key.casefold() == word and word not in written and word not in node.fields:
                key = word  # `Title` becomes `title`, unless the node has both
            node.fields[key] = value
            node.field_places[key] = place


def _wraps_nodes(group: LocatedMap, collection: str) -> bool:
    """Inside a collection a map is more likely a node itself, so there all its values must be nodes."""
    are_nodes = [shapes.is_or_lists_node(item) for item in group.values()]
    return all(are_nodes) if collection else any(are_nodes)


def _mentions(value: Any, place: Place) -> list[Mention]:
    return [Mention(name, place) for name in listed_ids(value)]


def _sides_and_label(edge: Any) -> tuple[list[list[str]], str]:
    """The ids on each side of `a -> b`, `[a, b]` or `{from: a, to: b}`, and whatever else the edge says."""
    if isinstance(edge, str):
        return [as_texts(side) for side in re.split(r"--?>|→", edge)], ""
    if not isinstance(edge, LocatedMap):
        return [as_texts(side) for side in edge or []], ""
    values = {standard_spelling(key): value for key, value in edge.items()}
    for start_key, end_key in _EDGE_END_KEYS:
        if values.get(start_key) and values.get(end_key):
            sides = [as_texts(values.pop(start_key)), as_texts(values.pop(end_key))]
            return sides, as_text(values)
    return [], ""


def _infer_type(node: WrittenNode, collection: str) -> str:
    """The type of a node that has no `type`: by its `kind`, which is then dropped, its collection or its keys."""
    kind = standard_spelling(as_text(node.fields.get("kind")))
    if type_named(kind):
        del node.fields["kind"]
        return kind
    by_keys = (node_type for key, node_type in shapes.TYPE_BY_KEY.items() if key in node.fields)
    return type_named(collection) or next(by_keys, "note")
