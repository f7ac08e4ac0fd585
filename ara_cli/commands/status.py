"""`ara status`."""

from typing import Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.everyday import status as everyday


def status(
    prefix: Annotated[
        str, typer.Argument(metavar="[PREFIX]", autocompletion=flags.complete_id, show_default=False)
    ] = "",
    check: Annotated[
        bool,
        typer.Option("--check", help="Exit 1 if a claim is stale or invalid, or a shared page has another status."),
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="With --check: also exit 1 on any warning.")] = False,
    allow: Annotated[
        list[str] | None, typer.Option(metavar="WARNING", help="With --strict: a warning to accept. Repeatable.")
    ] = None,
    json: flags.Json = False,
) -> None:
    """The table of claims, each with its status and qualifiers."""
    raise typer.Exit(everyday.status(prefix, check, strict, allow or (), json))
