"""The syntax task and its probe."""

import random
from collections import Counter

import pytest
import torch

from ara_cli.probe import Trial
from tests.models.kernel_helpers import ROOT, run_probe
from treeheap.algebra import common_at_root, relabel
from treeheap.data.grammar import Tree, generate
from treeheap.probes import syntax_task as task
from treeheap.probes.syntax import collins_duffy, flat_tokens, usable_trees

CPU = torch.device("cpu")
TREEBANK = ROOT.parent / "shared/data/en_ewt-ud-dev.conllu"
TINY = {"train_size": 120, "test_size": 60, "steps": 40, "batch": 16}
CATS = Tree(
    ("Old", "cats", "eat", "fish", "."),
    ("ADJ", "NOUN", "VERB", "NOUN", "PUNCT"),
    (1, 2, -1, 2, 2),
    ("amod", "nsubj:pass", "root", "OBJ", "punct"),
)


def test_first_child_next_sibling():
    assert task.first_child_next_sibling(CATS.heads) == [[-1, -1], [0, 3], [1, -1], [-1, 4], [-1, -1]]
    heads = [str(relabel(tree, lambda value: value[0])) for tree in task.head_trees([CATS])]
    assert heads == ["NOUN(ADJ, _)", "VERB(NOUN(ADJ, NOUN(_, PUNCT)), _)"]


def test_the_answers_are_the_roles_that_a_head_governs():
    asked, roles = task.answers([CATS], 6, CPU)
    assert asked[0].nonzero().flatten().tolist() == [1, 2]
    assert roles[asked].tolist() == [[0, 0, 1], [1, 1, 0]]


def test_no_model_sees_a_relation_and_the_flat_ones_see_the_edges():
    other_edges = CATS._replace(heads=(2, 2, -1, 2, 2))
    data = task.sentences([CATS, CATS._replace(relations=("x",) * 5), other_edges], ["NOUN", "VERB"], 6, CPU)
    for seen in (data.heaps.patches(2), flat_tokens(*data)):
        assert torch.equal(seen[0], seen[1]) and not torch.equal(seen[0], seen[2])
    assert data.heaps.values[0].tolist() == [[0, 0, -1], [1, 0, -1], [0, 1, 0], [1, 0, 1], [0, 0, 1], [0, 0, 0]]


def test_shuffling_keeps_words_and_shape():
    rng, true = random.Random(0), [sentence.tree for sentence in generate(50, 0)]
    wrong = [task.shuffled(tree, rng) for tree in true]
    for a, b in zip(true, wrong, strict=True):
        assert (a.tags, sorted(Counter(a.heads).values())) == (b.tags, sorted(Counter(b.heads).values()))
        assert max(map(len, task.head_trees([b]))) == len(a.words)
    assert sum(a.heads == b.heads for a, b in zip(true, wrong, strict=True)) < 3


def test_macro_f1():
    predicted, roles = torch.tensor([[True, True, False], [False, True, False]]), torch.tensor([[1.0, 1, 1], [0, 0, 0]])
    assert task.macro_f1(predicted, roles) == pytest.approx((1 + 2 / 3 + 0) / 3)


def test_collins_duffy_by_production_equals_the_whole_regression():
    trees = [sentence.tree for sentence in generate(30, 0)]
    train, test = task.head_trees(trees[:20]), task.head_trees(trees[20:])
    asked, roles = task.answers(trees[:20], 40, CPU)
    gram = torch.tensor([[common_at_root(a, b, 0.5) for b in train + test] for a in train + test])
    gram, n = gram / (gram.diag()[:, None] * gram.diag()).sqrt(), len(train)
    whole = gram[n:, :n] @ torch.linalg.solve(gram[:n, :n] + 0.1 * torch.eye(n), roles[asked])
    torch.testing.assert_close(collins_duffy(train, roles[asked], test, 0.5), whole, atol=1e-4, rtol=0)


def test_no_test_tree_has_the_tags_and_edges_of_a_training_tree(tmp_path):
    params = {"train_size": 700, "generated_train_size": 175, "test_size": 300, "max_words": 99}
    train, test = usable_trees(Trial(100, params, tmp_path, tmp_path, "cpu"))
    assert len(train) == 175 and 200 < len(test) < 280
    assert not {tree[1:3] for tree in train} & {tree[1:3] for tree in test}


def test_the_probe_learns_from_true_trees(tmp_path):
    metrics, _ = run_probe("S1-SYNTAX-C01", tmp_path, **TINY)
    assert metrics["kernel"]["f1"] > max(0.8, metrics["shuffled"]["f1"] + 0.05)
    assert metrics["kernel"]["parameters"] == metrics["shuffled"]["parameters"]
    assert [metrics[arm]["parameters"] for arm in ("kernel", "gru", "transformer")] == pytest.approx([12000] * 3, 0.04)


def test_a_treebank_without_relations_is_refused(tmp_path, capsys):
    blocks = (
        "".join(f"{i + 1}\t{word}\t_\t{tag}\t_\t_\t{head + 1}\t_\t_\t_\n" for i, (word, tag, head) in enumerate(words))
        for words in (zip(*sentence.tree[:3], strict=True) for sentence in generate(200, 0))
    )
    (tmp_path / "bare.conllu").write_text("\n".join(blocks))
    with pytest.raises(SystemExit, match="2"):
        run_probe("S1-SYNTAX-C01", tmp_path, data=str(tmp_path / "bare.conllu"), **TINY)
    assert "have no subject" in capsys.readouterr().err


@pytest.mark.skipif(not TREEBANK.exists(), reason="needs the English EWT treebank")
def test_the_probe_reads_real_trees(tmp_path):
    metrics, notes = run_probe("S1-SYNTAX-C01", tmp_path, data=str(TREEBANK), max_words=16, **TINY)
    assert metrics["train_trees"] < 120 and "Sentences of more than 16 words were left out." in notes
    assert metrics["kernel"]["f1"] > metrics["shuffled"]["f1"]
