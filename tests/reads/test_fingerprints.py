"""What is a change of a file, and how sources are named."""

import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ara_cli.filesystem.files import Files
from ara_cli.reads import lock_files
from ara_cli.reads.fingerprints import of_content
from ara_cli.reads.globs import Globs
from ara_cli.reads.names import fold, group_named, on_disk, published

PROGRAM = '''
"""Doc é."""
import a.b as c
from . import d
@deco(1, *x, k=2, **y)
async def f(p, /, q=0x10, *, r: int = -1.5e3) -> None:
    async with a as b, c: await b[1:2, ...]
    return f"{p!r:>{q}.2f} and {{}} " "more" f'{r["k"]=}' f"", b"\\0", 2j, lambda: (yield)
class C(B, metaclass=M):
    match x:
        case {"k": [1, *rest], **kw} if (n := 1): pass
        case None | C(a=True): global g
try: del x
except* E as e: raise F from e
{**a, 1: [i for i in j if i]}
'''


def python(code):
    return of_content("a.py", code.encode())


def test_the_fingerprint_of_python_is_the_same_in_every_version():
    assert python(PROGRAM) == "f306f509b668d825f35c567b9f4c991adc6e0ff06b00a5e6692ad57bb0ea0977"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("x = f(1, 'a')", 'x = f(  # why\n    1,\n    "a",\n)\n'),
        ("if a: b; c", "if (a):\r\n\tb\r\n\r\n\tc"),
        ("x = 'ab', 1E3", "x = ('a' u'b', 1000.0)"),
        ("from a import b, c", "# both\nfrom a import (\n  b,\n  c,\n)"),
    ],
)
def test_comments_and_layout_are_no_change(one, other):
    assert python(one) == python(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('"""a"""', '"""b"""'),
        ("x = 1", "x = 1.0"),
        ("x = 1", "x = True"),
        ("x = (1)", "x = (1,)"),
        ("x = '# a'", "x = '# b'"),
        ("x[a:]", "x[:a]"),
        ("f'{a}'", "f'{a!r}'"),
        ("if a:\n  b\n  c", "if a:\n  b\nc"),
        ("# /// script\n# dependencies = ['a']\n# ///", "# /// script\n# dependencies = ['b']\n# ///"),
        ("#!/bin/python2", "#!/bin/python3"),
        ("type X = int  # a", "type X = int  # b"),  # no normal form: Python 3.11 cannot parse these
        ('f"{a["k"]}"  # a', 'f"{a["k"]}"  # b'),
    ],
)
def test_anything_else_is(one, other):
    assert python(one) != python(other)


def test_a_notebook_is_its_code_cells():
    def notebook(*cells):
        return of_content("n.ipynb", json.dumps({"cells": cells}).encode())

    code = {"cell_type": "code", "source": ["%time\n", "x = 1"]}
    executed = code | {"source": "%time\nx = 1", "outputs": [1], "metadata": {"ran": 1, "tags": []}}
    injected = {"cell_type": "code", "source": "seed = 3", "metadata": {"tags": ["injected-parameters"]}}
    assert notebook(code) == notebook({"cell_type": "markdown", "source": "Hi"}, executed, injected)
    assert notebook(code) != notebook(code | {"source": "%time\nx = 2"})
    assert of_content("n.ipynb", b"[1]") != of_content("n.ipynb", b"[2]")


def test_a_manifest_counts_without_its_dependencies_and_linters():
    def manifest(text):
        return of_content("/p/pyproject.toml", f"[tool.pytest]\n{text}".encode())

    assert manifest("a = 1") == manifest("a = 1\n[tool.ruff]\nb = 2\n[dependency-groups]\ndev = ['ruff==2']")
    assert manifest("a = 1") != manifest("a = 2")


@given(st.binary())
def test_any_path_has_a_name_that_is_valid_text_and_leads_back(spelt):
    path = os.fsdecode(spelt + b"\\x41")
    assert on_disk(published(path).encode().decode()) == path


def test_only_crowded_folders_are_folded_and_each_kind_apart():
    images = [f"data/{label}/{n}.png" for label in "ab" for n in range(150)]
    others = ["data/labels.csv", "logo.png", *(f"src/m{n}.py" for n in range(300))]
    singles, groups = fold(images + others)
    assert sorted(singles) == sorted(others)
    assert {group.name: names for group, names in groups.items()} == {"data/**/*.png": images}
    assert [group_named(group.name) for group in groups] == list(groups)


@pytest.mark.parametrize(
    ("pattern", "matched", "unmatched"),
    [
        ("out/", "/r/p/out/a/b", "/r/p/output"),
        ("*.log", "/r/p/a.log", "/r/p/sub/a.log"),
        ("**/*.log", "/r/p/sub/a.log", "/elsewhere/a.log"),
        ("../x[0-9]", "/r/x1", "/r/xa"),
        ("/data/**", "/data/a/b", "/r/p/data/a"),
    ],
)
def test_globs(pattern, matched, unmatched):
    globs = Globs("/r/p", [pattern])
    assert globs(matched) and not globs(unmatched)


@pytest.mark.parametrize(
    ("name", "package", "text"),
    [
        ("uv.lock", "a-b", 'version = 1\n[[package]]\nname = "a-b"\nversion = "1.2"\ndependencies = [{ name = "c" }]'),
        ("requirements-dev.txt", "a-b", "# A_B==9\nA_B[x]==1.2 \\\n  --hash=sha256:1\nc>=2"),
        ("environment.yml", "a-b", "dependencies:\n  - conda-forge::a-b=1.2=h1\n"),
        ("pixi.lock", "a-b", "- conda: https://example.org/linux-64/a-b-1.2-py_0.conda\n"),
        ("Pipfile.lock", "a-b", '{"default": {"a.b": {"version": "==1.2"}}}'),
        ("package-lock.json", "npm:@a/b", '{"packages": {"": {}, "node_modules/@a/b": {"version": "1.2"}}}'),
        ("renv.lock", "r:Ab", '{"Packages": {"Ab": {"Version": "1.2"}}}'),
    ],
)
def test_lock_files(tmp_path, name, package, text):
    (tmp_path / name).write_text(text)
    (path,) = lock_files.lock_files(Files(), str(tmp_path))
    assert [lock_files.locked_versions(Files(), path, asked) for asked in (package, "c")] == ["1.2", ""]
