"""The list of commands."""

import os
from typing import Annotated

import typer

from ara_cli import __version__
from ara_cli.commands import annotate, audit, author, check, exchange, read, report, run, upkeep
from ara_cli.errors import AraError

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(asked: bool) -> None:
    if asked:
        print(f"ara {__version__}")
        raise typer.Exit


@app.callback()
def ara(
    directories: Annotated[
        list[str] | None, typer.Option("-C", metavar="DIR", help="Work as if started in DIR.")
    ] = None,
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Keep research honest: register a claim with its gates, run it, and commit the evidence."""
    for directory in directories or ():
        try:
            os.chdir(directory)
        except OSError as error:
            raise AraError(f"-C {directory}: {error.strerror}.") from None


app.add_typer(author.claim, name="claim")
for command in (
    author.init,
    run.run,
    read.status,
    read.show,
    audit.audit,
    annotate.note,
    annotate.record,
    annotate.keep,
    annotate.retract,
    report.report,
    check.verify,
    check.reproduce,
    exchange.import_,
    exchange.export,
    upkeep.commit,
    upkeep.clean,
    read.schema,
):
    app.command(command.__name__.rstrip("_"))(command)
