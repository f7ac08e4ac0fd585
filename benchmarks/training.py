"""One STONE-1 update, optimiser step included: the fast path beside the reference, in one run.

    python benchmarks/training.py [--device cuda] [--threads 1] [--shape small]

Both sides start from the same weights and get the same batches. The fast side runs in the loop that the probes use.
"""

import argparse
import platform
import time
from copy import deepcopy
from itertools import islice
from statistics import median
from typing import NamedTuple

import torch
from rich.console import Console
from rich.table import Table

from tests.models.stone_helpers import random_pairs, reference_updates
from treeheap.nn.translator import Translator
from treeheap.runtime import choose_device, has_bfloat16
from treeheap.stone.fitting import fit
from treeheap.training import Shuffled

BATCH, RATE = 64, 0.002


class Shape(NamedTuple):
    vocabulary: int
    dim: int
    hidden: int
    leaves: int
    updates: int  # timed on a CPU


SHAPES = {"small": Shape(4_000, 64, 128, 16, 20), "large": Shape(32_001, 320, 512, 64, 2)}


def draw_pairs(name, device):
    """Random tokens. The small shape has the lengths of Tatoeba's sentences, the large one the report's 8 to 32."""
    torch.manual_seed(0)
    if name == "small":
        source = torch.empty(4096).log_normal_(2.2, 0.31).round().clamp(1, 16)
        target = torch.empty(4096).log_normal_(2.11, 0.28).round().clamp(2, 33)
    else:
        source, target = torch.randint(8, 33, (4096,)), torch.randint(8, 33, (4096,)) + 1
    shape = SHAPES[name]
    return random_pairs(source.long().tolist(), target.long().tolist(), shape.leaves, shape.vocabulary, device)


class Clock:
    """Collects the time between calls, once the device has finished."""

    def __init__(self, device):
        self.device, self.marks = device, []

    def __call__(self, *_):
        if self.device.type == "cuda":
            torch.cuda.synchronize()
        self.marks.append(time.perf_counter())

    def seconds(self, count):
        """The median of the last `count` intervals."""
        return median(b - a for a, b in zip(self.marks[-count - 1 :], self.marks[-count:], strict=False))


def run_reference(model, mode, pairs, rows, steps, clock, per_token):
    # It leaves a frozen encoder out of the optimiser, and still builds its graph.
    trained = model.decoder if mode == "leaf" else model
    for _ in islice(reference_updates(model, trained, mode, pairs, rows, RATE, per_token=per_token), steps):
        clock()


def run_fast(model, mode, pairs, rows, steps, clock, dtype):
    model.encoder.requires_grad_(mode != "leaf")
    fit(model, mode, pairs, rows, rate=RATE, dtype=dtype, steps=steps, after=clock, quiet=True)


def peak_rate(device, dtype):
    """Operations a second in a large square product: the best of five."""
    size = 8192 if device.type == "cuda" else 2048
    a, b, out = torch.randn(3, size, size, device=device).to(dtype)
    best = float("inf")
    for _ in range(5):
        clock = Clock(device)
        clock()
        torch.mm(a, b, out=out)
        clock()
        best = min(best, clock.seconds(1))
    return 2 * size**3 / best


def operations(shape, pairs, mode):
    """The operations that an average update needs in its products with weights: forward and both gradients."""
    dim, hidden = shape.dim, shape.hidden
    per_token = (hidden + dim) * shape.vocabulary + 3 * hidden * (2 * dim + hidden)
    per_token += hidden * dim * (1 if mode == "leaf" else 2)
    per_fold = 8 * dim * dim / (3 if mode == "leaf" else 1)  # a frozen encoder has no gradients
    tokens, folds = float(pairs.target_lengths.float().mean()), float(pairs.lengths.float().mean()) - 1
    return 6 * BATCH * (tokens * per_token + folds * per_fold)


def measure(name, mode, device, peaks):
    """The table's rows for one shape and mode."""
    shape, pairs, on_gpu = SHAPES[name], draw_pairs(name, device), device.type == "cuda"
    model = Translator(shape.vocabulary, shape.dim, shape.hidden, shape.leaves)
    warm, timed = (5, 20) if on_gpu else (1, shape.updates)

    def seconds(run, option, timed=timed):
        clock, rows = Clock(device), Shuffled(len(pairs), BATCH, 0, device)
        if on_gpu:
            torch.cuda.empty_cache()
            torch.cuda.reset_peak_memory_stats()
        run(deepcopy(model).to(device), mode, pairs, rows, warm + timed, clock, option)
        return clock.seconds(timed)

    direct, batched = seconds(run_reference, True), seconds(run_reference, False, timed // 2)
    for dtype, peak in peaks.items():
        fast = seconds(run_fast, dtype)
        yield (
            f"{name} {mode}",
            str(dtype).removeprefix("torch."),
            *(f"{1000 * value:,.1f}" for value in (fast, direct)),
            f"{direct / fast:.1f}×",
            f"{1000 * batched:,.1f}",
            f"{batched / fast:.1f}×",
            f"{operations(shape, pairs, mode) / fast / peak:.0%}",
            *([f"{torch.cuda.max_memory_reserved() / 2**30:.2f}"] if on_gpu else []),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--shape", choices=list(SHAPES), help="only this one")
    options = parser.parse_args()
    device = choose_device(options.device)
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    dtypes = [torch.float32, torch.bfloat16] if has_bfloat16(device) else [torch.float32]
    peaks = {dtype: peak_rate(device, dtype) for dtype in dtypes}
    on_gpu = device.type == "cuda"
    hardware = torch.cuda.get_device_name() if on_gpu else f"{platform.machine()} CPU, {options.threads} thread(s)"
    table = Table(
        *("update", "precision", "ms", "reference", "ratio", "one product", "ratio", "of peak"),
        *(["GiB"] if on_gpu else []),
        title=f"{hardware}, torch {torch.__version__}",
        caption="one product: the reference with its output layer applied once, after the loop\npeak: "
        + ", ".join(f"{peak / 1e9:,.0f} GFLOP/s in {dtype}" for dtype, peak in peaks.items()),
    )
    for name in [options.shape] if options.shape else SHAPES:
        for mode in ("native", "leaf"):
            for row in measure(name, mode, device, peaks):
                table.add_row(*row)
    Console(width=120).print(table)


if __name__ == "__main__":
    main()
