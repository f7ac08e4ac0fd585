"""Does it help to learn which child anchors each fold?

Three native models differ only in that choice: a trained gate, the same gate left as it started, and always the left.
"""

from __future__ import annotations

import torch

from ara_cli import probe
from treeheap.nn.codec import exists
from treeheap.nn.translator import Translator
from treeheap.stone.evaluation import HeldOut
from treeheap.stone.experiment import open_experiment
from treeheap.stone.interventions import Damage, address_swap
from treeheap.stone.measurement import corpus_metrics, measure

GATE = "encoder.codec.gate.weight"


@torch.no_grad()
def right_anchor_share(model: Translator, held_out: HeldOut) -> float:
    """Among the folds of two children, the share that a gate anchors on the right one."""
    chosen = []
    for part in held_out.parts:
        state, _ = model.encoder.fold(part.batch.source, part.batch.lengths)
        for depth, turn in enumerate(state.turns):  # (B, pairs, 1)
            assert turn is not None
            has_right = exists(state.lengths, 2 * turn.shape[1], 1 << depth)[:, 1::2]  # (B, pairs)
            chosen.append(turn[has_right])
    return float(torch.cat(chosen).mean())


def main() -> None:
    """Run one trial."""
    with open_experiment(probe.trial()) as experiment:
        always_left = experiment.pretrained("always_left")
        learned = experiment.train("learned_gate", codec="learned_gate")
        frozen = experiment.train("random_gate", codec="random_gate")
        metrics = corpus_metrics(experiment)
        for arm in (learned, frozen, always_left):
            metrics[arm.name] = measure(experiment, arm)
        for arm in (learned, frozen):
            metrics[arm.name]["right_anchor_share"] = right_anchor_share(arm.model, experiment.test)
        metrics["learned_gate"] |= {
            "gate_gradient_share": learned.outcome.gradient_share[GATE],
            "address_swap_damage": Damage(learned.model, "native", experiment.test).by_depth(address_swap),
        }
        probe.report(metrics)


if __name__ == "__main__":
    main()
