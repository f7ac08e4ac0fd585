"""`ara verify`: is the ledger what ara wrote? It runs none of the project's code."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.filesystem.files import Files, digest_bytes
from ara_cli.git.history import GitHistory, open_history
from ara_cli.judge.conclude import conclude
from ara_cli.judge.history import History
from ara_cli.judge.verdict import Rules
from ara_cli.ledger.ledger import Ledger
from ara_cli.ledger.status import status
from ara_cli.reports.shared_files import check_pages
from ara_cli.schema.record import AuditRecord, KeepRecord, LaunchRecord, Record
from ara_cli.schema.verdict import Verdict
from ara_cli.store.experiment import hash_experiment
from ara_cli.store.records import is_record_id, read_record
from ara_cli.store.workspace import Workspace


@dataclass
class Verification:
    records: int = 0
    findings: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def verify(workspace: Workspace) -> Verification:
    """Check every claim, record and page."""
    ledger, table, result = Ledger(workspace), status(workspace), Verification()
    result.findings += table.problems
    result.remarks += [f"evidence/{name} belongs to no claim." for name in table.orphaned]
    records: dict[str, Record] = {}
    folders: dict[str, Path] = {}
    for folder in (Path(each) for paths in ledger.folders.values() for each in paths):
        for record_id in filter(is_record_id, Files().names(folder)):
            if folder.parent == workspace.evidence:
                folders[record_id] = folder / record_id
            elif (folder / record_id / "record").exists():
                folders.setdefault(record_id, folder / record_id / "record")
                result.remarks.append(f"The record {folder.name}/{record_id} waits for its commit: ara commit")
    for record_id, folder in folders.items():
        name = workspace.name(folder)
        for sealed in (True, False):  # an edited record is still judged again, to say what was edited
            try:
                records[record_id] = read_record(Files(), folder, name, record_id, sealed=sealed)
                break
            except AraError as error:
                result.findings.append(str(error))
    result.records = len(folders)

    gone: dict[str, str] = {}
    for record in records.values():
        name = workspace.name(folders[record.id])
        result.findings += (f"{name}/{problem}" for problem in _check_files(record, folders[record.id]))
        absent = [each for each in record.earlier if each not in records]
        gone |= {
            each: f"evidence/{record.claim.id}/{each} was deleted; {record.id} names it."
            for each in absent
            if each not in folders
        }
        if not absent:
            earlier = History(records[each] for each in record.earlier)
            result.findings += (f"{name}: {problem}" for problem in _check_content(record, earlier))
    if workspace.in_git:
        with open_history(workspace) as git_history:
            result.findings += _check_past(git_history, records, folders, gone)
    result.findings += gone.values()

    for row in table.claims:
        missing = [name for name in row["depends_on"] if not ledger.find(name)]
        result.remarks += [f"{row['id']} depends on {name}, which is no claim here." for name in missing]
    findings, remarks = check_pages(ledger)
    result.findings = list(dict.fromkeys([*result.findings, *findings]))
    result.remarks += remarks
    return result


def _check_files(record: Record, folder: Path) -> Iterator[str]:
    for name, digest in record.files.items():
        try:
            if digest_bytes(Files().read(folder / os.path.basename(name))) != digest:
                yield f"{name} was edited."
        except OSError:
            yield f"{name} was deleted."


def _check_content(record: Record, earlier: History) -> Iterator[str]:
    """Work out again all that the record derives."""
    if isinstance(record, LaunchRecord | KeepRecord) and hash_experiment(record.experiment) != record.experiment.hash:
        yield "its experiment does not match its hash."
    if not isinstance(record, LaunchRecord):
        return
    if record.setting.profile not in (None, *record.claim.profiles):
        yield "its claim lacks its profile."
        return
    if Rules.of(record.claim, record.setting, record.experiment, record.seeds).goalposts != record.goalposts:
        yield "its gates do not match the hash of its goalposts."
    again = conclude(record, earlier)
    pairs = [("", record.verdict, again.verdict)]
    if isinstance(record, AuditRecord) and isinstance(again, AuditRecord):
        pairs += [
            (f" for {a.name}", a.verdict, b.verdict) for a, b in zip(record.variants, again.variants, strict=True)
        ]
    for subject, stored, true in pairs:
        if stored.status != true.status:
            yield f"it says {stored.status}{subject}, but its metrics give {true.status}."
        elif _figures(stored) != _figures(true):
            yield f"its gates' figures{subject} are not those that its metrics give."


def _figures(verdict: Verdict) -> dict[str, object]:
    return {gate.name: (gate.outcome, gate.seeds) for gate in verdict.gates}


def _check_past(
    git_history: GitHistory, records: dict[str, Record], folders: dict[str, Path], gone: dict[str, str]
) -> Iterator[str]:
    """Compare with git: a record that was sealed anew after an edit, or one whose deletion no later record shows."""
    for record_id, (first, *_) in git_history.record_versions().items():
        name = f"evidence/{first.folder}/{record_id}"
        if record_id not in folders:
            gone[record_id] = f"{name} was deleted. Restore it: git checkout {first.commit[:12]} -- {name}"
        elif (
            record_id in records
            and (data := git_history.read(first.blob))
            and records[record_id].seal.encode() not in data
        ):
            yield f"{name} is not the record that {first.commit[:12]} committed."
