"""Does the tree translate as well as models of its size that have no tree?

Each trial trains one model, named by the param `model`, and lists its NLL on each test sentence.
"""

from __future__ import annotations

from ara_cli import probe
from treeheap.nn.flat_translators import FLAT_MODELS
from treeheap.nn.translation_model import TranslationModel
from treeheap.params import choice, with_defaults
from treeheap.stone.arm import Arm
from treeheap.stone.experiment import open_experiment
from treeheap.stone.measurement import corpus_metrics, measure

DEFAULTS = {"model": "tree", "split_seed": 0}


def main() -> None:
    """Run one trial."""
    trial = with_defaults(probe.trial(), DEFAULTS)
    kind = choice(trial, "model", ["tree", *FLAT_MODELS])
    with open_experiment(trial) as experiment:
        arm: Arm[TranslationModel] = experiment.train("tree") if kind == "tree" else experiment.train_flat(kind)
        nlls = experiment.test.sentence_nlls(arm.model, arm.mode)
        rows = [f"{sentence},{nll:.6f}\n" for sentence, nll in enumerate(nlls)]
        (trial.out / "items.csv").write_text("sentence,nll\n" + "".join(rows))
        probe.report(measure(experiment, arm) | corpus_metrics(experiment))


if __name__ == "__main__":
    main()
