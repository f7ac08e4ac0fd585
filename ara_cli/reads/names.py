"""The names of sources in a record.

train.py                  a file or a link, from the project's root
@treeheap/nn/codec.py     a file of a probe's own package
data/                     the names that a folder holds
data/**/*.png             all such tracked files under a folder, as one hash
data/**/                  the names that all the folders under it hold, as one hash
shards/* (all matches)    all that a glob of `run.sources` matches, as one hash
src/net.py (installed)    the copy of that file that was installed in the trial's environment
"""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

ALL_MATCHES = " (all matches)"
INSTALLED = " (installed)"
MANY = 200  # more files than this in one folder are kept as one hash

CODE = (
    ".py", ".pyx", ".ipynb", ".sh", ".bash", ".zsh", ".sbatch", ".slurm", ".mk", "Makefile", ".R", ".r", ".Rmd",
    ".qmd", ".jl", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".awk", ".sed", ".lua", ".m", ".do", ".c", ".cc",
    ".cpp", ".h", ".hpp", ".cu", ".cuh", ".f90", ".go", ".rs", ".java", ".scala", ".sql", ".stan", ".smk", ".nf",
    "Snakefile",
)  # fmt: skip
CONFIG = (".yaml", ".yml", ".toml", ".cfg", ".ini", ".gin", ".conf", ".json", ".jsonnet")

_VERY_MANY = 2000  # the same for code and for the root, where one hash would cover much that the trial never read
_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,9}")
_GROUP = re.compile(r"(?:(.*)/)?\*\*(?:/\*(\.\w+)|(/))?", re.DOTALL)


class Group(NamedTuple):
    """The files of one kind under a folder."""

    folder: str  # empty for the root
    kind: str  # as `kind_of` gives it

    @property
    def name(self) -> str:
        pattern = "**" + (f"/*{self.kind}" if self.kind.startswith(".") else self.kind)
        return f"{self.folder}/{pattern}" if self.folder else pattern


def group_named(name: str) -> Group | None:
    """The group that a source's name stands for, if it stands for one."""
    match = _GROUP.fullmatch(name)
    return Group(match[1] or "", match[2] or match[3] or "") if match else None


def kind_of(name: str) -> str:
    """A file's suffix, a slash for a folder's names, or empty where the name ends in no ordinary suffix."""
    if name.endswith("/"):
        return "/"
    suffix = name[name.rfind(".") :]
    return suffix if _SUFFIX.fullmatch(suffix) else ""


def fold(names: Iterable[str]) -> tuple[list[str], dict[Group, list[str]]]:
    """The names that stay single, and the groups that the others form. The deepest crowded folder is folded first."""
    levels: dict[int, dict[Group, list[str | Group]]] = {}
    for name in names:
        folder = name.rstrip("/").rpartition("/")[0]
        depth = folder.count("/") + 1 if folder else 0
        levels.setdefault(depth, {}).setdefault(Group(folder, kind_of(name)), []).append(name)

    singles: list[str] = []
    groups: dict[Group, list[str]] = {}
    for depth in range(max(levels, default=0), -1, -1):
        for group, entries in levels.get(depth, {}).items():
            limit = _VERY_MANY if depth == 0 or group.kind.endswith(CODE) else MANY
            if len(entries) > limit:
                members: list[str] = []
                for entry in entries:
                    members += [entry] if isinstance(entry, str) else groups.pop(entry)
                groups[group] = members
                entries = [group]
            if depth == 0:
                singles += [entry for entry in entries if isinstance(entry, str)]
            else:
                parent = Group(group.folder.rpartition("/")[0], group.kind)
                levels.setdefault(depth - 1, {}).setdefault(parent, []).extend(entries)
    return singles, groups


def published(path: str) -> str:
    """A path as a record spells it: the same under any locale, and valid text even if its bytes are no UTF-8."""
    if path.isascii() and "\\" not in path:
        return path
    return os.fsencode(path).replace(b"\\", b"\\x5c").decode(errors="backslashreplace")


def on_disk(name: str) -> str:
    """The reverse of `published`."""
    if name.isascii() and "\\" not in name:
        return name
    spelt = name.encode(errors="surrogateescape")
    return os.fsdecode(re.sub(rb"\\x([0-9a-f]{2})", lambda escape: bytes.fromhex(escape[1].decode()), spelt))


def is_within(path: str, folder: str) -> bool:
    """Whether a path is the folder or lies under it."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def folders_above(paths: Iterable[str]) -> set[str]:
    """Every folder that holds one of these paths, at any depth."""
    folders: set[str] = set()
    for path in paths:
        folder = path.rpartition("/")[0]
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders


def is_in_work_tree(source: str) -> bool:
    """Whether a source's name stands for the work tree's content, and not a probe's package or an installed copy."""
    return not source.startswith("@") and not source.endswith(INSTALLED)
