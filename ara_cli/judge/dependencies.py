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


def rests_on(claim: str, dependencies: Callable[[str], Sequence[str]], status: Callable[[str], str]) -> list[str]:
    """A qualifier for each dependency that is not supported, looking through those that are."""
    seen, todo, found = {claim}, list(dependencies(claim)), []
    for other in todo:
        if other not in seen:
            seen.add(other)
            if status(other) == "supported":
                todo += dependencies(other)
            else:
                found.append(f"rests on {other}")
    return found
