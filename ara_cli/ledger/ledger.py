"""A project as it is at one moment: its claims, their records, and each one's status."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files
from ara_cli.formats.record_file import how_to_restore, parse_record
from ara_cli.judge.claim_status import ClaimStatus, claim_status
from ara_cli.judge.conclude import conclude
from ara_cli.judge.dependencies import UnsupportedDependencies
from ara_cli.judge.history import History
from ara_cli.ledger.claim_files import ClaimFiles
from ara_cli.ledger.folders import Folder, RecordFolders
from ara_cli.ledger.pending import awaited_branch, is_of_an_earlier_release, with_trials
from ara_cli.ledger.trial_index import Place, TrialIndex
from ara_cli.ledger.work_tree import WorkTree
from ara_cli.runner.journal import Journal
from ara_cli.schema import qualifiers
from ara_cli.schema.claim import Claim
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.qualifiers import Kind, Qualifier
from ara_cli.schema.record import Record, TrialRecord
from ara_cli.store.inputs import KnownPlaces
from ara_cli.store.records import RECORD_FILE, is_record_id
from ara_cli.store.workspace import Workspace


@dataclass
class Records:
    """What a claim's folders hold."""

    sealed: dict[str, Record] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)  # by id, why not
    waiting: list[str] = field(default_factory=list)  # not committed yet
    running: list[str] = field(default_factory=list)
    abandoned: list[Journal] = field(default_factory=list)  # runs that died, and have no record yet


@dataclass
class Entry:
    """A claim with its file and its records."""

    claim: Claim
    path: Path
    files: Files  # what was looked at to know this
    work_tree: WorkTree
    history: History
    problems: list[str]  # records that cannot be read
    waiting: list[str]  # records that are not committed yet
    running: list[str]

    @property
    def names(self) -> list[str]:
        return [self.claim.id, *self.claim.aliases]


class Ledger:
    """It reads only the claims that it is asked about, and each record once. With `cached` off it trusts no cache."""

    def __init__(self, workspace: Workspace, *, cached: bool = True) -> None:
        self.workspace, self._cached = workspace, cached
        self.places = KnownPlaces(workspace)
        self._parsed: dict[tuple[str, str], Record] = {}
        self.index = TrialIndex(RecordFolders(workspace), cached=cached)
        self.refresh()

    def refresh(self) -> None:
        """Look at the project again, after something was written. No unchanged record is parsed again."""
        self.claims = ClaimFiles(self.workspace)
        self.folders = RecordFolders(self.workspace)
        self.index.look_again(self.folders)
        self._entries: dict[Path, Entry] = {}
        self._statuses: dict[Path, ClaimStatus] = {}
        self._unsupported = UnsupportedDependencies(self.dependencies, self._main_status)

    # Claims.

    def entry(self, name: str) -> Entry:
        """The claim with this id or alias, in any letter case."""
        return self.entry_at(self.claims.path_of(name))

    def entry_at(self, path: Path) -> Entry:
        if path not in self._entries:
            files = self.workspace.files() if self._cached else Files()
            claim = self.claims.read(files, path)
            folders = self.folders.of([claim.id, *claim.aliases])
            records = self.records_in(files, folders)
            history = self._history(files, folders, records)
            # The finished trials of a run that died count at once; the next command that writes commits them.
            for draft in filter(None, map(with_trials, records.abandoned)):
                if draft.id not in history.by_id:
                    history = self._with_borrowed(files, folders, history, draft.experiments)
                    history = history.including(conclude(draft, history))  # type: ignore[type-var, arg-type]
                    records.waiting.append(draft.id)
            work_tree = WorkTree(self.workspace, files, self.places)
            problems = [records.unreadable[record_id] for record_id in history.unreadable]
            entry = Entry(claim, path, files, work_tree, history, problems, records.waiting, records.running)
            self._entries[path] = entry
        return self._entries[path]

    def entries(self) -> tuple[list[Entry], list[str]]:
        """Every claim that can be read, and a message for each claim file or record that cannot."""
        entries, problems = [], []
        for path in self.claims.paths:
            try:
                entries.append(self.entry_at(path))
                problems += entries[-1].problems
            except AraError as error:
                problems.append(str(error))
        return entries, problems

    def dependencies(self, claim_id: str) -> list[str]:
        """The ids that a claim depends on, as their own files spell them. An unreadable claim has none."""
        try:
            names = self.entry(claim_id).claim.depends_on
        except AraError:
            return []
        return [self._id_of(name) for name in names]

    # Statuses.

    def own_status(self, entry: Entry) -> ClaimStatus:
        """A claim's status, leaving its dependencies aside."""
        return claim_status(
            entry.claim, entry.history, partial(entry.work_tree.changes_since_last_run, entry.claim, entry.history)
        )

    def claim_status(self, entry: Entry) -> ClaimStatus:
        """A claim's status, with every qualifier."""
        status = self._status_at(entry.path)
        rests_on = [Qualifier(Kind.RESTS_ON, other) for other in self._unsupported.of(entry.claim.id)]
        for row in status.settings:
            row.qualifiers = qualifiers.in_order([*row.qualifiers, *rests_on])
        return status

    # Records.

    def history_for(self, claim: Claim, experiments: Iterable[Experiment] = ()) -> History:
        """A claim's sealed records, whatever became of its file, and all others with trials of these experiments."""
        files, folders = Files(), self.folders.of([claim.id, *claim.aliases])
        history = self._history(files, folders, self.records_in(files, folders))
        return self._with_borrowed(files, folders, history, experiments)

    def history_with_borrowed(self, entry: Entry, experiments: Iterable[Experiment]) -> History:
        """An entry's history, with the other claims' records that hold trials of these experiments."""
        return self._with_borrowed(entry.files, self.folders.of(entry.names), entry.history, experiments)

    def orphans(self) -> dict[str, tuple[History, list[str]]]:
        """By the name of each folder that no claim owns: its records, and a message for each that cannot be read."""
        found = {}
        for name, folders in self.folders.by_name.items():
            if not self.claims.find(name):
                history, problems = self.folder_history(folders)
                if history.ids:
                    found[folders[0].name] = history, problems
        return dict(sorted(found.items()))

    def folder_history(self, folders: list[Folder]) -> tuple[History, list[str]]:
        """The records in some folders, whoever owns them, and a message for each that cannot be read."""
        records = self.records_in(Files(), folders)
        return self._history(Files(), folders, records), list(records.unreadable.values())

    def names_a_record(self, name: str) -> bool:
        """Whether a name is no claim's, and could be a record's id, a start or end of one, or its folder."""
        return bool(re.fullmatch(r"[0-9a-fT-]+|.*/.*", name)) and not self.claims.find(name)

    def record(self, name: str) -> tuple[Entry, Record]:
        """The record with this id, or with this unique start or end of one, or at this path."""
        wanted = next((part for part in Path(name).parts if is_record_id(part)), name)
        found = {
            record_id: folder
            for folder in self.folders.all
            for record_id in self.folders.ids(Files(), folder)
            if wanted and (record_id.startswith(wanted) or record_id.endswith(wanted))
        }
        if len(found) != 1:
            how_many = f"{len(found)} records match" if found else "No record matches"
            raise AraError(f"{how_many} {name}.", "ara show ID lists a claim's records.")
        ((record_id, folder),) = found.items()
        entry = self.entry(folder.name) if self.claims.find(folder.name) else self._orphan_entry(folder)
        if record_id not in entry.history.by_id:
            raise AraError("\n".join(entry.problems) or f"{record_id} is still running, or waits for its branch.")
        return entry, entry.history.by_id[record_id]

    def _orphan_entry(self, folder: Folder) -> Entry:
        """The records of a removed claim, under the claim as it last was. Other claims may still rest on them."""
        history, problems = self.folder_history(self.folders.of([folder.name]))
        if not history.records:
            raise AraError("\n".join(problems) or f"{folder.name} has no record that can be read yet.")
        files, claim = self.workspace.files(), history.records[-1].claim
        work_tree = WorkTree(self.workspace, files, self.places)
        return Entry(claim, self.workspace.claims / f"{claim.id}.yaml", files, work_tree, history, problems, [], [])

    def records_in(self, files: Files, folders: list[Folder]) -> Records:
        records = Records()
        for folder in folders:
            for record_id in self.folders.ids(files, folder):
                if folder.pending and not self._is_waiting(folder, record_id, records):
                    continue
                try:
                    records.sealed.setdefault(record_id, self._read(files, (folder, record_id)))
                except AraError as error:
                    just_committed = folder.pending and not os.path.lexists(self.folders.record_path(folder, record_id))
                    if not just_committed:
                        records.unreadable[record_id] = str(error)
        return records

    def cache_parsed(self, place: Place, record: Record) -> None:
        """Take a record that the caller has just parsed, so that it is not parsed again."""
        path = f"{self.folders.record_path(*place)}/{RECORD_FILE}"
        self._parsed[path, disk.signature(path)] = record

    def _is_waiting(self, folder: Folder, record_id: str, records: Records) -> bool:
        """Sort a run in the git directory into `records`; returns whether it has a sealed record that counts here."""
        journal = Journal(self.workspace, Path(self.folders.path(folder), record_id))
        if awaited_branch(self.workspace, journal) or is_of_an_earlier_release(journal):
            return False
        if journal.sealed.exists():
            records.waiting.append(record_id)
            return True
        if journal.alive():
            records.running.append(record_id)
        else:
            records.abandoned.append(journal)
        return False

    def _read(self, files: Files, place: Place) -> Record:
        folder, record_id = place
        name, path = f"evidence/{folder.name}/{record_id}", f"{self.folders.record_path(*place)}/{RECORD_FILE}"
        key = (path, files.watch(path))
        if key not in self._parsed:
            try:
                data = self.folders.read(folder, record_id)
            except OSError as error:
                raise AraError(
                    f"{name}/{RECORD_FILE} cannot be read: {error.strerror}.", how_to_restore(name)
                ) from None
            self._parsed[key] = parse_record(data, name)[0]
        return self._parsed[key]

    def _history(self, files: Files, folders: list[Folder], records: Records) -> History:
        history = History(records.sealed.values(), (), records.unreadable.keys() - records.sealed.keys())
        trial_records = [record for record in history.records if isinstance(record, TrialRecord)]
        experiments = [experiment for record in trial_records for experiment in record.experiments]
        return self._with_borrowed(files, folders, history, experiments)

    def _with_borrowed(
        self, files: Files, own: list[Folder], history: History, experiments: Iterable[Experiment]
    ) -> History:
        borrowed = {record.id: record for record in history.borrowed}
        for folder, record_id in self.index.records_with(givens_of(experiments), own):
            counts_here = not folder.pending or self._is_waiting(folder, record_id, Records())
            if record_id not in history.by_id and counts_here:
                try:
                    borrowed[record_id] = self._read(files, (folder, record_id))
                except AraError:  # its own claim names the problem, and one that cites it shows `records missing`
                    continue
        if len(borrowed) == len(history.borrowed):
            return history
        return History(history.records, borrowed.values(), history.unreadable)

    def _id_of(self, name: str) -> str:
        try:
            return self.entry(name).claim.id
        except AraError:
            return name

    def _status_at(self, path: Path) -> ClaimStatus:
        if path not in self._statuses:
            self._statuses[path] = self.own_status(self.entry_at(path))
        return self._statuses[path]

    def _main_status(self, claim_id: str) -> str:
        try:
            return self._status_at(self.claims.path_of(claim_id)).main.status
        except AraError:
            return "missing"


def givens_of(experiments: Iterable[Experiment]) -> set[str]:
    """What the trials of these experiments are given."""
    return {step.given for experiment in experiments for step in experiment.steps}
