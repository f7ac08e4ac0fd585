"""Which trial left which file, as far as this clone knows."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import load_cache, save_cache
from ara_cli.reads.fingerprints import of_texts

_MOST = 1000  # files noted for one trial


class Leftovers:
    """One small note for each file that a trial wrote outside its own folder. Losing them loses only findings."""

    def __init__(self, cache: Path | None, run: str) -> None:
        """`run` is the same for the trials of one run."""
        self._folder = cache / "left" if cache else Path(os.devnull)  # outside a repository, nothing is kept
        self._run = run
        self._noted: set[str] = set()

    def note(self, path: str, reads_id: str = "") -> None:
        """Say that this trial writes a file. `reads_id` is from `keep_reads`, once the trial is over."""
        if path in self._noted or len(self._noted) < _MOST:
            self._noted.add(path)
            save_cache(self._note_of(path), {"run": self._run, "signature": disk.signature(path), "reads": reads_id})

    def keep_reads(self, reads: Mapping[str, Any]) -> str:
        """Keep what this trial read, and return an id for it."""
        reads_id = of_texts([ascii(reads)])
        if not (self._folder / reads_id).exists():
            save_cache(self._folder / reads_id, dict(reads))
        return reads_id

    def is_from_this_run(self, path: str) -> bool:
        """Whether a trial of this run has written the file, or is writing it."""
        return load_cache(self._note_of(path)).get("run") == self._run

    def left_by(self, path: str, signature: str) -> str:
        """The id of the reads of the trial that left a file with this signature; empty if none did."""
        note = load_cache(self._note_of(path))
        return str(note["reads"]) if note.get("signature") == signature else ""

    def reads(self, reads_id: str) -> dict[str, Any]:
        return load_cache(self._folder / reads_id)

    def _note_of(self, path: str) -> Path:
        return self._folder / of_texts([path])
