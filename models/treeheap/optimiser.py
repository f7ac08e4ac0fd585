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

    def rate_of(self, parameter: str) -> float:
        """The rate of the parameter with this dotted name."""
        if isinstance(self.rate, Mapping):
            return self.rate[parameter.partition(".")[0]]
        return self.rate


class Updater:
    """An optimiser at work on the trainable parameters of one module."""

    def __init__(self, model: nn.Module, optimiser: Optimiser) -> None:
        trainable = {name: tensor for name, tensor in model.named_parameters() if tensor.requires_grad}
        self.optimiser = optimiser
        self.names = list(trainable)
        self.parameters: list[Tensor] = list(trainable.values())
        self.rates = [optimiser.rate_of(name) for name in trainable]
        device = self.parameters[0].device

        # Adam's running averages and step counts; plain descent has none.
        adaptive = [] if optimiser.kind == "sgd" else self.parameters
        self.means = [torch.zeros_like(tensor) for tensor in adaptive]
        self.squares = [torch.zeros_like(tensor) for tensor in adaptive]
        self.counts = [torch.zeros((), device=device) for _ in adaptive]

        # (parameters,) each: the updates with a finite, non-zero gradient, and the sum of the gradient's norms.
        self.live_updates = torch.zeros(len(trainable), device=device)
        self.norm_sums = torch.zeros(len(trainable), device=device)
        self._zero = torch.zeros((), device=device)
        self._dense_buffers: dict[int, Tensor] = {}

    def state(self) -> list[Tensor]:
        """Every tensor that a checkpoint must hold beside the module's own."""
        return [*self.means, *self.squares, *self.counts, self.live_updates, self.norm_sums]

    def update(self, loss: Tensor, scale: float = 1.0) -> None:
        """Descend on `loss`, at `scale` times the rate. A parameter that the loss does not read stays as it is."""
        all_grads = torch.autograd.grad(loss, self.parameters, allow_unused=True)
        with torch.no_grad():
            grads = {index: self._dense(index, grad) for index, grad in enumerate(all_grads) if grad is not None}
            norm_of = {index: torch.linalg.vector_norm(grad) for index, grad in grads.items()}
            norms = torch.stack([norm_of.get(index, self._zero) for index in range(len(all_grads))])  # (parameters,)
            self.live_updates += norms.nan_to_num(nan=0.0, posinf=0.0) > 0
            self.norm_sums += norms

            divisor = None  # of every gradient, to clip the norm of them all
            if self.optimiser.clip is not None:
                divisor = ((torch.linalg.vector_norm(norms) + 1e-6) / self.optimiser.clip).clamp(min=1)
            for rate in set(self.rates):
                at_rate = {index: grad for index, grad in grads.items() if self.rates[index] == rate}
                if self.optimiser.kind == "sgd":
                    self._descend(at_rate, scale * rate, divisor)
                else:
                    self._adam(at_rate, scale * rate, divisor)

    def _dense(self, index: int, grad: Tensor) -> Tensor:
        if not grad.is_sparse:
            return grad.contiguous()  # the fused kernel reads memory in order, whatever the strides
        if index not in self._dense_buffers:
            self._dense_buffers[index] = torch.empty_like(self.parameters[index])
        return self._dense_buffers[index].zero_().add_(grad)

    def _descend(self, grads: dict[int, Tensor], rate: float, divisor: Tensor | None) -> None:
        for index, grad in grads.items():
            clipped = grad if divisor is None else grad / divisor
            self.parameters[index].sub_(clipped, alpha=rate)

    def _adam(self, grads: dict[int, Tensor], rate: float, divisor: Tensor | None) -> None:
        # The kernel divides each gradient in place, and autograd may hand one tensor to two parameters.
        any_shared = len({grad.data_ptr() for grad in grads.values()}) < len(grads)
        adamw(
            params=[self.parameters[index] for index in grads],
            grads=[grad.clone() if any_shared else grad for grad in grads.values()],
            exp_avgs=[self.means[index] for index in grads],
            exp_avg_sqs=[self.squares[index] for index in grads],
            max_exp_avg_sqs=[],
            state_steps=[self.counts[index] for index in grads],
            fused=True,
            grad_scale=divisor,  # so that clipping needs no pass of its own over the gradients
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=rate,
            weight_decay=WEIGHT_DECAY[self.optimiser.kind],
            eps=1e-8,
            maximize=False,
        )
