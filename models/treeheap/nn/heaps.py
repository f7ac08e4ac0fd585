"""A batch of binary trees as tensors: what a kernel slides over.

Nodes point to their children, so a deep, thin tree costs its nodes and not the 2^depth slots of a heap's array.
Shapes: B trees, N nodes a tree, D numbers a node.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from treeheap.algebra.tree import Tree, nodes


class Heaps(NamedTuple):
    """Values, child pointers and a mask."""

    values: Tensor  # [B, N, D]
    children: Tensor  # [B, N, 2]: the left and the right child's node number, or -1
    present: Tensor  # [B, N]: false for padding and for empty slots

    @staticmethod
    def from_array(values: Tensor, present: Tensor | None = None) -> Heaps:
        """Heaps in array order, [B, N, D]: node i has the children 2i + 1 and 2i + 2."""
        if values.ndim != 3:
            raise ValueError(f"Values must have the shape [trees, nodes, width], not {list(values.shape)}.")
        trees, size, _ = values.shape
        if present is None:
            present = values.new_ones(trees, size, dtype=torch.bool)
        below = torch.arange(1, 2 * size + 1, device=values.device)  # [2N]
        children = below.where(F.pad(present[:, 1:], (0, size + 1)), -1)
        return Heaps(values, children.view(trees, size, 2), present)

    @staticmethod
    def from_trees(trees: Sequence[Tree], encode: Callable[[Any], Sequence[float]] = lambda value: [value]) -> Heaps:
        """Trees of any shape, numbered as `algebra.nodes` lists them. `encode` turns a value into D numbers."""
        values = []
        children = []
        for tree in trees:
            node_at = dict(nodes(tree))
            number = {path: index for index, path in enumerate(node_at)}
            values.append(torch.tensor([encode(node.value) for node in node_at.values()], dtype=torch.float))
            children.append(torch.tensor([[number.get(path + step, -1) for step in "LR"] for path in node_at]))
        present = pad_sequence([torch.ones(len(rows), dtype=torch.bool) for rows in values], batch_first=True)
        return Heaps(pad_sequence(values, batch_first=True), pad_sequence(children, True, -1), present)

    def to(self, device: torch.device | str) -> Heaps:
        """The same heaps on a device."""
        return Heaps(*(tensor.to(device) for tensor in self))

    def select(self, rows: Tensor | slice) -> Heaps:
        """Some of the trees."""
        return Heaps(*(tensor[rows] for tensor in self))

    def with_values(self, values: Tensor) -> Heaps:
        """The same shapes, holding other values."""
        return self._replace(values=values)

    def mirror(self, where: Tensor | None = None) -> Heaps:
        """σ: exchange the children of every node, or of those in `where` [B, N]. Nodes keep their numbers."""
        flipped = self.children.flip(-1)
        if where is not None:
            flipped = flipped.where(where[..., None], self.children)
        return self._replace(children=flipped)

    def patches(self, hops: int) -> Tensor:
        """Each node's subheap, `hops` deep, in array order: [B, N, 2^(hops+1) − 1, D + 1].

        The last number is 1 for a node that exists. One that does not is all zeros.
        """
        trees, size, _ = self.values.shape
        # Row 0 of each tree stands for "no node", so that a missing child needs no special case.
        first = torch.arange(trees, device=self.values.device)[:, None, None] * (size + 1)  # [B, 1, 1]: its row 0
        marked = F.pad(self.values, (0, 1), value=1).where(self.present[..., None], 0)  # [B, N, D + 1]
        rows = F.pad(marked, (0, 0, 1, 0)).flatten(0, 1)  # [B·(N+1), D + 1]
        below = (F.pad(self.children + 1, (0, 0, 1, 0)) + first).flatten(0, 1)  # [B·(N+1), 2]: the children's rows
        levels = [first + torch.arange(1, size + 1, device=first.device)[:, None]]  # each [B, N, 2^level]
        for _ in range(hops):
            levels.append(below[levels[-1]].flatten(2))
        return F.embedding(torch.cat(levels, 2), rows)

    def sum_along_paths(self, steps: Tensor) -> Tensor:
        """For each node, the sum over the edges from the root to it, [B, N]. `steps` [B, N, 2] weighs the edges."""
        trees, size, _ = steps.shape
        child = (self.children + 1).flatten(1)  # [B, 2N]; column 0 stands for "no node"
        owner = torch.arange(2 * size, device=steps.device).expand(trees, -1) // 2 + 1  # [B, 2N]: whose edge it is
        # [B, N + 1] each: the weight of the edge into a node, and the node's parent.
        total = steps.new_zeros(trees, size + 1).scatter_add(1, child, steps.flatten(1).where(child > 0, 0))
        above = child.new_zeros(trees, size + 1).scatter_add(1, child, owner.where(child > 0, 0))
        # Pointer jumping: each round doubles the length of path that is summed.
        for _ in range((size - 1).bit_length()):
            total = total + total.gather(1, above)
            above = above.gather(1, above)
        return total[:, 1:]
