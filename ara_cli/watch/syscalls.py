"""The system calls at which the kernel watcher stops a trial, with their numbers on each architecture."""

from typing import NamedTuple


class Architecture(NamedTuple):
    audit: int  # how seccomp names it
    numbers: dict[str, int]  # the calls that stop
    seccomp: int  # the number of the call that installs a filter
    foreign: tuple[int, ...]  # open, execve, openat and openat2 of the 32-bit programs that it can also run


# Calls added since Linux 5.1 have one number everywhere.
_SHARED = {"io_uring_setup": 425, "move_mount": 429, "openat2": 437, "faccessat2": 439}

_X86_64 = {
    "open": 2,
    "stat": 4,
    "lstat": 6,
    "access": 21,
    "clone": 56,
    "execve": 59,
    "truncate": 76,
    "getdents": 78,
    "chdir": 80,
    "fchdir": 81,
    "rename": 82,
    "mkdir": 83,
    "rmdir": 84,
    "creat": 85,
    "link": 86,
    "unlink": 87,
    "symlink": 88,
    "readlink": 89,
    "ptrace": 101,
    "pivot_root": 155,
    "chroot": 161,
    "mount": 165,
    "getdents64": 217,
    "openat": 257,
    "mkdirat": 258,
    "newfstatat": 262,
    "unlinkat": 263,
    "renameat": 264,
    "linkat": 265,
    "symlinkat": 266,
    "readlinkat": 267,
    "faccessat": 269,
    "open_by_handle_at": 304,
    "setns": 308,
    "renameat2": 316,
    "execveat": 322,
    "statx": 332,
}

_ARM64 = {
    "mkdirat": 34,
    "unlinkat": 35,
    "symlinkat": 36,
    "linkat": 37,
    "renameat": 38,
    "mount": 40,
    "pivot_root": 41,
    "truncate": 45,
    "faccessat": 48,
    "chdir": 49,
    "fchdir": 50,
    "chroot": 51,
    "openat": 56,
    "getdents64": 61,
    "readlinkat": 78,
    "newfstatat": 79,
    "ptrace": 117,
    "clone": 220,
    "execve": 221,
    "open_by_handle_at": 265,
    "setns": 268,
    "renameat2": 276,
    "execveat": 281,
    "statx": 291,
}

# By the name that `uname -m` gives.
ARCHITECTURES = {
    "x86_64": Architecture(0xC000003E, _X86_64 | _SHARED, seccomp=317, foreign=(5, 11, 295, 437)),
    "aarch64": Architecture(0xC00000B7, _ARM64 | _SHARED, seccomp=277, foreign=(5, 11, 322, 437)),
}
