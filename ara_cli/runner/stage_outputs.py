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


def is_intact(workspace: "Workspace", output: str) -> bool:
    """Whether the output is here and as its stage left it. One that is not has to be made again."""
    if (output_folder(workspace, output) / _STAND_IN).exists():
        return False
    return StageOutputs(outputs_root(workspace)).is_intact(output)


class StageOutputs:
    """The outputs of one project. Any number of processes may use them at once."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.notes = root / ".notes"

    def keep(self, out: Path, made_from: str = "") -> str:
        """Move a finished stage's folder here, leave a link in its place, and return its hash.

        An empty folder says nothing of what the stage did, so it is known by `made_from` instead.
        """
        if not any(_walk(out)):
            (out / _STAND_IN).write_text(made_from)
        self.notes.mkdir(parents=True, exist_ok=True)
        self._anchor_links(out)
        output, digests = _hash_folder(out, {})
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
