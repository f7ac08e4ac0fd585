"""The decoder's loop over target tokens: read a context, then step a GRU. Forward and backward are both written out.

Tokens are packed: P rows, step after step, and step t holds the first `sizes[t]` sentences. Only what the next step
needs is done inside the loop; each weight's gradient is one product over all rows afterwards.

To try another model, change only the forward pass: `stone.gradient_check` sees that `backward` no longer fits it.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
from torch import Tensor

from treeheap.nn.reader import ReadableTree, Reading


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


def step(reading: Reading, weights: Weights, state: Tensor, token_gates: Tensor) -> Step:
    """Advance the states (n, H) by one token. `token_gates` (n, 3H) is what the previous token adds to the gates."""
    hidden = state.shape[1]
    from_state = torch.addmm(weights.bias, state, weights.state.T)  # (n, 3H + R)
    widths = (2 * hidden, hidden, from_state.shape[1] - 3 * hidden)
    state_gates, recalled, projected = from_state.split_with_sizes(widths, 1)
    context = reading.read(projected)  # (n, D)
    from_input = torch.addmm(token_gates, context, weights.context.T)  # (n, 3H)
    input_gates, proposed = from_input.split_with_sizes((2 * hidden, hidden), 1)
    gates = (input_gates + state_gates).sigmoid_()
    reset, update = gates.chunk(2, 1)
    candidate = torch.addcmul(proposed, reset, recalled).tanh_()
    return Step(torch.lerp(candidate, state, update), context, gates, candidate, recalled)


def recur(
    tree: ReadableTree, weights: Weights, token_gates: Tensor, sizes: list[int], *, autograd: bool = False
) -> tuple[Tensor, Tensor]:
    """Every token's [state, context] (P, H + D), and the mass that stopped at each level (P, K).

    With `autograd` the same forward pass is differentiated by torch: slower, but right whatever that pass does.
    """
    if autograd:
        return _forward(tree, weights, token_gates, sizes).outputs()
    inputs = tree, sizes, token_gates, *weights, *tree.differentiable()
    features, masses = _Recurrence.apply(*inputs)  # type: ignore[no-untyped-call]
    return features, masses


class _Pass(NamedTuple):
    """A finished forward pass."""

    reading: Reading
    packed: Step  # each field has P rows
    old_states: Tensor  # (P, H): the state before each token

    def outputs(self) -> tuple[Tensor, Tensor]:
        features = torch.cat([self.packed.state, self.packed.context], 1)
        return features, torch.cat(self.reading.masses).detach() @ self.reading.tree.layout.levels


def _forward(tree: ReadableTree, weights: Weights, token_gates: Tensor, sizes: list[int]) -> _Pass:
    reading = Reading(tree)
    state = token_gates.new_zeros(sizes[0], weights.state.shape[1])  # (B, H)
    old_states = []
    steps = []
    for gates_now in token_gates.split_with_sizes(sizes):
        old_states.append(state[: len(gates_now)])
        steps.append(step(reading, weights, old_states[-1], gates_now))
        state = steps[-1].state
    packed = Step(*map(torch.cat, zip(*steps, strict=True)))
    return _Pass(reading, packed, torch.cat(old_states))


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, tree: ReadableTree, sizes: list[int], token_gates: Tensor, *tensors: Tensor
    ) -> tuple[Tensor, Tensor]:
        # The tensors after the weights are the tree's. They are passed only so that autograd asks for their gradients.
        weights = Weights(*tensors[:3])
        finished = _forward(tree, weights, token_gates, sizes)
        features, masses = finished.outputs()
        ctx.mark_non_differentiable(masses)
        ctx.tape = finished, weights, sizes
        return features, masses

    @staticmethod
    def backward(ctx: Any, d_features: Tensor, _d_masses: Tensor) -> tuple[Tensor | None, ...]:
        (reading, packed, old_states), weights, sizes = ctx.tape
        del ctx.tape  # the loop below empties the reading's tape, so a second backward pass has to fail
        hidden = old_states.shape[1]
        d_states = d_features[:, :hidden].clone().split_with_sizes(sizes)  # (n, H) for each step
        d_contexts = d_features[:, hidden:].clone().split_with_sizes(sizes)  # (n, D) for each step
        updates = packed.gates[:, hidden:].split_with_sizes(sizes)  # (n, H) for each step
        # These start as slopes of the new state, and each step multiplies its rows by that state's gradient.
        input_slopes, state_slopes = _slopes(packed, old_states)
        input_slopes_at = input_slopes.split_with_sizes(sizes)
        state_slopes_at = state_slopes.split_with_sizes(sizes)

        d_from_states = []  # (n, 3H + R) for each step, the last first
        for position in reversed(range(len(sizes))):
            d_state = d_states[position]
            d_from_input = input_slopes_at[position].mul_(d_state[:, None]).flatten(1)  # (n, 3H)
            d_context = d_contexts[position].addmm_(d_from_input, weights.context)
            d_state_gates = state_slopes_at[position].mul_(d_state[:, None]).flatten(1)  # (n, 3H)
            d_from_states.append(torch.cat([d_state_gates, *reading.back(d_context)], 1))
            if position > 0:
                d_old_state = d_states[position - 1][: len(d_state)]
                d_old_state.addcmul_(d_state, updates[position])
                d_old_state.addmm_(d_from_states[-1], weights.state)

        d_token_gates = input_slopes.flatten(1)  # (P, 3H)
        d_from_state = torch.cat(d_from_states[::-1])  # (P, 3H + R)
        d_weights = Weights(d_from_state.T @ old_states, d_from_state.sum(0), d_token_gates.T @ packed.context)
        return None, None, d_token_gates, *d_weights, *reading.gradients(list(d_contexts))


def _slopes(packed: Step, old_states: Tensor) -> tuple[Tensor, Tensor]:
    """(P, 3, H) twice: the derivative of the new state by the GRU's map of its input, and by that of its old state."""
    reset, update = packed.gates.chunk(2, 1)
    by_candidate = torch.ops.aten.tanh_backward(1 - update, packed.candidate)
    by_reset = torch.ops.aten.sigmoid_backward(by_candidate * packed.recalled, reset)
    by_update = torch.ops.aten.sigmoid_backward(old_states - packed.candidate, update)
    input_slopes = torch.stack([by_reset, by_update, by_candidate], 1)
    state_slopes = torch.stack([by_reset, by_update, by_candidate * reset], 1)
    return input_slopes, state_slopes
