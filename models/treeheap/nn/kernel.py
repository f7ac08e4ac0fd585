"""Kernels K(query, subheap, context): one small function, applied to every node's subheap at once.

Each is called as `kernel(heaps, query, context)` and gives a map [B, N, outputs]. A query or a context is [B, width]
for the whole tree or [B, N, width] for each node.
"""

from __future__ import annotations

from copy import deepcopy

import torch
from torch import Tensor, nn

from treeheap.algebra.address import heap_size, mirror_index
from treeheap.nn.heaps import Heaps


def mlp(inputs: int, hidden: int, outputs: int, layers: int = 1) -> nn.Sequential:
    """A perceptron with `layers` hidden layers; with none it is linear."""
    modules: list[nn.Module] = []
    for _ in range(layers):
        modules += [nn.Linear(inputs, hidden), nn.ReLU()]
        inputs = hidden
    return nn.Sequential(*modules, nn.Linear(inputs, outputs))


def at_every_node(heaps: Heaps, vectors: Tensor) -> Tensor:
    """A query or a context as [B, N, width]."""
    return vectors if vectors.ndim == 3 else vectors[:, None].expand(-1, heaps.values.shape[1], -1)


class Kernel(nn.Module):
    """A perceptron over [subheap, query, context] that sees 2^(hops+1) − 1 nodes of `width` numbers each."""

    def __init__(
        self,
        width: int,
        outputs: int = 1,
        *,
        hops: int = 1,
        query: int = 0,
        context: int = 0,
        hidden: int = 32,
        layers: int = 1,
    ) -> None:
        super().__init__()
        if hops < 0:
            raise ValueError(f"A kernel has 0 hops or more, not {hops}.")
        self.hops = hops
        self.widths = (width, query, context)
        self.net = mlp(heap_size(hops) * (width + 1) + query + context, hidden, outputs, layers)

    def forward(self, heaps: Heaps, query: Tensor | None = None, context: Tensor | None = None) -> Tensor:
        """The map [B, N, outputs]; zero where there is no node."""
        given = tuple(0 if part is None else part.shape[-1] for part in (heaps.values, query, context))
        if given != self.widths:
            raise ValueError(f"This kernel takes (values, query, context) of the widths {self.widths}, not {given}.")
        extra = [at_every_node(heaps, part) for part in (query, context) if part is not None]
        scores: Tensor = self.net(torch.cat([heaps.patches(self.hops).flatten(2), *extra], -1))
        return scores * heaps.present[..., None]

    @torch.no_grad()
    def swapped(self) -> Kernel:
        """A copy with its left and right weights exchanged. It computes the same as `Conjugate(self)`."""
        twin = deepcopy(self)
        size = heap_size(self.hops)
        node_width = self.widths[0] + 1
        on_subheap = twin.get_parameter("net.0.weight")[:, : size * node_width]
        by_node = on_subheap.view(-1, size, node_width)  # [outputs of the layer, nodes seen, D + 1]
        by_node.copy_(by_node[:, [mirror_index(index) for index in range(size)]])
        return twin


class DistanceKernel(nn.Module):
    """−‖ψ(query) − φ(subheap)‖² with linear ψ and φ: a comparison that is built in, not learnt."""

    def __init__(self, width: int, query: int, *, hops: int = 1, hidden: int = 32) -> None:
        super().__init__()
        self.encode_subheap = Kernel(width, hidden, hops=hops, layers=0)
        self.encode_query = nn.Linear(query, hidden, bias=False)

    def forward(self, heaps: Heaps, query: Tensor, context: None = None) -> Tensor:
        """The map [B, N, 1]; zero where there is no node."""
        difference: Tensor = at_every_node(heaps, self.encode_query(query)) - self.encode_subheap(heaps)
        return -difference.square().sum(-1, keepdim=True) * heaps.present[..., None]


class Stack(nn.Module):
    """Kₘ ∘ … ∘ K₁: each kernel's map is the next one's values, so their hops add up. All get the query and context."""

    def __init__(self, *kernels: nn.Module) -> None:
        super().__init__()
        self.kernels = nn.ModuleList(kernels)

    def forward(self, heaps: Heaps, query: Tensor | None = None, context: Tensor | None = None) -> Tensor:
        """The last kernel's map."""
        for kernel in self.kernels:
            heaps = heaps.with_values(kernel(heaps, query, context))
        return heaps.values


class Conjugate(nn.Module):
    """σ⁻¹ ∘ K ∘ σ: the kernel's own weights, reused on the mirror image."""

    def __init__(self, kernel: nn.Module) -> None:
        super().__init__()
        self.kernel = kernel

    def forward(self, heaps: Heaps, query: Tensor | None = None, context: Tensor | None = None) -> Tensor:
        """The map [B, N, outputs]. Mirroring keeps the nodes' numbers, so σ⁻¹ has nothing to move."""
        scores: Tensor = self.kernel(heaps.mirror(), query, context)
        return scores
