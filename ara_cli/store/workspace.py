"""Where a project keeps what."""

import os
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ara_cli.errors import AraError
from ara_cli.events import Events
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files

CLAIM_SUFFIXES = (".yaml", ".yml")
FULL_INSTALL = "This is the light install. In its place, install ara-manager: pip install . in a clone of ara."


def bundled_claims() -> list[Path]:
    """The files of the TreeHeap example: in the wheel's package, or at the top of a source checkout.

    There are none in the light install.
    """
    beside = Path(__file__).parents[2]
    for folder in (beside / "treeheap/claims", beside / "claims"):
        if folder.is_dir():
            return sorted([*folder.glob("*.yaml"), *folder.glob("README.md")])
    return []


def is_bundled(claim_id: str) -> bool:
    """Whether an id is of a bundled claim; in the light install, whether it looks like one."""
    ids = [path.stem.casefold() for path in bundled_claims() if path.suffix == ".yaml"]
    return claim_id.casefold() in ids if ids else claim_id.upper().startswith(("M0-", "S1-", "S3-"))


def work_tree(folder: Path) -> Path | None:
    """The top of the nearest git work tree at or above a folder."""
    return next((parent for parent in (folder, *folder.parents) if os.path.lexists(parent / ".git")), None)


class Repository(NamedTuple):
    """A git work tree."""

    top: Path
    git_dir: Path


class Workspace:
    """A project's folders, its place in a git repository, and where the present request sends its events."""

    def __init__(self, root: Path, repository: Repository | None = None, events: Events | None = None) -> None:
        self.root = root
        self.claims = root / "claims"
        self.evidence = root / "evidence"
        self.events = events or Events()
        self._repository = repository

    @property
    def in_git(self) -> bool:
        return self._repository is not None

    @property
    def top(self) -> Path:
        return self._repository.top if self._repository else self.root

    @property
    def git_dir(self) -> Path:
        if not self._repository:
            raise AraError(
                "This project is not in a git repository, so nothing could be committed.\nMake one: ara init"
            )
        return self._repository.git_dir

    @cached_property
    def state(self) -> Path:
        """This project's folder in the git directory, where `git clean` and `git reset --hard` do not reach."""
        prefix = str(self.root.relative_to(self.top))
        return (
            self.git_dir / "ara" / ("top" if prefix == "." else "in-" + prefix.replace("%", "%25").replace("/", "%2F"))
        )

    @property
    def pending(self) -> Path:
        """Runs under way and records that wait for their commit, as `<ID>/<record id>/`."""
        return self.state / "pending"

    @property
    def cache(self) -> Path | None:
        """Disposable answers. It lies in the git directory, so a clone cannot bring a forged one."""
        return self.state / "cache" if self.in_git else None

    @property
    def local(self) -> Path:
        """`.ara/`: logs, checkpoints and all else that stays on this machine."""
        return self.root / ".ara"

    def make_local(self) -> Path:
        """`.ara/`, made to ignore itself so that the user's `.gitignore` needs no edit."""
        if not (self.local / ".gitignore").exists():
            disk.write_whole(self.local / ".gitignore", b"*\n")
        return self.local

    def files(self) -> Files:
        return Files(self.cache)

    def name(self, path: str | Path) -> str:
        """A path as messages and records give it."""
        return disk.relative(Path(path), self.root)

    def check_inside(self, path: Path) -> None:
        """Refuse to write through a link, which a stranger's ledger could point anywhere."""
        folder = os.path.dirname(path)
        while folder not in (str(self.root), os.path.dirname(folder)):
            if os.path.islink(folder):
                raise AraError(f"{self.name(folder)} is a link, and ara does not write through one.\nMake it a folder.")
            folder = os.path.dirname(folder)

    def claim_file_names(self) -> list[str]:
        return [name for name in Files().names(self.claims) if name.lower().endswith(CLAIM_SUFFIXES)]

    def claim_paths(self) -> list[Path]:
        return [self.claims / name for name in self.claim_file_names()]
