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


def mean_nll(output: nn.Linear, features: Tensor, targets: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    """The mean negative log-likelihood of targets (P,) given features (P, C), with the products made in `dtype`."""
    loss: Tensor = _OutputLoss.apply(features, output.weight, output.bias, targets, dtype)  # type: ignore[no-untyped-call]
    return loss


@torch.no_grad()
def total_nll(output: nn.Linear, features: Tensor, targets: Tensor) -> Tensor:
    """The sum of the negative log-likelihoods, for evaluation."""
    rows = max(128, (1 << 19) // output.out_features)  # without a gradient to gather, chunks can stay in the cache
    chunks = zip(torch.split(features, rows), torch.split(targets, rows), strict=True)
    return torch.stack([F.cross_entropy(output(part), wanted, reduction="sum") for part, wanted in chunks]).sum()


class _OutputLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, dtype: torch.dtype
    ) -> Tensor:
        vocabulary, counted = len(weight), targets != IGNORE
        shares = (counted / counted.sum())[:, None]  # (P, 1): each token's weight in the mean
        if dtype != weight.dtype:
            # The matrix units want aligned rows. The added words have a probability of zero.
            spare = -vocabulary % 32
            weight, bias = F.pad(weight.to(dtype), (0, 0, 0, spare)), F.pad(bias.to(dtype), (0, spare), value=-1e4)
        parts = -(-len(features) * vocabulary // CHUNK)
        chances, d_features, d_weight, d_bias = [], [], None, torch.zeros_like(bias)
        chunks = (tensor.chunk(parts) for tensor in (features, targets.clamp(min=0)[:, None], shares))
        for rows, wanted, share in zip(*chunks, strict=True):
            d_logits = torch.addmm(bias, rows.to(dtype), weight.T)
            torch.softmax(d_logits, 1, out=d_logits)
            chances.append(d_logits.gather(1, wanted))
            d_logits.scatter_(1, wanted, chances[-1] - 1)
            d_features.append((d_logits @ weight) * share)
            weighted = (rows * share).to(dtype)
            d_weight = d_logits.T @ weighted if d_weight is None else d_weight.addmm_(d_logits.T, weighted)
            d_bias.addmv_(d_logits.T, share[:, 0].to(dtype))
        assert d_weight is not None
        ctx.gradients = torch.cat(d_features), d_weight[:vocabulary].float(), d_bias[:vocabulary].float()
        return -(torch.cat(chances).float().clamp(min=torch.finfo().tiny).log() * shares).sum()

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        gradients = ctx.gradients
        del ctx.gradients  # they are scaled in place
        return *(gradient.mul_(d_loss) for gradient in gradients), None, None
