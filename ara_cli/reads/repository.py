"""What git knows of the files in a work tree and its submodules. Names start at the top of the work tree."""

import contextlib
import os
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.filesystem.disk import relative
from ara_cli.filesystem.files import Files
from ara_cli.git.branches import head_moves_with
from ara_cli.git.discovery import workspace_at
from ara_cli.git.process import git, git_bytes
from ara_cli.reads.names import folders_above
from ara_cli.store.records import BUT_RECORDS
from ara_cli.store.workspace import work_tree

_CONVERSIONS = ("filter", "ident", "working-tree-encoding")  # line ends need no asking: no fingerprint has them
_MOST_PATHS = 200  # on one command line


class Repository:
    """Git's answers are kept while the index is unchanged, so a supervisor asks once for many trials."""

    def __init__(self, files: Files, top: str, git_dir: str | None) -> None:
        self.files, self.top, self.git_dir = files, top, git_dir

    @cached_property
    def tracked(self) -> frozenset[str]:
        """The files and links in the index, but for the ledger's records, which count as nothing to a trial."""
        return _tracked(self.top, self._index) if self.git_dir else frozenset()

    @cached_property
    def tracked_folders(self) -> frozenset[str]:
        """The folders that hold a tracked file, at any depth."""
        return _tracked_folders(self.tracked)

    @cached_property
    def python_files(self) -> tuple[str, ...]:
        """The tracked files of Python code."""
        return _python_files(self.tracked)

    def unignored(self, names: Iterable[str]) -> set[str]:
        """The untracked files at or under these names that git does not ignore."""
        found: set[str] = set()
        for top, inner in self.by_work_tree(names).items() if self.git_dir else ():
            self.files.watch(f"{top}/.gitignore")
            wanted = [f":(literal){name}" for name in inner] if len(inner) <= _MOST_PATHS else []
            listing = git(Path(top), "ls-files", "-z", "--others", "--exclude-standard", "--", *wanted)
            found |= {relative(f"{top}/{name}", self.top) for name in listing.split("\0") if name}
        return found

    def conversions(self, names: Sequence[str]) -> dict[str, str]:
        """Those files that git changes as it stores them, each with the name of its filter or attribute."""
        if not self.git_dir or not names:
            return {}
        rules = [f"{self.git_dir}/info/attributes", f"{self.top}/.gitattributes"]
        rules += [f"{self.top}/{folder}/.gitattributes" for folder in folders_above(names)]
        signatures = tuple(filter(None, map(self.files.watch, sorted(rules))))
        found = {}
        for top, inner in self.by_work_tree(names).items() if signatures else ():
            for name, conversion in _conversions(top, tuple(inner), signatures).items():
                found[relative(f"{top}/{name}", self.top)] = conversion
        return found

    def cleaned(self, name: str, content: bytes) -> bytes:
        """What git would store for a file with this content. The repository itself gains no object."""
        import tempfile

        ((top, (inner,)),) = self.by_work_tree([name]).items()
        with tempfile.TemporaryDirectory(prefix="ara-objects-") as objects:
            env = {"GIT_OBJECT_DIRECTORY": objects}
            blob = git(Path(top), "hash-object", "-w", "--stdin", f"--path={inner}", stdin=content, env=env)
            return git_bytes(Path(top), "cat-file", "blob", blob, env=env)

    def ever_held(self, name: str) -> bool:
        """Whether HEAD or a commit before it holds a file."""
        if not self.git_dir:
            return False
        self.watch_head([name])
        ((top, (inner,)),) = self.by_work_tree([name]).items()
        return bool(git(Path(top), "rev-list", "-1", "--ignore-missing", "HEAD", "--", f":(literal){inner}"))

    def is_left_out(self, name: str) -> bool:
        """Whether a sparse checkout keeps a tracked file off the disk."""
        if name not in self.tracked:
            return False
        return git(Path(self.top), "ls-files", "-t", "--", f":(literal){name}").startswith("S ")

    def is_in_absent_submodule(self, name: str) -> bool:
        """Git lists a submodule that is not checked out as if it were a file, and leaves an empty folder for it."""
        tracked = self.tracked.intersection(folders_above([name]))
        return any(self.files.kind(f"{self.top}/{folder}") == "folder" for folder in tracked)

    def watch_head(self, names: Iterable[str]) -> None:
        """Note that an answer holds only until the next commit, here or in a submodule with one of these files."""
        for top in {self.top, *self.by_work_tree(names)}:
            workspace = workspace_at(Path(top))
            for path in head_moves_with(workspace) if workspace.in_git else ():
                self.files.watch(path)

    def by_work_tree(self, names: Iterable[str]) -> dict[str, list[str]]:
        """The top of each work tree that holds some of these files, with their names from there."""
        tops: dict[str, str] = {}
        found: dict[str, list[str]] = {}
        for name in names:
            folder = name.rpartition("/")[0]
            if folder not in tops:
                nearest = str(work_tree(Path(self.top, folder)) or "")
                tops[folder] = nearest if nearest.startswith(f"{self.top}/") else self.top
            found.setdefault(tops[folder], []).append(relative(f"{self.top}/{name}", tops[folder]))
        return found

    @property
    def _index(self) -> str:
        return self.files.watch(f"{self.git_dir}/index")


def list_tracked_ahead(top: str, git_dir: str) -> None:
    """Have the tracked files at hand for a later `Repository`. A failure is left for that one to meet."""
    with contextlib.suppress(AraError, OSError):
        _tracked_folders(Repository(Files(), os.path.realpath(top), os.path.realpath(git_dir)).tracked)


@lru_cache(maxsize=4)
def _tracked(top: str, index_signature: str) -> frozenset[str]:
    return frozenset(
        filter(None, git(Path(top), "ls-files", "-z", "--recurse-submodules", "--", BUT_RECORDS).split("\0"))
    )


@lru_cache(maxsize=8)
def _tracked_folders(names: frozenset[str]) -> frozenset[str]:
    return frozenset(folders_above(names))


@lru_cache(maxsize=4)
def _python_files(names: frozenset[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name.endswith(".py"))


@lru_cache(maxsize=16)
def _conversions(top: str, names: tuple[str, ...], rule_signatures: tuple[str, ...]) -> dict[str, str]:
    asked = os.fsencode("\0".join(names) + "\0")
    fields = git(Path(top), "check-attr", "-z", "--stdin", *_CONVERSIONS, stdin=asked).split("\0")
    found: dict[str, str] = {}
    for name, attribute, value in zip(fields[0::3], fields[1::3], fields[2::3], strict=False):
        if value not in ("unspecified", "unset"):
            found.setdefault(name, value if attribute == "filter" else attribute)
    return found
