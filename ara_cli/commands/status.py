"""`ara status`."""

from typing import Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.output import print_json
from ara_cli.errors import AraError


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
    from ara_cli.terminal import messages

    if allow and not strict:
        raise AraError("--allow names a warning that --strict is to accept.", "Add --check --strict, or leave it out.")
    table = flags.open_project(prefix).status(prefix, check=check, strict=strict, allow=allow or ())
    if json:
        print_json(table)
    else:
        from ara_cli.terminal.status_table import print_status

        print_status(table)
        if not (table.claims or table.problems):
            print('No claims yet. Add one: ara claim add ID --statement "…"')
    for problem in table.problems:
        messages.say(problem)
    if table.problems:
        raise typer.Exit(1 if check or strict else 2)
