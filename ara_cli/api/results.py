"""What `run`, `audit` and `show` return. The fields are those of the JSON."""

from dataclasses import dataclass, field
from typing import Any, TypedDict

from ara_cli.engine.audit import AuditOutcome
from ara_cli.engine.local_files import StageOutput
from ara_cli.engine.publish import Published
from ara_cli.engine.run import RunOutcome
from ara_cli.judge.audit import Finding
from ara_cli.judge.claim_status import ClaimStatus, SettingStatus
from ara_cli.judge.verdict import Judgement
from ara_cli.ledger.status import NOT_IN_JSON
from ara_cli.schema import qualifiers
from ara_cli.schema.reads import shown_name
from ara_cli.schema.record import KeepRecord, Record
from ara_cli.schema.verdict import GateResult
from ara_cli.views import words


@dataclass
class SeedTrial:
    """One seed's last valid result, with the arms' metrics under their names."""

    seed: int
    metrics: dict[str, Any]
    valid: bool


@dataclass
class Judged:
    """Gates, with the trials that they were judged on."""

    status: str
    gates: list[GateResult]
    faults: list[str]  # why seeds have no valid trial
    trials: list[SeedTrial]


class _JudgedFields(TypedDict):
    gates: list[GateResult]
    faults: list[str]
    trials: list[SeedTrial]


def _judged(judgement: Judgement | None) -> _JudgedFields:
    if judgement is None:
        return _JudgedFields(gates=[], faults=[], trials=[])
    latest = {sample.seed: sample for sample in judgement.latest}
    trials = [
        SeedTrial(seed, latest[seed].metrics, not latest[seed].faults) if seed in latest else SeedTrial(seed, {}, False)
        for seed in judgement.samples
    ]
    return _JudgedFields(gates=judgement.verdict.gates, faults=judgement.verdict.faults, trials=trials)


@dataclass
class RunResult(Judged):
    """A run. Its `status` is supported, refuted, inconclusive or invalid."""

    claim: str
    record: str
    commit: str | None  # None while the record waits for git
    setting: str
    counted: bool  # False for an exploratory run
    launched: int  # stages and tuning trials too
    qualifiers: list[str]  # warnings first
    warnings: list[str]
    selected: dict[str, dict[str, Any]]  # by arm, the point that a sweep chose
    outcome: RunOutcome = field(repr=False, metadata=NOT_IN_JSON)

    @classmethod
    def of(cls, outcome: RunOutcome) -> "RunResult":
        record = outcome.record
        return cls(
            status=record.verdict.status,
            claim=record.claim.id,
            record=record.id,
            commit=outcome.commit,
            setting=record.setting.name,
            counted=not record.exploratory,
            launched=outcome.launched,
            qualifiers=qualifiers.texts(outcome.qualifiers),
            warnings=[qualifier.text for qualifier in outcome.qualifiers if qualifier.is_warning],
            selected=record.experiment.selected,
            outcome=outcome,
            **_judged(outcome.judgement),
        )


@dataclass
class VariantResult(Judged):
    """One ablation, or one set of other seeds."""

    name: str


@dataclass
class AuditResult:
    """An audit. Its `finding` is a sentence on what the claim depends on."""

    claim: str
    record: str
    axis: str
    finding: str
    qualifier: str | None
    baseline: Judged
    variants: list[VariantResult]
    judged: Finding = field(repr=False, metadata=NOT_IN_JSON)
    commit: str | None = None
    launched: int = 0

    @classmethod
    def of(cls, outcome: AuditOutcome) -> "AuditResult":
        finding = outcome.finding
        return cls(
            claim=finding.record.claim.id,
            record=finding.record.id,
            axis=finding.record.axis,
            finding=finding.sentence,
            qualifier=finding.qualifier.text if finding.qualifier else None,
            baseline=Judged(finding.baseline.verdict.status, **_judged(finding.baseline)),
            variants=[
                VariantResult(status=judgement.verdict.status, name=name, **_judged(judgement))
                for name, judgement in finding.variants.items()
            ],
            judged=finding,
            commit=outcome.commit,
            launched=outcome.launched,
        )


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
            audits=[AuditResult.of(AuditOutcome(finding, None, 0)) for finding in row.findings],
            **_judged(row.judgement),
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


@dataclass
class Saved:
    """A note, retraction or keep that was added to the ledger."""

    claim: str
    record: str
    commit: str | None
    differences: list[str]  # what `keep(check=True)` found. With any, nothing was carried.

    @classmethod
    def of(cls, published: Published[Any]) -> "Saved":
        record: Record = published.record
        differences = record.differences if isinstance(record, KeepRecord) else []
        return cls(record.claim.id, record.id, published.commit, differences)
