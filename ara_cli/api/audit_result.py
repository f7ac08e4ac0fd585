"""What `audit` returns."""

from dataclasses import dataclass, field

from ara_cli.api.judged import Judged, judged_fields
from ara_cli.judge.audit import Finding
from ara_cli.schema.json_fields import NOT_IN_JSON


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
    def of(cls, finding: Finding, commit: str | None = None, launched: int = 0) -> "AuditResult":
        return cls(
            claim=finding.record.claim.id,
            record=finding.record.id,
            axis=finding.record.axis,
            finding=finding.sentence,
            qualifier=finding.qualifier.text if finding.qualifier else None,
            baseline=Judged(finding.baseline.verdict.status, **judged_fields(finding.baseline)),
            variants=[
                VariantResult(status=judgement.verdict.status, name=name, **judged_fields(judgement))
                for name, judgement in finding.variants.items()
            ],
            judged=finding,
            commit=commit,
            launched=launched,
        )
