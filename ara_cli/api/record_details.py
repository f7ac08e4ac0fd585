"""What `show_record` returns, and finding the records that `diff` compares."""

from dataclasses import dataclass, field
from typing import Any

from ara_cli.errors import AraError
from ara_cli.judge.history import History
from ara_cli.ledger.ledger import Ledger
from ara_cli.schema.json_fields import NOT_IN_JSON
from ara_cli.schema.record import AuditRecord, JudgedRecord, Record, RunRecord, TrialRecord
from ara_cli.schema.trial import Trial
from ara_cli.schema.verdict import GateResult
from ara_cli.views import words
from ara_cli.views.record_diff import Run


@dataclass
class RecordDetails:
    """One record. Its `status`, `qualifiers` and `gates` are those of its day; a note, keep or sweep has none."""

    record: str
    claim: str
    kind: str
    time: str
    summary: str
    retracted: bool
    setting: str | None
    status: str | None
    qualifiers: list[str]
    gates: list[GateResult]
    faults: list[str]
    params: dict[str, Any]
    trials: list[Trial]  # those that it launched
    content: dict[str, Any]  # all else that it holds
    stored: Record = field(repr=False, metadata=NOT_IN_JSON)
    history: History = field(repr=False, metadata=NOT_IN_JSON)

    @classmethod
    def of(cls, record: Record, history: History) -> "RecordDetails":
        verdict = record.verdict if isinstance(record, JudgedRecord) else None
        return cls(
            record=record.id,
            claim=record.claim.id,
            kind=record.kind,
            time=f"{record.time:%Y-%m-%dT%H:%M:%SZ}",
            summary=words.event(record, history),
            retracted=record.id in history.retractions,
            setting=record.setting.name if isinstance(record, TrialRecord) else None,
            status=verdict.status if verdict else None,
            qualifiers=verdict.qualifiers if verdict else [],
            gates=verdict.gates if verdict else [],
            faults=verdict.faults if verdict else [],
            params=record.experiment.params if isinstance(record, TrialRecord) else {},
            trials=record.trials if isinstance(record, TrialRecord) else [],
            content={key: value for key, value in record.plain().items() if key not in ("trials", "verdict")},
            stored=record,
            history=history,
        )


def runs_to_compare(ledger: Ledger, first: str, second: str | None) -> tuple[Run, Run]:
    """Two records by name, where a claim stands for its last run; or one claim's last two runs on a setting."""
    if second is not None:
        return _named_run(ledger, first), _named_run(ledger, second)
    if ledger.names_a_record(first):
        raise AraError(
            "One record gives nothing to compare.", "Write ara diff A B, or ara diff ID for its last two runs."
        )
    before, after = _last_runs(ledger, first, 2)
    return before, after


def _named_run(ledger: Ledger, name: str) -> Run:
    if not ledger.names_a_record(name):
        return _last_runs(ledger, name, 1)[0]
    entry, record = ledger.record(name)
    if not isinstance(record, RunRecord | AuditRecord):
        raise AraError(f"{record.id} is a {record.kind}, which has no verdict to compare.", "Name a run or an audit.")
    return Run(record, entry.history)


def _last_runs(ledger: Ledger, claim: str, count: int) -> list[Run]:
    entry = ledger.entry(claim)
    runs = [record for record in entry.history.records if isinstance(record, RunRecord)]
    runs = [run for run in runs if run.setting.key == runs[-1].setting.key]
    if len(runs) < count:
        has = f"only one run on {runs[-1].setting.name}" if runs else "no run"
        raise AraError(
            f"{entry.claim.id} has {has}, so there is nothing to compare.", f"Run it: ara run {entry.claim.id}"
        )
    return [Run(run, entry.history) for run in runs[-count:]]
