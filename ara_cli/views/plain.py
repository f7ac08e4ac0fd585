"""Users' text made fit for one line of a page, a graph or a plot, before each escapes it in its own way."""

from ara_cli.text import harmless

_NOT_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\ufffd")


def line(text: str, limit: int = 4000) -> str:
    """Text on one line, without control characters, and with an ellipsis if it is over the limit."""
    joined = " ".join(text.split())
    if not joined.isprintable():
        joined = harmless(joined).translate(_NOT_XML)
    return joined if len(joined) <= limit else f"{joined[: limit - 1].rstrip()}…"
