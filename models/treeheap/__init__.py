"""TreeHeap: a neural memory shaped as a binary heap, and the probes that test it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from treeheap.errors import TreeHeapError

if TYPE_CHECKING:
    from treeheap.trained_model import TrainedModel

__all__ = ["TreeHeapError", "load"]


def load(claim: str | Path, arm: str | None = None, seed: int | None = None) -> TrainedModel:
    """A translation model from a claim's last run in the project around the working directory, or from a `.pt` file.

    By default it is the arm that the claim is about, on the lowest seed. The result has `translate(text)` and
    `route(text)`. Raises `TreeHeapError` if there is no such model or its file is damaged.
    """
    # Imported here, so that the algebra needs no torch and a wrong name is answered before torch loads.
    from treeheap.model_index import find_model

    if Path(claim).suffix != ".pt":
        path = find_model(str(claim), arm, seed)
    elif arm is None and seed is None:
        path = Path(claim)
    else:
        raise TreeHeapError("A file holds one model. Leave out the arm and the seed, or name a claim.")

    from treeheap.trained_model import TrainedModel

    return TrainedModel(path)
