"""Reading a project: its claims, their records, and where each claim stands. Nothing here writes or runs."""

import os
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from ara_cli.errors import AraError, suggest
from ara_cli.filesystem.files import Files
from ara_cli.judge.claim_status import ClaimStatus, stand
from ara_cli.judge.conclude import conclude
from ara_cli.judge.dependencies import UnsupportedDependencies
from ara_cli.judge.history import History
from ara_cli.ledger.present import Here
from ara_cli.runner.journal import Journal
from ara_cli.schema.claim import Claim
from ara_cli.schema.record import Record
from ara_cli.store.claims import read_claim
from ara_cli.store.records import is_record_id, read_record
from ara_cli.store.workspace import Workspace, is_bundled


@dataclass
class Entry:
    """A claim with its file and its records."""

    claim: Claim
    path: Path
    files: Files  # what was looked at to know this
    history: History
    problems: list[str] = field(default_factory=list)  # records that cannot be read
    waiting: list[str] = field(default_factory=list)  # records that are not committed yet
    running: list[str] = field(default_factory=list)
    pending: bool = False  # it has something in the git directory, which can change without a file changing


class Ledger:
    """A project as it is at one moment. It reads only the claims that it is asked about, each once."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.here = workspace, Here(workspace)
        self._entries: dict[Path, Entry] = {}
        self._standings: dict[Path, ClaimStatus] = {}
        self._resting = UnsupportedDependencies(self.dependencies, self._status)

    @cached_property
    def paths(self) -> dict[str, Path]:
        """The claim files by case-folded id."""
        return {path.stem.casefold(): path for path in self.workspace.claim_paths()}

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        return self.workspace.record_folders()

    @cached_property
    def aliases(self) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for path in self.paths.values():
            try:
                found |= dict.fromkeys((alias.casefold() for alias in read_claim(Files(), path).aliases), path)
            except AraError:
                continue  # `ara status` names it
        return found

    def find(self, claim_id: str) -> Path | None:
        return self.paths.get(claim_id.casefold()) or self.aliases.get(claim_id.casefold())

    def entry(self, claim_id: str) -> Entry:
        """The claim with this id or alias, in any letter case."""
        if not (path := self.find(claim_id)):
            advice = suggest(claim_id, (path.stem for path in self.paths.values()), "Claims here")
            if is_bundled(claim_id):
                advice = "It comes with ara: ara init --example treeheap"
            raise AraError(f"There is no claim {claim_id}.\n{advice}")
        return self.entry_at(path)

    def entry_at(self, path: Path) -> Entry:
        if path not in self._entries:
            files = self.workspace.files()
            claim = read_claim(files, path)
            entry = Entry(claim, path, files, History([]))
            # The finished trials of a run that died count at once; the next command that writes commits them.
            for journal in self._read_records(entry):
                if journal.path.name not in entry.history.ids and (draft := journal.recover()):
                    entry.history = entry.history.including(conclude(draft, entry.history))
                    entry.waiting.append(draft.id)
            self._entries[path] = entry
        return self._entries[path]

    def sealed_history(self, claim: Claim) -> History:
        """The sealed records of a claim, whatever has become of its file."""
        entry = Entry(claim, self.workspace.claims / f"{claim.id}.yaml", self.workspace.files(), History([]))
        self._read_records(entry)
        return entry.history

    def entries(self) -> tuple[list[Entry], list[str]]:
        """Every claim that can be read, and a message for each claim file or record that cannot."""
        entries, problems = [], []
        for path in self.workspace.claim_paths():
            try:
                entries.append(self.entry_at(path))
                problems += entries[-1].problems
            except AraError as error:
                problems.append(str(error))
        return entries, problems

    def folder_history(self, name: str) -> tuple[History, list[str]]:
        """The records in a folder of `evidence/`, whether or not a claim owns it, and those that cannot be read."""
        records, problems, folder = [], [], self.workspace.evidence / name
        for path in (folder / each for each in Files().names(folder) if is_record_id(each)):
            try:
                records.append(read_record(Files(), path, self.workspace.name(path), path.name))
            except AraError as error:
                problems.append(str(error))
        return History(records), problems

    def record(self, name: str) -> tuple[Entry, Record]:
        """The record with this id, or with this unique start or end of one, or at this path."""
        wanted = next((part for part in Path(name).parts if is_record_id(part)), name)
        found = {
            each: folder
            for folders in self.folders.values()
            for folder in folders
            for each in Files().names(folder)
            if is_record_id(each) and wanted and (each.startswith(wanted) or each.endswith(wanted))
        }
        if len(found) != 1:
            how_many = f"{len(found)} records match" if found else "No record matches"
            raise AraError(f"{how_many} {name}.\nara show ID lists a claim's records.")
        ((record_id, folder),) = found.items()
        entry = self.entry(os.path.basename(folder))
        if not (record := next((each for each in entry.history.records if each.id == record_id), None)):
            raise AraError("\n".join(entry.problems) or f"{record_id} is still running.")
        return entry, record

    def own_standing(self, entry: Entry) -> ClaimStatus:
        """Where a claim stands, leaving its dependencies aside."""
        return stand(entry.claim, entry.history, partial(self.here.present, entry))

    def claim_status(self, entry: Entry) -> ClaimStatus:
        """Where a claim stands, with every qualifier."""
        claim_status = self.own_standing(entry)
        self._standings.setdefault(entry.path, claim_status)
        rests = self._resting.on(entry.claim.id)
        for setting in claim_status.settings:
            setting.qualifiers += rests
        return claim_status

    def dependencies(self, claim_id: str) -> list[str]:
        """The ids that a claim depends on, as their own files spell them. An unreadable claim has none."""
        try:
            names = self.entry(claim_id).claim.depends_on
        except AraError:
            return []
        return [self._canonical(name) for name in names]

    def _canonical(self, name: str) -> str:
        try:
            return self.entry(name).claim.id
        except AraError:
            return name

    def _status(self, claim_id: str) -> str:
        try:
            entry = self.entry(claim_id)
        except AraError:
            return "missing"
        if entry.path not in self._standings:
            self._standings[entry.path] = self.own_standing(entry)
        return self._standings[entry.path].main.status

    def _read_records(self, entry: Entry) -> list[Journal]:
        """Give the entry its sealed records; returns the journals of its runs that died."""
        records: dict[str, Record] = {}
        broken: dict[str, str] = {}
        abandoned = []
        names = dict.fromkeys(name.casefold() for name in (entry.claim.id, *entry.claim.aliases))
        for folder in (folder for name in names for folder in self.folders.get(name, ())):
            pending = os.path.dirname(folder) != str(self.workspace.evidence)
            for record_id in filter(is_record_id, entry.files.names(folder)):
                place, name = f"{folder}/{record_id}", f"evidence/{os.path.basename(folder)}/{record_id}"
                if pending:
                    entry.pending = True
                    journal = Journal(self.workspace, Path(place))
                    if not journal.sealed.exists():
                        if journal.alive():
                            entry.running.append(record_id)
                        else:
                            abandoned.append(journal)
                        continue
                    entry.waiting.append(record_id)
                    place = str(journal.sealed)
                try:
                    records.setdefault(record_id, read_record(entry.files, place, name, record_id))
                except AraError as error:
                    if os.path.lexists(place):  # or else another ara has just moved it
                        broken[record_id] = str(error)
        entry.history = History(records.values(), broken.keys() - records.keys())
        entry.problems = [broken[record_id] for record_id in entry.history.unreadable]
        return abandoned
