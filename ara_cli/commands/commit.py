"""`ara commit`."""

import typer

from ara_cli.commands import flags
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_json


def commit(json: flags.Json = False) -> None:
    """Commit the records that wait, and record runs that were cut short. Exit 1 if git still refuses."""
    waiting = open_project().commit()
    if json:
        print_json({"waiting": waiting})
    elif not waiting:
        print("Every record is committed.")
    raise typer.Exit(1 if waiting else 0)
