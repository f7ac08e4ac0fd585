"""Turning the path that a program spelled into the path of the file that it meant."""

import os
from collections.abc import Callable

_MOST_LINKS = 40  # the kernel gives up at this many too


def is_virtual(path: str) -> bool:
    """Whether the path is a device or a view of the kernel, and so holds nothing that could be read again."""
    return path.startswith(("/proc/", "/sys/", "/dev/")) and not f"{path}/".startswith("/dev/shm/")


class Resolver:
    """Resolves the links among a path's folders, and remembers the folders. The root folder is the empty text."""

    def __init__(self, on_link: Callable[[str], object]) -> None:
        self._on_link = on_link
        self._folders = {"": ""}

    def forget(self) -> None:
        """Start afresh, after a link or a folder has been made, moved or removed."""
        self._folders = {"": ""}

    def locate(self, spelled: str, links: int = 0) -> str | None:
        """The absolute path with no link among its folders, or None if one of them is missing or virtual."""
        spelled_folder, _, name = spelled.rpartition("/")
        folder = self._folders.get(spelled_folder)
        if folder is None:
            folder = self._folder(spelled_folder, links)
        if folder is None:
            return None
        if name == "..":
            return folder.rpartition("/")[0]
        path = folder if name in ("", ".") else f"{folder}/{name}"
        return None if is_virtual(path) else path

    def follow(self, path: str | None, links: int = 0) -> str | None:
        """Where a located path leads: itself, unless it is a link."""
        while path and links < _MOST_LINKS:
            try:
                target = os.readlink(path)
            except OSError:
                return path
            self._on_link(path)
            links += 1
            path = self.locate(os.path.join(os.path.dirname(path), target), links)
        return None if path else path

    def _folder(self, spelled: str, links: int) -> str | None:
        folder = self.follow(self.locate(spelled, links), links)
        if folder is None or not os.path.isdir(folder or "/"):
            return None
        self._folders[spelled] = folder
        return folder
