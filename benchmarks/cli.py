"""Whole-process times of `ara` beside DataLad, Sacred, DVC, MLflow and Snakemake, from one run on one machine.

make bench                                  # installs the peers in .venv-peers
.venv/bin/python benchmarks/cli.py [overhead] [trials] [status] [help] [api] [growth]
"""

import compileall
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from ledgers import ARA, commit, ledger, repository, sh, standard_folder, with_claim

import ara_cli

PEERS = Path(__file__).resolve().parents[1] / ".venv-peers/bin"
SACRED = """
import json, subprocess
from sacred import Experiment
from sacred.observers import FileStorageObserver
experiment = Experiment("trivial")
experiment.observers.append(FileStorageObserver("runs"))
@experiment.automain
def main(_run):
    subprocess.run(["sh", "train.sh"])
    for name, value in json.load(open("metrics.json")).items():
        _run.log_scalar(name, value)
"""
MLFLOW = """
import json, subprocess, mlflow
with mlflow.start_run():
    subprocess.run(["sh", "train.sh"])
    mlflow.log_metrics(json.load(open("metrics.json")))
"""
MLFLOW_FILL = """
import random, mlflow, sys
from mlflow.entities import Metric
client = mlflow.MlflowClient()
for _ in range(int(sys.argv[1])):
    run = client.create_run("0").info.run_id
    client.log_batch(run, [Metric(name, random.random(), 0, 0) for name in ("accuracy", "loss")])
"""
MLFLOW_LIST = "import mlflow; print(mlflow.search_runs(experiment_ids=['0']).to_string())"
TRIALS = 200
SEEDED = 'echo "{\\"accuracy\\": 0.9$1}" > "$2"\n'
SNAKEFILE = f"""
rule all:
    input: expand("out/{{seed}}.json", seed=range({TRIALS}))
rule trial:
    input: "seeded.sh"
    output: "out/{{seed}}.json"
    shell: "sh seeded.sh {{wildcards.seed}} {{output}}"
"""
BARE_TYPER = "import typer\napp = typer.Typer()\n@app.command()\ndef a(): 'A.'\n@app.command()\ndef b(): 'B.'\napp()"

Work = Callable[[], object]


def medians(works: dict[str, Work], rounds: int) -> dict[str, float]:
    """Median seconds of each. They take turns, so that a noisy moment hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            start = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(found) for name, found in times.items()}


def compare(title: str, works: dict[str, Work], rounds: int) -> None:
    """Print each time, and how many times the first one's it is."""
    times = medians(works, rounds)
    print(f"\n{title}")
    for name, seconds in times.items():
        print(f"  {name:<44}{seconds:8.3f} s {seconds / next(iter(times.values())):7.2f}×", flush=True)


def calling(folder: Path, *argv: str | Path) -> Work:
    """A command, run once beforehand to warm what it keeps."""
    sh(folder, *argv)
    return lambda: sh(folder, *argv)


def with_dvc(folder: Path) -> Path:
    sh(folder, PEERS / "dvc", "init")
    sh(folder, PEERS / "dvc", "stage", "add", "-n", "train", "-d", "train.sh", "-M", "metrics.json", "sh train.sh")
    commit(folder)
    return folder


def with_script(folder: Path, text: str) -> Path:
    (folder / "tracked.py").write_text(text)
    return folder


@cache
def sized(home: Path, claims: int) -> Path:
    return ledger(home / f"ledger{claims}", claims, 10)


def overhead(home: Path) -> None:
    for files in (0, 50_000):
        ours, theirs = with_claim(repository(home / f"ara{files}", files)), repository(home / f"datalad{files}", files)
        works = {
            "ara run": calling(ours, ARA, "run", "C"),
            "datalad run": calling(theirs, PEERS / "datalad", "run", "sh train.sh"),
        }
        if not files:
            python = PEERS / "python"
            works["Sacred (commits nothing)"] = calling(
                with_script(repository(home / "sacred"), SACRED), python, "tracked.py"
            )
            works["dvc exp run"] = calling(with_dvc(repository(home / "dvc")), PEERS / "dvc", "exp", "run", "--force")
            works["MLflow (commits nothing)"] = calling(
                with_script(repository(home / "mlflow"), MLFLOW), python, "tracked.py"
            )
        compare(f"One trivial run, recorded, in a repository with {files:,} other files", works, 9)


def many_trials(home: Path) -> None:
    ours, theirs = repository(home / "trials"), repository(home / "snakemake")
    for folder in (ours, theirs):
        (folder / "seeded.sh").write_text(SEEDED)
        commit(folder)
    (theirs / "Snakefile").write_text(SNAKEFILE)
    sh(ours, ARA, "init")
    options = ["--command", "sh seeded.sh {seed} {out}/metrics.json", "--seeds", f"0-{TRIALS - 1}"]
    sh(ours, ARA, "claim", "add", "C", "--statement", "It learns.", "--gate", "good=accuracy >= 0.8", *options)
    sh(ours, "git", "tag", "start")

    def from_the_start() -> None:
        # Each call finds the same empty ledger. Putting it back is timed with it, and takes a few hundredths.
        sh(ours, "git", "reset", "--hard", "start")
        shutil.rmtree(ours / ".git/ara", ignore_errors=True)
        sh(ours, ARA, "run", "C")

    from_the_start()
    snakemake = calling(theirs, PEERS / "snakemake", "--cores", "1", "--forceall", "--quiet", "all")
    compare(f"{TRIALS} trivial trials, one at a time", {"ara run, watched": from_the_start, "snakemake": snakemake}, 5)


def api(home: Path) -> None:
    folder = with_claim(repository(home / "api"))
    project = ara_cli.open(folder)
    calls: dict[str, Work] = {"run C": partial(project.run, "C"), "show C": partial(project.show, "C")}
    for command, call in (calls | {"status": project.status, "verify": project.verify}).items():
        call()
        works = {"from Python, once it is imported": call, "the command": calling(folder, ARA, *command.split())}
        compare(f"ara {command.split()[0]} in a small ledger", works, 5)


def status(home: Path) -> None:
    dvc = with_dvc(repository(home / "dvc100"))
    fill = "from dvc.repo import Repo\nfor _ in range(100): Repo('.').experiments.run(force=True)"
    sh(dvc, PEERS / "python", "-c", fill)
    for runs in (100, 10_000):
        ours, mlflow = sized(home, runs // 10), repository(home / f"mlflow{runs}")
        sh(mlflow, PEERS / "python", "-c", MLFLOW_FILL, str(runs))

        def cold(folder: Path = ours) -> None:
            shutil.rmtree(folder / ".git/ara/top/cache")
            sh(folder, ARA, "status")

        works = {"ara status": calling(ours, ARA, "status"), "ara status, first call after a clone": cold}
        works |= {"dvc exp show": calling(dvc, PEERS / "dvc", "exp", "show")} if runs == 100 else {}
        works |= {"mlflow.search_runs": calling(mlflow, PEERS / "python", "-c", MLFLOW_LIST)}
        compare(f"Listing {runs // 10:,} claims with {runs:,} runs", works, 5 if runs == 100 else 3)


def help_(home: Path) -> None:
    bare = calling(home, sys.executable, "-c", BARE_TYPER, "--help")
    compare("--help", {"a bare Typer app": bare, "ara": calling(home, ARA, "--help")}, 21)


def growth(home: Path) -> None:
    for command, rounds in (("run C", 5), ("show C0001", 5), ("report", 1), ("verify", 1)):
        works: dict[str, Work] = {
            f"{claims:,} claims, {claims * 10:,} runs": partial(sh, sized(home, claims), ARA, *command.split())
            for claims in (100, 1000)
        }
        compare(f"ara {command.split()[0]} at ten times the size", works, rounds)
    large = sized(home, 1000)

    def after_one_run(command: str) -> float:
        sh(large, ARA, "run", "C")
        return medians({command: partial(sh, large, ARA, command)}, 1)[command]

    print("\nAfter one more run, among 10,000")
    for command in ("status", "report"):
        print(f"  ara {command:<40}{statistics.median(after_one_run(command) for _ in range(3)):8.3f} s", flush=True)
    targets = {size: with_claim(repository(home / f"in{size}")) for size in (500, 5000)}
    for size in targets:
        standard_folder(home / f"import{size}", size)
    for command in ("import", "export"):
        works = {
            f"{size:,} claims and nodes": partial(sh, target, ARA, command, home / f"{command}{size}")
            for size, target in targets.items()
        }
        compare(f"ara {command} at ten times the size", works, 1)


def main() -> None:
    # pip compiled the peers. Under PYTHONDONTWRITEBYTECODE, an editable install would be compiled on every call.
    compileall.compile_dir(Path(__file__).parents[1] / "ara_cli", quiet=1)
    parts = {"overhead": overhead, "trials": many_trials, "status": status, "help": help_, "api": api, "growth": growth}
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "gitconfig")
        # A background repack would land in somebody's timing.
        config.write_text("[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
        os.environ.update(GIT_CONFIG_GLOBAL=str(config), DVC_NO_ANALYTICS="1", MLFLOW_DISABLE_TELEMETRY="true")
        os.environ.update(DVC_GLOBAL_CONFIG_DIR=scratch, DVC_SITE_CACHE_DIR=f"{scratch}/dvc-cache", DO_NOT_TRACK="true")
        Path(scratch, "config").write_text("[core]\ncheck_update = false\nanalytics = false\n")
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
