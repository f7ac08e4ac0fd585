"""One trial's use of `ARA_CACHE`: it inherits the reads of those who made what it takes, and passes its own on."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files
from ara_cli.reads import fingerprints
from ara_cli.reads.before import Before
from ara_cli.reads.cache_makers import CacheMakers, Maker, is_outdated
from ara_cli.reads.globs import LEDGER
from ara_cli.reads.ingredients import Ingredient, Kind, Pantry, names_fingerprint
from ara_cli.reads.job_scope import Scope, local_path
from ara_cli.reads.names import CODE, is_within, published
from ara_cli.reads.places import Place, Places
from ara_cli.reads.sorting import Sorted
from ara_cli.watch.observation import (
    CREATED,
    FOLDER,
    LINK,
    LISTED,
    READ,
    READ_BEFORE_WRITTEN,
    WRITTEN,
    Observation,
)

_DOWNLOADS = "downloads"  # what lies in this folder of the cache came from outside, and rests on nothing
_WRITING = WRITTEN | CREATED | READ_BEFORE_WRITTEN


class Inheritance(NamedTuple):
    """What the makers of the cached files that a trial took had used."""

    uses: dict[str, int]
    absent: list[str]
    outdated: list[Maker]
    unwatched: bool = False  # some of their reads are unknown


class CacheUse:
    """Pass it each `first_use`. When the trial has ended, ask for its `inheritance`, and then `finish`."""

    def __init__(self, scope: Scope, places: Places, before: Before, cache: str, out: str, started: int) -> None:
        assert scope["state"]
        self._scope, self._places, self._before = scope, places, before
        self._cache, self._trial = os.path.realpath(cache), os.path.dirname(out)
        self._started = started
        self._makers = CacheMakers(scope["state"], scope["project_root"])
        self._id = fingerprints.of_texts([self._trial])
        self._is_making = False
        self._made_by: dict[str, list[str]] = {}  # by cached file, its makers when the trial first used it
        self._unnoted: list[tuple[str, int]] = []  # most trials cache nothing, so these wait for the first write
        self._noted_packages: set[str] = set()
        self._noted_makers = {self._id}

    def first_use(self, path: str, flags: int) -> None:
        is_cached = self._is_cached(path) and not flags & FOLDER
        if is_cached and not flags & CREATED:
            self._made_by[path] = self._makers.of_file(path)
        if not flags & WRITTEN:
            self._unnoted.append((path, flags))
        elif is_cached:
            self._begin_to_make(path, is_new=bool(flags & CREATED))
        if self._is_making and self._unnoted:
            ingredients = [found for use in self._unnoted for found in self._likely_ingredients(*use)]
            self._unnoted.clear()
            if ingredients:
                self._makers.add_to(self._id, ingredients=ingredients)

    def inheritance(self, observation: Observation, files: Files) -> Inheritance:
        pantry = Pantry(files, self._scope["root"], self._scope["project_root"])
        ids = {maker for path, makers in self._made_by.items() if _was_taken(path, observation) for maker in makers}
        makers = [self._makers.load(maker_id) for maker_id in sorted(ids - {self._id})]
        ingredients = [ingredient for maker in makers for ingredient in maker.ingredients]
        uses: dict[str, int] = {}
        for ingredient in ingredients:
            for path, flags in pantry.uses(ingredient):
                uses[path] = uses.get(path, 0) | flags
        absent = [pantry.path(ingredient) for ingredient in ingredients if ingredient.kind == "absent"]
        outdated = [maker for maker in makers if is_outdated(maker, pantry)]
        return Inheritance(uses, absent, outdated, any(maker.unwatched for maker in makers))

    def finish(
        self,
        observation: Observation,
        found: Sorted,
        uses: Mapping[str, int],
        declared: Iterable[str],
        outdated: list[Maker],
        *,
        finished: bool,
        unwatched: bool,
    ) -> None:
        """Note what the trial's cached files were made from. If it took outdated ones, those and its own go."""
        written = self._written(observation)
        maker = Maker(self._id, self._trial, [self._makers.name(path) for path in written], finished=finished)
        maker.unwatched = unwatched and not self._scope["sources"]
        if written or self._is_making:
            maker.ingredients = list(self._ingredients(observation, found, uses, declared))
            self._makers.save(maker)
        for path in filter(os.path.lexists, written):
            self._makers.sign(path, self._id, is_new=False)
        for spoilt in [*outdated, maker] if outdated else ():
            self._makers.evict(spoilt, self._cache)

    def _is_cached(self, path: str) -> bool:
        return is_within(path, self._cache) and not is_within(path, f"{self._cache}/{_DOWNLOADS}")

    def _begin_to_make(self, path: str, *, is_new: bool) -> None:
        if not self._is_making:
            self._is_making = True
            self._makers.add_to(self._id, trial=self._trial, ingredients=list(self._inputs()))
        self._makers.add_to(self._id, files=[self._makers.name(path)])
        self._makers.sign(path, self._id, is_new=is_new)

    def _written(self, observation: Observation) -> list[str]:
        written = {path for path, flags in observation.uses.items() if flags & WRITTEN and not flags & FOLDER}
        if observation.watcher != "kernel" or observation.handed_off:
            written.update(self._written_unseen())
        return sorted(filter(self._is_cached, written))

    def _written_unseen(self) -> Iterator[str]:
        """All that has changed since the trial began may be its work, but for other trials' checkpoints."""
        for name, signature in disk.members(self._cache).items():
            path = f"{self._cache}/{name}"
            if disk.changed_at(signature) >= self._started:
                others = (maker_id for maker_id in self._makers.of_file(path) if maker_id != self._id)
                if all(self._makers.load(maker_id).finished for maker_id in others):
                    yield path

    def _likely_ingredients(self, path: str, flags: int) -> Iterator[Ingredient]:
        """What a first use may come to count as. What else the trial does with the path is not yet known."""
        for maker_id in self._made_by.get(path, ()):
            if maker_id not in self._noted_makers:
                self._noted_makers.add(maker_id)
                yield from self._makers.load(maker_id).ingredients
        if flags & FOLDER:
            if self._places.of_folder(path) is Place.PRIVATE and not self._places.is_common_ground(path):
                yield self._names("glance", path)
            return
        place = self._places.of(path)
        if place in (Place.PROBE, Place.TRACKED, Place.UNTRACKED_CODE):
            yield self._file("source", path, flags, None)
        elif place is Place.PRIVATE:
            yield self._file("private" if flags & (READ | LINK) else "glance", path, flags | READ, None)
        elif place is Place.PACKAGE:
            yield from self._package(path, self._noted_packages)

    def _ingredients(
        self, observation: Observation, found: Sorted, uses: Mapping[str, int], declared: Iterable[str]
    ) -> Iterator[Ingredient]:
        yield from self._inputs()
        kinds: dict[str, Kind] = dict.fromkeys([*found.sources, *declared], "source")
        kinds.update(dict.fromkeys(found.private, "private"))
        for path, kind in kinds.items():
            yield self._file(kind, path, uses.get(path, 0) | READ, observation.signatures.get(path))
        written_in = set(map(os.path.dirname, found.written))
        yield from (self._names("names", folder) for folder in found.listed if folder not in written_in)
        yield from (Ingredient("absent", self._name(path)) for path in found.absent)
        packages: set[str] = set()
        for path, flags in uses.items():
            if flags & READ and self._places.of(path) is Place.PACKAGE:
                yield from self._package(path, packages)

    def _inputs(self) -> Iterator[Ingredient]:
        for declared in self._scope["inputs"].values():
            first, *siblings = map(self._name, declared["paths"])
            outputs = self._scope["outputs"]
            yield Ingredient("input", first, fingerprint=declared["sha256"], details=siblings, skipped=outputs)

    def _file(self, kind: Kind, path: str, flags: int, at_first_use: str | None) -> Ingredient:
        signature = self._before.signature(path, at_first_use) or disk.signature(path)
        fingerprint = self._before.fingerprint(path, signature)
        if not fingerprint and path.endswith(CODE) and signature == disk.signature(path):
            fingerprint = fingerprints.of_member(path)
        return Ingredient(kind, self._name(path), flags & ~_WRITING, signature, fingerprint or "")

    def _names(self, kind: Kind, folder: str) -> Ingredient:
        fingerprint = names_fingerprint(folder, self._places.is_skipped)
        skipped = [*self._scope["outputs"], *self._scope["ignore"], *LEDGER]
        return Ingredient(kind, self._name(folder), FOLDER | LISTED, fingerprint=fingerprint, skipped=skipped)

    def _package(self, path: str, known: set[str]) -> Iterator[Ingredient]:
        """The package that a file belongs to, unless it is `known`."""
        package = self._places.package(path)
        if package and package.name not in known:
            known.add(package.name)
            details = [package.name, self._name(package.place)]
            yield Ingredient("package", self._name(path), fingerprint=package.version, details=details)

    def _name(self, path: str) -> str:
        return published(local_path(self._scope, path))


def _was_taken(path: str, observation: Observation) -> bool:
    """Whether a trial got at what a file held before. A look is all that Python shows of a C reader."""
    flags = observation.uses.get(path, 0)
    if not fingerprints.size_in(observation.signatures.get(path, "")):  # a lock
        return False
    if flags & WRITTEN:
        return bool(flags & READ_BEFORE_WRITTEN)
    return bool(flags & READ) or observation.watcher != "kernel"
