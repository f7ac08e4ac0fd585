"""A record's file: sealed when it is written, checked and upgraded when it is read."""

from typing import Any

from pydantic import ValidationError

from ara_cli.errors import AraError
from ara_cli.filesystem.files import digest_bytes
from ara_cli.formats.format2.reading import from_format2
from ara_cli.formats.shared_parts import load_by_parts
from ara_cli.schema.base import fingerprint
from ara_cli.schema.record import KINDS, Record
from ara_cli.store import yaml_text
from ara_cli.store.records import RECORD_FILE

Content = dict[str, Any]

_FORMATS = (1, 2)


def seal(record: Record, pages: dict[str, bytes]) -> dict[str, bytes]:
    """The files of a record's folder. The seal is over the content, so reformatting the YAML does not break it."""
    from ara_cli.formats.format2.writing import to_format2

    record.files = {name: digest_bytes(data) for name, data in sorted(pages.items())}
    content = to_format2(record)
    record.format, record.seal = content["format"], fingerprint(content)
    return {RECORD_FILE: yaml_text.dump(content | {"seal": record.seal}), **pages}


def parse_record(data: bytes, folder: str, *, sealed: bool = True, thorough: bool = False) -> tuple[Record, Content]:
    """A record as today's model, and as it is stored.

    `folder` is where it lies in the project, which ends in its id. With `sealed`, one that was edited is an error.
    Today's models check what they are given, so only `thorough` also holds a format 2 record to its frozen shape.
    """
    name = f"{folder}/{RECORD_FILE}"

    def broken(place: tuple[str | int, ...], why: str) -> AraError:
        return AraError(f"{name}:{yaml_text.line_of(data, place) if place else 1}: {why}", how_to_restore(folder))

    content = load_by_parts(data)
    is_as_sealed = _is_as_sealed(content)
    if not is_as_sealed:
        try:
            content = yaml_text.load(data, name)
        except AraError as error:
            raise AraError(error.message, how_to_restore(folder)) from None
    if not isinstance(content, dict) or not isinstance(content.get("format"), int):
        raise broken((), "this is not a record.")
    if content["format"] > max(_FORMATS):
        raise AraError(f"{name}:1: this is format {content['format']}, from a later ara.", "Upgrade ara.")
    if content["format"] not in _FORMATS or str(content.get("kind")) not in KINDS:
        raise broken((), "this is not a record.")
    try:
        record = _as_live_model(content, thorough)
    except ValidationError as error:
        problem = error.errors()[0]
        raise broken(problem["loc"], f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None
    except (LookupError, TypeError):
        raise broken((), "it lacks a part that a record of its kind has.") from None
    if record.id != folder.rpartition("/")[2]:
        raise broken(("id",), "its id is not its folder's name.")
    if sealed and not is_as_sealed and not _is_as_sealed(content):
        raise broken(("seal",), "it was edited after it was sealed.")
    return record, content


def _as_live_model(content: Content, thorough: bool) -> Record:
    """The frozen shapes are slow to import, and most commands need none."""
    if content["format"] == 1:
        from ara_cli.formats.format1 import shape as format1
        from ara_cli.formats.upgrade import from_format1

        format1.validate(content)
        return from_format1(content)
    if thorough:
        from ara_cli.formats.format2 import shape as format2

        format2.validate(content)
    return from_format2(content)


def _is_as_sealed(content: Content) -> bool:
    return content.get("seal") == fingerprint({key: value for key, value in content.items() if key != "seal"})


def how_to_restore(folder: str) -> str:
    return f"Restore it from git; git log -- {folder} shows what happened to it."
