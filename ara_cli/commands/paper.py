"""`ara paper`."""

from pathlib import Path
from typing import Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_json


def paper(
    files: Annotated[list[Path], typer.Argument(metavar="FILE…", help="A paper's main .tex file, or a .md file.")],
    check: Annotated[bool, typer.Option("--check", help="Write nothing. Exit 1 if a line is out of date.")] = False,
    json: flags.Json = False,
) -> None:
    """Keep a LaTeX or Markdown paper's numbers equal to the ledger's."""
    from ara_cli.terminal import printing
    from ara_cli.views.words import count

    result = open_project().paper(files, check=check)
    if json:
        print_json(result)
        raise typer.Exit(0 if result.ok else 1)

    for problem in result.problems:
        printing.line(str(problem))
    for remark in result.remarks:
        printing.line(("Remark: ", "dim"), remark)
    summary = f"Found {count(result.citations, 'citation')} and {count(len(result.problems), 'problem')}."
    if result.written:
        summary += f" Wrote {', '.join(result.written)}."
    elif not check:
        summary += " Nothing has changed."
    elif any(problem.kind == "out of date" for problem in result.problems):
        summary += " Without --check, what is out of date is rewritten."
    printing.line(summary)
    raise typer.Exit(0 if result.ok else 1)
