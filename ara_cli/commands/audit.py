"""`ara audit`."""

from typing import TYPE_CHECKING, Annotated

import typer

from ara_cli.commands import flags, launching
from ara_cli.commands.common import open_project
from ara_cli.commands.report import report_after

if TYPE_CHECKING:
    from ara_cli.api.audit_result import AuditResult


def audit(
    context: typer.Context,
    claim_id: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]", help="Without one: every claim that has the axis.", autocompletion=flags.complete_id
        ),
    ] = None,
    ablate: Annotated[str | None, typer.Option(metavar="AXIS", help="Run each variant of this axis.")] = None,
    seeds: Annotated[str | None, typer.Option(metavar="7,8,9", help="Replicate on these seeds.")] = None,
    profile: flags.Profile = None,
    data: flags.Data = None,
    inputs: flags.Inputs = None,
    reason: flags.Reason = "",
    fresh: flags.Fresh = False,
    snapshot: flags.Snapshot = False,
    jobs: flags.Jobs = None,
    device: flags.DeviceOption = flags.Device.auto,
    slurm: flags.Slurm = False,
    partition: flags.Partition = None,
    gpus: flags.Gpus = None,
    cpus: flags.Cpus = None,
    time: flags.Time = None,
    memory: flags.Memory = None,
    report: flags.Report = False,
    json: flags.Json = False,
) -> None:
    """Find what a claim depends on, or whether it holds on other seeds."""
    with launching.run_options(context.params) as options:
        project = open_project(claim_id)
        results = project.audit_each(claim_id, ablate, **options)
        exit_status = launching.go_through(results, lambda result: _show(result, json), "audits" if json else None)
    if report:
        report_after(project)
    raise typer.Exit(exit_status)


def _show(result: "AuditResult", json: bool) -> int:
    from ara_cli.terminal import printing, verdict_text

    if not json:
        printing.heading(f"{result.claim}  {result.judged.record.claim.title}".rstrip())
        verdict_text.print_audit(result.judged)
        verdict_text.print_saved(result.claim, result.record, result.commit)
    return 0
