"""The folders that a command's environment puts on Python's import path, found without starting it."""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping

from ara_cli.filesystem.files import Files
from ara_cli.reads.packages import site_of


def environment_path(files: Files, root: str, program: str, env: Mapping[str, str]) -> list[str]:
    """The folders of `PYTHONPATH`, and those of the editable installs in the program's environment."""
    folders = [os.path.join(root, folder) for folder in env.get("PYTHONPATH", "").split(os.pathsep) if folder]
    for site in _sites(files, root, program, env):
        for name in files.names(site):
            if name.endswith(".pth") or (name.startswith("__editable__") and name.endswith(".py")):
                folders += _folders_in(name, files.read(f"{site}/{name}"))
    return list(dict.fromkeys(map(os.path.realpath, folders)))


def _sites(files: Files, root: str, program: str, env: Mapping[str, str]) -> list[str]:
    if program == sys.executable:
        return [folder for folder in sys.path if site_of(folder) == folder]
    if "/" in program:
        programs = [os.path.join(root, program)]
    else:  # a shell script or a Makefile will start whichever Python comes first
        programs = [shutil.which(name, path=env.get("PATH")) or "" for name in (program, "python3")]
    prefixes = [os.path.dirname(os.path.dirname(path)) for path in programs if path]
    if os.path.basename(program) == "uv":
        prefixes = [f"{root}/.venv"]
    return [site for prefix in dict.fromkeys(prefixes) for site in files.glob(prefix, "lib/python3*/site-packages")]


def _folders_in(name: str, content: bytes) -> Iterator[str]:
    text = os.fsdecode(content)
    if name.endswith(".pth"):
        yield from (line.rstrip() for line in text.splitlines() if line.startswith("/"))
        return
    mapping = re.search(r"(?m)^MAPPING\b.*", text)  # setuptools' finder maps each package to its folder
    yield from map(os.path.dirname, re.findall(r"'(/[^']*)'", mapping[0] if mapping else ""))
