"""The filter that has the kernel stop a trial at the calls on paths, and let all others pass at full speed."""

import ctypes
import struct
from collections.abc import Callable

from ara_cli.watch.syscalls import Architecture

# Classic BPF, over the kernel's `struct seccomp_data`.
_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16
_ALLOW, _TRACE = 0x7FFF0000, 0x7FF00000

_X32_BIT = 0x40000000
_AT_FDCWD, _AT_EMPTY_PATH, _CLONE_UNTRACED = 0xFFFFFF9C, 0x1000, 0x800000
_PR_SET_NO_NEW_PRIVS, _SET_MODE_FILTER = 38, 1
_SPEC_ALLOW = 4  # without it, kernels before 5.16 slow a filtered process with defences against speculation

Instruction = tuple[int, int, int, int]  # the code, how many to skip if true, how many if false, and the operand


def installer(architecture: Architecture) -> Callable[[], None]:
    """What a new process calls to put itself, and all that it starts, under the filter. That may raise OSError."""
    instructions = _instructions(architecture)
    code = b"".join(struct.pack("HBBI", *instruction) for instruction in instructions)

    class Program(ctypes.Structure):
        _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))

    program = ctypes.byref(Program(len(instructions), code))
    libc = ctypes.CDLL(None, use_errno=True)
    syscall, prctl = libc.syscall, libc.prctl

    def install() -> None:
        if syscall(architecture.seccomp, _SET_MODE_FILTER, _SPEC_ALLOW, program) == 0:
            return
        # All but root must first give up what setuid programs would grant.
        prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        if syscall(architecture.seccomp, _SET_MODE_FILTER, _SPEC_ALLOW, program) != 0:
            raise OSError(ctypes.get_errno(), "seccomp was refused")

    return install


def _instructions(architecture: Architecture) -> list[Instruction]:
    allow, trace = (_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _TRACE)

    def unless_on_descriptor(flags_argument: int) -> list[Instruction]:
        """C libraries make `fstat` from these calls, and its file was seen when it was opened."""
        return [
            (_LOAD, 0, 0, _ARGUMENTS),
            (_IF_EQUAL, 3, 0, _AT_FDCWD),
            (_LOAD, 0, 0, _ARGUMENTS + 8 * flags_argument),
            (_IF_ANY_BIT, 0, 1, _AT_EMPTY_PATH),
            allow,
            trace,
        ]

    conditional = {
        "newfstatat": unless_on_descriptor(3),
        "statx": unless_on_descriptor(2),
        "clone": [(_LOAD, 0, 0, _ARGUMENTS), (_IF_ANY_BIT, 1, 0, _CLONE_UNTRACED), allow, trace],
    }
    foreign = [(_LOAD, 0, 0, _NUMBER)]
    for number in architecture.foreign:
        foreign += [(_IF_EQUAL, 0, 1, number), trace]
    foreign.append(allow)

    native = [(_LOAD, 0, 0, _NUMBER), (_IF_ANY_BIT, 0, 1, _X32_BIT), trace]
    for name, number in architecture.numbers.items():
        decision = conditional.get(name, [trace])
        native += [(_IF_EQUAL, 0, len(decision), number), *decision]
    native.append(allow)
    return [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, len(foreign), 0, architecture.audit), *foreign, *native]
