"""`ara keep`."""

from typing import Annotated

import typer

from ara_cli.commands import flags, launching
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_saved
from ara_cli.errors import AraError


def keep(
    context: typer.Context,
    claim_id: flags.ClaimId,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why the verdict still holds. It is published.")] = "",
    check: Annotated[
        bool, typer.Option("--check", help="Run a few trials again, and carry the rest if they are the same.")
    ] = False,
    jobs: flags.Jobs = None,
    device: flags.DeviceOption = flags.Device.auto,
    json: flags.Json = False,
) -> None:
    """Carry a verdict over a refactoring, in the open. Exit 1 if --check finds a difference."""
    from ara_cli.terminal import messages

    if not check and not reason:
        raise AraError(
            "Say why the verdict still holds.", 'Give --reason "…", or have one seed run again with --check.'
        )
    with launching.run_options(context.params) as options:
        records = open_project(claim_id).keep(claim_id, check=check, **options)
    for saved in records:
        if saved.differences:
            heading = f"{saved.claim} gives other results now, so nothing was carried:"
            messages.say("\n  ".join([heading, *saved.differences]) + f"\nRun the rest: ara run {saved.claim} --stale")
        elif check:
            messages.say(f"{saved.claim} gives the same results, so its other trials are carried over.")
    print_saved(records, json)
    raise typer.Exit(1 if any(saved.differences for saved in records) else 0)
