"""Where a trial keeps its checkpoints, so that the same trial goes on from them if this one is killed."""

from __future__ import annotations

import hashlib
import json
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch


@contextmanager
def checkpoint_folder(cache: Path, device: torch.device, facts: object) -> Iterator[Path]:
    """A folder that only the same code, on the same kind of machine and with the same `facts` (JSON), gets again.

    It is deleted when the block ends well, so a replication trains anew.
    """
    processor = torch.cuda.get_device_name(device) if device.type == "cuda" else torch.backends.cpu.get_cpu_capability()
    identity = [_running_code(), torch.__version__, processor, torch.get_num_threads(), facts]
    folder = cache / "checkpoints" / hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def _running_code() -> dict[str, str]:
    """The SHA-256 of each imported module that is TreeHeap's or the user's: whatever is not a library's."""
    libraries = tuple(sysconfig.get_path(name) for name in ("stdlib", "platstdlib"))
    digests = {}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")  # plain getattr would make a lazy module load
        if not file or not Path(file).is_file():
            continue
        is_library = file.startswith(libraries) or "site-packages" in Path(file).parts
        if name == "__main__" or name.startswith("treeheap") or not is_library:
            digests[name] = hashlib.sha256(Path(file).read_bytes()).hexdigest()
    return digests
