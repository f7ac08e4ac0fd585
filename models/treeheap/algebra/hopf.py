"""The Hopf algebra of binary trees: forests, the coproduct over admissible cuts, the counit and the antipode.

A formal sum is a dict from its terms to their integer coefficients, none of which is zero.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import lru_cache, reduce
from itertools import product
from typing import TypeVar

from treeheap.algebra.tree import Tree

Term = TypeVar("Term", bound=Hashable)


class Forest:
    """Trees in no order, repeats allowed. `*` is their union, and the empty `Forest()` is the unit."""

    __slots__ = ("_counts",)

    def __init__(self, *trees: Tree | None) -> None:
        self._counts = frozenset(Counter(tree for tree in trees if tree).items())

    def __iter__(self) -> Iterator[Tree]:
        return (tree for tree, count in self._counts for _ in range(count))

    def __len__(self) -> int:
        return sum(count for _, count in self._counts)

    def __mul__(self, other: Forest) -> Forest:
        return Forest(*self, *other)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Forest) and self._counts == other._counts

    def __hash__(self) -> int:
        return hash(self._counts)

    def __repr__(self) -> str:
        return f"[{', '.join(sorted(map(str, self)))}]"


def formal_sum(terms: Iterable[tuple[Term, int]]) -> dict[Term, int]:
    """Add up (term, coefficient) pairs; what cancels is dropped."""
    total: Counter[Term] = Counter()
    for term, coefficient in terms:
        total[term] += coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def multiply(a: Mapping[Forest, int], b: Mapping[Forest, int]) -> dict[Forest, int]:
    """The product of two formal sums of forests."""
    return formal_sum((in_a * in_b, a[in_a] * b[in_b]) for in_a, in_b in product(a, b))


def decompose(trees: Tree | Forest) -> dict[tuple[Forest, Forest], int]:
    """The coproduct Δ: a (pruned, trunk) term for each admissible cut, the empty and the total cut included.

    A cut is admissible if no path from the root crosses it twice. The number of cuts grows exponentially.
    """
    terms = []
    for cuts in product(*map(_cuts, _forest(trees))):
        pruned = Forest(*(tree for part, _ in cuts for tree in part))
        terms.append(((pruned, Forest(*(trunk for _, trunk in cuts))), 1))
    return formal_sum(terms)


def counit(trees: Tree | Forest) -> int:
    """ε: 1 for the empty forest, else 0."""
    return 0 if trees else 1


def antipode(trees: Tree | Forest) -> dict[Forest, int]:
    """S, the inverse of the identity under convolution: Σ S(pruned)·trunk over all cuts is ε."""
    return reduce(multiply, map(_tree_antipode, _forest(trees)), {Forest(): 1})


def _forest(trees: Tree | Forest) -> Forest:
    return trees if isinstance(trees, Forest) else Forest(trees)


def _cuts(tree: Tree | None) -> list[tuple[tuple[Tree, ...], Tree | None]]:
    """The pruned trees and the trunk of each cut; the total cut, which leaves no trunk, comes first."""
    if tree is None:
        return [((), None)]
    cuts: list[tuple[tuple[Tree, ...], Tree | None]] = [((tree,), None)]
    for (pruned_left, trunk_left), (pruned_right, trunk_right) in product(_cuts(tree.left), _cuts(tree.right)):
        cuts.append((pruned_left + pruned_right, Tree(tree.value, trunk_left, trunk_right)))
    return cuts


@lru_cache(maxsize=4096)
def _tree_antipode(tree: Tree) -> dict[Forest, int]:
    # The total cut's term is S(tree) itself, so the law gives it as minus all the others.
    return formal_sum(
        (forest * Forest(trunk), -coefficient)
        for pruned, trunk in _cuts(tree)[1:]
        for forest, coefficient in antipode(Forest(*pruned)).items()
    )
