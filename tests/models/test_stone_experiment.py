"""What the STONE-1 probes share: scores, interventions, text metrics, the pretrained stage and resuming."""

import json
from collections import Counter
from math import log
from statistics import fmean

import pytest
import torch

from ara_cli import probe
from tests.models import reference
from tests.models.stone_helpers import VOCABULARY, random_model, random_pairs, reference_loss, tiny_claim, tiny_trial
from treeheap import checkpoints
from treeheap.data.pairs import Split
from treeheap.data.tokenizer import BOS, PAD, UNK
from treeheap.nn.layout import MODES
from treeheap.probes import frozen_pressure, pretrain
from treeheap.stone import evaluation
from treeheap.stone.batches import Batches
from treeheap.stone.evaluation import HeldOut, other_sources
from treeheap.stone.experiment import open_experiment
from treeheap.stone.interventions import (
    Damage,
    address_swap,
    detail_shuffle,
    force_algebraic,
    pre_fold_mirror,
)
from treeheap.stone.measurement import checksum, corpus_metrics
from treeheap.stone.source_use import source_use
from treeheap.stone.translation import repeats_severely, text_metrics, translate


def held_out(pairs):
    return HeldOut(Split(pairs.source, pairs.target, [("", "")] * len(pairs)), torch.device("cpu"), 0)


@pytest.fixture
def pairs(monkeypatch):
    monkeypatch.setattr(evaluation, "BATCH_SIZE", 5)
    return random_pairs([16, 13, 7, 2] * 3, [3, 1, 6, 2, 5, 4] * 2)


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setenv("ARA_OUT", str(tmp_path))
    return tmp_path


def notes(out):
    return " ".join(json.loads((out / "findings.json").read_text())["notes"])


@pytest.mark.parametrize("mode", MODES)
def test_the_score_is_the_mean_nll_of_the_reference(pairs, mode):
    model = random_model()
    score = held_out(pairs).score(model, mode)
    assert score.nll == pytest.approx(reference_loss(model, pairs, torch.arange(12), mode).item(), rel=1e-5)
    assert sum(score.route_mass) == pytest.approx(1)


def test_closure_and_the_unigram_baseline(pairs):
    assert held_out(pairs).closure(random_model()) < 1e-10
    assert held_out(pairs).unigram_nll(torch.full((VOCABULARY,), 7)) == pytest.approx(3.7136, abs=1e-4)  # ln 41


def test_only_the_levels_that_are_read_get_a_gradient(pairs):
    reached = {mode: [norm > 0 for norm in held_out(pairs).level_gradients(random_model(), mode)] for mode in MODES}
    assert reached["root"] == [True, False, False, False]
    assert reached["leaf"] == [False, True, True, True]
    assert reached["floor"] == reached["native"] == [True] * 4


def test_a_shuffle_takes_a_different_sentence_of_the_same_length():
    source = torch.tensor([[5, 6, 0], [5, 6, 0], [7, 8, 0], [9, 0, 0], [5, 6, 7], [7, 6, 5]])
    assert other_sources(source, 0).tolist() == [[7, 8, 0], [7, 8, 0], [5, 6, 0], [9, 0, 0], [7, 6, 5], [5, 6, 7]]


@pytest.mark.parametrize(("intervention", "harmless"), [(detail_shuffle, 1), (address_swap, 2)])
def test_what_happens_under_the_root_reaches_only_a_reader_that_descends(pairs, intervention, harmless):
    model, test = random_model(), held_out(pairs)
    assert Damage(model, "root", test).by_depth(intervention) == [0, 0, 0, 0]
    changed = [abs(damage) > 1e-5 for damage in Damage(model, "leaf", test).by_depth(intervention)]
    assert changed == [depth >= harmless for depth in range(4)]


def test_the_mirror_changes_a_learned_root_and_not_a_mean(pairs):
    learned, mean = (Damage(random_model(kind), "root", held_out(pairs)) for kind in ("learned", "mean"))
    assert min(map(abs, learned.by_depth(pre_fold_mirror))) > 1e-4
    assert mean.by_depth(pre_fold_mirror) == pytest.approx([0] * 4, abs=1e-5)


def test_forcing_the_algebra_equals_a_model_without_residuals(pairs):
    model, plain, test = random_model(), random_model("algebraic"), held_out(pairs)
    plain.load_state_dict(model.state_dict(), strict=False)
    expected = test.score(plain, "native").nll - test.score(model, "native").nll
    assert Damage(model, "native", test).of(force_algebraic) == pytest.approx(expected)


def use_of_source(model, pairs):
    test = HeldOut(Split(pairs.source, pairs.target, [(str(row), "") for row in range(12)]), torch.device("cpu"), 0)
    return source_use(model, "native", test, test.nll(model, "native"), translate(model, "native", test))


def test_the_source_shuffle_and_the_empty_source_equal_scoring_such_sources(pairs):
    model, rows = random_model(), torch.arange(12)
    found = use_of_source(model, pairs)
    intact = reference_loss(model, pairs, rows, "native").item()
    others = other_sources(pairs.source, 0)
    start = torch.full((12, 1), BOS)
    own, other = (
        reference.logits(model, source, pairs.lengths, start, "native").softmax(2) for source in (pairs.source, others)
    )
    assert found["first_step_shift"] == pytest.approx((own - other).abs().sum().item() / 24, rel=1e-4)
    empty = torch.nn.functional.pad(torch.full((12, 1), UNK), (0, 15))
    for name, source in {"source_shuffle_damage": others, "empty_source_damage": empty}.items():
        expected = reference_loss(model, Batches(source, pairs.target), rows, "native").item() - intact
        assert found[name] == pytest.approx(expected, abs=1e-5)


def test_a_decoder_that_ignores_its_source_fails_every_measure_of_its_use(pairs):
    model = random_model("algebraic")
    model.encoder.embedding.weight.data.zero_()
    expected = {"source_shuffle_damage": 0, "empty_source_damage": 0, "first_step_shift": 0, "output_diversity": 1 / 12}
    assert use_of_source(model, pairs) == pytest.approx(expected, abs=1e-6)


def test_translations_come_in_the_order_of_the_split_whatever_the_references(pairs):
    model = random_model()
    outputs = translate(model, "native", held_out(pairs))
    assert outputs == translate(model, "native", held_out(random_pairs([16, 13, 7, 2] * 3, [1] * 12)))
    assert len(set(map(tuple, outputs))) > 6


@pytest.mark.parametrize(
    ("ids", "severe"),
    [
        ([4] * 7, False),
        ([1, 2, 3, 4, 4, 4, 4, 5], True),
        ([1, 2, 3, 4, 4, 4, 5, 6], False),
        ([1, 2, 3, 1, 2, 3, 1, 2], True),  # 3 of 7 bigrams are distinct
        ([1, 2, 3, 4, 1, 2, 3, 4], False),  # 4 of 7
    ],
)
def test_severe_repetition(ids, severe):
    assert repeats_severely(ids) == severe


def test_bleu_is_on_the_characters_of_the_text(out):
    with open_experiment(tiny_trial(out)) as experiment:
        tokenizer = experiment.pairs.tokenizer
    outputs = tokenizer.encode(["我买他的书。", "我买她的书。"])
    metrics = text_metrics(outputs, ["我买他的书。", "你买她的书。"], tokenizer)
    bleu = 100 * (11 / 12 * 9 / 10 * 7 / 8 * 5 / 6) ** 0.25
    assert metrics == pytest.approx({"bleu": bleu, "exact_match": 0.5, "severe_repetition": 0})


def test_the_baselines_count_no_padding_and_find_a_test_source_in_training(out):
    with open_experiment(tiny_trial(out)) as experiment:
        train, test = experiment.pairs.train, experiment.pairs.test
        train.source[:2] = test.source[0]
        found = corpus_metrics(experiment)
    counts = Counter(token for token in train.target.flatten().tolist() if token != PAD)
    total = counts.total() + experiment.pairs.tokenizer.vocab
    nll = fmean(log(total / (counts[token] + 1)) for token in test.target.flatten().tolist() if token != PAD)
    assert found == pytest.approx({"unigram_nll": nll, "test_overlap": 1 / len(test)})


def test_the_checksum_sees_one_changed_bit():
    encoder = random_model().encoder
    before, weight = checksum(encoder), encoder.codec.update[1].weight.data
    assert checksum(random_model().encoder) == before
    weight[0, 0] = weight[0, 0].nextafter(torch.tensor(9.0))
    assert checksum(encoder) != before


def test_the_stages_model_is_the_one_that_the_probe_would_train_or_is_refused(out, monkeypatch):
    monkeypatch.setattr(probe, "trial", lambda: tiny_trial(out, pretrain_steps=4))
    pretrain.main()

    def pretrained(**changes):
        with open_experiment(tiny_trial(out, **{"pretrain_steps": 4} | changes)) as experiment:
            arm = experiment.pretrained()
        return checksum(arm.model), arm.outcome

    def refusal(**changes):
        with pytest.raises(SystemExit, match="2"):
            pretrained(pretraining=str(out), **changes)
        return (out / "refusal.txt").read_text()

    assert pretrained(pretraining=str(out), arm_steps=1) == pretrained()
    assert "another rate than" in refusal(rate=0.01)
    assert "another corpus or tokenizer than" in refusal(train_size=390)
    assert "another number of updates than" in refusal(pretrain_steps=5)
    model = out / "model-pretrained.pt"
    model.write_bytes(model.read_bytes()[:-50])
    assert "damaged" in refusal()


def test_two_arms_cannot_share_a_name_and_so_a_checkpoint(out):
    with open_experiment(tiny_trial(out, pretrain_steps=1)) as experiment:
        experiment.train("tree")
        with pytest.raises(ValueError, match="Two arms are named 'tree'"):
            experiment.train("tree", codec="frozen_random")


def test_all_training_shrinks_alike(out):
    trial = tiny_trial(out, pretrain_steps=400, arm_steps=100, generated_scale=0.1, max_epochs=9)
    with open_experiment(trial) as experiment:
        assert (experiment.pretrain_steps, experiment.arm_steps) == (40, 10)
    with open_experiment(trial._replace(params=trial.params | {"max_epochs": 1})) as experiment:
        epoch = len(experiment.training) // 16
        assert (experiment.pretrain_steps, experiment.arm_steps) == (epoch, round(epoch / 4))
    assert "max_epochs" in notes(out)


def test_the_untrained_variant_gives_its_arms_the_updates_of_the_baseline(out, monkeypatch):
    def updates(**variant):
        trial = tiny_trial(out, pretrain_steps=96, arm_steps=24, max_epochs=1, **variant)
        monkeypatch.setattr(probe, "trial", lambda: trial)
        frozen_pressure.main()
        metrics = json.loads((out / "metrics.json").read_text())
        return metrics["pretrained"]["updates"], metrics["leaf"]["updates"]

    pretraining, arm = updates()
    assert 0 < arm < 24 and pretraining > arm
    assert updates(**tiny_claim()["ablations"]["encoder"]["untrained"]) == (0, arm)


@pytest.mark.parametrize("bad", [{"codec": "best"}, {"rate": "fast"}, {"dim": 0}, {"precision": "half"}], ids=str)
def test_a_bad_param_is_refused_by_name(out, bad):
    with pytest.raises(SystemExit), open_experiment(tiny_trial(out, **bad)):
        pass
    assert (out / "refusal.txt").read_text().startswith(f"The param {next(iter(bad))} is")


@pytest.mark.parametrize(("stage", "step"), [("pretrained", 15), ("root", 3)])
def test_unbroken_and_resumed_trials_agree(out, monkeypatch, stage, step):
    monkeypatch.setattr(checkpoints.Checkpoint, "due", lambda self: True)

    def run(cache, stop=None):
        steps = []

        def progress(*point, **_):
            steps.append(point[:2])
            if point[:2] == stop:
                raise KeyboardInterrupt

        monkeypatch.setattr(probe, "progress", progress)
        monkeypatch.setattr(probe, "trial", lambda: tiny_trial(out)._replace(cache=out / cache))
        frozen_pressure.main()
        return json.loads((out / "metrics.json").read_text()), steps

    expected, every_step = run("unbroken")
    with pytest.raises(KeyboardInterrupt):
        run("broken", stop=(stage, step))
    assert run("broken") == (expected, every_step[every_step.index((stage, step)) + 1 :])
    assert not list((out / "broken/checkpoints").iterdir())
    assert run("broken") == (expected, every_step)  # a replication trains anew
