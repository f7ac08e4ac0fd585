"""The stage `pretraining`: train the native model that the STONE-1 claims start from. It reports no metrics."""

from ara_cli import probe
from treeheap.stone.experiment import open_experiment
from treeheap.stone.pretraining import save_pretrained


def main() -> None:
    """Train the model, and leave it in the stage's folder."""
    trial = probe.trial()
    with open_experiment(trial) as experiment:
        save_pretrained(trial.out, experiment.train("pretrained"), experiment.pairs.tokenizer, experiment.recipe())


if __name__ == "__main__":
    main()
