"""Do the codec's learned residuals help, and does the decoder depend on the tree that they build?

Three native models differ only in the residuals of P and U: trained, absent, and random but never trained.
"""

from __future__ import annotations

from ara_cli import probe
from treeheap.stone.experiment import open_experiment
from treeheap.stone.interventions import Damage, address_swap, force_algebraic
from treeheap.stone.measurement import corpus_metrics, measure, root_only_damage


def main() -> None:
    """Run one trial."""
    with open_experiment(probe.trial()) as experiment:
        learned = experiment.pretrained("learned")
        fixed = [experiment.train(codec, codec=codec) for codec in ("algebraic", "frozen_random")]
        metrics = corpus_metrics(experiment)
        for arm in (learned, *fixed):
            metrics[arm.name] = measure(experiment, arm)
            metrics[arm.name]["closure_mse"] = experiment.test.closure(arm.model)
        damage = Damage(learned.model, "native", experiment.test)
        metrics["learned"] |= {
            "force_algebraic_damage": damage.of(force_algebraic),
            "address_swap_damage": damage.by_depth(address_swap),
            "root_only_damage": root_only_damage(experiment, learned),
        }
        probe.report(metrics)


if __name__ == "__main__":
    main()
