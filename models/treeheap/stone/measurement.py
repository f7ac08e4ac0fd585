"""What the STONE-1 probes measure, so that a metric's name means the same in every claim."""

from __future__ import annotations

import hashlib
from typing import Any

import torch
from torch import nn

from ara_cli import probe
from treeheap.data.tokenizer import PAD
from treeheap.nn.translation_model import TranslationModel
from treeheap.nn.translator import Translator
from treeheap.stone.arm import Arm, TreeArm
from treeheap.stone.experiment import Experiment
from treeheap.stone.interventions import Damage, detail_shuffle
from treeheap.stone.samples import KEPT, Sample, keep_samples, publish_samples
from treeheap.stone.source_use import source_use
from treeheap.stone.translation import text_metrics, translate
from treeheap.training import count_parameters

BRANCH = "decoder.reader.branch.weight"  # the branch kernel, in an `Outcome`'s tables


def measure(experiment: Experiment, arm: Arm[TranslationModel]) -> dict[str, Any]:
    """The metrics of every arm: its size, its budget, its quality, and whether it uses the source.

    The arm is also saved, with sample translations. Measure first the one that the claim is about: `treeheap
    translate` takes it by default, and the page shows its samples.
    """
    test = experiment.test
    tokenizer = experiment.pairs.tokenizer
    test_nll = test.nll(arm.model, arm.mode)
    outputs = translate(arm.model, arm.mode, test)
    updates = len(arm.outcome.losses)
    metrics: dict[str, Any] = {
        "parameters": count_parameters(arm.model),
        "updates": updates,
        "epochs": updates / experiment.steps_per_epoch,
        "valid_nll": experiment.valid.nll(arm.model, arm.mode),
        "test_nll": test_nll,
        "perplexity": float(torch.tensor(test_nll).exp()),  # math.exp would raise for a model that has diverged
        **text_metrics(outputs, [reference for _, reference in test.text], tokenizer),
        **source_use(arm.model, arm.mode, test, test_nll, outputs),
    }
    if isinstance(arm.model, Translator):
        metrics["route_mass"] = test.score(arm.model, arm.mode).route_mass

    experiment.save(arm)
    samples = [Sample(*pair, tokenizer.decode(ids)) for pair, ids in zip(test.text[:KEPT], outputs, strict=False)]
    keep_samples(experiment.trial.out, arm.name, samples)
    if experiment.is_generated and experiment.saved_arms == [arm.name]:
        publish_samples(arm.name, samples)
    return metrics


def corpus_metrics(experiment: Experiment) -> dict[str, Any]:
    """The test NLL of token frequencies alone, and the share of test sources that occur in training."""
    train = experiment.pairs.train
    # Neither figure copies the training split, which at the reported scale would take a gigabyte.
    counts = train.target.flatten().bincount(minlength=experiment.pairs.tokenizer.vocab)  # (V,)
    counts[PAD] = 0
    test_sources = list(map(bytes, experiment.pairs.test.source.numpy()))
    also_in_training = set(test_sources).intersection(map(bytes, train.source.numpy()))
    return {
        "unigram_nll": experiment.test.unigram_nll(counts),
        "test_overlap": probe.overlap(also_in_training, test_sources, "test sources"),
    }


def depth_use(experiment: Experiment, arm: TreeArm) -> dict[str, Any]:
    """Whether an arm learns from the levels under the root, and depends on them."""
    return {
        "branch_gradient_share": arm.outcome.gradient_share[BRANCH],
        "level_gradient": experiment.test.level_gradients(arm.model, arm.mode),
        "detail_shuffle_damage": Damage(arm.model, arm.mode, experiment.test).by_depth(detail_shuffle),
    }


def root_only_damage(experiment: Experiment, arm: TreeArm) -> float:
    """The rise in test NLL when the arm may read only the root, with no further training."""
    return experiment.test.nll(arm.model, "root") - experiment.test.nll(arm.model, arm.mode)


def checksum(module: nn.Module) -> str:
    """SHA-256 of the module's tensors, with their names and shapes."""
    digest = hashlib.sha256()
    for name, tensor in module.state_dict().items():
        digest.update(f"{name} {tuple(tensor.shape)}".encode())
        digest.update(tensor.cpu().contiguous().numpy().tobytes())
    return digest.hexdigest()
