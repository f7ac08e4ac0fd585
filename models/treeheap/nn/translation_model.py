"""What training, scoring and translating ask of a model, whether it is a tree or not."""

from __future__ import annotations

from typing import Any, NamedTuple

from torch import Tensor, nn

from treeheap.nn.loss import Workspace


class Batch(NamedTuple):
    """B pairs, the longest target first. The P target tokens are packed: step t holds the first `sizes[t]` pairs."""

    source: Tensor  # (B, W)
    lengths: Tensor  # (B,) of the sources
    extent: int  # no source is longer
    previous: Tensor  # (P,) the token before each target token
    targets: Tensor  # (P,) `loss.IGNORE` where a batch of fixed shape is padded
    sizes: list[int]


class TranslationModel(nn.Module):
    """A model from source tokens to target tokens. `mode` is a tree's read mode; other models have only one."""

    arguments: dict[str, Any]  # of its constructor, so that a saved model can be built again

    @property
    def output_layer(self) -> nn.Linear:
        """The map from features to logits."""
        raise NotImplementedError

    def features(self, batch: Batch, mode: str) -> Tensor:
        """(P, C): what each target token is predicted from, given the true tokens before it."""
        raise NotImplementedError

    def loss(self, batch: Batch, mode: str, workspace: Workspace | None = None) -> Tensor:
        """The mean negative log-likelihood of the batch's target tokens."""
        raise NotImplementedError

    def greedy(self, source: Tensor, lengths: Tensor, mode: str) -> list[list[int]]:
        """For each of the sources (B, W), the likeliest token after token, until the model ends the sentence."""
        raise NotImplementedError


def output_limit(source: Tensor) -> int:
    """The tokens after which a translation that never ends is cut: more than any target in training has."""
    return 2 * source.shape[1] + 1
