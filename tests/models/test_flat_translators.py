"""The translators without a tree, against scoring one sentence and one token at a time."""

import csv
from statistics import fmean

import pytest
import torch
from torch.nn import functional as F

import treeheap
from tests.models.kernel_helpers import run_probe
from tests.models.stone_helpers import VOCABULARY, random_model, random_pairs
from treeheap.data.pairs import Split
from treeheap.data.tokenizer import BOS, EOS
from treeheap.nn.flat_translators import FLAT_MODELS
from treeheap.stone.evaluation import HeldOut

PAIRS = random_pairs([16, 3, 9, 1, 7], [2, 6, 1, 4, 6])


def flat_model(kind):
    torch.manual_seed(0)
    return FLAT_MODELS[kind](VOCABULARY, 8, 12, 16, 10).eval()


def next_logits(model, source, previous):
    """For one source without padding, and only the tokens so far."""
    memory = model.encode(source[None], torch.tensor([len(source)]))
    present = torch.ones(1, len(source), dtype=torch.bool)
    return model.output(model.decode(memory, present, torch.tensor([previous]))[0, -1])


def sources():
    return [source[:length] for source, length in zip(PAIRS.source, PAIRS.lengths, strict=True)]


def held_out():
    return HeldOut(Split(PAIRS.source, PAIRS.target, []), torch.device("cpu"), 0)


@pytest.mark.parametrize("kind", FLAT_MODELS)
def test_a_sentences_nll_depends_on_no_padding_no_other_sentence_and_no_later_token(kind):
    model, expected = flat_model(kind), []
    for source, target, length in zip(sources(), PAIRS.target.long(), PAIRS.target_lengths, strict=True):
        logits = [next_logits(model, source, [BOS, *target[:position].tolist()]) for position in range(length)]
        expected.append(F.cross_entropy(torch.stack(logits), target[:length]).item())
    assert held_out().sentence_nlls(model, "native") == pytest.approx(expected, rel=1e-5)
    mean = torch.tensor(expected) @ PAIRS.target_lengths.float() / PAIRS.target_lengths.sum()
    assert model.train().loss(PAIRS.packed(torch.arange(5)), "native").item() == pytest.approx(mean.item(), rel=1e-5)


def test_the_trees_sentence_nlls_are_those_of_each_sentence_alone():
    model = random_model()
    expected = [model.loss(PAIRS.packed(torch.tensor([row])), "native").item() for row in range(5)]
    assert held_out().sentence_nlls(model, "native") == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("kind", FLAT_MODELS)
def test_greedy_decoding_takes_the_likeliest_token_until_the_end(kind):
    model, expected = flat_model(kind), []
    model.output.bias.data[EOS] += 0.2
    for source in sources():
        written = [BOS]
        while len(written) <= 33 and written[-1] != EOS:
            written.append(int(next_logits(model, source, written).argmax()))
        expected.append([token for token in written[1:] if token != EOS])
    assert model.greedy(PAIRS.source, PAIRS.lengths, "native") == expected
    assert any(expected)


@pytest.mark.parametrize("kind", FLAT_MODELS)
def test_only_the_bag_is_blind_to_order(kind):
    model, source = flat_model(kind), sources()[2]
    same = torch.allclose(next_logits(model, source, [BOS]), next_logits(model, source.flip(0), [BOS]), atol=1e-6)
    assert same == (kind == "bag")


def test_the_probe_scores_matched_arms_on_the_same_sentences_whatever_the_seed(tmp_path):
    tiny = {"train_size": 300, "valid_size": 30, "test_size": 30, "vocab": 900, "dim": 16, "hidden": 40}
    sizes, sources = [], set()
    for seed, kind in enumerate(["tree", *FLAT_MODELS]):
        folder = tmp_path / kind
        metrics, _ = run_probe("S3-STONE1-FLAT", folder, seed, arm=kind, pretrain_steps=10, **tiny)
        items = list(csv.DictReader((folder / "items.csv").read_text().splitlines()))
        assert [int(item["sentence"]) for item in items] == list(range(len(items)))
        assert fmean(float(item["nll"]) for item in items) == pytest.approx(metrics["test_nll"], rel=0.03)
        source, _, output = (line[11:] for line in (folder / f"samples-{kind}.txt").read_text().splitlines()[:3])
        assert treeheap.load(folder / f"model-{kind}.pt").translate(source) == output
        sizes.append(metrics["parameters"])
        sources.add((source, len(items), metrics["unigram_nll"], metrics["updates"]))
    assert len(sources) == 1 and max(sizes) <= 1.02 * min(sizes)
    with pytest.raises(treeheap.TreeHeapError, match="no tree"):
        treeheap.load(tmp_path / "bag/model-bag.pt").route("Tom sleeps.")
