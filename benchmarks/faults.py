"""Runs that are killed at random instants, and runs that race: `python benchmarks/faults.py [KILLS] [RUNS]`.

Each run is a pipeline: a stage for all seeds, a stage for each, and the trials.
Both work beside staged, unstaged and untracked work. It exits with status 1 on any fault, and needs Linux.
"""

import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

ROUND = 5  # kills in a row, each of which may also hit the recovery from those before

# Each step has a token that is its alone, and logs that outside the repository just before it exits.
STAGE = """
token=$(cat /proc/sys/kernel/random/uuid)
echo "$token" > "$ARA_OUT/token"
sleep 0.03
echo "$token" > "$ARA_OUT/second-half"
echo "$$ $token $ARA_OUT" >> ../done
"""
TRIAL = """
sleep "0.0$((ARA_SEED * 2 + 1))"
cmp -s "$1/token" "$1/second-half" || echo "$ARA_OUT" >> ../halves
token=$(cat /proc/sys/kernel/random/uuid)
echo "{\\"acc\\": 0.9$ARA_SEED, \\"token\\": \\"$token\\"}" > "$ARA_OUT/metrics.json"
echo "$$ $token $ARA_OUT" >> ../done
"""


class Scratch:
    """A project with unfinished work of its user's in it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.root = folder, folder.resolve() / "project"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "ARA_"))}
        self.env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_OPTIONAL_LOCKS": "0"}
        (self.root / "claims").mkdir(parents=True)
        (folder / "done").touch()
        (folder / "halves").touch()
        for name, text in {"stage.sh": STAGE, "trial.sh": TRIAL, "edited": "old", "staged": "old"}.items():
            (self.root / name).write_text(text)
        for command in ("init", "config user.name Test", "config user.email test@example.com", "add .", "commit -m Go"):
            self.git(*command.split())
        for name in ("edited", "staged", "untracked"):
            (self.root / name).write_text("new")
        self.git("add", "staged")
        self.work = self.git("status", "--porcelain")

    def git(self, *args: str) -> str:
        return subprocess.check_output(["git", *args], cwd=self.root, env=self.env, text=True, stderr=subprocess.STDOUT)

    def start(self, *args: str) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            [sys.executable, "-m", "ara_cli", *args],
            cwd=self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def ara(self, *args: str) -> list[str]:
        return fault_of(self.start(*args))

    def claim(self, name: str) -> str:
        """Write a claim. Its name is in its commands, so that it shares no trial with another."""
        stages = {"prepare": f"sh stage.sh {name}", "train": "sh stage.sh {prepare} {seed}"}
        run = {"stages": stages, "command": "sh trial.sh {train}", "jobs": 2}
        content = {"id": name, "statement": "It learns.", "run": run, "gates": {"good": "acc >= 0.8"}}
        (self.root / "claims" / f"{name}.yaml").write_text(json.dumps(content))
        return name

    def finished(self, before: set[Path]) -> set[str]:
        """The tokens of the trials that have logged theirs and exited, in the runs that are not among `before`.

        A trial of an earlier, killed run may have been ended between logging and exiting, and is rightly interrupted.
        """
        lines = (line.split(maxsplit=2) for line in (self.folder / "done").read_text().splitlines())
        return {token for pid, token, out in lines if Path(out).parents[1] not in before and not is_alive(int(pid))}

    def runs(self) -> set[Path]:
        """The journals and the local folders of the runs so far."""
        return {*self.root.glob(".git/ara/*/pending/*/*"), *self.root.glob(".ara/runs/*/*")}

    def committed(self) -> list[dict]:
        """The records in HEAD."""
        names = self.git("ls-tree", "-r", "--name-only", "HEAD", "evidence").splitlines()
        texts = (self.git("show", f"HEAD:{name}") for name in names if name.endswith("/evidence.yaml"))
        return [yaml.load(text, yaml.CSafeLoader) for text in texts]

    def tokens(self, records: list[dict]) -> Counter[str]:
        """In how many of the records each token is: in a trial's metrics, or in the output that a stage names."""
        found: Counter[str] = Counter()
        for trial in (trial for record in records for trial in record.get("trials", [])):
            if "output" in trial:
                found[(self.root / ".ara/stages" / trial["output"] / "token").read_text().strip()] += 1
            elif "metrics" in trial:
                found[trial["metrics"]["token"]] += 1
        return found

    def processes(self) -> list[int]:
        """The live processes that work in the project: ara, its supervisors, the trials and git."""
        pids = []
        for link in Path("/proc").glob("[0-9]*/cwd"):
            with contextlib.suppress(OSError):
                if link.readlink().is_relative_to(self.root):
                    pids.append(int(link.parent.name))
        return pids

    def untidy(self) -> list[str]:
        """What is not as the user left it, still waits or still runs, and who was given half an output."""
        faults = [f"still pending: {path}" for path in self.root.glob(".git/ara/*/pending/*/[0-9]*")]
        faults += [f"still running: process {pid}" for pid in self.processes()]
        faults += [f"given half an output: {out}" for out in (self.folder / "halves").read_text().splitlines()]
        status = self.git("status", "--porcelain")
        if status != self.work:
            faults.append(f"git status: {status}")
        return faults

    def staged_too_much(self) -> bool:
        return self.git("diff", "--cached", "--name-only") != "staged\n"

    def phase(self, claim: str, before: set[Path]) -> str:
        """How far a run had come, from what it left."""
        journals = set(self.root.glob(f".git/ara/*/pending/{claim}/[0-9]*")) - before
        if journals:
            return "committing" if (journals.pop() / "record").exists() else "running trials"
        return "ending" if set(self.root.glob(f".ara/runs/{claim}/*")) - before else "starting or recovering"


def is_alive(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] not in "ZX"
    except OSError:
        return False


def fault_of(ara: "subprocess.Popen[str]") -> list[str]:
    said, _ = ara.communicate()
    return [f"{' '.join(ara.args[3:])}: exit status {ara.returncode}\n{said}"] if ara.returncode > 0 else []


def kills(folder: Path, count: int, seed: int = 0) -> dict:
    """SIGKILL `count` runs, ara alone or its process group, at instants drawn evenly from the life of a run."""
    scratch, rng = Scratch(folder), random.Random(seed)
    hook = scratch.root / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\nsleep 0.05\n")  # widens the commits
    hook.chmod(0o755)
    faults, finished, phases, rounds = [], set(), Counter(), 0

    def unbroken(claim: str) -> list[str]:
        before, found = scratch.runs(), scratch.ara("run", claim)
        finished.update(scratch.finished(before))
        return found

    while phases.total() < count:
        rounds += 1
        began = time.monotonic()
        faults += unbroken(scratch.claim(f"WHOLE-{rounds}"))
        life, claim = time.monotonic() - began, scratch.claim(f"KILLED-{rounds}")
        for _ in range(min(ROUND, count - phases.total())):
            before = scratch.runs()
            ara = scratch.start("run", claim)
            time.sleep(rng.uniform(0, 1.1 * life))
            finished |= scratch.finished(before)
            rng.choice([os.kill, os.killpg])(ara.pid, signal.SIGKILL)
            faults += fault_of(ara)
            if ara.returncode == -signal.SIGKILL:  # or else it had ended, and does not count
                phases[scratch.phase(claim, before)] += 1
            if scratch.staged_too_much():
                time.sleep(0.5)  # the dead run's git may be between moving HEAD and writing the index
                if scratch.staged_too_much():
                    faults.append(f"files of {claim} were left staged")
        faults += unbroken(claim) + scratch.untidy()
    records = scratch.committed()
    counts = scratch.tokens(records)
    faults += [f"the finished trial {token} is in {counts[token]} records" for token in finished if counts[token] != 1]
    faults += scratch.ara("verify")
    return {"killed": dict(phases), "finished trials": len(finished), "records": len(records), "faults": faults}


def race(folder: Path, count: int) -> dict:
    """Start `count` runs at once: half of one claim, and the others each of its own."""
    scratch = Scratch(folder)
    claims = [scratch.claim(f"OWN-{number}" if number % 2 else "SHARED") for number in range(count)]
    faults = [fault for ara in [scratch.start("run", claim) for claim in claims] for fault in fault_of(ara)]
    records = scratch.committed()
    commits = scratch.git("log", "--format=%s").count("ara: run ")
    if not count == len(records) == commits:
        faults.append(f"{count} runs gave {len(records)} records in {commits} commits")
    faults += scratch.untidy() + scratch.ara("verify")
    return {"runs": count, "records": len(records), "commits": commits, "faults": faults}


def main(killed: int = 200, racing: int = 20) -> None:
    failed = False
    for experiment, count in ((kills, killed), (race, racing)):
        with TemporaryDirectory() as folder:
            result = experiment(Path(folder), count)
        print(json.dumps(result, indent=2))
        failed |= bool(result["faults"])
    sys.exit(failed)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
