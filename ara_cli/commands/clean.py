"""`ara clean`."""

from typing import Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_json


def clean(
    runs: Annotated[bool, typer.Option("--runs", help="Free the logs and files that trials left.")] = False,
    stages: Annotated[bool, typer.Option("--stages", help="Free the outputs of stages.")] = False,
    cache: Annotated[bool, typer.Option("--cache", help="Free what trials share: downloads, and stages too.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Free everything.")] = False,
    json: flags.Json = False,
) -> None:
    """Show the space that .ara/ takes and, with a flag, free it. No verdict depends on it."""
    from rich.filesize import decimal

    from ara_cli.engine.clean import PARTS
    from ara_cli.terminal import printing
    from ara_cli.terminal.progress import clock
    from ara_cli.views.words import count

    asked = {"runs": runs, "stages": stages or cache, "cache": cache}
    parts = [part for part in PARTS if everything or asked.get(part)]
    space = open_project().clean(parts)
    if json:
        print_json(space)
        return
    rows = [[f".ara/{part}", decimal(space.bytes[part]), holds] for part, holds in PARTS.items()]
    printing.table(["Folder", "Size", "Holds"], rows, whole=(0, 1))
    if space.stage_outputs:
        cost = f"{count(space.stage_outputs, 'stage output')} took {clock(space.seconds_to_remake)} to make"
        printing.line(f"The {cost}. One that is freed is made again only when a trial needs it.")
    printing.line(f"Freed {decimal(space.freed)}." if parts else "Free it with --runs, --stages, --cache or --all.")
