"""Claim files: reading them with errors that name the line, and editing them without losing comments."""

import io
import typing
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ara_cli.errors import AraError, suggest
from ara_cli.filesystem.files import Files
from ara_cli.schema import limits
from ara_cli.schema.claim import Claim
from ara_cli.schema.run import Run
from ara_cli.store import yaml_text

# Only below these keys is an unquoted word a number or a boolean. Elsewhere the model says what it is.
_TYPED_UNDER = ("params", "arms", "ablations", "metrics", "fields", "sweep")
_EXPECTED = {
    "string_type": "must be text. If it holds ': ' or starts with { or [, put it in quotes.",
    "list_type": "must be a list.",
    "dict_type": "must be a map of name: value lines.",
    "model_type": "must be a map of key: value lines.",
    "int_parsing": "must be a whole number.",
    "float_parsing": "must be a number.",
}


def read_claim(files: Files, path: Path) -> Claim:
    """The claim in a file of `claims/`."""
    name = f"claims/{path.name}"
    try:
        data = files.read(path, limits.CLAIM_BYTES + 1)
    except OSError as error:
        raise AraError(f"{name} cannot be read: {error.strerror}.") from None
    claim = parse_claim(data, name)
    if claim.id.casefold() != path.stem.casefold():
        raise AraError(
            f"{name}:{yaml_text.line_of(data, ['id'])}: the id is {claim.id}, which is not the file's name.\n"
            f"Rename the file to {claim.id}.yaml. If the claim itself was renamed, list its old id under aliases."
        )
    return claim


def parse_claim(data: bytes, name: str) -> Claim:
    """The claim in a file's bytes. Errors call the file `name`."""
    content = yaml_text.load(data, name, limits.CLAIM_BYTES, _TYPED_UNDER)
    if not isinstance(content, dict):
        raise AraError(f"{name}:1: this is not a claim.\nIt needs at least the keys id and statement.")
    Run.model_rebuild()  # before the claim's validator, which would otherwise build one of its own
    try:
        return Claim.model_validate(content)
    except ValidationError as error:
        path, message = explain(error, Claim)
        raise AraError(f"{name}:{yaml_text.line_of(data, path)}: {message}") from None


def build_claim(content: dict[str, Any]) -> tuple[Claim, bytes]:
    """A new claim and its file, checked as if it had been typed."""
    try:
        Claim.model_validate(content)
    except ValidationError as error:
        raise AraError(explain(error, Claim)[1]) from None
    data = yaml_text.dump(content)
    return parse_claim(data, f"claims/{content['id']}.yaml"), data


def add_scope(data: bytes, name: str, inside: list[str], out: list[str]) -> bytes:
    """A claim file with more scope notes. Its comments, order, quoting and line ends stay."""
    from ruamel.yaml import YAML
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString
    from ruamel.yaml.util import load_yaml_guess_indent

    before, text = parse_claim(data, name), data.decode("utf-8-sig")
    editor = YAML()
    editor.preserve_quotes, editor.width = True, limits.CLAIM_BYTES
    _, indent, offset = load_yaml_guess_indent(text)
    editor.indent(mapping=2, sequence=max(indent or 2, (offset or 0) + 2), offset=offset or 0)
    document = editor.load(text.replace("\r\n", "\n"))
    if document.get("scope") is None:
        document["scope"] = {}
    for key, old, notes in (("in", before.scope.inside, inside), ("out", before.scope.out, out)):
        new = [note for note in dict.fromkeys(notes) if note not in old]
        if new:
            if not isinstance(document["scope"].get(key), list):
                document["scope"][key] = list(old)
            document["scope"][key].extend(map(DoubleQuotedScalarString, new))
    stream = io.StringIO()
    editor.dump(document, stream)
    edited = stream.getvalue().replace("\n", "\r\n" if "\r\n" in text else "\n").encode()
    if parse_claim(edited, name).model_copy(update={"scope": before.scope}) != before:
        raise AraError(f"{name} cannot be rewritten without changing more than its scope.\nAdd the notes by hand.")
    return edited


def explain(error: ValidationError, model: type[BaseModel]) -> tuple[tuple[str | int, ...], str]:
    """The place of a validation error, and a sentence on it. An unknown key comes first: it explains a missing one."""
    problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    path = tuple(part for part in problem["loc"] if part not in ("str", "list[str]", "[key]"))
    where = ".".join(map(str, path)) or "the claim"
    if len(path) == 2 and path[0] in ("gates", "validity"):
        where = f'{"gate" if path[0] == "gates" else "validity check"} "{path[1]}"'
    match problem["type"]:
        case "extra_forbidden":
            advice = suggest(str(path[-1]), _keys_at(model, path[:-1]), "Valid keys")
            if len(path) == 1 and path[0] in _keys_at(model, ("run",)):
                advice = "It belongs under run: indent it there."
            return path, f'the key "{where}" is unknown.\n{advice}'
        case "missing":
            return path, f'the key "{where}" is missing.\nAdd it.'
        case "value_error":
            return path, f"{where} {problem['ctx']['error']}"
    return path, f"{where} {_EXPECTED.get(problem['type'], problem['msg'].replace('Input should', 'should') + '.')}"


def _keys_at(kind: Any, path: tuple[str | int, ...]) -> list[str]:
    """The keys of the model that a path leads to."""
    if not (isinstance(kind, type) and issubclass(kind, BaseModel)):
        rest = path[1:] if typing.get_origin(kind) in (dict, list) else path
        return next(filter(None, (_keys_at(inner, rest) for inner in typing.get_args(kind))), [])
    fields = {field.alias or name: field for name, field in kind.model_fields.items()}
    return _keys_at(fields[str(path[0])].annotation, path[1:]) if path else list(fields)
