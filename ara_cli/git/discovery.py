"""Finding a project, and the repository that it lies in."""

import os
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.events import Events
from ara_cli.git.command import git
from ara_cli.store.workspace import Repository, Workspace, is_bundled, work_tree


def workspace_at(root: Path, events: Events | None = None) -> Workspace:
    """The project whose root is this folder."""
    return Workspace(root, _repository(root), events)


def find_workspace(start: Path, events: Events | None = None, wanted: str | None = None) -> Workspace:
    """The nearest project from a folder upwards. `wanted` is a claim id, for the error's advice."""
    for folder in (start, *start.parents):
        if (folder / "claims").is_dir():
            return workspace_at(folder, events)
    fix = "ara init --example treeheap" if wanted and is_bundled(wanted) else "ara init"
    raise AraError(f"There is no claims/ folder here or above, so this is not a project.\nStart one: {fix}")


def _repository(root: Path) -> Repository | None:
    """Found without starting git where it can be, which keeps `ara status` quick."""
    if "GIT_DIR" in os.environ:
        found = git(Path.cwd(), "rev-parse", "--show-toplevel", "--absolute-git-dir").splitlines()
        os.environ.update(GIT_WORK_TREE=found[0], GIT_DIR=found[1])
        return Repository(Path(found[0]), Path(found[1]))
    top = work_tree(root)
    if not top:
        return None
    git_dir = top / ".git"
    if git_dir.is_file():  # a linked work tree or a submodule
        git_dir = (top / os.fsdecode(git_dir.read_bytes()).removeprefix("gitdir:").strip()).resolve()
    return Repository(top, git_dir) if (git_dir / "HEAD").exists() else None
