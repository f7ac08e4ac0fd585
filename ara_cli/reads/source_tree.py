"""The fingerprint that each kind of source has on disk now. `names.py` lists the kinds."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence

from ara_cli.filesystem import disk
from ara_cli.filesystem.disk import relative
from ara_cli.filesystem.files import Files
from ara_cli.git.filters import lfs_target
from ara_cli.reads import fingerprints
from ara_cli.reads.globs import LEDGER, Globs
from ara_cli.reads.names import ALL_MATCHES, MANY, Group, group_named, is_within, kind_of, on_disk, published
from ara_cli.reads.repository import Repository

_CLUTTER = frozenset({"__pycache__", "Thumbs.db"})


class SourceTree:
    """The project's files, or a snapshot of them. Git's answers always come from the project."""

    def __init__(self, files: Files, repository: Repository, root: str, top: str, skipped: Sequence[str]) -> None:
        self.files, self.repository, self.root, self.top = files, repository, root, top
        self.skipped = Globs(root, [*skipped, *LEDGER])

    def path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.root, on_disk(name)))

    def name(self, path: str) -> str:
        return published(relative(path, self.root))

    def is_tracked(self, path: str) -> bool:
        """Whether git tracks a file, or any file in a folder."""
        name = relative(path, self.top)
        return name in self.repository.tracked or name in self.repository.tracked_folders

    def fingerprint(self, name: str, expected: str | None = None) -> str | None:
        """A source's fingerprint; None if it is not there. Git is not asked if the plain one is the `expected` one."""
        group = group_named(name)
        if group:
            return self._of_group(group)
        if name.endswith(ALL_MATCHES):
            paths = self.matches(name.removesuffix(ALL_MATCHES))
            for folder in {os.path.dirname(path) for path in paths}:
                self.files.watch_tree(folder)
            return self._of_many(name, paths)
        path = self.path(name)
        if name.endswith("/"):
            return self._of_listing(path, expected)
        return self.of_file(path, expected)

    def of_file(self, path: str, expected: str | None = None) -> str | None:
        plain = fingerprints.of_file(self.files, path)
        if plain is None or plain == expected:
            return plain
        return self.as_git_stores({path: plain})[path]

    def as_git_stores(self, plain: Mapping[str, str]) -> dict[str, str]:
        """These fingerprints by path, with those of filtered files replaced by what their filters make of them."""
        found = dict(plain)
        inside = [relative(path, self.top) for path in plain if path.startswith(f"{self.top}/")]
        in_lfs = {}
        for name, conversion in self.repository.conversions(inside).items():
            path = f"{self.top}/{name}"
            if os.path.islink(path):
                continue
            if conversion == "lfs":
                in_lfs[path] = disk.signature(path)
            else:
                found[path] = self._of_cleaned(path)
        if in_lfs:
            found |= self.files.remembered(f"lfs {min(in_lfs)} {len(in_lfs)}", in_lfs, _lfs_id)
        return found

    def visible_names(self, folder: str) -> list[str]:
        """What a folder holds, apart from hidden and skipped files."""
        try:
            return self.visible(folder, self.files.names(folder))
        except PermissionError:
            return []

    def visible(self, folder: str, names: Iterable[str]) -> list[str]:
        """Those of a folder's names that count."""
        shown = (name for name in names if not name.startswith(".") and name not in _CLUTTER)
        return [name for name in shown if not self.skipped(f"{folder}/{name}")]

    def members(self, group: Group, tracked: Iterable[str]) -> list[str]:
        """The paths that a group covers, of the files that git holds under these names."""
        prefix = self.path(group.folder) + "/"
        paths = (f"{self.top}/{name}" for name in tracked)
        under = (path for path in paths if path.startswith(prefix) and not self.skipped(path))
        return [path for path in under if group.kind in ("/", kind_of(path))]

    def of_members(self, found: Mapping[str, str]) -> str:
        """One hash of many files, given their fingerprints by path."""
        return fingerprints.of_texts(sorted(f"{self.name(path)}\0{value}" for path, value in found.items() if value))

    def matches(self, pattern: str) -> list[str]:
        """The files that a glob of `run.sources` matches, with those under the folders that it matches."""
        found = []
        for match in self.files.glob(self.root, on_disk(pattern)):
            found += [match] if os.path.isfile(match) else self.files.glob(match, "**")
        wanted = (path for path in dict.fromkeys(found) if "/__pycache__/" not in path and not self.skipped(path))
        return [path for path in wanted if os.path.isfile(path)]

    def declared(self, patterns: Iterable[str]) -> dict[str, list[str]]:
        """By name, the files that stand for these globs of `run.sources`. A link brings what it leads to."""
        found = {}
        for pattern in patterns:
            paths = self.matches(pattern)
            if len(paths) > MANY:
                found[pattern + ALL_MATCHES] = paths
                continue
            for path in paths:
                steps = with_links(path)
                inside = [step for step in steps if step == path or step.startswith(f"{self.top}/")]
                found |= {self.name(step): [step] for step in inside}
        return found

    def _of_group(self, group: Group) -> str | None:
        folder = self.path(group.folder)
        if not is_within(folder, self.top) or self.files.kind(folder) != "folder":
            return None
        paths = self.members(group, self.repository.tracked)
        self.files.watch_tree(folder)
        if group.kind != "/":
            return self._of_many(group.name, paths)
        return self.of_members({path: "name" for path in paths if os.path.lexists(path)})

    def _of_many(self, name: str, paths: Sequence[str]) -> str | None:
        # A link has the signature of the file that it leads to, so its own fingerprint cannot be remembered by that.
        links = {path: fingerprints.of_link(os.readlink(path)) for path in paths if os.path.islink(path)}
        signatures = {path: disk.signature(path) for path in paths if path not in links}
        present = {path: signature for path, signature in signatures.items() if signature}
        if not present and not links:
            return None
        plain = self.files.remembered(f"{self.root} {name}", present, fingerprints.of_member)
        return self.of_members(self.as_git_stores(plain) | links)

    def _of_listing(self, folder: str, expected: str | None) -> str | None:
        """Names that git ignores are left out, since no clone has them."""
        if self.files.kind(folder) != "folder":
            return None
        names = self.visible_names(folder)
        if fingerprints.of_names(names) == expected:
            return expected
        tracked, untracked = self.split_names(folder, names)
        return fingerprints.of_names(tracked + untracked)

    def split_names(self, folder: str, names: Sequence[str]) -> tuple[list[str], list[str]]:
        """Of a folder's names, those that git tracks, and the others that it does not ignore."""
        prefix = relative(folder, self.top) + "/"
        tracked = [name for name in names if self.is_tracked(f"{folder}/{name}")]
        if len(tracked) == len(names):
            return tracked, []
        unignored = {name[len(prefix) :].partition("/")[0] for name in self.repository.unignored([prefix[:-1]])}
        return tracked, sorted(unignored.intersection(names).difference(tracked))

    def _of_cleaned(self, path: str) -> str:
        with open(path, "rb") as file:
            content = self.repository.cleaned(relative(path, self.top), file.read())
        return fingerprints.of_content(path, content, self.files.cache)


def with_links(path: str) -> list[str]:
    """The links that opening a path follows, and last the place where it ends up: the paths that a watcher reports."""
    links: list[str] = []
    place, todo = "", path.split("/")[::-1]
    while todo and len(links) < 40:
        step = os.path.normpath(f"{place}/{todo.pop()}").rstrip("/")
        if not os.path.islink(step):
            place = step
            continue
        links.append(step)
        target = os.readlink(step)
        todo += target.split("/")[::-1]
        if target.startswith("/"):
            place = ""
    return [*links, place or "/"]


def _lfs_id(path: str) -> str:
    """What the file's pointer says or would say, worked out without the filter, which would store a copy."""
    with open(path, "rb") as file:
        target = lfs_target(file.read(fingerprints.POINTER_BYTES))
        file.seek(0)
        return target or hashlib.file_digest(file, "sha256").hexdigest()
