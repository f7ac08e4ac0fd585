"""Left to itself, does a decoder come to read below the root?

The shared native model is scored at four points of its training, and its tree is disturbed at the last.
"""

from __future__ import annotations

from ara_cli import probe
from treeheap.probes.stone_arms import measure, root_only_damage
from treeheap.stone.experiment import open_experiment
from treeheap.stone.interventions import Damage, address_swap, pre_fold_mirror


def main() -> None:
    """Run one trial."""
    with open_experiment(probe.trial()) as experiment:
        untrained, _ = experiment.pretrained("untrained", steps=0)
        model, outcome = experiment.pretrained()
        damage = Damage(model, "native", experiment.test)
        native = measure(experiment, model, outcome, "native", "native") | {
            "non_root_mass": sum(damage.intact.route_mass[1:]),
            "root_only_damage": root_only_damage(experiment, model),
            "address_swap_damage": damage.by_depth(address_swap),
            "mirror_damage": damage.by_depth(pre_fold_mirror),
        }
        checkpoints = {
            "updates": [point["step"] for point in outcome.measured],
            "valid_nll": [point["nll"] for point in outcome.measured],
            "non_root_mass": [sum(point["route_mass"][1:]) for point in outcome.measured],
        }
        # A new stop gate lets about half of the mass through, so mass alone does not show that training opened the way.
        start = {"non_root_mass": sum(experiment.valid.score(untrained, "native").route_mass[1:])}
        probe.report({**experiment.baselines(), "untrained": start, "checkpoints": checkpoints, "native": native})


if __name__ == "__main__":
    main()
