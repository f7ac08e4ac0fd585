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
    """The qualifiers `rests on`: each dependency that is not supported, looking through those that are."""

    def __init__(self, dependencies: Callable[[str], Sequence[str]], status: Callable[[str], str]) -> None:
        self.dependencies, self.status = dependencies, status
        self._known: dict[str, list[str]] = {}

    def on(self, claim: str) -> list[str]:
        todo, entered = [claim], set()
        while todo:  # depth first, and each claim once, so that a long chain stays linear
            if (last := todo[-1]) in self._known:
                todo.pop()
            elif last not in entered:
                entered.add(last)
                todo += [each for each in self.dependencies(last) if each not in entered and self._supported(each)]
            else:
                below = (
                    self._known.get(d, []) if self._supported(d) else [f"rests on {d}"] for d in self.dependencies(last)
                )
                self._known[last] = list(dict.fromkeys(each for found in below for each in found))
        return self._known[claim]

    def _supported(self, claim: str) -> bool:
        return self.status(claim) == "supported"
