"""Where a project keeps what."""

import os
from functools import cached_property
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.store import disk
from ara_cli.store.files import Files

CLAIM_SUFFIXES = (".yaml", ".yml")


def bundled_claims() -> list[Path]:
    """The TreeHeap claims: in the wheel's package, or at the top of a source checkout."""
    beside = Path(__file__).parents[2]
    folder = next(each for each in (beside / "treeheap/claims", beside / "claims") if each.is_dir())
    return sorted(folder.glob("*.yaml"))


def is_bundled(claim_id: str) -> bool:
    return claim_id.casefold() in (path.stem.casefold() for path in bundled_claims())


def work_tree(folder: Path) -> Path | None:
    """The top of the nearest git work tree at or above a folder."""
    return next((each for each in (folder, *folder.parents) if os.path.lexists(each / ".git")), None)


class Project:
    """A folder that holds `claims/`, with its place in a git repository."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.claims = root / "claims"
        self.evidence = root / "evidence"

    @classmethod
    def find(cls, wanted: str | None = None) -> "Project":
        """The nearest project from the working directory upwards. `wanted` is a claim id, for the error's advice."""
        here = Path.cwd()
        for folder in (here, *here.parents):
            if (folder / "claims").is_dir():
                return cls(folder)
        fix = "ara init --example treeheap" if wanted and is_bundled(wanted) else "ara init"
        raise AraError(f"There is no claims/ folder here or above, so this is not a project.\nStart one: {fix}")

    @cached_property
    def _repository(self) -> tuple[Path, Path] | None:
        """The work tree's top and its git directory. Finding them without git keeps `ara status` quick."""
        if "GIT_DIR" in os.environ:
            from ara_cli.store.git import git

            found = git(Path.cwd(), "rev-parse", "--show-toplevel", "--absolute-git-dir").splitlines()
            os.environ.update(GIT_WORK_TREE=found[0], GIT_DIR=found[1])
            return Path(found[0]), Path(found[1])
        if not (top := work_tree(self.root)):
            return None
        if (marker := top / ".git").is_file():  # a linked work tree or a submodule
            marker = (top / os.fsdecode(marker.read_bytes()).removeprefix("gitdir:").strip()).resolve()
        return (top, marker) if (marker / "HEAD").exists() else None

    @property
    def in_git(self) -> bool:
        return self._repository is not None

    @property
    def top(self) -> Path:
        return self._repository[0] if self._repository else self.root

    @property
    def git_dir(self) -> Path:
        if not self._repository:
            raise AraError(
                "This project is not in a git repository, so nothing could be committed.\nMake one: ara init"
            )
        return self._repository[1]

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
        return os.path.relpath(path, self.root)

    def check_inside(self, path: Path) -> None:
        """Refuse to write through a link, which a stranger's ledger could point anywhere."""
        for folder in path.parents:
            if folder == self.root:
                return
            if folder.is_symlink():
                raise AraError(f"{self.name(folder)} is a link, and ara does not write through one.\nMake it a folder.")

    def claim_paths(self) -> list[Path]:
        names = Files().names(self.claims)
        return [self.claims / name for name in names if name.lower().endswith(CLAIM_SUFFIXES)]

    def record_folders(self) -> dict[str, list[str]]:
        """The folders that may hold a claim's records, committed or pending, by case-folded id."""
        found: dict[str, list[str]] = {}
        for parent in (self.pending, self.evidence) if self.in_git else (self.evidence,):
            if parent.is_dir():
                for entry in sorted(os.scandir(parent), key=lambda entry: entry.name):
                    if entry.is_dir() and not entry.name.startswith("."):
                        found.setdefault(entry.name.casefold(), []).append(entry.path)
        return found
