"""YAML as people keep traces in it: every value stays text, maps know their lines, and a repeated key loses nothing.

The ledger's own reader, `store.yaml_text`, refuses what this one must go on past: repeated keys, tags, more documents.
"""

from typing import Any, NamedTuple

import yaml

from ara_cli.exchange.artifact_folder import FILE_BYTES, ArtifactFolder, Place
from ara_cli.store import yaml_text

_NESTING = 256  # a trace nests two levels for each node


class LocatedMap(dict[str, Any]):
    """A map, with its own place and those of its keys."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.places: dict[str, Place] = {}


class _Parsed(NamedTuple):
    """A value, with the measures that limit how far aliases may expand it."""

    value: Any
    event: Any  # the parser's event at its start
    size: int  # about its characters, with aliases written out
    height: int  # the levels of nesting inside it


class _Refused(Exception):
    """YAML that the parser accepts, and that cannot be used."""


def read_documents(folder: ArtifactFolder, start: Place, text: str) -> list[Any]:
    """The documents in a text that begins at `start`; none, with a problem, if it cannot be read."""
    reader = _YamlReader(folder, start, text)
    try:
        return reader.documents()
    except yaml.YAMLError as error:
        line, fault = yaml_text.fault(error, text.encode(), start.line - 1)
    except _Refused as error:
        line, fault = reader.line, str(error)
    folder.add_unreadable(Place(start.file, line), f"{fault} No nodes were read from it.")
    return []


class _YamlReader:
    """Builds values from the parser's events."""

    def __init__(self, folder: ArtifactFolder, start: Place, text: str) -> None:
        self.folder = folder
        self.start = start
        self.next_event: Any = yaml.CBaseLoader(text).get_event
        self.line = start.line  # of the value that is being read
        self.size = 0
        self.size_limit = min(FILE_BYTES, 100_000 + 10 * len(text))
        self.anchors: dict[str, _Parsed] = {}

    def documents(self) -> list[Any]:
        documents = []
        while not isinstance(event := self.next_event(), yaml.StreamEndEvent):
            if isinstance(event, yaml.NodeEvent):
                documents.append(self._parse(event, depth=0).value)
        return documents

    def _place(self, event: Any) -> Place:
        return Place(self.start.file, self.start.line + event.start_mark.line)

    def _parse(self, event: Any, depth: int) -> _Parsed:
        self.line = self.start.line + event.start_mark.line
        if depth > _NESTING:
            raise _Refused(f"this is nested deeper than the limit of {_NESTING} levels. Flatten it.")
        if isinstance(event, yaml.AliasEvent):
            return self._expand_alias(event, depth)
        size_before = self.size
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            self.size += 1 + len(event.value)
            is_unquoted = event.implicit[0]
            value = None if is_unquoted and event.value in ("", "~", "null") else event.value
            height = 0
        else:
            self.size += 1
            items = []
            while not isinstance(inner := self.next_event(), yaml.CollectionEndEvent):
                items.append(self._parse(inner, depth + 1))
            is_map = isinstance(event, yaml.MappingStartEvent)
            value = self._map(event, items) if is_map else [item.value for item in items]
            height = max((item.height + 1 for item in items), default=0)
        parsed = _Parsed(value, event, self.size - size_before, height)
        if event.anchor:
            self.anchors[event.anchor] = parsed
        return parsed

    def _expand_alias(self, event: Any, depth: int) -> _Parsed:
        if event.anchor not in self.anchors:
            raise _Refused(f"*{event.anchor} names no earlier anchor. If it is text, put it in quotes.")
        anchored = self.anchors[event.anchor]
        self.size += anchored.size
        if self.size > self.size_limit or depth + anchored.height > _NESTING:
            raise _Refused("its aliases expand past the limit on size or nesting. Repeat less.")
        return anchored._replace(event=event)

    def _map(self, event: Any, keys_and_values: list[_Parsed]) -> LocatedMap:
        located = LocatedMap(self._place(event))
        merged: list[LocatedMap] = []  # under YAML's merge key, `<<`
        for parsed_key, parsed in zip(keys_and_values[::2], keys_and_values[1::2], strict=True):
            key = str(getattr(parsed_key.event, "value", parsed_key.value))
            place = self._place(parsed_key.event)
            values = parsed.value if isinstance(parsed.value, list) else [parsed.value]
            if key == "<<" and all(isinstance(value, LocatedMap) for value in values):
                merged += values
                continue
            if key in located:
                self.folder.add_problem(place, f'the key "{key}" is repeated; both values were kept.')
                key += f" ({len(located) + 1})"
            located[key] = parsed.value
            located.places[key] = place
        for other in merged:
            for key in other:
                located.setdefault(key, other[key])
                located.places.setdefault(key, other.places[key])
        return located
