"""Collins and Duffy's tree kernel: a fixed similarity that counts the fragments which two trees share.

A fragment is a connected set of nodes, each with its production: its value and the values in its two slots.
"""

from collections.abc import Hashable

from treeheap.algebra.tree import Tree, nodes


def production(tree: Tree) -> Hashable:
    """What two nodes must agree on to share any fragment."""
    return tree.value, tree.left and (tree.left.value,), tree.right and (tree.right.value,)


def common_at_root(a: Tree | None, b: Tree | None, decay: float = 1.0) -> float:
    """The shared fragments that start at both roots. One of n nodes counts decayⁿ."""
    if a is None or b is None or production(a) != production(b):
        return 0.0
    return decay * (1 + common_at_root(a.left, b.left, decay)) * (1 + common_at_root(a.right, b.right, decay))


def common_subtrees(a: Tree, b: Tree, decay: float = 1.0) -> float:
    """The shared fragments, wherever they start."""
    return sum(common_at_root(in_a, in_b, decay) for _, in_a in nodes(a) for _, in_b in nodes(b))
