"""The outputs of stages, kept in `.ara/stages/` under the hash of their content. Standard library only.

A folder gets its hash as a name in one rename, after its stage has ended, so a named folder is always whole.
It is checked before and after each use, and removed if it has changed.
"""

import contextlib
import errno
import hashlib
import json
import os
import shutil
import stat
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import load_cache, save_cache, settled
from ara_cli.runner.side_files import Left, SideFiles

if TYPE_CHECKING:
    from ara_cli.store.workspace import Workspace


# All that the output holds of a stage that left its folder empty. Its real work lies where ara cannot vouch for it.
_STAND_IN = ".ara-made-elsewhere"


def outputs_root(workspace: "Workspace") -> Path:
    """The folder that holds all outputs. Its hidden entries are disposable while nothing runs."""
    return workspace.local / "stages"


def output_folder(workspace: "Workspace", output: str) -> Path:
    """Where the output with this hash lies, if it is on this machine."""
    return outputs_root(workspace) / output


def is_stand_in(workspace: "Workspace", output: str) -> bool:
    """Whether the output is here, and is that of a stage which left its folder empty."""
    return (output_folder(workspace, output) / _STAND_IN).exists()


def is_intact(workspace: "Workspace", output: str, root: Path) -> bool:
    """Whether the output is here as its stage left it, for trials that run in `root`. If not, it is made again."""
    if is_stand_in(workspace, output):
        return False
    outputs = StageOutputs(outputs_root(workspace))
    return outputs.is_intact(output) and outputs.side_files.are_intact(output, os.path.realpath(root))


class StageOutputs:
    """The outputs of one project. Any number of processes may use them at once."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.notes = root / ".notes"
        self.side_files = SideFiles(self.notes)

    def keep(self, out: Path, made_from: str = "", left: Left | None = None) -> str:
        """Move a finished stage's folder here, leave a link in its place, and return its hash.

        An empty folder says nothing of what the stage did, so it is known by `made_from` instead. A folder with
        side files says only a part, so it is known by both.
        """
        is_empty = not any(_walk(out))
        if is_empty:
            (out / _STAND_IN).write_text(made_from)
        self.notes.mkdir(parents=True, exist_ok=True)
        self._anchor_links(out)
        output, digests = _hash_folder(out, {})
        if left and not is_empty:
            output = _with_origin(output, made_from)
            disk.write_whole(self._origin_file(output), made_from.encode())
        if left:
            self.side_files.save(output, left)
        arrived = self._hidden_name()
        shutil.move(out, arrived)  # a copy, if `.ara/runs` is a link to another file system
        if self.check(output) or not _move_unless_taken(arrived, self.root / output):
            shutil.rmtree(arrived, ignore_errors=True)
        else:
            save_cache(self._digests_file(output), digests)
        out.symlink_to(os.path.relpath(self.root.resolve() / output, out.parent.resolve()))
        return output

    def is_intact(self, output: str) -> bool:
        """Whether the folder is here and still has its hash. Only files that were touched are read again."""
        known = load_cache(self._digests_file(output))
        try:
            found, digests = _hash_folder(self.root / output, known)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return False
        if found != output and self._origin_file(output).exists():
            found = _with_origin(found, self._origin_file(output).read_text())
        if found == output and digests != known:
            save_cache(self._digests_file(output), digests)
        return found == output

    def check(self, output: str) -> bool:
        """`is_intact`, and an output that is not is removed, so that nothing uses it again."""
        if not (self.root / output).exists():
            return False
        if self.is_intact(output):
            return True
        doomed = self._hidden_name()
        with contextlib.suppress(FileNotFoundError):  # another trial that used it has just removed it
            (self.root / output).rename(doomed)
        shutil.rmtree(doomed, ignore_errors=True)
        return False

    def _hidden_name(self) -> Path:
        return self.root / f".{os.urandom(6).hex()}"

    def _digests_file(self, output: str) -> Path:
        return self.notes / f"{output}.json"

    def _origin_file(self, output: str) -> Path:
        return self.notes / f"{output}.made-from"

    def _anchor_links(self, out: Path) -> None:
        """Rewrite links so that they survive the move, and name no folder of this one run."""
        real_out, real_root = out.resolve(), self.root.resolve()
        links = [name for name, mode in _walk(out) if stat.S_ISLNK(mode)]
        targets = {name: Path(os.path.realpath(out / name)) for name in links}
        for name, target in targets.items():
            if target.is_relative_to(real_out):
                text = os.path.relpath(target, (real_out / name).parent)
            elif target.is_relative_to(real_root):
                text = os.path.relpath(target, (real_root / "any output" / name).parent)
            else:
                text = str(target)
            if os.readlink(out / name) != text:
                (out / name).unlink()
                (out / name).symlink_to(text)


def _with_origin(folder_hash: str, made_from: str) -> str:
    return hashlib.sha256(f"{folder_hash} {made_from}".encode()).hexdigest()


def _move_unless_taken(source: Path, target: Path) -> bool:
    """Returns False if another run has just put the same output there."""
    try:
        source.rename(target)
    except OSError as error:
        if error.errno in (errno.ENOTEMPTY, errno.EEXIST):
            return False
        raise
    return True


def _hash_folder(folder: Path, known: dict[str, str]) -> tuple[str, dict[str, str]]:
    """A folder's hash, and by signature the digests of its files, which serve as `known` the next time."""
    entries = []
    digests = {}
    for name, mode in _walk(folder):
        path = f"{folder}/{name}"
        if stat.S_ISREG(mode):
            signature = disk.signature(path)
            digests[signature] = known.get(signature) or _sha256(path)
            entries.append((name, "program" if mode & stat.S_IXUSR else "file", digests[signature]))
        elif stat.S_ISLNK(mode):
            target = os.readlink(path)
            is_broken = os.path.isabs(target) and not os.path.exists(target)  # as one into a snapshot soon is
            entries.append((name, "broken link" if is_broken else "link", target))
        elif stat.S_ISDIR(mode):
            entries.append((name, "folder", ""))
    now = time.time_ns()
    lasting = {signature: digest for signature, digest in digests.items() if settled(disk.changed_at(signature), now)}
    return hashlib.sha256(json.dumps(sorted(entries)).encode()).hexdigest(), lasting


def _walk(folder: Path) -> Iterator[tuple[str, int]]:
    """The relative name and mode of all that a folder holds. Links are not followed."""
    prefixes = [""]
    while prefixes:
        prefix = prefixes.pop()
        for name in os.listdir(folder / prefix):
            if name in ("__pycache__", ".DS_Store"):  # left by merely importing from an output, or looking at it
                continue
            mode = os.lstat(f"{folder}/{prefix}{name}").st_mode
            yield prefix + name, mode
            if stat.S_ISDIR(mode):
                prefixes.append(f"{prefix}{name}/")


def _sha256(path: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
