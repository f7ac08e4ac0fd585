"""The local modules that Python files import, found by reading them. It serves where no watcher saw the trial."""

import ast
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence

from ara_cli.filesystem.files import Files
from ara_cli.reads import fingerprints
from ara_cli.reads.python_code import parse

Import = tuple[int, str]  # the number of leading dots, and the dotted name


def imported_files(
    files: Files, paths: Iterable[str], modules: Iterable[str], inline_code: Iterable[str], import_path: Sequence[str]
) -> list[str]:
    """The files of these modules, and all that they, these files and this code import from the import path."""
    scripts = [path for path in paths if _code_in(files, path)]
    # Python looks beside a script first.
    roots = list(dict.fromkeys([*map(os.path.dirname, scripts), *import_path]))
    todo = list(scripts)
    for module in modules:
        todo += module_files(files, f"{module}.__main__", roots)
    for code in inline_code:
        todo += _files_imported(files, code.encode(errors="replace"), "", roots)
    found: dict[str, None] = {}
    while todo:
        path = todo.pop()
        if path not in found:
            found[path] = None
            for piece in _code_in(files, path):
                todo += _files_imported(files, piece, os.path.dirname(path), roots)
    return list(found)


def module_files(files: Files, module: str, roots: Iterable[str]) -> list[str]:
    """The files that importing a dotted name runs, under any of the roots. Its last parts may be attributes."""
    found = []
    for folder in roots:
        for part in module.split("."):
            if files.kind(f"{folder}/{part}.py") == "file":
                found.append(f"{folder}/{part}.py")
            folder = f"{folder}/{part}"
            if files.kind(folder) != "folder":
                break
            if files.kind(f"{folder}/__init__.py") == "file":
                found.append(f"{folder}/__init__.py")
    return found


def _code_in(files: Files, path: str) -> list[bytes]:
    """A Python file's code, or a notebook's cells; nothing for any other file."""
    try:
        if path.endswith(".ipynb"):
            return [source.encode(errors="replace") for source, _ in fingerprints.code_cells(files.read(path)) or []]
        is_python = fingerprints.is_python(path, files.read(path, 200))
        return [files.read(path, fingerprints.SMALL)] if is_python else []
    except OSError:
        return []


def _files_imported(files: Files, code: bytes, folder: str, roots: Sequence[str]) -> list[str]:
    found = []
    for level, module in _imports(code):
        if level:
            package = os.path.normpath(folder + "/.." * (level - 1))
            found += module_files(files, module, [package]) + module_files(files, "__init__", [package])
        elif module.partition(".")[0] not in ("ara_cli", *sys.builtin_module_names):
            found += module_files(files, module, roots)
    return found


def _imports(code: bytes) -> Iterator[Import]:
    tree = parse(code)
    if tree is None:
        yield from _imports_by_line(code.decode(errors="replace"))
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            yield from ((node.level, prefix + alias.name) for alias in node.names)


def _imports_by_line(text: str) -> Iterator[Import]:
    """For a newer Python's syntax, and for a notebook's cell with magics."""
    for dots, module, names in re.findall(r"(?m)^[ \t]*(?:from\s+(\.*)([\w.]*)\s+)?import\s+(\([^)]*|.*)", text):
        for name in re.findall(r"[\w.*]+", names):
            yield len(dots), f"{module}.{name}" if module else name
