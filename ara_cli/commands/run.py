"""`ara run`."""

from typing import Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.everyday import run as everyday


def run(
    context: typer.Context,
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID…", autocompletion=flags.complete_id)] = None,
    stale: Annotated[bool, typer.Option("--stale", help="All that is stale or open, dependencies first.")] = False,
    profile: flags.Profile = None,
    data: flags.Data = None,
    inputs: flags.Inputs = None,
    set_: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a param. Not counted.")
    ] = None,
    seeds: Annotated[str | None, typer.Option(metavar="7,8,9", help="Use other seeds. Not counted.")] = None,
    more: Annotated[bool, typer.Option("--more", help="Double the seeds. The new ones count for good.")] = False,
    until: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Double them while a gate is undecided, up to N seeds.")
    ] = None,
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
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be launched, and why.")] = False,
    report: flags.Report = False,
    json: flags.Json = False,
) -> None:
    """Launch a claim's missing trials, judge its gates and commit the record.

    Exit status: 0 supported, 3 refuted, 4 inconclusive, 5 invalid.
    """
    raise typer.Exit(everyday.run(context.params))
