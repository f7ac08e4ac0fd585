"""What a trial printed, and what that says of a crash. Standard library only."""

import contextlib
import os
import re
import signal
from pathlib import Path

LOG = "log.txt"
STDOUT = "stdout.txt"  # apart from the log only where the metrics are read from it


def log_tail(local: Path, size: int = 16_384) -> str:
    """The end of what the trial with this folder printed."""
    tail = b""
    for name in (STDOUT, LOG):
        with contextlib.suppress(OSError), (local / name).open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            tail += file.read(size)
    return tail.decode(errors="replace")


def exception_type(log: str) -> str:
    """That of the last Python traceback, if there is one. Never the message, which can quote data and secrets."""
    _, traceback, rest = log.rpartition("Traceback (most recent call last):\n")
    raised = re.match(r"(?:[ \t].*\n|\n)*([A-Za-z_][\w.]{0,80})(?::|\n)", rest) if traceback else None
    return raised[1] if raised else ""


def why_crashed(status: int, exception: str) -> str:
    """A few words for the record. A negative status is a signal."""
    if status == -signal.SIGKILL:
        return f"killed by signal {-status}, perhaps for memory"
    if status < 0:
        return f"killed by signal {-status}"
    return f"{exception}, exit status {status}" if exception else f"exit status {status}"
