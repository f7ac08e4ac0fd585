"""Running one process so that neither it nor any child of it outlives the call. Standard library only."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

MARK = "ARA_TRIAL"  # in the environment of all that a trial starts, so that it can be found without its supervisor
_GRACE = 2.0  # seconds between SIGTERM and SIGKILL
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


class Exit(NamedTuple):
    status: int  # negative for a signal
    stopped: str  # `timed out` or `interrupted`, if it did not end by itself
    seconds: float
    peak_memory_mb: float


class Watch:
    """Wakes when a child ends, when this process is told to stop, or when the other end of `lifeline` is gone."""

    def __init__(self, lifeline: int | None) -> None:
        self.lifeline, self.stopped, self.signalled = lifeline, False, False
        self._signals, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake)
        for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda *_: None)

    def wait(self, seconds: float | None) -> None:
        watched = [self._signals] if self.stopped or self.lifeline is None else [self._signals, self.lifeline]
        for ready in select.select(watched, [], [], seconds and min(max(seconds, 0), 3600))[0]:
            self.signalled |= ready == self._signals and set(os.read(ready, 4096)) != {signal.SIGCHLD}
            self.stopped |= self.signalled or ready == self.lifeline


def run(
    argv: list[str],
    cwd: str,
    env: dict[str, str],
    output: tuple[IO[bytes], IO[bytes]],
    timeout: float | None,
    watch: Watch,
    started: Callable[[int], None],
) -> Exit:
    """Run to the end, to the timeout or until `watch` says stop; then end all that the process left behind."""
    began = time.monotonic()
    child = subprocess.Popen(
        argv,
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=output[0],
        stderr=output[1],
        start_new_session=True,
        preexec_fn=_adopt_orphans(),
    )
    try:
        started(child.pid)
        deadline, stopped = began + timeout if timeout else None, ""
        while (found := os.wait4(-1, os.WNOHANG))[0] != child.pid:
            if found[0]:  # an adopted orphan: a script that waits for its end would wait for ever on a zombie
                continue
            overdue = deadline is not None and time.monotonic() >= deadline
            if overdue and stopped:
                end_group(child.pid)
                deadline = None
            elif not stopped and (overdue or watch.stopped):
                stopped, deadline = "timed out" if overdue else "interrupted", time.monotonic() + _GRACE
                end_group(child.pid, signal.SIGTERM)
            watch.wait(deadline and deadline - time.monotonic())
        child.returncode, seconds = os.waitstatus_to_exitcode(found[1]), time.monotonic() - began
    finally:
        end_group(child.pid)
        _end_orphans()
    # Slurm, or a shutdown, signals the trial too, and a script that traps that may exit 0 with a half-trained result.
    time.sleep(0.2 if "SLURM_JOB_ID" in env else 0)
    watch.wait(0)
    stopped = stopped or ("interrupted" if watch.signalled else "")
    return Exit(child.returncode, stopped, seconds, found[2].ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def end_group(leader: int, how: int = signal.SIGKILL) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, how)


def end_marked(mark: str) -> None:
    """On Linux, kill each process that was started with this value of `MARK`, whatever its parent is by now."""
    wanted, deadline, found = os.fsencode(f"{MARK}={mark}"), time.monotonic() + _GRACE, True
    while found and time.monotonic() < deadline:  # one may fork while the others are killed
        found = False
        for pid, environment in _processes("environ"):
            if wanted in environment.split(b"\0"):
                found |= _kill(pid)


def _adopt_orphans() -> Callable[[], None] | None:
    """On Linux, inherit the children that leave the group, as torchrun's workers do.

    Returns what the child calls so as to die with this process.
    """
    if sys.platform != "linux":
        return None
    import ctypes

    prctl = ctypes.CDLL(None).prctl
    prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    return lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def _end_orphans() -> None:
    deadline = time.monotonic() + _GRACE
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
