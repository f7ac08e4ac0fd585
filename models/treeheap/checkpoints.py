"""Tensors on disk: written whole or not at all, and read without running any code that a file might hold."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4
from zipfile import ZipFile

import torch
from torch import Tensor

MIN_INTERVAL = 10.0  # the least seconds between two checkpoints
MAX_TIME_SHARE = 0.03  # of the training time, the most that goes into writing them


def write(path: Path, content: dict[str, Any]) -> None:
    """Save tensors and plain data. Of several processes that write one path, one wins whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_suffix(f".{uuid4().hex}")
    try:
        with staged.open("wb") as file:
            torch.save(content, file)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


def read(path: Path) -> dict[str, Any] | None:
    """What `write` saved; None if the file is absent, damaged or something else."""
    try:
        # The file is a zip archive whose checksums torch writes but never reads, so a changed weight would load.
        with ZipFile(path) as archive:
            if archive.testzip() is not None:
                return None
        return dict(torch.load(path, map_location="cpu", weights_only=True))
    except Exception:  # damage to the archive's index or headers raises errors of a dozen types
        return None


class Checkpoint:
    """The file from which one training loop goes on. `tensors` are all that the loop changes, and only in place."""

    def __init__(self, path: Path, tensors: list[Tensor]) -> None:
        self._path = path
        self._tensors = tensors
        self._next_save = time.monotonic() + MIN_INTERVAL

    def restore(self) -> tuple[int, list[Any]]:
        """Put the tensors and the random generators back. Returns the steps done and their measurements."""
        saved = read(self._path)
        if saved is None:
            return 0, []
        for tensor, value in zip(self._tensors, saved["tensors"], strict=True):
            tensor.copy_(value)
        torch.set_rng_state(saved["random"])
        if saved["gpu_random"] is not None:
            torch.cuda.set_rng_state(saved["gpu_random"])
        return saved["done"], saved["measured"]

    def due(self) -> bool:
        """Whether it is time to save."""
        return time.monotonic() >= self._next_save

    def save(self, done: int, measured: list[Any]) -> None:
        """Save the loop as it is after `done` steps."""
        began = time.monotonic()
        content = {
            "tensors": self._tensors,
            "done": done,
            "measured": measured,
            "random": torch.get_rng_state(),
            "gpu_random": torch.cuda.get_rng_state() if self._tensors[0].is_cuda else None,
        }
        with suppress(FileNotFoundError):  # the same trial has ended in another process, and removed the folder
            write(self._path, content)
        seconds = time.monotonic() - began
        self._next_save = time.monotonic() + max(MIN_INTERVAL, seconds / MAX_TIME_SHARE)
