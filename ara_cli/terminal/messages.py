"""Lines for the user on standard error."""

import contextlib
import os
import sys
from collections.abc import Iterator

from ara_cli.text import harmless


@contextlib.contextmanager
def unless_gone() -> Iterator[None]:
    """A terminal that is gone, a closed pipe or a log on a full disk must not cost a run: it goes on in silence."""
    try:
        yield
    except OSError:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stderr.fileno())


def say(text: str) -> None:
    with unless_gone():
        print(harmless(text), file=sys.stderr, flush=True)
