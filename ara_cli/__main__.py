"""`ara`, and `python -m ara_cli`."""

import contextlib
import gc
import io
import os
import sys
from types import ModuleType


def main() -> None:
    """Run the command line."""
    # Reading a ledger makes many objects and almost no cycles. The commands that last, by running trials, undo this.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    _leave_out_pydantic_plugins()
    from ara_cli.commands.entry import run_command

    # Bytes that are not UTF-8 could not be stored in a claim or record.
    arguments = [word if os.path.exists(word) else word.encode(errors="replace").decode() for word in sys.argv[1:]]
    try:
        sys.exit(run_command(arguments))
    except SystemExit as stop:
        _exit_at_once(stop.code or 0)
        raise


def _leave_out_pydantic_plugins() -> None:
    """Looking for them is a twentieth of a short command, and one such as Logfire takes far longer to load.

    Pydantic's own switch is a variable, which the trials would inherit.
    """
    loader = ModuleType("pydantic.plugin._loader")
    vars(loader)["get_plugins"] = lambda: ()
    sys.modules.setdefault(loader.__name__, loader)


def _exit_at_once(status: int | str) -> None:
    """Taking the modules apart would be a twentieth of a short command. Anything unusual is left to Python."""
    with contextlib.suppress(OSError, ValueError, AttributeError):  # a stream is full, broken or closed
        sys.stdout.flush()
        sys.stderr.flush()
        if isinstance(status, int):
            os._exit(status)


if __name__ == "__main__":
    # -m puts the working directory on the path, where a stranger's yaml.py would be imported.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]
    main()
