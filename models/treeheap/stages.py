"""Where training is kept in the cache: finished stages for any trial, and checkpoints for one that gets killed."""

from __future__ import annotations

import hashlib
import json
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from ara_cli import probe
from treeheap import checkpoints


def _digest(paths: list[Path]) -> str:
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in paths)).hexdigest()


# Read on import, so that it is the code that runs. The probes are left out, as a stage is shared between them.
_PACKAGE = Path(__file__).parent
SOURCES = _digest(sorted(path for path in _PACKAGE.rglob("[!.]*.py") if path.parent != _PACKAGE / "probes"))


def content_key(device: torch.device, *facts: object) -> str:
    """A name for what this code makes of `facts`, which are JSON, on this kind of machine."""
    processor = torch.cuda.get_device_name(device) if device.type == "cuda" else torch.backends.cpu.get_cpu_capability()
    machine = [torch.__version__, processor, torch.get_num_threads()]
    return hashlib.sha256(json.dumps([SOURCES, machine, facts], sort_keys=True).encode()).hexdigest()


def cached(cache: Path, key: str, stage: str, make: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """The tensors and plain data that `make` gives, made only if no trial has stored them under `key`."""
    path = cache / "stages" / f"{key}.pt"
    content = checkpoints.read(path)
    if content is None:
        checkpoints.write(path, content := make())
    else:
        probe.note(f"The stage {stage} was reused from the cache.")
    return content


@contextmanager
def resumable(cache: Path, key: str) -> Iterator[Path]:
    """A folder for the running probe's checkpoints. It goes when the block ends well, so a replication trains anew."""
    script = getattr(sys.modules["__main__"], "__file__", None)
    code = [*filter(None, [script]), *sorted(_PACKAGE.glob("probes/[!.]*.py"))]
    folder = cache / "checkpoints" / f"{key[:32]}-{_digest([*map(Path, code)])[:16]}"
    yield folder
    shutil.rmtree(folder, ignore_errors=True)
