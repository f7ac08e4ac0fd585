"""`ara import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_json
from ara_cli.errors import AraError

if TYPE_CHECKING:
    from ara_cli.exchange.importer import Imported


def import_(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An ARA folder, or a folder of several.")],
    prefix: Annotated[str, typer.Option(metavar="TEXT", help="Put before each claim's id: RES makes RES-C01.")] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list the problems. Exit 1 if there is one.")] = False,
    json: flags.Json = False,
) -> None:
    """Take in the claims and the trace of a standard ARA folder. A typed status never becomes a verdict."""
    from ara_cli.exchange.importer import import_folder
    from ara_cli.views import words

    try:
        project = open_project()
    except AraError:
        if not dry_run:  # a dry run needs no project
            raise
        result = import_folder(None, folder, prefix, dry_run=True)
    else:
        result = project.import_folder(folder, prefix, dry_run=dry_run)

    is_refused = bool(result.clashes) and not dry_run
    if not json:
        _print_result(result, dry_run)
    elif not is_refused:  # standard output holds one object, and that is then the error
        print_json(result)
    if is_refused:
        raise AraError(
            f"Nothing was imported: other claims here have the ids {words.some(result.clashes, 8)}.",
            "Keep both with --prefix NAME; or, to replace those claims, delete their files and import again.",
        )
    raise typer.Exit(1 if dry_run and result.problems else 0)


def _print_result(result: "Imported", dry_run: bool) -> None:
    from ara_cli.terminal import printing
    from ara_cli.views.words import count

    for problem in result.problems:
        printing.line(problem)
    lists = {
        "Not read": result.not_read,
        "To be updated" if dry_run else "Updated": result.updated,
        "Edited, so left as it is": result.kept,
        "Here from elsewhere, so not imported": result.already_here,
    }
    for label, names in lists.items():
        if names:
            printing.line((f"{label}: ", "dim"), ", ".join(names))
    rows = [
        [artifact.folder, str(artifact.claims), str(artifact.nodes), artifact.prefix]
        for artifact in result.artifacts
        if artifact.folder != "."
    ]
    if rows:
        printing.table(["Folder", "Claims", "Nodes", "Prefix"], rows)

    if dry_run:
        outcome = "Nothing was written"
    elif result.written:
        outcome = f"Wrote {count(len(result.written), 'file')}"
    else:
        outcome = "Nothing has changed"
    if result.commit:
        outcome += f"; commit {result.commit[:7]}"
    printing.line(
        f"Found {count(result.claims, 'claim')}, {count(result.nodes, 'node')} and "
        f"{count(len(result.problems), 'problem')}. {outcome}."
    )
