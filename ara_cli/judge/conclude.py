"""Filling in what a record derives from its trials and from the records before it."""

from typing import TypeVar, cast

from ara_cli.judge.audit import assess
from ara_cli.judge.claim_status import labels
from ara_cli.judge.history import History
from ara_cli.schema.record import AuditRecord, Record, RunRecord

R = TypeVar("R", bound=Record)


def conclude(draft: R, history: History) -> R:
    """The record with its earlier ids and its verdicts. `ara verify` calls this again, and compares."""
    record = draft.model_copy(update={"earlier": [each for each in history.ids if each != draft.id]})
    if isinstance(record, RunRecord | AuditRecord):
        _judge(record, history.including(record))
    return cast(R, record)


def _judge(record: RunRecord | AuditRecord, history: History) -> None:
    judgement = history.judge_run(record)
    qualifiers = labels(record.claim, record.setting, judgement)
    record.verdict = judgement.verdict.model_copy(update={"qualifiers": qualifiers})
    if isinstance(record, AuditRecord):
        finding = assess(record, history)
        record.variants = [v.model_copy(update={"verdict": finding.variants[v.name].verdict}) for v in record.variants]
        record.finding = finding.sentence
