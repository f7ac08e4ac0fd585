"""The grammar, the splits, the tokenizer and the loaders built on them."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ara_cli import probe
from treeheap.data.grammar import generate
from treeheap.data.pairs import load_pairs
from treeheap.data.splits import Sizes, split
from treeheap.data.text import load_text
from treeheap.data.tokenizer import EOS, PAD, UNK, train_tokenizer
from treeheap.data.trees import load_trees, read_trees

REAL = Path(__file__).parents[3] / "shared" / "data"
SENTENCES = list(generate(2000, seed=5))


@pytest.fixture
def trial(tmp_path, monkeypatch):
    monkeypatch.setenv("ARA_OUT", str(tmp_path))

    def make(seed=1, **params):
        sizes = {"train_size": 400, "valid_size": 50, "test_size": 50}
        return probe.Trial(
            seed, {"data": None, "corpus": "generated", "vocab": 900} | sizes | params, tmp_path, tmp_path, "cpu"
        )

    return make


def findings(folder):
    return json.loads((folder / "findings.json").read_text())


def real(name):
    if not (REAL / name).exists():
        pytest.skip("the real corpora are absent")
    return str(REAL / name)


def test_the_grammar_is_seeded_and_never_repeats_a_sentence():
    assert list(generate(50, seed=5)) == SENTENCES[:50] != list(generate(50, seed=6))
    assert len({sentence.english for sentence in SENTENCES}) == 2000


def test_the_grammar_has_a_few_hundred_words_and_sentences_of_many_lengths():
    trees = [sentence.tree for sentence in SENTENCES]
    lengths = sorted(len(tree.words) for tree in trees)
    assert 400 < len({word.lower() for tree in trees for word in tree.words}) < 900
    assert lengths[0] == 3 and 7 <= lengths[1000] <= 11 and lengths[-1] > 24
    relations = {relation for tree in trees for relation in tree.relations}
    assert {"nsubj", "obj", "iobj", "amod", "acl:relcl", "advcl", "ccomp", "nmod", "obl"} <= relations


def test_a_generated_tree_spells_its_sentence_and_survives_conllu(tmp_path):
    blocks = []
    for english, _, tree in SENTENCES[:300]:
        assert "".join(tree.words) == english.replace(" ", "")
        rows = enumerate(zip(*tree, strict=True), 1)
        blocks.append(
            "".join(f"{n}\t{word}\t_\t{tag}\t_\t_\t{head + 1}\t{rel}\t_\t_\n" for n, (word, tag, head, rel) in rows)
        )
    (tmp_path / "x.conllu").write_text("\n".join(blocks))
    assert read_trees(tmp_path / "x.conllu") == [sentence.tree for sentence in SENTENCES[:300]]


def test_chinese_puts_a_cause_first_wherever_english_has_it():
    causes = [s.chinese for s in SENTENCES if " because " in s.english]
    assert len(causes) > 20 and all(chinese.startswith(("因为", "由于")) for chinese in causes)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.integers(300, 900),
    st.integers(1, 3),
    st.integers(1, 2000),
    st.integers(0, 60),
    st.integers(1, 60),
    st.integers(),
)
def test_no_key_is_in_two_splits(count, repeats, train, valid, test, seed):
    wanted = Sizes(train, valid, test)
    items = [(key, copy) for key in range(count) for copy in range(repeats)]
    parts = split(items, lambda item: item[0], wanted, seed, "x", "items")
    keys = [{key for key, _ in part} for part in parts]
    assert len(set.union(*keys)) == sum(map(len, keys))
    assert all(len(part) <= size for part, size in zip(parts, wanted, strict=True))
    if sum(wanted) + 2 * repeats <= len(items):
        assert tuple(map(len, parts)) == wanted


def test_a_sorted_corpus_is_shuffled_and_the_held_out_items_ignore_the_training_size():
    small, large = (split(range(1000), int, Sizes(size, 50, 50), 3, "x", "items") for size in (100, 800))
    assert small[1:] == large[1:] and small[0] == large[0][:100]
    assert min(small[2]) < 200 and max(small[2]) > 800


def test_a_smaller_corpus_is_used_whole_and_says_so(trial, tmp_path):
    assert list(map(len, split(range(2002), int, Sizes(40_000, 500, 500), 0, "x", "pairs"))) == [1602, 200, 200]
    assert "1,602 / 200 / 200 in place of 40,000 / 500 / 500" in findings(tmp_path)["notes"][0]


def test_too_small_a_corpus_is_refused_with_the_numbers(capsys):
    with pytest.raises(SystemExit, match="2"):
        split(range(100), int, Sizes(4000, 300, 300), 0, "tiny.tsv", "pairs")
    message = capsys.readouterr().err
    assert "tiny.tsv is too small" in message and "80 / 10 / 10" in message and "200 / 20 / 20" in message


def test_the_tokenizer_is_deterministic_and_quiet(capfd):
    text = [side for sentence in SENTENCES[:300] for side in sentence[:2]]
    first, second = (train_tokenizer(text, 900) for _ in range(2))
    assert first.model == second.model != train_tokenizer(text[1:], 900).model
    assert [first.decode(ids) for ids in first.encode(text)] == text
    assert capfd.readouterr() == ("", "")


def test_a_vocabulary_may_be_too_large_or_smaller_than_the_alphabet():
    roomy = train_tokenizer(["a cat sat " * 500], 5000)
    assert len(roomy) < 50 and roomy.vocab == 5000 and roomy.decode([4999]) == roomy.decode([UNK])
    assert len(train_tokenizer([sentence.chinese for sentence in SENTENCES], 40)) == 40


@pytest.mark.parametrize("vocab", [32_768, 32_769])
def test_the_narrow_ids_hold_the_whole_vocabulary(monkeypatch, vocab):
    tokenizer = train_tokenizer(["a cat sat"], vocab)
    monkeypatch.setattr(tokenizer, "encode", lambda _: [[vocab - 1, 4], [5]])
    assert tokenizer.encode_flat(["a", "b"]).padded(np.array([True, True]), 2).tolist() == [[vocab - 1, 4], [5, PAD]]


def test_encoding_leaves_no_copy_in_the_corpus():
    tokenizer, sentence = train_tokenizer(["猫 狗"], 50), "".join(["猫"] * 40)
    size = sys.getsizeof(sentence)
    tokenizer.encode([sentence])
    assert sys.getsizeof(sentence) == size


def test_pairs_decode_to_their_text_and_the_heap_holds_nine_in_ten(trial, tmp_path):
    pairs = load_pairs(trial())
    decoded = [
        (pairs.tokenizer.decode(s), pairs.tokenizer.decode(t))
        for s, t in zip(pairs.train.source.tolist(), pairs.train.target.tolist(), strict=True)
    ]
    assert decoded == pairs.train.text
    assert all([token for token in row if token != PAD][-1] == EOS for row in pairs.train.target.tolist())
    assert pairs.train.source.shape[1] == pairs.leaves and len(pairs.train) >= 360
    assert ((pairs.train.source != PAD).sum(1) <= pairs.leaves // 2).sum() < 360
    assert findings(tmp_path)["labels"] == ["synthetic data"]


def test_the_hash_follows_the_content(trial):
    hashes = [load_pairs(each).sha256 for each in (trial(), trial(), trial(seed=2), trial(vocab=800), trial(leaves=64))]
    assert hashes[0] == hashes[1] and len(set(hashes)) == 4


def test_a_split_seed_gives_every_seed_the_same_data(trial):
    assert load_pairs(trial(seed=1, split_seed=2)).sha256 == load_pairs(trial(seed=2)).sha256


def test_pairs_outside_the_lengths_are_dropped_and_counted(trial, tmp_path):
    pairs = load_pairs(trial(leaves=32, min_tokens=5, max_tokens=20))
    lengths = (pairs.train.source != PAD).sum(1)
    assert lengths.min() == 5 and lengths.max() <= 20
    (note,) = findings(tmp_path)["notes"]
    assert note.startswith(f"{500 - len(pairs.train) - len(pairs.valid) - len(pairs.test)} of 500")
    assert "too short (under 5 tokens)" in note and "too long" in note


def test_the_tokenizer_never_sees_the_held_out_splits(trial, tmp_path):
    (tmp_path / "x.txt").write_text("".join(f"word {chr(0x100 + n)}\n" for n in range(0, 200, 2)), "utf-8")
    text = load_text(trial(data=str(tmp_path / "x.txt"), train_size=60, valid_size=10, test_size=10))
    assert all(UNK in ids for ids in text.test + text.valid) and not any(UNK in ids for ids in text.train)


@pytest.mark.parametrize(
    "params", [{"corpus": "wnt"}, {"vocab": 5}, {"train_size": 0}, {"test_size": "x"}, {"leaves": 12}]
)
def test_a_bad_param_is_refused_by_name(trial, capsys, params):
    with pytest.raises(SystemExit, match="2"):
        load_pairs(trial(**params))
    assert f"The param {next(iter(params))} is" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "leaves"), [("tatoeba-cmn-eng.tsv", 16), ("newsdev2017.zh", 64)])
def test_real_pairs(trial, tmp_path, name, leaves):
    pairs = load_pairs(trial(data=real(name), vocab=4000, train_size=40_000, valid_size=500, test_size=500))
    assert pairs.leaves == leaves and len(pairs.train) > 1000
    assert not {english for english, _ in pairs.train.text} & {english for english, _ in pairs.test.text}
    assert "labels" not in findings(tmp_path) and name not in str(findings(tmp_path))


def test_real_trees(trial):
    trees = load_trees(trial(data=real("en_ewt-ud-dev.conllu"), train_size=1000, test_size=500))
    assert list(map(len, trees)) == [1000, 50, 500]
    assert all(tree.relations[tree.heads.index(-1)] == "root" for tree in trees.train)
