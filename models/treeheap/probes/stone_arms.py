"""What the STONE-1 probes measure on an arm, so that a metric's name means the same in every claim."""

from __future__ import annotations

from typing import Any

from treeheap.nn.translator import Translator
from treeheap.stone.experiment import BRANCH, Experiment
from treeheap.stone.interventions import Damage, detail_shuffle, source_shuffle
from treeheap.training import Outcome, count_parameters


def measure(experiment: Experiment, model: Translator, outcome: Outcome, mode: str, name: str) -> dict[str, Any]:
    """The metrics of every arm: its size, its budget, its quality, and whether it reads the source at all."""
    return {
        "parameters": count_parameters(model),
        "updates": len(outcome.losses),
        **experiment.quality(model, mode, name),
        "source_shuffle_damage": Damage(model, mode, experiment.test).of(source_shuffle),
    }


def depth_use(experiment: Experiment, model: Translator, outcome: Outcome) -> dict[str, Any]:
    """Whether a model in floor mode learns from the levels under the root, and depends on them."""
    return {
        "branch_gradient_share": outcome.gradient_share[BRANCH],
        "level_gradient": experiment.test.level_gradients(model, "floor"),
        "detail_shuffle_damage": Damage(model, "floor", experiment.test).by_depth(detail_shuffle),
    }


def root_only_damage(experiment: Experiment, model: Translator) -> float:
    """The rise in test NLL when a native model may read only the root, with no further training."""
    return experiment.test.score(model, "root").nll - experiment.test.score(model, "native").nll
