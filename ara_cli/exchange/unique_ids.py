"""Keeping repeated ids apart."""


class UniqueIds:
    """Hands out each id once."""

    def __init__(self, *, ignore_case: bool) -> None:
        self._key = str.casefold if ignore_case else str
        self._uses: dict[str, int] = {}

    def reserve(self, name: str) -> None:
        """Keep a name from being made up for a repeat of another."""
        self._uses.setdefault(self._key(name), 0)

    def take(self, wanted: str) -> str:
        """`wanted` the first time, then `wanted-2` and so on."""
        key = self._key(wanted)
        self._uses[key] = self._uses.get(key, 0) + 1
        if self._uses[key] == 1:
            return wanted
        while self._key(f"{wanted}-{self._uses[key]}") in self._uses:
            self._uses[key] += 1
        name = f"{wanted}-{self._uses[key]}"
        self._uses[self._key(name)] = 1
        return name
