"""Git may store a file otherwise than the work tree has it: as an LFS pointer, encrypted, or in another encoding."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from ara_cli.filesystem.disk import relative
from ara_cli.git.process import git, git_bytes

_CONVERTING_ATTRIBUTES = ("filter", "working-tree-encoding", "ident")
_LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\s+oid sha256:([0-9a-f]{64})\s+size \d+\s*")


def lfs_target(content: bytes) -> str | None:
    """The SHA-256 of the file that an LFS pointer stands for. None if this is no pointer."""
    pointer = _LFS_POINTER.fullmatch(content)
    return pointer[1].decode() if pointer else None


def filtered(top: Path, paths: Collection[Path]) -> set[Path]:
    """Those of these paths whose attributes have git convert more than their line ends."""
    if not paths:
        return set()
    by_name = {relative(path, top): path for path in paths}
    names = os.fsencode("\0".join(by_name))
    fields = git(top, "check-attr", "-z", "--stdin", *_CONVERTING_ATTRIBUTES, stdin=names).split("\0")
    answers = zip(fields[0::3], fields[2::3], strict=False)
    return {by_name[name] for name, value in answers if value not in ("unspecified", "unset")}


def cleaned(top: Path, path: Path, *, store: bool = False) -> str:
    """The id of the blob that git makes of a file in the work tree. With `store`, git keeps that blob."""
    options = ["-w"] if store else []
    return git(top, "hash-object", *options, "--", relative(path, top))


def smudged(top: Path, path: Path, blob_id: str) -> bytes:
    """A blob as a checkout would write it at this path."""
    return git_bytes(top, "cat-file", "--filters", f"--path={relative(path, top)}", blob_id)
