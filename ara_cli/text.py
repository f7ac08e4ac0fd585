"""Users' text made safe to show."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Text without the control characters that a terminal would obey."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))
