"""The output layer and its cross-entropy in one pass, which is most of an update's time.

The gradient of the logits is the softmax less one at the target, so it is made in the logits' own memory, a chunk of
rows at a time, and at once multiplied out. Nothing of size tokens × vocabulary is kept for a backward pass.
"""

from __future__ import annotations

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from treeheap.runtime import onednn

IGNORE = -100  # a target that does not count
CHUNK = 1 << 26  # logits at a time
NEVER = -1e4  # the logit of a word that only fills a row up
# Sizes are rounded up to a multiple of this. A product writes rows of an odd length a third slower; in bfloat16 the
# matrix units also want whole tiles, and a CPU compiles a kernel for each new shape.
ALIGN = 32
BLOCK = 2048  # words at a time in a CPU's bfloat16 gradients, whose kernels slow down on wider ones


class Workspace:
    """The type in which the output layer multiplies, and memory that it uses again for every loss.

    The system maps a new large tensor page by page, which takes as long as several passes over it. The price is that a
    loss's gradients hold only until the next loss is made in the same workspace.
    """

    def __init__(self, dtype: torch.dtype = torch.float32) -> None:
        self.dtype = dtype
        self._matrices: dict[str, Tensor] = {}

    def matrix(self, name: str, rows: int, columns: int, like: Tensor) -> Tensor:
        """A matrix of the type and device of `like`. It holds zeros, or what was last written under that name."""
        if name not in self._matrices or len(self._matrices[name]) < rows:
            self._matrices[name] = like.new_zeros(rows + rows // 8, columns)  # the next batch may have more tokens
        return self._matrices[name][:rows]


def mean_nll(output: nn.Linear, features: Tensor, targets: Tensor, workspace: Workspace | None = None) -> Tensor:
    """The mean negative log-likelihood of targets (P,) given features (P, C)."""
    workspace = workspace or Workspace()
    if workspace.dtype != features.dtype:
        spare_rows = -len(features) % ALIGN
        features = F.pad(features, (0, 0, 0, spare_rows))
        targets = F.pad(targets, (0, spare_rows), value=IGNORE)
    inputs = features, output.weight, output.bias, targets, workspace
    loss: Tensor = _OutputLoss.apply(*inputs)  # type: ignore[no-untyped-call]
    return loss


@torch.no_grad()
def token_nlls(output: nn.Linear, features: Tensor, targets: Tensor) -> Tensor:
    """(P,): the negative log-likelihood of each target, for evaluation."""
    rows = max(128, (1 << 19) // output.out_features)  # without a gradient to gather, chunks can stay in the cache
    chunks = zip(torch.split(features, rows), torch.split(targets, rows), strict=True)
    return torch.cat([F.cross_entropy(output(part), wanted, reduction="none") for part, wanted in chunks])


class _OutputLoss(torch.autograd.Function):
    @staticmethod
    @onednn(True)
    def forward(
        ctx: Any, features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, workspace: Workspace
    ) -> Tensor:
        # Shapes: P tokens, of which n are in one chunk; C features; V words.
        vocabulary, width = weight.shape
        spare_words = -vocabulary % ALIGN
        counted = targets != IGNORE
        shares = (counted / counted.sum())[:, None]  # (P, 1): each token's weight in the mean
        d_weight = workspace.matrix("d_weight", vocabulary, width, like=weight)  # (V, C)
        d_weight_sum = d_weight  # where the chunks' gradients add up, in the type of the products

        is_reduced = workspace.dtype != weight.dtype
        if is_reduced:
            bias = F.pad(bias.to(workspace.dtype), (0, spare_words), value=NEVER)
            reduced_weight = workspace.matrix("reduced_weight", len(bias), width, like=bias)
            reduced_weight[:vocabulary] = weight
            weight = reduced_weight
            d_weight_sum = workspace.matrix("d_weight_sum", len(bias), width, like=bias)
        block = BLOCK if is_reduced and bias.is_cpu else len(bias)

        d_features = torch.zeros_like(features)
        d_bias = torch.zeros_like(bias)
        target_probabilities = []
        chunk_count = math.ceil(len(features) * vocabulary / CHUNK)
        by_token = (features, d_features, targets.clamp(min=0)[:, None], shares)
        chunks = zip(*(tensor.chunk(chunk_count) for tensor in by_token), strict=True)
        for index, (rows, d_rows, wanted, share) in enumerate(chunks):
            aligned = workspace.matrix("logits", len(rows), vocabulary + spare_words, like=bias)
            aligned[:, len(bias) :].fill_(NEVER)
            logits = aligned[:, : len(bias)]  # (n, V)
            torch.addmm(bias, rows.to(workspace.dtype), weight.T, out=logits)
            torch.softmax(aligned, 1, out=aligned)
            target_probability = aligned.gather(1, wanted)  # (n, 1)
            target_probabilities.append(target_probability)

            d_logits = logits.scatter_(1, wanted, target_probability - 1)
            weighted_rows = (rows * share).to(workspace.dtype)  # (n, C)
            keep_sum = 1 if index else 0  # the first chunk overwrites what the last loss left in the workspace
            for first_word in range(0, len(bias), block):
                words = slice(first_word, first_word + block)
                d_rows += d_logits[:, words] @ weight[words]
                d_weight_sum[words].addmm_(d_logits[:, words].T, weighted_rows, beta=keep_sum)
            d_bias.addmv_(d_logits.T, share[:, 0].to(workspace.dtype))

        if is_reduced:
            d_weight.copy_(d_weight_sum[:vocabulary])
        ctx.gradients = d_features.mul_(shares), d_weight, d_bias[:vocabulary].float()
        probabilities = torch.cat(target_probabilities).float().clamp(min=torch.finfo().tiny)  # (P, 1)
        return -(probabilities.log() * shares).sum()

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        gradients = ctx.gradients
        del ctx.gradients  # they are scaled in place
        # The factor is nearly always 1, but to ask a GPU for its value would make the host wait.
        if not (d_loss.is_cpu and d_loss == 1):
            for gradient in gradients:
                gradient.mul_(d_loss)
        return *gradients, None, None
