"""Lines for the user on standard error."""

import re
import sys
from collections.abc import Callable
from functools import cache

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

# A live progress display puts its own printer here, so that lines appear above it.
printers: list[Callable[[str], None]] = [lambda text: print(text, file=sys.stderr, flush=True)]


def harmless(text: str) -> str:
    """Text without the control characters that a terminal would obey."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def say(text: str) -> None:
    printers[-1](harmless(text))


@cache
def say_once(text: str) -> None:
    say(text)
