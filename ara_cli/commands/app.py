"""The list of commands, as a Typer app."""

import os
from typing import Annotated, Any

import typer

from ara_cli import __version__
from ara_cli.commands import (
    audit,
    claim,
    clean,
    commit,
    diff,
    export,
    import_,
    init,
    keep,
    note,
    paper,
    record,
    report,
    reproduce,
    results,
    retract,
    run,
    schema,
    show,
    status,
    verify,
)
from ara_cli.errors import AraError


def _version(asked: bool) -> None:
    if asked:
        print(f"ara {__version__}")
        raise typer.Exit


def _ara(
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


_BY_TASK: dict[str, list[Any]] = {
    "Start": [init.init],
    "Run experiments": [run.run, audit.audit, record.record],
    "Read the ledger": [status.status, show.show, results.results, diff.diff],
    "Add to its history": [note.note, keep.keep, retract.retract],
    "Publish and check": [report.report, paper.paper, verify.verify, reproduce.reproduce],
    "Exchange and upkeep": [import_.import_, export.export, commit.commit, clean.clean, schema.schema],
}


def make_app(first_word: str = "") -> typer.Typer:
    """The Typer app. Typer inspects every command that it is given, so where one is named it gets only that."""
    app = typer.Typer(
        no_args_is_help=True, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback()(_ara)
    commands = {command.__name__.rstrip("_"): (command, task) for task in _BY_TASK for command in _BY_TASK[task]}
    for name in [first_word] if first_word in commands else commands:
        command, task = commands[name]
        app.command(name, rich_help_panel=task)(command)
    if first_word not in commands:
        app.add_typer(claim.claim, name="claim", rich_help_panel="Start")
    return app


def parse_and_run(arguments: list[str]) -> int:
    """Have Typer run a command line. Returns its exit status."""
    try:
        # Left to itself, Typer would print a wrong call's message and exit, with no JSON.
        return make_app(*arguments[:1])(arguments, "ara", standalone_mode="--json" not in arguments) or 0
    except typer.Abort:
        return 130
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer does not export the class of its usage errors
            raise
        raise AraError(error.format_message(), "See ara COMMAND --help.") from None
