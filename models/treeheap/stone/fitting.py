"""A `Translator` in the training loop: packed batches on a CPU, and a CUDA graph of one shape on a GPU."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from ara_cli import probe
from treeheap.nn.flat_translators import FlatTranslator
from treeheap.nn.loss import Workspace
from treeheap.nn.translator import Translator
from treeheap.runtime import onednn
from treeheap.stone.batches import Batches
from treeheap.stone.gradient_check import wrong_gradients
from treeheap.training import Optimiser, Outcome, Shuffled, train


def fit(
    model: Translator, mode: str, pairs: Batches, rows: Shuffled, *, rate: float, dtype: torch.dtype, **loop: Any
) -> Outcome:
    """Train in a read mode, with AdamW and a clip of 1. Returns the outcome of `train`, to which `loop` goes.

    The output layer multiplies in `dtype`. The weights, and all other arithmetic, are float32. If the hand-written
    gradients are wrong on the first batch, a note says so and autograd is used instead.
    """
    on_gpu = pairs.source.is_cuda
    make_batch = pairs.fixed if on_gpu else pairs.packed
    workspace = Workspace(dtype)
    with onednn(False):
        wrong = wrong_gradients(model, make_batch(rows(0)), mode)
    if wrong:
        probe.note(
            f"In {mode} mode the hand-written backward pass differs from autograd at {len(wrong)} of the model's "
            f"tensors, such as {wrong[0]}. Training used autograd in float32 instead, which is slower."
        )

    def loss(chosen: Tensor) -> Tensor:
        if wrong:
            return model.autograd_loss(make_batch(chosen), mode)
        return model.loss(make_batch(chosen), mode, workspace)

    with onednn(False), _sparse_embeddings(model, not on_gpu):
        return train(model, loss, rows, optimiser=Optimiser("adamw", rate, clip=1.0), graph=True, **loop)


def fit_flat(
    model: FlatTranslator, pairs: Batches, rows: Shuffled, *, rate: float, dtype: torch.dtype, **loop: Any
) -> Outcome:
    """As `fit`, for a model that is no tree. It gets packed batches on any device, and no CUDA graph."""
    workspace = Workspace(dtype)

    def loss(chosen: Tensor) -> Tensor:
        return model.loss(pairs.packed(chosen), "native", workspace)

    with onednn(False):
        return train(model, loss, rows, optimiser=Optimiser("adamw", rate, clip=1.0), **loop)


@contextmanager
def _sparse_embeddings(model: Translator, wanted: bool) -> Iterator[None]:
    """The optimiser spreads a sparse gradient over memory that it keeps; a dense one is allocated for each update."""
    model.encoder.embedding.sparse = model.decoder.embedding.sparse = wanted
    try:
        yield
    finally:
        model.encoder.embedding.sparse = model.decoder.embedding.sparse = False
