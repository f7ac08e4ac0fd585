"""Errors that reach the user as a few lines, with no traceback."""

from collections.abc import Iterable


class AraError(Exception):
    """A wrong call or a bad file. `message` names the cause, and `fix` says what to do about it.

    Given one text of several lines, its first line is the cause and the rest is the fix.
    """

    exit_status = 2

    def __init__(self, message: str, fix: str | None = None) -> None:
        if fix is None:
            message, _, fix = message.partition("\n")
        super().__init__("\n".join(filter(None, [message, fix])))
        self.message, self.fix = message, fix


class Failure(AraError):
    """The call was right, and the work could not be done."""

    exit_status = 1


class Cancelled(Failure):
    """The caller stopped the run. The trials that had finished are recorded."""

    exit_status = 130


class NoValidResult(AraError):
    """What had to run first gave no valid result, so there was nothing to go on with."""

    exit_status = 5


def suggest(name: str, known: Iterable[str], listing: str = "Known") -> str:
    """A sentence that offers the nearest of `known`, or else lists some of them."""
    from difflib import get_close_matches
    from itertools import islice

    by_fold = {option.casefold(): option for option in islice(known, 5000)}
    close = get_close_matches(name.casefold(), by_fold, n=3, cutoff=0.7)
    if close:
        return f"Did you mean {' or '.join(by_fold[option] for option in close)}?"
    options = list(by_fold.values())
    return f"{listing}: {', '.join(options[:12]) or 'none'}{', …' if len(options) > 12 else '.'}"
