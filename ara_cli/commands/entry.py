"""Running one command line, and how a failure becomes a few lines and an exit status."""

import os
import sys

from ara_cli.commands.output import print_error
from ara_cli.errors import AraError, Failure


def run_command(arguments: list[str]) -> int:
    """Run one command line, and return its exit status. No foreseen failure gives a traceback."""
    json = "--json" in arguments
    try:
        return _run(arguments)
    except AraError as error:
        return print_error(error, json)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has seen enough, as `head` has
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return print_error(Failure(f"{where}{error.strerror or error}."), json)


def _run(arguments: list[str]) -> int:
    """An everyday command without a flag has nothing to parse, and starting Typer would be half of `ara status`."""
    has_flag = any(word.startswith("-") for word in arguments)
    match arguments:
        case ["run", *ids] if not has_flag:
            from ara_cli.commands.everyday.run import run

            return run({"ids": ids})
        case ["status", *prefix] if len(prefix) < 2 and not has_flag:
            from ara_cli.commands.everyday.status import status

            return status("".join(prefix))
        case ["show", name] if not has_flag:
            from ara_cli.commands.everyday.show import show

            return show(name)
    from ara_cli.commands.app import parse_and_run

    return parse_and_run(arguments)
