"""Comparing what a trial read with this clone's files, environments and commits."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ara_cli.filesystem.disk import relative
from ara_cli.filesystem.files import Files
from ara_cli.git.objects import find_commit
from ara_cli.reads import fingerprints, lock_files, packages
from ara_cli.reads.committed import Commits
from ara_cli.reads.inputs import is_lfs_pointer
from ara_cli.reads.leftovers import was_left_by_a_trial
from ara_cli.reads.local_notes import LocalNotes, Note
from ara_cli.reads.names import INSTALLED, group_named, is_within, on_disk
from ara_cli.reads.private import publishable
from ara_cli.reads.repository import Repository
from ara_cli.reads.source_tree import SourceTree
from ara_cli.schema.reads import Change, ReadName, Reads
from ara_cli.store.workspace import Workspace


class Comparer:
    """Every look at the disk goes through `files`, so an answer may be cached on `files.seen`."""

    def __init__(self, workspace: Workspace, files: Files, root: Path | None = None) -> None:
        """`root` is the project's root in a snapshot, whose sources then stand in for the work tree's."""
        self._files = files
        self._project_root, self._project_top = os.path.realpath(workspace.root), os.path.realpath(workspace.top)
        self._root = os.path.realpath(root) if root else self._project_root
        self._top = os.path.normpath(f"{self._root}/{os.path.relpath(self._project_top, self._project_root)}")
        self._repository = Repository(files, self._project_top, str(workspace.git_dir) if workspace.in_git else None)
        # Outside a repository there are no notes to find.
        self._notes = LocalNotes(files, workspace.state if workspace.in_git else os.devnull, self._project_root)
        self._trees: dict[tuple[str, ...], SourceTree] = {}
        self._listings: dict[str, set[str]] = {}
        self._now: dict[tuple[object, ...], str | None] = {}

    def changes(self, reads: Reads) -> list[Change]:
        """What is known to differ now. What cannot be found in this clone stands as recorded, unless git lost it."""
        found = []
        for name, then in reads.sources.items():
            now = self._source_now(reads, name)
            if now != then and not (now is None and self._may_lack(reads, name)):
                sentence = f"{name.removeprefix('@')} {'changed' if now else 'is gone'}"
                found.append(Change(ReadName("source", name), sentence))
        found += self._package_changes(reads)
        found += self._private_changes(reads)
        found += [Change(ReadName("source", name), f"{name} is new") for name in self._arrived_in_git(reads)]
        found += [Change(ReadName("private", name), f"{name} is new", True) for name in self.arrived_outside_git(reads)]
        return list({change.read: change for change in found}.values())

    def arrived_outside_git(self, reads: Reads) -> list[str]:
        """The untracked files that have come where a trial found none. What trials leave lying about is no arrival."""
        tree = self._tree(reads)
        untracked = (name for name in self._arrived(reads) if not tree.is_tracked(tree.path(name)))
        return [name for name in untracked if not was_left_by_a_trial(self._files, tree.path(name))]

    def not_here(self, reads: Reads) -> list[str]:
        """The sources whose content this clone lacks: Git LFS pointers, submodules, and data that git never held."""
        lacking = []
        for name in reads.sources:
            if name.startswith("@") or name.endswith(("/", INSTALLED)):
                continue
            if self._source_now(reads, name) is None:
                is_lacking = self._may_lack(reads, name)
            else:
                is_lacking = is_lfs_pointer(self._files, self._tree(reads).path(name.partition("/**")[0]))
            if is_lacking:
                lacking.append(name)
        return lacking

    def uncommitted(self, reads: Reads, names: Iterable[str] | None = None) -> list[str]:
        """The sources that HEAD does not hold as they ran, of `names` if given.

        A file of an installed copy is always looked at, and also counts if the work tree differs from it.
        """
        wanted = set(reads.sources if names is None else names)
        wanted.update(name for name in reads.sources if name.endswith(INSTALLED))
        in_repository = {name: path for name, path in self._in_repository(reads).items() if name in wanted}
        if not in_repository or not self._repository.git_dir:
            return list(in_repository)
        tree = self._project_tree(reads)
        self._repository.watch_head(relative(tree.path(path), tree.top) for path in in_repository.values())
        commits = Commits(tree, raw=bool(reads.format1))
        held = commits.fingerprints(find_commit(Path(tree.top)), list(in_repository.values()))
        differing = []
        for name, path in in_repository.items():
            then = reads.sources[name]
            if held[path] != then or (name.endswith(INSTALLED) and tree.fingerprint(path, then) != then):
                differing.append(name)
        return differing

    def commit_with(self, reads_list: Sequence[Reads], first: str | None) -> str | None:
        """A commit that holds all these sources: `first` if it does, or else the earliest on any branch."""
        wanted = []
        for reads in reads_list:
            sources = {path: reads.sources[name] for name, path in self._in_repository(reads).items()}
            wanted.append((Commits(self._project_tree(reads), raw=bool(reads.format1)), sources))
        history = Commits(self._project_tree(Reads()), raw=False)

        def candidates() -> Iterator[str | None]:
            yield first and find_commit(Path(self._project_top), first)
            yield from history.touching({name for _, sources in wanted for name in sources})

        for commit in filter(None, candidates()):
            if not any(commits.differing(commit, sources) for commits, sources in wanted):
                return commit
        return None

    def refreshed(self, reads: Reads) -> Reads:
        """The same reads with today's fingerprints, less the sources that are gone. Format 1's become today's kind."""
        current = _with(reads, format1="", format1_data=[], data=[*reads.data, *reads.format1_data])
        arrived = self._arrived_in_git(reads)
        sources = {name: self._tree(reads).fingerprint(name) or "" for name in arrived}
        for name, then in reads.sources.items():
            now = self._source_now(current, name)
            if now or self._may_lack(current, name):
                sources[name] = now or then
        versions, private, note_ids = dict(reads.packages), dict(reads.private), []
        for note_id in reads.local:
            note = self._notes.load(note_id)
            if note:
                for name, place in note["packages"].items():
                    versions[name] = self._version_now(name, place) or versions.get(name, "")
                for read in note["private"]:
                    read["digest"] = (
                        self._notes.digest_now(read, self._project_tree(reads).visible_names) or read["digest"]
                    )
                note["absent"] = [name for name in note["absent"] if name not in arrived]
                private |= publishable(note["private"])
                note_id = self._notes.save(note)
            note_ids.append(note_id)
        locks = {
            lock: {name: self._locked_now(reads, lock, name) or then for name, then in locked.items()}
            for lock, locked in reads.locks.items()
        }
        return _with(current, sources=sources, packages=versions, private=private, local=note_ids, locks=locks)

    def local_paths(self, reads: Reads) -> list[Path]:
        """The files of the repository that it read and that no commit would bring into a snapshot."""
        paths = [self._project_tree(reads).path(name) for name in [*reads.data, *reads.format1_data]]
        for note in self._notes_of(reads):
            for read in note["private"]:
                group = group_named(read["path"])
                paths += [self._notes.absolute(group.folder)] if group and group.folder else self._notes.paths(read)
            # Python's packages come with their environment, which a snapshot takes whole or not at all.
            paths += [self._notes.absolute(place) for place in note["packages"].values() if not packages.site_of(place)]
        distinct = dict.fromkeys(map(os.path.normpath, paths))
        return [Path(path) for path in distinct if is_within(path, self._project_top) and os.path.lexists(path)]

    def _source_now(self, reads: Reads, name: str) -> str | None:
        """A source's fingerprint today; None if it is not there."""
        then = reads.sources[name]
        if name.endswith(INSTALLED):
            places = [note["installed"][name] for note in self._notes_of(reads) if name in note["installed"]]
            now = fingerprints.of_file(self._files, self._notes.absolute(places[0])) if places else None
            return now or then
        key = (name, then, bool(reads.format1), reads.package_root, *reads.skipped)
        if key not in self._now:
            self._now[key] = self._fingerprint(reads, name) or self._left_out(reads, name)
        return self._now[key]

    def _fingerprint(self, reads: Reads, name: str) -> str | None:
        tree, then = self._tree(reads), reads.sources[name]
        path = self._probe_file(reads, name) if name.startswith("@") else tree.path(name)
        if not path:
            return None
        if not reads.format1:
            return tree.of_file(path, then) if name.startswith("@") else tree.fingerprint(name, then)
        if self._files.kind(path) != "file":
            return None
        return then if is_lfs_pointer(self._files, path) else self._files.digest(path)

    def _left_out(self, reads: Reads, name: str) -> str | None:
        """A file that a sparse checkout leaves out is what HEAD holds."""
        tree = self._project_tree(reads)
        if reads.format1 or not self._repository.is_left_out(relative(tree.path(name), tree.top)):
            return None
        return Commits(tree, raw=False).fingerprints("HEAD", [name])[name]

    def _probe_file(self, reads: Reads, name: str) -> str | None:
        """Where a file of a probe's package is: in a snapshot's copy, where it is installed, or in the repository."""
        inner = on_disk(name[1:])
        own = self._tree(reads).path(reads.package_root) if reads.package_root else ""
        installed = self._files.installed(inner.partition("/")[0].partition(".")[0])
        folder = (own or installed) if self._root != self._project_root else (installed or own)
        return f"{folder}/{inner}" if folder else None

    def _may_lack(self, reads: Reads, name: str) -> bool:
        if name.startswith("@"):  # the light install has no probes
            return not reads.format1 and not self._probe_file(reads, name)
        tree = self._project_tree(reads)
        inner = relative(tree.path(name), tree.top)
        if name in reads.data or name in reads.format1_data:
            return not self._repository.ever_held(inner)
        return self._repository.is_in_absent_submodule(inner)

    def _package_changes(self, reads: Reads) -> Iterator[Change]:
        for note in self._notes_of(reads):
            for name, place in note["packages"].items():
                then, now = reads.packages.get(name), self._version_now(name, place)
                if then and now and now != then:
                    yield Change(ReadName("package", name), f"{name} went from {then} to {now}")
        for lock, locked in reads.locks.items():
            for name, then in locked.items():
                now, used = self._locked_now(reads, lock, name), reads.packages.get(name, "")
                if lock_files.has_moved(then, now, used):
                    yield Change(ReadName("package", name), f"{lock} moved {name} from {used} to {now}")

    def _private_changes(self, reads: Reads) -> Iterator[Change]:
        for note in self._notes_of(reads):
            for read in note["private"]:
                key = (read["name"], read["members"], read["path"], *reads.skipped)
                if key not in self._now:
                    self._now[key] = self._notes.digest_now(read, self._project_tree(reads).visible_names)
                if self._now[key] not in (None, read["digest"]):
                    yield Change(ReadName("private", read["name"]), f"{read['path']} changed", local=True)

    def _arrived_in_git(self, reads: Reads) -> list[str]:
        tree = self._tree(reads)
        return [name for name in self._arrived(reads) if tree.is_tracked(tree.path(name))]

    def _arrived(self, reads: Reads) -> list[str]:
        """The files that a trial looked for in vain, and that are there now."""
        tree = self._tree(reads)
        absent = (name for note in self._notes_of(reads) for name in note["absent"] if name not in reads.sources)
        return [name for name in absent if self._is_listed(name) and self._files.kind(tree.path(name)) == "file"]

    def _is_listed(self, name: str) -> bool:
        """Hundreds of modules may be absent from one folder, and one listing answers for them all."""
        folder, _, entry = name.removesuffix("/__init__.py").rpartition("/")
        if folder not in self._listings:
            path = os.path.normpath(os.path.join(self._root, on_disk(folder)))
            self._listings[folder] = set(self._files.names(path))
        return on_disk(entry) in self._listings[folder]

    def _version_now(self, name: str, place: str) -> str | None:
        return packages.version_now(self._files, name, os.path.normpath(self._notes.absolute(place)))

    def _locked_now(self, reads: Reads, lock: str, package: str) -> str:
        return lock_files.locked_versions(self._files, self._tree(reads).path(lock), package)

    def _in_repository(self, reads: Reads) -> dict[str, str]:
        """The sources that a commit ought to hold, each with the name that it has as a file of the repository."""
        tree, found = self._project_tree(reads), {}
        outside_git = {*reads.data, *reads.format1_data}
        for name in reads.sources:
            if name in outside_git or (name.startswith("@") and not reads.package_root):
                continue
            path = f"{reads.package_root}/{name[1:]}" if name.startswith("@") else name.removesuffix(INSTALLED)
            if is_within(tree.path(path), tree.top):
                found[name] = path
        return found

    def _notes_of(self, reads: Reads) -> list[Note]:
        notes = (self._notes.load(note_id) for note_id in reads.local)
        return [note for note in notes if note]

    def _tree(self, reads: Reads) -> SourceTree:
        return self._tree_at(self._root, self._top, reads.skipped)

    def _project_tree(self, reads: Reads) -> SourceTree:
        return self._tree_at(self._project_root, self._project_top, reads.skipped)

    def _tree_at(self, root: str, top: str, skipped: Sequence[str]) -> SourceTree:
        key = (root, *skipped)
        if key not in self._trees:
            self._trees[key] = SourceTree(self._files, self._repository, root, top, skipped)
        return self._trees[key]


def _with(reads: Reads, **changes: object) -> Reads:
    """A new model, since a copy would keep the `facts` of the old one."""
    return Reads(**{field: getattr(reads, field) for field in Reads.model_fields} | changes)
