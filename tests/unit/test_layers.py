"""Imports run one way."""

import re

from tests.conftest import ROOT

TIERS = {"schema": 0, "store": 1, "judge": 1, "runner": 2, "views": 2, "exchange": 2, "actions": 3, "commands": 4}


def imports(folder):
    text = "\n".join(path.read_text() for path in (ROOT / folder).rglob("*.py"))
    found = re.findall(r"(?m)^\s*(?:from ([\w.]+) import (\w+)?|import ([\w.]+))", text)
    return {plain or f"{module}.{name}" for module, name, plain in found}


def test_no_package_imports_one_above_it():
    for package, tier in TIERS.items():
        used = {name.split(".")[1] for name in imports(f"ara_cli/{package}") if name.startswith("ara_cli.")}
        assert not {other for other in used if TIERS.get(other, 0) > tier}, package
    assert not any(name.startswith(("ara_cli.store", "os", "pathlib")) for name in imports("ara_cli/judge"))


def test_the_tool_and_the_models_meet_only_in_the_probe_module():
    assert not any(name.startswith(("torch", "treeheap")) for name in imports("ara_cli"))
    assert all(name.startswith("ara_cli.probe") for name in imports("models") if name.startswith("ara_cli"))
