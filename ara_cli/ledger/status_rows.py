"""A claim's row of the status table, as plain data that can be cached."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_all_start_methods, get_context
from pathlib import Path
from threading import active_count
from typing import Any

from ara_cli.errors import AraError
from ara_cli.git.discovery import workspace_at
from ara_cli.judge.claim_status import SettingStatus
from ara_cli.ledger.ledger import Ledger, givens_of
from ara_cli.runner.machine import cores
from ara_cli.schema.record import RunRecord, TrialRecord
from ara_cli.store.workspace import Workspace

_CLAIMS_A_WORKER = 40  # fewer do not repay starting one


def read_rows(workspace: Workspace, paths: list[Path]) -> dict[str, dict[str, Any]]:
    """By file name: each claim's `row` and `problems`, and the `givens` and files (`seen`) that those rest on."""
    workers = min(cores(), len(paths) // _CLAIMS_A_WORKER)
    can_fork = "fork" in get_all_start_methods() and active_count() == 1
    if workers < 2 or not can_fork:
        return _read_some(workspace, paths)
    # Parsing is all of the time after a clone, so a large ledger is shared out among the cores.
    shares = [paths[start::workers] for start in range(workers)]
    with ProcessPoolExecutor(workers, get_context("fork")) as pool:
        parts = pool.map(_read_some, [workspace_at(workspace.root)] * workers, shares)
        return {name: found for part in parts for name, found in part.items()}


def orphan_verdicts(workspace: Workspace) -> dict[str, str | None]:
    """By the name of each folder that no claim owns, the verdict of its last run that counted."""
    verdicts = {}
    for name, (history, _) in Ledger(workspace).orphans().items():
        runs = [run for run in history.unretracted if isinstance(run, RunRecord) and not run.exploratory]
        verdicts[name] = runs[-1].verdict.status if runs else None
    return dict(verdicts)


def _read_some(workspace: Workspace, paths: list[Path]) -> dict[str, dict[str, Any]]:
    ledger = Ledger(workspace)
    return {path.name: _read(ledger, path) for path in paths}


def _read(ledger: Ledger, path: Path) -> dict[str, Any]:
    try:
        entry = ledger.entry_at(path)
    except AraError as error:
        return {"problems": [str(error)]}
    claim = entry.claim
    row = {
        "id": claim.id,
        "title": claim.heading,
        "settings": [_setting_row(setting) for setting in ledger.own_status(entry).settings],
        "aliases": claim.aliases,
        "depends_on": claim.depends_on,
        "imported_status": (claim.imported and claim.imported.status) or None,
        "waiting": entry.waiting,
        "running": entry.running,
    }
    records = [record for record in entry.history.records if isinstance(record, TrialRecord)]
    givens = givens_of(experiment for record in records for experiment in record.experiments)
    seen = entry.files.seen if entry.files.cacheable else None
    return {"row": row, "problems": entry.problems, "givens": sorted(givens), "seen": seen}


def _setting_row(setting: SettingStatus) -> dict[str, Any]:
    return {
        "name": setting.setting.name,
        "status": setting.status,
        "was": setting.was,
        "qualifiers": [[qualifier.kind.value, qualifier.subject] for qualifier in setting.qualifiers],
        "record": setting.run.id if setting.run else None,
    }
