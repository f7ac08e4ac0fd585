"""The few calls of Linux that a tracer needs. They run at every stop, so their buffers are made once."""

import ctypes
import errno
import os
import struct
import sys

CONTINUE, CONTINUE_TO_RETURN, LISTEN = 7, 24, 0x4208
EVENT_EXEC, EVENT_SECCOMP, EVENT_STOP = 4, 7, 128
RETURN_TRAP = 0x85  # the signal that is reported for a stop at the return from a call

_GET_EVENT_MESSAGE, _SEIZE, _GET_SYSCALL_INFO = 0x4201, 0x4206, 0x420E
# Mark returns from calls; follow fork, vfork and clone; stop at exec and for seccomp; kill all if the tracer dies.
_OPTIONS = 0x1 | 0x2 | 0x4 | 0x8 | 0x10 | 0x80 | 0x100000
_WAIT_FLAGS = os.WNOHANG | 0x40000000  # __WALL: threads too
_INFO_SIZE, _PAGE = 88, 4096
_CALL = struct.Struct("4xI16xQ6Q")  # from `struct ptrace_syscall_info`
_ENCODING = sys.getfilesystemencoding()

Call = tuple[int, ...]  # the architecture, the call's number and its six arguments


class Ptrace:
    """A `pid` here is the id of one thread. It can be killed at any moment, which raises ProcessLookupError."""

    def __init__(self) -> None:
        libc = ctypes.PyDLL(None, use_errno=True)  # none of these calls blocks, so the interpreter's lock is kept
        self._ptrace, self._wait4, self._read = libc.ptrace, libc.wait4, libc.process_vm_readv
        self._info = ctypes.create_string_buffer(_INFO_SIZE)
        self._status = (ctypes.c_int * 1)()
        self._usage = (ctypes.c_long * 18)()
        self._page = ctypes.create_string_buffer(_PAGE + 1)
        self._local = (ctypes.c_size_t * 2)(ctypes.addressof(self._page), _PAGE)
        self._remote = (ctypes.c_size_t * 2)()

    def seize(self, pid: int) -> None:
        """Become the tracer of a process and all that it starts."""
        if self._ptrace(_SEIZE, pid, None, _OPTIONS) != 0:
            raise _last_error()

    def next_event(self) -> tuple[int, int, int] | None:
        """A thread that has stopped or ended, with its wait status and peak memory in KiB; None if there is none."""
        pid = self._wait4(-1, self._status, _WAIT_FLAGS, self._usage)
        return (pid, self._status[0], self._usage[4]) if pid > 0 else None

    def resume(self, pid: int, how: int, signal_number: int) -> None:
        """Let a stopped thread go on. If it has been killed meanwhile, its end is the next event."""
        self._ptrace(how, pid, None, signal_number)

    def call(self, pid: int) -> Call:
        """The call at which a thread is stopped."""
        if self._ptrace(_GET_SYSCALL_INFO, pid, _INFO_SIZE, self._info) < 0:
            raise _last_error()
        return _CALL.unpack_from(self._info)

    def former_id(self, pid: int) -> int:
        """The id that a thread had before the `exec` at which it is stopped."""
        message = ctypes.c_ulong()
        self._ptrace(_GET_EVENT_MESSAGE, pid, None, ctypes.byref(message))
        return message.value

    def text(self, pid: int, address: int) -> str:
        """The path at an address; empty if the address is bad, in which case the call fails too."""
        size = _PAGE - address % _PAGE  # the next page may not be mapped
        start = self._fetch(pid, address, size)
        if len(start) == size:
            start += self._fetch(pid, address + size, _PAGE)
        return start.decode(_ENCODING, "surrogateescape")

    def number(self, pid: int, address: int) -> int:
        """The 32-bit number at an address."""
        self._fetch(pid, address, 4)
        return int.from_bytes(self._page.raw[:4], sys.byteorder)

    def _fetch(self, pid: int, address: int, size: int) -> bytes:
        """Copy memory into the page buffer, and return it up to its first zero."""
        self._remote[0] = address
        self._remote[1] = size
        copied = self._read(pid, self._local, 1, self._remote, 1, 0)
        if copied < 0:
            if ctypes.get_errno() == errno.EFAULT:
                return b""
            raise _last_error()
        self._page[copied] = b"\0"
        return self._page.value


def _last_error() -> OSError:
    number = ctypes.get_errno()
    return OSError(number, os.strerror(number))
