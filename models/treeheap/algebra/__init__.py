"""The algebra of binary heaps: addresses, trees, operations with slots, cuts and probability containers.

Pure Python, exact, and without torch. The learnable kernels are in `treeheap.nn.kernel`.
"""

from treeheap.algebra.address import children, depth, heap_size, index_of, mirror_index, mirror_path, parent, path_of
from treeheap.algebra.collins_duffy import common_at_root, common_subtrees, production
from treeheap.algebra.container import ProbabilityContainer
from treeheap.algebra.hopf import Forest, antipode, counit, decompose, formal_sum, multiply
from treeheap.algebra.operad import SLOT, as_operation, fill, slots, substitute
from treeheap.algebra.tree import Tree, all_trees, compose, free_addresses, mirror, nodes, plus, relabel, subheap

__all__ = [
    "SLOT",
    "Forest",
    "ProbabilityContainer",
    "Tree",
    "all_trees",
    "antipode",
    "as_operation",
    "children",
    "common_at_root",
    "common_subtrees",
    "compose",
    "counit",
    "decompose",
    "depth",
    "fill",
    "formal_sum",
    "free_addresses",
    "heap_size",
    "index_of",
    "mirror",
    "mirror_index",
    "mirror_path",
    "multiply",
    "nodes",
    "parent",
    "path_of",
    "plus",
    "production",
    "relabel",
    "slots",
    "subheap",
    "substitute",
]
