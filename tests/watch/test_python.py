"""The Python watcher keeps out of a program's way, and knows what it cannot see."""

import shlex
import sys
from pathlib import Path

import pytest

from ara_cli.watch.launches import Launch, is_seen
from ara_cli.watch.observation import READ

OTHER_PYTHONS = sorted(Path.home().glob(".pyenv/versions/[23].*/bin/python"))


@pytest.mark.parametrize("customized", [False, True])
def test_python_starts_as_it_would_unwatched(bench, customized):
    if customized:
        bench.write("own/sitecustomize.py", "print('mine')")
        bench.env["PYTHONPATH"] = str(bench.root / "own")
    code = "print(sys.path, sys.modules.get('sitecustomize'), os.listdir('/dev/fd'))"
    seen = bench.python(code, "python")
    assert seen.printed == bench.python(code, "none").printed
    assert seen.printed.startswith("mine") == customized == ("own/sitecustomize.py" in seen.here)


def test_its_stat_passes_for_the_real_one(bench):
    code = """
    import pickle, shutil
    class Accessor: stat = os.stat
    assert Accessor().stat(".") == os.stat(path=".") and pickle.loads(pickle.dumps(os.stat)) is os.stat
    assert shutil.rmtree.avoids_symlink_attacks
    for bad, error in [("a\\0", ValueError), (None, TypeError), ("absent", FileNotFoundError), ("\\ud800", ValueError)]:
        for call in (os.stat, open, os.remove):
            try: call(bad)
            except error: pass
    """
    assert not bench.python(code, "python").handed_off


@pytest.mark.parametrize("python", OTHER_PYTHONS, ids=[path.parts[-3] for path in OTHER_PYTHONS])
def test_any_python_runs_and_one_without_audit_hooks_says_so(bench, python):
    bench.write("own/sitecustomize.py", "print('mine')")
    bench.write("main.py", "import sys; open('data'); print(hasattr(sys, 'addaudithook'))")
    bench.write("data")
    bench.env["PYTHONPATH"] = "own"
    seen = bench.run([str(python), "main.py"], "python")
    assert seen.printed == f"mine\n{not seen.handed_off}\n"
    assert seen.handed_off or seen.here["data"] == seen.here["main.py"] & READ == READ


def test_bytecode_in_a_folder_of_its_own_stands_for_its_source(bench):
    bench.write("model.py", "SIZE = 1")
    bench.env["PYTHONPYCACHEPREFIX"] = str(bench.root.parent / "bytecode")
    bench.python("import model", "none")
    assert bench.python("import model", "python").here["model.py"] & READ


@pytest.mark.parametrize(
    ("code", "unseen"),
    [
        ("os.system('git --version; uname 2>&1 >/dev/null')", False),
        ("os.system('cat /dev/null')", True),
        ("import subprocess; subprocess.run([sys.executable, '-c', ''], env={})", True),
        ("import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (3, 3)); os.stat('.')", True),
    ],
)
def test_work_out_of_its_sight_is_owned_up_to(bench, code, unseen):
    assert bench.python(code, "python").handed_off == unseen


@pytest.mark.parametrize(
    ("line", "seen"),
    [
        ("python train.py -S", True),
        ("python -u -m train -I", True),
        ("python -W ignore -uS train.py", False),
        ("env A=1 python train.py", True),
        ("env -i python train.py", False),
        ("./script.py", True),
        ("./script.sh", False),
        ("sh script.sh", False),
        ("sh -c 'python a.py && python b.py > log'", True),
        ("sh -c 'python a.py < data'", False),
        ("sh -c '. ./script.sh; python a.py'", False),
        ("sh -c 'PYTHONPATH=src python a.py'", False),
        ("sh -c 'PYTHONPATH=src:$PYTHONPATH python a.py'", True),
        ("sort --version", True),
    ],
)
def test_which_commands_it_sees(bench, line, seen):
    bench.write("script.py", f"#!{sys.executable}\n").chmod(0o755)
    bench.write("script.sh", "#!/usr/bin/env sh\n").chmod(0o755)
    assert is_seen(Launch(shlex.split(line), str(bench.root), bench.env["PATH"], hooked=True)) == seen


@pytest.mark.parametrize(("arguments", "unseen"), [("python -c pass", False), ("sh -c 'python -c pass; true'", True)])
def test_a_launcher_must_start_python_itself(bench, arguments, unseen):
    bench.write("uv", '#!/bin/sh\nshift; "$@"; true\n').chmod(0o755)
    assert bench.run(["./uv", "run", *shlex.split(arguments)], "python").handed_off == unseen
