"""The one index of trials: which records, of whatever claim, hold a trial that was given this.

It only says where to look, and the records are then read in full. So it is built by searching their bytes, which
is twenty times as quick as parsing them, and one claim's commands do not slow with the records of the others.
"""

import re
import time
from collections.abc import Iterable
from typing import Any

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, load_cache, save_cache, settled
from ara_cli.ledger.folders import Folder, RecordFolders

# A trial's `given`, or the id that a retraction names, however the YAML is laid out or quoted.
_KEY = re.compile(rb"""(?:given|retracts)["']?\s*:\s*(?:[>|]-\s+)?["']?([0-9a-f]{32}|\d{8}T\d{9}-[0-9a-f]{8})""")

Place = tuple[Folder, str]  # a folder, and a record's id
_KeysOfRecords = dict[str, list[str]]


class TrialIndex:
    """Format 1 records are not in it: what their trials read was guessed, so they serve only their own claim."""

    def __init__(self, folders: RecordFolders, *, cached: bool = True) -> None:
        self._folders = folders
        cache = folders.workspace.cache
        self._file = cache / "trials.json" if cache and cached else None
        self._stored: dict[str, Any] | None = None  # by folder, as in the cache file
        self._keys: dict[Folder, _KeysOfRecords] = {}
        self._places: dict[str, list[Place]] = {}  # the same, by key
        self._is_loaded = False

    def look_again(self, folders: RecordFolders) -> None:
        """Have the next question look at the folders anew. Only those that have changed are then worked through."""
        self._folders, self._is_loaded = folders, False

    def records_with(self, givens: Iterable[str], own: Iterable[Folder]) -> list[Place]:
        """The records outside a claim's own folders that hold such trials, and the retractions of those records."""
        own = set(own)
        holders = {place for given in givens for place in self.load().get(given, ()) if place[0] not in own}
        retractions = {place for _, record_id in holders for place in self.load().get(record_id, ())}
        return sorted(holders | retractions)

    def load(self) -> dict[str, list[Place]]:
        """By key, the records that hold it. The folders are looked at once, at the first call."""
        if not self._is_loaded:
            self._look_at_folders()
            self._is_loaded = True
        return self._places

    def _look_at_folders(self) -> None:
        began = time.time_ns()
        stored = self._stored or (load_cache(self._file) if self._file else {})
        lasting: dict[str, Any] = {}
        for gone in self._keys.keys() - set(self._folders.all):
            self._place(gone, {})
        for folder in self._folders.all:
            signature = disk.signature(self._folders.path(folder))
            known = stored.get(folder.name, {}) if not folder.pending else {}
            if signature and known.get("signature") == signature and not self._folders.hidden_ids(folder):
                keys_of, whole = known["keys"], True
            else:
                keys_of, whole = self._search(folder, known.get("keys", {}))
            if not folder.pending:
                trusted = whole and settled(disk.changed_at(signature), began)
                lasting[folder.name] = {"signature": signature if trusted else "", "keys": keys_of}
            self._place(folder, keys_of)
        if self._file and lasting != stored:
            save_cache(self._file, lasting)
        self._stored = lasting

    def _place(self, folder: Folder, keys_of: _KeysOfRecords) -> None:
        """Put a folder's records in the place of those that it had."""
        before = self._keys.get(folder, {})
        if keys_of is before:
            return
        for record_id, keys in before.items():
            for key in keys:
                self._places[key].remove((folder, record_id))
        for record_id, keys in keys_of.items():
            for key in keys:
                self._places.setdefault(key, []).append((folder, record_id))
        self._keys[folder] = keys_of

    def _search(self, folder: Folder, known: _KeysOfRecords) -> tuple[_KeysOfRecords, bool]:
        """The keys in each record of a folder, and whether all could be read. A record never changes."""
        keys_of, whole, files = {}, True, Files()
        for record_id in self._folders.ids(files, folder):
            if record_id in known:
                keys_of[record_id] = known[record_id]
                continue
            try:
                data = self._folders.read(files, folder, record_id)
            except OSError:
                data = b""
            if b"seal" in data:
                keys_of[record_id] = sorted({key.decode() for key in _KEY.findall(data)})
            else:  # a run under way, or a file that git is still writing
                whole = False
        return keys_of, whole
