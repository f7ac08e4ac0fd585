"""What the watchers notice reaches the user."""

import os
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the kernel watcher needs Linux")

# It fails, since it asks to be traced by a parent that traces it already.
TRACED = "import ctypes; assert ctypes.CDLL(None).ptrace(0, 0, 0, 0) == 0"


def test_a_trial_that_fails_after_tracing_is_told_of_run_watch(repo):
    repo.write("train.py", TRACED)
    repo.claim(run={"seeds": [0]})
    done = repo.ara("run", "C1", expect=None)
    assert done.returncode != 0
    assert "run.watch" in done.stdout + done.stderr


def test_work_that_is_handed_off_makes_the_claim_unwatched(repo):
    repo.write("srun", '#!/bin/sh\nexec "$@"\n').chmod(0o755)
    repo.claim(run={"command": "./srun python -S train.py {seed}"})
    repo.commit()
    repo.run()
    assert repo.status()["qualifiers"] == ["unwatched"]


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_under_a_debugger_the_python_watcher_serves(repo):
    repo.claim(run={"command": "python train.py {seed}", "seeds": [0]})
    repo.commit()
    strace = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=none", f"--output={os.devnull}"]
    subprocess.run([*strace, "ara", "run", "C1"], cwd=repo.root, env=repo.env, check=True, capture_output=True)
    assert "watcher: python" in (repo.records()[0] / "evidence.yaml").read_text()
    repo.write("util.py", "BASE = 0.1\n")
    assert repo.status()["status"] == "stale"
