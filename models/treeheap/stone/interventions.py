"""Ways to disturb the tree that the decoder reads, and the damage that each does: the rise in held-out NLL.

    damage = Damage(model, "leaf", experiment.test)
    damage.by_depth(detail_shuffle), damage.of(force_algebraic)

Depth 0 is the fold of the leaves, which the decoder never sees: there `detail_shuffle` and `address_swap` do nothing.
Nor does `address_swap` at depth 1, since the decoder never sees a side and no visible detail lies lower.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from torch import Tensor

from treeheap.nn.translator import Encoder, Translator
from treeheap.stone.evaluation import HeldOut, Levels, Part


class Damage:
    """Scores interventions on one model, read in one mode."""

    def __init__(self, model: Translator, mode: str, held_out: HeldOut) -> None:
        self._score = partial(held_out.score, model, mode)
        leaves = held_out.parts[0].batch.source.shape[1]
        self._depths = range(leaves.bit_length() - 1)
        self.intact = self._score()

    def of(self, intervention: Levels) -> float:
        """The damage of one intervention, such as `force_algebraic`."""
        return self._score(intervention).nll - self.intact.nll

    def by_depth(self, intervention: Callable[[int, Encoder, Part], list[Tensor]]) -> list[float]:
        """The damage of `detail_shuffle`, `address_swap` or `pre_fold_mirror` at each depth."""
        return [self.of(partial(intervention, depth)) for depth in self._depths]


def detail_shuffle(depth: int, encoder: Encoder, part: Part) -> list[Tensor]:
    """Unfold with the details, at one depth, of a different sentence of the same length."""
    own, _ = encoder.fold(part.batch.source, part.batch.lengths)
    other, _ = encoder.fold(part.others, part.batch.lengths)
    own.details[depth] = other.details[depth]
    own.turns[depth] = other.turns[depth]
    return encoder.codec.unfold(own)


def address_swap(depth: int, encoder: Encoder, part: Part) -> list[Tensor]:
    """Exchange the two outputs of one UNFOLD step, while the lower details stay in place."""
    state, _ = encoder.fold(part.batch.source, part.batch.lengths)
    return encoder.codec.unfold(state, swap=depth)


def pre_fold_mirror(depth: int, encoder: Encoder, part: Part) -> list[Tensor]:
    """Exchange the two subheaps before one depth's fold, and recompute upwards."""
    state, _ = encoder.fold(part.batch.source, part.batch.lengths, mirror=depth)
    return encoder.codec.unfold(state)


def force_algebraic(encoder: Encoder, part: Part) -> list[Tensor]:
    """Switch the codec's residuals off."""
    state, _ = encoder.fold(part.batch.source, part.batch.lengths, algebraic=True)
    return encoder.codec.unfold(state, algebraic=True)
