"""`ara verify`."""

import typer

from ara_cli.commands import flags
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_json


def verify(json: flags.Json = False) -> None:
    """Find records and pages that were edited or deleted, and judge every gate again. Exit 1 on a finding."""
    from ara_cli.terminal import printing
    from ara_cli.views.words import count

    found = open_project().verify()
    if json:
        print_json(found)
    else:
        for finding in found.findings:
            printing.line(("Finding: ", "bold red"), finding)
        for remark in found.remarks:
            printing.line(("Remark: ", "dim"), remark)
        outcome = "all is as ara wrote it" if found.ok else count(len(found.findings), "finding")
        printing.line(f"Checked {count(found.records, 'record')}: {outcome}.")
    raise typer.Exit(0 if found.ok else 1)
