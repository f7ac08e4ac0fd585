"""Rows of a split as a `Batch`: packed, so that no padding is computed, or of one fixed shape for a CUDA graph."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional as F

from treeheap.data.tokenizer import BOS, PAD
from treeheap.nn.loss import IGNORE
from treeheap.nn.translator import Batch


class Batches:
    """N padded pairs: sources (N, W), and targets (N, T) that end with EOS."""

    def __init__(self, source: Tensor, target: Tensor) -> None:
        self.source, self.target = source, target
        self.lengths, self.target_lengths = _lengths(source), _lengths(target)
        self.extent = int(self.lengths.max())

    def __len__(self) -> int:
        return len(self.source)

    def longest_first(self, rows: Tensor) -> Tensor:
        """The rows in the order that `packed` gives them."""
        return rows[self.target_lengths[rows].argsort(descending=True, stable=True)]

    def packed(self, rows: Tensor) -> Batch:
        """The real tokens only."""
        rows = self.longest_first(rows)
        previous, targets = self._steps(rows)
        real, lengths = targets != PAD, self.lengths[rows]
        sizes = [size for size in real.sum(1).tolist() if size]
        return Batch(self.source[rows], lengths, int(lengths.max()), previous[real], targets[real], sizes)

    def fixed(self, rows: Tensor) -> Batch:
        """Padded to the split's longest pair, without reading anything back from the device."""
        previous, targets = self._steps(rows)
        sizes, targets = [len(rows)] * len(targets), targets.masked_fill(targets == PAD, IGNORE)
        return Batch(self.source[rows], self.lengths[rows], self.extent, previous.flatten(), targets.flatten(), sizes)

    def _steps(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        targets = self.target[rows].T.long()  # (T, B)
        return F.pad(targets[:-1], (0, 0, 1, 0), value=BOS), targets


def _lengths(tokens: Tensor) -> Tensor:
    """A sum counts in 64 bits, which for a whole corpus at once would take a gigabyte."""
    return torch.cat([part.ne(PAD).sum(1) for part in torch.split(tokens, 1 << 16)])
