"""Running git, and asking it what a commit holds."""

import os
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ara_cli.errors import Failure
from ara_cli.filesystem.files import digest_bytes
from ara_cli.store.workspace import Workspace, work_tree

_FEW = 100  # files that are quicker asked for by name than listed first


class GitError(Failure):
    """Git refused. The message is git's own."""


def git_bytes(folder: Path, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
    """Run git and return its output.

    Away from a terminal it gets a session of its own: if ara's process group is killed, git still finishes and
    frees `index.lock`. On a terminal it stays where it can ask for a signing passphrase.
    """
    try:
        process = subprocess.Popen(
            ["git", *args],
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=not os.isatty(0),
        )
    except FileNotFoundError:
        raise Failure("git is not on the PATH.\nInstall git 2.34 or later.") from None
    out, err = process.communicate(stdin)
    if process.returncode:
        said = (out + err).decode(errors="replace").splitlines()
        lines = [line for line in said if line.strip() and not line.startswith("hint:")]
        raise GitError("\n".join(lines[-12:]) or f"git exited with status {process.returncode}.")
    return out


def git(folder: Path, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
    """`git_bytes`, as text without the last line end."""
    return os.fsdecode(git_bytes(folder, *args, stdin=stdin, env=env)).removesuffix("\n")


def literal(top: Path, paths: Iterable[Path]) -> list[str]:
    """Pathspecs that match these paths and nothing else."""
    return [f":(literal){os.path.relpath(path, top)}" for path in paths]


def digests_at(top: Path, paths: Iterable[Path], revision: str = "HEAD") -> tuple[str | None, dict[Path, str]]:
    """A revision's commit, if there is one, and the content hash of each of these files that it holds."""
    paths = [path for path in paths if "\n" not in str(path)]
    # Asked by name, git reads a folder's whole listing again for each of its files.
    blobs = _blobs(top, revision, Path(os.path.commonpath(paths))) if len(paths) > _FEW else {}
    names = (os.path.relpath(path, top) for path in paths)
    asked = [f"{revision}^{{commit}}", *(blobs.get(name, f"{revision}:{name}") for name in names)]
    out = git_bytes(top, "cat-file", "--batch", "--follow-symlinks", stdin=os.fsencode("\n".join(asked) + "\n"))
    commit, found, start = None, {}, 0
    for path in (None, *paths):
        end = out.index(b"\n", start)
        header, start = out[start:end].split(b" "), end + 1
        if header[-1].isdigit():
            if path is None:
                commit = header[0].decode()
            elif header[1] == b"blob":
                found[path] = digest_bytes(out[start : start + int(header[-1])])
            start += int(header[-1]) + 1
    return commit, found


def _blobs(top: Path, revision: str, folder: Path) -> dict[str, str]:
    """The id of each regular file that a revision holds under a folder; none if there is no such revision yet."""
    try:
        listing = git(top, "ls-tree", "-rz", revision, "--", *literal(top, [folder]))
    except GitError:
        return {}
    entries = (line.partition("\t") for line in listing.split("\0") if line.startswith("100"))
    return {name: about.split()[2] for about, _, name in entries}


def differing(workspace: Workspace, hashes: Mapping[Path, str]) -> tuple[str | None, list[Path]]:
    """HEAD, and those of these files that it does not hold with this content. A submodule's own HEAD counts."""
    commit, held = digests_at(workspace.top, hashes)
    nested: dict[Path, list[Path]] = {}
    for path in hashes.keys() - held.keys():
        if (top := work_tree(path.parent)) and top != workspace.top and top.is_relative_to(workspace.top):
            nested.setdefault(top, []).append(path)
    for top, paths in nested.items():
        held |= digests_at(top, paths)[1]
    return commit, [path for path, digest in hashes.items() if held.get(path) != digest]


def held_at(workspace: Workspace, commit: str, names: Sequence[str]) -> list[str]:
    """Those of these files of the project that a commit holds. Without reading them: they may be large."""
    asked = "".join(f"{commit}:{os.path.relpath(workspace.root / name, workspace.top)}\n" for name in names)
    kinds = git(workspace.top, "cat-file", "--batch-check=%(objecttype)", stdin=os.fsencode(asked)).split("\n")
    return [name for name, kind in zip(names, kinds, strict=False) if kind == "blob"]


def last_commit(workspace: Workspace, path: Path) -> str | None:
    """The commit that last changed a file."""
    return git(workspace.top, "rev-list", "-1", "HEAD", "--", *literal(workspace.top, [path])) or None


def check_out(workspace: Workspace, revision: str, folder: Path) -> Path:
    """Write a commit's files, and its submodules', into a folder; returns the project's root there."""

    def write(top: Path, commit: str, target: Path) -> None:
        target.mkdir(parents=True, exist_ok=True)
        env = {"GIT_INDEX_FILE": f"{folder}.index"}
        git(top, "-c", "core.sparseCheckout=false", "read-tree", commit, env=env)
        git(top, "checkout-index", "--all", f"--prefix={target}/", env=env)
        entries = git(top, "ls-files", "--stage", "-z", env=env).split("\0")
        os.unlink(env["GIT_INDEX_FILE"])
        for entry in entries:
            if entry.startswith("160000 ") and (top / (name := entry.partition("\t")[2]) / ".git").exists():
                write(top / name, entry.split()[1], target / name)

    write(workspace.top, revision, folder)
    return folder / workspace.root.relative_to(workspace.top)
