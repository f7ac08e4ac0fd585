"""Errors that reach the user as a few lines, with no traceback."""

from collections.abc import Iterable


class AraError(Exception):
    """A wrong call or a bad file. The message names the cause and the fix."""

    exit_status = 2


class Failure(AraError):
    """The call was right, and the work could not be done."""

    exit_status = 1


class Interrupted(Failure):
    """A signal stopped the run, after what had finished was recorded."""

    def __init__(self, signal: int, message: str) -> None:
        super().__init__(message)
        self.exit_status = 128 + signal


def suggest(name: str, known: Iterable[str], listing: str = "Known") -> str:
    """A sentence that offers the nearest of `known`, or else lists some of them."""
    from difflib import get_close_matches
    from itertools import islice

    by_fold = {option.casefold(): option for option in islice(known, 5000)}
    if close := get_close_matches(name.casefold(), by_fold, n=3, cutoff=0.7):
        return f"Did you mean {' or '.join(by_fold[option] for option in close)}?"
    options = list(by_fold.values())
    return f"{listing}: {', '.join(options[:12]) or 'none'}{', …' if len(options) > 12 else '.'}"
