"""Is a larger model better than more training?

A wider native model gets half the updates of the shared one, so that the two cost about the same.
"""

from __future__ import annotations

import math

from ara_cli import probe
from treeheap.data.splits import whole_number
from treeheap.probes.stone_arms import measure
from treeheap.stone.experiment import open_experiment


def main() -> None:
    """Run one trial."""
    trial = probe.trial()
    dim, hidden = (whole_number(trial, name, 1) for name in ("large_dim", "large_hidden"))
    with open_experiment(trial) as experiment:
        updates = experiment.steps("pretrain_steps")
        if updates < 2:
            probe.refuse(f"The small model would get {updates} updates, too few to halve. Raise pretrain_steps.")
        small, long_run = experiment.pretrained()
        half = math.ceil(updates / 2)
        large, short_run = experiment.pretrained("large", dim=dim, hidden=hidden, steps=half)
        arms = {
            "small": measure(experiment, small, long_run, "native", "small"),
            "large": measure(experiment, large, short_run, "native", "large"),
        }
        # The two had seen the same batches by then, which tells the effect of size from that of training.
        arms["small"]["halfway_valid_nll"] = next(point["nll"] for point in long_run.measured if point["step"] == half)
        probe.report({**experiment.baselines(), **arms})


if __name__ == "__main__":
    main()
