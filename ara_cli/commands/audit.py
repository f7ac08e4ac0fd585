"""`ara audit`."""

from typing import Annotated, Any

import typer

from ara_cli.commands import common, launching
from ara_cli.errors import AraError


def audit(
    context: typer.Context,
    claim_id: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]", help="Without one: every claim that has the axis.", autocompletion=common.complete_id
        ),
    ] = None,
    ablate: Annotated[str | None, typer.Option(metavar="AXIS", help="Run each variant of this axis.")] = None,
    seeds: Annotated[str | None, typer.Option(metavar="7,8,9", help="Replicate on these seeds.")] = None,
    profile: common.Profile = None,
    data: common.Data = None,
    inputs: common.Inputs = None,
    reason: common.Reason = "",
    fresh: common.Fresh = False,
    snapshot: common.Snapshot = False,
    jobs: common.Jobs = None,
    device: common.DeviceOption = common.Device.auto,
    slurm: common.Slurm = False,
    partition: common.Partition = None,
    gpus: common.Gpus = None,
    cpus: common.Cpus = None,
    time: common.Time = None,
    memory: common.Memory = None,
    report: common.Report = False,
    json: common.Json = False,
) -> None:
    """Find what a claim depends on, or whether it holds on other seeds."""
    from ara_cli.engine.audit import audit_claim, claims_with
    from ara_cli.engine.publish import recover_runs
    from ara_cli.ledger.ledger import Ledger
    from ara_cli.schema.claim import SEEDS_AXIS
    from ara_cli.terminal import printing, verdict_text
    from ara_cli.views import json_forms

    if (ablate is None) == (seeds is None) or (seeds is not None and not claim_id):
        raise AraError("Say what to audit.\nWrite ara audit [ID] --ablate AXIS, or ara audit ID --seeds 7,8,9.")
    options = launching.options(context.params)
    workspace = common.workspace(claim_id)
    recovered = recover_runs(workspace)
    selected = [(claim_id or "", SEEDS_AXIS)] if ablate is None else claims_with(Ledger(workspace), ablate, claim_id)

    def work(each: str, axis: str) -> tuple[dict[str, Any], int]:
        result = audit_claim(workspace, each, axis, options, recovered)
        record = result.finding.record
        if not json:
            printing.heading(f"{record.claim.id}  {record.claim.title}".rstrip())
            verdict_text.print_audit(result.finding)
            verdict_text.print_saved(record, result.commit)
        return json_forms.audit(result.finding) | {"commit": result.commit, "launched": result.launched}, 0

    launching.go_through(workspace, selected, work, "audits" if json else None, report)
