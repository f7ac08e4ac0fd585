"""Ledgers that the released `ara` wrote in format 1 open, verify and keep their statuses."""

import ast
import json
import shutil
from pathlib import Path

import pytest

import ara_cli

GOLDEN = Path(__file__).parents[1] / "golden"
LEDGERS = ["designs", "mishaps", "imported"]


def clone(folder, name):
    """Check a golden ledger out; returns what the `ara` of its day said of each claim."""
    folder.git("clone", GOLDEN / f"format1-{name}.bundle", ".")
    return json.loads((GOLDEN / f"format1-{name}.json").read_text())


def assert_as_of_old(folder, expected):
    verification = folder.json("verify")
    assert verification["findings"] == []
    assert verification["records"] == len(list(folder.root.glob("evidence/*/*/evidence.yaml")))
    table = folder.json("status")
    assert table["problems"] == []
    rows = {row["id"]: row for row in table["claims"]}
    assert {claim: row["status"] for claim, row in rows.items()} == {c: old["status"] for c, old in expected.items()}
    for claim, old in expected.items():
        assert {setting["name"]: setting["status"] for setting in rows[claim]["settings"]} == old["settings"], claim
        # Qualifiers are derived by today's rules, which may add one and must lose none.
        assert set(rows[claim]["qualifiers"]) >= set(old["qualifiers"]), claim


@pytest.mark.parametrize("name", LEDGERS)
def test_a_golden_ledger_verifies_and_keeps_its_statuses(folder, name):
    expected = clone(folder, name)
    assert_as_of_old(folder, expected)
    records = folder.git("ls-files", "--stage", "evidence/*/[0-9]*")
    folder.ara("report")
    assert folder.json("verify")["findings"] == []
    assert folder.git("ls-files", "--stage", "evidence/*/[0-9]*") == records
    assert folder.git("status", "--porcelain") == ""


def test_a_new_run_adds_to_an_old_ledger(folder):
    clone(folder, "mishaps")
    result = folder.run(claim="CRASHED")
    assert (result["status"], result["launched"]) == ("supported", 1)
    assert folder.json("verify")["findings"] == []


def add_field(path, class_name):
    """Give a class one more field with a default, after its others."""
    lines = path.read_text().splitlines(keepends=True)
    classes = (node for node in ast.parse("".join(lines)).body if isinstance(node, ast.ClassDef))
    body = next(node.body for node in classes if node.name == class_name)
    last_field = [node for node in body if isinstance(node, ast.AnnAssign)][-1]
    lines.insert(last_field.end_lineno, "    added_later: int = 7\n")
    path.write_text("".join(lines))


def test_new_fields_in_the_live_models_change_nothing_stored(folder):
    expected = clone(folder, "designs")
    folder.ara("run", "OPEN")  # a record of today's format, too
    expected["OPEN"] |= {"status": "supported", "settings": {"main": "supported"}}
    later = folder.scratch / "later" / "ara_cli"
    shutil.copytree(Path(ara_cli.__file__).parent, later)
    for module, class_name in [("expression", "Node"), ("gate", "Gate"), ("claim", "Claim"), ("trial", "Trial")]:
        add_field(later / "schema" / f"{module}.py", class_name)
    folder.env["PYTHONPATH"] = str(later.parent)
    assert "added_later" in folder.ara("schema", "claim").stdout
    assert_as_of_old(folder, expected)
