"""Ending the processes that a trial started, wherever they have gone. Standard library only."""

import contextlib
import os
import signal
import sys
import time
from collections.abc import Iterator
from pathlib import Path

MARK = "ARA_TRIAL"  # in the environment of all that a trial starts, so that it can be found without its supervisor
GRACE = 2.0  # seconds between SIGTERM and SIGKILL


def end_group(leader: int, how: int = signal.SIGKILL) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, how)


def end_marked(mark: str) -> None:
    """On Linux, kill each process that was started with this value of `MARK`, whatever its parent is by now."""
    wanted = os.fsencode(f"{MARK}={mark}")
    deadline = time.monotonic() + GRACE
    found = True
    while found and time.monotonic() < deadline:  # one may fork while the others are killed
        found = False
        for pid, environment in _processes("environ"):
            if wanted in environment.split(b"\0"):
                found |= _kill(pid)


def end_orphans() -> None:
    """Kill and reap every child. On Linux those include the ones that left the group, as torchrun's workers do."""
    deadline = time.monotonic() + GRACE
    with contextlib.suppress(ChildProcessError):
        while time.monotonic() < deadline:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            for pid, stat in _processes("stat"):
                if stat.rpartition(b")")[2].split()[1:2] == [b"%d" % os.getpid()]:
                    _kill(pid)
            time.sleep(0.005)


def _processes(fact: str) -> Iterator[tuple[int, bytes]]:
    """Each process with one of its files in /proc. Any of them may end while this reads."""
    for pid in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else ()):
        with contextlib.suppress(OSError):
            yield int(pid), Path("/proc", pid, fact).read_bytes()


def _kill(pid: int) -> bool:
    with contextlib.suppress(OSError):
        os.kill(pid, signal.SIGKILL)
        return True
    return False
