"""A folder in which to run commands under a watcher."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest


class Bench:
    def __init__(self, scratch):
        self.root = scratch.resolve() / "work"
        self.root.mkdir()
        self.output = scratch / "output"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        self.env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def write(self, name, text="x"):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    def compile(self, source, *options):
        """Build a C program, and return its path."""
        if not shutil.which("gcc"):
            pytest.skip("gcc is not installed")
        program = self.root / "program"
        command = ["gcc", "-D_GNU_SOURCE", "-pthread", *options, "-o", program, "-x", "c", "-"]
        subprocess.run(command, input=textwrap.dedent(source).encode(), check=True)
        return str(program)

    def start(self, argv, watch="auto", **options):
        request = json.dumps({"argv": argv, "watch": watch, "output": str(self.output)} | options)
        command = [sys.executable, "-I", "-S", Path(__file__).with_name("supervise.py"), request]
        return subprocess.Popen(command, cwd=self.root, env=self.env, stdout=subprocess.PIPE)

    def finish(self, supervisor):
        """All that is known of the trial. `here` is its uses in this folder, by relative name."""
        seen = SimpleNamespace(**json.loads(supervisor.communicate(timeout=120)[0]))
        seen.printed = self.output.read_text()
        prefix = f"{self.root}/"
        uses = getattr(seen, "uses", {})
        seen.here = {path.removeprefix(prefix): flags for path, flags in uses.items() if path.startswith(prefix)}
        return seen

    def run(self, argv, watch="auto", **options):
        return self.finish(self.start(argv, watch, **options))

    def python(self, code, watch="auto", **options):
        """Run Python code that must succeed."""
        seen = self.run([sys.executable, "-c", "import os, sys\n" + textwrap.dedent(code)], watch, **options)
        assert seen.status == 0, seen.printed
        return seen


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


@pytest.fixture
def kernel(bench):
    """The same, where the kernel watcher is expected to work."""
    if sys.platform != "linux":
        pytest.skip("the kernel watcher needs Linux")
    return bench


@pytest.fixture(params=["auto", "python"])
def watch(request):
    """Each watcher in turn."""
    return request.param
