"""Finding a project, and the repository that it lies in."""

import os
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.events import Events
from ara_cli.git.process import GitError, git
from ara_cli.store.workspace import Repository, Workspace, is_bundled, work_tree


def workspace_at(root: Path, events: Events | None = None) -> Workspace:
    """The project whose root is this folder."""
    return Workspace(root, _repository(root), events)


def find_workspace(start: Path, wanted: str | None = None) -> Workspace:
    """The nearest project from a folder upwards. `wanted` is a claim id, for the error's advice."""
    for folder in (start, *start.parents):
        if (folder / "claims").is_dir():
            return workspace_at(folder)
    fix = "ara init --example treeheap" if wanted and is_bundled(wanted) else "ara init"
    raise AraError(f"There is no claims/ folder here or above, so this is not a project.\nStart one: {fix}")


def _repository(root: Path) -> Repository | None:
    """Found without starting git where it can be, which keeps `ara status` quick."""
    if "GIT_DIR" in os.environ:
        named_top, named_dir = git(Path.cwd(), "rev-parse", "--show-toplevel", "--absolute-git-dir").splitlines()
        # Git reads both variables from its working directory, and ara starts it in others.
        os.environ.update(GIT_WORK_TREE=named_top, GIT_DIR=named_dir)
        return Repository(Path(named_top), Path(named_dir))
    top = work_tree(root)
    if not top:
        return None
    git_dir = top / ".git"
    if git_dir.is_file():  # a linked work tree or a submodule
        git_dir = (top / os.fsdecode(git_dir.read_bytes()).removeprefix("gitdir:").strip()).resolve()
    if os.path.lexists(git_dir / "HEAD"):
        return Repository(top, git_dir)
    if git_dir.is_dir() and not any(git_dir.iterdir()):
        return None
    # To call this no repository would let `ara verify` pass without its history.
    raise GitError(
        f"{os.path.relpath(top / '.git')} leads to no git repository, so the ledger's history cannot be read.\n"
        "Repair it (git worktree repair, git fsck), or remove it to use these files without git."
    )
