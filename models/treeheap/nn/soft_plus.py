"""Soft plus, the write kernel: H' = Σₐ p(a) · Plusₐ(H, x), a mixture of hard writes that lets a gradient through.

Shapes: B heaps, A candidate addresses, N slots of a heap's array, D numbers a slot.
"""

import torch
from torch import Tensor
from torch.nn import functional as F


def soft_plus(weights: Tensor, results: Tensor) -> Tensor:
    """Mix the hard results [B, A, …] of writing at each address, with the probabilities `weights` [B, A]."""
    while weights.ndim < results.ndim:
        weights = weights[..., None]
    return (weights * results).sum(1)


def collapse(scores: Tensor) -> Tensor:
    """The limit of softmax(scores / τ) at τ = 0: all the weight on the best address."""
    return F.one_hot(scores.argmax(-1), scores.shape[-1]).to(scores.dtype)


def free_slots(present: Tensor) -> Tensor:
    """Where plus is defined in heaps in array order, [B, N]: the empty slots whose parent exists, or an empty root."""
    parents = present[:, torch.arange(present.shape[1] - 1, device=present.device) // 2]
    return ~present & F.pad(parents, (1, 0), value=True)


def write(values: Tensor, weights: Tensor, item: Tensor) -> Tensor:
    """(1 − p[i]) · old[i] + p[i] · item, for `values` [B, N, D], `weights` [B, N] and `item` [B, D].

    With weights that sum to 1 over the free slots, this is soft plus, without the cost of its N candidate heaps.
    With weights over all slots it is the naive memory write, which may overwrite a node or leave one without a parent.
    """
    return torch.lerp(values, item[:, None], weights[..., None])
