"""The STONE-1 model: its size, its codec, and its fast path against the reference."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.models import reference
from tests.models.stone_helpers import assert_matches_reference, assert_trains_as_reference, random_model, random_pairs
from treeheap.data.tokenizer import BOS, EOS
from treeheap.nn import loss
from treeheap.nn.codec import KINDS, Codec, exists
from treeheap.nn.layout import MODES
from treeheap.nn.translator import Translator
from treeheap.optimiser import Optimiser, Updater
from treeheap.training import count_parameters


@pytest.mark.parametrize(("dim", "hidden", "count"), [(192, 256, 27_620_482), (320, 512, 50_267_778)])
def test_published_parameter_counts(dim, hidden, count):
    assert count_parameters(Translator(32_001, dim, hidden, 64)) == count


@pytest.mark.parametrize("mirror", [None, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_unfold_inverts_fold_for_every_length(kind, mirror):
    codec = random_model(kind).encoder.codec
    lengths, leaves = torch.arange(1, 65), torch.randn(64, 64, 8)
    state, folded = codec.fold(leaves, lengths, mirror=mirror)
    assert folded[-1] is leaves
    for ours, theirs in zip(codec.unfold(state), folded, strict=True):
        present = exists(lengths, ours.shape[1], 64 // ours.shape[1])
        assert (ours - theirs)[present].abs().max() < 1e-4


@pytest.mark.parametrize("kind", ["algebraic", "learned"])
def test_a_new_codec_is_algebraic_and_passes_a_lone_node_up(kind):
    leaves = torch.randn(1, 4, 8)
    a, b, c, _ = leaves[0]
    state, _ = Codec(8, kind).fold(leaves, torch.tensor([3]))
    torch.testing.assert_close(state.root[0], 0.4 * (0.4 * a + 0.6 * b) + 0.6 * c)
    torch.testing.assert_close(state.details[0][0], torch.stack([b - a, 0 * c]))


@pytest.mark.parametrize("mirror", [None, 0, 1, 2])
def test_the_mean_codec_gives_the_mean_whatever_the_order(mirror):
    lengths, leaves = torch.arange(1, 9), torch.randn(8, 8, 4)
    means = torch.stack([row[:length].mean(0) for row, length in zip(leaves, lengths, strict=True)])
    torch.testing.assert_close(Codec(4, "mean").fold(leaves, lengths, mirror=mirror)[0].root, means)


@pytest.mark.parametrize("kind", ["learned", "learned_gate"])
@pytest.mark.parametrize("depth", [0, 1, 2])
def test_the_mirror_equals_folding_exchanged_subheaps(kind, depth):
    codec, leaves, lengths = random_model(kind).encoder.codec, torch.randn(5, 8, 8), torch.full((5,), 8)
    exchanged = leaves.unflatten(1, (-1, 2, 1 << depth)).flip(2).flatten(1, 3)
    mirrored = codec.fold(leaves, lengths, mirror=depth)[0].root
    torch.testing.assert_close(mirrored, codec.fold(exchanged, lengths)[0].root)
    assert not torch.allclose(mirrored, codec.fold(leaves, lengths)[0].root)


@pytest.mark.parametrize(
    ("kind", "trained"),
    [
        ("learned", {"predict", "update"}),
        ("frozen_random", set()),
        ("learned_gate", {"predict", "update", "gate"}),
        ("random_gate", {"predict", "update"}),
    ],
)
def test_which_parts_of_a_codec_are_trained(kind, trained):
    assert {name.split(".")[0] for name, tensor in Codec(8, kind).named_parameters() if tensor.requires_grad} == trained


def test_unknown_names_are_answered_with_the_valid_ones():
    with pytest.raises(ValueError, match="learned, algebraic"):
        Codec(8, "learnt")
    with pytest.raises(ValueError, match="native, root, leaf, floor"):
        random_model().loss(random_pairs([3], [3]).packed(torch.arange(1)), "deep")


@pytest.mark.parametrize("shape", ["packed", "fixed"])
@pytest.mark.parametrize("mode", MODES)
def test_the_fast_path_equals_the_reference(mode, shape):
    pairs = random_pairs(range(1, 17), [1 + 5 * row % 9 for row in range(16)])
    assert_matches_reference(random_model(), pairs, mode, shape)


@pytest.mark.parametrize("kind", KINDS)
def test_every_codec_equals_the_reference(kind):
    assert_matches_reference(random_model(kind), random_pairs([16, 11, 6, 1], [2, 5, 3, 5]), "native")


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(MODES), st.sampled_from([4, 16, 64]), st.data())
def test_any_lengths_equal_the_reference(mode, leaves, data):
    lengths = data.draw(st.lists(st.tuples(st.integers(1, leaves), st.integers(1, 4)), min_size=1, max_size=4))
    assert_matches_reference(random_model(leaves=leaves), random_pairs(*zip(*lengths, strict=True), leaves), mode)


@pytest.mark.parametrize("mode", MODES)
def test_whole_updates_equal_the_reference(mode):
    pairs = random_pairs([*range(1, 17)] * 2, [1 + 5 * row % 9 for row in range(32)])
    assert_trains_as_reference(random_model(), pairs, mode)


def test_a_frozen_encoder_and_a_chunked_loss_equal_the_reference(monkeypatch):
    monkeypatch.setattr(loss, "CHUNK", 200)
    model = random_model()
    model.encoder.requires_grad_(False)
    assert_matches_reference(model, random_pairs([16, 11, 6, 1], [2, 5, 3, 7]), "leaf")


def test_a_bfloat16_output_layer_stays_close(monkeypatch):
    monkeypatch.setattr(loss, "BLOCK", 16)
    monkeypatch.setattr(loss, "CHUNK", 500)
    pairs = random_pairs([16, 11, 6, 1], [2, 5, 3, 7])
    assert_matches_reference(random_model(), pairs, "native", dtype=torch.bfloat16, tolerance=3e-2)


@pytest.mark.parametrize("mode", MODES)
def test_the_stop_mass_is_a_distribution_of_the_right_form(mode):
    model, batch = random_model(), random_pairs([16, 11, 6, 1], [2, 5, 3, 7]).packed(torch.arange(4))
    _, mass = model.decoder.features(model.encoder.fold(batch.source, batch.lengths)[1], batch, mode)
    torch.testing.assert_close(mass.sum(1), torch.ones(17))
    least = {"root": [1, 0, 0, 0], "leaf": [0, 0, 0, 1], "floor": [0.02] * 4, "native": [1e-4] * 4}[mode]
    assert (mass >= torch.tensor(least) - 1e-6).all()


@pytest.mark.parametrize("mode", MODES)
def test_greedy_decoding_follows_the_reference_and_ends_by_itself(mode):
    model, pairs = random_model(), random_pairs(range(1, 17), [1] * 16)
    model.decoder.output.bias.data[EOS] += 1
    tree = model.decoder.reader.lay_out(model.encoder.fold(pairs.source, pairs.lengths)[1], pairs.lengths, 16, mode)
    written = torch.full((16, 1), BOS)
    for _ in range(6):
        scores = reference.logits(model, pairs.source, pairs.lengths, written, mode)
        written = torch.cat([written, scores[:, -1:].argmax(2)], 1)
    expected = [row[1 : row.index(EOS) if EOS in row else None] for row in written.tolist()]
    assert model.decoder.greedy(tree, BOS, EOS, 6) == expected
    assert len(set(map(len, expected))) > 1


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("mode", MODES)
def test_an_update_of_fixed_shape_reads_nothing_back_from_its_device(mode, dtype):
    """A CUDA graph needs that. A meta tensor has no values, so reading one raises."""
    model, pairs = random_model("learned_gate").to("meta"), random_pairs(range(1, 17), [3] * 16)
    vars(pairs).update({name: value.to("meta") for name, value in vars(pairs).items() if torch.is_tensor(value)})
    value = model.loss(pairs.fixed(torch.arange(8, device="meta")), mode, loss.Workspace(dtype))
    Updater(model, Optimiser("adamw", 0.1, clip=1.0)).update(value)
    assert (value.device.type, value.shape, value.dtype) == ("meta", (), torch.float32)
