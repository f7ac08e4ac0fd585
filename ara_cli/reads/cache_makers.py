"""Which trials made each file in `ARA_CACHE`, and from what. Standard library only."""

import contextlib
import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ara_cli.filesystem import disk
from ara_cli.filesystem.disk import relative
from ara_cli.filesystem.files import Files
from ara_cli.reads.fingerprints import of_texts
from ara_cli.reads.ingredients import Ingredient, Pantry
from ara_cli.reads.names import is_within, on_disk, published


@dataclass
class Maker:
    """A trial that wrote into a cache."""

    id: str
    trial: str = ""  # its folder
    files: list[str] = field(default_factory=list)  # what it wrote, from the project's root
    ingredients: list[Ingredient] = field(default_factory=list)
    finished: bool = False  # if not, its files may be checkpoints
    unwatched: bool = False  # it may have read more than its ingredients


class CacheMakers:
    """The notes of one project in its git directory.

    A maker's note grows by lines while it runs, so that it also serves while the trial goes on, and after a kill.
    Each cached file has a note too, which lists the makers that have written to it since it was created.
    """

    def __init__(self, state: str | Path, project_root: str) -> None:
        self._folder, self._project_root = Path(state, "makers"), project_root

    def of_file(self, path: str) -> list[str]:
        """The ids of a cached file's makers."""
        return list(dict.fromkeys(_lines(self._note_of(path))))

    def load(self, maker_id: str) -> Maker:
        maker = Maker(maker_id)
        for part in _lines(self._folder / maker_id):
            maker.trial = part.get("trial", maker.trial)
            maker.files += part.get("files", [])
            maker.ingredients += [Ingredient(*fields) for fields in part.get("ingredients", [])]
            maker.finished = part.get("finished", False)
            maker.unwatched = part.get("unwatched", False)
        return maker

    def all(self) -> Iterator[Maker]:
        return (self.load(name) for name in Files().names(self._folder) if name != "files")

    def name(self, path: str) -> str:
        """A cached file as `Maker.files` has it."""
        return published(relative(path, self._project_root))

    def add_to(self, maker_id: str, **part: object) -> None:
        """Add to the fields of a maker that is still running."""
        _append(self._folder / maker_id, part)

    def save(self, maker: Maker) -> None:
        with contextlib.suppress(OSError):  # a full disk must not cost the trial its result
            disk.write_whole(self._folder / maker.id, json.dumps(vars(maker)).encode() + b"\n")

    def sign(self, path: str, maker_id: str, *, is_new: bool) -> None:
        """Note that a maker writes a cached file."""
        if is_new:
            self._note_of(path).unlink(missing_ok=True)
        if maker_id not in self.of_file(path):
            _append(self._note_of(path), maker_id)

    def files_of(self, maker: Maker) -> Iterator[str]:
        """The cached files that still hold a maker's work."""
        return (path for path in self._paths(maker) if os.path.lexists(path) and maker.id in self.of_file(path))

    def evict(self, maker: Maker, cache: str) -> None:
        """Remove a maker's files from a cache, with the folders that this empties, since a script may go by those."""
        for path in self.files_of(maker):
            with contextlib.suppress(OSError):
                if is_within(path, cache):
                    os.unlink(path)
                    self._note_of(path).unlink()
                    while (path := os.path.dirname(path)) != cache:
                        os.rmdir(path)

    def forget(self, maker: Maker) -> None:
        """Remove the notes of a maker whose files are gone."""
        for path in self._paths(maker):
            if not os.path.lexists(path):
                self._note_of(path).unlink(missing_ok=True)
        (self._folder / maker.id).unlink(missing_ok=True)

    def _paths(self, maker: Maker) -> Iterable[str]:
        return (os.path.normpath(os.path.join(self._project_root, on_disk(name))) for name in maker.files)

    def _note_of(self, path: str) -> Path:
        return self._folder / "files" / of_texts([self.name(path)])


def is_outdated(maker: Maker, pantry: Pantry) -> bool:
    """Whether something that a maker read is known to differ now."""
    return any(pantry.has_changed(ingredient) for ingredient in maker.ingredients if ingredient.kind != "glance")


def _append(note: Path, value: object) -> None:
    with contextlib.suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        with note.open("ab") as file:
            file.write(json.dumps(value).encode() + b"\n")


def _lines(note: Path) -> Iterator[Any]:
    """What a note holds, up to a line that is still being written."""
    with contextlib.suppress(OSError, ValueError):
        yield from map(json.loads, note.read_bytes().splitlines())
