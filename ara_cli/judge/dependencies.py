"""The graph of `depends_on`."""

from collections.abc import Callable, Iterable, Sequence
from graphlib import CycleError, TopologicalSorter

from ara_cli.errors import AraError


def in_order(ids: Iterable[str], dependencies: Callable[[str], Sequence[str]]) -> list[str]:
    """These claims and all that they depend on, dependencies first. A cycle is an error that names it."""
    graph: dict[str, Sequence[str]] = {}
    todo = list(ids)
    for claim in todo:
        if claim not in graph:
            graph[claim] = dependencies(claim)
            todo += graph[claim]
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        cycle = " → ".join(reversed(error.args[1]))
        raise AraError(f"Claims depend on each other in a cycle: {cycle}.\nRemove one depends_on.") from None


class UnsupportedDependencies:
    """What a claim rests on: each dependency that is not supported, looking through those that are."""

    def __init__(self, dependencies: Callable[[str], Sequence[str]], status: Callable[[str], str]) -> None:
        self.dependencies, self.status = dependencies, status
        self._known: dict[str, list[str]] = {}

    def of(self, claim: str) -> list[str]:
        """Their ids. The search is depth first and visits each claim once, so that a long chain stays linear."""
        stack, entered = [claim], set()
        while stack:
            top = stack[-1]
            if top in self._known:
                stack.pop()
            elif top not in entered:
                entered.add(top)
                stack += [other for other in self.dependencies(top) if other not in entered and self._supported(other)]
            else:
                found: list[str] = []
                for other in self.dependencies(top):
                    found += self._known.get(other, []) if self._supported(other) else [other]
                self._known[top] = list(dict.fromkeys(found))
        return self._known[claim]

    def _supported(self, claim: str) -> bool:
        return self.status(claim) == "supported"
