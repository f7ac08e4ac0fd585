"""The batched kernels, against the same things done node by node."""

import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

from tests.models.kernel_helpers import trees
from treeheap.algebra import Tree, heap_size, mirror, mirror_path, nodes, path_of, subheap
from treeheap.nn import kernel_kinds as kinds
from treeheap.nn.heaps import Heaps
from treeheap.nn.kernel import Conjugate, DistanceKernel, Kernel, Stack

batches = st.lists(trees(9, values=9), min_size=1, max_size=3)
few = settings(max_examples=25)
SMALL = Heaps.from_trees([Tree(1, Tree(2, None, Tree(3)), Tree(4)), Tree(5)])


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@few
@given(batches, st.integers(0, 3))
def test_a_patch_is_the_subheap_in_array_order(batch, hops):
    patches = Heaps.from_trees(batch).patches(hops)
    for tree, rows in zip(batch, patches, strict=True):
        around = [[subheap(node, path_of(i)) for i in range(heap_size(hops))] for _, node in nodes(tree)]
        assert rows[: len(tree)].tolist() == [[[n.value, 1] if n else [0, 0] for n in row] for row in around]
        assert not rows[len(tree) :].any()


def test_an_array_hides_what_its_empty_slots_hold():
    values = torch.tensor([[[1.0], [math.nan], [3], [0], [0], [6]]])
    heaps = Heaps.from_array(values, torch.tensor([[True, False, True, False, False, True]]))
    assert heaps.children[0, :3].tolist() == [[-1, 2], [-1, -1], [5, -1]]
    assert heaps.patches(1)[0, :3, :, 0].tolist() == [[1, 0, 3], [0, 0, 0], [3, 6, 0]]


@few
@given(batches, st.integers(1, 3))
def test_the_conjugate_is_the_kernel_on_the_mirror_image(batch, hops):
    kernel, query = Kernel(1, 2, hops=hops, query=2), torch.randn(len(batch), 2)
    heaps = Heaps.from_trees(batch)
    conjugate, on_images = Conjugate(kernel)(heaps, query), kernel(Heaps.from_trees(list(map(mirror, batch))), query)
    assert_close(kernel.swapped()(heaps, query), conjugate)
    assert_close(Conjugate(Conjugate(kernel))(heaps, query), kernel(heaps, query))
    for row, tree in enumerate(batch):
        there = [mirror_path(path) for path, _ in nodes(mirror(tree))]
        assert_close(conjugate[row, : len(tree)], on_images[row, [there.index(path) for path, _ in nodes(tree)]])


@pytest.mark.parametrize("hops", [[1], [2], [1, 1], [1, 2]])
def test_k_hops_see_their_nodes_and_no_others(hops):
    values = torch.randn(1, 31, 2, requires_grad=True)
    Stack(*(Kernel(2, 2, hops=k) for k in hops))(Heaps.from_array(values))[0, 0].sum().backward()
    assert values.grad[0].any(-1).nonzero().flatten().tolist() == list(range(2 ** (sum(hops) + 1) - 1))


def test_a_subheap_scores_the_same_at_any_address_and_in_any_batch():
    part = Tree(1, Tree(2), Tree(3))
    heaps = Heaps.from_trees([part, Tree(0, Tree(7), Tree(8, part))])
    for kernel in (Kernel(1, query=2), DistanceKernel(1, 2)):
        scores = kernel(heaps, torch.ones(2, 2))
        assert_close(scores[0, :3], scores[1, 3:])
        assert scores[0, :3].all() and not scores[0, 3:].any()


@few
@given(batches)
def test_a_route_is_the_product_of_its_steps(batch):
    heaps = Heaps.from_trees(batch)
    scores = torch.randn(*heaps.present.shape, 3)
    stops = kinds.route(heaps, scores).exp()
    assert_close(stops.sum(1), torch.ones(len(batch)))
    for row, tree in enumerate(batch):
        arrives = {"": 1.0}
        for i, (path, node) in enumerate(nodes(tree)):
            odds = scores[row, i].exp() * torch.tensor([1, bool(node.left), bool(node.right)])
            stop, arrives[path + "L"], arrives[path + "R"] = arrives[path] * odds / odds.sum()
            assert_close(stops[row, i], stop)


def test_paths_are_summed_down_a_long_chain():
    chain = None
    for value in range(130):
        chain = Tree(value, None, chain)
    assert Heaps.from_trees([chain]).sum_along_paths(torch.ones(1, 130, 2))[0].tolist() == list(range(130))


def test_search_and_decompose_spread_over_what_exists():
    assert_close(kinds.search(SMALL, torch.zeros(2, 4, 1)).exp(), torch.tensor([[0.25] * 4, [1.0, 0, 0, 0]]))
    cuts = kinds.decompose(SMALL, torch.zeros(2, 4, 2)).exp()
    assert_close(cuts[0], torch.tensor([[1, 1], [0, 1], [0, 0], [0, 0]]) / 3)
    assert not cuts[1].any()


def test_merge_replaces_parents_only():
    sums = SMALL.patches(1)[..., :1].sum(2)
    assert kinds.merge(SMALL, sums + 10).values[..., 0].tolist() == [[17, 15, 3, 4], [5, 0, 0, 0]]


def test_align_finds_the_equal_subheap():
    other = Heaps.from_trees([Tree(9, Tree(4), Tree(2, None, Tree(3))), Tree(8, Tree(5))])
    pairs = kinds.align(SMALL.patches(1).flatten(2), other, other.patches(1).flatten(2))
    assert (pairs[0, 1:].argmax(-1).tolist(), pairs[1, 0].argmax()) == ([2, 3, 1], 1)
    assert not pairs[1, :, 2:].exp().any()


def test_mirror_flips_the_chosen_nodes():
    flips = kinds.mirror(SMALL, 1.5 - SMALL.values).exp()
    assert SMALL.mirror(flips > 0.5).patches(1)[0, :2, :, 0].tolist() == [[1, 4, 2], [2, 0, 3]]


def test_wrong_shapes_are_named():
    with pytest.raises(ValueError, match=r"widths \(1, 2, 0\), not \(1, 0, 0\)"):
        Kernel(1, query=2)(SMALL)
    with pytest.raises(ValueError, match=r"\[trees, nodes, 3\], not \[2, 4, 1\]"):
        kinds.route(SMALL, torch.zeros(2, 4, 1))
    with pytest.raises(ValueError, match=r"\[trees, nodes, width\]"):
        Heaps.from_array(torch.zeros(2, 7))
