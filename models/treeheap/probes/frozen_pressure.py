"""Can a decoder learn to read the depths of a frozen tree, once it is forced down there?

A native model is trained and its encoder frozen. Three copies of its decoder go on training on the same batches: one
descends to the last visible level, one reads only the root, and a control goes on reading as it did.
"""

from __future__ import annotations

from ara_cli import probe
from treeheap.nn.layout import MODES
from treeheap.params import choice, with_defaults
from treeheap.stone.experiment import open_experiment
from treeheap.stone.interventions import Damage, detail_shuffle
from treeheap.stone.measurement import BRANCH, checksum, corpus_metrics, measure
from treeheap.training import count_parameters

DEFAULTS = {"pretrain": True, "freeze_encoder": True, "leaf_mode": "leaf"}


def main() -> None:
    """Run one trial."""
    trial = with_defaults(probe.trial(), DEFAULTS)
    modes = {"leaf": choice(trial, "leaf_mode", MODES), "root": "root", "control": "native"}
    with open_experiment(trial) as experiment:
        pretrained = experiment.pretrained() if trial.params["pretrain"] else experiment.train("pretrained", steps=0)
        metrics = {"parameters": count_parameters(pretrained.model), **corpus_metrics(experiment)}
        for name, mode in modes.items():
            arm = experiment.retrain(pretrained, name, mode=mode, freeze_encoder=trial.params["freeze_encoder"])
            metrics[name] = measure(experiment, arm)
            metrics[name]["initial_valid_nll"] = experiment.valid.nll(pretrained.model, mode)
            metrics[name]["encoder_sha256"] = checksum(arm.model.encoder)
            if name == "leaf":
                damage = Damage(arm.model, mode, experiment.test)
                metrics[name]["detail_shuffle_damage"] = damage.by_depth(detail_shuffle)
                metrics[name]["branch_gradient_share"] = arm.outcome.gradient_share[BRANCH]
        metrics["pretrained"] = measure(experiment, pretrained)
        metrics["pretrained"]["encoder_sha256"] = checksum(pretrained.model.encoder)

        leaf = metrics["leaf"]
        probe.note(
            f"On seed {trial.seed} the leaf arm's validation NLL goes from {leaf['initial_valid_nll']:.2f} to "
            f"{leaf['valid_nll']:.2f}. The pretrained model had {metrics['pretrained']['valid_nll']:.2f} in its own "
            f"read mode, and the same updates in that mode give {metrics['control']['valid_nll']:.2f}."
        )
        probe.report(metrics)


if __name__ == "__main__":
    main()
