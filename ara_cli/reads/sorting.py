"""From all that a trial used to what counts: its sources, packages and private reads, as yet without fingerprints."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from ara_cli.filesystem.disk import relative
from ara_cli.reads import packages
from ara_cli.reads.globs import Globs, at_or_under
from ara_cli.reads.job_scope import Scope
from ara_cli.reads.names import CODE, CONFIG, INSTALLED, MANY, folders_above, published
from ara_cli.reads.packages import Package
from ara_cli.reads.places import Place, Places
from ara_cli.reads.repository import Repository
from ara_cli.reads.shadows import possible_shadows
from ara_cli.schema.suffixes import DATA
from ara_cli.watch.observation import (
    CREATED,
    EXECUTED,
    FOLDER,
    LINK,
    LISTED,
    READ,
    READ_BEFORE_WRITTEN,
    TOOL_ONLY,
    WRITTEN,
)

# Two more bits, beside those of a watcher.
NAMED = 1 << 16  # by the command, a param or a variable
IN_NAMED_FOLDER = 1 << 17

# Tools look for these to find the top of a project. Only a build tool cares what they hold without opening them.
_LANDMARK = re.compile(r"pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|.*\.lock|README.*|LICENSE.*|\.git\w+")
_BUILD_TOOLS = ("make", "gmake", "ninja", "cmake", "snakemake", "scons")
_MOST_UNTRACKED = 1000  # untracked sources; more are a data set, and are kept as private reads


@dataclass
class Sorted:
    """Absolute paths, by what they count as."""

    sources: dict[str, str] = field(default_factory=dict)  # each with its name in the record
    untracked: set[str] = field(default_factory=set)  # those of the sources that git does not track
    data: set[str] = field(default_factory=set)  # those of the untracked that are neither code nor configuration
    private: set[str] = field(default_factory=set)
    listed: list[str] = field(default_factory=list)  # folders whose names count
    packages: dict[str, Package] = field(default_factory=dict)
    written: list[str] = field(default_factory=list)  # what the trial left outside its own folder
    absent: list[str] = field(default_factory=list)  # what it looked for in vain, and might yet arrive
    outputs_read: list[str] = field(default_factory=list)  # files under `run.outputs` that it only read
    outputs_written: list[str] = field(default_factory=list)


class Sorter:
    """Applies the table of docs/reads.md to one trial."""

    def __init__(self, scope: Scope, places: Places, repository: Repository, is_input: Globs) -> None:
        self._scope, self._places, self._repository, self._is_input = scope, places, repository, is_input
        self._is_output = Globs(scope["root"], scope["outputs"])
        self._found = Sorted()
        self._named_untracked: dict[str, str] = {}  # each with its name in the repository
        self._through_links = at_or_under([])
        self._private_looked_at: list[str] = []

    def sort(self, uses: dict[str, int], absent: Iterable[str], *, sees_c_libraries: bool) -> Sorted:
        """`uses` has a watcher's bits and the two above. A file that was read and saved again is left in."""
        self._through_links = at_or_under(self._link_targets(uses))
        for path, flags in uses.items():
            if not flags & (FOLDER | TOOL_ONLY) and not self._is_input(path):
                self._sort_file(path, flags)
        self._sort_named_untracked(uses)
        self._settle_looks(uses, sees_c_libraries)
        self._drop_links_to_nothing(uses)
        self._found.listed = self._listed_folders(uses)
        self._found.absent = self._missed(uses, absent, sees_c_libraries)
        self._found.absent += possible_shadows(self._scope, self._places, uses, self._found.sources)
        return self._found

    def _missed(self, uses: dict[str, int], absent: Iterable[str], sees_c_libraries: bool) -> list[str]:
        """The first of the files that were looked for in vain, those in tracked folders before the others."""
        missed = [path for path in absent if path not in uses and self._may_arrive(path)]
        if not sees_c_libraries:  # the trial may have gone on to make them unseen
            missed = [path for path in missed if not os.path.lexists(path)]
        missed.sort(key=self._is_in_untracked_folder)
        return missed[:MANY]

    def _is_in_untracked_folder(self, path: str) -> bool:
        folder = self._places.in_repository(os.path.dirname(path))
        return bool(folder) and folder not in self._repository.tracked_folders

    def _may_arrive(self, path: str) -> bool:
        """Whether a file that was not there is one that someone might add, to the trial's notice."""
        folder, _, name = path.rpartition("/")
        if self._places.in_repository(folder) is None or self._places.of_folder(folder) is not Place.PRIVATE:
            return False
        is_for_tools = name.startswith(".") or name == "pyvenv.cfg" or _LANDMARK.fullmatch(name)
        return not is_for_tools and self._places.of(path) in (Place.PRIVATE, Place.UNTRACKED_CODE)

    def _sort_file(self, path: str, flags: int) -> None:
        found, scope = self._found, self._scope
        place = self._places.of(path)
        if place is Place.NOWHERE:
            if flags & (READ | WRITTEN) and self._is_output(path):
                (found.outputs_written if flags & WRITTEN else found.outputs_read).append(path)
            return
        if flags & WRITTEN and place in (Place.TRACKED, Place.UNTRACKED_CODE, Place.PRIVATE):
            found.written.append(path)
        if flags & WRITTEN and (flags & CREATED or not flags & READ_BEFORE_WRITTEN):
            return
        is_named = flags & (NAMED | IN_NAMED_FOLDER)
        is_read = flags & (READ | LINK) or is_named
        if flags & LINK and self._is_borrowed(path):
            return
        if place is Place.PROBE:
            found.sources[path] = "@" + published(relative(path, os.path.dirname(scope["package"] or "")))
        elif place is Place.TRACKED:
            found.sources[path] = self._source_name(path)
        elif place is Place.PACKAGE:
            if flags & READ or is_named:
                self._add_package(path)
        elif is_named and place is not Place.UNTRACKED_CODE:
            self._add_named(path)
        elif place is Place.UNTRACKED_CODE:
            found.sources[path] = self._source_name(path)
            found.untracked.add(path)
        elif is_read and (place is Place.PRIVATE or (place is Place.TOOL_STATE and self._through_links(path))):
            found.private.add(path)
        elif place is Place.PRIVATE:
            self._private_looked_at.append(path)
        elif flags & EXECUTED and place is Place.SYSTEM:
            self._add_conda_program(path)

    def _source_name(self, path: str) -> str:
        """A snapshot's trial may reach the work tree through a link or an editable install. The name is the same."""
        in_snapshot = path.startswith(f"{self._scope['top']}/")
        return published(relative(path, self._scope["root" if in_snapshot else "project_root"]))

    def _add_named(self, path: str) -> None:
        name = self._places.in_repository(path)
        if name is None or os.path.basename(path).startswith("."):  # `.env` holds secrets, ignored or not
            self._found.private.add(path)
        else:
            self._named_untracked[path] = name

    def _sort_named_untracked(self, uses: dict[str, int]) -> None:
        """What is named is a source unless git ignores it. A named folder that git ignores is data, code and all."""
        found = self._found
        in_folders = {
            path for path in found.untracked if uses.get(path, 0) & (IN_NAMED_FOLDER | READ) == IN_NAMED_FOLDER
        }
        doubtful = self._named_untracked | {path: self._places.in_repository(path) or "" for path in in_folders}
        is_data_set = len(doubtful) > _MOST_UNTRACKED
        unignored = set() if is_data_set else self._repository.unignored(doubtful.values())
        for path, name in doubtful.items():
            if name in unignored:
                found.sources[path] = self._source_name(path)
                found.untracked.add(path)
                if not path.endswith(CODE + CONFIG) and not os.access(path, os.X_OK):
                    found.data.add(path)
            else:
                self._make_private(path)
        if len(found.untracked) > _MOST_UNTRACKED:
            for path in list(found.untracked):
                self._make_private(path)

    def _make_private(self, path: str) -> None:
        self._found.sources.pop(path, None)
        self._found.untracked.discard(path)
        self._found.data.discard(path)
        self._found.private.add(path)

    def _add_package(self, path: str) -> None:
        package = self._places.package(path)
        if not package:
            return
        self._found.packages[package.name] = package
        if not package.origin or not os.path.exists(package.origin):
            return
        # A package that was built from a local folder changes without its version doing so.
        original = self._original_of(path, package)
        if original:
            self._found.sources[path] = published(relative(original, self._scope["project_root"])) + INSTALLED
        elif os.path.isdir(package.origin):
            self._found.private.add(path)

    def _original_of(self, copy: str, package: Package) -> str | None:
        """The tracked file that an installed one was copied from."""
        top = self._scope["project_top"]
        if self._places.in_repository(package.origin) is None:
            return None
        folder = package.origin if os.path.isdir(package.origin) else top
        inner = relative(copy, package.place)
        parents = (f"{top}/{name}" for name in ("", *self._repository.tracked_folders))
        candidates = [
            os.path.normpath(f"{parent}/{inner}") for parent in parents if f"{parent}/".startswith(f"{folder}/")
        ]
        tracked = [path for path in candidates if relative(path, top) in self._repository.tracked]
        return min(tracked, key=len, default=None)

    def _add_conda_program(self, path: str) -> None:
        if "/bin/" in path and not os.path.basename(path).startswith("python"):
            package = packages.conda_package(path)
            if package:
                self._found.packages[package.name] = package

    def _is_borrowed(self, link: str) -> bool:
        """Whether a link is how a snapshot takes a file from the project."""
        original = f"{self._scope['project_top']}/{self._places.in_repository(link)}"
        return link != original and os.path.islink(link) and os.readlink(link) == original

    def _link_targets(self, uses: dict[str, int]) -> list[str]:
        """Data that the project links to is data, even where it lies in a hidden folder."""
        links = (path for path, flags in uses.items() if flags & LINK and not flags & (TOOL_ONLY | WRITTEN))
        visible = (link for link in links if self._places.in_repository(link) and os.path.basename(link)[0] != ".")
        targets = (
            os.path.realpath(link) for link in visible if self._places.of(link) in (Place.TRACKED, Place.PRIVATE)
        )
        return [target for target in targets if os.path.isdir(target) and not self._places.is_common_ground(target)]

    def _settle_looks(self, uses: dict[str, int], sees_c_libraries: bool) -> None:
        """Decide on the files that were looked at and never opened. To a build tool, they are all prerequisites."""
        found = self._found
        programs = {os.path.basename(path) for path, flags in uses.items() if flags & EXECUTED}
        if not programs.isdisjoint(_BUILD_TOOLS):
            found.private.update(self._private_looked_at)
            return
        # With a warm cache, `datasets` only looks at its files. A look is also all that Python shows of a C reader.
        data_suffixes = DATA if "datasets" in found.packages or not sees_c_libraries else ()
        found.private.update(path for path in self._private_looked_at if path.lower().endswith(data_suffixes))
        for path in [path for path in found.sources if not uses[path] & (READ | LINK | NAMED | IN_NAMED_FOLDER)]:
            folder, _, name = path.rpartition("/")
            # pytest looks at every file of every folder in which it searches for tests.
            was_searched = "pytest" in found.packages and uses.get(folder, 0) & LISTED
            if _LANDMARK.fullmatch(name) or (was_searched and not name.lower().endswith(data_suffixes)):
                del found.sources[path]
                found.untracked.discard(path)

    def _drop_links_to_nothing(self, uses: dict[str, int]) -> None:
        """Outside the repository, a link counts only on the way to something that does: not `/lib`, for one."""
        found = self._found
        links = {path for path in found.private if uses.get(path, 0) & LINK}
        outside = [link for link in links if self._places.in_repository(link) is None]
        counted = found.private.union(found.sources) - links if outside else set()
        counted |= {folder for folder in folders_above(counted) if not self._places.is_common_ground(folder)}
        found.private.difference_update(link for link in outside if os.path.realpath(link) not in counted)

    def _listed_folders(self, uses: dict[str, int]) -> list[str]:
        """The named folders, and those that the trial listed and read data from, but no code.

        So do the folders that it listed within those, since a file in one would have been found too.
        """
        counted = [*self._found.sources, *self._found.private]
        gave_data = folders_above(counted)
        gave_code = folders_above(path for path in counted if path.endswith(CODE))
        listed: dict[str, None] = {}
        for folder in sorted(path for path, flags in uses.items() if flags & FOLDER):
            flags = uses[folder]
            if flags & WRITTEN or self._places.is_common_ground(folder):
                continue
            was_listed = flags & LISTED and not flags & TOOL_ONLY
            is_within_data = os.path.dirname(folder) in listed and self._places.of_folder(folder) is Place.PRIVATE
            is_of_data = (folder in gave_data or is_within_data) and folder not in gave_code
            if flags & IN_NAMED_FOLDER or (was_listed and is_of_data):
                listed[folder] = None
        return list(listed)
