"""Lines for the user on standard error."""

import sys
from collections.abc import Callable
from functools import cache

from ara_cli.text import harmless

# A live progress display puts its own printer here, so that lines appear above it.
printers: list[Callable[[str], None]] = [lambda text: print(text, file=sys.stderr, flush=True)]


def say(text: str) -> None:
    printers[-1](harmless(text))


@cache
def say_once(text: str) -> None:
    say(text)
