"""The output layer and its cross-entropy in one pass, which is most of an update's time.

The gradient of the logits is the softmax less one at the target, so it is made in the logits' own memory, a chunk of
rows at a time, and at once multiplied out. Nothing of size tokens × vocabulary is kept for a backward pass.
"""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from treeheap.runtime import onednn

IGNORE = -100  # a target that does not count
CHUNK = 1 << 26  # logits at a time
NEVER = -1e4  # the logit of a word that only fills a row up
# A product writes rows of an odd length a third slower. In bfloat16 the matrix units also want whole tiles, and a CPU
# compiles a kernel for each new shape.
ALIGN = 32
BLOCK = 2048  # words at a time in a CPU's bfloat16 gradients, whose kernels slow down on wider ones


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
    space = workspace or Workspace()
    if space.dtype != features.dtype:
        spare = -len(features) % ALIGN
        features, targets = F.pad(features, (0, 0, 0, spare)), F.pad(targets, (0, spare), value=IGNORE)
    inputs = features, output.weight, output.bias, targets, space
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
    @onednn(True)
    def forward(ctx: Any, features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, space: Workspace) -> Tensor:
        (vocabulary, width), counted = weight.shape, targets != IGNORE
        spare = -vocabulary % ALIGN
        shares = (counted / counted.sum())[:, None]  # (P, 1): each token's weight in the mean
        d_weight = gathered = space.matrix("d_weight", vocabulary, width, weight)
        if space.dtype != weight.dtype:
            bias = F.pad(bias.to(space.dtype), (0, spare), value=NEVER)
            reduced, gathered = (space.matrix(name, len(bias), width, bias) for name in ("reduced", "gathered"))
            reduced[:vocabulary] = weight
            weight = reduced
        parts = -(-len(features) * vocabulary // CHUNK)
        block = BLOCK if bias.is_cpu and gathered is not d_weight else len(bias)
        chances, d_features, d_bias = [], torch.zeros_like(features), torch.zeros_like(bias)
        chunks = (tensor.chunk(parts) for tensor in (features, d_features, targets.clamp(min=0)[:, None], shares))
        for index, (rows, d_rows, wanted, share) in enumerate(zip(*chunks, strict=True)):
            aligned = space.matrix("logits", len(rows), vocabulary + spare, bias)
            aligned[:, len(bias) :].fill_(NEVER)
            logits = aligned[:, : len(bias)]
            torch.addmm(bias, rows.to(space.dtype), weight.T, out=logits)
            chances.append(torch.softmax(aligned, 1, out=aligned).gather(1, wanted))
            d_logits = logits.scatter_(1, wanted, chances[-1] - 1)
            weighted = (rows * share).to(space.dtype)
            for words in (slice(first, first + block) for first in range(0, len(bias), block)):
                d_rows += d_logits[:, words] @ weight[words]
                gathered[words].addmm_(d_logits[:, words].T, weighted, beta=1 if index else 0)
            d_bias.addmv_(d_logits.T, share[:, 0].to(space.dtype))
        if gathered is not d_weight:
            d_weight.copy_(gathered[:vocabulary])
        ctx.gradients = d_features.mul_(shares), d_weight, d_bias[:vocabulary].float()
        return -(torch.cat(chances).float().clamp(min=torch.finfo().tiny).log() * shares).sum()

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        gradients = ctx.gradients
        del ctx.gradients  # they are scaled in place
        if not (d_loss.is_cpu and d_loss == 1):
            torch._foreach_mul_(gradients, d_loss)
        return *gradients, None, None
