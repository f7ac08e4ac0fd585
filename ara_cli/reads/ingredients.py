"""What a cached file was made from, in a form that needs no record to be compared. Standard library only."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, hash_input
from ara_cli.reads import fingerprints, packages
from ara_cli.reads.globs import Globs, outputs_in
from ara_cli.reads.leftovers import was_left_by_a_trial
from ara_cli.reads.names import on_disk
from ara_cli.watch.observation import FOLDER, LISTED, READ

# A glance is a look by a trial that has not ended. It is inherited, but may have been at the trial's own log.
Kind = Literal["source", "private", "glance", "names", "package", "input", "absent"]


class Ingredient(NamedTuple):
    """One thing that a trial read, as it was then. Paths start at the project's root if they lie in the repository."""

    kind: Kind
    path: str  # of a package, one of its files
    flags: int = READ  # how a trial that inherits it counts as having used it
    signature: str = ""
    fingerprint: str = ""  # empty if size and time stand in; of a package, its version
    details: Sequence[str] = ()  # of a package, its name and place; of an input, the paths of its siblings
    skipped: Sequence[str] = ()  # of an input or a folder's names, the globs that its fingerprint leaves out


class Pantry:
    """The ingredients as they are now, for trials that run in `root`: the project, or a snapshot of it."""

    def __init__(self, files: Files, root: str, project_root: str) -> None:
        self._files, self._root, self._project_root = files, root, project_root

    def has_changed(self, ingredient: Ingredient) -> bool:
        """Data that was deleted has not changed, since what was made from it is then all that is left."""
        files, path, then = self._files, self.path(ingredient), ingredient.fingerprint
        if ingredient.kind == "absent":
            return files.kind(path) == "file" and not was_left_by_a_trial(files, path)
        if ingredient.kind == "package":
            name, place = ingredient.details
            return packages.version_now(files, name, self._in_project(place)) not in (None, then)
        signature = files.watch(path)
        if not signature:
            return ingredient.kind == "source"
        root = self._root if path.startswith(f"{self._root}/") else self._project_root
        if ingredient.kind == "input":
            paths = list(filter(files.kind, self._input_paths(ingredient)))
            return hash_input(files, paths, outputs_in(root, ingredient.skipped)) != then
        if ingredient.flags & FOLDER:
            return names_fingerprint(path, Globs(root, ingredient.skipped)) != then
        if signature == ingredient.signature:
            return False
        if then:
            return fingerprints.of_file(files, path) != then
        return fingerprints.size_and_time(signature) != fingerprints.size_and_time(ingredient.signature)

    def uses(self, ingredient: Ingredient) -> Iterator[tuple[str, int]]:
        """The paths that stand for an ingredient, with a watcher's bits."""
        if ingredient.kind == "input":
            for path in map(os.path.realpath, self._input_paths(ingredient)):
                members = [os.path.normpath(f"{path}/{name}") for name in disk.members(path)]
                yield from ((member, READ) for member in members)
                folders = {os.path.dirname(member) for member in members if member != path}
                yield from ((folder, FOLDER | LISTED) for folder in folders)
        elif ingredient.kind != "absent" and not (ingredient.kind == "glance" and self.has_changed(ingredient)):
            yield self.path(ingredient), ingredient.flags

    def path(self, ingredient: Ingredient) -> str:
        """A snapshot has its own sources, and takes what it lacks of the rest from the project."""
        own = os.path.normpath(os.path.join(self._root, on_disk(ingredient.path)))
        is_own = ingredient.kind in ("source", "absent") or (os.path.exists(own) and not os.path.islink(own))
        return own if is_own else self._in_project(ingredient.path)

    def _input_paths(self, ingredient: Ingredient) -> list[str]:
        return [self.path(ingredient._replace(path=name)) for name in (ingredient.path, *ingredient.details)]

    def _in_project(self, name: str) -> str:
        return os.path.normpath(os.path.join(self._project_root, on_disk(name)))


def names_fingerprint(folder: str, is_skipped: Callable[[str], bool]) -> str:
    """Of the names that a folder holds."""
    try:
        names = Files().names(folder)
    except PermissionError:
        return ""
    return fingerprints.of_names(name for name in names if name != "__pycache__" and not is_skipped(f"{folder}/{name}"))
