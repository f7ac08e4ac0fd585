"""What a trial's use of other trials' files says about its result."""

import os

_TABLES = (".csv", ".tsv", ".jsonl", ".ndjson")

OLD_CACHE = "it read what an outdated trial left in ARA_CACHE; that is removed now, so run it again"
OLD_CHECKPOINT = (
    "it read a file that this seed left before the code changed, such as a checkpoint; "
    "delete it, or have each trial write under {out}"
)
OWN_METRICS = (
    "it read its metrics file before it wrote it, so an earlier trial's values may stand in it; "
    "give each trial a file of its own under {out}"
)
MIXED_UP = (
    "it read back a file that a trial beside it also wrote, so it may have that trial's results; "
    "give each trial a file of its own under {out}"
)


def resumed(name: str) -> str:
    """The finding for a file that was read and then changed. `name` has to be safe to publish."""
    return f"It read and then changed {name}, which another trial had left, so it may have resumed that trial's work."


def lfs_pointer(name: str) -> str:
    return f"it read {name}, which is a Git LFS pointer and not the file; fetch it with git lfs pull"


def keeps_old_values(metrics_file: str) -> bool:
    """Of a table only the new rows count, so reading it does no harm."""
    return not metrics_file.lower().endswith(_TABLES) and "tfevents" not in os.path.basename(metrics_file)


def is_database(path: str) -> bool:
    """Several processes are meant to write to one."""
    return os.path.splitext(path)[1].startswith((".db", ".sqlite"))
