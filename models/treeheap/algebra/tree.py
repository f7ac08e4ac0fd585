"""Binary trees as immutable values, and the operations that build them. An empty slot is `None`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cache

from treeheap.algebra.address import checked


@dataclass(frozen=True, slots=True)
class Tree:
    """A node with a value, and a left and a right slot, each of which may be empty."""

    value: Hashable = "•"
    left: Tree | None = None
    right: Tree | None = None

    def __len__(self) -> int:
        return sum(1 for _ in nodes(self))

    def __bool__(self) -> bool:
        # Without this, every truth test would count the nodes.
        return True

    def __str__(self) -> str:
        if self.left is None and self.right is None:
            return str(self.value)
        return f"{self.value}({self.left or '_'}, {self.right or '_'})"


def compose(value: Hashable, left: Tree | None, right: Tree | None) -> Tree:
    """Join two subheaps under a new root."""
    return Tree(value, left, right)


def nodes(tree: Tree | None) -> Iterator[tuple[str, Tree]]:
    """Each node's path and the subheap below it: a node, then its left side, then its right side."""
    waiting = [("", tree)]
    while waiting:
        path, node = waiting.pop()
        if node is not None:
            yield path, node
            waiting += [(path + "R", node.right), (path + "L", node.left)]


def subheap(tree: Tree | None, path: str) -> Tree | None:
    """The subheap at a path, or None where there is no node."""
    for step in checked(path):
        if tree is not None:
            tree = tree.left if step == "L" else tree.right
    return tree


def free_addresses(tree: Tree) -> list[str]:
    """The empty slots of the tree's nodes, from left to right: the addresses at which `plus` is defined."""
    return sorted(path + step for path, node in nodes(tree) for step in "LR" if subheap(node, step) is None)


def plus(tree: Tree, path: str, other: Tree) -> Tree:
    """Graft `other` at a free address."""
    free = free_addresses(tree)
    if checked(path) not in free:
        raise ValueError(f"Cannot graft at {path!r}: the free addresses are {', '.join(free)}.")
    return with_subheap(tree, path, other)


def with_subheap(tree: Tree | None, path: str, other: Tree) -> Tree:
    """The tree with `other` in place of whatever is at the path."""
    if not checked(path):
        return other
    if tree is None:
        raise ValueError("The path leaves the tree: every step but the last must reach a node.")
    if path[0] == "L":
        return Tree(tree.value, with_subheap(tree.left, path[1:], other), tree.right)
    return Tree(tree.value, tree.left, with_subheap(tree.right, path[1:], other))


def mirror(tree: Tree) -> Tree:
    """σ: exchange left and right at every node."""
    return Tree(tree.value, tree.right and mirror(tree.right), tree.left and mirror(tree.left))


def relabel(tree: Tree, label: Callable[[Hashable], Hashable]) -> Tree:
    """The same shape, with `label(value)` in place of each value."""
    return Tree(label(tree.value), tree.left and relabel(tree.left, label), tree.right and relabel(tree.right, label))


def all_trees(max_nodes: int) -> list[Tree]:
    """Every shape of 1 to `max_nodes` nodes, smallest first."""
    return [tree for size in range(1, max_nodes + 1) for tree in _shapes(size) if tree]


@cache
def _shapes(size: int) -> tuple[Tree | None, ...]:
    if size == 0:
        return (None,)
    return tuple(
        Tree(left=left, right=right)
        for left_size in range(size)
        for left in _shapes(left_size)
        for right in _shapes(size - 1 - left_size)
    )
