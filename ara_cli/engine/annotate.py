"""Records that say something and run nothing: `ara note` and `ara retract`."""

from ara_cli.engine.drafts import record_fields
from ara_cli.engine.publish import Published, publish
from ara_cli.errors import AraError
from ara_cli.ledger.ledger import Ledger
from ara_cli.schema.record import NoteRecord, NoteType, RetractionRecord


def note(ledger: Ledger, claim_id: str, kind: NoteType, text: str) -> Published[NoteRecord]:
    """Add a node to a claim's exploration tree."""
    entry = ledger.entry(claim_id)
    fields = record_fields(ledger.workspace, entry.claim, entry.history)
    return publish(ledger, NoteRecord(kind="note", type=kind, text=not_empty(text, "note"), **fields))


def retract(ledger: Ledger, name: str, reason: str) -> Published[RetractionRecord]:
    """Stop a record from counting, for every claim that rests on its trials."""
    entry, record = ledger.record(name)
    if isinstance(record, RetractionRecord):
        raise AraError(f"{record.id} is a retraction, and those are for good.", "Run the claim again instead.")
    if record.id in entry.history.retractions:
        raise AraError(f"{record.id} is already retracted.")
    fields = record_fields(ledger.workspace, entry.claim, entry.history, not_empty(reason, "reason"))
    return publish(ledger, RetractionRecord(kind="retraction", retracts=record.id, **fields))


def not_empty(text: str, what: str) -> str:
    if not text.strip():
        raise AraError(f"The {what} is empty.", "Say it in a few words.")
    return text.strip()
