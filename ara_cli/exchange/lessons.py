"""What was learnt at each dead end, for the standard's key `lesson`."""

from ara_cli.judge.history import History
from ara_cli.schema.record import NoteRecord, Record, RunRecord
from ara_cli.views import words


def lessons(history: History) -> dict[str, str]:
    """The lesson of each failed run and each dead-end note that has one, by the record's id.

    A retracted record's is the reason for retracting it. A failed run's is what the authors wrote down between it and
    their next run. Failing those, it is what the record itself says.
    """
    hindsight: dict[str, list[str]] = {}
    failed_run = None  # the last run, if it failed
    for record in history.unretracted:
        text = _words_in_hindsight(record)
        if text and failed_run:
            hindsight.setdefault(failed_run, []).append(text)
        if isinstance(record, RunRecord):
            failed_run = record.id if record.verdict.status in ("refuted", "invalid") else None

    found = {record.id: _own_lesson(record) for record in history.unretracted}
    found |= {record_id: "\n".join(texts) for record_id, texts in hindsight.items()}
    found |= {record_id: retraction.reason for record_id, retraction in history.retractions.items()}
    return {record_id: lesson for record_id, lesson in found.items() if lesson}


def _words_in_hindsight(record: Record) -> str:
    """A note that is no question, or the reason for which a run moved the goalposts."""
    if isinstance(record, NoteRecord) and record.type != "question":
        return record.text
    return record.reason if isinstance(record, RunRecord) else ""


def _own_lesson(record: Record) -> str:
    if isinstance(record, NoteRecord) and record.type == "dead_end":
        return record.text
    if isinstance(record, RunRecord) and record.verdict.status == "refuted" and not record.exploratory:
        return f"The claim did not hold as it was stated and tested: {words.why(record.verdict)}."
    return ""
