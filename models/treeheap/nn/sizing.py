"""Baselines of matched size."""

from bisect import bisect_left
from collections.abc import Callable
from typing import TypeVar

import torch
from torch import nn

from treeheap.training import count_parameters

Model = TypeVar("Model", bound=nn.Module)


def matched(build: Callable[[int], Model], parameters: int, seed: int) -> Model:
    """`build(width)` at the width that comes nearest to so many parameters, with weights that depend on the seed."""
    width = matched_width(build, parameters)
    torch.manual_seed(seed)
    return build(width)


def matched_width(build: Callable[[int], nn.Module], parameters: int) -> int:
    """The width at which `build(width)` comes nearest to so many parameters."""

    def size(width: int) -> int:
        return count_parameters(build(width))

    large_enough = 4
    while size(large_enough) < parameters:
        large_enough *= 2
    above = bisect_left(range(large_enough), parameters, lo=3, key=size)
    return min(above - 1, above, key=lambda width: abs(size(width) - parameters))
