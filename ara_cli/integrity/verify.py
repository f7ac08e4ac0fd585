"""`ara verify`: is the ledger what ara wrote? It runs none of the project's code, and trusts no cache."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ara_cli.git.branches import is_shallow
from ara_cli.git.history import contents_of, record_versions
from ara_cli.integrity.pages import check_pages
from ara_cli.integrity.stored_records import Checked, StoredRecords
from ara_cli.ledger.claim_cache import Answer
from ara_cli.ledger.ledger import Ledger
from ara_cli.ledger.share_out import share_out
from ara_cli.ledger.status import Table
from ara_cli.ledger.status_rows import answer_for
from ara_cli.reports.claim_drawing import draw_claim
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
    ledger = Ledger(workspace, cached=False)
    stored = StoredRecords(ledger)
    checked, drawings = _go_through_claims(ledger, stored)
    table = Table(drawings)

    findings = [finding for record in checked.values() for finding in record.findings] + table.problems()
    deleted = {other: sentence for record in checked.values() for other, sentence in record.deleted.items()}
    remarks = [f"The record {name} waits for its commit: ara commit" for name in stored.waiting()]
    remarks += [f"evidence/{name} belongs to no claim." for name in ledger.orphans()]
    remarks += _unknown_dependencies(table)
    if workspace.in_git:
        findings += _check_against_git(workspace, checked, deleted)
        if is_shallow(workspace):
            remarks.append("This clone is shallow, so a deleted record may not show: git fetch --unshallow")
    page_findings, page_remarks = check_pages(ledger, drawings)
    findings = list(dict.fromkeys([*findings, *deleted.values(), *page_findings]))
    return Verification(not findings, len(checked), findings, remarks + page_remarks)


def _go_through_claims(ledger: Ledger, stored: StoredRecords) -> tuple[dict[str, Checked], dict[str, Answer]]:
    """Every record checked, by its id; and every claim drawn, by the name of its file."""

    def check_and_draw(path: Path) -> tuple[dict[str, Checked], Answer]:
        """One job for both, so that a record is parsed once and stays in its worker."""
        own = {record_id: stored.check(record_id) for record_id in stored.ids_under(path.stem)}
        return own, answer_for(ledger, partial(draw_claim, ledger), path)

    checked: dict[str, Checked] = {}
    drawings: dict[str, Answer] = {}
    paths = ledger.claims.paths
    ledger.index.load()  # once, and not by every worker
    for path, (own, drawing) in zip(paths, share_out(check_and_draw, paths), strict=True):
        checked |= own
        drawings[path.name] = drawing
    others = [record_id for record_id in stored.folders if record_id not in checked]  # under an alias, or orphaned
    checked |= zip(others, share_out(stored.check, others), strict=True)
    return checked, drawings


def _unknown_dependencies(table: Table) -> Iterator[str]:
    for claim_id, row in table.by_id.items():
        for name in row["depends_on"]:
            if not table.names.id_of(name):
                yield f"{claim_id} depends on {name}, which is no claim here."


def _check_against_git(workspace: Workspace, checked: dict[str, Checked], deleted: dict[str, str]) -> list[str]:
    """Findings on records that were sealed anew after an edit. Those that git once held are added to `deleted`."""
    rewritten = {}  # the first version of each record whose file now has other bytes
    for record_id, (first, *_) in record_versions(workspace).items():
        if record_id not in checked:
            name = f"evidence/{first.folder}/{record_id}"
            deleted[record_id] = f"{name} was deleted. Restore it: git checkout {first.commit[:12]} -- {name}"
        elif checked[record_id].seal is not None and first.blob not in checked[record_id].blob_ids:
            rewritten[record_id] = first
    findings = []
    contents = contents_of(workspace, list(rewritten.values()))
    for (record_id, first), committed in zip(rewritten.items(), contents, strict=True):
        if committed and str(checked[record_id].seal).encode() not in committed:
            name = f"evidence/{first.folder}/{record_id}"
            findings.append(f"{name} is not the record that {first.commit[:12]} committed.")
    return findings
