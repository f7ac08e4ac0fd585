"""The visible nodes of a heap in one row, and the constant matrices that turn a descent into two small products.

The mass that reaches a node is a product of yes-or-no choices on the way down: left or right at each ancestor and, in
native mode, stop or go on. With the logs of those choices in a row, one product with a 0/1 matrix sums every path.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor

MODES = ("native", "root", "leaf", "floor")


class Layout(NamedTuple):
    """Heap indices, with the root at 0. N nodes are read; F forks choose a side; S nodes have a stop logit."""

    nodes: Tensor  # (N,)
    forks: Tensor  # (F,)
    right_starts: Tensor  # (F,) the first leaf under a fork's right child
    stops: Tensor  # (S,)
    stop_levels: Tensor  # (S,)
    paths: Tensor  # (2·choices, N): a row for each choice's yes (left, or stop), then one for each no
    levels: Tensor  # (N, K): one-hot, over the K visible levels


@cache
def layout(mode: str, leaves: int, extent: int, device: torch.device) -> Layout:
    """The layout for a read mode in a heap of `leaves`, of which only the first `extent` can hold a token."""
    if mode not in MODES:
        raise ValueError(f"Unknown read mode {mode!r}. Use one of: {', '.join(MODES)}.")
    last = _level(leaves - 2)
    visible = [0] if mode == "root" else [node for node in range(leaves - 1) if _start(node, leaves) < extent]
    forks = [] if mode == "root" else [node for node in visible if _level(node) < last]
    nodes = [node for node in visible if mode != "leaf" or _level(node) == last]
    stops = {"native": forks, "floor": visible}.get(mode, [])
    paths = torch.zeros(2, len(forks) * (2 if mode == "native" else 1), len(nodes))
    for column, node in enumerate(nodes):
        if mode == "native" and node in forks:
            paths[0, len(forks) + forks.index(node), column] = 1
        while node:
            node, side = divmod(node - 1, 2)
            paths[side, forks.index(node), column] = 1
            if mode == "native":
                paths[1, len(forks) + forks.index(node), column] = 1
    right_starts, stop_levels = [_start(2 * fork + 2, leaves) for fork in forks], [_level(node) for node in stops]
    lists = (nodes, forks, right_starts, stops, stop_levels)
    levels = torch.eye(last + 1)[[_level(node) for node in nodes]]
    indices = (torch.tensor(values, dtype=torch.long) for values in lists)
    return Layout(*(tensor.to(device) for tensor in (*indices, paths.flatten(0, 1), levels)))


def _level(node: int) -> int:
    return (node + 1).bit_length() - 1


def _start(node: int, leaves: int) -> int:
    return (node + 1) * (leaves >> _level(node)) - leaves
