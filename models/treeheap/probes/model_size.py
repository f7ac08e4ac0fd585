"""Is a larger model better than more training?

A wider native model gets half the updates of the shared one, so that the two cost about the same.
"""

from __future__ import annotations

import math

from ara_cli import probe
from treeheap.params import whole_number, with_defaults
from treeheap.stone.experiment import open_experiment
from treeheap.stone.measurement import corpus_metrics, measure

DEFAULTS = {"large_dim": 80, "large_hidden": 160}


def main() -> None:
    """Run one trial."""
    trial = with_defaults(probe.trial(), DEFAULTS)
    dim = whole_number(trial, "large_dim", 1)
    hidden = whole_number(trial, "large_hidden", 1)
    with open_experiment(trial) as experiment:
        updates = experiment.pretrain_steps
        if updates < 2:
            probe.refuse(f"The small model would get {updates} updates, too few to halve. Raise pretrain_steps.")
        half = math.ceil(updates / 2)
        small = experiment.pretrained("small")
        large = experiment.train("large", dim=dim, hidden=hidden, steps=half)
        metrics = corpus_metrics(experiment)
        metrics["large"] = measure(experiment, large)
        metrics["small"] = measure(experiment, small)
        # The two had seen the same batches by then, which tells the effect of size from that of training.
        (halfway,) = [point for point in small.outcome.measured if point["step"] == half]
        metrics["small"]["halfway_valid_nll"] = halfway["nll"]
        probe.report(metrics)


if __name__ == "__main__":
    main()
