"""The search task of the kernel claims: at which address of a full heap does the query's pattern occur?

A node holds one of 2^bits symbols, written as bits of ±1, and a left child's symbol is never above its sibling's.
Symbols repeat, so one node seldom settles the answer, while the whole pattern occurs exactly once.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ara_cli import probe
from treeheap.algebra.address import heap_size, mirror_index
from treeheap.nn.heaps import Heaps
from treeheap.nn.kernel_kinds import choose

DRAWN = 4096  # heaps at a time; those that make no fair search are dropped
ROUNDS = 200  # of drawing, before the task is refused as impossible


class Searches(NamedTuple):
    """B searches in heaps of N nodes."""

    heaps: Heaps
    target: Tensor  # [B]
    candidates: Tensor  # [N]: the addresses that are scored
    query: Tensor  # [B, 3·bits]: the target node and its children

    def items(self) -> Iterator[Hashable]:
        """What a model sees of each search."""
        return map(tuple, torch.cat([self.heaps.values.flatten(1), self.query], 1).tolist())

    def loss(self, model: nn.Module, rows: Tensor) -> Tensor:
        """The cross-entropy of the address, on some rows."""
        scores = model(self.heaps.select(rows), self.query[rows])[..., 0]
        return F.nll_loss(choose(scores, self.candidates), self.target[rows])

    def hits(self, scores: Tensor) -> Tensor:
        """Whether the best candidate of each map [B, N, 1] is the target, as 0 or 1."""
        return (choose(scores[..., 0], self.candidates).argmax(-1) == self.target).float()

    @torch.no_grad()
    def accuracy(self, model: nn.Module) -> float:
        """The share of the searches that the model gets right."""
        return float(self.hits(model(self.heaps, self.query)).mean())

    def mirrored(self) -> "Searches":
        """The mirror image of every heap and query: patterns whose left symbol is the greater."""
        order = torch.tensor([mirror_index(i) for i in range(len(self.candidates))], device=self.target.device)
        heaps = Heaps.from_array(self.heaps.values[:, order])
        target = order[self.target]
        return Searches(heaps, target, self.candidates[order], pattern(heaps, target))


def pattern(heaps: Heaps, address: Tensor) -> Tensor:
    """The node at each heap's address and its two children, [B, 3·bits]."""
    around = torch.stack([address, 2 * address + 1, 2 * address + 2], 1)
    return heaps.values.take_along_dim(around[..., None], 1).flatten(1)


def draw(
    count: int,
    depth: int,
    bits: int,
    targets: Sequence[int],
    candidates: Sequence[int],
    device: torch.device,
    hops: int = 1,
) -> Searches:
    """Searches whose pattern, `hops` deep, occurs at one candidate only.

    From two hops on, the pattern without its last level also occurs at a second one, so its top gives no answer.
    """
    size = heap_size(depth)
    among = torch.tensor(candidates)
    kept_symbols = []
    kept_targets = []
    for _ in range(ROUNDS):
        symbols = torch.randint(1 << bits, (DRAWN, size))
        symbols[:, 1:] = symbols[:, 1:].view(DRAWN, -1, 2).sort().values.flatten(1)
        target = torch.tensor(targets)[torch.randint(len(targets), (DRAWN,))]
        patches = Heaps.from_array(symbols[..., None].float()).patches(hops)[..., 0]  # [DRAWN, N, 2^(hops+1) − 1]
        equal = patches[:, among] == patches[torch.arange(DRAWN), target][:, None]
        usable = equal.all(-1).sum(1) == 1  # [DRAWN]
        if hops > 1:
            usable &= equal[..., : heap_size(hops - 1)].all(-1).sum(1) > 1
        kept_symbols.append(symbols[usable])
        kept_targets.append(target[usable])
        if sum(map(len, kept_targets)) >= count:
            break
    else:
        probe.refuse(f"Depth {depth} and {bits} bits give fewer than {count:,} searches. Try depth 4 and 3 bits.")
    symbols, target = (torch.cat(parts)[:count].to(device) for parts in (kept_symbols, kept_targets))
    symbol_bits = symbols[..., None] >> torch.arange(bits, device=device) & 1  # [B, N, bits]
    heaps = Heaps.from_array(symbol_bits * 2.0 - 1)
    return Searches(heaps, target, torch.isin(torch.arange(size), among).to(device), pattern(heaps, target))
