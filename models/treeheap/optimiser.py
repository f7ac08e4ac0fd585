"""One update of a module's parameters: gradient, clipping, and plain descent, Adam or AdamW.

The classes of `torch.optim` import the compiler, which costs more than a second a process, so its functional form is
used. Nothing here reads a value back from the device.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

WEIGHT_DECAY = {"sgd": 0.0, "adam": 0.0, "adamw": 0.01}


class Optimiser(NamedTuple):
    """How to descend. `rate` is one rate, or a rate for each top-level part of the module, by its name."""

    kind: Literal["sgd", "adam", "adamw"]
    rate: float | Mapping[str, float]
    clip: float | None = None  # the largest norm of the whole gradient


class Updater:
    """An optimiser at work on the trainable parameters of one module."""

    def __init__(self, model: nn.Module, optimiser: Optimiser) -> None:
        named = {name: tensor for name, tensor in model.named_parameters() if tensor.requires_grad}
        self.optimiser, self.names = optimiser, list(named)
        self.parameters: list[Tensor] = list(named.values())
        rate, device = optimiser.rate, self.parameters[0].device
        self.rates = [rate[name.partition(".")[0]] if isinstance(rate, Mapping) else rate for name in named]
        adaptive = [] if optimiser.kind == "sgd" else self.parameters
        self.means = [torch.zeros_like(tensor) for tensor in adaptive]
        self.squares = [torch.zeros_like(tensor) for tensor in adaptive]
        self.counts = [torch.zeros((), device=device) for _ in adaptive]
        self.live = torch.zeros(len(named), device=device)  # updates with a finite, non-zero gradient, per parameter
        self.norms = torch.zeros(len(named), device=device)  # the sum of the gradient's norms, per parameter
        self._zero = torch.zeros((), device=device)
        self._spread: dict[int, Tensor] = {}

    def state(self) -> list[Tensor]:
        """Every tensor that a checkpoint must hold beside the module's own."""
        return [*self.means, *self.squares, *self.counts, self.live, self.norms]

    def update(self, loss: Tensor, scale: float = 1.0) -> None:
        """Descend on `loss`, at `scale` times the rate. A parameter that the loss does not read stays as it is."""
        found = torch.autograd.grad(loss, self.parameters, allow_unused=True)
        with torch.no_grad():
            grads = {index: self._dense(index, grad) for index, grad in enumerate(found) if grad is not None}
            sizes = dict(zip(grads, torch._foreach_norm(list(grads.values())), strict=True))
            norms = torch.stack([sizes.get(index, self._zero) for index in range(len(found))])
            self.live += norms.nan_to_num(0.0, 0.0) > 0
            self.norms += norms
            clip = self.optimiser.clip
            excess = None if clip is None else ((torch.linalg.vector_norm(norms) + 1e-6) / clip).clamp(min=1)
            if self.optimiser.kind == "sgd":
                for index, grad in grads.items():
                    self.parameters[index].sub_(
                        grad if excess is None else grad / excess, alpha=scale * self.rates[index]
                    )
            else:
                for rate in set(self.rates):
                    self._adam({i: grad for i, grad in grads.items() if self.rates[i] == rate}, scale * rate, excess)

    def _dense(self, index: int, grad: Tensor) -> Tensor:
        if not grad.is_sparse:
            return grad.contiguous()  # the fused kernel reads memory in order, whatever the strides
        if index not in self._spread:
            self._spread[index] = torch.empty_like(self.parameters[index])
        return self._spread[index].zero_().add_(grad)

    def _adam(self, grads: dict[int, Tensor], rate: float, excess: Tensor | None) -> None:
        parameters, means, squares, counts = (
            [tensors[index] for index in grads] for tensors in (self.parameters, self.means, self.squares, self.counts)
        )
        # The kernel divides each gradient in place, and autograd may hand one tensor to two parameters.
        shared = len({grad.data_ptr() for grad in grads.values()}) < len(grads)
        adamw(
            parameters,
            [grad.clone() if shared else grad for grad in grads.values()],
            means,
            squares,
            [],
            counts,
            fused=True,
            grad_scale=excess,  # clipping costs no pass of its own
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=rate,
            weight_decay=WEIGHT_DECAY[self.optimiser.kind],
            eps=1e-8,
            maximize=False,
        )
