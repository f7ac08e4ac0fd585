"""Which trial left which file, as far as this clone knows."""

import contextlib
import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, load_cache, save_cache
from ara_cli.reads.fingerprints import of_texts

_FOLDER = "left"
_MOST = 1000  # files noted for one trial


class Start(NamedTuple):
    """The first bytes of a file."""

    size: int
    sha256: str


class Leftovers:
    """One small note for each file that a trial wrote outside its own folder. No record depends on them."""

    def __init__(self, cache: Path | None, trial: str) -> None:
        """`trial` is the trial's folder, which lies in that of its run."""
        self._folder = cache / _FOLDER if cache else Path(os.devnull)  # outside a repository, nothing is kept
        self._trial, self._run = trial, os.path.dirname(trial)
        self._overwrote: dict[str, Start] = {}  # what files held that a trial beside this one was still working with
        self._noted: set[str] = set()

    def note(self, path: str, *, is_over: bool = False) -> None:
        """Say that this trial writes a file, or that it has left it so and `is_over`."""
        if path in self._noted or len(self._noted) < _MOST:
            if path not in self._noted and self._is_in_use(path):
                self._overwrote[path] = _start_of(path)
            self._noted.add(path)
            note = {"run": self._run, "trial": self._trial, "signature": disk.signature(path), "is_over": is_over}
            save_cache(self._note_of(path), note | {"overwrote": self._overwrote.get(path)})

    def is_mixed_up(self, path: str) -> bool:
        """Whether this trial and one beside it wrote different things to a file, which is more than adding to it."""
        note = load_cache(self._note_of(path))
        theirs = note.get("overwrote") if note.get("trial") != self._trial else None
        earlier = [Start(*start) for start in (self._overwrote.get(path), theirs) if start]
        return any(_start_of(path, start.size) != start for start in earlier)

    def is_from_this_run(self, path: str) -> bool:
        """Whether a trial of this run has written the file, or is writing it."""
        return load_cache(self._note_of(path)).get("run") == self._run

    def was_left(self, path: str, signature: str) -> bool:
        """Whether a trial left the file with this signature when it ended."""
        note = load_cache(self._note_of(path))
        return note.get("signature") == signature and note.get("is_over", True)

    def _is_in_use(self, path: str) -> bool:
        note = load_cache(self._note_of(path))
        return note.get("run") == self._run and note["trial"] != self._trial and not note.get("is_over", True)

    def _note_of(self, path: str) -> Path:
        return self._folder / of_texts([path])


def was_left_by_a_trial(files: Files, path: str) -> bool:
    """Whether a file is as a trial left it, or a trial is still writing it."""
    if not files.cache:
        return False
    note_file = files.cache / _FOLDER / of_texts([path])
    note = load_cache(note_file) if files.watch(note_file) else {}
    return note.get("signature") == files.watch(path) or not note.get("is_over", True)


def _start_of(path: str, most: int = 2**24) -> Start:
    """Two checkpoints differ long before their ends, so a large file is not read whole."""
    content = b""
    with contextlib.suppress(OSError), open(path, "rb") as file:
        content = file.read(most)
    return Start(len(content), hashlib.sha256(content).hexdigest())
