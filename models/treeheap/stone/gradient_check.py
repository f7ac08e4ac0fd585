"""Whether the hand-written backward pass still fits the forward pass, which somebody may have changed."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor

from treeheap.nn.translation_model import Batch
from treeheap.nn.translator import Translator

TOLERANCE = 1e-3  # of a parameter's gradient; rounding in float32 gives about 1e-5
NEGLIGIBLE = 1e-6  # of the whole gradient: a gradient that nearly cancels is all rounding


def wrong_gradients(model: Translator, batch: Batch, mode: str) -> list[str]:
    """The trainable parameters whose hand-written gradient on this batch is not the one that autograd finds."""
    trainable = {name: tensor for name, tensor in model.named_parameters() if tensor.requires_grad}
    devices = [batch.source.device] if batch.source.is_cuda else []

    def gradients(loss: Callable[[Batch, str], Tensor]) -> tuple[Tensor, ...]:
        # If the model draws random numbers, both passes get the same, and training gets them again.
        with torch.random.fork_rng(devices):
            return torch.autograd.grad(loss(batch, mode), list(trainable.values()), materialize_grads=True)

    expected = gradients(model.autograd_loss)
    try:
        found = gradients(model.loss)
    except (RuntimeError, IndexError, ValueError):  # it reads saved tensors that are gone, or have other shapes now
        return list(trainable)
    negligible = NEGLIGIBLE * torch.stack([gradient.norm() for gradient in expected]).norm()
    return [
        name
        for name, hand_written, true in zip(trainable, found, expected, strict=True)
        if not (hand_written - true).norm() <= TOLERANCE * true.norm() + negligible  # a NaN is wrong too
    ]
