"""The coproduct and the antipode, against values worked out by hand and by brute force over the edges."""

from collections import Counter
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.models.kernel_helpers import run_probe, trees
from treeheap.algebra import Forest, Tree, all_trees, antipode, counit, decompose, formal_sum, multiply, nodes, subheap
from treeheap.probes import algebra as laws

F, ONE = Forest, Forest()
a, b, c, dot = Tree("a"), Tree("b"), Tree("c"), Tree()
forests = st.lists(trees(3), max_size=2).map(lambda found: Forest(*found))


def test_the_coproduct_of_a_chain():
    chain = Tree("a", Tree("b", None, c))
    assert decompose(chain) == {
        (ONE, F(chain)): 1,
        (F(c), F(Tree("a", b))): 1,
        (F(Tree("b", None, c)), F(a)): 1,
        (F(chain), ONE): 1,
    }


def test_the_coproduct_of_a_cherry_keeps_the_sides_apart():
    cherry = Tree(left=dot, right=dot)
    assert decompose(cherry) == {
        (ONE, F(cherry)): 1,
        (F(dot), F(Tree(left=dot))): 1,
        (F(dot), F(Tree(right=dot))): 1,
        (F(dot, dot), F(dot)): 1,
        (F(cherry), ONE): 1,
    }


def test_the_coproduct_of_a_square_is_binomial():
    assert decompose(F(a, a)) == {(ONE, F(a, a)): 1, (F(a), F(a)): 2, (F(a, a), ONE): 1}
    assert (decompose(ONE), antipode(ONE), counit(ONE), counit(a), counit(F(a))) == ({(ONE, ONE): 1}, {ONE: 1}, 1, 0, 0)


def test_small_antipodes():
    two = Tree(left=dot)
    assert antipode(dot) == {F(dot): -1}
    assert antipode(two) == {F(two): -1, F(dot, dot): 1}
    assert antipode(Tree(left=two)) == {F(Tree(left=two)): -1, F(dot, two): 2, F(dot, dot, dot): -1}
    assert antipode(Tree("a", b, c)) == {
        F(Tree("a", b, c)): -1,
        F(b, Tree("a", None, c)): 1,
        F(c, Tree("a", b)): 1,
        F(a, b, c): -1,
    }


def all_cuts(tree):
    """Each set of edges, named by their lower ends, with the pieces that cutting them leaves; the trunk is first."""

    def piece(path, cut):
        below = (piece(end, cut) if subheap(tree, end) and end not in cut else None for end in (path + "L", path + "R"))
        return Tree(subheap(tree, path).value, *below)

    edges = [path for path, _ in nodes(tree) if path]
    for count in range(len(edges) + 1):
        for cut in combinations(edges, count):
            yield cut, [piece(path, cut) for path in ("", *cut)]


def assert_as_defined(tree):
    coproduct, inverse = Counter({(F(tree), ONE): 1}), Counter()
    for cut, (trunk, *pruned) in all_cuts(tree):
        inverse[F(trunk, *pruned)] += (-1) ** (len(cut) + 1)
        if not any(y.startswith(x) or x.startswith(y) for x, y in combinations(cut, 2)):
            coproduct[F(*pruned), F(trunk)] += 1
    assert (decompose(tree), antipode(tree)) == (dict(coproduct), dict(inverse))


def test_every_small_shape_matches_the_definitions():
    for tree in all_trees(5):
        assert_as_defined(tree)


@settings(max_examples=40)
@given(trees(8))
def test_labelled_trees_match_the_definitions_and_keep_the_laws(tree):
    assert_as_defined(tree)
    assert (laws.coassociative(tree), laws.counit_law(tree), laws.antipode_law(tree)) == (True, True, True)


@settings(max_examples=40)
@given(forests, forests)
def test_both_respect_the_product(x, y):
    assert x * y == y * x and x * ONE == x
    pairs = ((p * q, r * s, m * n) for (p, r), m in decompose(x).items() for (q, s), n in decompose(y).items())
    assert decompose(x * y) == formal_sum(((pruned, trunk), n) for pruned, trunk, n in pairs)
    assert antipode(x * y) == multiply(antipode(x), antipode(y))
    assert formal_sum((w, m * n) for z, m in antipode(x).items() for w, n in antipode(z).items()) == {x: 1}


def test_the_probe_finds_no_violation(tmp_path):
    metrics, _ = run_probe("M0-ALGEBRA-C01", tmp_path, max_nodes=4)
    assert (metrics["shapes"], set(metrics["violations"].values()), metrics["noncommuting_share"]) == (22, {0}, 1)
    assert metrics["conjugate_error"] < 1e-12 < 0.001 < metrics["kernel_asymmetry"]


def test_the_probe_sees_a_wrong_coproduct(tmp_path, monkeypatch):
    def single_cuts_only(x):
        return {term: n for term, n in decompose(x).items() if len(term[0]) < 2}

    monkeypatch.setattr(laws, "decompose", single_cuts_only)
    violations = run_probe("M0-ALGEBRA-C01", tmp_path, max_nodes=3)[0]["violations"]
    assert (violations["antipode"], violations["counit"]) == (2, 0)  # the cherry, with and without labels
