"""Test NLL of the pretrained STONE-1 model in bfloat16 beside float32, from the same start and on the same batches.

    python benchmarks/precision.py CORPUS [--device cuda] [--seeds 100 101 …]

The sizes are the defaults, as in S3-STONE1-C05.
 Training magnifies any difference, so a control trains in float32 at a rate that is one
part in a million higher. A processor without bfloat16 multiplies the rounded operands in float32 and rounds the result,
as the matrix units do; that shows the arithmetic, and nothing of the speed.
"""

import argparse
import os
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import torch
from torch.overrides import TorchFunctionMode

from ara_cli.probe import Trial
from treeheap.nn.loss import mean_nll
from treeheap.runtime import has_bfloat16
from treeheap.stone.experiment import open_experiment

PRODUCTS = {"matmul", "addmm", "addmm_", "addmv_"}


class Emulated(TorchFunctionMode):
    """Products of bfloat16 tensors, summed in float32. Torch's own fallback is many times slower."""

    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        if func.__name__ not in PRODUCTS or args[0].dtype != torch.bfloat16:
            return func(*args, **kwargs)
        target = args[0] if func.__name__.endswith("_") else kwargs.pop("out", None)
        result = func(*(operand.float() for operand in args), **kwargs)
        return result.bfloat16() if target is None else target.copy_(result)


def emulated_nll(*args):
    with Emulated():
        return mean_nll(*args)


def final_nll(trial, dtype, nudge=0.0):
    with open_experiment(trial) as experiment:
        experiment.dtype, experiment.rate = dtype, experiment.rate * (1 + nudge)
        emulating = dtype == torch.bfloat16 and not has_bfloat16(experiment.device)
        with patch("treeheap.nn.translator.mean_nll", emulated_nll) if emulating else nullcontext():
            arm = experiment.train("native")
        return experiment.test.nll(arm.model, "native")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(100, 106))
    options = parser.parse_args()
    params = {"data": options.corpus}
    print(f"{'seed':>6}{'float32':>10}{'bfloat16':>10}{'control':>10}")
    for seed in options.seeds:
        with TemporaryDirectory() as folder:
            os.environ["ARA_OUT"] = folder  # takes the trial's notes and progress
            trial = Trial(seed, params, Path(folder), Path(folder), options.device)
            full, reduced = (final_nll(trial, dtype) for dtype in (torch.float32, torch.bfloat16))
            control = final_nll(trial, torch.float32, 1e-6)
        print(f"{seed:>6}{full:>10.3f}{reduced - full:>+10.3f}{control - full:>+10.3f}", flush=True)


if __name__ == "__main__":
    main()
