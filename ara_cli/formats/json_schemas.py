"""The JSON Schemas of ara's files, for editors and other tools."""

from typing import Any

from pydantic import TypeAdapter

from ara_cli.formats.format1 import shape as format1
from ara_cli.formats.format2 import shape
from ara_cli.schema.claim import Claim
from ara_cli.schema.trace import Trace

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_DOCUMENTS: dict[str, Any] = {"claim": Claim, "evidence": shape.Record | format1.Record, "trace": Trace}


def json_schema(document: str) -> dict[str, Any]:
    """The schema of a `claim`, of a record (`evidence`) or of a `trace`."""
    schema = TypeAdapter(_DOCUMENTS[document]).json_schema()
    return _DIALECT | (_as_typed(schema) if document == "claim" else schema)


def _as_typed(schema: dict[str, Any]) -> dict[str, Any]:
    """Widen a claim's schema to what ara accepts of a file as another YAML reader sees it.

    Where ara wants text it takes `1.10` or `true` as written, where it wants a number it takes `"3"`, and a key with
    nothing after it is a key left out.
    """
    wider = dict(schema)
    for key in ("$defs", "properties"):
        if key in schema:
            wider[key] = {name: _as_typed(part) for name, part in schema[key].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            wider[key] = _as_typed(schema[key])
    if "anyOf" in schema:
        wider["anyOf"] = [_as_typed(part) for part in schema["anyOf"]]
    for name in schema.get("properties", {}).keys() - set(schema.get("required", ())):
        about = {key: value for key, value in wider["properties"][name].items() if key in ("title", "description")}
        wider["properties"][name] = about | {"anyOf": [wider["properties"][name], {"type": "null"}]}
    if schema.get("type") == "string" and "enum" not in schema:
        wider["type"] = ["string", "number", "boolean"]
    elif schema.get("type") in ("integer", "number"):
        wider |= {"type": [schema["type"], "string"], "pattern": r"^[-+]?[0-9_.]+([eE][-+]?[0-9]+)?$"}
    elif schema.get("type") == "boolean":
        wider["type"] = ["boolean", "string"]
    return wider
