"""A claim's declared inputs: their signatures, and whether what lies there is only a pointer to them."""

import os
from collections.abc import Sequence
from pathlib import Path

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, Skip
from ara_cli.git.filters import lfs_target
from ara_cli.reads import fingerprints


def input_signature(files: Files, paths: Sequence[str], skip: Skip) -> str:
    """Text that changes whenever a file of the input does."""
    signatures = []
    for path in paths:
        if skip and files.kind(path) == "folder":
            members = {name: found for name, found in disk.members(path).items() if not skip(f"{path}/{name}")}
            signatures.append(disk.tree_signature(path, members))
        else:
            signatures.append(files.watch_tree(path))
    return " ".join(signatures)


def is_lfs_pointer(files: Files, path: str | Path) -> bool:
    """Whether a file is a Git LFS pointer in place of its content, or a folder holds such a file."""
    if files.kind(path) != "folder":
        return bool(files.watch(path)) and _is_pointer(str(path))
    signature = files.watch_tree(path)
    # Opening every small file of a data set is slow, so the answer is kept until one of them changes.
    answers = files.remembered(f"pointers {path}", {str(path): signature}, _pointers_in)
    return answers[str(path)] == "some"


def _pointers_in(folder: str) -> str:
    sizes = {name: fingerprints.size_in(signature) for name, signature in disk.members(folder).items()}
    small = (name for name, size in sizes.items() if size < fingerprints.POINTER_BYTES)
    return "some" if any(_is_pointer(f"{folder}/{name}") for name in small) else "none"


def _is_pointer(path: str) -> bool:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return lfs_target(file.read(fingerprints.POINTER_BYTES)) is not None
