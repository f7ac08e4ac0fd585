"""Running one process so that neither it nor any child of it outlives the call. Standard library only."""

import contextlib
import os
import select
import signal
import time
from collections.abc import Callable, Sequence
from typing import IO, NamedTuple

from ara_cli.runner.killing import GRACE, end_group, end_orphans
from ara_cli.watch.kernel import KernelWatcher
from ara_cli.watch.observation import FirstUse, Mode, Observation
from ara_cli.watch.python import PythonWatcher
from ara_cli.watch.spawn import Command, Unavailable
from ara_cli.watch.watcher import End, Watcher

_WATCHERS: dict[Mode, list[Callable[[FirstUse | None], Watcher]]] = {
    "auto": [KernelWatcher, PythonWatcher],
    "python": [PythonWatcher],
    "none": [],
}


class Exit(NamedTuple):
    status: int  # negative for a signal
    stopped: str  # `timed out` or `interrupted`, if it did not end by itself
    seconds: float
    peak_memory_mb: float
    observation: Observation


class Watch:
    """Wakes when a child ends, when this process is told to stop, or when the other end of `lifeline` is gone."""

    def __init__(self, lifeline: int | None) -> None:
        self.lifeline = lifeline
        self.stopped = False
        self.signalled = False  # it was stopped by a signal, and not by the lifeline
        self._signals, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake)
        for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda *_: None)

    def wait(self, seconds: float | None, also: Sequence[int] = ()) -> None:
        """Sleep until one of those happens, the time is up, or one of the files in `also` can be read."""
        descriptors = [self._signals, *also]
        if self.lifeline is not None and not self.stopped:
            descriptors.append(self.lifeline)
        if seconds is not None:
            seconds = min(max(seconds, 0), 3600)
        ready, _, _ = select.select(descriptors, [], [], seconds)
        if self._signals in ready and set(os.read(self._signals, 4096)) != {signal.SIGCHLD}:
            self.signalled = True
        if self.signalled or self.lifeline in ready:
            self.stopped = True


def run(
    argv: list[str],
    cwd: str,
    env: dict[str, str],
    output: tuple[IO[bytes], IO[bytes]],
    timeout: float | None,
    stop: Watch,
    started: Callable[[int], None],
    watch: Mode = "none",
    on_first_use: FirstUse | None = None,
) -> Exit:
    """Run to the end, to the timeout or until `stop` says so; then end all that the process left behind.

    `on_first_use` is given each path, with its flags, while the trial waits to use it for the first time.
    Every child of the calling process is taken for the trial's, so it must keep none of its own.
    Raises OSError if the command cannot be started.
    """
    began = time.monotonic()
    watcher = _start(Command(argv, cwd, env, output[0].fileno(), output[1].fileno()), watch, on_first_use)
    try:
        started(watcher.pid)
        end, stopped = _wait(watcher, began + timeout if timeout else None, stop)
        seconds = time.monotonic() - began
    finally:
        end_group(watcher.pid)
        end_orphans()
        observation = watcher.finish()
    # Slurm, or a shutdown, signals the trial too, and a script that traps that may exit 0 with a half-trained result.
    if "SLURM_JOB_ID" in env:
        time.sleep(0.2)
    stop.wait(0)
    if stop.signalled and not stopped:
        stopped = "interrupted"
    return Exit(end.status, stopped, seconds, end.peak_memory_mb, observation)


def _start(command: Command, watch: Mode, on_first_use: FirstUse | None) -> Watcher:
    """Start the command under the best watcher that is allowed and works here."""
    for kind in _WATCHERS[watch]:
        with contextlib.suppress(Unavailable):
            watcher = kind(on_first_use)
            watcher.start(command)
            return watcher
    unwatched = Watcher()
    unwatched.start(command)
    return unwatched


def _wait(watcher: Watcher, deadline: float | None, stop: Watch) -> tuple[End, str]:
    """How the first process ended, and why it was stopped, if it was."""
    stopped = ""
    while True:
        end = watcher.serve()
        if end:
            return end, stopped
        overdue = deadline is not None and time.monotonic() >= deadline
        if overdue and stopped:
            end_group(watcher.pid)
            deadline = None
        elif not stopped and (overdue or stop.stopped):
            stopped = "timed out" if overdue else "interrupted"
            deadline = time.monotonic() + GRACE
            end_group(watcher.pid, signal.SIGTERM)
        stop.wait(None if deadline is None else deadline - time.monotonic(), watcher.descriptors())
