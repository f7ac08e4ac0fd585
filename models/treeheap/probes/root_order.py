"""Does the root know the order of the words under it?

The shared model's encoder is frozen and its decoder taught to read the root alone: one that is used to the deeper
levels would be lost without them before any intervention. The control folds by the mean, and is treated alike.
"""

from __future__ import annotations

from typing import Any

from ara_cli import probe
from treeheap.nn.translator import Translator
from treeheap.probes.stone_arms import measure
from treeheap.stone.experiment import Experiment, checksum, open_experiment
from treeheap.stone.interventions import Damage, force_algebraic, pre_fold_mirror


def root_damage(experiment: Experiment, model: Translator) -> dict[str, Any]:
    """What the two interventions cost a model that reads only the root."""
    damage = Damage(model, "root", experiment.test)
    return {"mirror_damage": damage.by_depth(pre_fold_mirror), "force_algebraic_damage": damage.of(force_algebraic)}


def main() -> None:
    """Run one trial."""
    with open_experiment(probe.trial()) as experiment:
        tree = experiment.pretrained()[0]
        bag = experiment.pretrained("bag", codec="mean")[0]
        metrics: dict[str, Any] = {**experiment.baselines()}
        metrics["pretrained"] = {"test_nll": experiment.test.score(tree, "root").nll, **root_damage(experiment, tree)}
        for name, pretrained in {"tree": tree, "bag": bag}.items():
            model, outcome = experiment.retrained(pretrained, "root", name)
            metrics[name] = measure(experiment, model, outcome, "root", name) | root_damage(experiment, model)
            metrics[name]["encoder_unchanged"] = checksum(model.encoder) == checksum(pretrained.encoder)
        probe.report(metrics)


if __name__ == "__main__":
    main()
