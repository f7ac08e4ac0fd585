"""A real project in a real repository, driven through the real command line."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import yaml
from hypothesis import settings

# Tests run side by side, where torch's threads would spin waiting for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent

# Reports `acc`, which rises a little with the seed, and logs each launch outside the repository.
TRAIN = """
import json, os
from util import BASE

seed, params = int(os.environ["ARA_SEED"]), json.load(open(os.environ["ARA_PARAMS"]))
with open(os.environ["LAUNCHES"], "a") as log:
    print(seed, file=log)
json.dump({"acc": BASE + params.get("boost", 0) + seed / 1000}, open(os.environ["ARA_OUT"] + "/metrics.json", "w"))
"""


class Repo:
    """A folder to run `ara` and git in, cut off from the user's git configuration."""

    def __init__(self, root, scratch):
        self.root, self.scratch = root, scratch
        root.mkdir(parents=True, exist_ok=True)
        (scratch / "gitconfig").write_text(
            "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
        )
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "ARA_"))} | {
            "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
            "GIT_CONFIG_GLOBAL": str(scratch / "gitconfig"),
            "GIT_CONFIG_NOSYSTEM": "1",
            "LAUNCHES": str(scratch / "launches"),
        }

    def at(self, root):
        """The same environment in another folder."""
        other = Repo(root, self.scratch)
        other.env = dict(self.env)
        return other

    def start(self, *args, **popen):
        """Start `ara` without waiting for it."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([BIN / "ara", *map(str, args)], cwd=self.root, env=self.env, **pipes | popen)

    def ara(self, *args, expect=0):
        """Run `ara`. `expect` is its exit status, or None for any."""
        process = self.start(*args)
        out, err = process.communicate(timeout=600)
        assert expect is None or process.returncode == expect, f"exit {process.returncode}\n{out}\n{err}"
        assert not any(line.startswith("Traceback") for line in err.splitlines()), err
        return subprocess.CompletedProcess(args, process.returncode, out, err)

    def json(self, *args, expect=0):
        return json.loads(self.ara(*args, "--json", expect=expect).stdout)

    def run(self, *args, claim="C1", expect=0):
        """`ara run`, as its JSON."""
        (result,) = self.json("run", claim, *args, expect=expect)["runs"]
        return result

    def status(self, claim="C1", expect=0):
        """A claim's row of `ara status`."""
        return next(row for row in self.json("status", expect=expect)["claims"] if row["id"] == claim)

    def git(self, *args, check=True):
        done = subprocess.run(["git", *map(str, args)], cwd=self.root, env=self.env, capture_output=True, text=True)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done.stdout.rstrip("\n")

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path

    def claim(self, claim="C1", run=None, **keys):
        """Write a claim on `train.py`; `run` and the other keys override its parts."""
        content = {"id": claim, "statement": "It learns.", "gates": {"good": "acc >= 0.8"}} | keys
        content["run"] = {"command": "python -S train.py {seed}"} | (run or {})
        return self.write(f"claims/{claim}.yaml", yaml.safe_dump(content, sort_keys=False, allow_unicode=True).encode())

    def commit(self, message="Work"):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", message)

    def records(self, claim="C1"):
        """A claim's record folders in the work tree, oldest first."""
        return sorted(path.parent for path in self.root.glob(f"evidence/{claim}/[0-9]*/evidence.yaml"))

    def record(self, claim="C1", index=-1):
        return yaml.safe_load((self.records(claim)[index] / "evidence.yaml").read_bytes())

    def launches(self):
        """The seeds that `train.py` was started with since the last call."""
        path = self.scratch / "launches"
        seeds = sorted(map(int, path.read_text().split())) if path.exists() else []
        path.unlink(missing_ok=True)
        return seeds


@pytest.fixture(autouse=True)
def exact_floats():
    """A probe makes its process flush subnormal numbers to zero, which must not reach the next test."""
    if torch := sys.modules.get("torch"):
        torch.set_flush_denormal(False)


@pytest.fixture
def folder(tmp_path):
    """An empty folder, outside any repository."""
    return Repo(tmp_path / "project", tmp_path)


@pytest.fixture
def repo(folder):
    """A repository with a committed script and the claim C1, which it supports."""
    folder.git("init")
    folder.write("train.py", TRAIN)
    folder.write("util.py", "BASE = 0.85\n")
    folder.write(".gitignore", "__pycache__/\n")
    folder.claim()
    folder.commit()
    return folder


@pytest.fixture
def shared():
    """The folder of real data beside the checkout."""
    if not (path := ROOT.parent / "shared").is_dir():
        pytest.skip("the real data is not here")
    return path
