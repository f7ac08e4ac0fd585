"""The one index of claim ids and aliases. Standard library only, since `ara status` builds it from its cache."""

from collections.abc import Iterable, Sequence


class ClaimNames:
    """Which claim each name stands for, in any letter case. An id wins over another claim's alias."""

    def __init__(self, claims: Iterable[tuple[str, Sequence[str]]]) -> None:
        """`claims` are each claim's id and aliases."""
        claims = list(claims)
        self._ids: dict[str, str] = {}
        self.clashes: list[str] = []  # a message for each name that two claims go by
        ids = [(claim_id, claim_id) for claim_id, _ in claims]
        aliases = [(alias, claim_id) for claim_id, names in claims for alias in names]
        for name, claim_id in (*ids, *aliases):
            owner = self._ids.setdefault(name.casefold(), claim_id)
            if owner != claim_id:
                self.clashes.append(
                    f"{owner} and {claim_id} both go by the name {name.casefold()}.\nRename one, or drop the alias."
                )

    def id_of(self, name: str) -> str | None:
        """The id of the claim that goes by this name, as its own file spells it."""
        return self._ids.get(name.casefold())
