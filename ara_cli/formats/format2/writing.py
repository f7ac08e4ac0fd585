"""From the live models to format 2."""

from typing import Any

from ara_cli.formats.format2 import shape
from ara_cli.schema.record import Record, RunRecord, TrialRecord

Content = dict[str, Any]

# The file reads from the verdict down to the bookkeeping.
_FIRST_KEYS = ("format", "id", "kind", "ara", "verdict")
_LAST_KEYS = ("claim", "experiment", "trials", "reads", "new_reads", "absent", "outdated", "earlier", "files")


def to_format2(record: Record) -> Content:
    """What is stored of a record, without its seal. Only the keys of the frozen shape get in."""
    content: Content = record.plain() | {"format": 2}
    content.pop("seal", None)
    if isinstance(record, TrialRecord) and record.trials:
        # Most trials of a run read the same, so each list of reads is stored once.
        reads: list[Content] = []
        places: dict[str, int] = {}
        for trial in content["trials"]:
            own = trial.get("reads", {})
            trial["reads"] = places.setdefault(repr(own), len(reads))
            if trial["reads"] == len(reads):
                reads.append(own)
        content["reads"] = reads
    stored = shape.known_keys_of(content)
    between = [key for key in stored if key not in (*_FIRST_KEYS, *_LAST_KEYS)]
    return {key: stored[key] for key in (*_FIRST_KEYS, *between, *_LAST_KEYS) if key in stored}


def as_absent(run: RunRecord) -> RunRecord:
    """What a later record cites of a run that HEAD lacks: its claim and verdict, without trials or machine."""
    cited = {key: value for key, value in run.plain().items() if key in shape.AbsentRun.__annotations__}
    return RunRecord.model_validate(cited)
