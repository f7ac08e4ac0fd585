"""A saved arm: its file, its translations and its route."""

import json
import random

import pytest
import torch

import treeheap
from tests.models import reference
from tests.models.stone_helpers import tiny_trial
from treeheap.nn.translator import Translator
from treeheap.route import Route
from treeheap.stone.arm import save_arm
from treeheap.stone.experiment import open_experiment
from treeheap.stone.measurement import checksum, measure

TEXT = "Tom sees the cat."


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The folder of a trial, its experiment and its native arm."""
    folder = tmp_path_factory.mktemp("trained")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARA_OUT", str(folder))
        with open_experiment(tiny_trial(folder)) as experiment:
            arm = experiment.train("native")
            measure(experiment, arm)
            measure(experiment, experiment.retrain(arm, "leaf", mode="leaf"))
    return folder, experiment, arm


def test_the_page_gets_three_generated_samples_of_the_first_arm(trained):
    folder, experiment, _ = trained
    model = treeheap.load(folder / "model-native.pt")
    findings = json.loads((folder / "findings.json").read_text())
    assert findings["labels"] == ["synthetic data"]
    assert findings["samples"] == [
        f"native: {source} → {model.translate(source)} (reference: {target})"
        for source, target in experiment.test.text[:3]
    ]


def test_a_damaged_file_is_refused_or_gives_the_same_model(trained, tmp_path):
    folder, _, arm = trained
    whole, path = (folder / "model-native.pt").read_bytes(), tmp_path / "model.pt"
    places = random.Random(0).sample(range(len(whole)), 30)
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    refused = 0
    for content in [b"", b"text", whole[:-100], *flipped]:
        path.write_bytes(content)
        try:
            assert checksum(treeheap.load(path).module) == checksum(arm.model)  # the bit was in the archive's padding
        except treeheap.TreeHeapError as error:
            refused += "damaged" in str(error)
    assert refused >= 30


def test_a_subclass_is_not_loaded_as_the_plain_model(trained, tmp_path):
    class Changed(Translator):
        pass

    _, experiment, arm = trained
    save_arm(tmp_path / "model.pt", arm._replace(model=Changed(**arm.model.arguments)), experiment.pairs.tokenizer)
    with pytest.raises(treeheap.TreeHeapError, match="Changed, which is not one of"):
        treeheap.load(tmp_path / "model.pt")


@pytest.mark.parametrize(("text", "message"), [(" \n", "empty"), (TEXT * 9, "this model takes 16")])
def test_a_text_that_does_not_fit_is_refused(trained, text, message):
    with pytest.raises(treeheap.TreeHeapError, match=message):
        treeheap.load(trained[0] / "model-native.pt").translate(text)


@pytest.mark.parametrize("arm", ["native", "leaf"])
def test_the_route_is_the_mass_that_the_reference_reads(trained, arm):
    model = treeheap.load(trained[0] / f"model-{arm}.pt")
    route = model.route(TEXT)
    assert "".join(route.source).strip() == TEXT
    assert "".join(route.output).strip() == model.translate(TEXT)
    assert [sum(mass.values()) for mass in route.mass] == pytest.approx([1] * len(route.output))
    (tokens,) = model.tokenizer.encode([TEXT])
    source = torch.tensor([tokens + [0] * (16 - len(tokens))])
    levels = reference.encode(model.module, source, torch.tensor([len(tokens)]))
    _, stopped = reference.read(model.module.decoder.reader, levels, torch.zeros(1, 16), model.mode)
    first_token = [route.mass[0].get(node, 0) for node in range(15)]
    assert first_token == pytest.approx(torch.cat(stopped, 1)[0].tolist(), abs=1e-5)


def test_the_drawing_lines_up_wide_characters_and_leaves_out_empty_nodes():
    route = Route(
        [" I", " see", " a", " cat", "."], [" 我", "看见", "!"], 8, [{0: 0.3, 3: 0.7}, {4: 1.0}, {0: 0.1, 5: 0.2}]
    )
    assert route.draw().splitlines()[:-1] == [
        "我 看见 !",
        "▓▓ ···· ░░  I see a cat.",
        "·· ···· ··  ├─ I see a cat",
        "██ ···· ··  │  ├─ I see",
        "·· ████ ··  │  └─ a cat",
        "·· ···· ··  └─ .",
        "·· ···· ▒▒     └─ .",
    ]
