"""The Typer app, and how a failure becomes a few lines and an exit status."""

import os
from typing import Annotated

import typer

from ara_cli import __version__
from ara_cli.commands.output import print_error
from ara_cli.errors import AraError, Failure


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


def make_app(first_word: str = "") -> typer.Typer:
    """The Typer app. Typer inspects every command that it is given, so where one is named it gets only that."""
    app = typer.Typer(
        no_args_is_help=True, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback()(_ara)
    if first_word == "run":  # which scripts call in a loop, so it does not wait for twenty other modules
        from ara_cli.commands.run import run

        app.command()(run)
        return app
    from ara_cli.commands.catalogue import BY_TASK, CLAIM

    commands = {command.__name__.rstrip("_"): (command, task) for task in BY_TASK for command in BY_TASK[task]}
    for name in [first_word] if first_word in commands else commands:
        command, task = commands[name]
        app.command(name, rich_help_panel=task)(command)
    if first_word not in commands:
        app.add_typer(CLAIM, name="claim", rich_help_panel="Start")
    return app


def run_command(arguments: list[str]) -> int:
    """Run one command line, and return its exit status. No foreseen failure gives a traceback."""
    json = "--json" in arguments
    try:
        # Left to itself, Typer would print a wrong call's message and exit, with no JSON.
        return make_app(*arguments[:1])(arguments, "ara", standalone_mode=not json) or 0
    except AraError as error:
        return print_error(error, json)
    except (KeyboardInterrupt, typer.Abort):
        return 130
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return print_error(Failure(f"{where}{error.strerror or error}."), json)
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer does not export the class of its usage errors
            raise
        return print_error(AraError(error.format_message(), "See ara COMMAND --help."), json)
