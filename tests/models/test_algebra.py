"""Addresses, trees, operations with slots, containers and the Collins–Duffy count."""

import subprocess
import sys
from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.kernel_helpers import trees
from treeheap import algebra as A
from treeheap.algebra import SLOT, ProbabilityContainer, Tree

a, b, c = Tree("a"), Tree("b"), Tree("c")
paths = st.text("LR", max_size=70)


def test_addresses_are_in_array_order():
    assert [A.path_of(i) for i in range(9)] == ["", "L", "R", "LL", "LR", "RL", "RR", "LLL", "LLR"]
    assert [A.mirror_index(i) for i in range(7)] == [0, 2, 1, 6, 5, 4, 3]
    assert [A.heap_size(hops) for hops in range(4)] == [1, 3, 7, 15]
    assert A.mirror_path("LLR") == "RRL"


@given(paths)
def test_paths_and_indices_agree(path):
    index = A.index_of(path)
    assert (A.path_of(index), A.depth(index)) == (path, len(path))
    assert A.children(index) == (A.index_of(path + "L"), A.index_of(path + "R"))
    assert [A.parent(child) for child in A.children(index)] == [index, index]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: A.index_of("L0"), "only L and R"),
        (lambda: A.subheap(a, "lr"), "only L and R"),
        (lambda: A.path_of(-1), "root is 0"),
        (lambda: A.parent(0), "no parent"),
        (lambda: A.plus(Tree("a", b), "L", c), "free addresses are LL, LR, R"),
        (lambda: A.plus(a, "LL", c), "free addresses are L, R"),
        (lambda: A.substitute(Tree("f", SLOT), -1, a), "has 1"),
        (lambda: A.fill(Tree("f", SLOT, SLOT), a), "takes 2 inputs, not 1"),
    ],
)
def test_a_wrong_call_names_the_fix(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_shapes_are_counted_by_the_catalan_numbers():
    assert Counter(map(len, set(A.all_trees(6)))) == {1: 1, 2: 2, 3: 5, 4: 14, 5: 42, 6: 132}


def test_plus_grafts_and_does_not_commute():
    assert str(A.plus(A.plus(a, "R", b), "RL", c)) == "a(_, b(c, _))"
    assert A.plus(a, "L", b) == A.compose("a", b, None) != A.plus(b, "L", a)


@given(trees(), trees(), st.data())
def test_plus_adds_one_subheap_and_mirrors(tree, other, data):
    assert len(A.free_addresses(tree)) == len(tree) + 1
    path = data.draw(st.sampled_from(A.free_addresses(tree)))
    total = A.plus(tree, path, other)
    assert (A.subheap(total, path), len(total)) == (other, len(tree) + len(other))
    assert A.mirror(total) == A.plus(A.mirror(tree), A.mirror_path(path), A.mirror(other))


@given(trees(12))
def test_the_mirror_moves_each_value_to_the_mirrored_path(tree):
    image = A.mirror(tree)
    assert {A.mirror_path(p): n.value for p, n in A.nodes(tree)} == {p: n.value for p, n in A.nodes(image)}
    assert A.mirror(image) == tree


def test_slots_count_from_the_left():
    f, g = Tree("f", SLOT, SLOT), Tree("g", SLOT, SLOT)
    assert str(A.substitute(f, 0, g)) == "f(g(□, □), □)"
    assert str(A.fill(A.substitute(f, 0, g), a, b, c)) == "f(g(a, b), c)"
    assert A.slots(Tree("□")) == []


@given(*[trees(4).map(A.as_operation)] * 3, st.data())
def test_the_operad_laws(f, g, h, data):
    m, n = len(A.slots(f)), len(A.slots(g))
    i, j = data.draw(st.integers(0, m - 2)), data.draw(st.integers(0, n - 1))
    k = data.draw(st.integers(i + 1, m - 1))
    put = A.substitute
    assert put(f, i, SLOT) == f == put(SLOT, 0, f)
    assert put(put(f, i, g), i + j, h) == put(f, i, put(g, j, h))
    assert put(put(f, i, g), k + n - 1, h) == put(put(f, k, h), i, g)


def test_a_container_keeps_its_candidates_until_it_collapses():
    box = ProbabilityContainer({"LL": 2, "LR": 1, "RL": 1})
    assert (dict(box), box.entropy(), box.collapse()) == ({"LL": 0.5, "LR": 0.25, "RL": 0.25}, 1.5, "LL")
    assert dict(box.map(lambda path: path[0])) == {"L": 0.75, "R": 0.25}
    later = box.update({"LL": 0.0, "LR": 0.25, "RL": 0.75}.get)
    assert (dict(later), later.collapse(), box["LL"]) == ({"LL": 0, "LR": 0.25, "RL": 0.75}, "RL", 0.5)


@pytest.mark.parametrize("weights", [[], [0], [2, -1], [1, float("nan")], [float("inf")]])
def test_a_container_refuses_what_is_no_distribution(weights):
    with pytest.raises(ValueError, match="Weights must"):
        ProbabilityContainer(dict(enumerate(weights)))


def fragments(node):
    """Every fragment that starts at the node, written out."""
    below = ([None, *fragments(child)] if child else [None] for child in (node.left, node.right))
    rule = (node.value, *(child.value if child else "empty" for child in (node.left, node.right)))
    return [(rule, left, right) for left, right in product(*below)]


@given(trees(values=2), trees(values=2))
def test_collins_duffy_counts_the_shared_fragments(x, y):
    in_x, in_y = (Counter(part for _, node in A.nodes(tree) for part in fragments(node)) for tree in (x, y))
    assert A.common_subtrees(x, y) == sum(count * in_y[part] for part, count in in_x.items())


def test_collins_duffy_decays_with_size():
    # Three fragments of one node, two of two, one of three.
    assert A.common_subtrees(Tree("a", b, c), Tree("a", b, c), decay=0.5) == 3 / 2 + 2 / 4 + 1 / 8


def test_the_algebra_needs_no_torch():
    code = "import sys, treeheap.algebra; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
