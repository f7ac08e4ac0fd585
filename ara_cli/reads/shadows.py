"""The local modules that would hide what a trial imported. Python is never seen to try them: it lists folders."""

import os
import re
from collections.abc import Collection, Mapping

from ara_cli.reads.job_scope import Scope
from ara_cli.reads.places import Places
from ara_cli.watch.observation import LISTED, READ

_TOP_LEVEL_MODULE = re.compile(r".*/(?:(?:site|dist)-packages|lib-dynload|lib\w*/python3\.\d+t?)/(\w+)[./]", re.DOTALL)


def possible_shadows(scope: Scope, places: Places, uses: Mapping[str, int], sources: Collection[str]) -> list[str]:
    """The paths at which a new file would be imported in place of an installed or standard module."""
    folders = _import_folders(scope, places, uses, sources)
    modules = _library_modules(uses) if folders else []
    files = [name for module in modules for name in (f"{module}.py", f"{module}/__init__.py")]
    paths = (f"{folder}/{name}" for folder in folders for name in files)
    return [path for path in paths if not places.is_skipped(path) and not os.access(path, os.F_OK)]


def _import_folders(scope: Scope, places: Places, uses: Mapping[str, int], sources: Collection[str]) -> list[str]:
    """The folders of the repository in which Python searched for top-level modules."""
    code = [path for path in sources if path.endswith(".py")]
    of_scripts = {os.path.dirname(path) for path in code if path in scope["named"]}
    # A program may extend `sys.path` itself, so any folder that gave it code and is no package may be on it.
    of_modules = {folder for folder in map(os.path.dirname, code) if f"{folder}/__init__.py" not in sources}
    folders = of_scripts.union(of_modules, scope["import_path"] if code or scope["inline_code"] else ())
    if scope["modules"]:  # `-m` puts the working directory first
        folders.add(scope["root"])
    listed = (folder for folder in folders if uses.get(folder, 0) & LISTED)
    return sorted(folder for folder in listed if places.in_repository(folder) is not None)


def _library_modules(uses: Mapping[str, int]) -> list[str]:
    loaded = (path for path, flags in uses.items() if flags & READ and path.endswith((".py", ".so")))
    return sorted({match[1] for match in map(_TOP_LEVEL_MODULE.match, loaded) if match})
