"""Which installed package a file belongs to, and which version of a package is installed now.

Python's packages have their plain names. Those of Node, R and conda start with `npm:`, `r:` and `conda:`.
"""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, load_cache, save_cache, settled
from ara_cli.reads.fingerprints import of_texts

METADATA = (".dist-info", ".egg-info", ".egg-link", ".pth")
# What every Python of an environment imports as it starts, whatever the program is.
_START_UP = ("_distutils_hack", "_virtualenv", "__editable__", "_editable_impl")
_SITE = re.compile(r".*/(?:site|dist)-packages(?=/|$)", re.DOTALL)
_NODE = re.compile(r"(.*/node_modules)/((?:@[^/]+/)?[^/.@][^/]*)(?=/|$)", re.DOTALL)
_R_LIBRARY = re.compile(r"/(?:R|renv|[^/]*library|[Rr]_?libs?)/")


class Package(NamedTuple):
    """An installed package."""

    name: str
    version: str
    place: str  # the folder that it is installed in, with others of its kind
    origin: str = ""  # the local folder or file that it was installed from as a copy


def canonical(name: str) -> str:
    """A Python package's name as indexes and lock files compare it."""
    return re.sub(r"[-_.]+", "-", name).lower()


def site_of(folder: str) -> str | None:
    """The `site-packages` that a folder is or lies in."""
    match = _SITE.match(folder)
    return match[0] if match else None


def is_bookkeeping(site: str, path: str) -> bool:
    """Whether a file is metadata, which imports scan, or part of every start of Python."""
    first = path[len(site) + 1 :].partition("/")[0]
    return first.endswith(METADATA) or first.startswith(_START_UP)


class Site:
    """A folder of installed Python packages."""

    def __init__(self, folder: str, cache: Path | None) -> None:
        self.folder = folder
        self._signature = disk.signature(folder)
        self._owners = _owners(folder, self._signature, cache)

    def owner(self, path: str) -> Package | None:
        """The package that installed a file."""
        name = path[len(self.folder) + 1 :]
        candidates = self._owners.get(_top_level(name), [])
        if len(candidates) > 1:  # a namespace such as `nvidia` or `google`
            listed = [info for info in candidates if name in _files_of(f"{self.folder}/{info}", self._signature)]
            candidates = listed or candidates
        return _package(self.folder, candidates[0], self._signature) if candidates else None


def holds_packages(folder: str) -> bool:
    """Whether pip has installed into a folder of any name, as it does with `--target`."""
    return _holds_packages(folder, disk.signature(folder))


def foreign_package(files: Files, folder: str) -> Package | None:
    """The package of Node or R that a folder belongs to."""
    match = _NODE.match(folder)
    if match:
        name, place = f"npm:{match[2]}", match[1]
        version = version_now(files, name, place)
        return Package(name, version, place) if version else None
    while _R_LIBRARY.search(folder):
        if os.path.isfile(f"{folder}/Meta/package.rds"):
            place, name = os.path.split(folder)
            version = version_now(files, f"r:{name}", place)
            return Package(f"r:{name}", version, place) if version else None
        folder = os.path.dirname(folder)
    return None


def conda_package(program: str) -> Package | None:
    """The conda package that installed a program in its environment's `bin/`."""
    prefix, _, name = program.rpartition("/bin/")
    signature = disk.signature(f"{prefix}/conda-meta")
    return _conda_package(f"{prefix}/conda-meta", name, signature) if signature else None


def version_now(files: Files, name: str, place: str) -> str | None:
    """The version of a package that is installed in a place; None if there is none."""
    system, _, plain = name.rpartition(":")
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        if system == "npm":
            return str(json.loads(files.read(f"{place}/{plain}/package.json"))["version"])
        if system == "r":
            description = files.read(f"{place}/{plain}/DESCRIPTION").decode(errors="replace")
            is_part_of_r = _header(description, "Priority") == "base"
            return None if is_part_of_r else _header(description, "Version") or None
        if system == "conda":
            records = (record.rsplit("-", 2) for record in files.names(place))
            return next((parts[1] for parts in records if len(parts) == 3 and parts[0] == plain), None)
        return _python_version(files, name, place)
    return None


def _python_version(files: Files, name: str, site: str) -> str | None:
    if not files.watch(site):  # the environment may have been made anew with another Python
        library = os.path.dirname(os.path.dirname(site))
        site = next(iter(files.glob(library, "python3*/site-packages")), site)
    signature = files.watch(site)
    info = _infos(site, signature).get(name)
    if not info:
        return None
    files.watch(f"{site}/{info}/METADATA")
    return _read_package(site, info).version


@lru_cache(maxsize=32)
def _infos(site: str, signature: str) -> dict[str, str]:
    """Each package's metadata folder, by the package's name. Of two that an installer left, the newer counts."""
    names = [name for name in Files().names(site) if name.endswith((".dist-info", ".egg-info"))]
    names.sort(key=lambda name: disk.changed_at(disk.signature(f"{site}/{name}")))
    return {canonical(name.rpartition(".")[0].partition("-")[0]): name for name in names}


@lru_cache(maxsize=1024)
def _holds_packages(folder: str, signature: str) -> bool:
    try:
        return any(name.endswith(".dist-info") for name in os.listdir(folder))
    except OSError:
        return False


@lru_cache(maxsize=32)
def _owners(site: str, signature: str, cache: Path | None) -> dict[str, list[str]]:
    """By top-level module or folder, the metadata folders of the packages that installed into it."""
    store = cache and cache / "sites" / of_texts([site])
    stored = load_cache(store) if store else {}
    if stored.get("signature") == signature:
        return dict(stored["owners"])
    began = Files().began
    owners: dict[str, list[str]] = {}
    for info in _infos(site, signature).values():
        for top_level in set(_top_levels(f"{site}/{info}")):
            owners.setdefault(top_level, []).append(info)
    if store and settled(disk.changed_at(signature), began):
        save_cache(store, {"signature": signature, "owners": owners})
    return owners


def _top_level(name: str) -> str:
    first, slash, _ = name.partition("/")
    return first if slash else first.partition(".")[0]


def _top_levels(info: str) -> Iterator[str]:
    """Debian and conda leave some packages without a list of files."""
    listed = _text(f"{info}/RECORD").splitlines()
    if listed:
        return (_top_level(line.lstrip('"')) for line in listed)
    named = _text(f"{info}/top_level.txt").split()
    return iter(named or [os.path.basename(info).rpartition(".")[0].partition("-")[0].lower()])


@lru_cache(maxsize=64)
def _files_of(info: str, site_signature: str) -> frozenset[str]:
    return frozenset(line.rsplit(",", 2)[0].strip('"') for line in _text(f"{info}/RECORD").splitlines())


@lru_cache(maxsize=1024)
def _package(site: str, info: str, site_signature: str) -> Package:
    return _read_package(site, info)


def _read_package(site: str, info: str) -> Package:
    name, _, rest = info.rpartition(".")[0].partition("-")
    metadata = _text(f"{site}/{info}/METADATA", 4096) or _text(f"{site}/{info}/PKG-INFO", 4096)
    version = _header(metadata, "Version") or rest.partition("-")[0]
    source = load_cache(Path(site, info, "direct_url.json"))
    commit = source.get("vcs_info", {}).get("commit_id")
    if commit:  # a branch moves on while its version stays
        version += f" ({commit[:10]})"
    origin = ""
    if source.get("url", "").startswith("file://") and not source.get("dir_info", {}).get("editable"):
        from urllib.parse import unquote

        origin = os.path.realpath(os.path.join(unquote(source["url"][7:]), source.get("subdirectory", "")))
    return Package(canonical(name), version, site, origin)


@lru_cache(maxsize=256)
def _conda_package(records: str, program: str, signature: str) -> Package | None:
    if _text(f"{os.path.dirname(records)}/bin/{program}", 2) == "#!":  # its code is a package of Python's or R's
        return None
    for record in Files().names(records):
        parts = record.rsplit("-", 2)
        if len(parts) == 3 and f'"bin/{program}"' in _text(f"{records}/{record}"):
            return Package(f"conda:{parts[0]}", parts[1], records)
    return None


def _header(text: str, key: str) -> str:
    match = re.search(rf"(?m)^{key}: *(\S+)", text)
    return match[1] if match else ""


def _text(path: str, limit: int = -1) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(limit)
    except OSError:
        return ""
