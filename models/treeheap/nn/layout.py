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
YES, NO = 0, 1  # the two halves of `Layout.paths`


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
    last_level = _level(leaves - 2)
    visible = [node for node in range(leaves - 1) if _first_leaf(node, leaves) < extent]
    forks = [node for node in visible if _level(node) < last_level]
    stops: list[int] = []
    if mode == "root":
        nodes = [0]
        forks = []
    elif mode == "leaf":
        nodes = [node for node in visible if _level(node) == last_level]
    else:
        nodes = visible
        stops = forks if mode == "native" else visible

    def indices(values: list[int]) -> Tensor:
        return torch.tensor(values, dtype=torch.long, device=device)

    return Layout(
        nodes=indices(nodes),
        forks=indices(forks),
        right_starts=indices([_first_leaf(2 * fork + 2, leaves) for fork in forks]),
        stops=indices(stops),
        stop_levels=indices([_level(node) for node in stops]),
        paths=_paths(nodes, forks, may_stop=mode == "native").to(device),
        levels=torch.eye(last_level + 1)[[_level(node) for node in nodes]].to(device),
    )


def _paths(nodes: list[int], forks: list[int], may_stop: bool) -> Tensor:
    """`Layout.paths`. The choices are each fork's side and then, if it may stop, each fork's stop."""
    choices = 2 * len(forks) if may_stop else len(forks)
    paths = torch.zeros(2, choices, len(nodes))  # (yes or no, choices, N)
    for column, node in enumerate(nodes):
        if may_stop and node in forks:
            paths[YES, len(forks) + forks.index(node), column] = 1
        ancestor = node
        while ancestor:
            ancestor, side = divmod(ancestor - 1, 2)  # side 0 is the left one, which is YES
            paths[side, forks.index(ancestor), column] = 1
            if may_stop:
                paths[NO, len(forks) + forks.index(ancestor), column] = 1
    return paths.flatten(0, 1)


def _level(node: int) -> int:
    return (node + 1).bit_length() - 1


def _first_leaf(node: int, leaves: int) -> int:
    return (node + 1) * (leaves >> _level(node)) - leaves
