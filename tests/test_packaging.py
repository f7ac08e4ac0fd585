"""`ara-ledger` is `ara-manager` without the probes, and without what only they need."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from tests.import_graph import imports_of

ROOT = Path(__file__).parents[1]
LEDGER = ROOT / "packaging" / "ledger"
WHOLE, LIGHT = (tomllib.loads((folder / "pyproject.toml").read_text())["project"] for folder in (ROOT, LEDGER))


def name_of(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def distributions_imported_by(package):
    """The names of the installed distributions that a package's modules import."""
    modules = {found.target.partition(".")[0] for found in imports_of(package)}
    outside = modules - sys.stdlib_module_names - {"ara_cli", "treeheap"}
    providers = packages_distributions()
    return {name_of(name) for module in outside for name in providers.get(module, [])}


def test_the_light_distribution_has_no_copy_of_the_code():
    assert (LEDGER / "ara_cli").readlink() == Path("../../ara_cli")


def test_both_distributions_describe_the_same_program():
    for key in ("dynamic", "requires-python", "classifiers"):
        assert LIGHT[key] == WHOLE[key]
    assert LIGHT["scripts"] == {"ara": WHOLE["scripts"]["ara"]}
    extras = {name: needs for name, needs in WHOLE["optional-dependencies"].items() if name != "dev"}
    assert LIGHT["optional-dependencies"] == extras


def test_the_light_distribution_needs_what_ara_imports_at_the_same_versions():
    imported = distributions_imported_by(ROOT / "ara_cli")
    assert LIGHT["dependencies"] == [needed for needed in WHOLE["dependencies"] if name_of(needed) in imported]
    optional = [needed for extra in LIGHT["optional-dependencies"].values() for needed in extra]
    declared = {name_of(needed) for needed in (*LIGHT["dependencies"], *optional)}
    # Pydantic pins its core, and TensorBoard brings protobuf.
    assert imported - declared <= {"pydantic-core", "protobuf"}
