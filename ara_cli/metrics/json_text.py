"""Reading JSON: one object, several in a row, or the state that Hugging Face's Trainer saves."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ara_cli.errors import AraError
from ara_cli.judge.metrics import flatten
from ara_cli.metrics.reading import Reading, read_table
from ara_cli.metrics.table import Name, Table
from ara_cli.schema import limits

HISTORY = "log_history"  # the table in the Trainer's state
TOO_DEEP = f"is nested deeper than the limit of {limits.NESTING} levels"

_NOT_SPACE = re.compile(r"\S")
_ADVICE = "JSON has double quotes, and no comments, code fences or trailing commas"


class _RepeatedKey(Exception):
    pass


def read_json(text: str, name: str, start: int, always_rows: bool) -> Reading:
    """The objects from character `start` on. Several are a table, and so is a single one if `always_rows`."""
    objects = [within_limits(found, name) for found in _objects(text, name, start)]
    if not objects:
        raise AraError(f"{name} has nothing in it from this trial")
    if always_rows or len(objects) > 1:
        return read_table(_table(objects))
    (only,) = objects
    machine = only.get("machine_info")
    if isinstance(machine, dict) and "node" in machine:
        machine["node"] = "HOST"  # pytest-benchmark adds it unasked, and a record names no host
    history = only.get(HISTORY)
    if not (isinstance(history, list) and all(isinstance(row, dict) for row in history)):
        return Reading(only)
    reading = read_table(_table(history))
    # The Trainer's own `epoch` is where it stopped, which is later than the last that it logged.
    restated = {key for key, value in reading.metrics.items() if only.get(key, value) != value}
    reading.series = {key: values for key, values in reading.series.items() if key not in restated}
    reading.rows = {key: row for key, row in reading.rows.items() if key not in restated}
    reading.metrics |= only
    return reading


def within_limits(value: Any, name: str, depth: int = 1) -> Any:
    """The value without the lone surrogates that JSON allows and YAML does not. Raises if it is nested too deep."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if not isinstance(value, dict | list):
        return value
    if depth > limits.NESTING:
        raise AraError(f"{name} {TOO_DEEP}")
    if isinstance(value, dict):
        return {within_limits(key, name): within_limits(member, name, depth + 1) for key, member in value.items()}
    if set(map(type, value)) <= {int, float}:
        return value
    return [within_limits(member, name, depth + 1) for member in value]


def _objects(text: str, name: str, position: int) -> Iterator[dict[str, Any]]:
    def error_at(place: int, problem: str) -> AraError:
        line = 1 + len(re.findall(r"\r\n?|\n", text[:place]))
        return AraError(f"{name}:{line}: {problem}")

    while opening := _NOT_SPACE.search(text, position):
        try:
            found, position = _DECODER.raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            raise error_at(error.pos, f"not valid JSON: {error.msg}; {_ADVICE}") from None
        except _RepeatedKey:
            raise error_at(opening.start(), "an object has a key twice, so its value is in doubt") from None
        except RecursionError:
            raise AraError(f"{name} {TOO_DEEP}") from None
        except ValueError:
            raise error_at(opening.start(), "an object has a number of thousands of digits") from None
        if not isinstance(found, dict):
            raise error_at(opening.start(), 'must be a JSON object, such as {"accuracy": 0.9}')
        yield found


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise _RepeatedKey
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_unique)


def _table(objects: list[dict[str, Any]]) -> Table:
    table = Table()
    kinds: dict[frozenset[Name], frozenset[Name]] = {}  # so that like rows share one set
    for row in objects:
        cells = {tuple(map(str, path)): value for path, value in flatten(row)}
        names = frozenset(cells)
        table.add_row(cells)
        table.names_by_row.append(kinds.setdefault(names, names))
    return table
