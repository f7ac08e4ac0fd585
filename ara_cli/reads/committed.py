"""The fingerprints that sources have in a commit."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ara_cli.filesystem.disk import relative
from ara_cli.filesystem.files import digest_bytes
from ara_cli.git.objects import contents_by_path, find_commit
from ara_cli.git.process import git
from ara_cli.reads import fingerprints
from ara_cli.reads.names import ALL_MATCHES, group_named
from ara_cli.reads.source_tree import SourceTree


class _Blob(NamedTuple):
    repository: str  # the work tree whose objects hold it
    id: str
    is_link: bool


class Commits:
    """Compares sources with commits. Each blob is read once."""

    def __init__(self, tree: SourceTree, *, raw: bool) -> None:
        """With `raw`, fingerprints are format 1's: of the plain text, and of what a link leads to."""
        self._tree, self._raw = tree, raw
        self._fingerprints: dict[tuple[_Blob, str], str] = {}

    def touching(self, names: Iterable[str]) -> list[str]:
        """The commits on any branch that change these sources, oldest first."""
        top = Path(self._tree.top)
        return git(top, "rev-list", "--all", "--full-history", "--reverse", "--", *self._pathspecs(names)).split()

    def differing(self, commit: str | None, sources: Mapping[str, str]) -> list[str]:
        """Those of these sources that a commit does not hold with these fingerprints."""
        found = self.fingerprints(commit, list(sources))
        return [name for name, fingerprint in sources.items() if found[name] != fingerprint]

    def fingerprints(self, commit: str | None, names: Sequence[str]) -> dict[str, str | None]:
        """The fingerprint of each source in a commit; None for one that it lacks."""
        tree = self._tree
        blobs = dict(_blobs(tree.top, commit, "", self._pathspecs(names))) if commit and names else {}
        covered = {name: self._covered(name, blobs) for name in names}
        self._add_nested(blobs, [path for paths in covered.values() for path in paths])
        files = [path for name, paths in covered.items() if not name.endswith("/") for path in paths]
        content = self._read({path: blobs[key] for path in files if (key := relative(path, tree.top)) in blobs})

        found: dict[str, str | None] = {}
        for name, paths in covered.items():
            if name.endswith("**/"):
                found[name] = tree.of_members(dict.fromkeys(paths, "name"))
            elif name.endswith("/"):
                start = len(tree.path(name)) + 1
                held = {path[start:].partition("/")[0] for path in paths}
                found[name] = fingerprints.of_names(tree.visible(tree.path(name), held))
            elif group_named(name) or name.endswith(ALL_MATCHES):
                found[name] = tree.of_members({path: content.get(path, "") for path in paths})
            else:
                found[name] = content.get(paths[0])
        return found

    def _covered(self, name: str, blobs: Mapping[str, _Blob]) -> list[str]:
        """The paths of the files that a source stands for."""
        tree, group = self._tree, group_named(name)
        if group:
            return tree.members(group, blobs)
        if name.endswith(ALL_MATCHES):
            return tree.matches(name.removesuffix(ALL_MATCHES))
        if name.endswith("/"):
            prefix = relative(tree.path(name), tree.top) + "/"
            return [f"{tree.top}/{held}" for held in blobs if held.startswith(prefix)]
        return [os.path.realpath(tree.path(name)) if self._raw else tree.path(name)]

    def _pathspecs(self, names: Iterable[str]) -> list[str]:
        """The entries at the top of the repository under which these sources lie: git looks into no submodule."""
        tree, firsts = self._tree, set()
        for name in names:
            path = os.path.realpath(tree.path(name)) if self._raw else tree.path(name)
            firsts.add(relative(path, tree.top).partition("/")[0])
        if any("*" in first or first.endswith(ALL_MATCHES) for first in firsts):
            return []
        return [f":(literal){first}" for first in sorted(firsts - {".."})]

    def _add_nested(self, blobs: dict[str, _Blob], paths: Iterable[str]) -> None:
        """A repository that was cloned into this one, and is no submodule, counts with its own HEAD."""
        top = self._tree.top
        lacking = {relative(path, top) for path in paths} - blobs.keys()
        if not lacking:
            return
        lacking -= self._tree.repository.tracked
        for nested in self._tree.repository.by_work_tree(lacking).keys() - {top}:
            head = find_commit(Path(nested), "HEAD")
            if head:
                blobs.update(_blobs(nested, head, f"{relative(nested, top)}/", []))

    def _read(self, blobs: Mapping[str, _Blob]) -> dict[str, str]:
        """The fingerprints of these blobs, by path."""
        unread: dict[str, list[str]] = {}
        for path, blob in blobs.items():
            if (blob, path) not in self._fingerprints:
                unread.setdefault(blob.repository, []).append(path)
        for repository, paths in unread.items():
            named = {Path(path): path for path in paths}
            wanted = {place: blobs[path].id for place, path in named.items()}
            for place, content in contents_by_path(Path(repository), wanted):
                path = named[place]
                self._fingerprints[blobs[path], path] = self._of_blob(path, blobs[path], content)
        return {path: self._fingerprints[blob, path] for path, blob in blobs.items()}

    def _of_blob(self, path: str, blob: _Blob, content: bytes) -> str:
        if self._raw:
            return digest_bytes(content)
        if blob.is_link:
            return fingerprints.of_link(os.fsdecode(content))
        return fingerprints.of_content(path, content, self._tree.files.cache)


def _blobs(top: str, commit: str, prefix: str, pathspecs: list[str]) -> Iterator[tuple[str, _Blob]]:
    """A commit's files by name, with those of the submodules that are here."""
    for entry in filter(None, git(Path(top), "ls-tree", "-rz", commit, "--", *pathspecs).split("\0")):
        about, _, name = entry.partition("\t")
        mode, kind, object_id = about.split()
        if kind == "blob":
            yield prefix + name, _Blob(top, object_id, is_link=mode == "120000")
        elif os.path.exists(f"{top}/{name}/.git") and find_commit(Path(f"{top}/{name}"), object_id):
            yield from _blobs(f"{top}/{name}", object_id, f"{prefix}{name}/", [])
