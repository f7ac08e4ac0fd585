"""The one index of trials: which records, of whatever claim, hold a trial that was given this.

It only says where to look, and the records are then read in full. So it is built by searching their bytes, which
is twenty times as quick as parsing them, and one claim's commands do not slow with the records of the others.
"""

import re
from collections.abc import Container, Iterable
from typing import TypedDict

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, load_cache, save_cache, settled
from ara_cli.ledger.folders import Folder, RecordFolders
from ara_cli.ledger.share_out import share_out

# A trial's `given`, and the id that a retraction names, however the YAML is laid out or quoted.
_VALUE = rb"""["']?\s*:\s*(?:[>|]-\s+)?["']?([0-9a-f]{32}|\d{8}T\d{9}-[0-9a-f]{8})"""
_KEYS = (re.compile(b"given" + _VALUE), re.compile(b"retracts" + _VALUE))  # apart, since a fixed start is found sooner

Place = tuple[Folder, str]  # a folder, and a record's id


class _Searched(TypedDict):
    """What a folder's records hold."""

    signature: str  # the folder's; empty if it may change without that showing
    holders: dict[str, str]  # by key, the records' ids with spaces between, which load far sooner than lists


class TrialIndex:
    """Format 1 records are not in it: what their trials read was guessed, so they serve only their own claim."""

    def __init__(self, folders: RecordFolders, *, cached: bool = True) -> None:
        self._folders = folders
        cache = folders.workspace.cache
        self._file = cache / "holders.json" if cache and cached else None
        self._stored: dict[str, _Searched] = {}  # by the folder's name, as in the cache file
        self._holders: dict[str, list[tuple[Folder, str]]] | None = None  # by key, each folder with its ids

    def look_again(self, folders: RecordFolders) -> None:
        """Have the next question look at the folders anew. Only those that have changed are then worked through."""
        self._folders, self._holders = folders, None

    def records_with(self, givens: Iterable[str], own: Iterable[Folder]) -> list[Place]:
        """The records outside a claim's own folders that hold such trials, and the retractions of those records."""
        holders = self._places(givens, set(own))
        retractions = self._places((record_id for _, record_id in holders), ())
        return sorted(holders | retractions)

    def load(self) -> None:
        """Look at the folders, unless that has been done."""
        if self._holders is not None:
            return
        holders: dict[str, list[tuple[Folder, str]]] = {}
        for folder, searched in self._look_at_folders().items():
            for key, ids in searched["holders"].items():
                holders.setdefault(key, []).append((folder, ids))
        self._holders = holders

    def _places(self, keys: Iterable[str], skipped: Container[Folder]) -> set[Place]:
        places: set[Place] = set()
        for key in keys:
            self.load()
            assert self._holders is not None
            for folder, ids in self._holders.get(key, ()):
                if folder not in skipped:
                    places.update((folder, record_id) for record_id in ids.split())
        return places

    def _look_at_folders(self) -> dict[Folder, _Searched]:
        if self._file and not self._stored:
            self._stored = load_cache(self._file)
        found = {folder: self._stored[folder.name] for folder in self._folders.all if self._is_unchanged(folder)}
        changed = [folder for folder in self._folders.all if folder not in found]
        found |= zip(changed, share_out(self._search, changed), strict=True)
        lasting = {folder.name: searched for folder, searched in found.items() if not folder.pending}
        # A few folders among very many are searched again sooner than the file is written.
        if self._file and len(changed) * 100 > len(found) and lasting != self._stored:
            save_cache(self._file, lasting)
        self._stored = lasting
        return found

    def _is_unchanged(self, folder: Folder) -> bool:
        if folder.pending or folder.name not in self._stored or self._folders.hidden_ids(folder):
            return False
        signature = self._stored[folder.name]["signature"]
        return bool(signature) and signature == disk.signature(self._folders.path(folder))

    def _search(self, folder: Folder) -> _Searched:
        """A record never changes, so only those are read that are new."""
        files = Files()
        signature = files.watch(self._folders.path(folder))
        lasts = settled(disk.changed_at(signature), files.began)
        known = self._known_keys(folder)
        holders: dict[str, list[str]] = {}
        for record_id in self._folders.ids(files, folder):
            keys = known.get(record_id) or self._keys_in((folder, record_id))
            if keys is None:
                lasts = False
            for key in keys or ():
                holders.setdefault(key, []).append(record_id)
        joined = {key: " ".join(ids) for key, ids in holders.items()}
        return _Searched(signature=signature if lasts else "", holders=joined)

    def _known_keys(self, folder: Folder) -> dict[str, set[str]]:
        """By record, the keys that were found when the folder was last searched."""
        known: dict[str, set[str]] = {}
        if not folder.pending and folder.name in self._stored:
            for key, ids in self._stored[folder.name]["holders"].items():
                for record_id in ids.split():
                    known.setdefault(record_id, set()).add(key)
        return known

    def _keys_in(self, place: Place) -> set[str] | None:
        """None for a run under way, or for a file that git is still writing."""
        try:
            data = self._folders.read(*place)
        except OSError:
            return None
        return {key.decode() for pattern in _KEYS for key in pattern.findall(data)} if b"seal" in data else None
