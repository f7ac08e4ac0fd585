"""What `show` returns for a claim."""

from dataclasses import dataclass, field
from typing import Any

from ara_cli.api.audit_result import AuditResult
from ara_cli.api.judged import Judged, judged_fields
from ara_cli.engine.local_files import StageOutput
from ara_cli.judge.claim_status import ClaimStatus, SettingStatus
from ara_cli.schema import qualifiers
from ara_cli.schema.json_fields import NOT_IN_JSON
from ara_cli.schema.reads import shown_name
from ara_cli.views import words


@dataclass
class SettingDetails(Judged):
    """One setting of a claim. Its `status` can also be open or stale."""

    name: str
    was: str | None  # the verdict beside `stale`
    qualifiers: list[str]
    warnings: list[str]
    record: str | None
    changes: list[str]  # what made it stale
    findings: list[str]
    sources: list[str]
    packages: dict[str, str]
    selected: dict[str, dict[str, Any]]
    audits: list[AuditResult]

    @classmethod
    def of(cls, row: SettingStatus) -> "SettingDetails":
        return cls(
            status=row.status,
            name=row.setting.name,
            was=row.was,
            qualifiers=qualifiers.texts(row.qualifiers),
            warnings=[qualifier.text for qualifier in row.qualifiers if qualifier.is_warning],
            record=row.run.id if row.run else None,
            changes=[change.sentence for change in row.changes],
            findings=row.notes + [finding.sentence for finding in row.findings],
            sources=[shown_name(name) for name in sorted(row.reads.sources)],
            packages=row.reads.packages,
            selected=row.judged.experiment.selected if row.judged else {},
            audits=[AuditResult.of(finding) for finding in row.findings],
            **judged_fields(row.judgement),
        )


@dataclass
class HistoryEntry:
    """One record of a claim, in a line."""

    record: str
    kind: str
    retracted: bool
    summary: str


@dataclass
class ClaimDetails(SettingDetails):
    """A claim. The fields that it shares with a setting are those of its main setting."""

    id: str
    claim: dict[str, Any]  # as its file has it
    settings: list[SettingDetails]
    history: list[HistoryEntry]
    waiting: list[str]  # records that are not committed yet
    local_files: list[str]  # from the working directory
    stages: list[StageOutput]
    problems: list[str]  # records that cannot be read
    deleted: list[str]
    judged: ClaimStatus = field(repr=False, metadata=NOT_IN_JSON)


def history_of(status: ClaimStatus) -> list[HistoryEntry]:
    history = status.history
    return [
        HistoryEntry(record.id, record.kind, record.id in history.retractions, words.event(record, history))
        for record in history.records
    ]
