"""`ara verify`: is the ledger what ara wrote? It runs none of the project's code, and trusts no cache."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field

from ara_cli.errors import AraError
from ara_cli.filesystem.files import Files, digest_bytes
from ara_cli.formats.format1 import check as format1
from ara_cli.formats.format1.verdict import SampleCache
from ara_cli.formats.record_file import Content, how_to_restore, parse_record
from ara_cli.git.branches import is_shallow
from ara_cli.git.filters import lfs_target
from ara_cli.git.history import open_history
from ara_cli.integrity.pages import check_pages
from ara_cli.integrity.records import problems_of
from ara_cli.judge.dependencies import in_order
from ara_cli.judge.history import known_to
from ara_cli.ledger.folders import Folder
from ara_cli.ledger.ledger import Ledger
from ara_cli.ledger.share_out import share_out
from ara_cli.schema.record import Record
from ara_cli.store.records import RECORD_FILE
from ara_cli.store.workspace import Workspace


@dataclass
class Verification:
    """What was found. A finding is a fault; a remark is not."""

    ok: bool = True
    records: int = 0
    findings: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def verify(workspace: Workspace) -> Verification:
    """Check every claim, record and page."""
    ledger, result = Ledger(workspace, cached=False), Verification()
    stored = _StoredRecords(ledger, result)
    _check_claims(ledger, result)
    gone: dict[str, str] = {}  # by id, a sentence on each deleted record
    records = list(stored.records.values())
    for record, findings in zip(records, share_out(stored.check, records), strict=True):
        result.findings += findings
        for record_id in known_to(record).difference(stored.folders):
            where = f"evidence/{record.claim.id}/" if record_id in record.earlier else "The record "
            gone[record_id] = f"{where}{record_id} was deleted; {record.id} names it."
    if workspace.in_git:
        result.findings += _check_against_git(workspace, stored, gone)
        if is_shallow(workspace):
            result.remarks.append("This clone is shallow, so a deleted record may not show: git fetch --unshallow")
    result.findings += gone.values()
    findings, remarks = check_pages(ledger)
    result.findings = list(dict.fromkeys([*result.findings, *findings]))
    result.remarks += remarks
    result.records, result.ok = len(stored.folders), not result.findings
    return result


class _StoredRecords:
    """Every sealed record, whoever owns it. One that was edited is still read, to say what was edited."""

    def __init__(self, ledger: Ledger, result: Verification) -> None:
        self._ledger = ledger
        self.folders: dict[str, Folder] = {}
        self.records: dict[str, Record] = {}
        self._format1: dict[str, Content] = {}
        self._samples: SampleCache = {}
        for folder in ledger.folders.all:
            ids = ledger.folders.ids(Files(), folder)
            if folder.pending:
                ids = ledger.records_in(Files(), [folder]).waiting
                result.remarks += [
                    f"The record {folder.name}/{waits} waits for its commit: ara commit" for waits in ids
                ]
            self.folders |= dict.fromkeys(ids, folder)
        for record_id in self.folders:
            result.findings += self._read(record_id)

    def name(self, record_id: str) -> str:
        return f"evidence/{self.folders[record_id].name}/{record_id}"

    def check(self, record: Record) -> list[str]:
        """The findings on one record. What it derives can be checked only if all that it rests on can be read."""
        name = self.name(record.id)
        findings = [f"{name}/{problem}" for problem in self._check_files(record)]
        if known_to(record) <= self.records.keys():
            findings += [f"{name}: {problem}" for problem in self._check_content(record)]
        return findings

    def _check_files(self, record: Record) -> Iterator[str]:
        for name, digest in record.files.items():
            try:
                data = self._ledger.folders.read(Files(), self.folders[record.id], record.id, os.path.basename(name))
            except OSError:
                yield f"{name} was deleted."
            else:
                if digest not in (digest_bytes(data), lfs_target(data)):  # a clone may hold only the LFS pointer
                    yield f"{name} was edited."

    def _check_content(self, record: Record) -> list[str]:
        """Work out again all that a record derives, by the rules of its format."""
        if record.id not in self._format1:
            return problems_of(record, self.records)
        earlier = [self._format1[record_id] for record_id in record.earlier if record_id in self._format1]
        return format1.problems(self._format1[record.id], earlier, self._samples)

    def _read(self, record_id: str) -> Iterator[str]:
        name, place = self.name(record_id), (self.folders[record_id], record_id)
        try:
            data = self._ledger.folders.read(Files(), *place)
        except OSError as error:
            yield f"{name}/{RECORD_FILE} cannot be read: {error.strerror}.\n{how_to_restore(name)}"
            return
        for sealed in (True, False):
            try:
                record, content = parse_record(data, name, sealed=sealed, thorough=True)
            except AraError as error:
                yield str(error)
                continue
            self.records[record_id] = record
            if record.format == 1:
                self._format1[record_id] = content
            if sealed:
                self._ledger.cache_parsed(place, record)
            return


def _check_claims(ledger: Ledger, result: Verification) -> None:
    entries, problems = ledger.entries()
    result.findings += problems + ledger.claims.names.clashes
    try:
        in_order([entry.claim.id for entry in entries], ledger.dependencies)
    except AraError as error:
        result.findings.append(str(error))
    result.remarks += [f"evidence/{name} belongs to no claim." for name in ledger.orphans()]
    for claim in (entry.claim for entry in entries):
        unknown = [name for name in claim.depends_on if not ledger.claims.find(name)]
        result.remarks += [f"{claim.id} depends on {name}, which is no claim here." for name in unknown]


def _check_against_git(workspace: Workspace, stored: _StoredRecords, gone: dict[str, str]) -> Iterator[str]:
    """Find a record that was sealed anew after an edit, or one whose deletion no later record shows."""
    with open_history(workspace) as history:
        for record_id, (first, *_) in history.record_versions().items():
            name, commit = f"evidence/{first.folder}/{record_id}", first.commit[:12]
            if record_id not in stored.folders:
                gone[record_id] = f"{name} was deleted. Restore it: git checkout {commit} -- {name}"
            elif record_id in stored.records:
                committed = history.read(first.blob)
                if committed and stored.records[record_id].seal.encode() not in committed:
                    yield f"{name} is not the record that {commit} committed."
