"""Can a decoder choose its depth on a frozen tree, if every level keeps a little of the mass?

Three copies of the shared model's decoder go on training on the same batches: with that floor, with free stopping,
and forced to the last visible level.
"""

from __future__ import annotations

from ara_cli import probe
from treeheap.stone.experiment import open_experiment
from treeheap.stone.measurement import checksum, corpus_metrics, depth_use, measure


def main() -> None:
    """Run one trial."""
    with open_experiment(probe.trial()) as experiment:
        pretrained = experiment.pretrained()
        metrics = corpus_metrics(experiment)
        metrics["pretrained"] = {"encoder_sha256": checksum(pretrained.model.encoder)}
        for mode in ("floor", "native", "leaf"):
            arm = experiment.retrain(pretrained, mode, mode=mode)
            metrics[mode] = measure(experiment, arm)
            metrics[mode]["encoder_sha256"] = checksum(arm.model.encoder)
            if mode == "floor":
                metrics[mode] |= depth_use(experiment, arm)
        probe.report(metrics)


if __name__ == "__main__":
    main()
