"""Declared inputs: where they lie on this machine, and their hashes."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, Skip, hash_input, load_cache
from ara_cli.schema.experiment import Input
from ara_cli.store.workspace import Workspace


@dataclass
class LocatedInputs:
    """An experiment's inputs, with where they lie."""

    hashed: dict[str, Input] = field(default_factory=dict)
    paths: dict[str, list[str]] = field(default_factory=dict)  # by name: the file or folder, then its siblings

    @property
    def absent(self) -> list[str]:
        """The inputs that are not here, so that their recorded hashes stand."""
        return [name for name in self.hashed if name not in self.paths]


class KnownPlaces:
    """Where this machine last saw the inputs that were given on a command line. No record holds such a path."""

    def __init__(self, workspace: Workspace) -> None:
        self.file = workspace.state / "inputs.json" if workspace.in_git else None

    @cached_property
    def by_hash(self) -> dict[str, str]:
        return load_cache(self.file) if self.file else {}

    def save(self) -> None:
        if self.file and self.by_hash and self.by_hash != load_cache(self.file):
            disk.write_whole(self.file, json.dumps(load_cache(self.file) | self.by_hash).encode())


def input_paths(files: Files, path: str, siblings: Sequence[str]) -> list[str]:
    """An input, then the files that belong with it: `x.en.gz` brings `x.zh.gz`, in any letter case."""
    folder, name = os.path.split(path)
    parts = name.lower().split(".")
    endings = [ending.lower().lstrip(".") for ending in siblings]
    place_of_ending = max((index for index, part in enumerate(parts) if part in endings), default=0)
    if not place_of_ending:
        return [path]
    wanted = {".".join([*parts[:place_of_ending], ending]) for ending in endings}
    others = [other for other in files.names(folder) if other.lower().removesuffix(".gz") in wanted]
    return [path, *(f"{folder}/{other}" for other in others if other != name)]


def find_by_hash(
    files: Files, wanted: Input, places: Iterable[str | Path | None], siblings: Sequence[str], skip: Skip
) -> list[str]:
    """The `input_paths` of the first of these places that has the wanted content; none if no place has."""
    for place in map(str, filter(None, places)):
        if files.kind(place):
            paths = input_paths(files, place, siblings)
            if hash_input(files, paths, skip) == wanted.sha256:
                return paths
    return []


def inputs_of_setting(recorded: Mapping[str, Input], names: Iterable[str]) -> dict[str, Input]:
    """Those of a run's inputs that were given in place of the claim's own."""
    return {name: recorded[name] for name in names if name in recorded}


def absolute(root: Path, path: str) -> str:
    """Where a path in a claim leads."""
    return os.path.normpath(os.path.join(root, os.path.expanduser(path)))
