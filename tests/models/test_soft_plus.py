"""Soft plus: the layer, the published toy, and the contest of writes."""

import random

import pytest
import torch
from hypothesis import given, settings
from torch.testing import assert_close

from tests.models.kernel_helpers import run_probe, trees
from treeheap.algebra import Tree, depth, free_addresses, index_of, nodes, plus
from treeheap.nn.soft_plus import collapse, free_slots, soft_plus, write
from treeheap.probes.insertion_task import draw, is_search_tree
from treeheap.probes.soft_plus import Toy, describe
from treeheap.probes.soft_write import ARMS, Writer

CPU = torch.device("cpu")


def array(tree, size=31):
    heap = torch.zeros(size, 2)
    for path, node in nodes(tree):
        heap[index_of(path)] = torch.tensor([node.value, 1.0])
    return heap


@settings(max_examples=25)
@given(trees(4))
def test_the_write_is_the_mixture_of_hard_grafts(tree):
    heap, item, free = array(tree)[None], torch.tensor([[9.0, 1]]), free_addresses(tree)
    slots = list(map(index_of, free))
    assert free_slots(heap[..., 1] > 0)[0].nonzero().flatten().tolist() == sorted(slots)
    p = torch.linspace(0, 1, len(free)).softmax(0)[None]
    grafts = torch.stack([array(plus(tree, path, Tree(9))) for path in free])[None]
    spread = torch.zeros(1, 31).index_copy(1, torch.tensor(slots), p)
    assert_close(write(heap, spread, item), soft_plus(p, grafts))
    assert_close(write(heap, collapse(spread), item), grafts[:, -1])


def test_an_empty_heap_is_free_at_its_root():
    assert free_slots(torch.zeros(1, 3, dtype=torch.bool)).tolist() == [[True, False, False]]


def test_the_features_of_key_5_at_lr():
    features, inputs = describe("full", 0)
    assert (16 * features[2, 1]).tolist() == [16, 5, 4, 1, -3, -16, 16, 8, 1, 5, 3, 1, 4]
    assert (16 * inputs[2, 1]).tolist() == [16, 5, 4, -16, 16, 8, 0, 16, 0, 0]
    assert_close(describe("no_alignment", 0)[0], features[..., :10])
    assert_close(describe("raw", 0)[0], features[..., :8])


def test_the_toys_loss_is_the_published_formula():
    torch.manual_seed(0)
    toy = Toy("full", 0, CPU)
    p = (toy.features @ toy.kernel / 0.5).softmax(-1)
    written = sum(p[:, a, None] * (toy.inputs[:, a] @ toy.plus) for a in range(4))
    route = -p[range(8), [0, 0, 1, 1, 2, 2, 3, 3]].log().mean()
    assert_close(toy.loss(0.5), (written - toy.target).square().mean() / 2 + route / 4)


@pytest.mark.parametrize(("features", "accuracy"), [("full", 1), ("raw", 0.25), ("random_projection", 0.25)])
def test_the_toy_collapses_with_hand_made_features_only(tmp_path, features, accuracy):
    metrics, notes = run_probe("M0-SOFT-C04", tmp_path, features=features)
    assert metrics["collapse_accuracy"] == accuracy
    assert (metrics["final_loss"] < 0.01) == (features == "full")
    assert min(metrics["kernel_gradient"], metrics["plus_gradient"]) > 0.01
    assert notes == ["8 of 8 test keys also occur in the training data."]


def test_unknown_features_list_the_known_ones(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        run_probe("M0-SOFT-C04", tmp_path, features="clean")
    assert "full, no_alignment, raw, random_projection" in capsys.readouterr().err


def test_legality_needs_order_and_parents():
    good, deep_disorder = Tree(5, Tree(2, None, Tree(4)), Tree(8)), Tree(5, Tree(2, None, Tree(6)), Tree(8))
    orphan = array(Tree(5))
    orphan[3] = torch.tensor([1.0, 1])
    heaps = torch.stack([array(good), array(deep_disorder), array(Tree(5, Tree(5))), orphan])
    assert is_search_tree(heaps).tolist() == [True, False, False, False]


def test_of_the_free_slots_only_the_right_one_is_legal():
    data = draw(50, 64, range(4, 6), random.Random(0), CPU)
    assert {depth(i) for i in data.address.tolist()} == {4, 5}
    writes = (write(data.heap, slot.expand(50, -1), data.item) for slot in torch.eye(63))
    legal = torch.stack([is_search_tree(heap) for heap in writes], 1) & free_slots(data.heap[..., 1] > 0)
    assert legal.nonzero()[:, 1].tolist() == data.address.tolist()


@pytest.mark.parametrize("name", ARMS)
def test_only_a_naive_write_puts_mass_on_slots_that_are_not_free(name):
    torch.manual_seed(0)
    data = draw(8, 64, range(4), random.Random(0), CPU)
    p = Writer(*ARMS[name], 63, 8)(data).exp()
    assert_close(p.sum(1), torch.ones(8))
    assert bool(p[~free_slots(data.heap[..., 1] > 0)].any()) == name.startswith("naive")


def test_the_contest_of_writes_learns(tmp_path):
    tiny = {"keys": 16, "train_depth": 2, "unseen_depth": 3, "train_sizes": [256], "test_size": 100, "steps": 80}
    metrics, _ = run_probe("M0-SOFT-C05", tmp_path, parameters=3000, **tiny)
    assert list(metrics) == list(ARMS)
    assert metrics["kernel"]["collapse_accuracy"] > 0.9
    for name, arm in metrics.items():
        assert arm["parameters"] == pytest.approx(3000, rel=0.05)
        assert name.startswith("naive") or arm["collapse_legality"] == arm["collapse_accuracy"]
