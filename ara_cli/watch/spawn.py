"""Starting a trial's first process. `subprocess` cannot: it waits for an `exec` that waits for the tracer."""

import contextlib
import errno
import os
import signal
import sys
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, NoReturn

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


class Command(NamedTuple):
    argv: list[str]
    cwd: str
    env: dict[str, str]
    stdout: int
    stderr: int


class Unavailable(Exception):
    """This watcher cannot start here. Nothing of the trial has run."""


class Child:
    """A new process, in a session of its own, that runs the command once it is released.

    On Linux it dies with this process, which also adopts the descendants that it abandons.
    """

    def __init__(self, command: Command, prepare: Callable[[], None] | None = None) -> None:
        """`prepare` is the last thing that the child calls before the command."""
        self._program = command.argv[0]
        _prctl()(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        candidates = _candidates(command)
        gate, self._gate = os.pipe()
        self._report, report = os.pipe()
        try:
            self.pid = os.fork()
            if self.pid == 0:
                _become(command, candidates, prepare, gate, report)
        finally:
            os.close(gate)
            os.close(report)

    def release(self) -> None:
        """Let it run the command."""
        with contextlib.suppress(BrokenPipeError):  # it has failed already, and `confirm` says why
            os.write(self._gate, b"!")

    def confirm(self) -> None:
        """Wait until the command runs. Raises OSError if it cannot, and Unavailable if `prepare` failed."""
        report = os.read(self._report, 16)
        self._close()
        if not report:
            return
        with contextlib.suppress(ChildProcessError):
            os.waitpid(self.pid, 0)
        if report == b"prepare":
            raise Unavailable
        raise OSError(int(report), os.strerror(int(report)), self._program)

    def abandon(self) -> None:
        """End it before it has run the command."""
        os.kill(self.pid, signal.SIGKILL)
        while os.WIFSTOPPED(os.waitpid(self.pid, 0)[1]):
            continue
        self._close()

    def _close(self) -> None:
        os.close(self._gate)
        os.close(self._report)


@cache
def _prctl() -> Callable[..., int]:
    if sys.platform != "linux":
        return lambda *_: 0
    import ctypes

    return ctypes.CDLL(None).prctl


def _candidates(command: Command) -> list[str]:
    """The files to try, in the order of the trial's own PATH."""
    program = command.argv[0]
    if "/" in program:
        return [program]
    paths = [os.path.join(folder, program) for folder in command.env.get("PATH", os.defpath).split(os.pathsep)]
    return [path for path in paths if os.access(os.path.join(command.cwd, path), os.F_OK)]


def _become(
    command: Command, candidates: list[str], prepare: Callable[[], None] | None, gate: int, report: int
) -> NoReturn:
    failure = b"%d" % errno.EINVAL
    try:
        _isolate(command, keep=(gate, report))
        if os.read(gate, 1):  # nothing comes if the supervisor has died
            failure = b"prepare"
            if prepare:
                prepare()
            failure = b"%d" % errno.EINVAL
            failure = b"%d" % _execute(command, candidates)
    except OSError as error:
        if failure != b"prepare":
            failure = b"%d" % (error.errno or errno.EINVAL)
    finally:
        try:
            os.write(report, failure)
        finally:
            os._exit(127)


def _isolate(command: Command, keep: tuple[int, int]) -> None:
    """Drop all that the trial must not inherit from its supervisor."""
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    os.setsid()
    _prctl()(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    os.dup2(command.stdout, 1)
    os.dup2(command.stderr, 2)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor in map(int, os.listdir("/dev/fd")):
        if descriptor > 2 and descriptor not in keep:
            with contextlib.suppress(OSError):  # the listing's own is closed already
                os.close(descriptor)
    os.chdir(command.cwd)


def _execute(command: Command, candidates: list[str]) -> int:
    """Become the first candidate that runs. Returns the error's number if none does."""
    failure = errno.ENOENT
    for path in candidates:
        try:
            os.execve(path, command.argv, command.env)
        except OSError as error:
            if failure == errno.ENOENT:
                failure = error.errno or failure
    return failure
