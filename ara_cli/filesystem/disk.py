"""Writing files whole, locking, and telling whether a file has changed. Standard library only."""

import fcntl
import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_CLUTTER = frozenset({".git", ".ara", "__pycache__", ".DS_Store", "Thumbs.db", ".ipynb_checkpoints"})


def sync(descriptor: int) -> None:
    """Return once what was written to this file or folder would survive a power cut."""
    # On macOS, `fsync` leaves the data in the drive's cache. Some file systems there refuse the stronger call.
    full_sync = getattr(fcntl, "F_FULLFSYNC", None)
    if full_sync is not None:
        with suppress(OSError):
            fcntl.fcntl(descriptor, full_sync)
            return
    os.fsync(descriptor)


def read(path: str | Path, limit: int = -1) -> bytes:
    """A regular file's bytes, up to a limit. Anything else is an `OSError`, since a pipe or a device may never end."""
    found = os.stat(path)
    if not stat.S_ISREG(found.st_mode):
        raise OSError(0, "Not a regular file", str(path))
    if limit < 0:
        with open(path, "rb", buffering=0) as whole:
            return whole.readall()
    with open(path, "rb") as file:
        return file.read(min(limit, found.st_size))


def write_whole(path: Path, data: bytes, *, durable: bool = False) -> None:
    """Replace a file at once. A link at `path` is replaced, not followed. `durable` also survives a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(6).hex()}.partial")
    try:
        with partial.open("xb") as file:
            file.write(data)
            if durable:
                file.flush()
                sync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait for a lock that the system frees when its holder dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def is_locked(path: Path) -> bool:
    """Whether a live process holds the lock."""
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False


def signature(path: str) -> str:
    """Text that changes whenever the file does, or empty if there is none. It starts with the change time.

    Unlike the modification time, the change time cannot be set back.
    """
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return ""
    return signature_of(found)


def signature_of(found: os.stat_result) -> str:
    """`signature`, for a caller that has already asked the disk."""
    return f"{found.st_ctime_ns}:{found.st_mtime_ns}:{found.st_size}:{found.st_ino}"


def changed_at(text: str) -> int:
    """The change time in a signature, in nanoseconds."""
    return int(text.partition(":")[0] or 0)


def kind(path: str) -> str:
    """`file`, `folder`, or empty for anything else."""
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        return ""
    if stat.S_ISREG(mode):
        return "file"
    return "folder" if stat.S_ISDIR(mode) else ""


def relative(path: str | Path, folder: str | Path) -> str:
    """A path from a folder. Quicker than `os.path.relpath` for one that lies inside."""
    whole, start = str(path), f"{folder}/"
    if whole.startswith(start) and "/../" not in whole:
        return whole[len(start) :]
    return os.path.relpath(whole, folder)


def members(path: str) -> dict[str, str]:
    """The signature of each regular file under a folder, by relative name; of a file itself, under the empty name."""
    if kind(path) != "folder":
        return {"": signature(path)}
    found, visited = {}, set()
    for folder, folders, names in os.walk(path, followlinks=True):
        visited.add(os.path.realpath(folder))
        folders[:] = sorted(
            name for name in folders if name not in _CLUTTER and os.path.realpath(f"{folder}/{name}") not in visited
        )
        prefix = os.path.relpath(folder, path)
        for name in names:
            try:
                member = os.stat(f"{folder}/{name}")
            except OSError:
                continue
            if name not in _CLUTTER and stat.S_ISREG(member.st_mode):
                found[name if prefix == "." else f"{prefix}/{name}"] = signature_of(member)
    return dict(sorted(found.items()))


def tree_signature(path: str, found: dict[str, str] | None = None) -> str:
    """One signature for a file or a whole folder."""
    found = members(path) if found is None else found
    newest = max(map(changed_at, found.values()), default=0)
    return f"{newest}:{hashlib.sha256(ascii(found).encode()).hexdigest()}"
