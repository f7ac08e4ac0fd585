"""`ara audit`."""

from typing import Annotated

import typer

from ara_cli import messages
from ara_cli.commands import common
from ara_cli.commands.run import worst
from ara_cli.errors import AraError, Interrupted


def audit(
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
    from ara_cli.actions.audit import audit_claim, claims_with
    from ara_cli.actions.ledger import Ledger
    from ara_cli.actions.options import Options
    from ara_cli.actions.publish import settle
    from ara_cli.schema.claim import SEEDS_AXIS
    from ara_cli.store.project import Project
    from ara_cli.views import json_forms, terminal, verdict_text

    if (ablate is None) == (seeds is None) or (seeds is not None and not claim_id):
        raise AraError("Say what to audit.\nWrite ara audit [ID] --ablate AXIS, or ara audit ID --seeds 7,8,9.")
    options = Options(
        profile=profile,
        inputs=common.given_inputs(data, inputs),
        seeds=common.seed_list(seeds),
        reason=reason,
        ask=common.ask_reason,
        fresh=fresh,
        snapshot=snapshot,
        jobs=jobs,
        device=device.value,
        slurm=common.slurm_settings(slurm, partition=partition, gpus=gpus, cpus=cpus, time=time, memory=memory),
    )
    project = Project.find(claim_id)
    recovered = settle(project)
    selected = [(claim_id or "", SEEDS_AXIS)] if ablate is None else claims_with(Ledger(project), ablate, claim_id)
    forms, statuses = [], []
    for each, axis in selected:
        try:
            result = audit_claim(project, each, axis, options, recovered)
        except AraError as error:
            if len(selected) == 1 or isinstance(error, Interrupted):
                raise
            messages.say(str(error))
            statuses.append(error.exit_status)
            continue
        record = result.finding.record
        forms.append(json_forms.audit(result.finding) | {"commit": result.commit, "launched": result.launched})
        if not json:
            terminal.heading(f"{record.claim.id}  {record.claim.title}".rstrip())
            verdict_text.print_audit(result.finding)
            verdict_text.print_saved(record, result.commit)
    if json:
        common.print_json({"audits": forms})
    if report:
        from ara_cli.commands.report import report_after

        report_after(project)
    raise typer.Exit(worst(statuses))
