"""Starting a trial's supervisor, and tidying up after one that was killed."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from ara_cli.runner.job import STARTED
from ara_cli.runner.process import end_group, end_marked

# -I -S: neither the user's PYTHONPATH nor site-packages, which keeps it quick and out of the experiment's way.
_SUPERVISOR = (
    "import os, sys; sys.path.append(sys.argv[1]); from ara_cli.runner.supervisor import supervise; "
    "supervise(sys.argv[2], 0); os._exit(0)"
)


def start_supervisor(
    folder: Path, lifeline: int, env: Mapping[str, str], locks: Sequence[int]
) -> "subprocess.Popen[bytes]":
    """It ends its trial when the other end of the pipe `lifeline` closes, and holds `locks` until then."""
    return subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _SUPERVISOR, Path(__file__).parents[2], folder],
        env={**os.environ, **env},
        stdin=lifeline,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        pass_fds=locks,
        start_new_session=True,
    )


def reap(folder: Path, supervisor: "subprocess.Popen[bytes]") -> str:
    """Wait for a supervisor. If it failed, end what is left of its trial, and return a sentence on it."""
    said, _ = supervisor.communicate()
    if not supervisor.returncode:
        return ""
    with contextlib.suppress(OSError):
        end_group(int((folder / STARTED).read_bytes()))
    end_marked(str(folder))
    why = said.decode(errors="replace").splitlines()[-1] if said else "its supervisor was killed"
    return f"A trial's result could not be saved: {why}"
