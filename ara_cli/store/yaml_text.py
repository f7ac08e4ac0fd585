"""YAML that means what its writer meant, read from libyaml's events within the stated limits.

`3e-4` is a number; `no`, `on`, `y`, `007` and `2024-01-01` are text; keys are always text, and never repeat.
"""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

import yaml

from ara_cli.errors import AraError
from ara_cli.schema import limits

_TOO_DEEP = f"this is nested deeper than the limit of {limits.NESTING} levels.\nFlatten it."
_ADVICE = {
    b"\t": "There is a tab: indent with spaces.",
    "\xa0".encode(): "There is a no-break space, as in text copied from a web page: type a plain one.",
    "：".encode(): "There is a full-width colon: type a plain one, and a space after it.",
    b"```": "Remove the code fence.",
    b"": "Check the indentation, and put quotes round text that holds ': ' or starts with a sign such as { [ or *.",
}
_NULLS = ("", "~", "null", "Null", "NULL")
_WORDS: dict[str, Any] = {
    **dict.fromkeys(_NULLS),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys((".inf", ".Inf", ".INF", "+.inf"), float("inf")),
    **dict.fromkeys(("-.inf", "-.Inf", "-.INF"), float("-inf")),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), float("nan")),
}
_LONGEST_NUMBER = 4000  # characters; Python refuses to convert an integer of many more
_NUMBER = re.compile(
    r"[-+]?(?:(0|[1-9]\d*|[1-9]\d{0,2}(?:_\d{3})+)|(?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?)$", re.A
)


@lru_cache(maxsize=4096)
def scalar(text: str) -> Any:
    """The value of an unquoted word."""
    if text in _WORDS:
        return _WORDS[text]
    number = _NUMBER.fullmatch(text) if len(text) < _LONGEST_NUMBER else None
    if not number:
        return text
    return int(text) if number[1] else float(text)


def load(data: bytes, name: str, limit: int | None = None, typed_under: Collection[str] | None = None) -> Any:
    """One document as plain data, of at most `limit` bytes once its aliases are expanded.

    With `typed_under`, words are numbers or booleans only below those keys, so that a title `1.10` stays as written.
    """
    if limit and len(data) > limit:
        raise AraError(f"{name} is over the limit of {limit / 1e6:g} MB.\nMove bulky data to a file of its own.")
    try:
        return _Reader(data, name, limit, typed_under).document()
    except yaml.YAMLError as error:
        line, message = fault(error, data)
        if "nesting" in message:  # libyaml looks ahead, and so meets its own limit first
            message = _TOO_DEEP
        raise AraError(f"{name}:{line}: {message}") from None


def fault(error: yaml.YAMLError, data: bytes, above: int = 0) -> tuple[int, str]:
    """The line of an error of libyaml's, and its cause and fix. `data` starts below so many lines of its file."""
    if not isinstance(error, yaml.MarkedYAMLError):
        line = data.count(b"\n", 0, getattr(error, "position", 0)) + 1
        return above + line, "this is not UTF-8 text, or holds a control character.\nSave it as UTF-8."
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    start = error.context_mark.line + 1 if error.context_mark else line
    since = f", {error.context} from line {above + start}" if start != line else ""
    near = b"\n".join(data.splitlines()[max(start - 2, 0) : line])
    advice = next(advice for sign, advice in _ADVICE.items() if sign in near)
    return above + line, f"this is not valid YAML: {error.problem}{since}.\n{advice}"


class _Reader:
    """Builds plain data from libyaml's events, counting its size and depth as if every alias were written out."""

    def __init__(self, data: bytes, name: str, limit: int | None, typed_under: Collection[str] | None) -> None:
        self.next: Any = yaml.CBaseLoader(data).get_event
        self.name = name
        self.limit = limit or 100 * limits.RECORD_BYTES
        self.typed_under = typed_under
        # Our own files hold a claim or metrics of the greatest depth a few levels down.
        self.spare_levels = 0 if limit in (limits.CLAIM_BYTES, limits.METRICS_BYTES) else 4
        self.size = self.deepest = 0
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # value, size, height

    def document(self) -> Any:
        self.next()
        if isinstance(self.next(), yaml.StreamEndEvent):
            return None
        value = self.node(self.next(), 0, self.typed_under is None)
        while not isinstance(event := self.next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.NodeEvent) and getattr(event, "value", None) != "":
                raise self.error(event, "a second document starts here.\nKeep one to a file.")
        return value

    def error(self, event: Any, message: str) -> AraError:
        return AraError(f"{self.name}:{event.start_mark.line + 1}: {message}")

    def node(self, event: Any, depth: int, typed: bool) -> Any:
        kind = type(event)
        if kind is yaml.ScalarEvent and not event.anchor and not event.tag:  # nine events in ten
            text = event.value
            self.size += len(text) + 1
            if not event.implicit[0]:  # it was quoted
                return text
            if typed:
                return scalar(text)
            return None if text in _NULLS else text
        size_before, deepest_before = self.size, self.deepest
        if kind is yaml.AliasEvent:
            if event.anchor not in self.anchors:
                raise self.error(event, f"*{event.anchor} names no earlier anchor.\nIf it is text, put it in quotes.")
            value, size, height = self.anchors[event.anchor]
            self.grow(event, size, depth + height)
            return value
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            raise self.error(event, f"the tag {event.tag} is not supported.\nIf it is text, put it in quotes.")
        self.deepest = depth
        if kind is yaml.ScalarEvent:
            self.size += len(event.value) + 1
            value = event.value if event.tag or not event.implicit[0] else scalar(event.value)
        else:
            self.grow(event, 1, depth + 1)
            read = self.mapping if kind is yaml.MappingStartEvent else self.sequence
            value = read(depth + 1, typed or bool(event.anchor))  # its alias may stand where words are typed
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - size_before, self.deepest - depth
        self.deepest = max(self.deepest, deepest_before)
        return value

    def grow(self, event: Any, size: int, depth: int) -> None:
        self.size += size
        self.deepest = max(self.deepest, depth)
        if depth > limits.NESTING + self.spare_levels:
            raise self.error(event, _TOO_DEEP)
        if self.size > self.limit:
            raise self.error(event, f"its aliases expand past the limit of {self.limit / 1e6:g} MB.\nRepeat less.")

    def sequence(self, depth: int, typed: bool) -> list[Any]:
        items = []
        while type(event := self.next()) is not yaml.SequenceEndEvent:
            items.append(self.node(event, depth, typed))
        return items

    def mapping(self, depth: int, typed: bool) -> dict[str, Any]:
        items: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while type(event := self.next()) is not yaml.MappingEndEvent:
            if type(event) is not yaml.ScalarEvent:
                raise self.error(event, "a key must be text.\nPut quotes round a value that starts with { or [.")
            key = event.value
            if key in items:
                raise self.error(event, f'the key "{key}" is repeated.\nKeep one.')
            self.size += len(key) + 1
            value = self.node(self.next(), depth, typed or key in (self.typed_under or ()))
            if key != "<<" or not event.implicit[0]:
                items[key] = value
                continue
            for other in value if isinstance(value, list) else [value]:
                if not isinstance(other, dict):
                    raise self.error(event, "<< merges maps only.")
                merged = other | merged
        return merged | items if merged else items


def line_of(data: bytes, path: Sequence[str | int]) -> int:
    """The line of the deepest part of `path` that a valid document has."""
    node: Any = yaml.compose(data, yaml.CBaseLoader)
    line = 1
    for part in path:
        if isinstance(node, yaml.MappingNode):
            found = [(key, value) for key, value in node.value if key.value == part]
        else:
            found = [
                (item, item) for index, item in enumerate(node.value) if index == part and isinstance(item, yaml.Node)
            ]
        if not found:
            break
        line, node = found[0][0].start_mark.line + 1, found[0][1]
    return line


class _Dumper(yaml.CSafeDumper):
    """Quotes whatever this module's reader, or a YAML 1.1 reader, would not take for text."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def list_(self, items: Sequence[Any]) -> yaml.Node:
        short = all(isinstance(item, int | float) or (isinstance(item, str) and " " not in item) for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=short)


_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", _NUMBER, list("-+.0123456789"))
_Dumper.add_representer(list, _Dumper.list_)
_Dumper.add_representer(tuple, _Dumper.list_)


def dump(data: Any) -> bytes:
    """Plain data as YAML that reads back the same, in the order given."""
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=116, encoding="utf-8")
