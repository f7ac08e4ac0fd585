"""The start of a trial that uses torch: its device, its seed, and the record of both."""

from __future__ import annotations

import torch

from ara_cli import probe


def start(trial: probe.Trial, precision: str = "float32") -> torch.device:
    """Choose the trial's device, seed torch, and record where the trial runs."""
    device = choose_device(trial.device)
    torch.manual_seed(trial.seed)
    # A saturated gate makes numbers so small that the processor handles them a hundred times slower.
    torch.set_flush_denormal(True)
    probe.environment(device=device.type, threads=torch.get_num_threads(), precision=precision)
    if device.type == "cuda":
        probe.environment(gpu=torch.cuda.get_device_name(device))
    return device


def choose_device(name: str) -> torch.device:
    """The device for `auto`, `cpu` or `cuda`."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if name == "cuda" and not torch.cuda.is_available():
        probe.refuse(f"The device is cuda, but torch {torch.__version__} finds no GPU here. Use --device cpu.")
    return torch.device(name)
