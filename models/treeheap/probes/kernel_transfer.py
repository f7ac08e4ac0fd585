"""One shared kernel against an MLP and a Transformer: samples needed, and what carries over (M0-KERNEL-C02)."""

from collections.abc import Callable
from functools import partial
from statistics import fmean

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ara_cli import probe
from treeheap.algebra.address import depth, heap_size, parent, path_of
from treeheap.nn.heaps import Heaps
from treeheap.nn.kernel import Kernel, at_every_node, mlp
from treeheap.nn.sizing import matched
from treeheap.probes.kernel_contest import FlatTransformer, fit
from treeheap.probes.pattern_task import Searches, draw, pattern
from treeheap.training import count_parameters, start


class WholeHeap(nn.Module):
    """An MLP from the heap's array and the query to a score for each address."""

    def __init__(self, size: int, bits: int, hidden: int) -> None:
        super().__init__()
        self.net = mlp((size + 3) * bits, hidden, size, layers=2)

    def forward(self, heaps: Heaps, query: Tensor) -> Tensor:
        scores: Tensor = self.net(torch.cat([heaps.values.flatten(1), query], 1))
        return scores[..., None]


class Attention(nn.Module):
    """A Transformer with a token for each node: its symbol, the query, its address and its parent's address.

    With both addresses, one dot product finds the children anywhere. With its own alone, a Transformer of this size
    stalls at matching the pattern's top node.
    """

    paths: Tensor  # [N, 2·(depth + 1)]

    def __init__(self, size: int, bits: int, width: int, hidden: int) -> None:
        super().__init__()
        deepest = depth(size - 1)
        codes = [_address_code(index, deepest) for index in range(size)]
        parent_codes = [codes[0]] + [codes[parent(index)] for index in range(1, size)]  # the root is its own parent
        self.register_buffer("paths", torch.cat([torch.tensor(codes), torch.tensor(parent_codes)], 1))
        self.net = FlatTransformer(4 * bits + self.paths.shape[1], width, hidden, 1, layers=1, heads=4)

    def forward(self, heaps: Heaps, query: Tensor) -> Tensor:
        tokens = [heaps.values, at_every_node(heaps, query), self.paths.expand(len(query), -1, -1)]
        scores: Tensor = self.net(torch.cat(tokens, -1))
        return scores


def _address_code(index: int, deepest: int) -> list[float]:
    """The steps of the node's path, the last first and padded to `deepest`; then its depth."""
    step_codes = {"L": 2.0, "R": -2.0, " ": 0.0}
    steps = path_of(index)[::-1].ljust(deepest)
    return [*(step_codes[step] for step in steps), 2 * (depth(index) - deepest + 1)]


@torch.no_grad()
def two_hop_accuracy(model: nn.Module, searches: Searches) -> float:
    """Find a pattern of seven nodes by three one-hop searches: at a node, at its left child and at its right."""
    heaps = searches.heaps
    target = searches.target
    top, left, right = (model(heaps, pattern(heaps, at)) for at in (target, 2 * target + 1, 2 * target + 2))
    below = left[:, 1::2] + right[:, 2::2]  # [B, inner nodes, 1]
    scores = top + F.pad(below, (0, 0, 0, top.shape[1] - below.shape[1]))  # [B, N, 1]
    return float(searches.hits(scores).mean())


def main() -> None:
    """Train each arm on ever more searches; test on the three shifts, one at a time."""
    trial = probe.trial()
    params = trial.params
    device = start(trial)
    deepest = params["depth"]
    bits = params["bits"]
    sizes = sorted(params["train_sizes"])
    if deepest < 3:
        probe.refuse(f"The param depth is {deepest}, which leaves no address to hold out. Set it to 3 or more.")
    size = heap_size(deepest)
    inner = range(heap_size(deepest - 1))
    upper = range(heap_size(deepest - 2))
    unseen = [i for i in inner if depth(i) == deepest - 1 and path_of(i)[:2] in ("LR", "RL")]
    seen = [i for i in inner if i not in unseen]

    draw_test = partial(draw, params["test_size"], deepest, bits, device=device)
    test = draw_test(inner, inner)
    test_on_unseen = draw_test(unseen, inner)
    two_hop = draw_test(upper, upper, hops=2)
    train = draw(sizes[-1], deepest, bits, inner, inner, device)
    train_on_seen = draw(sizes[-1], deepest, bits, seen, seen, device)
    probe.label("synthetic data")
    probe.overlap(train.items(), test.items(), "test searches")

    arms: dict[str, Callable[[int], nn.Module]] = {
        "kernel": lambda hidden: Kernel(bits, query=3 * bits, hidden=hidden, layers=2),
        "mlp": partial(WholeHeap, size, bits),
        "transformer": partial(Attention, size, bits, params["transformer_width"]),
    }

    updates: dict[str, int] = {}

    def trained(name: str, searches: Searches, count: int) -> nn.Module:
        model = matched(arms[name], params["parameters"], trial.seed).to(device)
        updates[name] = fit(
            trial,
            name,
            model,
            partial(searches.loss, model),
            count,
            quiet=searches is train_on_seen or count < sizes[-1],
        )
        return model

    metrics = {}
    for name in arms:
        models = [trained(name, train, count) for count in sizes]
        model = models[-1]
        accuracies = [test.accuracy(trained_model) for trained_model in models]
        metrics[name] = {
            "parameters": count_parameters(model),
            "updates": updates[name],
            "train_accuracy": train.accuracy(model),
            "accuracy": accuracies[-1],
            "accuracy_by_train_size": accuracies,
            "sample_efficiency": fmean(accuracies),
            "unseen_address_accuracy": test_on_unseen.accuracy(trained(name, train_on_seen, sizes[-1])),
            "mirrored_accuracy": test.mirrored().accuracy(model),
            "two_hop_accuracy": two_hop_accuracy(model, two_hop),
        }
    probe.report(metrics)


if __name__ == "__main__":
    main()
