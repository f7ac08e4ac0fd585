"""An inequality taken apart into the quantity that it measures and the thresholds that it sets.

`a.loss <= b.loss + 0.1` measures `a.loss - b.loss`, with the one threshold `<= 0.1`.
`-0.01 < a.acc - b.acc < 0.01` measures `a.acc - b.acc`, with two.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ara_cli.schema.expression import INEQUALITIES, Node, parse, write

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}

_Term = tuple[int, Node]  # a sign, 1 or -1, and what is added or subtracted


class Limit(NamedTuple):
    """What the quantity is compared with. `value` reads only constants and params."""

    comparison: str
    value: Node


class Effect(NamedTuple):
    """The measured quantity of a gate, and its one or two limits."""

    quantity: Node
    words: str
    limits: tuple[Limit, ...]


@lru_cache(maxsize=4096)
def effect_of(check: str) -> Effect | None:
    """The effect of a gate that is one inequality or a chain of two. Any other gate has none."""
    tree = parse(check)
    if tree.op in INEQUALITIES:
        quantity, limit = _separate(tree)
        return Effect(quantity, write(quantity), (limit,))
    if tree.op != "and" or len(tree.args) != 2:
        return None
    first, second = tree.args
    if not all(link.op in INEQUALITIES and link.reads_metrics for link in tree.args):
        return None
    if first.args[1] == second.args[0]:
        # The middle of a chain is the subject of both its links.
        first = _mirror(first)
    quantity, limit = _separate(first)
    other_quantity, other_limit = _separate(second)
    if quantity != other_quantity or limit.comparison[0] == other_limit.comparison[0]:
        return None
    return Effect(quantity, write(quantity), (limit, other_limit))


def _mirror(inequality: Node) -> Node:
    return Node(_MIRRORED[inequality.op], inequality.args[::-1])


def _separate(inequality: Node) -> tuple[Node, Limit]:
    """Move all that reads a metric to the left, and all that does not to the right."""
    if not inequality.args[0].reads_metrics:
        inequality = _mirror(inequality)
    left, right = inequality.args
    if not right.reads_metrics:
        return left, Limit(inequality.op, right)
    terms = [*_terms(left, 1), *_terms(right, -1)]
    measured = [(sign, term) for sign, term in terms if term.reads_metrics]
    fixed = [(-sign, term) for sign, term in terms if not term.reads_metrics]
    return _total(measured), Limit(inequality.op, _total(fixed))


def _terms(node: Node, sign: int) -> Iterator[_Term]:
    if node.op not in ("+", "-"):
        yield sign, node
        return
    yield from _terms(node.args[0], sign)
    yield from _terms(node.args[1], sign if node.op == "+" else -sign)


def _total(terms: list[_Term]) -> Node:
    if not terms:
        return Node("constant", value=0)
    (sign, first), *others = terms
    total = first if sign > 0 else Node("negative", (first,))
    for sign, term in others:
        total = Node("+" if sign > 0 else "-", (total, term))
    return total
