"""Python's compiled files, which it reads in place of their sources."""

import contextlib
import os
from collections.abc import Iterable

from ara_cli.filesystem import disk


def source_of(compiled: str, prefix: str | None) -> str | None:
    """The source of a `.pyc` in a cache folder; None for one that stands alone. `prefix` is PYTHONPYCACHEPREFIX."""
    folder, _, name = compiled.rpartition("/")
    source = name.partition(".")[0] + ".py"
    if folder.endswith("/__pycache__"):
        return f"{folder.removesuffix('/__pycache__')}/{source}"
    if prefix and folder.startswith(f"{prefix}/"):
        return f"{folder[len(prefix) :]}/{source}"
    return None


def drop_outdated(folders: Iterable[str], prefix: str | None) -> None:
    """Remove each `.pyc` that is older than its source's last change.

    Python trusts one whose source has the same size and second, and would then run code that the record does not name.
    """
    for folder in folders:
        cache = f"{prefix}{folder}" if prefix else f"{folder}/__pycache__"
        with contextlib.suppress(OSError):
            for name in os.listdir(cache):
                source = f"{folder}/{name.partition('.')[0]}.py"
                if name.endswith(".pyc") and _changed_at(f"{cache}/{name}") <= _changed_at(source):
                    with contextlib.suppress(OSError):
                        os.unlink(f"{cache}/{name}")


def _changed_at(path: str) -> int:
    return disk.changed_at(disk.signature(path))
