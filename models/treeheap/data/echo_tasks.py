"""Echo tasks: what a model is shown of a window of tokens, what it is asked for, and which answers are scored."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from ara_cli import probe
from treeheap.data.tokenizer import BOS, PAD
from treeheap.data.windows import below

MASK = BOS  # no window holds this id


class Questions(NamedTuple):
    """N questions on heaps of W leaves. Each tensor is (N, W)."""

    shown: Tensor  # the model's input
    answer: Tensor  # the window's own tokens where they are asked for, and PAD elsewhere
    scored: Tensor  # which of those the task's accuracy counts


class _Draw:
    """Random positions in each of N windows, as (N, 1)."""

    def __init__(self, tokens: Tensor, generator: torch.Generator) -> None:
        self.tokens = tokens
        self.generator = generator
        self.lengths = (tokens != PAD).sum(1, keepdim=True)
        self.positions = torch.arange(tokens.shape[1])

    def between(self, least: int, most: Tensor | int) -> Tensor:
        """(N, 1): a whole number from `least` to `most`, both included."""
        return least + below(torch.zeros_like(self.lengths) + most - least + 1, self.generator)

    def damaged(self, shown: Tensor, scored: Tensor) -> Questions:
        """Show a damaged window, and ask for the whole of the intact one."""
        return Questions(shown, self.tokens, scored)

    def span(self, start: Tensor | int, size: Tensor | int) -> Questions:
        """Show the intact window, and ask for `size` tokens from `start`."""
        asked = (self.positions >= start) & (self.positions < start + size) & (self.tokens != PAD)
        return Questions(self.tokens, self.tokens.masked_fill(~asked, PAD), asked)


def _mask(draw: _Draw) -> Questions:
    lost = draw.positions == draw.between(0, draw.lengths - 1)
    return draw.damaged(draw.tokens.masked_fill(lost, MASK), lost)


def _drop(draw: _Draw) -> Questions:
    """The later tokens close the gap, and nothing marks the place."""
    place = draw.between(0, draw.lengths - 1)
    later = draw.tokens.roll(-1, 1).masked_fill(draw.positions >= draw.lengths - 1, PAD)
    return draw.damaged(torch.where(draw.positions < place, draw.tokens, later), draw.positions == place)


def _swap(draw: _Draw) -> Questions:
    """Two neighbours change places. If they are the same token nothing is damaged, and nothing is scored."""
    first = draw.between(0, draw.lengths - 2)
    taken_from = torch.where(draw.positions == first, first + 1, draw.positions)  # (N, W)
    taken_from = torch.where(draw.positions == first + 1, first, taken_from)
    shown = draw.tokens.gather(1, taken_from)
    return draw.damaged(shown, shown != draw.tokens)


def _path(draw: _Draw) -> Questions:
    """The subheap at the end of a path of two or three steps."""
    size = len(draw.positions) >> draw.between(2, 3)
    return draw.span(size * draw.between(0, (draw.lengths - 1) // size), size)


def _window(draw: _Draw) -> Questions:
    """Three to six tokens from any position, so most windows are no whole subheap."""
    size = draw.between(3, 6)
    return draw.span(draw.between(0, draw.lengths - size), size)


KINDS: dict[str, Callable[[_Draw], Questions]] = {
    "echo": lambda draw: draw.span(0, draw.lengths),
    "mask": _mask,
    "drop": _drop,
    "swap": _swap,
    "left": lambda draw: draw.span(0, len(draw.positions) // 2),
    "right": lambda draw: draw.span(len(draw.positions) // 2, draw.lengths),
    "path": _path,
    "window": _window,
}


def ask(kind: str, tokens: Tensor, generator: torch.Generator) -> Questions:
    """A question of one of `KINDS` on each of the windows (N, W)."""
    if kind not in KINDS:
        probe.refuse(f"Unknown kind of task {kind!r}. Use one of: {', '.join(KINDS)}.")
    draw = _Draw(tokens, generator)
    # A shorter window may leave nothing to ask, and an empty answer would count as wholly right.
    least = {"right": len(draw.positions) // 2 + 1, "path": 5, "window": 6}.get(kind, 2)
    shortest = int(draw.lengths.min())
    if shortest < least:
        probe.refuse(
            f"A task of the kind {kind} needs windows of {least} tokens or more, and one has {shortest}. "
            "Raise its shortest window in the param tasks."
        )
    return KINDS[kind](draw)
