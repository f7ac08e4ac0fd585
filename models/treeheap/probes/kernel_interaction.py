"""Can a kernel match a query to a subheap without a term in which the two meet? (M0-KERNEL-C01)"""

from functools import partial

import torch
from torch import Tensor, nn

from ara_cli import probe
from treeheap.algebra.address import heap_size
from treeheap.nn.heaps import Heaps
from treeheap.nn.kernel import DistanceKernel, Kernel, mlp
from treeheap.nn.sizing import matched
from treeheap.probes.kernel_contest import fit
from treeheap.probes.pattern_task import draw
from treeheap.training import count_parameters, start


class WithDifference(nn.Module):
    """Linear in the subheap, the query and the hand-made |query − subheap|."""

    def __init__(self, bits: int) -> None:
        super().__init__()
        self.kernel = Kernel(bits, query=3 * bits, context=3 * bits, layers=0)

    def forward(self, heaps: Heaps, query: Tensor) -> Tensor:
        difference = heaps.patches(1)[..., :-1].flatten(2) - query[:, None]  # [B, N, 3·bits]
        scores: Tensor = self.kernel(heaps, query, difference.abs())
        return scores


class Additive(nn.Module):
    """f(subheap) + g(query): as large and as nonlinear as `mlp_raw`, but the two never meet."""

    def __init__(self, bits: int, hidden: int) -> None:
        super().__init__()
        self.subheap = Kernel(bits, hidden=hidden)
        self.query = mlp(3 * bits, hidden, 1)

    def forward(self, heaps: Heaps, query: Tensor) -> Tensor:
        return torch.add(self.subheap(heaps), self.query(query)[:, None])


def main() -> None:
    """Train the five kernels on the same searches."""
    trial = probe.trial()
    params = trial.params
    device = start(trial)
    bits = params["bits"]
    inner = range(heap_size(params["depth"] - 1))
    train = draw(params["train_size"], params["depth"], bits, inner, inner, device)
    test = draw(params["test_size"], params["depth"], bits, inner, inner, device)
    probe.label("synthetic data")
    probe.overlap(train.items(), test.items(), "test searches")

    sized = partial(matched, parameters=params["parameters"], seed=trial.seed)
    arms: dict[str, nn.Module] = {
        "linear_raw": Kernel(bits, query=3 * bits, layers=0),
        "linear_with_diff": WithDifference(bits),
        "additive_mlp": sized(lambda hidden: Additive(bits, hidden)),
        "mlp_raw": sized(lambda hidden: Kernel(bits, query=3 * bits, hidden=hidden)),
        "treeheap_kernel": sized(lambda hidden: DistanceKernel(bits, 3 * bits, hidden=hidden)),
    }
    metrics = {}
    for name, model in arms.items():
        fit(trial, name, model.to(device), partial(train.loss, model), params["train_size"])
        metrics[name] = {"accuracy": test.accuracy(model), "parameters": count_parameters(model)}
    probe.report({**metrics, "chance": 1 / len(inner)})


if __name__ == "__main__":
    main()
