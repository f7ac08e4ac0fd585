"""A script whose seeds misbehave on demand, and ways to watch its processes."""

import json
import time
from pathlib import Path

from benchmarks.faults import is_alive

# A seed that is named in the file `.held` starts two children, one in a session of its own, and waits to be let go.
# The file is hidden and outside the repository, so it is not among the trial's reads.
SCRIPT = """
import json, os, signal, subprocess, sys, time

seed, scratch = os.environ["ARA_SEED"], os.path.dirname(os.environ["LAUNCHES"])
params = json.load(open(os.environ["ARA_PARAMS"]))
with open(os.environ["LAUNCHES"], "a") as log:
    print(seed, file=log)

def report(*_):
    seen = {"threads": os.environ.get("OMP_NUM_THREADS"), "gpus": os.environ.get("CUDA_VISIBLE_DEVICES")}
    with open(os.environ["ARA_OUT"] + "/metrics.json", "w") as file:
        json.dump({"acc": 0.85 + params.get("boost", 0) + int(seed) / 1000, **seen}, file)
    os._exit(0)

def held():
    return os.path.exists(f"{scratch}/.held") and seed in open(f"{scratch}/.held").read().split()

if held():
    signal.signal(signal.SIGTERM, {"ignore": signal.SIG_IGN, "report": report}.get(params.get("trap"), signal.SIG_DFL))
    children = [subprocess.Popen(["sleep", "120"], start_new_session=own).pid for own in (False, True)]
    with open(f"{scratch}/pids.{seed}", "w") as file:
        json.dump({"supervisor": os.getppid(), "trial": [os.getpid(), *children]}, file)
    os.rename(f"{scratch}/pids.{seed}", f"{scratch}/pids-{seed}")
    deadline = time.time() + 120
    while held() and time.time() < deadline:
        time.sleep(0.05)
report()
"""


def install(repo, **claim):
    repo.write("train.py", SCRIPT)
    repo.claim(**claim)
    repo.commit()


def hold(repo, *seeds):
    """Hold these seeds, and let all others go."""
    (repo.scratch / "holding").write_text(" ".join(map(str, seeds)))
    (repo.scratch / "holding").rename(repo.scratch / ".held")


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.05)
    return found


def started(repo, seed):
    """The processes of a held seed, once it runs."""
    until((path := repo.scratch / f"pids-{seed}").exists)
    return json.loads(path.read_text())


def alive(pids):
    return [pid for pid in pids if is_alive(pid)]


def parent(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


def endings(record):
    return {trial["seed"]: trial["ending"] for trial in record["trials"]}


def pending(repo):
    return list(repo.root.glob(".git/ara/*/pending/*/*"))
