"""`ara`, and `python -m ara_cli`."""

import gc
import io
import os
import sys


def main() -> None:
    """Run the command line, and turn every foreseen failure into a few lines and an exit status."""
    gc.set_threshold(200_000)  # reading a ledger makes many objects and almost no cycles
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    from ara_cli import messages
    from ara_cli.commands.app import app
    from ara_cli.errors import AraError

    try:
        # Bytes that are not UTF-8 could not be stored in a claim or record.
        app([each if os.path.exists(each) else each.encode(errors="replace").decode() for each in sys.argv[1:]], "ara")
    except AraError as error:
        messages.say(str(error))
        sys.exit(error.exit_status)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        messages.say(f"{f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.")
        sys.exit(1)
    finally:
        gc.freeze()  # spares the last collection at exit


if __name__ == "__main__":
    # -m puts the working directory on the path, where a stranger's yaml.py would be imported.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]
    main()
