"""The files that lie beside a record's `evidence.yaml`."""

from ara_cli.judge.history import History
from ara_cli.schema.record import Record
from ara_cli.views import words


def record_files(record: Record, history: History) -> dict[str, bytes]:
    """A record's page, by file name. `history` holds the record and those before it."""
    return {"README.md": f"# {record.claim.id}\n\n{words.event(record, history)}\n".encode()}
