"""Operations with slots. An operation is a tree in which some leaves are `SLOT`; they count from 0, left to right."""

from enum import Enum

from treeheap.algebra.tree import Tree, free_addresses, nodes, plus, with_subheap


class _Mark(Enum):
    """A value that no user's label can equal."""

    SLOT = "□"

    def __str__(self) -> str:
        return self.value


SLOT = Tree(_Mark.SLOT)
"""An input of an operation. Alone, it is the identity operation."""


def slots(operation: Tree) -> list[str]:
    """The paths of the slots. Their number is the operation's arity."""
    return [path for path, node in nodes(operation) if node == SLOT]


def as_operation(tree: Tree) -> Tree:
    """The operation that has a slot at each free address of the tree."""
    for path in free_addresses(tree):
        tree = plus(tree, path, SLOT)
    return tree


def substitute(outer: Tree, slot: int, inner: Tree) -> Tree:
    """Operadic composition, outer ∘ᵢ inner: feed the result of `inner` into one slot of `outer`."""
    paths = slots(outer)
    if not 0 <= slot < len(paths):
        raise ValueError(f"{outer} has no slot {slot}: it has {len(paths)}, counted from 0.")
    return with_subheap(outer, paths[slot], inner)


def fill(operation: Tree, *inputs: Tree) -> Tree:
    """Apply an operation to one tree, or one further operation, for each of its slots."""
    paths = slots(operation)
    if len(inputs) != len(paths):
        raise ValueError(f"{operation} takes {len(paths)} inputs, not {len(inputs)}.")
    for path, tree in zip(paths, inputs, strict=True):
        operation = with_subheap(operation, path, tree)
    return operation
