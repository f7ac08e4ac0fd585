"""Finding an experiment's sources: what its command names, and all that those refer to in turn."""

import os
import sys
from collections.abc import Iterable, Sequence
from fnmatch import fnmatch

from ara_cli.filesystem.files import Files
from ara_cli.store import references
from ara_cli.store.references import CODE, CONFIG, References

_LEDGER = (
    ".ara",
    "claims/*.yaml",
    "claims/*.yml",
    "evidence/*/[0-9]*T*-*",
    "evidence/**.md",
    "evidence/**.svg",
    "evidence/*.yaml",
)
_READ_LIMIT = 2_000_000  # a larger file is hashed, but it is no hand-written source that names others


class Sources:
    """The closure of the references from a command or a probe, within the repository."""

    def __init__(
        self, files: Files, root: str, top: str, roots: Sequence[str], outputs: Iterable[str], written: Iterable[str]
    ) -> None:
        """`outputs` are never sources. What is `written`, such as the metrics, is one only if declared so."""
        self.files, self.root, self.top = files, root, top
        self.roots = list(dict.fromkeys(os.path.normpath(os.path.join(root, each)) for each in (".", "src", *roots)))
        self.never = [os.path.normpath(pattern) for pattern in (*outputs, *_LEDGER)]
        self.written = [os.path.normpath(pattern) for pattern in written]
        self.code: dict[str, None] = {}  # absolute paths, in the order found
        self.data: dict[str, None] = {}  # named files that are neither code nor configuration
        self.absent: set[str] = set()  # named, and not there
        self.packages: set[str] = set()  # imported from outside the repository
        self.package_root = ""  # the folder of a probe's installed package
        self.package = ""

    def add_probe(self, module: str, package_root: str | None = None) -> bool:
        """Start from a module: in the project, or else under `package_root` or installed. False if there is none."""
        self.package = module.partition(".")[0]
        if not self._module_files(module, self.roots):
            self.package_root = package_root or self.files.installed(self.package)
        found = self._module_files(f"{module}.__main__", self._roots_of(module))
        leaf = module.replace(".", "/")
        for path in found:
            self._add(path, installed=bool(self.package_root))
        return any(path.endswith((f"{leaf}.py", f"{leaf}/__main__.py")) for path in found)

    def add_command(self, argv: Sequence[str]) -> None:
        self._follow(references.of_command(argv), self.root, python=False)

    def add_globs(self, patterns: Iterable[str]) -> list[str]:
        """Add declared sources; returns the patterns that match nothing."""
        unmatched = []
        for pattern in patterns:
            if not (matches := self.files.glob(self.root, pattern)):
                unmatched.append(pattern)
            for match in matches:
                for path in [match] if self.files.kind(match) == "file" else self.files.glob(match, "**"):
                    if (
                        self.files.kind(path) == "file"
                        and "__pycache__" not in path
                        and not self._excluded(path, declared=True)
                    ):
                        self.code[path] = None
        return unmatched

    def close(self) -> None:
        """Follow references until nothing is new. A script can add a root that an earlier import needed."""
        while True:
            roots = len(self.roots)
            done: set[str] = set()
            while todo := [path for path in self.code if path not in done]:
                for path in todo:
                    done.add(path)
                    if len(data := self.files.read(path, _READ_LIMIT)) < _READ_LIMIT:
                        found = references.of_file(os.path.basename(path), data)
                        self._follow(found, os.path.dirname(path), python=path.endswith(references.PYTHON))
            if len(self.roots) == roots:
                return

    def is_installed(self, path: str) -> bool:
        package = f"{self.package_root}/{self.package}"
        return bool(self.package_root) and path.startswith((f"{package}/", f"{package}.py"))

    def _follow(self, found: References, folder: str, *, python: bool) -> None:
        if self.is_installed(f"{folder}/"):  # a package's code names no files of the project
            found = References(found.modules)
        for name in found.folders:
            for path in self._places(name, [folder, self.root, os.path.dirname(folder)]):
                if path not in self.roots and self._ours(path) and self.files.kind(path) == "folder":
                    self.roots.append(path)
        for level, module in found.modules:
            base = os.path.normpath(folder + "/.." * (level - 1))
            roots = [base] if level else self._roots_of(module)
            paths = self._module_files(module if python else f"{module}.__main__", roots)
            if level and self.files.kind(f"{base}/__init__.py"):
                paths.append(f"{base}/__init__.py")
            elif python and not level and not paths:
                self.packages.add(module.partition(".")[0])
            for path in paths:
                self._add(path, installed=self.is_installed(path))
        for name in found.paths:
            for path in self._places(name, [self.root, folder] if python else [folder, *self.roots]):
                self._add_named(path, python=python)
        for name in found.config_folders:
            for path in self._places(name, [folder, *self.roots]):
                # Where the configs lie beside the code, the folders below hold much else, Hydra's outputs too.
                pattern = "*.y*ml" if path in self.roots else "**/*.y*ml"
                for config in self.files.glob(path, pattern) if self._ours(path) else ():
                    self._add(config)

    def _add_named(self, path: str, *, python: bool) -> None:
        if not self._ours(path) or self._excluded(path):
            return
        kind = self.files.kind(path)
        if kind == "folder" and not python and self.files.kind(f"{path}/__main__.py"):
            path, kind = f"{path}/__main__.py", "file"
        if not kind and not path.endswith(CODE):
            self.absent.add(path)
        elif kind == "file" and (path.endswith(CODE + CONFIG) or self.files.read(path, 2) == b"#!"):
            self._add(path)
            # Python puts a script's own folder on the import path, after following a link.
            for folder in (os.path.dirname(path), os.path.dirname(os.path.realpath(path))):
                if not path.endswith(CONFIG + references.SHELL) and folder not in self.roots and self._ours(folder):
                    self.roots.append(folder)
        elif kind == "file" and not self._in_environment(path):
            self.data[path] = None

    def _add(self, path: str, *, installed: bool = False) -> None:
        if installed or (self._ours(path) and not self._excluded(path) and not self._in_environment(path)):
            self.code[path] = None

    def _roots_of(self, module: str) -> list[str]:
        package = module.partition(".")[0]
        if self.package_root and package == self.package:
            return [self.package_root]
        return [] if package == "ara_cli" or package in sys.builtin_module_names else self.roots

    def _module_files(self, module: str, roots: Iterable[str]) -> list[str]:
        """The files that importing a dotted name runs, under any of the roots. Its last parts may be attributes."""
        found = []
        for folder in roots:
            for part in module.split("."):
                if part == "*":
                    found += self.files.glob(folder, "*.py") + self.files.glob(folder, "*/__init__.py")
                if self.files.kind(f"{folder}/{part}.py") == "file":
                    found.append(f"{folder}/{part}.py")
                if self.files.kind(folder := f"{folder}/{part}") != "folder":
                    break
                if self.files.kind(f"{folder}/__init__.py") == "file":
                    found.append(f"{folder}/__init__.py")
        return found

    def _places(self, name: str, folders: Iterable[str]) -> list[str]:
        usable = name and len(name) < 256 and "\0" not in name
        return list(dict.fromkeys(os.path.normpath(os.path.join(f, name)) for f in folders)) if usable else []

    def _ours(self, path: str) -> bool:
        return f"{path}/".startswith(f"{self.top.rstrip('/')}/") and "/.git/" not in path[len(self.top) :]

    def _excluded(self, path: str, *, declared: bool = False) -> bool:
        """Whether a glob matches the path or a folder above it. Only `**` crosses a slash."""
        name = os.path.relpath(path, self.root)
        return any(
            fnmatch(name, pattern.replace("**/", "*"))
            if "**" in pattern
            else fnmatch("/".join(name.split("/")[: pattern.count("/") + 1]), pattern)
            for pattern in (self.never if declared else self.never + self.written)
        )

    def _in_environment(self, path: str) -> bool:
        """Whether this is a program of a virtual environment that lies in the repository."""
        folder = os.path.dirname(path)
        if os.path.basename(folder) != "bin":
            return "/site-packages/" in path[len(self.top) :]
        return any(self.files.kind(f"{os.path.dirname(folder)}/{marker}") for marker in ("pyvenv.cfg", "conda-meta"))
