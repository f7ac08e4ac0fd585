"""The published soft-plus toy: a linear kernel routes eight keys to four addresses (M0-SOFT-C03 and M0-SOFT-C04)."""

import gc
import os
import sys

if __name__ == "__main__":
    # Importing torch takes longer than this trial, and the garbage collector causes a quarter of that time.
    gc.disable()

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ara_cli import probe
from treeheap.nn.soft_plus import collapse, soft_plus
from treeheap.training import Optimiser, start, train

KEYS = [2, 3, 5, 6, 10, 11, 13, 14]  # two for each of LL, LR, RL and RR
ROOT = 8
PARENTS = [4, 4, 12, 12]
SCALE = 16
ROOT_SIDES = [-1, -1, 1, 1]
CHILD_SIDES = [-1, 1, -1, 1]
DEPTH = 2 / 4
STATE = 8  # the numbers that Plus writes


def describe(name: str, seed: int) -> tuple[Tensor, Tensor]:
    """What K and Plus see of each key and candidate address: [8, 4, features] and [8, 4, 10]."""
    one = torch.ones(len(KEYS), 4)
    key = one * torch.tensor(KEYS)[:, None] / SCALE
    parent = one * torch.tensor(PARENTS) / SCALE
    root_side = one * torch.tensor(ROOT_SIDES)
    child_side = one * torch.tensor(CHILD_SIDES)
    diff = key - parent
    root_diff = key - ROOT / SCALE
    raw = [one, key, parent, diff, root_diff, root_side, child_side, one * DEPTH]
    no_alignment = [*raw, diff.abs(), key * child_side]
    alignments = [root_diff * root_side, diff * child_side]
    projected = torch.stack(raw[:5], -1) @ torch.randn(5, 6, generator=torch.Generator().manual_seed(seed))
    sets = {
        "full": [*no_alignment, *alignments, alignments[0] + alignments[1]],
        "no_alignment": no_alignment,
        "raw": raw,
        "random_projection": [*projected.unbind(-1), root_side, child_side],
    }
    if name not in sets:
        probe.refuse(f"The param features is {name!r}. Set it to one of {', '.join(sets)}.")
    address = torch.eye(4).expand(len(KEYS), 4, 4).unbind(-1)
    plus_inputs = [one, key, parent, root_side, child_side, one * DEPTH, *address]
    return torch.stack(sets[name], -1), torch.stack(plus_inputs, -1)


class Toy(nn.Module):
    """K and Plus, with the eight examples that they learn."""

    def __init__(self, features: str, seed: int, device: torch.device) -> None:
        super().__init__()
        self.features, self.inputs = (part.to(device) for part in describe(features, seed))
        teacher = 0.8 * torch.randn(self.inputs.shape[-1], STATE)
        self.plus = nn.Parameter((teacher + 0.35 * torch.randn_like(teacher)).to(device))
        self.kernel = nn.Parameter(0.1 * torch.randn(self.features.shape[-1]).to(device))
        rows = torch.arange(len(KEYS), device=device)
        self.address = rows // 2  # [8]
        self.target = self.inputs[rows, self.address] @ teacher.to(device)  # [8, STATE]

    def scores(self, temperature: float) -> Tensor:
        """K / τ for each key and address, [8, 4]."""
        return (self.features / temperature) @ self.kernel

    def written(self, weights: Tensor) -> Tensor:
        """H' for each key, [8, STATE]. Plus is linear, so mixing its inputs is mixing its results."""
        return soft_plus(weights, self.inputs) @ self.plus

    def write_loss(self, scores: Tensor) -> Tensor:
        """½·MSE of the soft write."""
        return F.mse_loss(self.written(scores.softmax(-1)), self.target) * 0.5

    def loss(self, temperature: float) -> Tensor:
        """½·MSE + 0.25·cross-entropy of the route."""
        scores = self.scores(temperature)
        return self.write_loss(scores).add(F.cross_entropy(scores, self.address), alpha=0.25)


def main() -> None:
    """Measure the first gradient, train, and collapse."""
    trial = probe.trial()
    params = trial.params
    toy = Toy(params["features"], trial.seed, start(trial))
    probe.label("synthetic data")
    probe.overlap(KEYS, KEYS, "test keys")

    def temperature(step: int) -> float:
        return float(max(params["last_temperature"], params["first_temperature"] * params["cooling"] ** step))

    # The route term reaches K whatever the write does, so it is left out here.
    to_kernel, to_plus = torch.autograd.grad(toy.write_loss(toy.scores(temperature(0))), [toy.kernel, toy.plus])
    first = toy.loss(temperature(0)).detach()
    optimiser = Optimiser("sgd", {"kernel": params["kernel_rate"], "plus": params["plus_rate"]})
    train(toy, toy.loss, temperature, steps=params["steps"], optimiser=optimiser, stage="soft plus")

    with torch.no_grad():
        cold = toy.scores(params["collapse_temperature"])
        probe.report(
            {
                "kernel_gradient": to_kernel.norm(),
                "plus_gradient": to_plus.norm(),
                "initial_loss": first,
                "final_loss": toy.loss(temperature(params["steps"])),
                "collapse_accuracy": (cold.argmax(-1) == toy.address).float().mean(),
                "hard_soft_gap": F.mse_loss(toy.written(cold.softmax(-1)), toy.written(collapse(cold))),
            }
        )


if __name__ == "__main__":
    main()
    # Every file is closed by now, and taking torch's modules apart would add a fifth to the trial's time.
    sys.stdout.flush()
    os._exit(0)
