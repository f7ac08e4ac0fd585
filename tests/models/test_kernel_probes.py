"""The search task and the two kernel probes."""

import pytest
import torch

from tests.models.kernel_helpers import run_probe
from treeheap.nn.kernel import mlp
from treeheap.nn.sizing import matched
from treeheap.probes.kernel_transfer import two_hop_accuracy
from treeheap.probes.pattern_task import draw
from treeheap.training import count_parameters

CPU = torch.device("cpu")


def exact(heaps, query):
    """The search done by hand: 1 where the node and its children equal the query."""
    return (heaps.patches(1)[..., :-1].flatten(2) == query[:, None]).all(-1, keepdim=True).float()


def test_a_pattern_occurs_once_and_its_mirror_image_too():
    torch.manual_seed(0)
    searches = draw(200, 3, 3, [4, 5], range(7), CPU)
    assert set(searches.target.tolist()) == {4, 5}
    for each in (searches, searches.mirrored()):
        assert exact(each.heaps, each.query)[..., 0].nonzero()[:, 1].tolist() == each.target.tolist()
    symbols = [each.query.view(-1, 3, 3) @ torch.tensor([1.0, 2, 4]) for each in (searches, searches.mirrored())]
    assert (symbols[0][:, 1] <= symbols[0][:, 2]).all() and (symbols[1][:, 1] >= symbols[1][:, 2]).all()


def test_a_two_hop_pattern_needs_its_second_hop():
    torch.manual_seed(0)
    searches = draw(100, 3, 3, range(3), range(3), CPU, hops=2)
    assert exact(searches.heaps, searches.query)[:, :3].sum(1).min() == 2
    assert two_hop_accuracy(exact, searches) == 1


def test_matched_takes_the_nearest_width():
    # A width w has 10w + 1 parameters.
    assert [count_parameters(matched(lambda w: mlp(8, w, 1), size, 0)) for size in (1, 104, 108)] == [21, 101, 111]


def test_only_kernels_with_an_interaction_learn(tmp_path):
    metrics, _ = run_probe("M0-KERNEL-C01", tmp_path, depth=3, steps=150, train_size=512, test_size=200)
    assert max(metrics[arm]["accuracy"] for arm in ("linear_raw", "additive_mlp")) < 0.25
    assert min(metrics[arm]["accuracy"] for arm in ("mlp_raw", "linear_with_diff", "treeheap_kernel")) > 0.8


def test_the_transfer_probe_repeats_itself_at_matched_sizes(tmp_path):
    tiny = {"steps": 8, "train_sizes": [64, 32], "test_size": 40}
    (first, notes), (second, _) = (run_probe("M0-KERNEL-C02", tmp_path / name, **tiny) for name in "ab")
    assert first == second and list(first) == ["kernel", "mlp", "transformer"]
    for arm in first.values():
        assert arm["parameters"] == pytest.approx(6000, rel=0.04)
        assert arm["sample_efficiency"] == pytest.approx(sum(arm["accuracy_by_train_size"]) / 2)
    assert not any("transformer" in note and "self_attn" in note for note in notes)


def test_an_impossible_task_is_refused(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        run_probe("M0-KERNEL-C01", tmp_path, depth=2, bits=0)
    assert "fewer than 4,096 searches" in capsys.readouterr().err
