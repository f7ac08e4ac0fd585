"""`ara diff`."""

from typing import Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_json


def diff(
    first: Annotated[
        str,
        typer.Argument(
            metavar="A",
            help="A record, or a claim. A claim alone: its last two runs.",
            autocompletion=flags.complete_id,
        ),
    ],
    second: Annotated[str | None, typer.Argument(metavar="[B]", help="A record, or a claim for its last run.")] = None,
    json: flags.Json = False,
) -> None:
    """What differs between two runs: params, sources, packages, machine, metrics and gates."""
    from ara_cli.terminal.diff_text import print_diff

    result = open_project(first).diff(first, second)
    if json:
        print_json(result)
    else:
        print_diff(result)
