"""Files as they were when a trial first used them, to tell at its end whether their content has changed."""

import contextlib
import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files
from ara_cli.reads import fingerprints

# The trial waits while its files are read, so this much is read and no more. Of the rest only the signature is kept.
_BUDGET_BYTES = 64 << 20
_BUDGET_FILES = 2000


class _Version(NamedTuple):
    signature: str
    content: bytes | None = None  # of a small file; few change, so its fingerprint is worked out only if it does
    fingerprint: str | None = None


class Before:
    """The first version of each file that it is told of."""

    def __init__(self, cache: Path | None) -> None:
        self._cache = cache
        self._versions: dict[str, _Version] = {}
        self._names: dict[str, list[str]] = {}
        self._bytes_left, self._files_left = _BUDGET_BYTES, _BUDGET_FILES

    @property
    def is_full(self) -> bool:
        return self._files_left <= 0

    def keep(self, path: str, *, whatever_its_size: bool = False) -> None:
        """Note a file or link as it is now, unless it is already known."""
        if path in self._versions:
            return
        signature = disk.signature(path)
        self._versions[path] = _Version(signature)
        size = fingerprints.size_in(signature)
        if not whatever_its_size and (self.is_full or size > self._bytes_left):
            return
        self._files_left -= 1
        self._bytes_left = max(0, self._bytes_left - size)
        with contextlib.suppress(OSError):
            if size < fingerprints.SMALL and not os.path.islink(path):
                self._versions[path] = _Version(signature, content=_content(path, signature))
            else:
                self._versions[path] = _Version(signature, fingerprint=fingerprints.of_file(Files(self._cache), path))

    def keep_names(self, folder: str) -> None:
        if folder not in self._names:
            with contextlib.suppress(OSError):
                self._names[folder] = Files().names(folder)

    def names(self, folder: str) -> list[str] | None:
        """What a folder held, if that was noted."""
        return self._names.get(folder)

    def signature(self, path: str, at_first_use: str | None) -> str | None:
        """The earliest signature that matters. `at_first_use` is the watcher's, if it saw the file used."""
        version = self._versions.get(path)
        return at_first_use if at_first_use is not None or version is None else version.signature

    def fingerprint(self, path: str, signature: str | None) -> str | None:
        """A file's fingerprint when it had this signature, if that is known."""
        version = self._versions.get(path)
        if version is None or version.signature != signature:
            return None
        if version.content is None:
            return version.fingerprint
        return fingerprints.of_content(path, version.content, self._cache)


@lru_cache(maxsize=512)
def _content(path: str, signature: str) -> bytes:
    return Files().read(path)
