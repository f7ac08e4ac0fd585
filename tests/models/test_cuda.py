"""The GPU's path: fixed shapes in a CUDA graph."""

import json

import pytest
import torch

from ara_cli import probe
from tests.models.stone_helpers import (
    assert_matches_reference,
    assert_trains_as_reference,
    fit_toy,
    random_model,
    random_pairs,
    tiny_trial,
)
from treeheap import checkpoints
from treeheap.nn.codec import KINDS
from treeheap.nn.layout import MODES
from treeheap.nn.translator import Translator
from treeheap.probes import frozen_pressure
from treeheap.stone.fitting import fit
from treeheap.training import Shuffled

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


@pytest.fixture
def pairs():
    return random_pairs([*range(1, 17)] * 2, [1 + 5 * row % 9 for row in range(32)], device="cuda")


@pytest.mark.parametrize("shape", ["packed", "fixed"])
@pytest.mark.parametrize("mode", MODES)
def test_loss_and_gradients_equal_the_reference(pairs, mode, shape):
    assert_matches_reference(random_model().cuda(), pairs, mode, shape)


@pytest.mark.parametrize(
    ("mode", "kind"), [*((mode, "learned") for mode in MODES), *(("native", kind) for kind in KINDS[1:])]
)
def test_a_replayed_graph_trains_as_the_reference_does(pairs, mode, kind):
    assert_trains_as_reference(random_model(kind).cuda(), pairs, mode)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_an_interrupted_graph_ends_as_an_unbroken_one(pairs, tmp_path, monkeypatch, dtype):
    monkeypatch.setattr(checkpoints.Checkpoint, "due", lambda self: True)

    def interrupt(done):
        if done == 7:
            raise KeyboardInterrupt

    unbroken, broken, resumed = (random_model().cuda() for _ in range(3))
    expected = fit_toy(unbroken, "native", pairs, dtype)
    with pytest.raises(KeyboardInterrupt):
        fit_toy(broken, "native", pairs, dtype, checkpoint=tmp_path / "toy.pt", after=interrupt)
    assert fit_toy(resumed, "native", pairs, dtype, checkpoint=tmp_path / "toy.pt") == expected
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), rtol=0, atol=0)


def test_the_paper_shape_repeats_exactly_and_fits_in_four_gib():
    lengths = [8 + row % 25 for row in range(256)]
    pairs, outcomes = random_pairs(lengths, [1 + length for length in lengths], 64, 32_001, "cuda"), []
    torch.cuda.reset_peak_memory_stats()
    for _ in range(2):
        torch.manual_seed(0)
        model, rows = Translator(32_001, 320, 512, 64).cuda(), Shuffled(256, 64, 0, "cuda")
        outcomes.append(fit(model, "native", pairs, rows, rate=0.002, dtype=torch.bfloat16, steps=12))
    assert outcomes[0] == outcomes[1]
    assert outcomes[0].losses[-1] < outcomes[0].losses[0] - 1
    assert torch.cuda.max_memory_reserved() < 4 * 2**30


def test_the_probe_gives_the_metrics_of_the_cpu(tmp_path, monkeypatch):
    monkeypatch.setenv("ARA_OUT", str(tmp_path))

    def run(device):
        monkeypatch.setattr(probe, "trial", lambda: tiny_trial(tmp_path, device, precision="float32"))
        frozen_pressure.main()
        return json.loads((tmp_path / "metrics.json").read_text())

    on_cpu, on_gpu = run("cpu"), run("cuda")
    for name in ("test_nll", "route_mass", "detail_shuffle_damage", "branch_gradient_share"):
        assert on_gpu["leaf"][name] == pytest.approx(on_cpu["leaf"][name], abs=2e-3)
    assert on_gpu["leaf"]["encoder_sha256"] == on_gpu["pretrained"]["encoder_sha256"]
    assert json.loads((tmp_path / "environment.json").read_text())["gpu"] == torch.cuda.get_device_name()
    assert run("cuda") == on_gpu
