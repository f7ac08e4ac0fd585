"""The account of what a trial did to each path. Both watchers tell it of a call just before the call is made."""

import os
import stat

from ara_cli.filesystem import disk
from ara_cli.watch.observation import CREATED, FOLDER, LINK, LOOKED, READ, READ_BEFORE_WRITTEN, WRITTEN, FirstUse
from ara_cli.watch.paths import Resolver

_KINDS = {stat.S_IFREG: 0, stat.S_IFDIR: FOLDER, stat.S_IFLNK: LINK}
_O_PATH = getattr(os, "O_PATH", 0)


class Uses:
    """Every method takes absolute paths as the program spelled them.

    Those that return a bool say whether the call may change where other paths lead. If so, call `resolver.forget` once
    it has been made.
    """

    def __init__(self, on_first_use: FirstUse | None = None) -> None:
        self.resolver = Resolver(lambda link: self._note(link, LOOKED))
        self.signatures: dict[str, str] = {}
        self.absent: set[str] = set()  # paths that were looked for when nothing was there
        self._flags: dict[str, int] = {}
        self._on_first_use = on_first_use
        self._replaced: set[str] = set()  # paths that no longer hold what they held before the trial
        self._origins: dict[str, str] = {}  # a new name of a file from before the trial, to its name then

    def use(self, spelled: str, how: int, follow: bool = True) -> str | None:
        """Note a use that changes nothing. Returns the file's real path, or None if there is no such file."""
        path = self.resolver.locate(spelled)
        flags = self._note(path, how) if path else 0
        if follow and (flags & LINK or flags & WRITTEN):  # the trial may have put a link in a file's place
            path = self.resolver.follow(path)
            flags = self._note(path, how) if path else 0
        return path if flags else None

    def open(self, spelled: str, mode: int) -> None:
        """Note an `open` with these flags."""
        if mode & (_O_PATH | os.O_DIRECTORY):
            self.use(spelled, LOOKED, follow=not mode & os.O_NOFOLLOW)
        elif mode & os.O_CREAT and mode & os.O_EXCL:
            self.make(spelled)
        elif mode & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC):
            self._open_to_write(spelled, mode)
        else:
            self.use(spelled, READ)

    def make(self, spelled: str, kind: int = 0) -> bool:
        """Note a call that makes a file, a FOLDER or a LINK, and fails if the path is taken."""
        path = self.resolver.locate(spelled)
        if not path or os.path.lexists(path):
            return False
        self._replace(path, kind)
        return kind == LINK

    def remove(self, spelled: str) -> bool:
        """Note that a file, a link or an empty folder is removed."""
        path = self.resolver.locate(spelled)
        kind = _kind(path) if path else None
        if not path or kind is None:
            return False
        self._replace(path, kind)
        return kind == LINK

    def link(self, spelled_old: str, spelled_new: str) -> bool:
        """Note a hard link."""
        old, new = self.use(spelled_old, LOOKED), self.resolver.locate(spelled_new)
        if not new or os.path.lexists(new):
            return False
        self._replace(new, 0, origin=self._origin(old) if old else None)
        return os.path.islink(spelled_old)

    def rename(self, spelled_old: str, spelled_new: str, exchange: bool = False) -> bool:
        """Note that a file, or a folder with all that is in it, gets another name. `exchange` swaps the two."""
        old, new = self.resolver.locate(spelled_old), self.resolver.locate(spelled_new)
        if not old or not new or old == new:
            return False
        moves = _moves(old, new) + (_moves(new, old) if exchange else [])
        origins = [self._origin(source) for source, _, _ in moves]
        reshapes = any(kind for _, _, kind in moves) or os.path.islink(new)
        for source, _, kind in moves:
            self._replace(source, kind)
        for (_, target, kind), origin in zip(moves, origins, strict=True):
            self._replace(target, kind, origin)
        return reshapes

    def finish(self) -> dict[str, int]:
        """Each path with its flags, once the trial has ended."""
        for path, flags in self._flags.items():
            # A database is opened for writing even to be read, and a call may have failed.
            if flags & WRITTEN and disk.signature(path) == self.signatures.get(path):
                self._flags[path] = flags & ~(WRITTEN | READ_BEFORE_WRITTEN) | LOOKED
        return self._flags

    def _note(self, path: str, how: int) -> int:
        """Add to the flags of a located path, and return them; 0 if there is nothing there."""
        flags = self._flags.get(path)
        if flags is None:
            flags = self._first_use(path, how)
        elif flags & WRITTEN:
            if how & READ:
                self._read_written(path)
            flags = self._flags[path] = self._flags[path] | _as_fits(how, flags)
        elif flags & how != how:
            flags = self._flags[path] = flags | _as_fits(how, flags)
        if flags and how & READ and path.endswith(".pyc"):
            self._read_source_of(path)
        return flags

    def _first_use(self, path: str, how: int) -> int:
        try:
            found = os.lstat(path)
        except OSError:
            if how != WRITTEN:
                self.absent.add(path)
            return 0
        kind = _KINDS.get(stat.S_IFMT(found.st_mode))
        if kind is None:
            return 0
        flags = self._flags[path] = kind | _as_fits(how, kind)
        # A link's signature is that of the file that it leads to.
        self.signatures[path] = disk.signature(path) if kind == LINK else disk.signature_of(found)
        if self._on_first_use:
            self._on_first_use(path, flags)
        return flags

    def _read_written(self, path: str) -> None:
        origin = self._origin(path)
        if origin:
            was_written = self._flags[origin] & WRITTEN
            self._flags[origin] |= READ | (READ_BEFORE_WRITTEN if was_written else 0)

    def _read_source_of(self, compiled: str) -> None:
        """Python reads a module's cached bytecode in place of its source."""
        folder, cache, name = compiled.rpartition("/__pycache__/")
        if cache:
            self.use(f"{folder}/{name.partition('.')[0]}.py", READ)

    def _open_to_write(self, spelled: str, mode: int) -> None:
        path = self.resolver.follow(self.resolver.locate(spelled))
        if not path:
            return
        if not os.path.lexists(path):
            if mode & os.O_CREAT:
                self._replace(path, 0)
        elif _kind(path) != 0:
            return
        elif mode & os.O_TRUNC:
            self._replace(path, 0)
        else:
            self._write(path)
            if not mode & os.O_WRONLY:
                self._note(path, READ)

    def _write(self, path: str) -> int:
        """Mark a path as written, and return its flags; 0 if it is unknown and there is nothing there."""
        flags = self._flags.get(path) or self._first_use(path, WRITTEN)
        if flags & READ and not flags & WRITTEN:
            flags |= READ_BEFORE_WRITTEN
        if flags:
            flags = self._flags[path] = flags | WRITTEN
        return flags

    def _replace(self, path: str, kind: int, origin: str | None = None) -> None:
        """Note that the path will no longer hold what it does now."""
        if self._write(path):
            self._replaced.add(path)
        else:
            self._flags[path] = CREATED | WRITTEN | kind
            if self._on_first_use:
                self._on_first_use(path, self._flags[path])
        if origin:
            self._origins[path] = origin
        else:
            self._origins.pop(path, None)

    def _origin(self, path: str) -> str | None:
        """The name under which this file's content was there before the trial, or None if the trial made it."""
        if path in self._replaced or self._flags.get(path, 0) & CREATED:
            return self._origins.get(path)
        return path


def _as_fits(how: int, kind: int) -> int:
    """A folder or a link has no content to read."""
    return LOOKED if how & READ and kind & (FOLDER | LINK) else how


def _kind(path: str) -> int | None:
    """0 for a file, FOLDER or LINK; None for anything else."""
    try:
        return _KINDS.get(stat.S_IFMT(os.lstat(path).st_mode))
    except OSError:
        return None


def _moves(old: str, new: str) -> list[tuple[str, str, int]]:
    """The old path, the new path and the kind of all that a rename moves."""
    kind = _kind(old)
    if kind is None:
        return []
    moves = [(old, new, kind)]
    for folder, folders, files in os.walk(old) if kind == FOLDER else ():
        for name in folders + files:
            member = f"{folder}/{name}"
            member_kind = _kind(member)
            if member_kind is not None:
                moves.append((member, new + member.removeprefix(old), member_kind))
    return moves
