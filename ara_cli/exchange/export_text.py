"""Wording that an export's pages share."""

from collections.abc import Iterable

from ara_cli.judge.claim_status import SettingStatus
from ara_cli.schema import limits
from ara_cli.views import markdown, words

Field = tuple[str, str]  # a key, and users' text


def escaped(text: str) -> str:
    """Users' text as one line of Markdown, whole."""
    # Other tools read these lines without rendering them, and a `>` inside a line needs no escape.
    return markdown.text(text, limits.CLAIM_BYTES).replace("&gt;", ">")


def field_list(fields: Iterable[Field]) -> str:
    """The fields that have text, one to a line, as the official checker reads them."""
    return "\n".join(f"- **{key}**: {escaped(text)}" for key, text in fields if text.strip())


def status_text(row: SettingStatus) -> str:
    """A status with its qualifiers, such as `stale (was supported, amended)`."""
    beside = words.published(row.qualifiers)
    if row.was:
        beside.insert(0, f"was {row.was}")
    return f"{row.status} ({', '.join(beside)})" if beside else row.status


def findings(row: SettingStatus) -> list[str]:
    """What the trials and the audits found."""
    return [*row.notes, *(finding.sentence for finding in row.findings)]
