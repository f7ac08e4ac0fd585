"""What watching costs, as ratios from one run on one machine. It needs Linux, cc and strace.

python benchmarks/watching.py [start] [call] [dataloader] [c05] [files] [--files 1000000] [--rounds 3]
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from ara_cli.runner import process
from ara_cli.watch.observation import Mode

ROOT = Path(__file__).resolve().parents[1]
ARA = str(Path(sys.executable).with_name("ara"))
CALLS = 50_000
OPENS = f"""
#include <fcntl.h>
#include <unistd.h>
int main() {{ for (int call = 0; call < {CALLS}; call++) close(open("data", O_RDONLY)); }}
"""
STRACE = ["strace", "--follow-forks", "--trace=%file", "--output=/dev/null"]

# A small convolutional network on 2,000 pictures, each a file of its own.
TRAINING = """
import glob, numpy, torch
from torch import nn
class Pictures(torch.utils.data.Dataset):
    paths = sorted(glob.glob("pictures/*"))
    def __len__(self): return len(self.paths)
    def __getitem__(self, index):
        with open(self.paths[index], "rb") as file:
            return numpy.frombuffer(file.read(), "uint8").reshape(3, 64, 64).astype("float32") / 255, index % 10
layers = [layer for sizes in [(3, 32), (32, 64), (64, 64)]
          for layer in (nn.Conv2d(*sizes, 3), nn.ReLU(), nn.MaxPool2d(2))]
model = nn.Sequential(*layers, nn.Flatten(), nn.Linear(64 * 36, 10))
optimiser = torch.optim.Adam(model.parameters())
for epoch in range(5):
    for pictures, labels in torch.utils.data.DataLoader(Pictures(), 50, shuffle=True, num_workers=2):
        optimiser.zero_grad(); nn.functional.cross_entropy(model(pictures), labels).backward(); optimiser.step()
"""

READ_ALL = """
import json, os
total = sum(len(open(entry.path, "rb").read()) for folder in os.scandir("data") for entry in os.scandir(folder))
print(json.dumps({"bytes": total}))
"""


class Way(NamedTuple):
    argv: list[str]
    watch: Mode


class Timing(NamedTuple):
    seconds: float
    held_seconds: float
    cpu_seconds: float  # the trial's and the watcher's together


def sh(folder: Path, *argv: str) -> None:
    done = subprocess.run(argv, cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        sys.exit(f"{' '.join(argv)} failed:\n{done.stdout}{done.stderr}")


@cache
def stop() -> process.Watch:
    return process.Watch(None)


def timings(folder: Path, ways: dict[str, Way], rounds: int, env: dict[str, str] | None = None) -> dict[str, Timing]:
    """The medians for each way of running. They take turns, so that a noisy moment hits all alike."""
    found: dict[str, list[Timing]] = {name: [] for name in ways}
    with open(folder / "log", "wb") as log:
        for _ in range(rounds):
            for name, (argv, watch) in ways.items():
                began, cpu_before = time.perf_counter(), sum(os.times()[:4])
                # Torch's threads spin while they wait for each other, which on a shared machine drowns all else.
                full_env = {**os.environ, "OMP_NUM_THREADS": "1", **(env or {})}
                ended = process.run(argv, str(folder), full_env, (log, log), None, stop(), lambda _: None, watch)
                if ended.status or ended.stopped or ended.observation.watcher != watch.replace("auto", "kernel"):
                    sys.exit(f"{name} did not run as it should:\n{(folder / 'log').read_text()[-2000:]}")
                seconds, cpu_seconds = time.perf_counter() - began, sum(os.times()[:4]) - cpu_before
                found[name].append(Timing(seconds, ended.observation.held_seconds, cpu_seconds))
    return {name: Timing(*map(statistics.median, zip(*runs, strict=True))) for name, runs in found.items()}


def under_each_watcher(argv: list[str]) -> dict[str, Way]:
    return {"unwatched": Way(argv, "none"), "kernel": Way(argv, "auto"), "python": Way(argv, "python")}


def print_overhead(title: str, found: dict[str, Timing]) -> None:
    print(f"\n{title}")
    for name, (seconds, held, cpu) in found.items():
        added = seconds / found["unwatched"].seconds - 1
        added_cpu = cpu / found["unwatched"].cpu_seconds - 1
        times = f"{seconds:8.2f} s {added:+7.1%}   CPU {cpu:7.2f} s {added_cpu:+7.1%}"
        print(f"  {name:<12}{times}   held for {held:.2f} s, {held / seconds:.1%}", flush=True)


def start(folder: Path) -> None:
    print("\nA trial that does nothing, from a supervisor that is already running")
    for name, timing in timings(folder, under_each_watcher(["true"]), 200).items():
        print(f"  {name:<12}{timing.seconds * 1000:8.2f} ms")


def call(folder: Path) -> None:
    (folder / "data").touch()
    (folder / "opens.c").write_text(OPENS)
    sh(folder, "cc", "-O2", "-o", "opens", "opens.c")
    ways = {
        "unwatched": Way(["./opens"], "none"),
        "kernel": Way(["./opens"], "auto"),
        "strace": Way([*STRACE, "./opens"], "none"),
        "strace --seccomp-bpf": Way([*STRACE, "--seccomp-bpf", "./opens"], "none"),
    }
    found = timings(folder, ways, 7)
    unwatched = found.pop("unwatched").seconds
    print("\nAdded to each open and close of a file")
    for name, timing in found.items():
        added = timing.seconds - unwatched
        share = added / (found["strace"].seconds - unwatched)
        print(f"  {name:<22}{added / CALLS * 1e6:6.1f} µs {share:6.2f} of strace's", flush=True)


def dataloader(folder: Path, rounds: int) -> None:
    (folder / "pictures").mkdir()
    for number in range(2000):
        (folder / f"pictures/{number}").write_bytes(os.urandom(3 * 64 * 64))
    found = timings(folder, under_each_watcher([sys.executable, "-c", TRAINING]), rounds)
    print_overhead("Five epochs from a DataLoader with two workers, imports included", found)


def c05(folder: Path, rounds: int) -> None:
    run = yaml.safe_load((ROOT / "claims/S3-STONE1-C05.yaml").read_bytes())["run"]
    (folder / "params.json").write_text(json.dumps({**run["params"], "data": None}))
    # Each trial gets an empty cache, or it would find the pretrained model of the one before.
    script = 'rm -rf out cache; mkdir out cache; exec "$0" -m "$1"'
    env = {"ARA_PARAMS": "params.json", "ARA_OUT": "out", "ARA_CACHE": "cache", "ARA_DEVICE": "cpu"}
    found = timings(folder, under_each_watcher(["sh", "-c", script, sys.executable, run["probe"]]), rounds, env)
    print_overhead("One trial of S3-STONE1-C05", found)


def files(folder: Path, most: int) -> None:
    print("\nara run, on a trial that reads each file of an ignored folder")
    for count in (most // 10, most):
        project = folder / str(count)
        project.mkdir()
        (project / ".gitignore").write_text("data/\n")
        (project / "read_all.py").write_text(READ_ALL)
        for number in range(count):
            if number % 1000 == 0:
                (project / f"data/{number // 1000}").mkdir(parents=True)
            (project / f"data/{number // 1000}/{number}").write_text(str(number))
        sh(project, "sh", "-c", "git init && git add --all && git commit --message Add")
        sh(project, ARA, "init")
        options = ["--command", f"{sys.executable} read_all.py", "--metrics", "stdout", "--gate", "read=bytes > 0"]
        sh(project, ARA, "claim", "add", "C", "--statement", "It reads.", *options)
        alone = seconds_of(project, sys.executable, "read_all.py")
        recorded = seconds_of(project, ARA, "run", "C")
        status = seconds_of(project, ARA, "status", "--check")
        size = sum(path.stat().st_size for path in project.glob("evidence/C/[0-9]*/*"))
        print(
            f"  {count:>9,} files: the script {alone:.1f} s, ara run {recorded:.1f} s"
            f" ({recorded / count * 1e6:.0f} µs a file), ara status {status:.1f} s, a record of {size:,} bytes",
            flush=True,
        )
        shutil.rmtree(project)


def seconds_of(folder: Path, *argv: str) -> float:
    began = time.perf_counter()
    sh(folder, *argv)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--files", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3, help="of each training")
    options = parser.parse_args()
    parts = {
        "start": start,
        "call": call,
        "dataloader": lambda folder: dataloader(folder, options.rounds),
        "c05": lambda folder: c05(folder, options.rounds),
        "files": lambda folder: files(folder, options.files),
    }
    for name in options.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            config = Path(scratch, "gitconfig")
            config.write_text("[user]\nname = Bench\nemail = bench@example.com\n")
            os.environ["GIT_CONFIG_GLOBAL"] = str(config)
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
