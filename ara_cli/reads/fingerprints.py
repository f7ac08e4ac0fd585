"""A file's fingerprint: a hash of what it means to a program that reads it."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from ara_cli.filesystem.files import Files, digest_bytes, digest_file, load_cache, save_cache
from ara_cli.git.filters import lfs_target
from ara_cli.reads.names import published

SMALL = 1 << 20  # a larger file is data, and is hashed as it is
POINTER_BYTES = 1024

_NOTEBOOK_BYTES = 200 << 20  # a notebook's outputs can make it large
_QUICK_TO_PARSE = 500
# pytest and Node read these for their own settings. What they say of packages counts through the versions that ran.
_MANIFESTS = {
    "package.json": ("dependencies", "devDependencies", "eslintConfig", "prettier"),
    "pyproject.toml": (
        "dependency-groups", "project.dependencies", "project.optional-dependencies", "tool.uv", "tool.poetry",
        "tool.pdm", "tool.pixi", "tool.ruff", "tool.black", "tool.isort", "tool.mypy", "tool.pyright", "tool.pylint",
    ),
}  # fmt: skip


def of_file(files: Files, path: str) -> str | None:
    """The fingerprint of a file or of a link itself, before any filter of git's; None if there is no such file."""
    target = files.link(path)
    if target:
        return of_link(target)
    signature = files.watch(path)
    if files.kind(path) != "file":
        return None
    try:
        if is_read_whole(path, size_in(signature)):
            return of_content(path, files.read(path), files.cache)
        return files.digest(path)
    except OSError:
        return None


def of_member(path: str) -> str:
    """`of_file` for one of very many regular files, whose caller watches them together. Empty if there is none."""
    try:
        if not is_read_whole(path, os.path.getsize(path)):
            return digest_file(path)
        with open(path, "rb") as file:
            return of_content(path, file.read())
    except OSError:
        return ""


def of_content(name: str, content: bytes, cache: Path | None = None) -> str:
    """Python counts without comments and layout, a notebook as its code cells, and an LFS pointer as its target."""
    target = lfs_target(content)
    if target:
        return target
    if name.endswith(".ipynb"):
        return _of_notebook(content)
    if name.rpartition("/")[2] in _MANIFESTS:
        return _of_manifest(name, content)
    if is_python(name, content) and len(content) < SMALL:
        return _of_python(content, cache if len(content) > _QUICK_TO_PARSE else None)
    return digest_bytes(content)


def of_link(target: str) -> str:
    return of_texts(["link", published(target)])


def of_texts(texts: Iterable[str]) -> str:
    """One hash of several texts, in their order."""
    digest = hashlib.sha256()
    for text in texts:
        digest.update(text.encode(errors="backslashreplace") + b"\0")
    return digest.hexdigest()


def of_names(names: Iterable[str]) -> str:
    """The fingerprint of a folder's list of names."""
    return of_texts(sorted(map(published, names)))


def is_python(name: str, content: bytes) -> bool:
    return name.endswith(".py") or (content.startswith(b"#!") and b"python" in content[:200].partition(b"\n")[0])


def is_read_whole(name: str, size: int) -> bool:
    """Whether a file's fingerprint needs its content in memory."""
    return size < (_NOTEBOOK_BYTES if name.endswith(".ipynb") else SMALL)


def size_in(signature: str) -> int:
    """The size in a `disk.signature`."""
    return int(signature.split(":")[2]) if signature else 0


def size_and_time(signature: str) -> str:
    """The part of a `disk.signature` that stands in for the hash of bulk data."""
    return ":".join(signature.split(":")[1:3])


def code_cells(notebook: bytes) -> list[tuple[str, list[str]]] | None:
    """The source and the tags of each code cell that holds anything; None if this is no notebook."""
    with contextlib.suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        cells = [cell for cell in json.loads(notebook)["cells"] if cell["cell_type"] == "code"]
        found = [("".join(cell["source"]), sorted(cell.get("metadata", {}).get("tags", []))) for cell in cells]
        # Papermill writes each trial's params into a cell of the notebook that it executes in place.
        return [(source, tags) for source, tags in found if source.strip() and "injected-parameters" not in tags]
    return None


def _of_notebook(content: bytes) -> str:
    cells = code_cells(content)
    if cells is None:
        return digest_bytes(content)
    return of_texts(f"{tags} {_of_python(source.strip().encode(errors='replace'), None)}" for source, tags in cells)


def _of_manifest(name: str, content: bytes) -> str:
    import tomllib

    try:
        manifest = json.loads(content) if name.endswith(".json") else tomllib.loads(content.decode())
        for key in _MANIFESTS[name.rpartition("/")[2]]:
            table, _, entry = key.rpartition(".")
            (manifest.get(table, {}) if table else manifest).pop(entry, None)
        return of_texts([json.dumps({key: value for key, value in manifest.items() if value != {}}, default=str)])
    except (ValueError, TypeError, AttributeError, RecursionError):
        return digest_bytes(content)


@lru_cache(maxsize=2048)
def _of_python(code: bytes, cache: Path | None) -> str:
    raw = digest_bytes(code)
    store = cache and cache / "python" / raw
    fingerprint = load_cache(store).get("fingerprint") if store else None
    if not fingerprint:
        from ara_cli.reads.python_code import normal_form

        form = normal_form(code)
        fingerprint = raw if form is None else hashlib.sha256(form).hexdigest()
        if store:
            save_cache(store, {"fingerprint": fingerprint})
    return str(fingerprint)
