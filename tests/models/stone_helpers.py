"""Tiny random STONE-1 models and pairs, and the comparison with the reference."""

from copy import deepcopy
from itertools import count, islice
from pathlib import Path

import pytest
import torch
import yaml

from ara_cli.probe import Trial
from tests.models import reference
from treeheap.data.tokenizer import BOS, EOS, PAD
from treeheap.nn.loss import Workspace
from treeheap.nn.translator import Translator
from treeheap.stone.batches import Batches
from treeheap.stone.fitting import fit
from treeheap.training import Shuffled

VOCABULARY = 41


def random_model(codec="learned", leaves=16):
    """No layer is at zero, as some are in a new model, so every gradient is put to the test."""
    torch.manual_seed(0)
    model = Translator(VOCABULARY, 8, 12, leaves, codec)
    for tensor in model.parameters():
        tensor.data += 0.2 * torch.randn_like(tensor)
    return model


def random_pairs(lengths, target_lengths, leaves=16, vocabulary=VOCABULARY, device="cpu"):
    """A target's length counts its EOS."""
    generator = torch.Generator().manual_seed(1)
    lengths, ends = torch.tensor(list(lengths))[:, None], torch.tensor(list(target_lengths))[:, None] - 1
    source, target = (
        torch.randint(EOS + 1, vocabulary, (len(lengths), width), generator=generator, dtype=torch.int32)
        for width in (leaves, int(ends.max()) + 1)
    )
    source[torch.arange(leaves) >= lengths] = PAD
    target[torch.arange(target.shape[1]) > ends] = PAD
    return Batches(source.to(device), target.scatter(1, ends, EOS).to(device))


def reference_loss(model, pairs, rows, mode, **options):
    target = torch.nn.functional.pad(pairs.target[rows].long(), (1, 0), value=BOS)
    return reference.loss(
        model, pairs.source[rows], pairs.lengths[rows], target, pairs.target_lengths[rows], mode, **options
    )


def assert_matches_reference(model, pairs, mode, shape="packed", dtype=torch.float32, tolerance=2e-5):
    rows = torch.arange(len(pairs), device=pairs.source.device)
    ours, theirs = (
        model.loss(getattr(pairs, shape)(rows), mode, Workspace(dtype)),
        reference_loss(model, pairs, rows, mode),
    )
    torch.testing.assert_close(ours, theirs, rtol=tolerance / 10, atol=0)
    trainable = {name: tensor for name, tensor in model.named_parameters() if tensor.requires_grad}
    gradients = (
        torch.autograd.grad(3 * loss, list(trainable.values()), materialize_grads=True) for loss in (ours, theirs)
    )
    for name, fast, direct in zip(trainable, *gradients, strict=True):
        assert (fast - direct).norm() <= tolerance * direct.norm() + 1e-6, name


def reference_updates(model, trained, mode, pairs, rows, rate, **options):
    """Train the reference in the usual way, and yield each update's loss."""
    optimiser = torch.optim.AdamW(trained.parameters(), rate)
    for step in count():
        model.zero_grad()
        (loss := reference_loss(model, pairs, rows(step), mode, **options)).backward()
        torch.nn.utils.clip_grad_norm_(trained.parameters(), 1.0)
        optimiser.step()
        yield loss.detach()


def fit_toy(model, mode, pairs, dtype=torch.float32, **loop):
    rows = Shuffled(len(pairs), 8, 0, pairs.source.device)
    return fit(model, mode, pairs, rows, rate=0.003, dtype=dtype, steps=12, **loop)


def assert_trains_as_reference(model, pairs, mode):
    twin, rows = deepcopy(model), Shuffled(len(pairs), 8, 0, pairs.source.device)
    expected = [loss.item() for loss in islice(reference_updates(twin, twin, mode, pairs, rows, 0.003), 12)]
    outcome = fit_toy(model, mode, pairs)
    assert outcome.losses == pytest.approx(expected, rel=1e-5)
    assert outcome.gradient_share["decoder.reader.branch.weight"] == (0 if mode == "root" else 1)


TINY = {
    "train_size": 400,
    "valid_size": 40,
    "test_size": 40,
    "vocab": 1000,
    "leaves": 16,
    "dim": 8,
    "hidden": 16,
    "batch_size": 16,
    "rate": 0.02,
    "pretrain_steps": 24,
    "arm_steps": 6,
    "generated_scale": 1,
}


def tiny_claim(**params):
    """S3-STONE1-C05 as it ships, at a size that trains in a second."""
    claim = yaml.safe_load((Path(__file__).parents[2] / "claims/S3-STONE1-C05.yaml").read_bytes())
    claim["run"]["params"] |= TINY | params
    return claim


def tiny_trial(folder, device="cpu", seed=100, **params):
    return Trial(seed, tiny_claim()["run"]["params"] | {"data": None} | params, folder, folder / "cache", device)
