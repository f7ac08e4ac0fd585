"""What `run` and `record` return."""

from dataclasses import dataclass, field
from typing import Any

from ara_cli.api.judged import Judged, judged_fields
from ara_cli.engine.run import RunOutcome
from ara_cli.schema import qualifiers
from ara_cli.schema.json_fields import NOT_IN_JSON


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
            **judged_fields(outcome.judgement),
        )
