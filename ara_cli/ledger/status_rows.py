"""A claim's row of the status table, as plain data that can be cached."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ara_cli.errors import AraError
from ara_cli.judge.claim_status import ClaimStatus, SettingStatus
from ara_cli.judge.history import History
from ara_cli.ledger.claim_cache import Answer
from ara_cli.ledger.gate_summary import deciding_gate
from ara_cli.ledger.ledger import Entry, Ledger, givens_of
from ara_cli.ledger.share_out import share_out
from ara_cli.schema.qualifiers import Kind
from ara_cli.schema.record import RunRecord, TrialRecord
from ara_cli.store.workspace import Workspace


def read_rows(ledger: Ledger, paths: list[Path]) -> list[Answer]:
    """`row_of` each of these claim files."""
    return for_each_claim(ledger, paths, lambda entry: row_of(entry, ledger.own_status(entry)))


def for_each_claim(ledger: Ledger, paths: list[Path], job: Callable[[Entry], Answer]) -> list[Answer]:
    """`answer_for` each of these claim files, on all the cores."""
    if paths:
        ledger.index.load()  # once, and not by every worker
    return share_out(partial(answer_for, ledger, job), paths)


def answer_for(ledger: Ledger, job: Callable[[Entry], Answer], path: Path) -> Answer:
    """`job` of the claim in a file. A file that cannot be read gives only its `problems`."""
    try:
        entry = ledger.entry_at(path)
    except AraError as error:
        return {"problems": [str(error)]}
    return job(entry)


def row_of(entry: Entry, status: ClaimStatus) -> Answer:
    """A claim's `row` and `problems`, and what those rest on: record `ids`, trials' `givens` and the files `seen`."""
    claim = entry.claim
    row = {
        "id": claim.id,
        "title": claim.heading,
        "settings": [_setting_row(setting) for setting in status.settings],
        "aliases": claim.aliases,
        "depends_on": claim.depends_on,
        "imported_status": (claim.imported and claim.imported.status) or None,
        "reported_status": (claim.reported and claim.reported.status) or None,
        "waiting": entry.waiting,
        "running": entry.running,
    }
    records = [record for record in entry.history.records if isinstance(record, TrialRecord)]
    givens = givens_of(experiment for record in records for experiment in record.experiments)
    return {
        "row": row,
        "problems": entry.problems,
        "ids": entry.history.ids,
        "givens": sorted(givens),
        "seen": entry.files.seen if entry.files.cacheable else None,
    }


def orphan_verdicts(workspace: Workspace) -> dict[str, str | None]:
    """By the name of each folder that no claim owns, its `last_verdict`."""
    return {name: last_verdict(history) for name, (history, _) in Ledger(workspace).orphans().items()}


def last_verdict(history: History) -> str | None:
    """The status that the last run that counted was given, if there is one."""
    runs = [run for run in history.unretracted if isinstance(run, RunRecord) and not run.exploratory]
    return runs[-1].verdict.status if runs else None


def _setting_row(setting: SettingStatus) -> dict[str, Any]:
    verdict = setting.judgement.verdict if setting.judgement else None
    gates = [gate for gate in verdict.gates if not gate.validity] if verdict else []
    deciding = deciding_gate(verdict) if verdict else None
    # What a claim rests on changes with other claims' files, so the table adds it.
    own = [qualifier for qualifier in setting.qualifiers if qualifier.kind != Kind.RESTS_ON]
    return {
        "name": setting.setting.name,
        "status": setting.status,
        "was": setting.was,
        "qualifiers": [[qualifier.kind.value, qualifier.subject] for qualifier in own],
        "record": setting.run.id if setting.run else None,
        "gates_passed": sum(gate.outcome == "pass" for gate in gates),
        "gates_judged": len(gates),
        "deciding_gate": vars(deciding) if deciding else None,
    }
