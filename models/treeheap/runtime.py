"""The start of a trial that uses torch: its device, precision and seed, and the record of them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from ara_cli import probe

CPU_INFO = Path("/proc/cpuinfo")


def start(trial: probe.Trial) -> torch.device:
    """Seed torch, record where the trial runs, and return its device."""
    device = choose_device(trial.device)
    torch.manual_seed(trial.seed)
    # A saturated gate makes numbers so small that the processor handles them a hundred times slower.
    torch.set_flush_denormal(True)
    probe.environment(device=device.type, threads=torch.get_num_threads(), precision="float32")
    if device.type == "cuda":
        torch.backends.cudnn.allow_tf32 = False  # or else a GRU rounds its operands, and is not float32
        probe.environment(gpu=torch.cuda.get_device_name(device))
    return device


def choose_device(name: str) -> torch.device:
    """The device for `auto`, `cpu` or `cuda`."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if name == "cuda" and not torch.cuda.is_available():
        probe.refuse(f"The device is cuda, but torch {torch.__version__} finds no GPU here. Use --device cpu.")
    return torch.device(name)


def has_bfloat16(device: torch.device) -> bool:
    """Whether the processor multiplies bfloat16 itself. Elsewhere it is emulated, and slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # Older versions of torch have no public way to ask. A processor with AMX has this flag too.
    return CPU_INFO.exists() and "avx512_bf16" in CPU_INFO.read_text()


def choose_precision(name: str, device: torch.device) -> torch.dtype:
    """The type for `auto`, `float32` or `bfloat16`, which is recorded as the trial's precision."""
    if name not in ("auto", "float32", "bfloat16"):
        probe.refuse(f"The param precision is {name!r}. Set it to auto, float32 or bfloat16.")
    if name == "bfloat16" and not has_bfloat16(device):
        probe.refuse("The param precision is bfloat16, which this processor does not have. Set it to auto or float32.")
    if name == "float32" or not has_bfloat16(device):
        probe.environment(precision="float32")
        return torch.float32
    probe.environment(precision="bfloat16")
    return torch.bfloat16


@contextmanager
def onednn(enabled: bool) -> Iterator[None]:
    """Switch oneDNN on or off. It is fast in bfloat16, but compiles even a GELU anew for each shape that it meets."""
    backend: Any = torch.backends.mkldnn
    before = backend.enabled
    backend.enabled = enabled
    try:
        yield
    finally:
        backend.enabled = before
