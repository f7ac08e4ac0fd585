"""Imports run downwards through the rooms, and never in a circle."""

import ast
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

from tests.import_graph import COMPUTED, imports_of, modules_of

ROOT = Path(__file__).parents[2]
# Lowest first. The rooms of one floor may import each other, though not in a circle.
FLOORS = [
    ("__init__", "errors", "events", "text", "probe"),
    ("filesystem", "schema"),
    ("judge", "store"),
    ("git",),
    ("formats", "metrics", "watch"),
    ("reads",),
    ("runner",),
    ("ledger",),
    ("views",),
    ("exchange", "terminal", "papers"),
    ("reports",),
    ("engine", "integrity"),
    ("api",),
    ("commands",),
    ("__main__",),
]
FLOOR_OF = {room: number for number, rooms in enumerate(FLOORS) for room in rooms}
DISK_MODULES = {"os", "io", "pathlib", "shutil", "glob", "tempfile", "subprocess", "mmap", "sqlite3", "fileinput"}


def top_level(module):
    return module.partition(".")[0]


def room_of(module):
    return (*module.split("."), "__init__")[1]


def inner_imports(imports):
    """The imports within `ara_cli`, less the one that may go upwards: that of the package's lazy `open`."""
    for found in imports:
        if top_level(found.target) != "ara_cli" or found.source == found.target:
            continue
        if found.source == "ara_cli" and found.lazy and room_of(found.target) == "api":
            continue
        through_open = found.target == "ara_cli" and found.attribute not in (None, "__version__")
        yield found._replace(target="ara_cli.api") if through_open else found


def circle(edges):
    """One circle among these pairs, or none."""
    sorter = TopologicalSorter()
    for source, target in edges:
        if source != target:
            sorter.add(target, source)
    try:
        sorter.prepare()
    except CycleError as error:
        return [f"circle: {' -> '.join(error.args[1])}"]
    return []


def faults(package, imports):
    """A line for each way in which this `ara_cli` breaks the order of the rooms."""
    rooms = {room_of(module) for module in modules_of(package)}
    lines = [f"no floor: {room}" for room in sorted(rooms - FLOOR_OF.keys())]
    lines += [f"computed: {found.source}:{found.line}" for found in imports if found.target == COMPUTED]
    inner = list(inner_imports(imports))
    for found in inner:
        source, target = room_of(found.source), room_of(found.target)
        upward = FLOOR_OF.get(target, 0) > FLOOR_OF.get(source, len(FLOORS))
        if upward:
            lines.append(f"upward: {found.source}:{found.line} imports {found.target}")
    between_modules = circle((found.source, found.target) for found in inner)
    return lines + (between_modules or circle((room_of(found.source), room_of(found.target)) for found in inner))


def reached_from(imports, prefix):
    """All that the modules under a dotted prefix import, directly or through other modules of `ara_cli`."""
    edges = [found for found in imports if top_level(found.target) != "ara_cli"] + list(inner_imports(imports))
    reached = {found.source for found in imports if f"{found.source}.".startswith(f"{prefix}.")}
    while more := {found.target for found in edges if found.source in reached} - reached:
        reached |= more
    return reached


@pytest.fixture(scope="module")
def imports():
    return imports_of(ROOT / "ara_cli")


def test_no_import_goes_upwards_or_in_a_circle(imports):
    lines = faults(ROOT / "ara_cli", imports)
    assert not lines, "\n".join(lines)


def test_the_judge_touches_no_disk(imports):
    rooms = {room_of(module) for module in reached_from(imports, "ara_cli.judge") if top_level(module) == "ara_cli"}
    assert rooms <= {"judge", "schema", "errors", "text", "__init__"}
    own = [found for found in imports if room_of(found.source) == "judge"]
    assert [found for found in own if top_level(found.target) in DISK_MODULES] == []
    for path in (ROOT / "ara_cli" / "judge").rglob("*.py"):
        assert "open" not in {node.id for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Name)}


def test_only_the_git_room_runs_git(imports):
    assert {found.source for found in imports if top_level(found.target) == "git"} == {"ara_cli.git.history"}
    starters = set()
    for module, path in modules_of(ROOT / "ara_cli").items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.List(elts=[ast.Constant(value="git"), _, *_]):
                    starters.add(module)
    assert starters == {"ara_cli.git.process", "ara_cli.git.history"}


def test_format_1_imports_nothing_that_may_change(imports):
    ours = {module for module in reached_from(imports, "ara_cli.formats.format1") if top_level(module) == "ara_cli"}
    assert [module for module in ours if not module.startswith("ara_cli.formats.format1")] == []


def test_the_probe_helper_needs_only_the_standard_library(imports):
    reached = {top_level(module) for module in reached_from(imports, "ara_cli.probe")}
    assert reached - sys.stdlib_module_names == {"ara_cli"}


def test_the_ledger_and_the_models_meet_only_in_the_probe_helper(imports):
    assert [found for found in imports if top_level(found.target) in ("torch", "treeheap")] == []
    both = imports_of(ROOT / "ara_cli", ROOT / "models" / "treeheap")
    of_models = [found for found in both if top_level(found.source) == "treeheap"]
    assert {found.target for found in of_models if top_level(found.target) == "ara_cli"} == {"ara_cli", "ara_cli.probe"}
    assert [found for found in of_models if found.target == "ara_cli" and found.attribute] == []
    assert circle((found.source, found.target) for found in of_models) == []


def made_up_faults(tmp_path, files):
    package = tmp_path / "ara_cli"
    empty = ["__init__", "api/__init__", "engine/__init__", "engine/run", "store/__init__", "store/a", "store/b"]
    for name, text in (dict.fromkeys(empty, "") | files).items():
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / f"{name}.py").write_text(text)
    return faults(package, imports_of(package))


FORMS = [
    "import ara_cli.{room}.{module}",
    "import os, ara_cli.{room}.{module} as other",
    "from ara_cli.{room}.{module} import thing",
    "from ara_cli.{room}.{module} import *",
    "from ara_cli.{room} import {module}",
    "from ..{room} import {module}",
    "from ..{room}.{module} import thing",
    "class A:\n    async def f(self):\n        from ara_cli.{room} import {module}",
    "if TYPE_CHECKING:\n    from ara_cli.{room}.{module} import Thing",
    "try:\n    pass\nexcept ImportError:\n    import ara_cli.{room}.{module}",
    "importlib.import_module('ara_cli.{room}.{module}')",
    "importlib.import_module('..{room}.{module}', __package__)",
    "import_module(name='.{module}', package='ara_cli.{room}')",
    "from importlib import import_module as load\nf = lambda: load('ara_cli.{room}.{module}').thing",
    "import_module(f'ara_cli.{room}.{{name}}')",
    "import_module('ara_cli.{room}.' + name)",
    "__import__('ara_cli.{room}.{module}')",
    "__import__('ara_cli.{room}', fromlist=['{module}'])",
    "__import__('{room}.{module}', globals(), None, [], 2)",
]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_import_is_seen(tmp_path, form):
    assert made_up_faults(tmp_path, {"engine/run": form.format(room="store", module="a")}) == []
    upward = made_up_faults(tmp_path, {"store/a": form.format(room="engine", module="run")})
    assert upward[0].startswith("upward: ara_cli.store.a:") and upward[0].endswith("imports ara_cli.engine.run")
    (found,) = made_up_faults(
        tmp_path, {"store/a": form.format(room="store", module="b"), "store/b": "from . import a"}
    )
    assert set(found.removeprefix("circle: ").split(" -> ")) == {"ara_cli.store.a", "ara_cli.store.b"}


@pytest.mark.parametrize(
    ("files", "kind"),
    [
        ({"__init__": "def open():\n    from ara_cli.api import Project"}, None),
        ({"__init__": "if TYPE_CHECKING:\n    import ara_cli.api", "store/a": "from ara_cli import __version__"}, None),
        ({"store/__init__": "from .a import thing", "store/a": "from . import b"}, None),
        ({"__init__": "from ara_cli.api import Project"}, "upward"),
        ({"__init__": "def run():\n    import ara_cli.engine"}, "upward"),
        ({"store/a": "from ara_cli import open"}, "upward"),
        ({"store/__init__": "from .a import thing", "store/a": "from . import other_thing"}, "circle"),
        ({"store/a": "import ara_cli.judge.c", "judge/c": "", "judge/d": "import ara_cli.store.b"}, "circle"),
        ({"store/a": "import_module(name)"}, "computed"),
        ({"attic/a": ""}, "no floor"),
    ],
)
def test_the_one_exception_and_the_less_obvious_faults(tmp_path, files, kind):
    kinds = [line.partition(":")[0] for line in made_up_faults(tmp_path, files)]
    assert kinds == ([kind] if kind else [])
