"""What a trial ran on: models and versions, and no name of a host, user or path. Standard library only."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from ara_cli.runner import gpus as nvidia

_PYTHON_NAME = re.compile(r"(python|pypy)[\d.]*t?")


def cores() -> int:
    """How many processors this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def gpus() -> list[str]:
    """The visible GPUs, as `run_here` takes them."""
    return nvidia.device_names(os.environ)


def find_program(name: str, cwd: Path, env: Mapping[str, str]) -> str | None:
    """Where a command's first word leads, from the folder that it starts in."""
    folders = (os.path.join(cwd, folder) for folder in env.get("PATH", os.defpath).split(os.pathsep))
    return shutil.which(os.path.join(cwd, name) if "/" in name else name, path=os.pathsep.join(folders))


def hardware_name(machine: Mapping[str, str]) -> str:
    """What `Trial.hardware` says of a machine. Some arm64 kernels name no processor, so the system stands in."""
    return ", ".join(filter(None, [machine["cpu"] or machine["system"], machine["gpu"]]))


class Node:
    """The machine that a supervisor is on. Each thing is looked up once, however many trials ask."""

    def __init__(self) -> None:
        self._versions: dict[str, str] = {}
        self._interpreters: dict[str, str | None] = {}

    def describe(self, programs: Iterable[str], cwd: str, env: Mapping[str, str]) -> dict[str, str]:
        """The system, cpu, gpu and python of a trial that ran these programs in this environment."""
        system = os.uname()
        cards = [] if env.get(nvidia.VISIBLE) == "" else self._cards
        return {
            "system": f"{system.sysname} {system.machine}",
            "cpu": self._cpu,
            "gpu": ", ".join(nvidia.visible_models(cards, env)),
            "python": ", ".join(self._python_versions(list(programs), cwd, env)),
        }

    @cached_property
    def _cards(self) -> list[nvidia.Card]:
        return nvidia.list_cards()

    @cached_property
    def _cpu(self) -> str:
        with contextlib.suppress(OSError):
            if sys.platform == "darwin":
                question = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
                return subprocess.run(question, capture_output=True, text=True, check=False).stdout.strip()
            with open("/proc/cpuinfo", errors="replace") as file:
                return next((line.partition(":")[2].strip() for line in file if line.startswith("model name")), "")
        return ""

    def _python_versions(self, programs: list[str], cwd: str, env: Mapping[str, str]) -> list[str]:
        """Of the Pythons among the programs; if there is none, of those that scripts such as `torchrun` name."""
        pythons = [program for program in programs if _is_python(program)]
        if not pythons:
            for program in set(programs) - self._interpreters.keys():
                self._interpreters[program] = _python_of_script(program, cwd, env)
            pythons = [python for python in map(self._interpreters.get, programs) if python]
        for python in set(pythons) - self._versions.keys():
            self._versions[python] = _ask_version(python, cwd, env)
        return sorted({self._versions[python] for python in pythons} - {""})


def _is_python(program: str) -> bool:
    return bool(_PYTHON_NAME.fullmatch(os.path.basename(program)))


def _python_of_script(program: str, cwd: str, env: Mapping[str, str]) -> str | None:
    """The Python in a program's `#!` line, if it has one."""
    try:
        with open(program, "rb") as file:
            line = os.fsdecode(file.readline(512))
    except OSError:
        return None
    pythons = [word for word in line[2:].split() if _is_python(word)] if line.startswith("#!") else []
    return find_program(pythons[0], Path(cwd), env) if pythons else None


def _ask_version(python: str, cwd: str, env: Mapping[str, str]) -> str:
    """`-V` answers before Python imports anything, so none of the experiment's code runs."""
    try:
        answer = subprocess.run(
            [python, "-V"], cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=10, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    version = re.match(rb"Python (\d+\.\d+\.\d+)", answer.stdout + answer.stderr)
    return version[1].decode() if version else ""
