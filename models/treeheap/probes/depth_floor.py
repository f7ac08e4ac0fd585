"""Can a decoder choose its depth on a frozen tree, if every level keeps a little of the mass?

Three copies of the shared model's decoder go on training on the same batches: with that floor, with free stopping,
and forced to the last visible level.
"""

from __future__ import annotations

from typing import Any

from ara_cli import probe
from treeheap.probes.stone_arms import depth_use, measure
from treeheap.stone.experiment import checksum, open_experiment


def main() -> None:
    """Run one trial."""
    with open_experiment(probe.trial()) as experiment:
        pretrained, _ = experiment.pretrained()
        metrics: dict[str, Any] = {**experiment.baselines()}
        metrics["pretrained"] = {"encoder_sha256": checksum(pretrained.encoder)}
        for mode in ("floor", "native", "leaf"):
            model, outcome = experiment.retrained(pretrained, mode, mode)
            metrics[mode] = measure(experiment, model, outcome, mode, mode)
            metrics[mode]["encoder_sha256"] = checksum(model.encoder)
            if mode == "floor":
                metrics[mode] |= depth_use(experiment, model, outcome)
        probe.report(metrics)


if __name__ == "__main__":
    main()
