"""A changed forward pass is trained with its true gradients, whatever the hand-written backward pass says."""

import inspect
import json
import textwrap

import pytest
import torch

from tests.models.stone_helpers import fit_toy, random_model, random_pairs, reference_loss
from treeheap.nn import reader
from treeheap.nn.layout import MODES
from treeheap.nn.translator import Translator
from treeheap.stone.gradient_check import wrong_gradients
from treeheap.training import Optimiser, Shuffled, train

PAIRS = random_pairs([*range(1, 17)] * 2, [1 + 5 * row % 9 for row in range(32)])
ROWS = torch.arange(32)


@pytest.fixture
def edit_reader(monkeypatch):
    """Replace a piece of the source of `Reading.read`, as somebody who tries an idea would."""

    def edit(old, new):
        source = textwrap.dedent(inspect.getsource(reader.Reading.read))
        assert source.count(old) == 1
        namespace = dict(vars(reader))
        exec(source.replace(old, new), namespace)
        monkeypatch.setattr(reader.Reading, "read", namespace["read"])

    return edit


@pytest.mark.parametrize("mode", MODES)
def test_the_autograd_path_equals_the_reference_and_the_check_is_quiet(mode):
    model = random_model()
    gradients = [
        torch.autograd.grad(loss, list(model.parameters()), materialize_grads=True)
        for loss in (model.autograd_loss(PAIRS.fixed(ROWS), mode), reference_loss(model, PAIRS, ROWS, mode))
    ]
    torch.testing.assert_close(*gradients, atol=1e-6, rtol=1e-4)
    assert wrong_gradients(model, PAIRS.packed(ROWS), mode) == []


@pytest.mark.parametrize("seed", range(3))
def test_a_missing_tanh_shows_even_in_an_untrained_model(edit_reader, seed):
    torch.manual_seed(seed)
    model = Translator(41, 48, 96, 16)
    edit_reader(".tanh_()", "")
    assert "decoder.reader.stop_logit.weight" in wrong_gradients(model, PAIRS.packed(ROWS), "floor")
    assert wrong_gradients(model, PAIRS.packed(ROWS), "leaf") == []


@pytest.mark.parametrize(
    "edit", [(".tanh_()", ""), ("self._tape += [choices, route]", "pass")], ids=["wrong", "raises"]
)
def test_training_says_so_and_follows_autograd(edit_reader, tmp_path, monkeypatch, edit):
    monkeypatch.setenv("ARA_OUT", str(tmp_path))
    edit_reader(*edit)
    twin = random_model()
    outcome = fit_toy(random_model(), "floor", PAIRS)
    expected = train(
        twin,
        lambda rows: twin.autograd_loss(PAIRS.packed(rows), "floor"),
        Shuffled(32, 8, 0),
        steps=12,
        optimiser=Optimiser("adamw", 0.003, clip=1.0),
    )
    assert outcome.losses == pytest.approx(expected.losses, rel=1e-6)
    assert "Training used autograd" in json.loads((tmp_path / "findings.json").read_text())["notes"][0]
