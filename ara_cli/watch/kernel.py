"""The kernel watcher: it traces a trial's whole process tree, which a seccomp filter stops at each call on a path."""

import os
import signal
import sys
import time
from collections.abc import Callable
from functools import cache

from ara_cli.watch import programs, ptrace, seccomp
from ara_cli.watch.calls import Calls
from ara_cli.watch.observation import EXECUTED, READ, TOOL_ONLY, FirstUse, Observation
from ara_cli.watch.spawn import Child, Command, Unavailable
from ara_cli.watch.syscalls import ARCHITECTURES
from ara_cli.watch.uses import Uses
from ara_cli.watch.watcher import End, Watcher

_TURN_SECONDS = 0.02  # how long `serve` may keep the supervisor from its timeout and its lifeline
_SWITCH_SECONDS = 15e-6  # what a stop costs beyond the time spent here: two switches between processes
_AWAKE_SECONDS = 200e-6
_STOP_SIGNALS = (signal.SIGSTOP, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU)
_AT_CALL = ptrace.EVENT_SECCOMP << 16 | signal.SIGTRAP << 8 | 0x7F  # the wait status of a stop by the filter
_CHILD_SIGNAL = (signal.SIGCHLD,)


class KernelWatcher(Watcher):
    """Sees every language, on Linux 5.3 and later."""

    def __init__(self, on_first_use: FirstUse | None) -> None:
        machine = os.uname().machine
        if sys.platform != "linux" or machine not in ARCHITECTURES or sys.maxsize < 2**32 or not _proc_is_ours():
            raise Unavailable
        self._install_filter = _installer(machine)
        self._ptrace = ptrace.Ptrace()
        self._calls = Calls(self._ptrace, ARCHITECTURES[machine])
        self._uses = Uses(on_first_use)
        self._tool_uses = Uses()  # apart, so that a file that git or uv put in place still counts once it is read
        self._threads: set[int] = set()
        self._helpers: set[int] = set()  # the threads of git and of uv's builds, with their descendants
        self._uv: set[int] = set()
        self._running = False  # the command has been executed
        self._branched = False  # a second thread or process has been started
        self._end: End | None = None
        self._held_seconds = 0.0
        self._has_own_core = False
        self._load_known_until = 0.0

    def start(self, command: Command) -> None:
        child = Child(command, self._install_filter)
        self.pid = child.pid
        self._threads.add(child.pid)
        try:
            self._ptrace.seize(child.pid)
            child.release()
            self._serve_until(lambda: self._running, None)
        except (OSError, Unavailable):
            child.abandon()
            raise Unavailable from None
        child.confirm()

    def serve(self) -> End | None:
        self._serve_until(lambda: False, time.monotonic() + _TURN_SECONDS)
        return self._end

    def finish(self) -> Observation:
        uses = self._uses.finish()
        for path, flags in self._tool_uses.finish().items():
            uses.setdefault(path, flags | TOOL_ONLY)
        signatures = self._uses.signatures
        for path, signature in self._tool_uses.signatures.items():
            if uses[path] & TOOL_ONLY:
                signatures[path] = signature
        calls = self._calls
        absent = sorted(self._uses.absent)
        return Observation("kernel", uses, signatures, self._held_seconds, calls.handed_off, calls.privileged, absent)

    def _serve_until(self, done: Callable[[], bool], deadline: float | None) -> None:
        """Serve stops until `done`, the deadline, or the end of the first process."""
        # Waiting for a blocked signal costs far less than having a handler wake `select`.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _CHILD_SIGNAL)
        try:
            while self._end is None and not done():
                if not (self._serve_waiting() or self._serve_imminent()):
                    if signal.sigtimedwait(_CHILD_SIGNAL, _TURN_SECONDS) is None and deadline:
                        return
                elif deadline and time.monotonic() > deadline:
                    signal.raise_signal(signal.SIGCHLD)  # more may be waiting, so ask for another turn
                    return
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _serve_imminent(self) -> bool:
        """Stay awake a moment for the next stop. They come in bursts, and waking a core is most of what one costs."""
        now = time.monotonic()
        if now > self._load_known_until:
            self._has_own_core, self._load_known_until = _no_thread_waits_for_a_core(), now + _TURN_SECONDS
        while self._has_own_core and time.monotonic() < now + _AWAKE_SECONDS:
            if self._serve_waiting():
                return True
        return False

    def _serve_waiting(self) -> bool:
        """Serve each thread that is waiting. Returns whether there was one."""
        event = self._ptrace.next_event()
        if event is None:
            return False
        began = time.monotonic()
        events = [event]
        # The kernel always names the same thread first, so a busy one would starve the rest if it were resumed at once.
        while self._branched and (event := self._ptrace.next_event()):
            events.append(event)
        for pid, status, peak_kib in events:
            if os.WIFSTOPPED(status):
                how, signal_number = self._stopped(pid, status)
                self._held_seconds += time.monotonic() - began + _SWITCH_SECONDS
                self._ptrace.resume(pid, how, signal_number)
                began = time.monotonic()
            else:
                self._forget(pid)
                if pid == self.pid:
                    self._end = End(os.waitstatus_to_exitcode(status), peak_kib / 1024)
        return True

    def _stopped(self, pid: int, status: int) -> tuple[int, int]:
        """Note why a thread has stopped. Returns how to resume it, and the signal to give it."""
        try:
            if status == _AT_CALL:
                by_helper = pid in self._helpers
                uses = self._tool_uses if by_helper or pid in self._uv else self._uses
                reshapes = self._calls.note(pid, uses, by_helper)
                return ptrace.CONTINUE_TO_RETURN if reshapes else ptrace.CONTINUE, 0
            return self._stopped_otherwise(pid, status >> 16, os.WSTOPSIG(status))
        except ProcessLookupError:
            pass  # it was killed
        except Exception as error:  # whatever went wrong here, the trial must go on
            if not self._running and isinstance(error, OSError):
                raise Unavailable from error
            self._calls.handed_off = True
        return ptrace.CONTINUE, 0

    def _stopped_otherwise(self, pid: int, event: int, signal_number: int) -> tuple[int, int]:
        if event == ptrace.EVENT_STOP:
            if pid not in self._threads:
                self._begun(pid)
            if signal_number in _STOP_SIGNALS:
                return ptrace.LISTEN, 0  # it stays stopped until SIGCONT, as it would untraced
        elif event == ptrace.EVENT_EXEC:
            self._executed(pid)
        elif signal_number == ptrace.RETURN_TRAP:
            self._uses.resolver.forget()
            self._tool_uses.resolver.forget()
            self._calls.working_folders.clear()
        elif event == 0:
            return ptrace.CONTINUE, signal_number
        else:
            self._branched = True
        return ptrace.CONTINUE, 0

    def _begun(self, pid: int) -> None:
        """A new thread works for whatever its maker works for."""
        self._threads.add(pid)
        if not self._helpers and not self._uv:
            return
        maker = _maker(pid)
        for tool in (self._helpers, self._uv):
            if maker in tool:
                tool.add(pid)

    def _executed(self, pid: int) -> None:
        self._running = True
        former = self._ptrace.former_id(pid)
        if former != pid:
            self._forget(former)
            self._calls.working_folders.clear()
        started_by_uv = pid in self._uv
        self._uv.discard(pid)
        try:
            program = os.readlink(f"/proc/{pid}/exe")
        except FileNotFoundError:  # it was killed
            return
        if programs.is_git(program) or (started_by_uv and programs.is_uv_build(_spelled_program(pid))):
            self._helpers.add(pid)
        elif programs.is_uv(program):
            self._uv.add(pid)
        elif pid not in self._helpers:
            self._uses.use(program, READ | EXECUTED)  # the kernel opens a script's interpreter with no call

    def _forget(self, pid: int) -> None:
        for threads in (self._threads, self._helpers, self._uv):
            threads.discard(pid)
        self._calls.working_folders.pop(pid, None)


@cache
def _installer(machine: str) -> Callable[[], None]:
    return seccomp.installer(ARCHITECTURES[machine])


def _proc_is_ours() -> bool:
    """Whether /proc is there and numbers processes as this one does. In some sandboxes it is the host's."""
    return os.path.realpath("/proc/self") == f"/proc/{os.getpid()}"


def _no_thread_waits_for_a_core() -> bool:
    """Whether the threads that can run now, this one among them, are no more than the cores that it may use."""
    try:
        with open("/proc/loadavg", "rb") as file:
            runnable = int(file.read().split()[3].partition(b"/")[0])
    except (OSError, ValueError, IndexError):  # a sandbox may hide or fake it
        return False
    return max(runnable, 2) <= len(os.sched_getaffinity(0))


def _spelled_program(pid: int) -> str:
    """The first word of a process's command, in which links are not resolved."""
    with open(f"/proc/{pid}/cmdline", "rb") as file:
        return os.fsdecode(file.read().partition(b"\0")[0])


def _maker(pid: int) -> int:
    """The process that a thread belongs to, or the parent of a process; 0 if it is gone."""
    try:
        with open(f"/proc/{pid}/status", "rb") as file:
            fields = dict(line.split(b":", 1) for line in file)
    except OSError:
        return 0
    process = int(fields[b"Tgid"])
    return int(fields[b"PPid"]) if process == pid else process
