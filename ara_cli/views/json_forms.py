"""What `--json` prints."""

from collections.abc import Sequence
from typing import Any

from ara_cli.judge.audit import Finding
from ara_cli.judge.claim_status import ClaimStatus
from ara_cli.judge.verdict import Judgement
from ara_cli.schema.record import Record, RunRecord
from ara_cli.views import words


def saved(record: Record, commit: str | None) -> dict[str, Any]:
    return {"claim": record.claim.id, "record": record.id, "commit": commit}


def judged(judgement: Judgement) -> dict[str, Any]:
    """A verdict, with one trial for each seed: its last valid one, with the arms' metrics under their names."""
    metrics = {sample.seed: sample for sample in judgement.latest}
    return {
        "status": judgement.verdict.status,
        "gates": [gate.model_dump() for gate in judgement.verdict.gates],
        "faults": judgement.verdict.faults,
        "trials": [
            {
                "seed": seed,
                "metrics": metrics[seed].metrics if seed in metrics else {},
                "valid": seed in metrics and not metrics[seed].faults,
            }
            for seed in judgement.samples
        ],
    }


def run(
    record: RunRecord, commit: str | None, launched: int, judgement: Judgement, qualifiers: Sequence[str]
) -> dict[str, Any]:
    extra = {
        "setting": record.setting.name,
        "counted": not record.exploratory,
        "launched": launched,
        "qualifiers": qualifiers,
    }
    return saved(record, commit) | extra | judged(judgement)


def audit(finding: Finding) -> dict[str, Any]:
    return {
        "claim": finding.record.claim.id,
        "record": finding.record.id,
        "axis": finding.record.axis,
        "finding": finding.sentence,
        "qualifier": finding.qualifier,
        "baseline": judged(finding.baseline),
        "variants": [{"name": name} | judged(judgement) for name, judgement in finding.variants.items()],
    }


def claim(claim_status: ClaimStatus) -> dict[str, Any]:
    settings = [
        (judged(row.judgement) if row.judgement else {"gates": [], "trials": []})
        | {
            "name": row.setting.name,
            "status": row.status,
            "was": row.was,
            "qualifiers": row.qualifiers,
            "record": row.run and row.run.id,
            "changes": row.changes,
            "findings": row.notes + [finding.sentence for finding in row.findings],
            "sources": [name.removeprefix("@") for name in row.run.experiment.sources] if row.run else [],
            "audits": [audit(finding) for finding in row.findings],
        }
        for row in claim_status.settings
    ]
    history = claim_status.history
    events = [
        {"record": r.id, "kind": r.kind, "retracted": r.id in history.retractions, "summary": words.event(r, history)}
        for r in history.records
    ]
    main = {key: value for key, value in settings[0].items() if key != "name"}
    return {
        "id": claim_status.claim.id,
        **main,
        "claim": claim_status.claim.plain(),
        "settings": settings,
        "history": events,
    }
