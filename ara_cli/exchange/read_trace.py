"""Finding the nodes of a trace, and their links, in whatever shape the file has them."""

import re
from dataclasses import dataclass, field
from itertools import product
from typing import Any
from unicodedata import normalize

from ara_cli.exchange.blocks import blocks
from ara_cli.exchange.folder import Folder, Place
from ara_cli.exchange.imported_traces import as_text, as_texts
from ara_cli.exchange.located_yaml import Map, documents

_TYPES = "question|experiment|decision|dead_end|pivot|insight|observation|discovery"
_NAMES_TYPE = re.compile(rf"(?:\w+_)?({_TYPES})s?")
_HOLDS_NODES = re.compile(rf"(\w+_)?(tree|nodes|roots?|dag|graph|trace|streams?|children|branches|({_TYPES})s)")
_HOLDS_EDGES = re.compile(r"(\w+_)?(edges|links|relations)")
_HOLDS_NO_NODES = re.compile(r"meta(data)?|project|claims|authors|sessions?|evidence|alternatives|references|sources?")
_TYPE_BY_KEY = {
    **dict.fromkeys(("failure_mode", "why_failed"), "dead_end"),
    **dict.fromkeys(("choice", "decision"), "decision"),
    **dict.fromkeys(("new_direction", "trigger"), "pivot"),
    **dict.fromkeys(("result", "verdict", "outcome", "method", "experiment"), "experiment"),
    "question": "question",
    "insight": "insight",
}
_LINKS = {
    **dict.fromkeys(("parent", "parents", "parent_id", "parent_ids"), "parent"),
    **dict.fromkeys(("also_depends_on", "depends_on", "dependencies"), "dependency"),
}
_FAMILY = ("children", "parent", "parents")
_WORDING = ("title", "name", "text", "description", "summary", "status")
_ENDS = (("from", "to"), ("source", "target"), ("parent", "child"), ("src", "dst"))

Link = tuple[str, Place]  # an id as it was written, and where


@dataclass
class Draft:
    """A node as it was written."""

    id: str  # empty if it had none
    type: str
    place: Place
    holder: "Draft | None" = None  # the node that it was written inside
    fields: dict[str, Any] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)  # of the fields
    links: dict[str, list[Link]] = field(default_factory=lambda: {"parent": [], "dependency": [], "child": []})


@dataclass
class Edge:
    """A link that was written apart from its nodes."""

    start: str
    end: str
    place: Place
    label: str


@dataclass
class Drafts:
    """All that the trace files hold."""

    nodes: list[Draft] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    notes: dict[str, Any] = field(default_factory=dict)  # what belongs to no node


def read_trace(folder: Folder, files: list[str]) -> Drafts:
    """The nodes of these YAML files, and of the YAML blocks in these Markdown files."""
    reader = _Reader(folder)
    for file in files:
        text, before = folder.text(file), len(reader.found.nodes)
        parts = [(1, text)]
        if file.lower().endswith(".md") or re.search(r"(?m)^```ya?ml", text):
            parts = _fenced(folder, file, text)
        for line, part in parts:
            for document in documents(folder, place := Place(file, line), part):
                reader.document(document, place)
        if len(reader.found.nodes) == before and file not in folder.unreadable:
            folder.problem(Place(file, 1), "no nodes were found in this file.")
    return reader.found


def _fenced(folder: Folder, file: str, text: str) -> list[tuple[int, str]]:
    """The YAML in a Markdown file's fences, with its first line. A fence that is left open ends with the file."""
    strays: list[int] = []
    found = list(blocks(text, strays.append))
    lines, parts = text.split("\n"), []
    alone = sum(block.kind == "fence" for block in found) == 1
    left_open = [line for line in strays[-1:] if re.search(r"(?i)ya?ml", lines[line - 1])]
    for block in found:
        if left_open and block.line > left_open[0]:
            break
        if block.kind == "fence" and (re.match(r"(?i)(ya?ml|json)\b", block.text) or (alone and not block.text)):
            parts.append((block.line + 1, "\n".join(block.lines[1:-1])))
        elif block.kind in ("fence", "table") or (block.kind == "list_item" and not block.level):
            folder.problem(Place(file, block.line), "this is not in a ```yaml block of its own, so it was skipped.")
    return parts + [(line + 1, "\n".join(lines[line:])) for line in left_open]


def named_ids(value: Any) -> list[str]:
    """The ids in a list, or in one text such as `N01, N02`."""
    return [name for text in as_texts(value) for part in re.split("[,，、]", text) if (name := part.strip())]


def _word(key: str) -> str:
    """A key or a type in the standard's spelling: `Dead End` and `dead-end` are `dead_end`."""
    word = re.sub(r"[\s-]+", "_", re.sub(r" \(\d+\)$", "", normalize("NFKC", key)).strip().rstrip(".").casefold())
    return "dead_end" if word == "deadend" else word


def _is_node(value: Any, keys: tuple[str, ...] = ("type", *_FAMILY)) -> bool:
    """Whether this is a map with one of these keys, used as a node uses it."""
    return isinstance(value, Map) and any(
        (word := _word(key)) in keys and (word in _FAMILY or isinstance(item, str)) for key, item in value.items()
    )


def _has_known_type(value: Any) -> bool:
    return isinstance(value, Map) and bool(_NAMES_TYPE.fullmatch(_word(as_text(value.get("type")))))


def _is_group(value: Any) -> bool:
    """Whether a map only wraps nodes, as `graph: {nodes: […], edges: […]}` does."""
    if not isinstance(value, Map) or _is_node(value, _FAMILY) or _has_known_type(value):
        return False
    if any(_word(key) in ("tree", "nodes", "dag") and isinstance(item, Map | list) for key, item in value.items()):
        return True
    if _is_node(value, ("id", "type")):
        return False
    return any(map(_has_known_type, value.values())) or not _is_node(value, (*_WORDING, *_TYPE_BY_KEY))


class _Reader:
    def __init__(self, folder: Folder) -> None:
        self.folder, self.found = folder, Drafts()

    def document(self, value: Any, place: Place) -> None:
        if isinstance(value, list):
            self.top("tree", value, place)
        elif _is_node(value) and not _is_group(value) and _is_node(value, ("id", "children")):
            self.node(value, "", "", None)
        elif isinstance(value, Map):
            for key, item in value.items():
                self.top(key, item, value.places[key])
        elif value:
            self.note("text", value, place)

    def top(self, key: str, value: Any, place: Place, among: str = "") -> None:
        """An entry outside any node. `among` is the name of the collection of nodes that it stands in."""
        word = _word(key)
        named = bool(_HOLDS_NODES.fullmatch(word))
        if not isinstance(value, Map | list) or (_HOLDS_NO_NODES.fullmatch(word) and not among):
            self.note(key, value, place)
        elif isinstance(value, list):
            if _HOLDS_EDGES.fullmatch(word):
                self.edges(value, place)
            elif named or any(_is_node(item, ("id", "type", "children")) for item in value):
                self.nodes(word, value, place, None)
            else:
                self.note(key, value, place)
        elif _HOLDS_EDGES.fullmatch(word):
            self.edges([[start, ends] for start, ends in value.items() if ends], place)
        elif _is_group(value) and (named or (all if among else any)(map(_holds_node, value.values()))):
            for inner, item in value.items():
                if isinstance(item, str) and _NAMES_TYPE.fullmatch(word) and named:
                    self.text_node(item, word, value.places[inner], None, inner)
                else:
                    self.top(inner, item, value.places[inner], word if named else among)
        elif among or named or _is_node(value) or (_NAMES_TYPE.fullmatch(word) and "id" in value):
            self.node(value, key, among or word, None)
        else:
            self.note(key, value, place)

    def note(self, key: str, value: Any, place: Place) -> None:
        nested = isinstance(value, Map) and any(isinstance(item, Map) for item in value.values())
        if value and (isinstance(value, list) or nested or _NAMES_TYPE.fullmatch(_word(key))):
            self.folder.problem(place, f'"{key}" holds no nodes; it was kept as a note, outside the tree.')
        self.found.notes[f"{key} ({place})" if key in self.found.notes else key] = value

    def edges(self, items: list[Any], place: Place) -> None:
        for item in items:
            ends, rest = item or [], {}
            if isinstance(item, str):
                ends = [end.strip() for end in re.split(r"--?>|→", item)]
            elif isinstance(item, Map):
                words = {_word(key): value for key, value in item.items()}
                keys = next((pair for pair in _ENDS if all(map(words.get, pair))), ())
                rest = {key: value for key, value in words.items() if key not in keys}
                ends = [words[key] for key in keys]
            where = getattr(item, "place", place)
            sides = [as_texts(side) for side in ends]
            if len(sides) == 2 and min(map(len, sides)) == 1:
                self.found.edges += [Edge(start, end, where, as_text(rest)) for start, end in product(*sides)]
            elif item:
                self.folder.problem(where, "this edge has no single from or to; it was kept as a note.")
                self.found.notes[f"edge {len(self.found.notes)}"] = item

    def nodes(self, word: str, value: Any, place: Place, holder: Draft | None) -> None:
        """The entries of a collection named `word`: whole nodes, nodes under their ids, ids or texts."""
        if isinstance(value, Map) and _is_group(value):
            for key, item in value.items():
                if isinstance(item, Map):
                    self.node(item, key, word, holder)
                else:
                    self.text_node(as_text(item), word, value.places[key], holder, key)
        elif isinstance(value, Map):
            self.node(value, "", word, holder)
        elif isinstance(value, list):
            for item in value:
                if _is_plain_node(item):
                    self.node(item, "", word, holder)
                else:
                    self.nodes(word, item, place, holder)
        elif holder and value and not _NAMES_TYPE.fullmatch(word):
            holder.links["child"] += [(other, place) for other in named_ids(value)]
        elif value:
            self.text_node(value, word, place, holder)

    def text_node(self, text: str, word: str, place: Place, holder: Draft | None, name: str = "") -> None:
        if kind := _NAMES_TYPE.fullmatch(word):
            self.found.nodes.append(Draft(name, kind[1], place, holder, {"title": text}))
        elif name:
            self.found.nodes.append(Draft(name, "note", place, holder, {"title": text}))
        else:
            self.folder.problem(place, f'"{text[:60]}" in {word} is no node; it was kept as a note, outside the tree.')
            self.found.notes[f"{word} {len(self.found.notes)}"] = text

    def node(self, written: Map, name: str, word: str, holder: Draft | None) -> None:
        """A node and those inside it. `name` is the key that it stands under; `word` names its collection."""
        node = Draft("", "", written.place, holder)
        self.found.nodes.append(node)
        for key, value in written.items():
            plain, place = _word(key), written.places[key]
            if plain in ("id", "node_id") and isinstance(value, str) and not node.id:
                node.id = value.strip()
            elif plain in ("type", "node_type") and isinstance(value, str) and not node.type:
                node.type = _word(value)
            elif plain in _LINKS and not isinstance(value, Map):
                node.links[_LINKS[plain]] += [(other, place) for other in named_ids(value)]
            elif _holds_children(plain, value):
                self.nodes(plain, value, place, node)
            else:
                key = plain if key.casefold() == plain and not (plain in written or plain in node.fields) else key
                node.fields[key], node.places[key] = value, place
        if not node.type and _NAMES_TYPE.fullmatch(_word(as_text(node.fields.get("kind")))):
            node.type = _word(as_text(node.fields.pop("kind")))
        listed = _NAMES_TYPE.fullmatch(word)
        guess = next((kind for key, kind in _TYPE_BY_KEY.items() if key in node.fields), "note")
        if node.id and name.strip() not in ("", node.id) and not _HOLDS_NODES.fullmatch(_word(name)):
            node.fields.setdefault("listed as", name)
        node.id, node.type = node.id or name.strip(), node.type or (listed[1] if listed else guess)
        if not (node.id or listed):
            self.folder.problem(node.place, "this node has no id, so it was given one.")


def _is_plain_node(item: Any) -> bool:
    """In a list, a map is a node itself, unless all it holds is `id: {…}`."""
    return isinstance(item, Map) and not (_is_group(item) and all(isinstance(each, Map) for each in item.values()))


def _holds_node(value: Any) -> bool:
    return _is_node(value) or (isinstance(value, list) and any(_is_node(item, ("id", "type")) for item in value))


def _holds_children(word: str, value: Any) -> bool:
    """Whether a key of a node holds further nodes, rather than something about this one."""
    if word == "children":
        return True
    items = list(value.values()) if isinstance(value, Map) else value
    if not (isinstance(items, list) and items) or _HOLDS_NO_NODES.fullmatch(word):
        return False
    if _HOLDS_NODES.fullmatch(word) and all(isinstance(item, Map) for item in items):
        return True
    return all(_is_node(item, ("id",)) and _has_known_type(item) for item in items)
