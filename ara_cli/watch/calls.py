"""What each system call at which a trial stops means for the account of its paths."""

import os
import re
import stat
from collections.abc import Callable

from ara_cli.watch import programs
from ara_cli.watch.observation import EXECUTED, FOLDER, LINK, LISTED, LOOKED, READ
from ara_cli.watch.ptrace import Call, Ptrace
from ara_cli.watch.syscalls import Architecture
from ara_cli.watch.uses import Uses

_CWD = 0xFFFFFF9C  # AT_FDCWD
_AT_SYMLINK_NOFOLLOW, _RENAME_NOREPLACE, _RENAME_EXCHANGE = 0x100, 1, 2
_LIBUV_RING_ENTRIES, _IORING_SETUP_NO_SQARRAY = 256, 1 << 16
_HOLDS_LIBUV = re.compile(rb"/(libuv\.so|libnode\.so|node(js)?\n|libtorch_cpu\.so|uvloop/)")
_OWN_LINK = re.compile(r"/(?:proc/self|proc/thread-self|dev)/(fd/\d+|cwd|root)(/.*|$)", re.DOTALL)

Handler = Callable[[Call], object]  # given the call's arguments; True if it may change where paths lead


class Calls:
    """Reads the arguments of a stopped call, and tells a `Uses` of it."""

    def __init__(self, ptrace: Ptrace, architecture: Architecture) -> None:
        self.handed_off = False
        self.privileged = False
        self.working_folders: dict[int, str] = {}  # by thread; to be cleared when paths may lead elsewhere
        self._ptrace = ptrace
        self._audit = architecture.audit
        handlers = self._handlers_by_name()
        self._handlers = {number: handlers[name] for name, number in architecture.numbers.items()}
        # Of the call that is being read:
        self._pid = 0
        self._uses = Uses()
        self._by_helper = False

    def note(self, pid: int, uses: Uses, by_helper: bool) -> bool:
        """Note the call at which a thread is stopped. Returns whether it may change where paths lead.

        `by_helper` says that the thread works for git or uv, so that what it hides is none of the trial's work.
        """
        call = self._ptrace.call(pid)
        self._pid, self._uses, self._by_helper = pid, uses, by_helper
        handler = self._handlers.get(call[1]) if call[0] == self._audit else None
        return (handler or self._lose_sight)(call[2:]) is True

    def _handlers_by_name(self) -> dict[str, Handler]:
        path = self._path
        return {
            "open": lambda args: self._uses.open(path(_CWD, args[0]), args[1]),
            "openat": lambda args: self._uses.open(path(args[0], args[1]), args[2]),
            "openat2": lambda args: self._uses.open(path(args[0], args[1]), self._ptrace.number(self._pid, args[2])),
            "creat": lambda args: self._uses.open(path(_CWD, args[0]), os.O_WRONLY | os.O_CREAT | os.O_TRUNC),
            "truncate": lambda args: self._uses.open(path(_CWD, args[0]), os.O_WRONLY | (0 if args[1] else os.O_TRUNC)),
            "stat": lambda args: self._look(_CWD, args[0], 0),
            "lstat": lambda args: self._look(_CWD, args[0], _AT_SYMLINK_NOFOLLOW),
            "newfstatat": lambda args: self._look(args[0], args[1], args[3]),
            "statx": lambda args: self._look(args[0], args[1], args[2]),
            "access": lambda args: self._look(_CWD, args[0], 0),
            "faccessat": lambda args: self._look(args[0], args[1], 0),
            "faccessat2": lambda args: self._look(args[0], args[1], args[3]),
            "readlink": lambda args: self._look(_CWD, args[0], _AT_SYMLINK_NOFOLLOW),
            "readlinkat": lambda args: self._look(args[0], args[1], _AT_SYMLINK_NOFOLLOW),
            "chdir": self._change_folder,
            "fchdir": lambda _args: True,
            "getdents": lambda args: self._uses.use(self._opened(args[0]), LISTED),
            "getdents64": lambda args: self._uses.use(self._opened(args[0]), LISTED),
            "execve": lambda args: self._execute(path(_CWD, args[0])),
            "execveat": lambda args: self._execute(path(args[0], args[1]) or self._opened(args[0])),
            "mkdir": lambda args: self._uses.make(path(_CWD, args[0]).rstrip("/"), FOLDER),
            "mkdirat": lambda args: self._uses.make(path(args[0], args[1]).rstrip("/"), FOLDER),
            "symlink": lambda args: self._uses.make(path(_CWD, args[1]), LINK),
            "symlinkat": lambda args: self._uses.make(path(args[1], args[2]), LINK),
            "link": lambda args: self._uses.link(path(_CWD, args[0]), path(_CWD, args[1])),
            "linkat": lambda args: self._uses.link(path(args[0], args[1]), path(args[2], args[3])),
            "unlink": lambda args: self._uses.remove(path(_CWD, args[0])),
            "rmdir": lambda args: self._uses.remove(path(_CWD, args[0])),
            "unlinkat": lambda args: self._uses.remove(path(args[0], args[1])),
            "rename": lambda args: self._rename(path(_CWD, args[0]), path(_CWD, args[1]), 0),
            "renameat": lambda args: self._rename(path(args[0], args[1]), path(args[2], args[3]), 0),
            "renameat2": lambda args: self._rename(path(args[0], args[1]), path(args[2], args[3]), args[4]),
            "io_uring_setup": self._set_up_ring,
            "ptrace": self._trace,
            "clone": self._trace,  # stops only for a child that must not be traced, as a leak checker's
            # After these, a path means something else to the trial than to the watcher.
            **dict.fromkeys(("chroot", "pivot_root", "mount", "move_mount", "setns"), self._lose_sight),
            "open_by_handle_at": self._lose_sight,
        }

    def _path(self, folder: int, address: int) -> str:
        """The absolute path that a pair of arguments spells; empty if there is none."""
        name = self._ptrace.text(self._pid, address)
        if not name:
            return ""
        if name[0] != "/":
            base = self._opened(folder)
            return f"{base}/{name}" if base else ""
        own_link = _OWN_LINK.match(name) if name.startswith(("/proc/", "/dev/fd/")) else None
        if own_link:
            base = self._target(own_link[1])
            return base + own_link[2] if base else ""
        return name

    def _opened(self, descriptor: int) -> str:
        descriptor &= 0xFFFFFFFF
        if descriptor != _CWD:
            return self._target(f"fd/{descriptor}")
        folder = self.working_folders.get(self._pid)
        if folder is None:
            folder = self.working_folders[self._pid] = self._target("cwd")
        return folder

    def _target(self, link: str) -> str:
        """The path behind one of the thread's links in /proc; empty if it is closed, or is a pipe or the like."""
        try:
            target = os.readlink(f"/proc/{self._pid}/{link}")
        except FileNotFoundError:
            return ""
        return target if target[0] == "/" else ""

    def _look(self, folder: int, address: int, flags: int) -> None:
        self._uses.use(self._path(folder, address), LOOKED, not flags & _AT_SYMLINK_NOFOLLOW)

    def _change_folder(self, args: Call) -> bool:
        self._look(_CWD, args[0], 0)  # for the links that it follows
        return True

    def _rename(self, old: str, new: str, flags: int) -> bool:
        if flags & _RENAME_NOREPLACE and os.path.lexists(new):
            return False
        return self._uses.rename(old.rstrip("/"), new.rstrip("/"), exchange=bool(flags & _RENAME_EXCHANGE))

    def _execute(self, spelled: str) -> None:
        program = self._uses.use(spelled, READ | EXECUTED)
        if not program or not os.path.isfile(program):
            return
        if programs.hands_off(spelled) or programs.hands_off(program):
            self._lose_sight(())
        if os.stat(program).st_mode & (stat.S_ISUID | stat.S_ISGID) or _has_capabilities(program):
            self.privileged = True

    def _set_up_ring(self, args: Call) -> None:
        """Files can be opened through an io_uring with no call that stops.

        libuv makes one of a fixed shape at every start, and uses it only to tell `epoll` of its sockets.
        """
        flags = self._ptrace.number(self._pid, args[1] + 8)
        if args[0] & 0xFFFFFFFF == _LIBUV_RING_ENTRIES and not flags & ~_IORING_SETUP_NO_SQARRAY:
            with open(f"/proc/{self._pid}/maps", "rb") as mappings:
                if _HOLDS_LIBUV.search(mappings.read()):
                    return
        self._lose_sight(args)

    def _trace(self, _args: Call) -> None:
        self.privileged = True

    def _lose_sight(self, _args: Call) -> None:
        if not self._by_helper:
            self.handed_off = True


def _has_capabilities(program: str) -> bool:
    try:
        return "security.capability" in os.listxattr(program)
    except OSError:
        return False
