"""What stands beside a status. Standard library only, since `ara status` reads these from its cache."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """The kinds of qualifier, in the order in which they are shown: warnings first, then context."""

    AMENDED = "amended"
    POST_HOC = "post hoc"
    SEED_DROPPED = "seed dropped"
    EARLIER_REFUTED = "earlier refuted"
    EARLIER_FAILED = "earlier failed"
    REFUTED_ON = "refuted on"
    FAILS_ON_OTHER_SEEDS = "fails on other seeds"
    DIVERGED = "diverged"
    RETRIED = "retried"
    SEED_UNUSED = "seed unused"
    RESTS_ON = "rests on"
    RECORDS_MISSING = "records missing"
    CODE_CHANGED_SINCE = "code changed since"
    UNCOMMITTED_CODE = "uncommitted code"
    UNWATCHED = "unwatched"
    RECORDED = "recorded"
    EXPLORATORY = "exploratory"

    LABEL = ""
    SINGLE_SEED = "single seed"
    DEPENDS_ON = "depends on"
    UNAFFECTED_BY = "unaffected by"
    INPUT_NOT_HERE = "input not here"


_RANK = {kind: rank for rank, kind in enumerate(Kind)}
WARNINGS = tuple(kind for kind in Kind if _RANK[kind] < _RANK[Kind.LABEL])


class Qualifier(NamedTuple):
    """One qualifier. `subject` is the label's text, or the setting, axis or claim that it names."""

    kind: Kind
    subject: str = ""

    @property
    def text(self) -> str:
        return f"{self.kind} {self.subject}".strip()

    @property
    def is_warning(self) -> bool:
        return self.kind in WARNINGS


def in_order(qualifiers: Iterable[Qualifier]) -> list[Qualifier]:
    """Each once, warnings first."""
    return sorted(dict.fromkeys(qualifiers), key=lambda qualifier: _RANK[qualifier.kind])


def texts(qualifiers: Iterable[Qualifier]) -> list[str]:
    """The qualifiers as people read them, warnings first."""
    return list(dict.fromkeys(qualifier.text for qualifier in in_order(qualifiers)))
