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


class ReadableTree(NamedTuple):
    """A batch of trees, laid out for one read mode."""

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
        if self.mode == "root":
            return [self.nodes]
        if self.mode == "leaf":
            return [self.nodes, self.gaps]
        return [self.nodes, self.gaps, self.keys, self.stop_weight, self.stop_bias]

    def select(self, rows: Tensor) -> ReadableTree:
        """The trees of some of the sentences."""
        return self._replace(nodes=self.nodes[rows], gaps=self.gaps[rows], keys=self.keys[rows], lone=self.lone[rows])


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
        if mode == "root":
            return []
        if mode == "leaf":
            return [self.branch.weight]
        query_weight, _ = self.stop_hidden.weight.chunk(2, 1)
        return [self.branch.weight, query_weight @ self.query.weight]

    def lay_out(self, levels: list[Tensor], lengths: Tensor, extent: int, mode: str) -> ReadableTree:
        """Prepare the levels of a heap, root first and leaves included. No length is over `extent`."""
        plan = layout(mode, levels[-1].shape[1], extent, lengths.device)
        visible = levels[:1] if mode == "root" else levels[:-1]
        heap = torch.cat(visible, 1)  # (B, visible nodes, D), in array order
        gaps = (heap[:, 1::2] - heap[:, 2::2]).index_select(1, plan.forks) * heap.shape[2] ** -0.5
        stop_inputs = heap.index_select(1, plan.stops) + self.depth(plan.stop_levels)  # (B, S, D)
        _, node_weight = self.stop_hidden.weight.chunk(2, 1)
        keys = F.linear(stop_inputs, node_weight, self.stop_hidden.bias)
        lone = torch.where(lengths[:, None, None] <= plan.right_starts, CERTAIN, 0.0)
        nodes = heap.index_select(1, plan.nodes)
        return ReadableTree(nodes, gaps, keys, self.stop_logit.weight, self.stop_logit.bias, lone, plan, mode)


class Reading:
    """One pass over a `ReadableTree`: `read` for each token, then `back` for each in reverse, then `gradients`."""

    def __init__(self, tree: ReadableTree) -> None:
        self.tree = tree
        self.masses: list[Tensor] = []  # (n, N) for each token: the mass that stopped at each node
        self._tape: list[Tensor] = []  # what `read` saves, and `back` takes off again
        self._forks = tree.gaps.shape[1]
        self._has_stops = tree.keys.shape[1] > 0
        self._free_mass = 1 - FLOOR * tree.layout.levels.shape[1]  # what the floors leave to be shared out
        # What `gradients` needs of every token. A name that starts with d_ is the loss's gradient by that value.
        self._branches: list[Tensor] = []
        self._d_sides: list[Tensor] = []
        self._d_stops: list[Tensor] = []
        self._d_keys = torch.zeros_like(tree.keys)
        self._d_stop_weight = torch.zeros_like(tree.stop_weight)

    def read(self, projected: Tensor) -> Tensor:
        """The contexts (n, D), given the decoder's state under `Reader.projections`, side by side."""
        tree = self.tree
        n = len(projected)
        dim = self.tree.nodes.shape[2]
        if tree.mode == "root":
            self.masses.append(projected.new_ones(n, 1))
            return tree.nodes[:n, 0]
        self._branches.append(projected[:, :dim])
        choices = torch.baddbmm(tree.lone[:n], projected[:, None, :dim], tree.gaps[:n].mT)[:, 0]  # (n, F)
        if self._has_stops:
            pre_activation = tree.keys[:n] + projected[:, None, dim:]  # (n, S, D)
            activation = F.gelu(pre_activation)
            stops = F.linear(activation, tree.stop_weight, tree.stop_bias)[..., 0]  # (n, S)
            self._tape += [pre_activation, activation]
        if tree.mode == "native":
            choices = torch.cat([choices, stops], 1)
        log_outcomes = F.logsigmoid(torch.cat([choices, -choices], 1))  # (n, 2·choices): each yes, then each no
        route = (log_outcomes @ tree.layout.paths).exp_()  # (n, N)
        mass = route
        self._tape += [choices, route]
        if tree.mode == "floor":
            scores = ((route * stops) @ tree.layout.levels).tanh_()  # (n, K)
            shares = scores.softmax(1)
            weights = (self._free_mass * shares + FLOOR) @ tree.layout.levels.T  # (n, N): each node's level's weight
            mass = route * weights
            self._tape += [stops, scores, shares, weights]
        self.masses.append(mass)
        return torch.bmm(mass[:, None], tree.nodes[:n])[:, 0]

    def back(self, d_context: Tensor) -> list[Tensor]:
        """The gradients (n, D) of the projections for the latest token not yet taken back, from its context's."""
        tree = self.tree
        n = len(d_context)
        plan = self.tree.layout
        if tree.mode == "root":
            return []
        d_route = torch.bmm(d_context[:, None], tree.nodes[:n].mT)[:, 0]  # (n, N)
        if tree.mode == "floor":
            stops, scores, shares, weights = self._pop(4)
        choices, route = self._pop(2)
        if tree.mode == "floor":
            d_shares = self._free_mass * shares * ((d_route * route) @ plan.levels)
            d_level_scores = d_shares - shares * d_shares.sum(1, keepdim=True)  # (n, K): back through the softmax
            d_scores = (d_level_scores * (1 - scores * scores)) @ plan.levels.T  # (n, N): and through the tanh
            d_route = torch.addcmul(d_route * weights, d_scores, stops)
            d_stops = d_scores * route
        d_yes, d_no = ((d_route * route) @ plan.paths.T).chunk(2, 1)
        d_choices = torch.lerp(d_yes, -d_no, choices.sigmoid())  # (n, choices)
        d_sides = d_choices[:, : self._forks]
        self._d_sides.append(d_sides)
        d_branch = torch.bmm(d_sides[:, None], tree.gaps[:n])[:, 0]
        if not self._has_stops:
            return [d_branch]
        if tree.mode == "native":
            d_stops = d_choices[:, self._forks :].contiguous()
        pre_activation, activation = self._pop(2)
        slopes = torch.ops.aten.gelu_backward(tree.stop_weight.expand_as(pre_activation), pre_activation)  # (n, S, D)
        self._d_stops.append(d_stops)
        self._d_keys[:n].addcmul_(d_stops[..., None], slopes)
        self._d_stop_weight.addmm_(d_stops.view(1, -1), activation.flatten(0, 1))
        return [d_branch, torch.bmm(d_stops[:, None], slopes)[:, 0]]

    def gradients(self, d_contexts: list[Tensor]) -> list[Tensor]:
        """The gradients of `ReadableTree.differentiable`, from those of every token's context."""
        gradients = [_outer(self.masses, d_contexts)]
        if self.tree.mode != "root":
            gradients.append(_outer(self._d_sides[::-1], self._branches))
        if self._has_stops:
            gradients += [self._d_keys, self._d_stop_weight, torch.cat(self._d_stops).sum()[None]]
        return gradients

    def _pop(self, count: int) -> list[Tensor]:
        """The last `count` tensors of the tape, in the order in which they were saved."""
        return [self._tape.pop() for _ in range(count)][::-1]


def _outer(rows: list[Tensor], columns: list[Tensor]) -> Tensor:
    """(B, R, C): for each sentence, the sum over its tokens of the outer products of (n, R) and (n, C)."""
    return torch.bmm(_by_sentence(rows).mT, _by_sentence(columns))


def _by_sentence(steps: list[Tensor]) -> Tensor:
    """(B, T, C) from T tensors (n, C), with zeros after a sentence's end."""
    if len(steps[0]) == len(steps[-1]):
        return torch.stack(steps, 1)
    return pad_sequence(steps)
