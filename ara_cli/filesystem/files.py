"""Reading files while noting what was looked at, so that an answer can be cached until any of it changes."""

import contextlib
import glob
import hashlib
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ara_cli.filesystem import disk

_CHUNK = 1 << 20

Skip = Callable[[str], bool] | None  # says which paths in a folder to leave out


def digest_bytes(data: bytes) -> str:
    """SHA-256 of a file's content. In text, which is anything without a NUL, CRLF counts as LF."""
    return hashlib.sha256(data if b"\0" in data else data.replace(b"\r\n", b"\n")).hexdigest()


def digest_file(path: str) -> str:
    """`digest_bytes` of a file of any size, in flat memory."""

    def chunks() -> Iterator[bytes]:
        with open(path, "rb") as file:
            yield from iter(partial(file.read, _CHUNK), b"")

    text, held = hashlib.sha256(), b""
    for chunk in chunks():
        if b"\0" in chunk:
            with open(path, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        chunk = held + chunk
        held = b"\r" if chunk.endswith(b"\r") else b""
        text.update(chunk.removesuffix(held).replace(b"\r\n", b"\n"))
    text.update(held)
    return text.hexdigest()


def settled(changed_at: int, read_at: int) -> bool:
    """Whether a later edit is sure to get another change time. Some file systems keep only whole seconds."""
    return read_at - changed_at > (2_000_000_000 if changed_at % 1_000_000_000 == 0 else 20_000_000)


def load_cache(path: Path) -> dict[str, Any]:
    """A cache file's content. One that is absent or damaged is empty."""
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def save_cache(path: Path, data: dict[str, Any]) -> None:
    """Write a cache file. A read-only checkout simply has none."""
    with contextlib.suppress(OSError):
        disk.write_whole(path, json.dumps(data, check_circular=False, separators=(",", ":")).encode())


def _matches(pattern: str) -> str:
    return "\0".join(sorted(path for path in glob.glob(pattern, recursive=True) if disk.kind(path)))


def _installed(package: str) -> str:
    from importlib.util import find_spec

    try:
        spec = find_spec(package) if package not in sys.builtin_module_names else None
    except ValueError:
        return ""
    places = [*(spec.submodule_search_locations or ()), spec.origin] if spec else []
    return os.path.dirname(next(filter(None, places), ""))


def _link_target(path: str) -> str:
    try:
        return os.readlink(path)
    except (OSError, ValueError):
        return ""


def listed_paths(base: str, list_file: str) -> list[str]:
    """The paths in a file that separates them with NULs. Relative ones start at `base`."""
    try:
        with open(list_file, "rb") as file:
            names = os.fsdecode(file.read()).split("\0")
    except OSError:
        return []
    return [name if name.startswith("/") else f"{base}/{name}" for name in names]


def _list_signature(where: str) -> str:
    base, _, list_file = where.partition("\0")
    return disk.tree_signature(base, {path: disk.signature(path) for path in listed_paths(base, list_file)})


_LOOKS: dict[str, Callable[[str], str]] = {
    "s": disk.signature,
    "t": disk.tree_signature,
    "m": _list_signature,
    "k": disk.kind,
    "l": _link_target,
    "g": _matches,
    "i": _installed,
}


def look(key: str) -> str:
    """Repeat an observation of `Files.seen`."""
    return _LOOKS[key[0]](key[1:])


class Files:
    """A reader of the file system. `seen` holds every observation that its answers rest on."""

    def __init__(self, cache: Path | None = None) -> None:
        self.cache = cache
        self.seen: dict[str, str] = {}
        self.began = time.time_ns()

    def _look(self, key: str) -> str:
        if key not in self.seen:
            self.seen[key] = look(key)
        return self.seen[key]

    @property
    def cacheable(self) -> bool:
        """Whether every later edit of what was seen is sure to show in a signature."""
        signatures = (found for key, found in self.seen.items() if key[0] in "stm")
        return all(settled(disk.changed_at(signature), self.began) for signature in signatures)

    def kind(self, path: str | Path) -> str:
        """`file`, `folder`, or empty for anything else."""
        return self._look(f"k{path}")

    def link(self, path: str | Path) -> str:
        """Where a symbolic link points; empty for anything else."""
        return self._look(f"l{path}")

    def watch(self, path: str | Path) -> str:
        """A file's or folder's signature; empty if there is none."""
        return self._look(f"s{path}")

    def watch_tree(self, path: str | Path) -> str:
        """One signature for all the files under a folder."""
        return self._look(f"t{path}")

    def watch_list(self, base: str | Path, list_file: str | Path) -> str:
        """One signature for all of `listed_paths`, however many they are."""
        return self._look(f"m{base}\0{list_file}")

    def read(self, path: str | Path, limit: int = -1) -> bytes:
        """A regular file's bytes, up to a limit."""
        self.watch(path)
        return disk.read(path, limit)

    def names(self, folder: str | Path) -> list[str]:
        """What a folder holds, hidden files aside; nothing if it is absent."""
        if not self.watch(folder):
            return []
        try:
            return sorted(name for name in os.listdir(folder) if not name.startswith("."))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def glob(self, root: str | Path, pattern: str) -> list[str]:
        """The files and folders that a pattern matches from a folder."""
        found = self._look(f"g{os.path.join(glob.escape(str(root)), pattern)}")
        return [os.path.normpath(path) for path in found.split("\0") if path]

    def installed(self, package: str) -> str:
        """The folder from which this interpreter would import a top-level package, found without importing it."""
        return self._look(f"i{package}")

    def digest(self, path: str, skip: Skip = None) -> str:
        """The content hash of a file or folder. A large one is hashed once, and again only where it changes.

        A folder's hash leaves out the files for whose paths `skip` is true.
        """
        self.watch(path)
        signatures = disk.members(path)
        self.seen[f"t{path}"] = disk.tree_signature(path, signatures)
        if "" in signatures:
            if os.path.getsize(path) < _CHUNK:
                return digest_file(path)
            return self.remembered(path, {path: signatures[""]}, digest_file)[path]
        members = {f"{path}/{name}": signature for name, signature in signatures.items()}
        if skip:
            members = {member: signature for member, signature in members.items() if not skip(member)}
        hashes = self.remembered(path, members, digest_file)
        return combine((as_utf8(member[len(path) + 1 :]), digest) for member, digest in hashes.items())

    def remembered(self, key: str, signatures: dict[str, str], compute: Callable[[str], str]) -> dict[str, str]:
        """`compute` of each of these paths, taken from the cache under `key` while the path keeps its signature."""
        store = self.cache and self.cache / "hashes" / hashlib.sha256(os.fsencode(key)).hexdigest()
        known = load_cache(store) if store else {}
        answers = {path: known.get(signature) or compute(path) for path, signature in signatures.items()}
        lasting = {
            signature: answers[path]
            for path, signature in signatures.items()
            if settled(disk.changed_at(signature), self.began)
        }
        if store and lasting != known:
            save_cache(store, lasting)
        return answers


def hash_input(files: Files, paths: Sequence[str], skip: Skip = None) -> str:
    """The hash of an input: a file, a folder or a group of siblings, whichever of them was named."""
    hashes = [files.digest(path, skip) for path in sorted(paths)]
    if len(hashes) == 1:
        return hashes[0]
    return combine((str(rank), digest) for rank, digest in enumerate(hashes))


def as_utf8(path: str) -> str:
    """A path as it is spelt under a UTF-8 locale, whatever this process's locale is."""
    return path if path.isascii() else os.fsencode(path).decode(errors="surrogateescape")


def from_utf8(path: str) -> str:
    """The reverse of `as_utf8`."""
    return path if path.isascii() else os.fsdecode(path.encode(errors="surrogateescape"))


def combine(hashes: Iterable[tuple[str, str]]) -> str:
    """One hash of several named ones."""
    return hashlib.sha256(json.dumps(sorted(hashes)).encode()).hexdigest()
