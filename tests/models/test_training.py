"""The training loop against torch's own optimisers, and its checkpoints."""

import json
import subprocess
import sys
from copy import deepcopy
from types import SimpleNamespace

import pytest
import torch
from torch import nn

from ara_cli import probe
from treeheap import checkpoints, runtime
from treeheap.resuming import checkpoint_folder
from treeheap.training import Optimiser, Shuffled, train

CPU = torch.device("cpu")


class Regression(nn.Module):
    def __init__(self, dropout=0.0):
        super().__init__()
        torch.manual_seed(0)
        self.first, self.second, self.unused = nn.Linear(4, 8), nn.Linear(8, 1), nn.Linear(1, 1)
        self.dropout = nn.Dropout(dropout)
        self.x, self.y = torch.randn(40, 4), torch.randn(40, 1)

    def loss(self, rows):
        return (self.second(self.dropout(self.first(self.x[rows]).tanh())) - self.y[rows]).square().mean()


def run(model, optimiser, steps=12, **options):
    return train(model, model.loss, Shuffled(40, 8, 0), steps=steps, optimiser=optimiser, **options)


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setenv("ARA_OUT", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("clip", [None, 0.3])
@pytest.mark.parametrize(("kind", "theirs"), [("sgd", "SGD"), ("adam", "Adam"), ("adamw", "AdamW")])
def test_updates_equal_those_of_torch_optim(kind, theirs, clip):
    model, rates, rows = Regression(), {"first": 0.05, "second": 0.02, "unused": 0.1}, Shuffled(40, 8, 0)
    twin, losses = deepcopy(model), []
    groups = [{"params": getattr(twin, part).parameters(), "lr": rate} for part, rate in rates.items()]
    optimiser = getattr(torch.optim, theirs)(groups)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 0.9**step)
    for step in range(12):
        optimiser.zero_grad()
        (loss := twin.loss(rows(step))).backward()
        if clip:
            nn.utils.clip_grad_norm_(twin.parameters(), clip)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
    outcome = run(model, Optimiser(kind, rates, clip), schedule=lambda step: 0.9**step)
    torch.testing.assert_close(model.state_dict(), twin.state_dict())
    assert outcome.losses == pytest.approx(losses, rel=1e-5)


def test_two_parameters_that_share_a_gradient_are_each_clipped_once():
    model = nn.ParameterList([torch.ones(3), torch.ones(3)])
    optimiser = Optimiser("adam", 0.1, clip=0.5)
    train(model, lambda scale: scale * (model[0] + model[1]).square().sum(), float, steps=4, optimiser=optimiser)
    assert torch.equal(model[0], model[1])
    assert model[0].max() < 1


def test_dead_parameters_and_progress_are_reported(out):
    model = Regression()
    model.second.weight.data.zero_()  # so the first layer gets no gradient in the first update
    outcome = run(model, Optimiser("sgd", 0.1), steps=100, stage="toy")
    assert outcome.dead == ["unused.weight", "unused.bias"]
    assert (outcome.gradient_share["first.weight"], outcome.gradient_share["second.weight"]) == (0.99, 1.0)
    assert json.loads((out / "findings.json").read_text())["notes"] == [
        "In toy, 2 of 51 parameters never got a gradient: unused.weight, unused.bias."
    ]
    points = [json.loads(line) for line in (out / "progress.jsonl").read_text().splitlines()]
    assert [point["step"] for point in points] == list(range(2, 101, 2))
    assert points[-1]["loss"] == pytest.approx(sum(outcome.losses[-2:]) / 2)


@pytest.mark.parametrize("poison", [float("nan"), float("inf")])
def test_a_gradient_that_is_not_finite_does_not_count(poison):
    model, scales = nn.ParameterList([torch.ones(3)]), [1.0, 1.0, 1.0, poison]
    outcome = train(
        model, lambda scale: scale * model[0].sum(), scales.__getitem__, steps=4, optimiser=Optimiser("sgd", 0.1)
    )
    assert outcome.gradient_share == {"0": 0.75}


def test_each_epoch_is_a_new_order_and_any_step_can_be_asked_for():
    rows = Shuffled(10, 5, 3)
    epochs = [rows(step).tolist() + rows(step + 1).tolist() for step in (0, 2)]
    assert sorted(epochs[0]) == sorted(epochs[1]) == list(range(10))
    assert epochs[0] != epochs[1]
    assert Shuffled(10, 5, 3)(3).tolist() == epochs[1][5:] != Shuffled(10, 5, 4)(3).tolist()


def test_an_interrupted_loop_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints.Checkpoint, "due", lambda self: True)

    def go(**options):
        model = Regression(dropout=0.3)
        measure = dict.fromkeys([3, 9], lambda: model.second.bias.item())
        return model, run(model, Optimiser("adamw", 0.05, 1.0), measure=measure, **options)

    def interrupt(done):
        if done == 7:
            raise KeyboardInterrupt

    unbroken, expected = go()
    with pytest.raises(KeyboardInterrupt):
        go(checkpoint=tmp_path / "toy.pt", after=interrupt)
    made = []
    resumed, outcome = go(checkpoint=tmp_path / "toy.pt", after=made.append)
    assert made == list(range(7, 13))
    assert outcome == expected
    assert len(outcome.measured) == 2
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), rtol=0, atol=0)


class Touch:
    """Unpickling this would make a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_a_file_that_holds_code_is_not_loaded(tmp_path):
    torch.save({"weights": Touch(tmp_path / "touched")}, tmp_path / "stage.pt")
    assert checkpoints.read(tmp_path / "stage.pt") is None
    assert not (tmp_path / "touched").exists()


def test_only_the_same_code_and_facts_find_a_killed_trials_checkpoints(tmp_path, monkeypatch):
    helper = tmp_path / "helper.py"
    helper.write_text("RATE = 1")
    monkeypatch.setitem(sys.modules, "helper", SimpleNamespace(__file__=str(helper)))

    def folder(facts):
        with checkpoint_folder(tmp_path, CPU, facts) as found:
            return found

    first = folder(1)
    assert folder(1) == first != folder(2)
    helper.write_text("RATE = 2")
    assert folder(1) != first


def test_training_does_not_import_the_compiler():
    script = (
        "import sys, torch; from treeheap.training import *; m = torch.nn.Linear(1, 1)\n"
        "for kind in 'sgd', 'adamw': train(m, m, lambda _: torch.ones(1), steps=2, optimiser=Optimiser(kind, 0.1))\n"
        "print('torch._dynamo' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_the_start_records_where_the_trial_runs(out):
    assert runtime.start(probe.Trial(0, {}, out, out, "cpu")) == CPU
    expected = {"device": "cpu", "threads": torch.get_num_threads(), "precision": "float32"}
    assert json.loads((out / "environment.json").read_text()) == expected


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_cuda_without_a_gpu_is_refused(out):
    with pytest.raises(SystemExit, match="2"):
        runtime.choose_device("cuda")
    assert "--device cpu" in (out / "refusal.txt").read_text()


@pytest.mark.parametrize(("present", "expected"), [(True, torch.bfloat16), (False, torch.float32)])
def test_bfloat16_is_used_only_where_the_processor_has_it(out, monkeypatch, present, expected):
    monkeypatch.setattr(runtime, "has_bfloat16", lambda device: present)
    assert runtime.choose_precision("float32", CPU) == torch.float32
    assert runtime.choose_precision("auto", CPU) == expected
    assert f"torch.{json.loads((out / 'environment.json').read_text())['precision']}" == str(expected)
