"""The decoder's loop over target tokens: read a context, then step a GRU. Forward and backward are both written out.

Tokens are packed: P rows, step after step, and step t holds the first `sizes[t]` sentences. Only what the next step
needs is done inside the loop; each weight's gradient is one product over all rows afterwards.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
from torch import Tensor

from treeheap.nn.reader import Reading, Tree


class Weights(NamedTuple):
    """What the loop multiplies by."""

    state: Tensor  # (3H + R, H): the GRU's map of its state, then the reader's projections
    bias: Tensor  # (3H + R,)
    context: Tensor  # (3H, D): the context's half of the GRU's map of its input


class Step(NamedTuple):
    """One token of n sentences."""

    state: Tensor  # (n, H)
    context: Tensor  # (n, D)
    gates: Tensor  # (n, 2H): reset and update
    candidate: Tensor  # (n, H)
    recalled: Tensor  # (n, H): the old state's part in the candidate, before the reset gate


def step(reading: Reading, weights: Weights, state: Tensor, fed: Tensor) -> Step:
    """Advance by one token. `fed` (n, 3H) is the previous token's half of the GRU's input."""
    hidden = state.shape[1]
    mapped = torch.addmm(weights.bias, state, weights.state.T)
    old, recalled, projected = mapped.split_with_sizes((2 * hidden, hidden, mapped.shape[1] - 3 * hidden), 1)
    context = reading.read(projected)
    new, proposed = torch.addmm(fed, context, weights.context.T).split_with_sizes((2 * hidden, hidden), 1)
    gates = (new + old).sigmoid_()
    reset, update = gates.chunk(2, 1)
    candidate = torch.addcmul(proposed, reset, recalled).tanh_()
    return Step(torch.lerp(candidate, state, update), context, gates, candidate, recalled)


def recur(tree: Tree, weights: Weights, fed: Tensor, sizes: list[int]) -> tuple[Tensor, Tensor]:
    """Every token's [state, context] (P, H + D), and the mass that stopped at each level (P, K)."""
    features, masses = _Recurrence.apply(tree, sizes, fed, *weights, *tree.differentiable())  # type: ignore[no-untyped-call]
    return features, masses


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, tree: Tree, sizes: list[int], fed: Tensor, *tensors: Tensor) -> tuple[Tensor, Tensor]:
        weights, reading = Weights(*tensors[:3]), Reading(tree)
        state = fed.new_zeros(sizes[0], weights.state.shape[1])
        earlier, steps = [], []
        for fed_now in fed.split_with_sizes(sizes):
            earlier.append(state[: len(fed_now)])
            steps.append(step(reading, weights, earlier[-1], fed_now))
            state = steps[-1].state
        packed = Step(*map(torch.cat, zip(*steps, strict=True)))
        masses = torch.cat(reading.masses) @ tree.layout.levels
        ctx.mark_non_differentiable(masses)
        ctx.tape = reading, weights, packed, torch.cat(earlier), sizes
        return torch.cat([packed.state, packed.context], 1), masses

    @staticmethod
    def backward(ctx: Any, d_features: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
        reading, weights, packed, earlier, sizes = ctx.tape
        del ctx.tape  # it is used up below
        hidden = earlier.shape[1]
        d_states, d_contexts = (part.clone().split_with_sizes(sizes) for part in d_features.tensor_split((hidden,), 1))
        # These start as slopes of the new state, and each step multiplies its rows by that state's gradient.
        d_fed, d_mapped = _slopes(packed, earlier)
        updates = packed.gates[:, hidden:].split_with_sizes(sizes)
        rows = list(
            zip(
                d_states,
                d_contexts,
                d_fed.split_with_sizes(sizes),
                d_mapped.split_with_sizes(sizes),
                updates,
                strict=True,
            )
        )
        found = []
        for index, (d_state, d_context, fed_slopes, mapped_slopes, update) in reversed(list(enumerate(rows))):
            d_context.addmm_(fed_slopes.mul_(d_state[:, None]).flatten(1), weights.context)
            found.append(torch.cat([mapped_slopes.mul_(d_state[:, None]).flatten(1), *reading.back(d_context)], 1))
            if index:
                d_states[index - 1][: len(d_state)].addcmul_(d_state, update).addmm_(found[-1], weights.state)
        d_fed, d_mapped = d_fed.flatten(1), torch.cat(found[::-1])
        d_weights = Weights(d_mapped.T @ earlier, d_mapped.sum(0), d_fed.T @ packed.context)
        return None, None, d_fed, *d_weights, *reading.gradients(list(d_contexts))


def _slopes(packed: Step, earlier: Tensor) -> tuple[Tensor, Tensor]:
    """(P, 3, H) twice: the derivative of the new state by the GRU's map of its input, and by that of its old state."""
    reset, update = packed.gates.chunk(2, 1)
    by_candidate = torch.ops.aten.tanh_backward(1 - update, packed.candidate)
    by_reset = torch.ops.aten.sigmoid_backward(by_candidate * packed.recalled, reset)
    by_update = torch.ops.aten.sigmoid_backward(earlier - packed.candidate, update)
    return torch.stack([by_reset, by_update, by_candidate], 1), torch.stack(
        [by_reset, by_update, by_candidate * reset], 1
    )
