"""`ara show`."""

from typing import Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.everyday import show as everyday

_HELP = "A claim's id or alias; or a record's id, a unique start or end of it, or its folder."


def show(
    name: Annotated[str, typer.Argument(metavar="ID|RECORD", help=_HELP, autocompletion=flags.complete_id)],
    json: flags.Json = False,
) -> None:
    """One claim: its gates on each seed, scope, history, and why it has its status. Or one record."""
    raise typer.Exit(everyday.show(name, json))
