"""`ara export`."""

from pathlib import Path
from typing import Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_json


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder, or that of an earlier export.")],
    json: flags.Json = False,
) -> None:
    """Write the ledger as a standard ARA folder. No file that ara did not write is overwritten."""
    from ara_cli.terminal import printing
    from ara_cli.views.words import count

    result = open_project().export(folder)
    if json:
        print_json(result)
    else:
        printing.line(f"Wrote {count(result.claims, 'claim')} and {count(result.nodes, 'node')} to {folder}.")
