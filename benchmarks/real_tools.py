"""Whether real tools go stale when they should, and only then. It prints the table in docs/watching.md.

    python benchmarks/real_tools.py install FOLDER       # once; needs the network, micromamba and about 3 GB
    python benchmarks/real_tools.py check FOLDER [--only NAME] [--watch auto|python] [--keep FOLDER]

The check is offline, and also needs make, cmake, cc, node, npm and git-lfs. It exits with status 1 if the kernel
watcher misses a change, or if either watcher raises a false alarm.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import yaml
from real_tools_projects import PROJECTS, Project

ARA = Path(sys.executable).with_name("ara")
PACKAGES = "torch==2.13.0 transformers datasets accelerate pandas pyarrow lightning hydra-core mlflow wandb"
PACKAGES += " papermill ipykernel uv pytest"
OLD_LINTERS, NEW_LINTERS = {"RUFF": "0.6.9", "PYFLAKES": "3.3.2"}, {"RUFF": "0.7.4", "PYFLAKES": "3.4.0"}
OFFLINE = {
    "HF_HUB_OFFLINE": "1",
    "WANDB_MODE": "offline",
    "WANDB_ERROR_REPORTING": "false",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "1",
    "UV_OFFLINE": "1",
    "UV_NO_INDEX": "1",
    "npm_config_offline": "true",
    "npm_config_audit": "false",
    "npm_config_update_notifier": "false",
}
UNRELATED_WORK = "echo $RANDOM >> README.md; echo x=$RANDOM > other_$RANDOM.py; mkdir -p docs; date > docs/$RANDOM.txt"


class Outcome(NamedTuple):
    status: str  # after the first run, with its qualifiers
    false_alarms: list[str]  # the harmless steps that changed the status
    missed: list[str]  # the changes that did not make the claim stale

    def cell(self) -> str:
        parts = [f"`{self.status}`"]
        if self.false_alarms:
            parts.append("false alarm after " + ", ".join(self.false_alarms))
        if self.missed:
            parts.append("misses " + ", ".join(self.missed))
        return "; ".join(parts)


class Scratch:
    """A project in a new repository, with a home folder of its own."""

    def __init__(self, folder: Path, tools: Path) -> None:
        self.root = folder / "project"
        for name in ("project", "home", "tmp"):
            (folder / name).mkdir(parents=True)
        self.env = OFFLINE | {
            "PATH": f"{tools}/venv/bin{os.pathsep}{os.environ['PATH']}",
            "HOME": str(folder / "home"),
            "TMPDIR": str(folder / "tmp"),
            "LANG": "C.UTF-8",
            "OMP_NUM_THREADS": "1",
            "TOOLS": str(tools),
            "UV_FIND_LINKS": str(tools / "wheels"),
            "MAMBA_ROOT_PREFIX": str(tools / "mamba"),
        }
        self.shell("git config --global user.name Test; git config --global user.email test@example.com; git init")

    def shell(self, line: str, **env: str) -> str:
        done = subprocess.run(["bash", "-ec", line], cwd=self.root, env=self.env | env, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{line}\n{done.stdout}{done.stderr}")
        return done.stdout

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def status_after(self, line: str, **env: str) -> str:
        """Do something, commit it, and return the claim's status with its qualifiers."""
        self.shell(f"{line.strip()}\ngit add -A; git commit --allow-empty -m Work", **env)
        (claim,) = json.loads(self.shell(f"{ARA} status --json"))["claims"]
        return " ".join([claim["status"], *(word for word in claim["qualifiers"] if word != "single seed")])


def check(project: Project, watch: str, scratch: Scratch) -> Outcome:
    run = {"command": project.command, "metrics": "stdout", "watch": watch, "timeout": 600}
    claim = {"id": "C1", "statement": "It runs.", "run": run, "gates": {"runs": "score > 0"}}
    files = {
        ".gitignore": "\n".join(["__pycache__/", *project.ignored.split(), ""]),
        "claims/C1.yaml": yaml.dump(claim),
    }
    for name, text in (files | project.files).items():
        scratch.write(name, text)
    scratch.shell(project.setup)
    scratch.status_after(project.linter, **OLD_LINTERS)
    if project.warm:
        scratch.shell(project.command)
    status = scratch.status_after(f"{ARA} run C1")

    harmless = {
        "unrelated work": UNRELATED_WORK,
        "a second run": f"{ARA} run C1",
        "more unrelated work": UNRELATED_WORK,
        "a linter's upgrade": project.linter,
    }
    false_alarms = [name for name, line in harmless.items() if scratch.status_after(line, **NEW_LINTERS) != status]

    missed = []
    for number, (name, line) in enumerate(project.changes.items()):
        # A run comes between two changes, so that the first cannot be taken for the second.
        if number and scratch.status_after(f"{ARA} run C1") != status:
            false_alarms.append(f"the run before the change of {name}")
        if not scratch.status_after(line).startswith("stale"):
            missed.append(name)
    return Outcome(status, false_alarms, missed)


def install(tools: Path) -> None:
    """Fetch all that the check uses, so that it can run offline."""
    pip = [tools / "venv/bin/python", "-m", "pip", "--quiet"]
    subprocess.run([sys.executable, "-m", "venv", tools / "venv"], check=True)
    subprocess.run([*pip, "install", *PACKAGES.split()], check=True)
    for linters, six in ((OLD_LINTERS, "1.16.0"), (NEW_LINTERS, "1.17.0")):
        wheels = [f"ruff=={linters['RUFF']}", f"six=={six}", "setuptools"]
        subprocess.run([*pip, "download", "--dest", tools / "wheels", *wheels], check=True)
        packages = ["python=3.12", f"six={six}", f"pyflakes={linters['PYFLAKES']}"]
        create = ["micromamba", "create", "-qy", "-r", tools / "mamba", "-n", six, "-c", "conda-forge", *packages]
        subprocess.run(create, check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["install", "check"])
    parser.add_argument("tools", type=lambda text: Path(text).resolve())
    parser.add_argument("--only", action="append", help="a part of a tool's name")
    parser.add_argument("--watch", choices=["auto", "python"])
    parser.add_argument("--keep", type=Path, help="leave the projects in this folder")
    options = parser.parse_args()
    if options.action == "install":
        install(options.tools)
        return 0

    failed = False
    print("| Tool | Changed | Kernel watcher | Python watcher |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as temporary:
        for number, (name, project) in enumerate(PROJECTS.items()):
            if options.only and not any(part in name for part in options.only):
                continue
            cells = []
            for watch in [options.watch] if options.watch else ["auto", "python"]:
                scratch = Scratch(Path(options.keep or temporary, f"{number}-{watch}").resolve(), options.tools)
                outcome = check(project, watch, scratch)
                cells.append(outcome.cell())
                failed |= bool(outcome.false_alarms) or (watch == "auto" and outcome != ("supported", [], []))
            print(f"| {name} | {', '.join(project.changes)} | {' | '.join(cells)} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
