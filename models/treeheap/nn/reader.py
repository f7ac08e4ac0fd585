"""Reading a context from the tree, from the root down, for one target token after another.

`Reader` holds the parameters, and does once a batch all that does not depend on the decoder's state. `Reading` is the
rest, a token at a time, with its derivative written out: autograd would spend longer on bookkeeping than on arithmetic.
Shapes are those of `layout`, with B sentences, of which the first n are still being decoded.
"""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from treeheap.nn.layout import Layout, layout

FLOOR = 0.02  # the least mass of a level in floor mode
CERTAIN = 1e4  # a logit whose other outcome has a probability of exactly zero


class Tree(NamedTuple):
    """A batch of trees, laid out for one read mode. The tensors of `differentiable` come first."""

    nodes: Tensor  # (B, N, D)
    gaps: Tensor  # (B, F, D): (left child − right child) / √D, as a softmax over two sides sees only their difference
    keys: Tensor  # (B, S, D): the nodes' half of the stop MLP's first layer
    stop_weight: Tensor  # (1, D)
    stop_bias: Tensor  # (1,)
    lone: Tensor  # (B, 1, F): CERTAIN where a fork has no right child
    layout: Layout
    mode: str

    def differentiable(self) -> list[Tensor]:
        """The tensors that the mode reads, in the order of `Reading.gradients`."""
        return list(self[: {"root": 1, "leaf": 2}.get(self.mode, 5)])  # type: ignore[arg-type]


class Reader(nn.Module):
    """The parameters of the descent."""

    def __init__(self, dim: int, hidden: int, leaves: int) -> None:
        super().__init__()
        self.query = nn.Linear(hidden, dim, bias=False)
        self.branch = nn.Linear(hidden, dim, bias=False)
        self.stop_hidden = nn.Linear(2 * dim, dim)
        self.stop_logit = nn.Linear(dim, 1)
        self.depth = nn.Embedding(leaves.bit_length(), dim)

    def projections(self, mode: str) -> list[Tensor]:
        """(D, H) each: the maps from the decoder's state to the branch vector and to its half of the stop MLP."""
        if mode in ("root", "leaf"):
            return [] if mode == "root" else [self.branch.weight]
        return [self.branch.weight, self.stop_hidden.weight.chunk(2, 1)[0] @ self.query.weight]

    def lay_out(self, levels: list[Tensor], lengths: Tensor, extent: int, mode: str) -> Tree:
        """Prepare the levels of a heap, root first and leaves included. No length is over `extent`."""
        plan = layout(mode, levels[-1].shape[1], extent, lengths.device)
        heap = torch.cat(levels[: 1 if mode == "root" else -1], 1)  # (B, visible nodes, D)
        gaps = (heap[:, 1::2] - heap[:, 2::2]).index_select(1, plan.forks) * heap.shape[2] ** -0.5
        keys = F.linear(
            heap.index_select(1, plan.stops) + self.depth(plan.stop_levels),
            self.stop_hidden.weight.chunk(2, 1)[1],
            self.stop_hidden.bias,
        )
        lone = (lengths[:, None, None] <= plan.right_starts) * CERTAIN
        stop = self.stop_logit
        return Tree(heap.index_select(1, plan.nodes), gaps, keys, stop.weight, stop.bias, lone, plan, mode)


class Reading:
    """One pass over a `Tree`: `read` for each token in turn, then `back` for each in reverse, then `gradients`."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.masses: list[Tensor] = []  # (n, N) for each token: the mass that stopped at each node
        self._tape: list[Tensor] = []
        self._forks, self._has_stops = tree.gaps.shape[1], tree.keys.shape[1] > 0
        self._spread = 1 - FLOOR * tree.layout.levels.shape[1]
        self._branches: list[Tensor] = []
        self._d_margins: list[Tensor] = []
        self._d_stops: list[Tensor] = []
        self._d_keys, self._d_stop_weight = torch.zeros_like(tree.keys), torch.zeros_like(tree.stop_weight)

    def read(self, projected: Tensor) -> Tensor:
        """The contexts (n, D), given the decoder's state under `Reader.projections`, side by side."""
        tree, n, dim = self.tree, len(projected), self.tree.nodes.shape[2]
        if tree.mode == "root":
            self.masses.append(projected.new_ones(n, 1))
            return tree.nodes[:n, 0]
        self._branches.append(projected[:, :dim])
        choices = torch.baddbmm(tree.lone[:n], projected[:, None, :dim], tree.gaps[:n].mT)[:, 0]  # (n, F)
        if self._has_stops:
            before = tree.keys[:n] + projected[:, None, dim:]  # (n, S, D)
            after = F.gelu(before)
            stops = F.linear(after, tree.stop_weight, tree.stop_bias)[..., 0]  # (n, S)
            self._tape += [before, after]
        if tree.mode == "native":
            choices = torch.cat([choices, stops], 1)
        mass = route = (F.logsigmoid(torch.cat([choices, -choices], 1)) @ tree.layout.paths).exp_()  # (n, N)
        self._tape += [choices, route]
        if tree.mode == "floor":
            scores = ((route * stops) @ tree.layout.levels).tanh_()  # (n, K)
            shares = scores.softmax(1)
            weights = (self._spread * shares + FLOOR) @ tree.layout.levels.T  # (n, N): each node's level's weight
            mass = route * weights
            self._tape += [stops, scores, shares, weights]
        self.masses.append(mass)
        return torch.bmm(mass[:, None], tree.nodes[:n])[:, 0]

    def back(self, d_context: Tensor) -> list[Tensor]:
        """The gradients (n, D) of the projections for the latest token not yet taken back, from its context's."""
        tree, n, plan = self.tree, len(d_context), self.tree.layout
        if tree.mode == "root":
            return []
        d_route = torch.bmm(d_context[:, None], tree.nodes[:n].mT)[:, 0]  # (n, N)
        if tree.mode == "floor":
            stops, scores, shares, weights = self._pop(4)
        choices, route = self._pop(2)
        if tree.mode == "floor":
            d_shares = self._spread * shares * ((d_route * route) @ plan.levels)
            d_scores = ((d_shares - shares * d_shares.sum(1, keepdim=True)) * (1 - scores * scores)) @ plan.levels.T
            d_route, d_stops = torch.addcmul(d_route * weights, d_scores, stops), d_scores * route
        d_yes, d_no = ((d_route * route) @ plan.paths.T).chunk(2, 1)
        d_choices = torch.lerp(d_yes, -d_no, choices.sigmoid())
        d_margins = d_choices[:, : self._forks]
        self._d_margins.append(d_margins)
        d_branch = torch.bmm(d_margins[:, None], tree.gaps[:n])[:, 0]
        if not self._has_stops:
            return [d_branch]
        if tree.mode == "native":
            d_stops = d_choices[:, self._forks :].contiguous()
        before, after = self._pop(2)
        slopes = torch.ops.aten.gelu_backward(tree.stop_weight.expand_as(before), before)  # (n, S, D)
        self._d_stops.append(d_stops)
        self._d_keys[:n].addcmul_(d_stops[..., None], slopes)
        self._d_stop_weight.addmm_(d_stops.view(1, -1), after.flatten(0, 1))
        return [d_branch, torch.bmm(d_stops[:, None], slopes)[:, 0]]

    def gradients(self, d_contexts: list[Tensor]) -> list[Tensor]:
        """The gradients of `Tree.differentiable`, from those of every token's context."""
        found = [_outer(self.masses, d_contexts)]
        if self.tree.mode != "root":
            found.append(_outer(self._d_margins[::-1], self._branches))
        if self._has_stops:
            found += [self._d_keys, self._d_stop_weight, torch.cat(self._d_stops).sum()[None]]
        return found

    def _pop(self, count: int) -> list[Tensor]:
        return [self._tape.pop() for _ in range(count)][::-1]


def _outer(rows: list[Tensor], columns: list[Tensor]) -> Tensor:
    """(B, R, C): for each sentence, the sum over its tokens of the outer products of (n, R) and (n, C)."""
    return torch.bmm(_by_sentence(rows).mT, _by_sentence(columns))


def _by_sentence(steps: list[Tensor]) -> Tensor:
    return torch.stack(steps, 1) if len(steps[0]) == len(steps[-1]) else pad_sequence(steps)
