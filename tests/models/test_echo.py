"""The echo models, tasks and probes."""

from functools import partial

import pytest
import torch
import torch.nn.functional as F
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.models.kernel_helpers import ROOT, run_probe
from treeheap.data.echo_tasks import MASK, Questions, ask
from treeheap.data.tokenizer import PAD
from treeheap.data.windows import running_windows, sentence_windows, unseen_windows
from treeheap.nn.echo import KernelEcho
from treeheap.nn.echo_flat import Compact, Flat
from treeheap.nn.echo_readers import Pointer, Recurrent, Transformer, TreeEcho, addressed
from treeheap.nn.sizing import matched
from treeheap.probes import echo, echo_tree
from treeheap.training import Optimiser, count_parameters, train

COUNTING = [list(range(10, 1000))]  # a window of it shows where each of its tokens came from


def seeded(seed=0):
    torch.manual_seed(seed)
    return torch.Generator().manual_seed(seed)


def test_the_published_parameter_counts():
    params = yaml.safe_load((ROOT / "claims/S1-WMT-ECHO-C01.yaml").read_bytes())["run"]["params"]
    vocab, width = params["vocab"], params["longest"]
    with torch.device("meta"):
        models = [Flat(vocab, width), Flat(vocab, width, params["hidden"]), KernelEcho(vocab, params["dim"])]
    assert list(map(count_parameters, models)) == [33_570_816, 16_794_112, 423_104]


def one_hot_logits(model, tokens):
    """The flat models as the report words them: products with one-hot vectors."""
    hot = F.one_hot(tokens, model.vocab).double() * (tokens != PAD)[..., None]
    x = (hot.flatten(1) @ model.hidden.weight + model.hidden.bias).relu() if model.hidden else hot.sum(1)
    return torch.stack([x @ head.weight + head.bias for head in model.heads], 1)


@pytest.mark.parametrize("hidden", [None, 7])
def test_training_the_compact_model_equals_training_the_whole(hidden):
    tokens = running_windows([torch.randint(4, 30, (200,), generator=seeded()).tolist()], 24, 2, 4, seeded())
    whole, fast = (seeded() and Flat(40, 4, hidden).double() for _ in range(2))
    Compact(whole, tokens).write_back(whole)  # the start at which the tokens that share a column are equal
    batches = [torch.randperm(24)[:6] for _ in range(30)]
    adam, losses = torch.optim.Adam(whole.parameters(), 0.01), []
    for rows in batches:
        loss = F.cross_entropy(one_hot_logits(whole, tokens[rows]).mT, tokens[rows], ignore_index=PAD)
        adam.zero_grad()
        loss.backward()
        adam.step()
        losses.append(loss.item())

    compact = Compact(fast, tokens)
    outcome = train(compact, compact.loss, batches.__getitem__, steps=30, optimiser=Optimiser("adam", 0.01))
    compact.write_back(fast)
    assert count_parameters(compact) < count_parameters(whole) / 2
    assert outcome.losses == pytest.approx(losses, rel=1e-6)
    torch.testing.assert_close(fast.state_dict(), whole.state_dict(), rtol=0, atol=1e-9)
    unseen = torch.randint(40, (9, 4))
    torch.testing.assert_close(fast(unseen), one_hot_logits(whole, unseen))


@pytest.mark.parametrize("hidden", [None, 100])
def test_a_baselines_output_columns_start_as_a_linear_layers(hidden):
    tokens = running_windows([list(range(4, 60))], 500, 4, 4, seeded())
    for head in Compact(Flat(100, 4, hidden), tokens).part.heads:
        assert head.weight[:, 1:].std().item() == pytest.approx(torch.nn.Linear(100, 100).weight.std().item(), rel=0.05)
        assert not head.weight[:, 0].any()


def test_published_echo_finds_compose_dead_and_removing_it_changes_nothing(tmp_path):
    tiny = {"vocab": 300, "train_size": 100, "valid_size": 40, "test_size": 40, "dim": 32, "hidden": 16}
    tiny |= {"batch": 50, "rate": 0.02, "epochs": 30}
    metrics, notes = run_probe("S1-WMT-ECHO-C01", tmp_path / "with", **tiny)
    without, _ = run_probe("S1-WMT-ECHO-C01", tmp_path / "without", compose=False, **tiny)
    tree, bare = metrics.pop(echo.TREE), without.pop(echo.TREE)
    assert tree.pop("dead_parameters") == tree.pop("parameters") - bare.pop("parameters") == 3 * 32 * 32 + 2 * 32
    assert bare.pop("dead_parameters") == 0 and tree == bare and metrics == without
    assert any("never got a gradient: compose.0.weight" in note for note in notes)
    assert tree["test"] == metrics["seen_in_training"] and 0.5 < tree["test"]["token"] < 1
    assert tree["ood"]["token"] == 1 > 0.5 > metrics["seq_mlp"]["ood"]["token"]


def test_a_sentence_window_stays_inside_its_sentence():
    sentences = [list(range(100 * n, 100 * n + n)) for n in range(1, 30)]
    windows = [[token for token in row if token] for row in sentence_windows(sentences, 3, 8, seeded()).tolist()]
    assert {len(window) for window in windows} == set(range(3, 9))
    for window, sentence in zip(windows, sentences[2:], strict=True):
        assert window == sentence[sentence.index(window[0]) :][: len(window)]


def test_a_list_of_single_words_is_refused(capsys):
    with pytest.raises(SystemExit, match="2"):
        sentence_windows([[5], [6], [7, 8, 9]], 3, 8, seeded())
    assert "Only 1 of 3 sentences" in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["mask", "drop", "swap"])
def test_each_damage_is_where_it_is_scored(kind):
    tokens, places = running_windows(COUNTING, 200, 4, 8, seeded()), set()
    for shown, answer, scored, window in zip(
        *(x.tolist() for x in (*ask(kind, tokens, seeded(1)), tokens)), strict=True
    ):
        at = scored.index(True)
        before, after = window[:at], window[at + 1 :]
        expected = {
            "mask": [*before, MASK, *after],
            "drop": [*before, *after, PAD],
            "swap": [*before, *after[:1], window[at], *after[1:]],
        }
        assert shown == expected[kind] and answer == window
        assert sum(scored) == 1 + (kind == "swap") and window[at + (kind == "swap")] != PAD
        places.add(at)
    assert places == set(range(7 if kind == "swap" else 8))


def test_each_address_asks_for_its_subheap():
    tokens = running_windows(COUNTING, 500, 16, 16, seeded())

    def spans(kind):
        shown, answer, scored = ask(kind, tokens, seeded(1))
        assert shown.equal(tokens) and answer.equal(tokens * scored)
        return {(row.index(True), sum(row)) for row in scored.tolist()}

    assert spans("left") == {(0, 8)} and spans("right") == {(8, 8)}
    assert spans("path") == {(first, size) for size in (2, 4) for first in range(0, 16, size)}
    assert spans("window") == {(first, size) for size in range(3, 7) for first in range(17 - size)}


@pytest.mark.parametrize(("kind", "least"), [("right", 5), ("path", 5), ("window", 6), ("swap", 2), ("drop", 2)])
def test_a_window_too_short_for_its_question_is_refused(kind, least, capsys):
    shown, answer, scored = ask(kind, running_windows(COUNTING, 200, least, 8, seeded()), seeded())
    assert all(part.any(1).all() for part in (shown, answer, scored))
    with pytest.raises(SystemExit, match="2"):
        ask(kind, running_windows(COUNTING, 200, least - 1, 8, seeded()), seeded())
    assert f"windows of {least} tokens or more, and one has {least - 1}" in capsys.readouterr().err


def test_an_unknown_task_lists_the_known_ones(capsys):
    with pytest.raises(SystemExit, match="2"):
        ask("reverse", torch.ones(1, 4), seeded())
    assert "echo, mask, drop, swap" in capsys.readouterr().err


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.integers(0, 15), st.integers(0, 15), st.sampled_from([partial(TreeEcho, 50, 8), partial(Recurrent, 50, 8, 8)])
)
def test_the_tree_and_the_gru_read_the_addressed_node_and_nothing_else(a, b, build):
    asked = ((torch.arange(16) >= min(a, b)) & (torch.arange(16) <= max(a, b)))[None]
    span = next(span for span in (2, 4, 8, 16) if a // span == b // span)
    first = a // span * span
    assert [value.item() for value in addressed(asked)] == [first, span]

    seeded()
    model = build().double()
    model.features(torch.arange(10, 26)[None], asked)[asked].square().sum().backward()
    assert model.embed.weight.grad[10:26].any(1).nonzero().flatten().tolist() == list(range(first, first + span))


def test_all_that_the_tree_reads_passes_through_the_root():
    seeded()
    tree, tokens = TreeEcho(50, 8), torch.randint(4, 50, (2, 8))
    asked = torch.ones_like(tokens, dtype=torch.bool)
    before = tree(tokens, asked)
    tree.compose.register_forward_hook(lambda _, __, nodes: nodes.flip(0) if nodes.shape[1] == 1 else nodes)
    torch.testing.assert_close(tree(tokens, asked), before.flip(0))
    assert not before.allclose(before.flip(0))


def test_the_pointer_gives_a_distribution_and_copies_only_from_its_input():
    seeded()
    pointer, tokens = Pointer(20, 8, 4, width=4), torch.tensor([[5, 9, 5, PAD]])
    torch.testing.assert_close(pointer(tokens, tokens != PAD).exp().sum(2), torch.ones(1, 4))
    pointer.gate.bias.data.fill_(50)
    torch.testing.assert_close(pointer(tokens, tokens != PAD).exp()[..., [5, 9]].sum(2), torch.ones(1, 4))


def test_matched_finds_the_model_of_the_nearest_size():
    build = partial(Transformer, 30, 8, width=4)
    size = count_parameters(build(11))
    assert [count_parameters(matched(build, size + more, 0)) for more in (-1, 0, 1)] == [size] * 3


def test_copying_a_damaged_window_scores_nothing():
    class Copy(torch.nn.Module):
        def forward(self, tokens, asked):
            return F.one_hot(tokens, 1000)

    tokens = running_windows(COUNTING, 50, 4, 8, seeded())
    tests: dict[str, Questions] = {kind: ask(kind, tokens, seeded()) for kind in ("echo", "mask", "drop", "swap")}
    scores = echo_tree.score(Copy(), tests)
    assert scores["accuracy"] == {"echo": 1, "mask": 0, "drop": 0, "swap": 0} and scores["exact"] == 0.25


def test_a_test_window_that_training_shows_is_left_out_whatever_its_task_and_padding():
    tests = {"short": torch.tensor([[5, 6, PAD, PAD], [5, 6, 7, PAD], [6, 5, PAD, PAD]])}
    training = [torch.tensor([[9, 9]]), torch.tensor([[5, 6]])]
    assert unseen_windows(tests, training)["short"].tolist() == [[5, 6, 7, PAD], [6, 5, PAD, PAD]]
    with pytest.raises(SystemExit, match="2"):
        unseen_windows(tests, tests.values())


def test_all_four_models_learn_a_small_echo_and_a_seed_repeats(tmp_path):
    tiny = {"vocab": 40, "dim": 24, "train_size": 200, "test_size": 40, "test_windows": 100, "batch": 16}
    tiny |= {"tasks": {"short": ["echo", 2, 4], "right": ["right", 6, 8]}}
    tiny |= {f"{name}_rate": 0.02 for name in ("tree", "gru", "transformer", "pointer")}
    metrics, notes = run_probe("S1-WMT-ECHO-C04", tmp_path, steps=100, **tiny)
    for name in ("tree", "gru", "transformer", "pointer"):
        assert min(metrics[name]["accuracy"].values()) > 0.8 > 0.3 > metrics["guess"]
    assert metrics["size_ratio"] < 1.05
    assert "synthetic data" in (tmp_path / "findings.json").read_text() and "never got a gradient" not in str(notes)
    first, second = (run_probe("S1-WMT-ECHO-C04", tmp_path / name, steps=3, **tiny) for name in "ab")
    assert first == second
