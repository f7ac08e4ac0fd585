"""Checking the shared files in `evidence/` against the ledger. It uses no cache."""

from collections.abc import Mapping
from pathlib import Path

from ara_cli.filesystem.files import digest_bytes
from ara_cli.git import sparse
from ara_cli.git.command import digests_at, last_commit
from ara_cli.git.filters import lfs_target
from ara_cli.ledger.claim_cache import Answer
from ara_cli.ledger.ledger import Ledger
from ara_cli.reports import shared_files
from ara_cli.reports.render import render
from ara_cli.reports.shared_files import FIX, PAGE, TREE
from ara_cli.store.workspace import Workspace
from ara_cli.views.words import some


def check_pages(ledger: Ledger, drawings: Mapping[str, Answer]) -> tuple[list[str], list[str]]:
    """Findings: shared files that were edited or deleted, or hold a conflict. Remarks: those that are outdated.

    `drawings` are those of every claim, by the name of its file.
    """
    workspace = ledger.workspace
    index, tree = workspace.evidence / PAGE, workspace.evidence / TREE
    found = shared_files.shared_files(workspace) | _outside_the_checkout(workspace)
    was_reported = any(map(shared_files.is_ours, found.values())) or (workspace.in_git and last_commit(workspace, tree))
    if not was_reported:
        return [], []

    wanted = render(ledger, drawings).files
    missing = [path for path in wanted if path not in found]
    deleted = [path for path in (index, tree) if path not in found]
    if workspace.in_git:
        deleted += digests_at(workspace.top, missing)[1]
    findings, outdated = [], []
    for path, data in found.items():
        if shared_files.has_conflict(data):
            findings.append(f"{workspace.name(path)} holds a merge conflict.")
        elif lfs_target(data):  # the clone did not fetch it, so its pointer is all that there is to compare
            if lfs_target(data) != digest_bytes(wanted.get(path, b"")):
                outdated.append(path)
        elif data == wanted.get(path) or shared_files.is_intact(data):
            deleted += [linked for linked in _linked_files(path, data, index) if linked not in found]
            if data != wanted.get(path):
                outdated.append(path)
        elif path in wanted or shared_files.is_ours(data):
            findings.append(f"{workspace.name(path)} was edited by hand.")

    findings = [*(f"{workspace.name(path)} was deleted." for path in dict.fromkeys(deleted)), *findings]
    names = sorted(map(workspace.name, {*outdated, *missing}.difference(deleted)))
    remarks = [f"Outdated, or rendered by another version of ara: {some(names)}. {FIX}"] if names else []
    return [f"{finding} {FIX}" for finding in findings], remarks


def _outside_the_checkout(workspace: Workspace) -> dict[Path, bytes]:
    """The shared files that a sparse checkout leaves out, as git holds them."""

    def is_shared(path: Path) -> bool:
        if path.parent == workspace.evidence:
            return path.name in (PAGE, TREE)
        return path.parent.parent == workspace.evidence and (path.name == PAGE or bool(shared_files.is_plot(path.name)))

    return sparse.read_hidden(workspace, list(filter(is_shared, sparse.hidden_files(workspace, [workspace.evidence]))))


def _linked_files(path: Path, data: bytes, index: Path) -> list[Path]:
    """The shared files that a page leads to: a claim's plots, or from the index, the claims' pages."""
    facts = shared_files.facts_of(data) if path.name == PAGE else None
    if not facts:
        return []
    if path == index:
        return [path.parent / claim_id / PAGE for claim_id in facts.statuses]
    return [path.parent / name for name in facts.plots]
