"""FOLD and UNFOLD: one lifting step, shared by every pair of siblings in a heap.

    detail = R − P(L)        P(x) = x     + 0.25·tanh(MLP_P(x))
    parent = L + U(detail)   U(d) = 0.6·d + 0.25·tanh(MLP_U(d))

The step can be undone whatever P and U are. Depth 0 is the fold of the leaves. Shapes: B sentences, W leaves (a power
of two), D features. A node beyond a sentence's end holds an arbitrary value; `exists` tells which those are.
"""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

KINDS = (
    "learned",  # P and U are trained; the left child always anchors the fold
    "algebraic",  # no residuals: parent = 0.4·L + 0.6·R
    "frozen_random",  # random residuals that are never trained
    "learned_gate",  # as learned, and a straight-through gate picks the child that anchors each fold
    "random_gate",  # that gate, never trained
    "mean",  # a node is the mean of the leaves under it, so it is blind to their order
)


class FoldedHeap(NamedTuple):
    """A folded heap: all that UNFOLD needs. The lists start at depth 0."""

    root: Tensor  # (B, D)
    details: list[Tensor]  # (B, W/2, D), (B, W/4, D), … (B, 1, D)
    turns: list[Tensor | None]  # (B, pairs, 1): 1 where the right child is the anchor; None where the left always is
    lengths: Tensor  # (B,)


def leaf_counts(lengths: Tensor, nodes: int, span: int) -> Tensor:
    """(B, nodes): the tokens under each node of a level whose nodes span `span` leaves."""
    return (lengths[:, None] - torch.arange(0, nodes * span, span, device=lengths.device)).clamp(0, span)


def exists(lengths: Tensor, nodes: int, span: int) -> Tensor:
    """(B, nodes): which nodes of that level have a token under them."""
    return lengths[:, None] > torch.arange(0, nodes * span, span, device=lengths.device)


class Codec(nn.Module):
    """The lifting codec, of one of `KINDS`."""

    def __init__(self, dim: int, kind: str = "learned") -> None:
        super().__init__()
        if kind not in KINDS:
            raise ValueError(f"Unknown codec {kind!r}. Use one of: {', '.join(KINDS)}.")
        self.kind = kind
        has_residuals = kind not in ("algebraic", "mean")
        last_layer_std = 0.02 if kind == "frozen_random" else 0.0
        self.predict = _mlp(dim, last_layer_std) if has_residuals else None
        self.update = _mlp(dim, last_layer_std) if has_residuals else None
        self.gate = None
        if kind in ("learned_gate", "random_gate"):
            self.gate = nn.Linear(2 * dim, 1).requires_grad_(kind == "learned_gate")
        if kind == "frozen_random":
            self.requires_grad_(False)

    def fold(
        self, leaves: Tensor, lengths: Tensor, *, mirror: int | None = None, algebraic: bool = False
    ) -> tuple[FoldedHeap, list[Tensor]]:
        """Fold leaves (B, W, D). Returns the state and the levels, root first: (B, 1, D), (B, 2, D), … (B, W, D).

        The levels are those that `unfold` gives back, so training has no need to unfold. At depth `mirror` each pair
        of subheaps enters the fold exchanged. `algebraic` switches the residuals off.
        """
        levels = [leaves]
        details = []
        turns = []
        for depth in range(leaves.shape[1].bit_length() - 1):
            left, right = torch.unflatten(levels[0], 1, (-1, 2)).unbind(2)  # (B, pairs, D) each
            turn = self._turn(left, right, depth == mirror)
            anchor, other = _exchange(left, right, turn)
            paired, share = self._pairs(lengths, left.shape[1], depth, turn)
            detail = other - anchor - _residual(self.predict, anchor, paired, algebraic)  # (B, pairs, D)
            detail = detail * paired  # zero where a left child has no sibling
            parent = anchor + share * detail + _residual(self.update, detail, paired, algebraic)
            levels.insert(0, torch.where(paired, parent, left))
            details.append(detail)
            turns.append(turn)
        return FoldedHeap(levels[0][:, 0], details, turns, lengths), levels

    def unfold(self, state: FoldedHeap, *, swap: int | None = None, algebraic: bool = False) -> list[Tensor]:
        """The levels of a state, root first. At depth `swap` the two outputs change places, and the details do not."""
        levels = [state.root[:, None]]
        for depth in reversed(range(len(state.details))):
            parent = levels[-1]
            detail = state.details[depth]
            turn = state.turns[depth]
            paired, share = self._pairs(state.lengths, parent.shape[1], depth, turn)
            anchor = parent - share * detail - _residual(self.update, detail, paired, algebraic)
            other = detail + anchor + _residual(self.predict, anchor, paired, algebraic)
            left, right = _exchange(anchor, other, turn)
            if depth == swap:
                left, right = right, left
            left = torch.where(paired, left, parent)
            levels.append(torch.stack([left, right], 2).flatten(1, 2))  # (B, 2·pairs, D)
        return levels

    def _turn(self, left: Tensor, right: Tensor, mirrored: bool) -> Tensor | None:
        """(B, pairs, 1): 1 where the right child anchors the fold. None if the left one always does."""
        if self.gate is None:
            return torch.ones_like(left[..., :1]) if mirrored else None
        children = [right, left] if mirrored else [left, right]
        soft = torch.sigmoid(self.gate(torch.cat(children, -1))).to(left.dtype)
        turn = (soft > 0.5).to(soft.dtype) + (soft - soft.detach())  # straight-through: a hard value, a soft gradient
        return 1 - turn if mirrored else turn

    def _pairs(self, lengths: Tensor, pairs: int, depth: int, turn: Tensor | None) -> tuple[Tensor, Tensor | float]:
        """(B, pairs, 1): which pairs have both children, and the share of the detail that goes into their parent."""
        paired = exists(lengths - (1 << depth), pairs, 2 << depth)[..., None]
        if self.kind != "mean":
            return paired, 0.6
        counts = leaf_counts(lengths, 2 * pairs, 1 << depth).float().view(-1, pairs, 2)  # (B, pairs, 2)
        under_left, under_right = counts.chunk(2, 2)
        _, under_other = _exchange(under_left, under_right, turn)
        return paired, under_other / (under_left + under_right).clamp(min=1)


def _mlp(dim: int, last_layer_std: float) -> nn.Sequential:
    last = nn.Linear(2 * dim, dim)
    nn.init.normal_(last.weight, std=last_layer_std)
    nn.init.zeros_(last.bias)
    return nn.Sequential(nn.LayerNorm(dim), nn.Linear(dim, 2 * dim), nn.GELU(), last)


def _residual(mlp: nn.Module | None, nodes: Tensor, paired: Tensor, switched_off: bool) -> Tensor | float:
    """0.25·tanh(MLP(nodes)) for nodes (B, pairs, D). It is only meaningful where `paired` (B, pairs, 1) is true."""
    if mlp is None or switched_off:
        return 0.0
    if nodes.device.type != "cpu":  # picking rows would make the host wait for the device
        return 0.25 * torch.tanh(mlp(nodes))
    # Half of a heap or more is empty, so a CPU saves time by computing only the rows that count.
    rows = paired.flatten().nonzero()[:, 0]
    flat = nodes.flatten(0, 1)  # (B·pairs, D)
    residuals = 0.25 * torch.tanh(mlp(flat.index_select(0, rows)))
    return torch.zeros_like(flat).index_copy_(0, rows, residuals).view_as(nodes)


def _exchange(first: Tensor, second: Tensor, turn: Tensor | None) -> tuple[Tensor, Tensor]:
    """The two, in each other's place where `turn` is 1. As a mixture, so that `turn` gets a gradient."""
    if turn is None:
        return first, second
    return torch.lerp(first, second, turn), torch.lerp(second, first, turn)
