"""Can a decoder learn to read the depths of a frozen tree, once it is forced down there?

A native model is trained and its encoder frozen. Two copies of its decoder go on training on the same batches: one
reads only the root, the other descends to the last visible level.
"""

from __future__ import annotations

from typing import Any

from ara_cli import probe
from treeheap.nn.layout import MODES
from treeheap.nn.translator import Translator
from treeheap.probes.stone_arms import measure
from treeheap.stone.experiment import BRANCH, Experiment, checksum, open_experiment
from treeheap.stone.interventions import Damage, detail_shuffle
from treeheap.training import count_parameters


def arm(experiment: Experiment, pretrained: Translator, name: str, mode: str) -> dict[str, Any]:
    """Train a copy of the model in one read mode, and measure it."""
    initial = experiment.valid.score(pretrained, mode).nll
    model, outcome = experiment.retrained(pretrained, mode, name, freeze=experiment.trial.params["freeze_encoder"])
    metrics = {"initial_valid_nll": initial, **measure(experiment, model, outcome, mode, name)}
    metrics["encoder_sha256"] = checksum(model.encoder)
    if name == "leaf":
        metrics["detail_shuffle_damage"] = Damage(model, mode, experiment.test).by_depth(detail_shuffle)
        metrics["branch_gradient_share"] = outcome.gradient_share[BRANCH]
    return metrics


def main() -> None:
    """Run one trial."""
    with open_experiment(probe.trial()) as experiment:
        modes = {"root": "root", "leaf": experiment.choice("leaf_mode", MODES)}
        model, outcome = experiment.pretrained(steps=None if experiment.trial.params["pretrain"] else 0)
        native = experiment.test.score(model, "native")
        metrics: dict[str, Any] = {"parameters": count_parameters(model), **experiment.baselines()}
        metrics["pretrained"] = {
            "updates": len(outcome.losses),
            "test_nll": native.nll,
            "route_mass": native.route_mass,
            "encoder_sha256": checksum(model.encoder),
        }
        probe.report(metrics | {name: arm(experiment, model, name, mode) for name, mode in modes.items()})


if __name__ == "__main__":
    main()
