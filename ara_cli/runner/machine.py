"""What can be known of this machine and of a command's Python without running the experiment's code."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ara_cli.schema.record import Machine

_DISTRIBUTIONS = {
    "sklearn": "scikit_learn", "skimage": "scikit_image", "yaml": "pyyaml", "pil": "pillow",
    "cv2": "opencv_python", "hydra": "hydra_core",
}  # fmt: skip


class Python(NamedTuple):
    version: str = ""
    sites: tuple[Path, ...] = ()  # its site-packages

    @property
    def editable_roots(self) -> list[str]:
        """The folders that its `.pth` files put on the import path."""
        files = (file for site in self.sites for file in sorted(site.glob("*.pth")))
        return [
            line for file in files for line in file.read_text(errors="replace").splitlines() if line.startswith("/")
        ]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def find_program(name: str, cwd: Path, env: Mapping[str, str]) -> str | None:
    """Where a command's first word leads, from the folder that it starts in."""
    folders = (str(cwd / folder) for folder in env.get("PATH", os.defpath).split(os.pathsep))
    return shutil.which(str(cwd / name) if "/" in name else name, path=os.pathsep.join(folders))


def own_python() -> Python:
    sites = tuple(Path(each) for each in sys.path if each.endswith(("site-packages", "dist-packages")))
    return Python(".".join(map(str, sys.version_info[:3])), sites)


def python_of(program: str | None) -> Python:
    """The Python that a program is, or that the environment of a program such as `torchrun` has."""
    if not program:
        return Python()
    prefix = Path(os.path.normpath(program)).parent.parent
    if (config := prefix / "pyvenv.cfg").is_file():
        version = re.search(r"(?m)^version(?:_info)? *= *(\d+\.\d+\.\d+)", config.read_text(errors="replace"))
        return Python(version[1] if version else "", tuple(prefix.glob("lib/python*/site-packages")))
    real = Path(program).resolve()
    if real == Path(sys.executable).resolve() and sys.prefix == sys.base_prefix:
        return own_python()
    if version := re.fullmatch(r"python(\d\.\d+)", real.name):
        return Python(version[1], tuple(real.parent.parent.glob(f"lib/{real.name}/site-packages")))
    return Python()


@cache
def gpus() -> dict[str, str]:
    """The visible NVIDIA GPUs: what CUDA_VISIBLE_DEVICES would call each, and its model."""
    listing = ""
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) != "" and shutil.which("nvidia-smi"):
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            listing = subprocess.run(
                ["nvidia-smi", "-L"], capture_output=True, text=True, timeout=10, check=True
            ).stdout
    found = re.findall(r"(?m)^GPU (\d+): (.*?) \(UUID: ([^)]*)", listing)
    if visible is None:
        return {index: model for index, model, _ in found}
    # CUDA stops at the first entry that is no device, and takes the start of a UUID for it.
    names = takewhile(re.compile(r"\d+|(GPU|MIG)-.+").fullmatch, visible.replace(" ", "").split(","))
    return {
        name: next((model for index, model, uuid in found if name == index or uuid.startswith(name)), "")
        for name in names
    }


def hardware(*, with_gpu: bool) -> dict[str, str]:
    """The part of a record's machine that differs between the nodes of a cluster."""
    system, models = os.uname(), filter(None, gpus().values() if with_gpu else ())
    return {"system": f"{system.sysname} {system.machine}", "cpu": _cpu(), "gpu": ", ".join(sorted(set(models)))}


def describe(python: Python, imported: Iterable[str], threads: int, parts: Mapping[str, str]) -> Machine:
    """The machine for a record: models and versions, and no name of a host, user or path. `parts` is `hardware`."""
    wanted = {_DISTRIBUTIONS.get(name.lower(), name.lower()) for name in imported}
    folders = (name for site in reversed(python.sites) if site.is_dir() for name in os.listdir(site))
    installed = (name.removesuffix(".dist-info").partition("-") for name in folders if name.endswith(".dist-info"))
    packages = {name.lower().replace("_", "-"): version for name, _, version in installed if name.lower() in wanted}
    return Machine(**parts, threads=threads, python=python.version, packages=dict(sorted(packages.items())))


def _cpu() -> str:
    with contextlib.suppress(OSError):
        if sys.platform == "darwin":
            asked = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.run(asked, capture_output=True, text=True, check=False).stdout.strip()
        with open("/proc/cpuinfo", errors="replace") as file:
            return next((line.partition(":")[2].strip() for line in file if line.startswith("model name")), "")
    return ""
