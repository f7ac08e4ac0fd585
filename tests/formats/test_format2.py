"""Format 2 stays as it is: its golden ledger keeps its meaning, and the live models store nothing else."""

import json
import typing
from pathlib import Path

import jsonschema
import pytest
import yaml
from pydantic import BaseModel

from ara_cli.formats.format2 import shape
from ara_cli.formats.format2.writing import to_format2
from ara_cli.formats.record_file import parse_record
from ara_cli.schema.record import KINDS

GOLDEN = Path(__file__).parents[1] / "golden"
# What the reader fills in, and what only format 1 has.
NOT_STORED = {"record", "number", "carried_by", "format1", "format1_data", "packages"}


@pytest.fixture
def golden(folder):
    folder.git("clone", GOLDEN / "format2.bundle", ".")
    return folder


def test_the_golden_ledger_verifies_and_keeps_its_statuses(golden):
    assert golden.json("verify")["findings"] == []
    rows = golden.json("status")["claims"]
    assert {row["id"]: [row["status"], *row["qualifiers"]] for row in rows} == json.loads(
        (GOLDEN / "format2.json").read_text()
    )


def test_a_record_is_written_as_it_was_read_and_fits_the_schema(golden):
    validator = jsonschema.Draft202012Validator(golden.json("schema", "evidence"))
    kinds = set()
    for path in golden.root.glob("evidence/*/*/evidence.yaml"):
        record, stored = parse_record(path.read_bytes(), str(path.parent))
        assert to_format2(record) | {"seal": record.seal} == stored
        validator.validate(yaml.safe_load(path.read_bytes()))
        kinds.add(record.kind)
    assert kinds == set(KINDS)


def inner_types(annotation, is_wanted):
    if isinstance(annotation, type) and is_wanted(annotation):
        return [annotation]
    return [found for part in typing.get_args(annotation) for found in inner_types(part, is_wanted)]


def words_of(annotation):
    if typing.get_origin(annotation) is typing.Literal:
        return set(typing.get_args(annotation))
    return {word for part in typing.get_args(annotation) for word in words_of(part)}


def unstored_fields(model, frozen):
    """The live fields that the format lacks, and the words that a live field may hold and the format's may not."""
    hints = typing.get_type_hints(frozen)
    for name, field in model.model_fields.items():
        key = field.alias or name
        if key not in hints:
            yield key
        elif key != "absent":
            yield from words_of(field.annotation) - words_of(hints[key])
            models = inner_types(field.annotation, lambda kind: issubclass(kind, BaseModel))
            shapes = inner_types(hints[key], lambda kind: issubclass(kind, dict)) or [shape.Reads]
            if models:
                yield from unstored_fields(models[0], shapes[0])


@pytest.mark.parametrize("kind", KINDS)
def test_no_field_of_the_live_models_is_lost_unnoticed(kind):
    """A new field that is to be stored needs a new format. One that is not belongs in NOT_STORED."""
    frozen = getattr(shape, KINDS[kind].__name__)
    assert set(unstored_fields(KINDS[kind], frozen)) <= NOT_STORED


def test_a_run_that_the_earlier_release_left_unrecorded_is_not_thrown_away(repo):
    draft = repo.write(".git/ara/top/pending/C1/20260101T000000000-0000000a/draft.json", "{}")
    assert repo.status()["status"] == "open"
    assert "that release's ara commit" in repo.ara("run", "C1", expect=2).stderr
    assert draft.exists()
