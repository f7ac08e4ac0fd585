"""The kinds of kernel: what a kernel's map means. The seventh kind, the write, is in `soft_plus`.

A choice among nodes is returned as log-probabilities [B, N]; nothing collapses until the caller takes an argmax.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

from treeheap.nn.heaps import Heaps

# Finite, so that a tree with no candidate at all gives no NaN, and a probability of zero times its logarithm is zero.
IMPOSSIBLE = -1e9


def choose(scores: Tensor, allowed: Tensor) -> Tensor:
    """Log-probabilities over the last axis, with all the mass on the allowed entries."""
    return scores.where(allowed, IMPOSSIBLE).log_softmax(-1).where(allowed, IMPOSSIBLE)


def search(heaps: Heaps, scores: Tensor) -> Tensor:
    """Which node matches the query? From a map [B, N, 1]."""
    return choose(_checked_map(scores, 1)[..., 0], heaps.present)


def route(heaps: Heaps, scores: Tensor) -> Tensor:
    """Where does a walk from the root stop? From a map [B, N, 3] of stop / left / right scores."""
    possible = F.pad(heaps.children >= 0, (1, 0), value=True)  # [B, N, 3]: a walk can always stop
    moves = choose(_checked_map(scores, 3), possible)
    arrives = heaps.sum_along_paths(moves[..., 1:])  # [B, N]
    return (arrives + moves[..., 0]).where(heaps.present, IMPOSSIBLE)


def merge(heaps: Heaps, merged: Tensor) -> Heaps:
    """Fold subheaps into their parents: each node that has a child takes its value from a map [B, N, D]."""
    inner = (heaps.children >= 0).any(-1, keepdim=True)
    return heaps.with_values(_checked_map(merged, heaps.values.shape[-1]).where(inner, heaps.values))


def decompose(heaps: Heaps, scores: Tensor) -> Tensor:
    """Which edge is cut? From a map [B, N, 2] that scores each node's two edges; the result has the same shape."""
    return choose(_checked_map(scores, 2).flatten(1), (heaps.children >= 0).flatten(1)).view_as(scores)


def align(codes: Tensor, other: Heaps, other_codes: Tensor) -> Tensor:
    """Which subheap of `other` is like each of ours? From maps [B, N, C] and [B, M, C]; gives [B, N, M]."""
    distances = (codes[:, :, None] - other_codes[:, None]).square().sum(-1)
    return choose(-distances, other.present[:, None])


def mirror(heaps: Heaps, scores: Tensor) -> Tensor:
    """How likely is each node to exchange its children? From a map [B, N, 1]; `Heaps.mirror` takes the decision."""
    return torch.where(heaps.present, F.logsigmoid(_checked_map(scores, 1)[..., 0]), IMPOSSIBLE)


def _checked_map(scores: Tensor, outputs: int) -> Tensor:
    if scores.ndim != 3 or scores.shape[-1] != outputs:
        raise ValueError(f"This kind needs a kernel's map [trees, nodes, {outputs}], not {list(scores.shape)}.")
    return scores
