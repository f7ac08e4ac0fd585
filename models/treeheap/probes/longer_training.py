"""Left to itself, does a decoder come to read below the root?

The shared native model is scored at four points of its training, and its tree is disturbed at the last.
"""

from __future__ import annotations

from ara_cli import probe
from treeheap.stone.experiment import open_experiment
from treeheap.stone.interventions import Damage, address_swap, pre_fold_mirror
from treeheap.stone.measurement import corpus_metrics, measure, root_only_damage


def main() -> None:
    """Run one trial."""
    with open_experiment(probe.trial()) as experiment:
        native = experiment.pretrained("native")
        damage = Damage(native.model, "native", experiment.test)
        metrics = corpus_metrics(experiment)
        metrics["native"] = measure(experiment, native) | {
            "non_root_mass": sum(damage.intact.route_mass[1:]),
            "root_only_damage": root_only_damage(experiment, native),
            "address_swap_damage": damage.by_depth(address_swap),
            "mirror_damage": damage.by_depth(pre_fold_mirror),
        }
        points = native.outcome.measured
        metrics["checkpoints"] = {
            "updates": [point["step"] for point in points],
            "valid_nll": [point["nll"] for point in points],
            "non_root_mass": [sum(point["route_mass"][1:]) for point in points],
        }
        # A new stop gate lets about half of the mass through, so mass alone does not show that training opened the way.
        untrained = experiment.train("untrained", steps=0)
        metrics["untrained"] = {"non_root_mass": sum(experiment.valid.score(untrained.model, "native").route_mass[1:])}
        probe.report(metrics)


if __name__ == "__main__":
    main()
