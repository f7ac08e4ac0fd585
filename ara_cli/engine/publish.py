"""The one way a record enters the ledger: sealed in the git directory first, then committed when git can take it."""

import contextlib
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from ara_cli import messages
from ara_cli.errors import AraError, Failure
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files
from ara_cli.git.command import digests_at, last_commit
from ara_cli.git.commit import NotCommitted, commit, under_way, writing
from ara_cli.judge.conclude import conclude
from ara_cli.ledger.ledger import Entry, Ledger
from ara_cli.reports.record_page import record_files
from ara_cli.runner.job import FULL
from ara_cli.runner.journal import Journal, journals
from ara_cli.schema.record import AuditRecord, LaunchRecord, Record, RunRecord
from ara_cli.store.claims import read_claim
from ara_cli.store.records import read_record, seal
from ara_cli.store.workspace import Workspace

R = TypeVar("R", bound=Record)


@dataclass
class Published(Generic[R]):
    record: R
    commit: str | None  # None while it waits
    from_slurm: bool = False


def publish(workspace: Workspace, draft: R, journal: Journal | None = None) -> Published[R]:
    """Judge, seal and commit a record, after any that were left waiting."""
    journal = journal or Journal(workspace, workspace.pending / draft.claim.id / draft.id)
    with writing(workspace):
        _seal_abandoned(workspace)
        record = _seal(workspace, draft, journal)
        commits = _commit_waiting(workspace)
    if (workspace.evidence / "README.md").exists():
        messages.say_once("The shared pages in evidence/ are now out of date: ara report")
    return Published(record, commits.get(record.id))


def recover_runs(workspace: Workspace) -> list[Published[RunRecord | AuditRecord]]:
    """Record the runs that died, and commit what waits. Returns the records of those runs."""
    if not Files().names(workspace.pending):
        return []
    for journal in journals(workspace):
        journal.wait_for_supervisors()
    with writing(workspace):
        try:
            recovered = _seal_abandoned(workspace)
        except OSError as error:
            if error.errno not in FULL:
                raise
            recovered = []  # `ara clean` has to get past this
            messages.say("The disk is full, so a run that was cut short is not recorded yet. Its trials are safe.")
        commits = _commit_waiting(workspace)
    return [Published(record, commits.get(record.id), from_slurm) for record, from_slurm in recovered]


def register(workspace: Workspace, entry: Entry) -> str | None:
    """The commit that holds the claim as it is, made now if there is none. None if git cannot take it."""
    with writing(workspace):
        if read_claim(Files(), entry.path) != entry.claim:
            raise Failure(f"{workspace.name(entry.path)} was edited just now.\nRun the command again.")
        if not commit_claim(workspace, entry.path, f"ara: register {entry.claim.id}"):
            return None
    # Asking git means walking history, which grows with every other claim's records.
    earlier = next((r for r in reversed(entry.history.records) if isinstance(r, LaunchRecord)), None)
    return (earlier and earlier.claim == entry.claim and earlier.registered) or last_commit(workspace, entry.path)


def commit_claim(workspace: Workspace, path: Path, message: str) -> str | None:
    """Commit a claim file, inside `writing`. A refusal is told and is no error: the next run tries again."""
    try:
        return commit(workspace, [path], message, exact=False)
    except NotCommitted as error:
        messages.say(f"{workspace.name(path)} is not committed yet: {error}")
        return None


def _seal_abandoned(workspace: Workspace) -> list[tuple[RunRecord | AuditRecord, bool]]:
    """Returns each record, and whether its trials ran on Slurm."""
    recovered = []
    for journal in journals(workspace):
        if journal.sealed.exists() or journal.alive():
            continue
        draft, from_slurm = journal.recover(), bool(journal.submission)
        journal.tidy()
        if draft:
            recovered.append((_seal(workspace, draft, journal), from_slurm))
            done = sum(trial.ending == "finished" for trial in draft.trials)
            how = "ended on Slurm" if from_slurm else "was cut short"
            messages.say(f"{draft.claim.id}: recorded a run that {how}, with {done} finished trials.")
        else:
            journal.discard()
    return recovered


def _seal(workspace: Workspace, draft: R, journal: Journal) -> R:
    history = Ledger(workspace).sealed_history(draft.claim)
    record = conclude(draft, history)
    partial = journal.sealed.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    for name, data in seal(record, record_files(record, history.including(record))).items():
        disk.write_whole(partial / name, data, durable=True)
    partial.rename(journal.sealed)
    return record


def _commit_waiting(workspace: Workspace) -> dict[str, str]:
    commits = {}
    waiting = [journal for journal in journals(workspace) if journal.sealed.exists()]
    for journal in waiting:
        try:
            commits[journal.path.name] = _commit_record(workspace, journal)
        except (AraError, OSError) as error:
            name = f"{journal.path.parent.name}/{journal.path.name}"
            messages.say_once(f"The record {name} is safe and counts, but is not committed: {error}")
        else:
            journal.discard()
    if len(commits) < len(waiting):
        messages.say_once("Once that is put right, the next ara command that writes commits it, as does: ara commit")
    return commits


def _commit_record(workspace: Workspace, journal: Journal) -> str:
    if operation := under_way(workspace):
        raise NotCommitted(f"{operation} is under way.")
    folder = workspace.evidence / journal.path.parent.name / journal.path.name
    record = read_record(Files(), journal.sealed, workspace.name(folder), folder.name)
    if isinstance(record, LaunchRecord) and not record.registered:
        with contextlib.suppress(AraError):
            entry = Ledger(workspace).entry(record.claim.id)
            if entry.claim == record.claim:
                commit(workspace, [entry.path], f"ara: register {record.claim.id}", exact=False)
    paths = [folder / name for name in Files().names(journal.sealed)]
    workspace.check_inside(paths[0])
    outcome = f": {record.verdict.status}" if isinstance(record, RunRecord) else ""
    kind = f"exploratory {record.kind}" if isinstance(record, RunRecord) and record.exploratory else record.kind
    partial = folder.with_name(f".{folder.name}")
    try:
        for each in (partial, folder):
            shutil.rmtree(each, ignore_errors=True)
        shutil.copytree(journal.sealed, partial)
        partial.rename(folder)
        return commit(workspace, paths, f"ara: {kind} {record.claim.id}{outcome}")
    except (NotCommitted, OSError):
        shutil.rmtree(partial, ignore_errors=True)
        if not digests_at(workspace.top, paths)[1]:
            shutil.rmtree(folder, ignore_errors=True)
            with contextlib.suppress(OSError):
                folder.parent.rmdir()
        raise
