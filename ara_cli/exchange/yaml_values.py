"""Any YAML value that people wrote, as text or as ordinary data."""

import re
from typing import Any

_NESTING = 24  # what is deeper becomes text, so that a stored trace stays within the ledger's limit on nesting


def as_text(value: Any) -> str:
    """A value as one text, with all its words."""
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_as_inner_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(_as_inner_text(item) for item in value)
    return "" if value is None else str(value).strip()


def as_texts(value: Any) -> list[str]:
    """A value as a list of texts, none of them empty."""
    items = value if isinstance(value, list) else [value]
    return [text for text in map(as_text, items) if text]


def listed_ids(value: Any) -> list[str]:
    """The ids in a list, or in one text such as `N01, N02`."""
    parts = [part.strip() for text in as_texts(value) for part in re.split("[,，、]", text)]
    return [part for part in parts if part]


def as_plain_data(value: Any, depth: int = 0) -> Any:
    """A copy of a value that is made of ordinary maps and lists."""
    if not isinstance(value, dict | list):
        return value
    if depth > _NESTING:
        return as_text(value)
    if isinstance(value, dict):
        return {key: as_plain_data(item, depth + 1) for key, item in value.items()}
    return [as_plain_data(item, depth + 1) for item in value]


def _as_inner_text(value: Any) -> str:
    return f"({as_text(value)})" if isinstance(value, dict | list) else as_text(value)
