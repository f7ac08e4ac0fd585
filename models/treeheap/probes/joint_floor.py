"""Does the depth floor still work, and beat the root, when the encoder learns too?

Four models are trained from one start on the same batches, each in its own read mode throughout. Going on from the
native model would give the others an encoder that was shaped for another reader.
"""

from __future__ import annotations

from typing import Any

from ara_cli import probe
from treeheap.probes.stone_arms import depth_use, measure
from treeheap.stone.experiment import open_experiment

EMBEDDING = "encoder.embedding.weight"  # its gradient comes through every fold


def main() -> None:
    """Run one trial."""
    with open_experiment(probe.trial()) as experiment:
        metrics: dict[str, Any] = {**experiment.baselines()}
        for mode in ("floor", "native", "leaf", "root"):
            model, outcome = experiment.pretrained(mode, mode=mode)
            metrics[mode] = measure(experiment, model, outcome, mode, mode)
            if mode == "floor":
                metrics[mode] |= depth_use(experiment, model, outcome)
                metrics[mode]["encoder_gradient_share"] = outcome.gradient_share[EMBEDDING]
        probe.report(metrics)


if __name__ == "__main__":
    main()
