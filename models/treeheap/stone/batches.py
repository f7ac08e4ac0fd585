"""Rows of a split as a `Batch`: packed, so that no padding is computed, or of one fixed shape for a CUDA graph."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional as F

from treeheap.data.tokenizer import BOS, PAD
from treeheap.nn.loss import IGNORE
from treeheap.nn.translation_model import Batch


class Batches:
    """N padded pairs: sources (N, W), and targets (N, T) that end with EOS."""

    def __init__(self, source: Tensor, target: Tensor) -> None:
        self.source = source
        self.target = target
        self.lengths = _lengths(source)
        self.target_lengths = _lengths(target)
        self.extent = int(self.lengths.max())

    def __len__(self) -> int:
        return len(self.source)

    def longest_first(self, rows: Tensor) -> Tensor:
        """The rows in the order that `packed` gives them."""
        return rows[self.target_lengths[rows].argsort(descending=True, stable=True)]

    def packed(self, rows: Tensor) -> Batch:
        """A batch of the real tokens only."""
        rows = self.longest_first(rows)
        previous, targets = self._time_major(rows)
        real = targets != PAD  # (T, B)
        lengths = self.lengths[rows]
        sizes = [size for size in real.sum(1).tolist() if size]
        return Batch(self.source[rows], lengths, int(lengths.max()), previous[real], targets[real], sizes)

    def fixed(self, rows: Tensor) -> Batch:
        """Padded to the split's longest pair, without reading anything back from the device."""
        previous, targets = self._time_major(rows)
        sizes = [len(rows) for _ in range(len(targets))]
        targets = targets.masked_fill(targets == PAD, IGNORE)
        return Batch(self.source[rows], self.lengths[rows], self.extent, previous.flatten(), targets.flatten(), sizes)

    def _time_major(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """(T, B) twice: the token before each target token, and the target tokens."""
        targets = self.target[rows].T.long()
        return F.pad(targets[:-1], (0, 0, 1, 0), value=BOS), targets


def _lengths(tokens: Tensor) -> Tensor:
    """(N,): the tokens in each row. In parts, since a sum first widens its input to 64 bits: a gigabyte in all."""
    return torch.cat([part.ne(PAD).sum(1) for part in torch.split(tokens, 1 << 16)])
