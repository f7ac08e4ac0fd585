"""`ara results`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_json


class Format(StrEnum):
    csv = "csv"
    json = "json"


def results(
    prefix: Annotated[
        str, typer.Argument(metavar="[PREFIX]", autocompletion=flags.complete_id, show_default=False)
    ] = "",
    output_format: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="What to print.")
    ] = Format.csv,
    everything: Annotated[bool, typer.Option("--all", help="Add the trials that do not count.")] = False,
    json: Annotated[bool, typer.Option("--json", help="The same as --format json: a list of rows.")] = False,
) -> None:
    """A row for each number of each trial that counts, for a spreadsheet or pandas."""
    from dataclasses import fields

    from ara_cli.views.result_rows import AnyResultRow, ResultRow
    from ara_cli.views.spreadsheet import as_csv

    rows = open_project(prefix).results(prefix, all=everything)
    if json or output_format == Format.json:
        print_json(rows)
    else:
        header = [column.name for column in fields(AnyResultRow if everything else ResultRow)]
        sys.stdout.write(as_csv(header, (vars(row).values() for row in rows)))
