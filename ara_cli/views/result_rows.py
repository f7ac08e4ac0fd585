"""The numbers in a claim's trials, one to a row: `ara results`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ara_cli.errors import AraError, suggest
from ara_cli.filesystem.files import Files
from ara_cli.judge.claim_status import ClaimStatus
from ara_cli.judge.metrics import is_number
from ara_cli.ledger.ledger import Ledger
from ara_cli.ledger.status import any_starts_with
from ara_cli.schema.record import TrialRecord
from ara_cli.schema.trial import Trial
from ara_cli.views import words


@dataclass
class ResultRow:
    """One number of one trial."""

    claim: str
    setting: str
    arm: str | None
    seed: int
    metric: str  # such as `val.loss` or `by_depth[2]`
    value: float
    record: str  # the one that launched the trial


@dataclass
class AnyResultRow(ResultRow):
    """One number of a trial that may or may not count."""

    counted: bool


def result_rows(ledger: Ledger, prefix: str, *, uncounted_too: bool) -> list[ResultRow]:
    """The rows of the claims whose id or alias starts with `prefix`. It says which verdicts are stale.

    A claim or record that cannot be read is an error, since a table with rows missing would look whole.
    """
    entries = []
    for path in ledger.claims.paths:
        if any_starts_with([path.stem], prefix) or any_starts_with(_aliases(ledger, path), prefix):
            entries.append(ledger.entry_at(path))
    if prefix and not entries:
        known = (path.stem for path in ledger.claims.paths)
        raise AraError(f"No claim starts with {prefix}.", suggest(prefix, known, "Claims here"))
    rows: list[ResultRow] = []
    stale = []
    for entry in sorted(entries, key=lambda entry: entry.claim.id.casefold()):
        if entry.problems:
            raise AraError(entry.problems[0])
        status = ledger.own_status(entry)
        rows += _all_rows(status) if uncounted_too else _counted_rows(status)
        stale += [words.on_setting(entry.claim.id, row.setting) for row in status.settings if row.changes]
    if stale:
        ledger.workspace.events.say(f"Stale, so these are the numbers of the last run: {words.some(stale)}.")
    return rows


def _aliases(ledger: Ledger, path: Path) -> list[str]:
    try:
        return ledger.claims.read(Files(), path).aliases
    except AraError:  # it was not asked for by its id
        return []


def _counted_rows(status: ClaimStatus) -> list[ResultRow]:
    """The numbers of the valid trials that each setting's verdict rests on; for a stale one, its last verdict."""
    return [row for setting, trial in _counted_trials(status) for row in _rows(status.claim.id, setting, trial)]


def _all_rows(status: ClaimStatus) -> list[AnyResultRow]:
    """`_counted_rows`, and then the numbers of every other trial in the claim's records."""
    counted = _counted_trials(status)
    rows = [AnyResultRow(**vars(row), counted=True) for row in _counted_rows(status)]
    # A carried trial is a copy with another number, and shares its original's metrics.
    listed = {id(trial.metrics) for _, trial in counted}
    names = {row.setting.key: row.setting.name for row in status.settings}
    for record in status.history.records:
        if not isinstance(record, TrialRecord):
            continue
        setting = names.get(record.setting.key, record.setting.name)
        for trial in record.trials:
            if id(trial.metrics) not in listed:
                where = f"{setting} ({trial.variant})" if trial.variant else setting
                rows += [AnyResultRow(**vars(row), counted=False) for row in _rows(status.claim.id, where, trial)]
    return rows


def numbers_in(value: Any, name: str = "") -> Iterator[tuple[str, float]]:
    """Every number in some metrics, with its name. Text, true and false are no numbers."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from numbers_in(member, f"{name}.{key}" if name else str(key))
    elif isinstance(value, list):
        for index, member in enumerate(value):
            yield from numbers_in(member, f"{name}[{index}]")
    elif is_number(value):
        yield name, value


def _counted_trials(status: ClaimStatus) -> list[tuple[str, Trial]]:
    found = []
    for row in status.settings:
        # An arm with fewer trials than another lends its last to several samples.
        samples = row.judgement.valid if row.judgement else []
        trials = {(trial.arm, trial.id): trial for sample in samples for trial in sample.trials}
        found += [(row.setting.name, trial) for trial in trials.values()]
    return found


def _rows(claim_id: str, setting: str, trial: Trial) -> list[ResultRow]:
    return [
        ResultRow(claim_id, setting, trial.arm, trial.seed, metric, value, trial.record)
        for metric, value in numbers_in(trial.metrics)
    ]
