"""The frozen checker of format 1, on the records of the golden ledgers."""

import copy
import math
import subprocess
from pathlib import Path

import pytest
from pydantic import TypeAdapter, ValidationError

from ara_cli.formats.format1 import check, shape, verdict
from ara_cli.store import yaml_text

GOLDEN = Path(__file__).parents[1] / "golden"


@pytest.fixture(scope="module")
def golden(tmp_path_factory):
    """The records of all golden ledgers by claim, oldest first."""
    by_claim = {}
    for bundle in GOLDEN.glob("format1-*.bundle"):
        clone = tmp_path_factory.mktemp("golden")
        subprocess.run(["git", "clone", "--quiet", bundle, clone], check=True)
        for path in sorted(clone.glob("evidence/*/*/evidence.yaml")):
            by_claim.setdefault(path.parts[-3], []).append(yaml_text.load(path.read_bytes(), path.name))
    return by_claim


@pytest.fixture
def records(golden):
    return copy.deepcopy(golden)


def test_every_golden_record_is_valid_and_adds_up(records):
    everything = [record for of_claim in records.values() for record in of_claim]
    assert {record["kind"] for record in everything} == {"run", "audit", "note", "retraction", "keep"}
    shared_cache = {}
    for record in everything:
        shape.validate(record)
        assert check.problems(record, everything) == check.problems(record, everything, shared_cache) == []


def test_the_schema_takes_every_golden_record(records):
    import jsonschema

    validator = jsonschema.Draft202012Validator(TypeAdapter(shape.Record).json_schema())
    assert all(validator.is_valid(of_claim[-1]) for of_claim in records.values())
    assert not validator.is_valid(records["ARMS"][0] | {"novel": 1})


def put(record, path, value):
    *parents, last = (int(part) if part.isdigit() else part for part in path.split("."))
    for part in parents:
        record = record[part]
    record[last] = value


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("kind", "rumour"),
        ("format", 2),
        ("id", "20271341T000000000-00000000"),
        ("novel", 1),
        ("claim.scope.novel", []),
        ("claim.gates.falls.check", "__import__('os')"),
        ("trials.0.seed", "0"),
        ("trials.0.reads", {}),
        ("verdict.status", "proven"),
    ],
)
def test_another_shape_is_refused_at_its_place(records, path, value):
    record = records["ARMS"][0]
    put(record, path, value)
    with pytest.raises(ValidationError) as caught:
        shape.validate(record)
    assert path.startswith(".".join(map(str, caught.value.errors()[0]["loc"])))


FIGURES = "its gates' figures are not those that its metrics give."


@pytest.mark.parametrize(
    ("claim", "index", "path", "value", "problem"),
    [
        ("REFUTED", 0, "verdict.status", "supported", "it says supported, but its metrics give refuted."),
        ("TABLE", 0, "trials.1.metrics.acc", 0.1, "it says supported, but its metrics give inconclusive."),
        ("TABLE", 0, "trials.1.ending", "crashed", "it says supported, but its metrics give invalid."),
        ("TABLE", 0, "trials.1.metrics.acc", 0.99, FIGURES),
        ("TABLE", 0, "verdict.gates", [], FIGURES),
        ("ARMS", 0, "verdict.gates.0.seeds.0.margin", 0.5, FIGURES),
        ("ROUNDING", 2, "verdict.gates.0.seeds.0.value", 0.2000001, FIGURES),
        ("ROUNDING", 2, "verdict.gates.0.seeds.0.samples", 4, FIGURES),
        ("TABLE", 0, "claim.statement", "It soars.", "its gates do not match the hash of its goalposts."),
        ("TABLE", 0, "experiment.command", ["true"], "its experiment does not match its hash."),
        ("KEPT", 1, "experiment.params", {}, "its experiment does not match its hash."),
        ("TABLE", 0, "setting.profile", "long", "its claim lacks its profile."),
        (
            "AUDITED",
            1,
            "variants.1.verdict.status",
            "supported",
            "it says supported for harmful, but its metrics give refuted.",
        ),
    ],
)
def test_an_edit_is_found(records, claim, index, path, value, problem):
    record = records[claim][index]
    put(record, path, value)
    assert check.problems(record, records[claim]) == [problem]


def test_a_mean_may_be_rounded_as_any_python_rounds_it(records):
    record = records["ROUNDING"][2]
    before_3_12, since_3_12 = (0.1 + 0.2 + 0.3) / 3, math.fsum([0.1, 0.2, 0.3]) / 3
    assert record["verdict"]["gates"][0]["seeds"][0]["value"] == before_3_12 != since_3_12
    put(record, "verdict.gates.0.seeds.0.value", since_3_12)
    assert check.problems(record, records["ROUNDING"]) == []


def test_a_shared_cache_reads_each_trial_once(records, monkeypatch):
    calls, read = [], verdict.read
    monkeypatch.setattr(verdict, "read", lambda *args: calls.append(args) or read(*args))
    cache = {}
    for record in records["ROUNDING"]:
        assert check.problems(record, records["ROUNDING"], cache) == []
    assert len(calls) == sum(len(record["trials"]) for record in records["ROUNDING"])
