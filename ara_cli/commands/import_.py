"""`ara import`."""

from pathlib import Path
from typing import Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.output import print_json
from ara_cli.errors import AraError


def import_(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that holds logic/claims.md or trace/.")],
    prefix: Annotated[str, typer.Option(metavar="TEXT", help="Put before each claim's id: RES makes RES-C01.")] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list the problems. Exit 1 if there is one.")] = False,
    json: flags.Json = False,
) -> None:
    """Take in the claims and the trace of a standard ARA folder. A typed status never becomes a verdict."""
    from ara_cli.exchange.importer import import_folder
    from ara_cli.terminal import printing
    from ara_cli.views import words

    try:
        project = flags.open_project()
    except AraError:
        if not dry_run:  # a dry run needs no project
            raise
        done = import_folder(None, folder, prefix, dry_run=True)
    else:
        done = project.import_folder(folder, prefix, dry_run=dry_run)
    if json:
        print_json(done)
    else:
        for problem in done.problems:
            printing.line(problem)
        for label, names in (
            ("Not read", done.not_read),
            ("To be updated" if dry_run else "Updated", done.updated),
            ("Edited, so left as it is", done.kept),
            ("Here from elsewhere, so not imported", done.already_here),
        ):
            if names:
                printing.line((f"{label}: ", "dim"), ", ".join(names))
        outcome = f"Wrote {words.count(len(done.written), 'file')}" if done.written else "Nothing has changed"
        printing.line(
            f"Found {words.count(done.claims, 'claim')}, {words.count(done.nodes, 'node')} and "
            f"{words.count(len(done.problems), 'problem')}. {'Nothing was written' if dry_run else outcome}"
            f"{f'; commit {done.commit[:7]}' if done.commit else ''}."
        )
    if done.clashes and not dry_run:
        raise AraError(
            f"Nothing was imported: other claims here have the ids {', '.join(done.clashes[:8])}"
            f"{', …' if len(done.clashes) > 8 else '.'}\n"
            "Keep both with --prefix NAME; or, to replace those claims, delete their files and import again."
        )
    raise typer.Exit(1 if dry_run and done.problems else 0)
