"""The output layer and its cross-entropy in one pass, which is most of an update's time.

The gradient of the logits is the softmax less one at the target, so it is made in the logits' own memory, a chunk of
rows at a time, and at once multiplied out. Nothing of size tokens × vocabulary is kept for a backward pass.
"""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

IGNORE = -100  # a target that does not count
CHUNK = 1 << 26  # logits at a time


class Workspace:
    """The type in which the output layer multiplies, and memory that it uses again for every loss.

    The system maps a new large tensor page by page, which takes as long as several passes over it. The price is that a
    loss's gradients hold only until the next loss is made in the same workspace.
    """

    def __init__(self, dtype: torch.dtype = torch.float32) -> None:
        self.dtype = dtype
        self._held: dict[str, Tensor] = {}

    def matrix(self, name: str, rows: int, columns: int, like: Tensor) -> Tensor:
        """A matrix of the type and device of `like`. It holds zeros, or what was last written under that name."""
        if name not in self._held or len(self._held[name]) < rows:
            self._held[name] = like.new_zeros(rows + rows // 8, columns)  # the next batch may have more tokens
        return self._held[name][:rows]


def mean_nll(output: nn.Linear, features: Tensor, targets: Tensor, workspace: Workspace | None = None) -> Tensor:
    """The mean negative log-likelihood of targets (P,) given features (P, C)."""
    inputs = features, output.weight, output.bias, targets, workspace or Workspace()
    loss: Tensor = _OutputLoss.apply(*inputs)  # type: ignore[no-untyped-call]
    return loss


@torch.no_grad()
def total_nll(output: nn.Linear, features: Tensor, targets: Tensor) -> Tensor:
    """The sum of the negative log-likelihoods, for evaluation."""
    rows = max(128, (1 << 19) // output.out_features)  # without a gradient to gather, chunks can stay in the cache
    chunks = zip(torch.split(features, rows), torch.split(targets, rows), strict=True)
    return torch.stack([F.cross_entropy(output(part), wanted, reduction="sum") for part, wanted in chunks]).sum()


class _OutputLoss(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, space: Workspace) -> Tensor:
        (vocabulary, width), counted = weight.shape, targets != IGNORE
        shares = (counted / counted.sum())[:, None]  # (P, 1): each token's weight in the mean
        d_weight = gathered = space.matrix("d_weight", vocabulary, width, weight)
        if space.dtype != weight.dtype:
            # The matrix units want aligned rows. The added words have a probability of zero.
            bias = F.pad(bias.to(space.dtype), (0, -vocabulary % 32), value=-1e4)
            reduced, gathered = (space.matrix(name, len(bias), width, bias) for name in ("reduced", "gathered"))
            reduced[:vocabulary] = weight
            weight = reduced
        parts = -(-len(features) * vocabulary // CHUNK)
        chances, d_features, d_bias = [], [], torch.zeros_like(bias)
        chunks = (tensor.chunk(parts) for tensor in (features, targets.clamp(min=0)[:, None], shares))
        for index, (rows, wanted, share) in enumerate(zip(*chunks, strict=True)):
            logits = space.matrix("logits", len(rows), len(bias), bias)
            torch.addmm(bias, rows.to(space.dtype), weight.T, out=logits)
            chances.append(torch.softmax(logits, 1, out=logits).gather(1, wanted))
            d_logits = logits.scatter_(1, wanted, chances[-1] - 1)
            d_features.append((d_logits @ weight) * share)
            gathered.addmm_(d_logits.T, (rows * share).to(space.dtype), beta=1 if index else 0)
            d_bias.addmv_(d_logits.T, share[:, 0].to(space.dtype))
        if gathered is not d_weight:
            d_weight.copy_(gathered[:vocabulary])
        ctx.gradients = torch.cat(d_features), d_weight, d_bias[:vocabulary].float()
        return -(torch.cat(chances).float().clamp(min=torch.finfo().tiny).log() * shares).sum()

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        gradients = ctx.gradients
        del ctx.gradients  # they are scaled in place
        if not (d_loss.is_cpu and d_loss == 1):
            torch._foreach_mul_(gradients, d_loss)
        return *gradients, None, None
