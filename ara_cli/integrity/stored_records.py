"""Checking the records as they are stored: each one's seal, its files, and all that it derives."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from ara_cli.errors import AraError
from ara_cli.filesystem.files import Files, digest_bytes
from ara_cli.formats.format1 import check as format1
from ara_cli.formats.format1.verdict import SampleCache
from ara_cli.formats.record_file import Content, how_to_restore, parse_record
from ara_cli.git.filters import lfs_target
from ara_cli.git.objects import blob_ids_of
from ara_cli.integrity.records import problems_of
from ara_cli.judge.history import known_to
from ara_cli.judge.rules import KnownSamples
from ara_cli.ledger.folders import Folder
from ara_cli.ledger.ledger import Ledger
from ara_cli.schema.record import Record
from ara_cli.store.records import RECORD_FILE


class Checked(NamedTuple):
    """What came of checking one record."""

    findings: list[str]
    seal: str | None  # None if the record cannot be read
    deleted: dict[str, str]  # by id, a sentence on each record that it names and the ledger lacks
    blob_ids: tuple[str, ...] = ()  # if git first committed one of these, its file has not changed since


class StoredRecords:
    """Every sealed record, whoever owns it. One that was edited is still read, to say what was edited."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.folders: dict[str, Folder] = {}  # by the record's id
        self._ids: dict[Folder, list[str]] = {}
        self._records: dict[str, Record] = {}
        self._faults: dict[str, list[str]] = {}  # of each record that has been read
        self._blob_ids: dict[str, tuple[str, str]] = {}
        self._format1: dict[str, Content] = {}
        # Each rerun is judged with all the trials before it, which need to be read only once.
        self._samples: KnownSamples = {}
        self._format1_samples: SampleCache = {}
        for folder in ledger.folders.all:
            if folder.pending:
                self._ids[folder] = ledger.records_in(Files(), [folder]).waiting
            else:
                self._ids[folder] = ledger.folders.ids(Files(), folder)
            self.folders |= dict.fromkeys(self._ids[folder], folder)

    def ids_under(self, name: str) -> list[str]:
        """The records in the folders of this name."""
        return [record_id for folder in self._ledger.folders.of([name]) for record_id in self._ids[folder]]

    def waiting(self) -> list[str]:
        """The records that are not committed yet, each as `claim/id`."""
        return [f"{folder.name}/{waits}" for folder, ids in self._ids.items() if folder.pending for waits in ids]

    def check(self, record_id: str) -> Checked:
        """What a record derives can be checked only if all that it rests on can be read."""
        if not self._is_readable(record_id):
            return Checked(self._faults[record_id], None, {})
        record, name = self._records[record_id], self._name(record_id)
        findings = self._faults[record_id] + [f"{name}/{problem}" for problem in self._check_files(record)]
        named = known_to(record)
        if all(map(self._is_readable, named)):
            findings += [f"{name}: {problem}" for problem in self._check_content(record)]
        deleted = {}
        for other in sorted(named.difference(self.folders)):
            where = f"evidence/{record.claim.id}/" if other in record.earlier else "The record "
            deleted[other] = f"{where}{other} was deleted; {record.id} names it."
        return Checked(findings, record.seal, deleted, self._blob_ids[record_id])

    def _name(self, record_id: str) -> str:
        return f"evidence/{self.folders[record_id].name}/{record_id}"

    def _is_readable(self, record_id: str) -> bool:
        if record_id in self.folders and record_id not in self._faults:
            self._faults[record_id] = list(self._read(record_id))
        return record_id in self._records

    def _read(self, record_id: str) -> Iterator[str]:
        name, place = self._name(record_id), (self.folders[record_id], record_id)
        try:
            data = self._ledger.folders.read(*place)
        except OSError as error:
            yield f"{name}/{RECORD_FILE} cannot be read: {error.strerror}.\n{how_to_restore(name)}"
            return
        self._blob_ids[record_id] = blob_ids_of(data)
        for sealed in (True, False):
            try:
                record, content = parse_record(data, name, sealed=sealed, thorough=True)
            except AraError as error:
                yield str(error)
                continue
            self._records[record_id] = record
            if record.format == 1:
                self._format1[record_id] = content
            if sealed:
                self._ledger.cache_parsed(place, record)
            return

    def _check_files(self, record: Record) -> Iterator[str]:
        for name, digest in record.files.items():
            try:
                data = self._ledger.folders.read(self.folders[record.id], record.id, os.path.basename(name))
            except OSError:
                yield f"{name} was deleted."
            else:
                if digest != digest_bytes(data) and digest != lfs_target(data):  # a clone may hold only the pointer
                    yield f"{name} was edited."

    def _check_content(self, record: Record) -> list[str]:
        """Work out again all that a record derives, by the rules of its format."""
        if record.id not in self._format1:
            return problems_of(record, self._records, self._samples)
        earlier = [self._format1[record_id] for record_id in record.earlier if record_id in self._format1]
        return format1.problems(self._format1[record.id], earlier, self._format1_samples)
