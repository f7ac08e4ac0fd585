"""`ara retract`."""

from typing import Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_saved


def retract(
    name: flags.RecordName,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. It is published.")],
    json: flags.Json = False,
) -> None:
    """Stop a record from counting. It stays visible, with the reason."""
    print_saved([open_project().retract(name, reason)], json)
