"""What a watcher saw a trial do."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

Mode = Literal["auto", "python", "none"]  # the values of `run.watch`
WatcherName = Literal["kernel", "python", "none"]

# How a path was used. These are plain bits, since an `IntFlag` is too slow for a million files.
READ = 1  # opened for reading, under this name or one that the trial gave it by renaming or linking
LOOKED = 2  # asked about, as by `stat` or `access`
LISTED = 4  # a folder that was opened to list its names
EXECUTED = 8  # run as a program; always comes with READ
WRITTEN = 16  # opened for writing, replaced, moved or removed; the content may still be what it was
CREATED = 32  # was not there until the trial made it; always comes with WRITTEN
READ_BEFORE_WRITTEN = 64  # WRITTEN, and the trial also read what the file held before
TOOL_ONLY = 128  # no process used it but git, git's children and uv
LINK = 256  # a symbolic link that was followed or looked at; where it leads has an entry of its own
FOLDER = 512  # a folder

FirstUse = Callable[[str, int], None]


class Observation(NamedTuple):
    """The paths that a trial's processes used, and what the watcher knows of its own blind spots.

    A path is absolute and has no link among its folders. Only regular files, folders and links appear, and none under
    /proc, /sys or /dev (but for /dev/shm).
    """

    watcher: WatcherName
    uses: dict[str, int]  # path to the bits above
    signatures: dict[str, str]  # each path's `disk.signature` just before its first use; none for one that was CREATED
    held_seconds: float = 0.0  # how long the trial waited for the watcher
    handed_off: bool = False  # some work was done out of sight: by docker, srun or ssh, or in a way the watcher misses
    privileged: bool = False  # it started a setuid program or a tracer, which do not work under the kernel watcher
    absent: Sequence[
        str
    ] = ()  # what it looked for, in a folder that exists, and did not find; it may have made it since


def unwatched() -> Observation:
    """The observation of a trial that nothing watched."""
    return Observation("none", {}, {})
