"""What changed while a trial ran, and whether that was the trial's own doing."""

from collections.abc import Mapping
from functools import cached_property

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, hash_input
from ara_cli.reads import fingerprints
from ara_cli.reads.before import Before
from ara_cli.reads.globs import outputs_in
from ara_cli.reads.inputs import input_signature, is_lfs_pointer
from ara_cli.reads.job_scope import Scope
from ara_cli.reads.leftovers import Leftovers
from ara_cli.reads.named_files import NamedFolder
from ara_cli.reads.names import CODE, folders_above
from ara_cli.reads.sorting import Sorted
from ara_cli.reads.source_tree import SourceTree
from ara_cli.watch.observation import LOOKED, READ, WRITTEN, Observation

_PRIVATE = "a file outside git"
_POINTER_SIZES = range(120, fingerprints.POINTER_BYTES)


class ChangesDuring:
    """Compares the files at a trial's end with what they were at its first use of them."""

    def __init__(
        self, tree: SourceTree, before: Before, observation: Observation, leftovers: Leftovers, started: int
    ) -> None:
        self._tree, self._before, self._observation, self._leftovers = tree, before, observation, leftovers
        self._started = started
        self._sees_all_writes = observation.watcher == "kernel" and not observation.handed_off
        self.signatures: dict[str, str] = {}  # at the end, of all that counts
        self.as_first_read: dict[str, str] = {}  # the fingerprints that changed sources had, by name

    def settle(self, found: Sorted, uses: Mapping[str, int], declared: Mapping[str, list[str]]) -> list[str]:
        """Take the trial's own work out of `found`. Returns what someone else changed, in words safe to publish."""
        changed = [name for name, paths in declared.items() if any(map(self._has_changed, paths))]
        for path in [*found.sources, *found.private]:
            name = found.sources.get(path)
            has_changed = self._has_changed(path)
            if name in declared:
                continue
            is_untracked = name is None or path in found.untracked
            is_own = self._is_work_of_this_run(path, uses.get(path, READ), has_changed, is_untracked)
            is_gone = not self.signatures[path]
            if is_own or is_gone:
                found.sources.pop(path, None)
                found.private.discard(path)
            if is_own or not has_changed:
                continue
            if name:
                changed.append(name)
                first = self._before.fingerprint(path, self._first_signature(path))
                self.as_first_read |= {name: first} if first else {}
            elif not is_gone:  # other programs' temporary files come and go
                changed.append(_PRIVATE)
        return changed + self._settle_listings(found)

    def _settle_listings(self, found: Sorted) -> list[str]:
        changed, kept = [], []
        for folder in found.listed:
            newcomers = self._changed_names(folder)
            if newcomers and (not self._sees_all_writes or any(map(self._leftovers.is_from_this_run, newcomers))):
                continue
            kept.append(folder)
            if newcomers and folder not in self._folders_written_in:
                is_public = self._tree.is_tracked(folder)
                changed.append(f"{self._tree.name(folder)}/" if is_public else "a folder outside git")
        found.listed = kept
        return changed

    def is_output_folder(self, top: str, folder: NamedFolder) -> bool:
        """Whether a named folder is where the trial puts its results, so that what else lies there is not its input."""
        if top in self._folders_written_in:
            return True
        if self._sees_all_writes:
            return False
        touched = [path for path in folder.files if disk.signature(path) != self._first_signature(path)]
        touched += [path for inner in folder.folders for path in self._changed_names(inner)]
        return any(not self._tree.is_tracked(path) for path in touched)

    def is_lfs_pointer(self, path: str) -> bool:
        size = fingerprints.size_in(self.signatures.get(path, ""))
        return size in _POINTER_SIZES and is_lfs_pointer(Files(), path)

    def _has_changed(self, path: str) -> bool:
        """Whether the content differs. Where the first content is unknown, any write counts."""
        first, last = self._first_signature(path), disk.signature(path)
        self.signatures[path] = last
        if first is None or first == last:
            return False
        then = self._before.fingerprint(path, first)
        if then is not None:
            return then != fingerprints.of_file(self._tree.files, path)
        return self._tree.is_tracked(path) or fingerprints.size_and_time(first) != fingerprints.size_and_time(last)

    def _is_work_of_this_run(self, path: str, flags: int, has_changed: bool, is_untracked: bool) -> bool:
        """Whether a file was made or changed by this trial, or by one beside it."""
        if has_changed and flags & WRITTEN:
            return True
        if not is_untracked:
            return False
        if has_changed and self._leftovers.is_from_this_run(path):
            return True
        if self._sees_all_writes or path.endswith(CODE):
            return False
        # A C library may have written it out of the watcher's sight, as `torch.save` does before `torch.load`.
        is_newer_than_trial = 0 < self._started < disk.changed_at(self._first_signature(path) or "")
        was_saved_again = flags == LOOKED and self._first_signature(path) != self.signatures[path]
        return is_newer_than_trial or was_saved_again or (has_changed and not flags & READ)

    def _changed_names(self, folder: str) -> list[str]:
        """The paths that have come into a folder or left it."""
        then = self._before.names(folder)
        if then is None:
            return []
        paths = (f"{folder}/{name}" for name in set(then).symmetric_difference(self._tree.files.names(folder)))
        return [path for path in paths if not self._tree.skipped(path) and not path.endswith("/__pycache__")]

    def _first_signature(self, path: str) -> str | None:
        return self._before.signature(path, self._observation.signatures.get(path))

    @cached_property
    def _folders_written_in(self) -> set[str]:
        written = (path for path, flags in self._observation.uses.items() if flags & WRITTEN)
        return folders_above(path for path in written if "/__pycache__" not in path and not self._tree.skipped(path))


def changed_inputs(scope: Scope, files: Files) -> list[str]:
    """The declared inputs that no longer have the content that the trial is recorded with."""
    is_output = outputs_in(scope["root"], scope["outputs"])
    changed = []
    for name, declared in scope["inputs"].items():
        paths = declared["paths"]
        if input_signature(files, paths, is_output) == declared["signature"]:
            continue
        if not all(map(files.kind, paths)) or hash_input(files, paths, is_output) != declared["sha256"]:
            changed.append(f"the input {name}")
    return changed
