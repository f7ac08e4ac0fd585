"""What `note`, `retract` and `keep` return."""

from dataclasses import dataclass
from typing import Any

from ara_cli.engine.publish import Published
from ara_cli.schema.record import KeepRecord, Record


@dataclass
class Saved:
    """A note, retraction or keep that was added to the ledger."""

    claim: str
    record: str
    commit: str | None
    differences: list[str]  # what `keep(check=True)` found. With any, nothing was carried.

    @classmethod
    def of(cls, published: Published[Any]) -> "Saved":
        record: Record = published.record
        differences = record.differences if isinstance(record, KeepRecord) else []
        return cls(record.claim.id, record.id, published.commit, differences)
