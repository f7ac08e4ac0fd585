"""What watching costs, as ratios from one run on one machine. It needs Linux, cc and strace.

python benchmarks/watching.py [start] [call] [dataloader] [c05] [files] [--files 1000000] [--rounds 6]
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
from collections.abc import Callable, Iterator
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
import glob, json, os, time, numpy, torch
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
began, user_before = time.perf_counter(), os.times().user
for epoch in range(5):
    for pictures, labels in torch.utils.data.DataLoader(Pictures(), 50, shuffle=True, num_workers=2):
        optimiser.zero_grad(); nn.functional.cross_entropy(model(pictures), labels).backward(); optimiser.step()
user = os.times().user
json.dump({"user": user, "loop": time.perf_counter() - began, "loop_user": user - user_before}, open("own.json", "w"))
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
    user_seconds: float  # what the trial's main process computed itself
    held_seconds: float = 0.0


def sh(folder: Path, *argv: str) -> None:
    done = subprocess.run(argv, cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        sys.exit(f"{' '.join(argv)} failed:\n{done.stdout}{done.stderr}")


@cache
def stop() -> process.Watch:
    return process.Watch(None)


def timing(folder: Path, way: Way, env: dict[str, str]) -> Timing:
    # Torch's threads spin while they wait for each other, which on a shared machine drowns all else.
    env = {**os.environ, "OMP_NUM_THREADS": "1", **env}
    with open(folder / "log", "wb") as log:
        began, user_before = time.perf_counter(), os.times().children_user
        ended = process.run(way.argv, str(folder), env, (log, log), None, stop(), lambda _: None, way.watch)
        seconds, user_seconds = time.perf_counter() - began, os.times().children_user - user_before
    if ended.status or ended.stopped or ended.observation.watcher != way.watch.replace("auto", "kernel"):
        sys.exit(f"{way.argv} did not run as it should:\n{(folder / 'log').read_text()[-2000:]}")
    return Timing(seconds, user_seconds, ended.observation.held_seconds)


def in_turns(ways: dict[str, Way], rounds: int) -> Iterator[tuple[str, Way]]:
    """The ways take turns, forwards and then backwards, so that a noisy moment or a drift hits all alike."""
    for number in range(rounds):
        yield from reversed(ways.items()) if number % 2 else ways.items()


def median_seconds(folder: Path, ways: dict[str, Way], rounds: int) -> dict[str, float]:
    found: dict[str, list[float]] = {name: [] for name in ways}
    for name, way in in_turns(ways, rounds):
        found[name].append(timing(folder, way, {}).seconds)
    return {name: statistics.median(seconds) for name, seconds in found.items()}


def under_each_watcher(argv: list[str]) -> dict[str, Way]:
    return {"unwatched": Way(argv, "none"), "kernel": Way(argv, "auto"), "python": Way(argv, "python")}


def print_overhead(title: str, found: dict[str, list[Timing]]) -> None:
    """What each watcher adds, as the mean and standard error of the rounds' differences.

    A shared processor's speed wanders by more than is looked for. That shows in the trial's own computing, so the
    second figure leaves it out: it has all the waiting and the kernel's time, but not the Python watcher's hook.
    """

    def added(runs: list[Timing], measure: Callable[[Timing], float]) -> str:
        pairs = zip(runs, found["unwatched"], strict=True)
        shares = [(measure(watched) - measure(alone)) / alone.seconds for watched, alone in pairs]
        return f"{statistics.mean(shares):+6.1%} ± {statistics.stdev(shares) / len(shares) ** 0.5:.1%}"

    print(f"\n{title}: {statistics.median(run.seconds for run in found['unwatched']):.1f} s unwatched")
    for name, runs in list(found.items())[1:]:
        in_all, outside = added(runs, lambda run: run.seconds), added(runs, lambda run: run.seconds - run.user_seconds)
        held = statistics.median(run.held_seconds / run.seconds for run in runs)
        counted = f"   held {held:.1%}" if held else ""
        print(f"  {name:<8} in all {in_all}   outside its own computing {outside}{counted}", flush=True)


def start(folder: Path) -> None:
    print("\nA trial that does nothing, from a supervisor that is already running")
    for name, seconds in median_seconds(folder, under_each_watcher(["true"]), 200).items():
        print(f"  {name:<12}{seconds * 1000:8.2f} ms")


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
    found = median_seconds(folder, ways, 7)
    unwatched = found.pop("unwatched")
    print("\nAdded to each open and close of a file")
    for name, seconds in found.items():
        added = seconds - unwatched
        share = added / (found["strace"] - unwatched)
        print(f"  {name:<22}{added / CALLS * 1e6:6.1f} µs {share:6.2f} of strace's", flush=True)


def dataloader(folder: Path, rounds: int) -> None:
    (folder / "pictures").mkdir()
    for number in range(2000):
        (folder / f"pictures/{number}").write_bytes(os.urandom(3 * 64 * 64))
    ways = under_each_watcher([sys.executable, "-c", TRAINING])
    # By chance, glibc gives each batch's memory back in some runs, and the kernel's time then varies by a tenth.
    env = dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(1 << 30))
    loops: dict[str, list[Timing]] = {name: [] for name in ways}
    wholes: dict[str, list[Timing]] = {name: [] for name in ways}
    for name, way in in_turns(ways, rounds):
        whole = timing(folder, way, env)
        own = json.loads((folder / "own.json").read_bytes())
        loops[name].append(Timing(own["loop"], own["loop_user"]))
        wholes[name].append(whole._replace(user_seconds=own["user"]))  # without the workers, which run beside it
    print_overhead("Five epochs from a DataLoader with two workers", loops)
    print_overhead("The same with its imports", wholes)


def c05(folder: Path, rounds: int) -> None:
    run = yaml.safe_load((ROOT / "claims/S3-STONE1-C05.yaml").read_bytes())["run"]
    (folder / "params.json").write_text(json.dumps({**run["params"], "data": None}))
    # Each trial gets an empty cache, or it would find the pretrained model of the one before.
    script = 'rm -rf out cache; mkdir out cache; exec "$0" -m "$1"'
    env = {"ARA_PARAMS": "params.json", "ARA_OUT": "out", "ARA_CACHE": "cache", "ARA_DEVICE": "cpu"}
    ways = under_each_watcher(["sh", "-c", script, sys.executable, run["probe"]])
    found: dict[str, list[Timing]] = {name: [] for name in ways}
    for name, way in in_turns(ways, rounds):
        found[name].append(timing(folder, way, env))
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
    parser.add_argument("--rounds", type=int, default=6, help="of each training; at least 2")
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
