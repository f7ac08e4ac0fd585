"""Side files: what a stage leaves in the project outside `{out}`. Standard library only.

Most are logs. Those that a later step is seen to use have to stay as the stage left them.
"""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from ara_cli.filesystem import disk
from ara_cli.filesystem.disk import relative
from ara_cli.filesystem.files import Files, digest_file, from_utf8, load_cache, save_cache
from ara_cli.reads.findings import is_database
from ara_cli.reads.job_scope import Scope, respelt
from ara_cli.reads.names import on_disk, published
from ara_cli.reads.places import Place, Places
from ara_cli.reads.repository import Repository
from ara_cli.watch.observation import FOLDER, READ, WRITTEN, Observation

Left = dict[str, list[str]]  # by name from the project's root, a file's signature and its digest


def left_by(observation: Observation, scope: Scope) -> Left:
    """The side files of a stage that has just ended. `run.outputs` does not hide them, since that is their place."""
    scope = respelt(scope, from_utf8)
    scope["outputs"] = []
    places = Places(scope, Repository(Files(), scope["project_top"], scope["git_dir"]), None)
    left = {}
    for path, flags in observation.uses.items():
        if not flags & WRITTEN or places.in_repository(path) is None or is_database(path):
            continue
        if places.of(path) in (Place.TRACKED, Place.UNTRACKED_CODE, Place.PRIVATE) and disk.kind(path) == "file":
            left[_name(path, scope["root"])] = [disk.signature(path), _digest(path)]
    return left


class SideFiles:
    """The side files behind each output of one project's stages."""

    def __init__(self, notes: Path) -> None:
        self._notes = notes
        self._needed_file = notes / "needed-side-files.json"

    def behind(self, outputs: Iterable[str]) -> Left:
        """What the stages that made these outputs left, and the stages before them."""
        return {name: state for output in outputs for name, state in load_cache(self._note_of(output)).items()}

    def save(self, output: str, left: Left) -> None:
        save_cache(self._note_of(output), left)

    def are_intact(self, output: str, root: str) -> bool:
        """Whether those of an output's side files that any step has needed are as they were left."""
        left = self.behind([output])
        return not left or not _differing(left, load_cache(self._needed_file), root)

    def spoilt_for(self, observation: Observation, left: Left, root: str) -> list[str]:
        """The side files that a step needed, and that are not as they were left. What it needed is remembered."""
        uses = observation.uses
        # A look is all that Python shows of a C reader.
        taking = READ if observation.watcher == "kernel" else ~FOLDER
        paths = {name: _path(name, root) for name in left}
        unwritten = {name: path for name, path in paths.items() if not uses.get(path, 0) & WRITTEN}
        absent = set(observation.absent)
        needed = {name: True for name, path in unwritten.items() if uses.get(path, 0) & taking or path in absent}
        known = load_cache(self._needed_file) if needed else {}
        if not needed.keys() <= known.keys():
            save_cache(self._needed_file, known | needed)
        return _differing(left, needed, root)

    def _note_of(self, output: str) -> Path:
        return self._notes / f"{output}.side-files.json"


def _differing(left: Left, needed: Mapping[str, bool], root: str) -> list[str]:
    differing = []
    for name in left.keys() & needed.keys():
        path, (signature, digest) = _path(name, root), left[name]
        if disk.signature(path) != signature and _digest(path) != digest:
            differing.append(name)
    return differing


def _name(path: str, root: str) -> str:
    return published(relative(path, root))


def _path(name: str, root: str) -> str:
    return os.path.normpath(os.path.join(root, on_disk(name)))


def _digest(path: str) -> str:
    try:
        return digest_file(path)
    except OSError:
        return ""
