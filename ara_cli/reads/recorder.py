"""Recording what one trial reads. It runs in the supervisor, so it needs the standard library only."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, from_utf8
from ara_cli.reads import bytecode, findings, fingerprints
from ara_cli.reads.before import Before
from ara_cli.reads.cache_use import CacheUse, Inheritance
from ara_cli.reads.changes_during import ChangesDuring, changed_inputs
from ara_cli.reads.describe import describe
from ara_cli.reads.globs import Globs, at_or_under
from ara_cli.reads.job_scope import Scope, respelt
from ara_cli.reads.leftovers import Leftovers
from ara_cli.reads.named_files import find_named, scan_imports
from ara_cli.reads.names import CODE, MANY, is_in_work_tree
from ara_cli.reads.old_checkpoints import OldCheckpoints, SeedOfStep
from ara_cli.reads.places import Place, Places
from ara_cli.reads.repository import Repository
from ara_cli.reads.sorting import IN_NAMED_FOLDER, NAMED, Sorted, Sorter
from ara_cli.reads.source_tree import SourceTree, with_links
from ara_cli.watch.observation import (
    CREATED,
    FOLDER,
    LINK,
    READ,
    READ_BEFORE_WRITTEN,
    TOOL_ONLY,
    WRITTEN,
    Observation,
)

_COUNTED = (Place.PROBE, Place.TRACKED, Place.UNTRACKED_CODE, Place.PRIVATE)


class Recorded(NamedTuple):
    """All of it is safe to publish."""

    reads: dict[str, Any]  # the fields of `Reads`
    changed: list[str]  # what changed under the trial, which makes it invalid
    problem: str  # another reason why it is invalid, or empty
    findings: list[str]
    took_outdated: str  # if it read what an outdated trial left, which makes it invalid too, a sentence on that


class Recorder:
    """Make one just before the trial starts, pass it `first_use` from the watcher, and `finish` it afterwards."""

    def __init__(self, scope: Scope, out: str | Path, cache: str | Path | None, slot: SeedOfStep | None = None) -> None:
        """`out` is the trial's `ARA_OUT`, which must exist, and `cache` its `ARA_CACHE`. A lone seed has no `slot`."""
        self._scope = scope = respelt(scope, from_utf8)
        self._cache = Path(scope["state"], "cache") if scope["state"] else None
        self._started = disk.changed_at(disk.signature(str(out)))  # by the file system's clock, which may not be ours
        self._leftovers = Leftovers(self._cache, os.path.dirname(out))
        self._checkpoints = OldCheckpoints(self._cache, slot) if self._cache and slot else None
        self._repository = Repository(Files(self._cache), scope["project_top"], scope["git_dir"])
        self._places = Places(scope, self._repository, self._cache)
        input_paths = (path for declared in scope["inputs"].values() for path in declared["paths"])
        self._is_input = at_or_under(step for path in input_paths for step in [path, with_links(path)[-1]])
        self._before = Before(self._cache)
        self._expected: Observation | None = None
        self._cache_use = None
        if cache and scope["state"]:
            self._cache_use = CacheUse(scope, self._places, self._before, str(cache), str(out), self._started)

        self._declared = self._tree().declared(scope["sources"])
        declared_paths = [path for paths in self._declared.values() for path in paths]
        through_links = [os.path.realpath(paths[0]) for paths in self._declared.values() if os.path.islink(paths[0])]
        self._named = find_named(scope, self._places, [*scope["named"], *through_links], self._is_input)
        for path in declared_paths:
            self._before.keep(path, whatever_its_size=len(declared_paths) <= MANY)
        for path in self._named.files:
            self._before.keep(path)
        for folder in self._named.folders.values():
            for path in folder.files:
                self._before.keep(path)
            for path in folder.folders:
                self._before.keep_names(path)
        # An unwatched trial says nothing before it imports, so the likely folders are seen to now.
        code = [*self._own_code(), *self._named.files, *declared_paths]
        self._checked_for_bytecode = {path.rpartition("/")[0] for path in code}
        bytecode.drop_outdated(self._checked_for_bytecode, scope["bytecode_prefix"])

    def first_use(self, path: str, flags: int) -> None:
        """Note a path just before the trial first uses it."""
        self._keep_first_version(path, flags)
        if self._cache_use:
            self._cache_use.first_use(path, flags)

    def expect(self, scouted: Observation) -> None:
        """Take an earlier trial's observation for this one's, which is about to run unwatched."""
        for path, flags in scouted.uses.items():
            if not flags & TOOL_ONLY:
                self.first_use(path, flags & ~WRITTEN)
        signatures = {path: disk.signature(path) for path in scouted.signatures}
        self._expected = scouted._replace(signatures=signatures)

    def finish(self, observation: Observation, *, finished: bool = True) -> Recorded:
        """What the trial read, once it has ended, `finished` or not. After `expect`, the observation is ignored."""
        scope, observation = self._scope, self._expected or observation
        tree = self._tree()
        during = ChangesDuring(tree, self._before, observation, self._leftovers, self._started)
        is_unseen = observation.watcher == "none" or observation.handed_off
        inherited = self._cache_use.inheritance(observation, tree.files) if self._cache_use else Inheritance({}, [], [])
        uses = self._all_uses(observation, during, inherited.uses, scan=is_unseen)
        absent = sorted({*observation.absent, *inherited.absent})
        sorter = Sorter(scope, self._places, self._repository, self._is_input)
        found = sorter.sort(uses, absent, sees_c_libraries=observation.watcher == "kernel")

        changed = during.settle(found, uses, self._declared) + changed_inputs(scope, tree.files)
        reads = describe(scope, tree, found, during.signatures, self._declared)
        if during.as_first_read:
            reads["sources"] = dict(sorted((reads.get("sources", {}) | during.as_first_read).items()))
        reads["watcher"] = observation.watcher
        if is_unseen or inherited.unwatched:
            reads["unwatched"] = True
        if self._cache_use:
            declared = (path for paths in self._declared.values() for path in paths)
            self._cache_use.finish(
                observation,
                found,
                uses,
                declared,
                inherited.outdated,
                finished=finished,
                unwatched="unwatched" in reads,
            )
        said = self._findings(observation, found, tree)
        problem = self._problem(observation, found, during)
        took_outdated = findings.OLD_CACHE if inherited.outdated else ""
        if not took_outdated and self._took_old_checkpoint(found, reads, tree):
            took_outdated = findings.OLD_CHECKPOINT
            # The next run writes that file anew, which would otherwise make its own verdict stale.
            reads = {field: value for field, value in reads.items() if field not in ("private", "local")}
        return Recorded(reads, list(dict.fromkeys(changed)), problem, said, took_outdated)

    def _took_old_checkpoint(self, found: Sorted, reads: dict[str, Any], tree: SourceTree) -> bool:
        """Also notes the files that this trial leaves, for later ones."""
        if not self._checkpoints:
            return False
        read = [*found.private, *found.outputs_read]
        if self._checkpoints.took_one(read, tree.fingerprint):
            return True
        sources = {name: then for name, then in reads.get("sources", {}).items() if is_in_work_tree(name)}
        self._checkpoints.note_written([*found.written, *found.outputs_written], sources)
        return False

    def _keep_first_version(self, path: str, flags: int) -> None:
        if flags & FOLDER:
            if self._places.of_folder(path) is Place.PRIVATE and not self._places.is_common_ground(path):
                self._before.keep_names(path)
            return
        if self._before.is_full and not flags & WRITTEN and not path.endswith(".py"):
            return
        if self._places.of(path) not in _COUNTED:
            return
        if flags & WRITTEN:
            self._leftovers.note(path)
        if not flags & CREATED:
            self._before.keep(path)
        folder = path.rpartition("/")[0]
        if path.endswith(".py") and folder not in self._checked_for_bytecode:
            self._checked_for_bytecode.add(folder)
            bytecode.drop_outdated([folder], self._scope["bytecode_prefix"])

    def _tree(self) -> SourceTree:
        """The files as they are now."""
        skipped = [*self._scope["outputs"], *self._scope["ignore"]]
        return SourceTree(Files(self._cache), self._repository, self._scope["root"], self._scope["top"], skipped)

    def _own_code(self) -> list[str]:
        """The Python files of the repository and of a probe's package."""
        top, package = self._scope["top"], self._scope["package"]
        code = [f"{top}/{name}" for name in self._repository.python_files]
        if package and not self._scope["package_root"]:
            code += [f"{package}/{name}" for name in disk.members(package) if name.endswith(".py")]
        return code

    def _all_uses(
        self, observation: Observation, during: ChangesDuring, inherited: dict[str, int], *, scan: bool
    ) -> dict[str, int]:
        """The watcher's uses, with all that counts as read because it is named or inherited."""
        uses = dict(observation.uses)

        def add(path: str, flags: int) -> None:
            seen = uses.get(path, 0)
            uses[path] = flags | (0 if seen & TOOL_ONLY else seen)

        for path, flags in observation.uses.items():
            if path.endswith(".pyc") and flags & READ:
                source = bytecode.source_of(path, self._scope["bytecode_prefix"])
                if source in uses:
                    uses[source] |= READ
        for path, flags in inherited.items():
            add(path, flags)
        for path in self._named.files:
            add(path, NAMED | (LINK if os.path.islink(path) else 0))
        for top, folder in self._named.folders.items():
            if not during.is_output_folder(top, folder):
                for path in folder.files:
                    add(path, IN_NAMED_FOLDER)
                for path in folder.folders:
                    add(path, IN_NAMED_FOLDER | FOLDER)
        if scan:
            scripts = [*self._named.files, *(paths[0] for paths in self._declared.values())]
            scripts += [path for folder in self._named.folders.values() for path in folder.files if path.endswith(CODE)]
            for path in scan_imports(self._scope, self._places, scripts):
                add(path, READ | uses.get(path, 0) & (NAMED | IN_NAMED_FOLDER | LINK))
        return uses

    def _problem(self, observation: Observation, found: Sorted, during: ChangesDuring) -> str:
        is_metrics = Globs(self._scope["root"], filter(None, [self._scope["metrics"]]))
        looked_for = set(observation.absent)
        for path in found.written:
            held_something = fingerprints.size_in(observation.signatures.get(path, "")) > 0
            was_read = observation.uses.get(path, 0) & READ_BEFORE_WRITTEN and held_something
            if was_read and is_metrics(path) and findings.keeps_old_values(path):
                return findings.OWN_METRICS
            read_it_back = observation.uses.get(path, 0) & (READ | READ_BEFORE_WRITTEN) == READ
            is_for_sharing = path in looked_for or findings.is_database(path)  # a cache is built for want of one
            if read_it_back and not is_for_sharing and self._leftovers.is_mixed_up(path):
                return findings.MIXED_UP
        for path, name in found.sources.items():
            if observation.uses.get(path, 0) & READ and during.is_lfs_pointer(path):
                return findings.lfs_pointer(name)
        return ""

    def _findings(self, observation: Observation, found: Sorted, tree: SourceTree) -> list[str]:
        """Also notes what this trial leaves, for the findings of later ones."""
        said = []
        for path in found.written:
            was_read = observation.uses.get(path, 0) & READ_BEFORE_WRITTEN
            is_changed = path not in found.sources and path not in found.private
            if was_read and is_changed and self._leftovers.was_left(path, observation.signatures.get(path, "")):
                is_public = self._places.of(path) is Place.TRACKED
                said.append(findings.resumed(tree.name(path) if is_public else "a file outside git"))
            self._leftovers.note(path, is_over=True)
        return list(dict.fromkeys(said))
