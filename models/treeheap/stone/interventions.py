"""Ways to disturb the tree that the decoder reads, and the damage that each does: the rise in held-out NLL.

    damage = Damage(model, "leaf", experiment.test)
    damage.by_depth(detail_shuffle), damage.of(source_shuffle)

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
        self._depths = range(held_out.parts[0].others.shape[1].bit_length() - 1)
        self.intact = self._score()

    def of(self, intervention: Levels) -> float:
        """The damage of `source_shuffle` or `force_algebraic`."""
        return self._score(intervention).nll - self.intact.nll

    def by_depth(self, intervention: Callable[[int, Encoder, Part], list[Tensor]]) -> list[float]:
        """The damage of `detail_shuffle`, `address_swap` or `pre_fold_mirror` at each depth."""
        return [self.of(partial(intervention, depth)) for depth in self._depths]


def detail_shuffle(depth: int, encoder: Encoder, part: Part) -> list[Tensor]:
    """Unfold with the details, at one depth, of a different sentence of the same length."""
    own, other = (encoder.fold(source, part.batch.lengths)[0] for source in (part.batch.source, part.others))
    own.details[depth], own.turns[depth] = other.details[depth], other.turns[depth]
    return encoder.codec.unfold(own)


def address_swap(depth: int, encoder: Encoder, part: Part) -> list[Tensor]:
    """Exchange the two outputs of one UNFOLD step, while the lower details stay in place."""
    return encoder.codec.unfold(encoder.fold(part.batch.source, part.batch.lengths)[0], swap=depth)


def pre_fold_mirror(depth: int, encoder: Encoder, part: Part) -> list[Tensor]:
    """Exchange the two subheaps before one depth's fold, and recompute upwards."""
    return encoder.codec.unfold(encoder.fold(part.batch.source, part.batch.lengths, mirror=depth)[0])


def force_algebraic(encoder: Encoder, part: Part) -> list[Tensor]:
    """Switch the codec's residuals off."""
    return encoder.codec.unfold(encoder.fold(part.batch.source, part.batch.lengths, algebraic=True)[0], algebraic=True)


def source_shuffle(encoder: Encoder, part: Part) -> list[Tensor]:
    """Read the whole state of a different sentence of the same length: the control that the source is read at all."""
    return encoder.codec.unfold(encoder.fold(part.others, part.batch.lengths)[0])
