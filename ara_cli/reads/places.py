"""What a path counts as by where it lies, however the trial used it."""

import os
import re
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ara_cli.reads import packages
from ara_cli.reads.globs import LEDGER, Globs
from ara_cli.reads.job_scope import Scope
from ara_cli.reads.names import CODE, is_within
from ara_cli.reads.packages import Package, Site
from ara_cli.reads.repository import Repository

_ARA = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
_SYSTEM = re.compile(
    r"/(?:private/)?(?:s?bin|lib\w*|etc|proc|sys|boot|snap|nix|System|Library|Applications|dev(?!/shm/)|run(?!/media/)"
    r"|usr(?!/src/|/local/(?:src|data)/)|var/(?:lib|cache|db|log|run|spool|select)"
    r"|opt/(?:homebrew|local|rocm|intel|nvidia|cuda|amazon|hpcx|slurm)[^/]*)/"
)
_INTERPRETERS = ("python3", "node", "R", "julia", "java", "ruby", "perl", "go", "rustc", "gcc", "nvcc", "mpirun")
_TOOL_FOLDER = re.compile(
    r"/(?:\.[^/]+|__pycache__|mlruns|mlartifacts|wandb|torchinductor_[^/]*|torch_extensions|node-compile-cache"
    r"|CMakeFiles|hsperfdata_[^/]*|[^/]*\.(?:egg|dist)-info|Library/Caches)/"
)
# setuptools-scm writes `_version.py` anew for each commit.
_TOOL_FILE = re.compile(r"mlflow\.db(?:-\w+)?|_version\.py|.*\.lock|\.DS_Store|\.coverage|\.nfs\w+", re.DOTALL)


class Place(Enum):
    NOWHERE = auto()  # git's, ara's or the ledger's, or under `run.outputs` or `run.ignore`
    PROBE = auto()  # a probe's own package
    TRACKED = auto()
    PACKAGE = auto()
    SYSTEM = auto()  # the system's, an interpreter's, or an environment's bookkeeping
    TOOL_STATE = auto()
    UNTRACKED_CODE = auto()
    PRIVATE = auto()


class _Folder(NamedTuple):
    """What holds for all the files of one folder."""

    place: Place  # of those that git does not track
    in_repository: str | None = None  # its name from the top, with a closing slash, if it lies in the repository
    site: Site | None = None
    package: Package | None = None


class Places:
    """Sorts the paths of one trial. The work is done once for each folder, since there may be a million files."""

    def __init__(self, scope: Scope, repository: Repository, cache: Path | None) -> None:
        self._scope, self._repository, self._cache = scope, repository, cache
        globs = [*scope["outputs"], *scope["ignore"], *LEDGER]
        self._skipped = Globs(scope["root"], globs)
        self._skipped_in_project = Globs(scope["project_root"], globs)
        self._in_snapshot = scope["top"] != scope["project_top"]
        self._folders: dict[str, _Folder] = {}
        self._sites: dict[str, Site] = {}

    def of(self, path: str) -> Place:
        """The first row of the table that fits a file or link."""
        folder_path, _, name = path.rpartition("/")
        folder = self._folders.get(folder_path) or self._folder(folder_path)
        if folder.place is Place.NOWHERE or name == ".git" or self.is_skipped(path):
            return Place.NOWHERE
        if folder.place is Place.PROBE or path == self._scope["package"]:
            return Place.PROBE
        if folder.in_repository is not None and self._is_tracked(folder.in_repository + name, path):
            return Place.TRACKED
        if folder.site and packages.is_bookkeeping(folder.site.folder, path):
            return Place.SYSTEM
        if folder.place not in (Place.PACKAGE, Place.PRIVATE):
            return folder.place
        if self.package(path):
            return Place.PACKAGE
        if _TOOL_FILE.fullmatch(name) or (name.startswith(".") and folder.in_repository is None):
            return Place.TOOL_STATE
        if folder.in_repository is not None and name.endswith(CODE) and not folder.site:
            return Place.UNTRACKED_CODE
        return Place.PRIVATE

    def of_folder(self, folder: str) -> Place:
        """The place of an ordinary untracked file in a folder."""
        return Place.NOWHERE if self.is_skipped(folder) else self._folder(folder).place

    def package(self, path: str) -> Package | None:
        """The installed package that a file belongs to."""
        folder_path = path.rpartition("/")[0]
        folder = self._folder(folder_path)
        if folder.site:
            return folder.site.owner(path)
        if folder.package or not path.endswith((".py", ".so")):
            return folder.package
        # `pip install --target` makes a site of any folder. Only code is worth the search for one.
        while folder_path and not self.holds_project(folder_path):
            if packages.holds_packages(folder_path):
                return self._site(folder_path).owner(path)
            folder_path = folder_path.rpartition("/")[0]
        return None

    def is_skipped(self, path: str) -> bool:
        if self._in_snapshot and not path.startswith(f"{self._scope['top']}/"):
            return self._skipped_in_project(path)
        return self._skipped(path)

    def in_repository(self, path: str) -> str | None:
        """A path's name from the top of the snapshot or of the work tree; None if it lies in neither."""
        for top in (self._scope["top"], self._scope["project_top"]):
            if is_within(path, top):
                return path[len(top) + 1 :]
        return None

    def holds_project(self, folder: str) -> bool:
        return is_within(self._scope["root"], folder) or is_within(self._scope["project_root"], folder)

    def is_common_ground(self, folder: str) -> bool:
        """Whether a folder holds the project or much else, so that naming or listing it says nothing of its files."""
        shared = ("/tmp", "/private/tmp", "/var/tmp", "/dev/shm", os.environ.get("TMPDIR"), os.environ.get("HOME"))
        return self.holds_project(folder) or folder in shared or f"{folder}/" in shared

    def _is_tracked(self, name: str, path: str) -> bool:
        if name in self._repository.tracked:
            return True
        if not self._in_snapshot or not path.startswith(f"{self._scope['top']}/"):
            return False
        try:  # an older commit holds files that the index no longer has
            return not os.path.islink(path) and os.stat(path).st_ctime_ns <= self._scope["checked_out"]
        except OSError:
            return False

    def _folder(self, folder: str) -> _Folder:
        if folder not in self._folders:
            self._folders[folder] = self._sort_folder(folder)
        return self._folders[folder]

    def _sort_folder(self, folder: str) -> _Folder:
        scope = self._scope
        name = self.in_repository(folder)
        prefix = f"{name}/" if name else name
        # A hidden folder that holds the project too says nothing about what lies in it.
        shared = os.path.commonpath([folder or "/", scope["project_top"]]).rstrip("/")
        own_part = f"{folder[len(shared) :]}/" if prefix is None else f"/{prefix}"
        site = packages.site_of(folder)

        is_ara = is_within(folder, _ARA) or (site is not None and is_within(folder, f"{site}/ara_cli"))
        is_git = scope["git_dir"] is not None and is_within(folder, scope["git_dir"])
        if is_ara or is_git or "/.git/" in own_part or "/.ara/" in own_part:
            return _Folder(Place.NOWHERE)
        if scope["package"] and is_within(folder, scope["package"]) and not folder.endswith("/__pycache__"):
            return _Folder(Place.PROBE)
        if site:
            is_cache = folder.endswith("/__pycache__")
            return _Folder(Place.SYSTEM if is_cache else Place.PACKAGE, prefix, self._site(site))
        package = packages.foreign_package(self._repository.files, folder)
        if package:
            return _Folder(Place.PACKAGE, prefix, package=package)
        is_beside_project = prefix is not None or shared.count("/") > 2  # as in /var/lib/jenkins/
        if (_SYSTEM.match(f"{folder}/") and not is_beside_project) or self._is_in_installation(folder):
            return _Folder(Place.SYSTEM, prefix)
        if _TOOL_FOLDER.search(own_part) or any(is_within(folder, cache) for cache in scope["tool_folders"]):
            return _Folder(Place.TOOL_STATE, prefix)
        return _Folder(Place.PRIVATE, prefix)

    def _is_in_installation(self, folder: str) -> bool:
        below = ""
        while folder:
            if _is_installation(folder):
                # `python -m venv .` makes an installation of the project, and `--prefix ~` of the home folder.
                return below in ("bin", "lib", "lib64", "include") or not self.is_common_ground(folder)
            folder, _, below = folder.rpartition("/")
        return False

    def _site(self, folder: str) -> Site:
        if folder not in self._sites:
            self._sites[folder] = Site(folder, self._cache)
        return self._sites[folder]


@lru_cache(maxsize=65536)
def _is_installation(folder: str) -> bool:
    """Whether a folder is an environment, or the prefix of an interpreter or compiler."""
    if not os.path.isdir(f"{folder}/bin"):
        return False
    if os.path.exists(f"{folder}/pyvenv.cfg") or os.path.exists(f"{folder}/conda-meta"):
        return True
    has_interpreter = any(os.path.exists(f"{folder}/bin/{name}") for name in _INTERPRETERS)
    return has_interpreter and any(os.path.isdir(f"{folder}/{name}") for name in ("lib", "lib64", "library"))
