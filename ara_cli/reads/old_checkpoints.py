"""Noticing a trial that took its own seed's checkpoint from before an edit, and so never ran the new code.

A file that only one of several seeds uses is that seed's work. One that others use too, like a download, is data.
"""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import load_cache, save_cache
from ara_cli.reads.fingerprints import of_texts

_MOST_FILES = 1000  # more than this in one trial are a data set


class SeedOfStep(NamedTuple):
    """One of the several seeds of a step."""

    given: str
    seed: int


class OldCheckpoints:
    """For each step, a note of each file outside git that its trials wrote: which seed did, and with what code."""

    def __init__(self, cache: Path, slot: SeedOfStep) -> None:
        self._folder, self._seed = cache / "checkpoints" / slot.given, slot.seed

    def note_written(self, paths: Collection[str], sources: Mapping[str, str]) -> None:
        """Remember the files that this trial leaves, and the fingerprints of its sources."""
        if not paths or len(paths) > _MOST_FILES:
            return
        code = of_texts(f"{name}\0{fingerprint}" for name, fingerprint in sources.items())
        save_cache(self._folder / code, dict(sources))
        for path in paths:
            earlier = self._load(path)
            seed = self._seed if earlier.get("seed", self._seed) == self._seed else None
            self._save(path, {"seed": seed, "signature": disk.signature(path), "code": code})

    def took_one(self, paths_read: Collection[str], fingerprint_now: Callable[[str], str | None]) -> bool:
        """Whether this trial read a file that its seed alone uses, and that sources which have since changed made."""
        if len(paths_read) > _MOST_FILES or not self._folder.is_dir():
            return False
        made_by = set()
        for path in paths_read:
            note = self._load(path)
            if note.get("seed") is None or note["signature"] != disk.signature(path):
                continue
            if note["seed"] == self._seed:
                made_by.add(note["code"])
            else:
                self._save(path, note | {"seed": None})
        sources = (source for code in made_by for source in load_cache(self._folder / code).items())
        return any(fingerprint_now(name) != then for name, then in sources)

    def _load(self, path: str) -> dict[str, Any]:
        return load_cache(self._folder / of_texts([path]))

    def _save(self, path: str, note: dict[str, Any]) -> None:
        save_cache(self._folder / of_texts([path]), note)
