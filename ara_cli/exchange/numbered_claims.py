"""The ledger's claims under the numbers that the standard demands: C01, C02 and so on."""

import re
from collections.abc import Sequence

from ara_cli.exchange.imported_traces import CLAIM_NUMBER
from ara_cli.judge.claim_status import ClaimStatus
from ara_cli.ledger.names import ClaimNames


class NumberedClaims:
    """`by_number` holds the claims in the order of their numbers."""

    def __init__(self, statuses: Sequence[ClaimStatus]) -> None:
        ordered = sorted(statuses, key=lambda status: _sort_key(status.claim.id))
        self.by_number = {f"C{index:02}": status for index, status in enumerate(ordered, 1)}
        self._numbers = {status.claim.id: number for number, status in self.by_number.items()}
        self._names = ClaimNames((status.claim.id, status.claim.aliases) for status in ordered)

    def number_of(self, name: str) -> str | None:
        """The number of the claim with this id or alias, or None if there is none."""
        claim_id = self._names.id_of(name)
        return self._numbers[claim_id] if claim_id else None

    def cite(self, item: str) -> str:
        """An evidence item: a claim's number in place of its id, and never a number that names no claim."""
        number = self.number_of(item)
        if number:
            return number
        return f"{item} (no such claim)" if CLAIM_NUMBER.fullmatch(item) else item


def _sort_key(claim_id: str) -> tuple[bool, list[int | str]]:
    """Ids in the standard's form come first, so that C01 stays C01; and C9 comes before C10."""
    parts = re.split(r"(\d+)", claim_id.casefold())
    return not CLAIM_NUMBER.fullmatch(claim_id), [int(part) if part.isdecimal() else part for part in parts]
