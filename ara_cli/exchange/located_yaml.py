"""YAML as people keep traces in it: every value stays text, maps know their lines, and a repeated key loses nothing.

The ledger's own reader, `store.yaml_text`, refuses what this one must go on past: repeated keys, tags, more documents.
"""

from typing import Any

import yaml

from ara_cli.exchange.folder import FILE_BYTES, Folder, Place
from ara_cli.store import yaml_text

_NESTING = 256  # a trace nests two levels for each node


class Map(dict[str, Any]):
    """A map, with its own place and those of its keys."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.places: dict[str, Place] = {}


class _Refused(Exception):
    """Valid YAML that is beyond a limit."""


def documents(folder: Folder, start: Place, text: str) -> list[Any]:
    """The documents in a text that begins at `start`; none, with a problem, if it cannot be read."""
    reader = _Reader(folder, start, text)
    try:
        return reader.documents()
    except yaml.YAMLError as error:
        line, why = yaml_text.fault(error, text.encode(), start.line - 1)
    except _Refused as error:
        line, why = start.line + reader.line, str(error)
    folder.give_up(Place(start.file, line), f"{why} No nodes were read from it.")
    return []


class _Reader:
    def __init__(self, folder: Folder, start: Place, text: str) -> None:
        self.folder, self.start = folder, start
        self.next: Any = yaml.CBaseLoader(text).get_event
        self.line = self.size = 0
        self.room = min(FILE_BYTES, 100_000 + 10 * len(text))
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # value, size, height

    def documents(self) -> list[Any]:
        found = []
        while not isinstance(event := self.next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.NodeEvent):
                found.append(self.value(event, 0)[0])
        return found

    def place(self, event: Any) -> Place:
        return Place(self.start.file, self.start.line + event.start_mark.line)

    def value(self, event: Any, depth: int) -> tuple[Any, int]:
        """A value and its height."""
        self.line, before, height = event.start_mark.line, self.size, 0
        value: Any
        if depth > _NESTING:
            raise _Refused(f"this is nested deeper than the limit of {_NESTING} levels. Flatten it.")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise _Refused(f"*{event.anchor} names no earlier anchor. If it is text, put it in quotes.")
            value, size, height = self.anchors[str(event.anchor)]
            self.size += size
            if self.size > self.room or depth + height > _NESTING:
                raise _Refused("its aliases expand past the limit on size or nesting. Repeat less.")
            return value, height
        self.size += 1 + len(getattr(event, "value", ""))
        if isinstance(event, yaml.ScalarEvent):
            value = None if event.implicit[0] and event.value in ("", "~", "null") else event.value
        else:
            items = []
            while not isinstance(inner := self.next(), yaml.CollectionEndEvent):
                item, below = self.value(inner, depth + 1)
                items.append((item, inner))
                height = max(height, below + 1)
            value = self.map(event, items) if isinstance(event, yaml.MappingStartEvent) else [each for each, _ in items]
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - before, height
        return value, height

    def map(self, event: Any, items: list[tuple[Any, Any]]) -> Map:
        found, merged = Map(self.place(event)), []
        for (name, key_event), (value, _) in zip(items[::2], items[1::2], strict=True):
            key, place = str(getattr(key_event, "value", name)), self.place(key_event)
            others = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(other, Map) for other in others):
                merged += others
                continue
            if key in found:
                self.folder.problem(place, f'the key "{key}" is repeated; both values were kept.')
                key += f" ({len(found) + 1})"
            found[key], found.places[key] = value, place
        for other in merged:
            for key in other:
                found.setdefault(key, other[key])
                found.places.setdefault(key, other.places[key])
        return found
