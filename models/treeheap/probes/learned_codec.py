"""Do the codec's learned residuals help, and does the decoder depend on the tree that they build?

Three native models differ only in the residuals of P and U: trained, absent, and random but never trained.
"""

from __future__ import annotations

from typing import Any

from ara_cli import probe
from treeheap.probes.stone_arms import measure, root_only_damage
from treeheap.stone.experiment import open_experiment
from treeheap.stone.interventions import Damage, address_swap, force_algebraic


def main() -> None:
    """Run one trial."""
    with open_experiment(probe.trial()) as experiment:
        arms = {"learned": experiment.pretrained()}
        arms |= {name: experiment.pretrained(name, codec=name) for name in ("algebraic", "frozen_random")}
        metrics: dict[str, Any] = {**experiment.baselines()}
        for name, (model, outcome) in arms.items():
            metrics[name] = measure(experiment, model, outcome, "native", name)
            metrics[name]["closure_mse"] = experiment.test.closure(model)
        learned, _ = arms["learned"]
        damage = Damage(learned, "native", experiment.test)
        metrics["learned"] |= {
            "force_algebraic_damage": damage.of(force_algebraic),
            "address_swap_damage": damage.by_depth(address_swap),
            "root_only_damage": root_only_damage(experiment, learned),
        }
        probe.report(metrics)


if __name__ == "__main__":
    main()
