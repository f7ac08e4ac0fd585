"""What people call the parts of a trace, and how a node is told from a map or list that only holds nodes."""

import re
from typing import Any
from unicodedata import normalize

from ara_cli.exchange.located_yaml import LocatedMap
from ara_cli.exchange.yaml_values import as_text

_TYPES = "question|experiment|decision|dead_end|pivot|insight|observation|discovery"
_NAMES_TYPE = re.compile(rf"(?:\w+_)?({_TYPES})s?")

# Keys, by what they hold.
HOLDS_NODES = re.compile(rf"(\w+_)?(tree|nodes|roots?|dag|graph|trace|streams?|children|branches|({_TYPES})s)")
HOLDS_EDGES = re.compile(r"(\w+_)?(edges|links|relations)")
HOLDS_NO_NODES = re.compile(r"meta(data)?|project|claims|authors|sessions?|evidence|alternatives|references|sources?")

# The type of a node that names none, by the first of these keys that it has.
TYPE_BY_KEY = {
    **dict.fromkeys(("failure_mode", "why_failed"), "dead_end"),
    **dict.fromkeys(("choice", "decision"), "decision"),
    **dict.fromkeys(("new_direction", "trigger"), "pivot"),
    **dict.fromkeys(("result", "verdict", "outcome", "method", "experiment"), "experiment"),
    "question": "question",
    "insight": "insight",
}
_FAMILY_KEYS = ("children", "parent", "parents")
_WORDING_KEYS = ("title", "name", "text", "description", "summary", "status")


def standard_spelling(key: str) -> str:
    """A key or a type as the standard spells it: `Dead End` and `dead-end` are `dead_end`."""
    word = re.sub(r" \(\d+\)$", "", normalize("NFKC", key))  # the number that a repeated key was given
    word = re.sub(r"[\s-]+", "_", word.strip().rstrip(".").casefold())
    return "dead_end" if word == "deadend" else word


def type_named(word: str) -> str | None:
    """The type that a word in the standard spelling names: `open_questions` gives `question`."""
    match = _NAMES_TYPE.fullmatch(word)
    return match[1] if match else None


def has_key(value: Any, *keys: str) -> bool:
    """Whether this is a map with one of these keys, used as a node uses it: for text, or to name relatives."""
    if not isinstance(value, LocatedMap):
        return False
    for key, item in value.items():
        word = standard_spelling(key)
        if word in keys and (word in _FAMILY_KEYS or isinstance(item, str)):
            return True
    return False


def looks_like_node(value: Any) -> bool:
    return has_key(value, "type", *_FAMILY_KEYS)


def is_group(value: Any) -> bool:
    """Whether a map only wraps nodes, as `graph: {nodes: […], edges: […]}` does."""
    if not isinstance(value, LocatedMap) or has_key(value, *_FAMILY_KEYS) or _has_known_type(value):
        return False
    for key, item in value.items():
        if standard_spelling(key) in ("tree", "nodes", "dag") and isinstance(item, LocatedMap | list):
            return True
    if has_key(value, "id", "type"):
        return False
    return any(map(_has_known_type, value.values())) or not has_key(value, *_WORDING_KEYS, *TYPE_BY_KEY)


def is_listed_node(item: Any) -> bool:
    """In a list, a map is a node itself, unless all that it holds is `some_id: {…}`."""
    if not isinstance(item, LocatedMap):
        return False
    return not (is_group(item) and all(isinstance(value, LocatedMap) for value in item.values()))


def is_or_lists_node(value: Any) -> bool:
    if isinstance(value, list):
        return any(has_key(item, "id", "type") for item in value)
    return looks_like_node(value)


def holds_children(word: str, value: Any) -> bool:
    """Whether a key of a node holds further nodes, rather than something about this one."""
    if word == "children":
        return True
    items = list(value.values()) if isinstance(value, LocatedMap) else value
    if not isinstance(items, list) or not items or HOLDS_NO_NODES.fullmatch(word):
        return False
    if HOLDS_NODES.fullmatch(word) and all(isinstance(item, LocatedMap) for item in items):
        return True
    return all(has_key(item, "id") and _has_known_type(item) for item in items)


def _has_known_type(value: Any) -> bool:
    return isinstance(value, LocatedMap) and bool(type_named(standard_spelling(as_text(value.get("type")))))
