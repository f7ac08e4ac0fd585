"""`ara record`."""

from typing import Annotated

import typer

from ara_cli.commands import flags, launching
from ara_cli.commands.common import open_project
from ara_cli.commands.everyday.run import show_run
from ara_cli.commands.output import print_json


def record(
    context: typer.Context,
    claim_id: flags.ClaimId,
    files: Annotated[list[str], typer.Argument(metavar="[ARM:]SEED=FILE…", help="JSON, YAML, CSV or JSON Lines.")],
    profile: flags.Profile = None,
    data: flags.Data = None,
    inputs: flags.Inputs = None,
    reason: flags.Reason = "",
    json: flags.Json = False,
) -> None:
    """Judge metrics that were made elsewhere."""
    with launching.run_options(context.params) as options:
        result = open_project(claim_id).record(claim_id, files, **options)
    if json:
        print_json({"runs": [result]})
    raise typer.Exit(show_run(result, json))
