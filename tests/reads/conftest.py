"""A repository in which to record single trials, with the real watchers and without the engine."""

import itertools
import json
import os
import shlex
import subprocess
import sys
import textwrap
import venv
from pathlib import Path
from types import SimpleNamespace

import pytest

from ara_cli.filesystem.files import hash_input
from ara_cli.git.discovery import workspace_at
from ara_cli.reads.compare import Comparer
from ara_cli.reads.globs import Globs
from ara_cli.reads.scope import make_scope
from ara_cli.schema.reads import Reads


class Lab:
    def __init__(self, root):
        self.root = root.resolve()
        self._numbers = itertools.count()

    @property
    def workspace(self):
        return workspace_at(self.root)

    @property
    def comparer(self):
        return Comparer(self.workspace, self.workspace.files())

    def write(self, name, text="1"):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    def git(self, *args):
        command = ["git", "-c", "user.name=T", "-c", "user.email=t@example.com", *map(str, args)]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, files=None):
        for name, text in (files or {}).items():
            self.write(name, text)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", "Work")
        return self.git("rev-parse", "HEAD")

    def clone(self):
        self.git("clone", ".", self.root.parent / "clone")
        return Lab(self.root.parent / "clone")

    def scope(self, command, root=None, inputs=None, **parts):
        files, root = self.workspace.files(), root or self.root
        paths = {name: [str(root / path)] for name, path in (inputs or {}).items()}
        is_output = Globs(str(root), parts.get("outputs", []))
        hashes = {name: hash_input(files, paths[name], is_output) for name in paths}
        nothing = {"probe": None, "values": [], "env": {}, "sources": [], "outputs": [], "ignore": [], "metrics": None}
        where = {"root": root, "top": root, "inputs": paths, "input_hashes": hashes}
        return make_scope(self.workspace, files, argv=shlex.split(command), **where, **nothing | parts)

    def start(self, command, watch="auto", run="run", **parts):
        local = self.workspace.make_local()
        request = {
            "scope": self.scope(command, **parts),
            "argv": shlex.split(command),
            "env": parts.get("env", {}),
            "watch": watch,
            "out": str(local / "runs" / run / str(next(self._numbers)) / "out"),
            "cache": str(local / "cache"),
        }
        (local / "cache").mkdir(exist_ok=True)
        supervisor = [sys.executable, "-I", "-S", Path(__file__).with_name("supervise.py")]
        process = subprocess.Popen(supervisor, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        process.stdin.write(json.dumps(request))
        process.stdin.close()
        return process

    def finish(self, supervisor):
        """The fields of `Recorded`, with `reads` as a model, and what the trial `printed`."""
        with supervisor:
            trial = SimpleNamespace(**json.loads(supervisor.stdout.read()))
        assert trial.status == 0, trial.printed
        trial.reads = Reads(**trial.reads)
        return trial

    def trial(self, command, **parts):
        return self.finish(self.start(command, **parts))

    def reads(self, command, **parts):
        """The reads of a trial that must be valid, and current at once."""
        trial = self.trial(command, **parts)
        assert (trial.changed, trial.problem, self.changes(trial.reads)) == ([], "", [])
        return trial.reads

    def changes(self, reads):
        return [change.sentence for change in self.comparer.changes(reads)]


@pytest.fixture(scope="session")
def bare_environment(tmp_path_factory):
    """A Python with no packages, which starts quickly and loads nothing by itself."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=True)
    return folder


@pytest.fixture
def lab(tmp_path, monkeypatch, bare_environment):
    monkeypatch.setenv("PATH", str(bare_environment / "bin"), prepend=os.pathsep)
    for name in [name for name in os.environ if name.startswith(("GIT_", "ARA_", "PYTHON"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    lab = Lab(tmp_path / "project")
    lab.write(".gitignore", "__pycache__/\nlocal/\n*.log\n.env\n")
    lab.git("init", "--initial-branch=main")
    return lab


@pytest.fixture
def kernel(lab):
    """The same, for what only the kernel watcher sees."""
    if sys.platform != "linux":
        pytest.skip("the kernel watcher needs Linux")
    return lab


@pytest.fixture(params=["auto", "python"])
def watch(request):
    return request.param
