"""Three ways to write a key into a search tree, on clean features (M0-SOFT-C05)."""

import random
from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ara_cli import probe
from treeheap.algebra.address import depth, heap_size
from treeheap.nn.heaps import Heaps
from treeheap.nn.kernel import Kernel, mlp
from treeheap.nn.kernel_kinds import choose, route
from treeheap.nn.sizing import matched_width
from treeheap.nn.soft_plus import collapse, free_slots, write
from treeheap.probes.insertion_task import Insertions, draw, is_search_tree
from treeheap.probes.kernel_contest import fit
from treeheap.training import count_parameters, start

# A router takes heaps [B, N, 2] and keys [B, 1], and scores the N slots. N is smaller in training than `size`.


class Encoder(nn.Module):
    """An MLP over the whole heap, with one output for each slot."""

    def __init__(self, size: int, hidden: int, outputs: int | None = None) -> None:
        super().__init__()
        self.size = size
        self.net = mlp(2 * size + 1, hidden, outputs or size, layers=2)

    def encode(self, heap: Tensor, key: Tensor) -> Tensor:
        """[B, outputs], whatever the number of slots in `heap`."""
        padded = F.pad(heap, (0, 0, 0, self.size - heap.shape[1]))  # [B, size, 2]
        outputs: Tensor = self.net(torch.cat([key, padded.flatten(1)], 1))
        return outputs

    def forward(self, heap: Tensor, key: Tensor) -> Tensor:
        return self.encode(heap, key)[:, : heap.shape[1]]


class Stepwise(nn.Module):
    """The same MLP starts a GRU that spells the path, so that no output belongs to one address alone."""

    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.encoder = Encoder(size, hidden, hidden)
        self.cell = nn.GRUCell(2, hidden)
        self.moves = nn.Linear(hidden, 3)

    def forward(self, heap: Tensor, key: Tensor) -> Tensor:
        levels = [self.encoder.encode(heap, key).tanh()[:, None]]  # each [B, 2^level, hidden]
        for _ in range(depth(heap.shape[1] - 1)):
            states = levels[-1].repeat_interleave(2, 1).flatten(0, 1)
            sides = torch.eye(2, device=heap.device).repeat(len(states) // 2, 1)
            levels.append(self.cell(sides, states).unflatten(0, (len(heap), -1)))
        return route(Heaps.from_array(heap), self.moves(torch.cat(levels, 1)))


class KernelRouter(nn.Module):
    """One kernel for all slots says stop, left or right, from the key, a node and its children, is-leaf and depth."""

    depths: Tensor  # [size], from 0 to 1

    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.kernel = Kernel(2, 3, query=1, context=2, hidden=hidden, layers=2)
        self.register_buffer("depths", torch.tensor([depth(i) / depth(size - 1) for i in range(size)]))

    def forward(self, heap: Tensor, key: Tensor) -> Tensor:
        slots = Heaps.from_array(heap)
        filled = heap[..., 1]
        has_child = F.pad(filled[:, 1::2].maximum(filled[:, 2::2]), (0, heap.shape[1] // 2 + 1))
        is_leaf = filled * (1 - has_child)  # [B, N]
        context = torch.stack([is_leaf, self.depths[: heap.shape[1]].expand_as(filled)], -1)
        return route(slots, self.kernel(slots, key, context))


class Writer(nn.Module):
    """A router and a write. Soft plus mixes the grafts at the free slots; the naive write blends into every slot."""

    def __init__(self, router: Callable[[int, int], nn.Module], naive: bool, size: int, hidden: int) -> None:
        super().__init__()
        self.router = router(size, hidden)
        self.naive = naive

    def forward(self, data: Insertions) -> Tensor:
        """log p(address), [B, N]."""
        scores: Tensor = self.router(data.heap, data.item[:, :1])
        if self.naive:
            return scores.log_softmax(-1)
        return choose(scores, free_slots(data.heap[..., 1] > 0))

    def loss(self, data: Insertions, rows: Tensor | None = None) -> Tensor:
        """½·MSE of the written heap + 0.25·cross-entropy of the route, as in the published toy."""
        data = data if rows is None else data.select(rows)
        log_p = self(data)
        right = write(data.heap, F.one_hot(data.address, log_p.shape[1]).float(), data.item)
        written = write(data.heap, log_p.exp(), data.item)  # [B, N, 2]
        return 0.5 * F.mse_loss(written, right) + 0.25 * F.nll_loss(log_p, data.address)


ARMS: dict[str, tuple[Callable[[int, int], nn.Module], bool]] = {
    "naive_encoder": (Encoder, True),
    "naive_kernel": (KernelRouter, True),
    "encoder": (Encoder, False),
    "stepwise": (Stepwise, False),
    "kernel": (KernelRouter, False),
}


@torch.no_grad()
def accuracy(writer: Writer, data: Insertions) -> float:
    """The share of keys whose likeliest address is the right one."""
    return float((writer(data).argmax(-1) == data.address).float().mean())


@torch.no_grad()
def measure(writer: Writer, test: Insertions) -> dict[str, Any]:
    """The soft write's loss, and what becomes of it when it collapses."""
    log_p = writer(test)
    soft, hard = (write(test.heap, weights, test.item) for weights in (log_p.exp(), collapse(log_p)))
    return {
        "collapse_accuracy": accuracy(writer, test),
        "final_loss": writer.loss(test),
        "hard_soft_gap": F.mse_loss(soft, hard),
        "collapse_legality": is_search_tree(hard).float().mean(),
    }


def main() -> None:
    """Train each arm on ever more insertions; test the last model, also on deeper trees."""
    trial = probe.trial()
    params = trial.params
    device = start(trial)
    rng = random.Random(trial.seed)
    keys = params["keys"]
    shallow = params["train_depth"]
    deepest = params["unseen_depth"]
    if not 1 <= shallow < deepest < keys:
        probe.refuse(f"Set 1 ≤ train_depth < unseen_depth < keys. They are {shallow}, {deepest} and {keys}.")
    sizes = sorted(params["train_sizes"])
    test, train = (draw(count, keys, range(shallow + 1), rng, device) for count in (params["test_size"], sizes[-1]))
    deeper = draw(params["test_size"], keys, range(shallow + 1, deepest + 1), rng, device)
    probe.label("synthetic data")
    probe.overlap(train.items(), test.items(), "test insertions")

    metrics = {}
    for name, (router, naive) in ARMS.items():
        # An encoder's weights for the deeper slots never learn, so they are not counted against its size.
        for_training_depth = partial(Writer, router, naive, heap_size(shallow))
        width = matched_width(for_training_depth, params["parameters"])
        accuracies = []
        for count in sizes:
            torch.manual_seed(trial.seed)
            writer = Writer(router, naive, heap_size(deepest), width).to(device)
            updates = fit(trial, name, writer, partial(writer.loss, train), count, quiet=count < sizes[-1])
            accuracies.append(accuracy(writer, test))
        metrics[name] = measure(writer, test) | {
            "unseen_address_accuracy": accuracy(writer, deeper),
            "sample_efficiency": fmean(accuracies),
            "accuracy_by_train_size": accuracies,
            "parameters": count_parameters(for_training_depth(width)),
            "updates": updates,
        }
    probe.report(metrics)


if __name__ == "__main__":
    main()
