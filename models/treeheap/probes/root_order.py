"""Does the root know the order of the words under it?

The shared model's encoder is frozen and its decoder taught to read the root alone: one that is used to the deeper
levels would be lost without them before any intervention. The control folds by the mean, and is treated alike.
"""

from __future__ import annotations

from typing import Any

from ara_cli import probe
from treeheap.nn.translator import Translator
from treeheap.stone.experiment import Experiment, open_experiment
from treeheap.stone.interventions import Damage, force_algebraic, pre_fold_mirror
from treeheap.stone.measurement import checksum, corpus_metrics, measure


def root_damage(experiment: Experiment, model: Translator) -> dict[str, Any]:
    """What the two interventions cost a model that reads only the root."""
    damage = Damage(model, "root", experiment.test)
    return {"mirror_damage": damage.by_depth(pre_fold_mirror), "force_algebraic_damage": damage.of(force_algebraic)}


def main() -> None:
    """Run one trial."""
    with open_experiment(probe.trial()) as experiment:
        starts = {"tree": experiment.pretrained(), "bag": experiment.train("pretrained_bag", codec="mean")}
        metrics = corpus_metrics(experiment)
        tree = starts["tree"].model
        metrics["pretrained"] = {"test_nll": experiment.test.nll(tree, "root"), **root_damage(experiment, tree)}
        for name, start in starts.items():
            arm = experiment.retrain(start, name, mode="root")
            metrics[name] = measure(experiment, arm) | root_damage(experiment, arm.model)
            metrics[name]["encoder_unchanged"] = checksum(arm.model.encoder) == checksum(start.model.encoder)
        probe.report(metrics)


if __name__ == "__main__":
    main()
