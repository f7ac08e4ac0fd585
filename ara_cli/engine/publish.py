"""The one way a record enters the ledger: sealed in the git directory first, then committed when git can take it."""

import contextlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar, cast

from ara_cli.errors import AraError
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files
from ara_cli.formats.record_file import parse_record, seal
from ara_cli.git.branches import current_branch, under_way
from ara_cli.git.command import digests_at
from ara_cli.git.commit import NotCommitted, commit, writing
from ara_cli.judge.conclude import conclude
from ara_cli.judge.history import History
from ara_cli.ledger.ledger import Ledger
from ara_cli.ledger.pending import awaited_branch, is_of_an_earlier_release, note_branch, with_trials
from ara_cli.ledger.written import remember
from ara_cli.reads.compare import Comparer
from ara_cli.runner.job import FULL
from ara_cli.runner.journal import Journal, journals
from ara_cli.schema.record import BaseRecord, KeepRecord, Record, RunRecord, TrialRecord
from ara_cli.store.records import RECORD_FILE
from ara_cli.store.workspace import Workspace

R = TypeVar("R", bound=BaseRecord)


@dataclass
class Published(Generic[R]):
    """A record that is sealed, and counts."""

    record: R
    commit: str | None  # None while it waits
    launched: int = 0
    from_slurm: bool = False


def publish(ledger: Ledger, draft: R, journal: Journal | None = None, known: History | None = None) -> Published[R]:
    """Judge, seal and commit a record, after any that were left waiting.

    `known` is the history that its run began with. It is judged with that if its branch has been left meanwhile.
    """
    workspace = ledger.workspace
    with writing(workspace):
        _seal_abandoned(ledger)
        if journal is None:
            journal = Journal(workspace, workspace.pending / draft.claim.id / draft.id)
            note_branch(journal, current_branch(workspace))
        record = _seal(ledger, draft, journal, known if awaited_branch(workspace, journal) else None)
        commits = _commit_waiting(ledger)
    ledger.refresh()
    if (workspace.evidence / "README.md").exists():
        workspace.events.say_once("The shared pages in evidence/ are now out of date: ara report")
    return Published(record, commits.get(record.id))


def recover_runs(ledger: Ledger) -> list[Published[TrialRecord]]:
    """Record the runs that died, and commit what waits. Returns the records of those runs."""
    workspace = ledger.workspace
    if not Files().names(workspace.pending):
        return []
    for journal in journals(workspace):
        if is_of_an_earlier_release(journal):
            problem = f"ara 0.1 left a run of {journal.path.parent.name} unrecorded, and its trials would be lost."
            raise AraError(problem, f"Record it with that release's ara commit, or delete {journal.path}")
        journal.wait_for_supervisors()
    with writing(workspace):
        try:
            recovered = _seal_abandoned(ledger)
        except OSError as error:
            if error.errno not in FULL:
                raise
            recovered = []  # `ara clean` has to get past this
            workspace.events.say(
                "The disk is full, so a run that was cut short is not recorded yet. Its trials are safe."
            )
        commits = _commit_waiting(ledger)
    ledger.refresh()
    for published in recovered:
        published.commit = commits.get(published.record.id)
    return recovered


def still_waiting(workspace: Workspace) -> list[str]:
    """The ids of the records that are not committed, apart from those of runs under way."""
    return [journal.path.name for journal in journals(workspace) if journal.sealed.exists() or not journal.alive()]


def commit_claim(workspace: Workspace, paths: Sequence[Path], message: str) -> str | None:
    """Commit claim files, inside `writing`. A refusal is told and is no error: the next run tries again."""
    try:
        return commit(workspace, paths, message, exact=False)
    except NotCommitted as error:
        workspace.events.say_once(f"{workspace.name(paths[0])} is not committed yet: {error}")
        return None


def _seal_abandoned(ledger: Ledger) -> list[Published[TrialRecord]]:
    workspace, recovered = ledger.workspace, []
    for journal in journals(workspace):
        if journal.sealed.exists() or journal.alive() or _waits_for_branch(workspace, journal):
            continue
        draft, from_slurm = with_trials(journal), bool(journal.submission)
        journal.tidy()
        if not draft:
            journal.discard()
            continue
        recovered.append(Published(_seal(ledger, draft, journal), None, from_slurm=from_slurm))
        finished = sum(trial.ending == "finished" for trial in draft.trials)
        how = "ended on Slurm" if from_slurm else "was cut short"
        workspace.events.say(f"{draft.claim.id}: recorded a run that {how}, with {finished} finished trials.")
    return recovered


def _seal(ledger: Ledger, draft: R, journal: Journal, history: History | None = None) -> R:
    from ara_cli.reports.record_page import record_files  # not needed before a trial has been launched

    workspace = ledger.workspace
    if history is None:
        ledger.refresh()
        history = ledger.history_for(draft.claim, draft.experiments if isinstance(draft, TrialRecord) else ())
    record = conclude(cast(Record, draft), history)
    if isinstance(record, TrialRecord):
        record.uncommitted = _uncommitted(workspace, record)
    partial = journal.sealed.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    for name, data in seal(record, record_files(record, history.including(record), workspace.events)).items():
        disk.write_whole(partial / name, data, durable=True)
    remember(workspace, record)
    partial.rename(journal.sealed)
    return cast(R, record)


def _uncommitted(workspace: Workspace, record: TrialRecord) -> list[str]:
    all_reads = [trial.reads for trial in record.trials]
    if isinstance(record, KeepRecord):
        all_reads += record.new_reads.values()
    comparer = Comparer(workspace, workspace.files())
    distinct = {repr(reads.sources): reads for reads in all_reads}
    return sorted({name for reads in distinct.values() for name in comparer.uncommitted(reads)})


def _waits_for_branch(workspace: Workspace, journal: Journal) -> bool:
    branch = awaited_branch(workspace, journal)
    if branch:
        name = f"{journal.path.parent.name}/{journal.path.name}"
        workspace.events.say_once(
            f"The record {name} is safe, and waits for its branch: git switch {branch} && ara commit"
        )
    return bool(branch)


def _commit_waiting(ledger: Ledger) -> dict[str, str]:
    """Commit each sealed record. Returns the commits by the record's id."""
    workspace, commits = ledger.workspace, {}
    sealed = [journal for journal in journals(workspace) if journal.sealed.exists()]
    ready = [journal for journal in sealed if not _waits_for_branch(workspace, journal)]
    for journal in ready:
        try:
            commits[journal.path.name] = _commit_record(ledger, journal)
        except (AraError, OSError) as error:
            name = f"{journal.path.parent.name}/{journal.path.name}"
            workspace.events.say_once(f"The record {name} is safe and counts, but is not committed: {error}")
        else:
            journal.discard()
    if len(commits) < len(ready):
        workspace.events.say_once(
            "Once that is put right, the next ara command that writes commits it, as does: ara commit"
        )
    return commits


def _commit_record(ledger: Ledger, journal: Journal) -> str:
    workspace = ledger.workspace
    operation = under_way(workspace)
    if operation:
        raise NotCommitted(f"{operation} is under way.")
    folder = workspace.evidence / journal.path.parent.name / journal.path.name
    record, _ = parse_record((journal.sealed / RECORD_FILE).read_bytes(), workspace.name(folder))
    if isinstance(record, TrialRecord) and not record.registered:
        _register_late(ledger, record)
    paths = [folder / name for name in Files().names(journal.sealed)]
    workspace.check_inside(paths[0])
    partial = folder.with_name(f".{folder.name}")
    try:
        for leftover in (partial, folder):
            shutil.rmtree(leftover, ignore_errors=True)
        shutil.copytree(journal.sealed, partial)
        partial.rename(folder)
        return commit(workspace, paths, _message(record))
    except (NotCommitted, OSError):
        shutil.rmtree(partial, ignore_errors=True)
        if not digests_at(workspace.top, paths)[1]:
            shutil.rmtree(folder, ignore_errors=True)
            with contextlib.suppress(OSError):
                folder.parent.rmdir()
        raise


def _register_late(ledger: Ledger, record: TrialRecord) -> None:
    """Git refused the claim's file when the run began. It goes in before the record, if it is still the same."""
    with contextlib.suppress(AraError):
        path = ledger.claims.path_of(record.claim.id)
        if ledger.claims.read(Files(), path) == record.claim:
            commit(ledger.workspace, [path], f"ara: register {record.claim.id}", exact=False)


def _message(record: Record) -> str:
    if not isinstance(record, RunRecord):
        return f"ara: {record.kind} {record.claim.id}"
    kind = "exploratory run" if record.exploratory else "run"
    return f"ara: {kind} {record.claim.id}: {record.verdict.status}"
