"""Runs under way, and records that wait for their commit."""

import json
from typing import Any

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import load_cache
from ara_cli.git.branches import branch_exists, current_branch, under_way
from ara_cli.runner.journal import Journal
from ara_cli.schema.record import KINDS, Machine, TrialRecord
from ara_cli.store.workspace import Workspace

_BRANCH = "branch.json"


def pack_draft(draft: TrialRecord, code: str = "") -> bytes:
    """A record without its trials, for its journal. `code` tells a run on Slurm from one of edited code."""
    return json.dumps({"record": draft.plain(), "code": code}).encode()


def draft_of(journal: Journal) -> TrialRecord:
    """The record that a journal's run is to become. Raises `FileNotFoundError` once it has been committed."""
    content = _unpacked(journal)["record"]
    draft = KINDS[content["kind"]].model_validate(content)
    assert isinstance(draft, TrialRecord)
    return draft


def code_of(journal: Journal) -> str:
    return str(_unpacked(journal)["code"])


def with_trials(journal: Journal) -> TrialRecord | None:
    """The draft with the trials so far; None if nothing happened that is worth a record."""
    trials = journal.trials()
    if trials is None:
        return None
    draft = draft_of(journal)
    draft.trials = trials
    if draft.machine:
        draft.machine = Machine(threads=draft.machine.threads, **journal.machine()) if trials else None
    return draft


def note_branch(journal: Journal, branch: str | None) -> None:
    """Keep a record for the branch that it was begun on."""
    disk.write_whole(journal.path / _BRANCH, json.dumps({"branch": branch}).encode())


def awaited_branch(workspace: Workspace, journal: Journal) -> str | None:
    """The branch that a record belongs to, if that has been left meanwhile and is still there."""
    branch: str | None = load_cache(journal.path / _BRANCH).get("branch")
    if not branch or branch == current_branch(workspace):
        return None
    # A rebase detaches HEAD without leaving the branch.
    return None if under_way(workspace) or not branch_exists(workspace, branch) else branch


def is_of_an_earlier_release(journal: Journal) -> bool:
    """Whether ara 0.1 began this run and did not record it. Only that release can read its trials."""
    return (journal.path / "draft.json").exists() and not journal.sealed.exists()


def _unpacked(journal: Journal) -> dict[str, Any]:
    return dict(json.loads(journal.draft_bytes))
