"""The training loop of every probe.

device = start(trial)
model = Model().to(device)
train(model, lambda rows: model.loss(data[rows]), Shuffled(len(data), 128, trial.seed, device), steps=600,
      optimiser=Optimiser("adam", 0.003), stage="tree")
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from ara_cli import probe
from treeheap.checkpoints import Checkpoint
from treeheap.graphs import GraphedUpdate
from treeheap.optimiser import Optimiser, Updater
from treeheap.runtime import start

__all__ = ["Optimiser", "Outcome", "Shuffled", "count_parameters", "start", "train"]

Batch = TypeVar("Batch")
CURVE_POINTS = 50  # reported for each training run


class Outcome(NamedTuple):
    """What the loop saw. The two tables have an entry for each trainable parameter."""

    losses: list[float]  # of each step, before its update
    gradient_share: dict[str, float]  # the share of the updates in which the gradient was finite and non-zero
    gradient_norm: dict[str, float]  # its mean norm, before clipping
    measured: list[Any]  # what the loop's `measure` gave, in order

    @property
    def dead(self) -> list[str]:
        """The parameters that never got a gradient."""
        return [name for name, norm in self.gradient_norm.items() if norm == 0]


class Shuffled:
    """The rows of each step's batch: epochs of `count` rows, shuffled anew each time, that depend on the step alone.

    Every batch is full, so the last few rows of an epoch's order are left out. An epoch has `per_epoch` steps.
    """

    def __init__(self, count: int, size: int, seed: int, device: torch.device | str = "cpu") -> None:
        self.count = count
        self.size = min(size, count)
        self.seed = seed
        self.device = device
        self.per_epoch = count // self.size
        self._epoch = -1
        self._order = torch.empty(0)

    def __call__(self, step: int) -> Tensor:
        epoch, position = divmod(step, self.per_epoch)
        if epoch != self._epoch:
            generator = torch.Generator().manual_seed(hash((self.seed, epoch)))
            self._epoch = epoch
            self._order = torch.randperm(self.count, generator=generator).to(self.device)
        return self._order[position * self.size : (position + 1) * self.size]


def count_parameters(model: nn.Module) -> int:
    """How many numbers the module holds, trained or not."""
    return sum(tensor.numel() for tensor in model.parameters())


def train(
    model: nn.Module,
    loss: Callable[[Batch], Tensor],
    batch: Callable[[int], Batch],
    *,
    steps: int,
    optimiser: Optimiser,
    stage: str = "train",
    schedule: Callable[[int], float] | None = None,
    after: Callable[[int], object] | None = None,
    measure: Mapping[int, Callable[[], object]] | None = None,
    checkpoint: Path | None = None,
    graph: bool = False,
    quiet: bool = False,
) -> Outcome:
    """Descend on `loss(batch(step))` for step = 0 … steps − 1, and return what the loop saw.

    The module is left in evaluation mode.

    - `schedule(step)` multiplies the rate.
    - `after(done)` is called after each update, with the number made so far.
    - `measure[done]()` is called at those numbers only, and its results, plain data, are kept in the outcome.
    - With a `checkpoint` file, a second call goes on where the first was killed. `batch` must depend on the step alone.
    - With `graph`, a GPU replays the update as one CUDA graph. The batch must be a tensor of one shape, the loss must
      read nothing back from the device, and there can be no schedule.
    - Progress is reported under `stage`, and parameters that never got a gradient as a finding, unless `quiet`.
    """
    if graph and schedule:
        raise ValueError("A CUDA graph replays one rate, so it cannot follow a schedule.")
    updater = Updater(model, optimiser)
    losses = torch.zeros(steps, device=updater.parameters[0].device)  # (steps,)
    first_step = 0
    measured: list[Any] = []
    saver = None
    if checkpoint:
        saver = Checkpoint(checkpoint, [*model.state_dict().values(), *updater.state(), losses])
        first_step, measured = saver.restore()
    if first_step:
        probe.note(f"The training of {stage} went on from the checkpoint of an interrupted trial.")

    def eager_update(examples: Any) -> Tensor:
        value = loss(examples)
        updater.update(value, schedule(step) if schedule else 1.0)
        return value.detach()

    update = GraphedUpdate(eager_update) if graph and losses.is_cuda else eager_update
    report_every = max(1, steps // CURVE_POINTS)
    model.train()
    for step in range(first_step, steps):
        examples: Any = batch(step)
        losses[step] = update(examples)
        done = step + 1
        if after:
            after(done)
        if measure and done in measure:
            measured.append(measure[done]())
        if saver and (done == steps or saver.due()):
            saver.save(done, measured)
        if not quiet and (done % report_every == 0 or done == steps):
            probe.progress(stage, done, steps, loss=losses[max(0, done - report_every) : done].mean())
    model.eval()

    def mean_by_parameter(totals: Tensor) -> dict[str, float]:
        return {name: total / max(steps, 1) for name, total in zip(updater.names, totals.tolist(), strict=True)}

    outcome = Outcome(
        losses.tolist(), mean_by_parameter(updater.live_updates), mean_by_parameter(updater.norm_sums), measured
    )
    if steps and not quiet:
        probe.note_dead_parameters(model, outcome.dead, stage)
    return outcome
