"""Record folders: sealed when written, checked when read."""

import re
from pathlib import Path

from pydantic import ValidationError

from ara_cli.errors import AraError
from ara_cli.filesystem.files import Files, digest_bytes
from ara_cli.schema.base import fingerprint
from ara_cli.schema.record import FORMAT, KINDS, Record
from ara_cli.store import yaml_text
from ara_cli.store.claims import explain

RECORD_FILE = "evidence.yaml"
is_record_id = re.compile(r"\d{8}T\d{9}-[0-9a-f]{8}").fullmatch
_READ: dict[str, Record] = {}  # a command looks at a claim's records before and after its trials


def seal(record: Record, pages: dict[str, bytes]) -> dict[str, bytes]:
    """The files of a record's folder. The seal is over the content, so reformatting the YAML does not break it."""
    record.files = {name: digest_bytes(data) for name, data in sorted(pages.items())}
    content = record.plain()
    content.pop("seal", None)
    record.seal = fingerprint(content)
    return {RECORD_FILE: yaml_text.dump(content | {"seal": record.seal}), **pages}


def read_record(files: Files, folder: str | Path, name: str, record_id: str, *, sealed: bool = True) -> Record:
    """The record in a folder, which messages call `name`. With `sealed`, one that was edited is an error."""
    key = f"{folder}:{files.watch(f'{folder}/{RECORD_FILE}')}:{sealed}"
    if key not in _READ:
        _READ[key] = _read(files, folder, name, record_id, sealed)
    return _READ[key]


def _read(files: Files, folder: str | Path, name: str, record_id: str, sealed: bool) -> Record:
    restore = f"Restore it from git; git log -- {name} shows what happened to it."
    name = f"{name}/{RECORD_FILE}"
    try:
        data = files.read(f"{folder}/{RECORD_FILE}")
    except OSError as error:
        raise AraError(f"{name} cannot be read: {error.strerror}.\n{restore}") from None
    try:
        content = yaml_text.load(data, name)
    except AraError as error:
        raise AraError(f"{str(error).splitlines()[0]}\n{restore}") from None
    if isinstance(content, dict) and isinstance(content.get("format"), int) and content["format"] > FORMAT:
        raise AraError(f"{name}:1: this is format {content['format']}, from a later ara.\nUpgrade ara-manager.")
    if not isinstance(content, dict) or str(content.get("kind")) not in KINDS:
        raise AraError(f"{name}:1: this is not a record.\n{restore}")
    try:
        record = KINDS[content["kind"]].model_validate(content)
    except ValidationError as error:
        path, message = explain(error, KINDS[content["kind"]])
        raise AraError(f"{name}:{yaml_text.line_of(data, path)}: {message.splitlines()[0]}\n{restore}") from None
    if record.id != record_id:
        raise AraError(f"{name}:{yaml_text.line_of(data, ['id'])}: its id is not its folder's name.\n{restore}")
    if sealed and content.pop("seal", None) != fingerprint(content):
        raise AraError(f"{name}:{yaml_text.line_of(data, ['seal'])}: it was edited after it was sealed.\n{restore}")
    return record
