"""Does the depth floor still work, and beat the root, when the encoder learns too?

Four models are trained from one start on the same batches, each in its own read mode throughout. Going on from the
native model would give the others an encoder that was shaped for another reader.
"""

from __future__ import annotations

from ara_cli import probe
from treeheap.stone.experiment import open_experiment
from treeheap.stone.measurement import corpus_metrics, depth_use, measure

EMBEDDING = "encoder.embedding.weight"  # its gradient comes through every fold


def main() -> None:
    """Run one trial."""
    with open_experiment(probe.trial()) as experiment:
        metrics = corpus_metrics(experiment)
        for mode in ("floor", "native", "leaf", "root"):
            arm = experiment.train(mode, mode=mode)
            metrics[mode] = measure(experiment, arm)
            if mode == "floor":
                metrics[mode] |= depth_use(experiment, arm)
                metrics[mode]["encoder_gradient_share"] = arm.outcome.gradient_share[EMBEDDING]
        probe.report(metrics)


if __name__ == "__main__":
    main()
