"""The task of M0-SOFT-C05: write a new key into a random binary search tree, held as a heap's array."""

import random
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from treeheap.algebra.address import children, depth, heap_size, path_of


class Insertions(NamedTuple):
    """B keys and their heaps of N slots. A slot holds (key, 1), or (0, 0) if it is empty."""

    heap: Tensor  # [B, N, 2]
    item: Tensor  # [B, 2]
    address: Tensor  # [B]: where a search for the key ends

    def select(self, rows: Tensor) -> "Insertions":
        """Some of the examples."""
        return Insertions(*(tensor[rows] for tensor in self))

    def items(self) -> Iterator[Hashable]:
        """What a model sees of each example."""
        return map(tuple, torch.cat([self.heap.flatten(1), self.item], 1).tolist())


def draw(count: int, keys: int, depths: range, rng: random.Random, device: torch.device) -> Insertions:
    """Examples whose right address has one of the depths. No node is on the last level, so every key has a slot."""
    size = heap_size(depths[-1])
    inner = heap_size(depths[-1] - 1)
    heaps: list[list[tuple[float, float]]] = []
    items = []
    addresses = []
    while len(heaps) < count:
        new, *others = rng.sample(range(keys), rng.randint(2, min(keys, size)))
        tree: dict[int, int] = {}
        for key in others:
            address = _search(tree, key)
            if address < inner:
                tree[address] = key
        address = _search(tree, new)
        if depth(address) in depths:
            heaps.append([_slot(tree[i], keys) if i in tree else (0.0, 0.0) for i in range(size)])
            items.append(_slot(new, keys))
            addresses.append(address)
    return Insertions(*(torch.tensor(part, device=device) for part in (heaps, items, addresses)))


def is_search_tree(heap: Tensor) -> Tensor:
    """Whether each heap [B, N, 2] is a tree whose keys rise from left to right, [B]."""
    present = heap[..., 1] > 0.5
    # Slot 2i + 1 and slot 2i + 2 have a parent if slot i is filled.
    has_parent = present[:, : heap.shape[1] // 2].repeat_interleave(2, 1)  # [B, N − 1]
    connected = ~(present[:, 1:] & ~has_parent).any(1)
    order = sorted(range(heap.shape[1]), key=lambda i: path_of(i) + "M")  # from left to right, as L < M < R
    keys = heap[:, order, 0]
    present = present[:, order]
    highest = keys.where(present, -torch.inf).cummax(1).values
    return connected & ((keys[:, 1:] > highest[:, :-1]) | ~present[:, 1:]).all(1)


def _search(tree: dict[int, int], key: int) -> int:
    """The empty slot at which a search for the key ends."""
    index = 0
    while index in tree:
        left, right = children(index)
        index = right if key > tree[index] else left
    return index


def _slot(key: int, keys: int) -> tuple[float, float]:
    """A filled slot: the key scaled to lie between −2 and 2, and 1."""
    return 4 * key / (keys - 1) - 2, 1.0
