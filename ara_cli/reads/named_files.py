"""The files that count as read because the command names them, whether or not a watcher saw them read."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files
from ara_cli.reads.globs import Globs
from ara_cli.reads.job_scope import Scope
from ara_cli.reads.places import Place, Places
from ara_cli.reads.source_tree import with_links

_SYSTEM_DATA = ("/var/", "/usr/share/", "/usr/local/share/", "/run/")
_NO_FILES = ("/dev/", "/proc/", "/sys/")


class NamedFolder(NamedTuple):
    """A folder that the command names, as it was before the trial."""

    files: list[str]
    folders: list[str]  # itself, and those under it


class Named(NamedTuple):
    files: list[str]  # with the links that lead to them
    folders: dict[str, NamedFolder]


def find_named(scope: Scope, places: Places, paths: Iterable[str], is_input: Globs) -> Named:
    """Those of these paths that exist and could decide a result."""
    is_metrics = Globs(scope["root"], filter(None, [scope["metrics"]]))
    named = Named([], {})
    for path in paths:
        kind = disk.kind(path)
        if not kind or is_input(path) or (path.startswith(_NO_FILES) and not path.startswith("/dev/shm/")):
            continue
        *links, real = with_links(path)
        if kind == "file" and not is_metrics(real) and not _is_program(places, [*links, real]):
            named.files.extend([*links, real])
        elif kind == "folder" and _is_data_folder(places, real):
            named.files.extend(links)
            named.folders[real] = _walk(places, real, is_input, is_metrics)
    return named


def scan_imports(scope: Scope, places: Places, paths: Iterable[str]) -> list[str]:
    """The local modules that these files and the command's own modules import."""
    from ara_cli.reads.imports import imported_files

    found = imported_files(Files(), paths, scope["modules"], scope["inline_code"], scope["import_path"])
    local = (Place.PROBE, Place.TRACKED, Place.UNTRACKED_CODE, Place.PRIVATE)
    return [step for path in found for step in with_links(path) if places.of(step) in local]


def _is_program(places: Places, steps: list[str]) -> bool:
    """Whether these lead to an interpreter or a tool that is installed, and no part of the experiment."""
    return os.access(steps[-1], os.X_OK) and any(places.of(step) is Place.SYSTEM for step in steps)


def _is_data_folder(places: Places, folder: str) -> bool:
    place = places.of_folder(folder)
    if place is Place.SYSTEM:
        return folder.startswith(_SYSTEM_DATA)
    return place not in (Place.NOWHERE, Place.PACKAGE) and not places.is_common_ground(folder)


def _walk(places: Places, top: str, is_input: Globs, is_metrics: Globs) -> NamedFolder:
    """Hidden files are left out, and so is an environment or a tool's state that lies in the folder."""
    found = NamedFolder([], [top])
    known = {top}
    wanted = (Place.PRIVATE, places.of_folder(top))
    for folder in found.folders:
        try:
            entries = [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
        except OSError:
            continue
        for entry in entries:
            if is_input(entry.path) or is_metrics(entry.path) or places.is_skipped(entry.path):
                continue
            *links, real = with_links(entry.path) if entry.is_symlink() else [entry.path]
            found.files.extend(links)
            if entry.is_file():
                found.files.append(real)
            elif entry.is_dir() and entry.name != "__pycache__" and real not in known:
                known.add(real)
                if places.of_folder(real) in wanted and not places.is_common_ground(real):
                    found.folders.append(real)
    return found
