"""The STONE-1 claims around C05: their files, and their probes through the real CLI on a toy language."""

import random
import subprocess
import sys

import pytest
import torch
import yaml

import treeheap
from ara_cli import probe
from tests.conftest import ROOT, Repo
from tests.models.stone_helpers import random_model, random_pairs, tiny_trial
from treeheap.data.pairs import Split
from treeheap.nn.translator import Translator
from treeheap.probes import model_size
from treeheap.probes.anchor_gate import right_anchor_share
from treeheap.stone.evaluation import HeldOut
from treeheap.training import count_parameters

NAMES = ["C01", "C02", "C03", "C04", "C04-ROOT", "C05", "C06", "C07"]
WORDS = {"cat": "猫", "dog": "狗", "fish": "鱼", "bird": "鸟", "tree": "树", "moon": "月", "rain": "雨", "fire": "火"}
TOY = {
    "train_size": 576,
    "valid_size": 40,
    "test_size": 40,
    "vocab": 700,
    "leaves": 8,
    "dim": 16,
    "hidden": 32,
    "large_dim": 26,
    "large_hidden": 54,
    "batch_size": 24,
    "rate": 0.02,
    "pretrain_steps": 48,
    "arm_steps": 12,
    "precision": "float32",
}


def shipped(name):
    return yaml.safe_load((ROOT / f"claims/S3-STONE1-{name}.yaml").read_bytes())


def params_of(name, profile=None):
    claim = shipped(name)
    return claim["run"]["params"] | (claim["profiles"][profile]["params"] if profile else {})


def size(params, codec="learned", prefix=""):
    shape = params["vocab"], params[f"{prefix}dim"], params[f"{prefix}hidden"], params["leaves"] or 16
    return count_parameters(Translator(*shape, codec))


def outcomes(run):
    return {gate["name"]: gate["outcome"] for gate in run["gates"]}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The shipped claims at a toy size and on one seed, with a corpus that translates word by word."""
    scratch = tmp_path_factory.mktemp("stone")
    project, generator = Repo(scratch / "project", scratch), random.Random(0)
    project.env["OMP_NUM_THREADS"] = "1"
    project.ara("init")
    sentences = [generator.choices(list(WORDS), k=generator.randint(3, 7)) for _ in range(900)]
    project.write("toy.tsv", "".join(f"{' '.join(words)}\t{' '.join(map(WORDS.get, words))}\n" for words in sentences))
    project.write("claims/S3-STONE1.yaml", (ROOT / "claims/S3-STONE1.yaml").read_bytes())
    for name in NAMES:
        claim = shipped(name)
        params = {key: TOY.get(key, value) for key, value in claim["run"]["params"].items()}
        if name == "C04":
            params["pretrain_steps"] = 96  # its four passes
        claim["run"] |= {"params": params, "seeds": [100], "inputs": {"data": "toy.tsv"}}
        project.write(f"claims/{claim['id']}.yaml", yaml.safe_dump(claim).encode())
    project.commit()
    return project


@pytest.fixture(scope="module")
def runs(project):
    ids = [f"S3-STONE1-{name}" for name in NAMES]
    found = project.json("run", *ids, "--device", "cpu", expect=None)["runs"]
    return {run["claim"].removeprefix("S3-STONE1-"): run for run in found}


@pytest.fixture(scope="module")
def metrics(runs):
    return {name: run["trials"][0]["metrics"] for name, run in runs.items()}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("profile", [None, "wmt"])
def test_the_params_agree_with_c05_so_that_the_pretrained_model_is_shared(name, profile):
    ours, theirs = params_of(name, profile), params_of("C05", profile)
    differing = {key for key in ours if ours[key] != theirs.get(key)}
    expected = {
        "C03": {"large_dim", "large_hidden", "pretrain_steps", "generated_scale", "max_epochs"},
        "C04": {"pretrain_steps", "generated_scale"},
    }
    assert differing == expected.get(name, set())


@pytest.mark.parametrize("name", ["C04", "C04-ROOT", "C06", "C07"])
def test_the_later_stages_share_the_model_at_the_reported_scale_too(name):
    assert params_of(name, "paper").items() <= params_of("C05", "paper").items()


def test_the_shipped_sizes_meet_their_validity_checks():
    params, paper = params_of("C03"), params_of("C03", "paper")
    assert size(params, prefix="large_") / size(params) == pytest.approx(1.8, abs=0.1)
    assert size(params, "algebraic") >= 0.95 * size(params)
    assert size(params, "learned_gate") <= 1.01 * size(params)
    with torch.device("meta"):
        assert (size(paper), size(paper, prefix="large_")) == (27_620_482, 50_267_778)


@pytest.mark.parametrize(("bias", "share"), [(1.0, 1.0), (-1.0, 0.0), (None, 9 / 14)])
def test_the_anchor_share_counts_only_folds_of_two_children(bias, share):
    model, pairs = random_model("learned_gate"), random_pairs([10, 6], [3, 3])
    embedding, codec = model.encoder.embedding.weight.data, model.encoder.codec
    codec.predict = codec.update = None  # so a fold of equal children gives the same again
    pairs.source[0, :10], pairs.source[1, :6], embedding[5], embedding[6] = 5, 6, 1.0, -1.0
    codec.gate.weight.data.fill_(1.0 if bias is None else 0.0)
    codec.gate.bias.data.fill_(bias or 0.0)
    held_out = HeldOut(Split(pairs.source, pairs.target, []), torch.device("cpu"), 0)
    assert right_anchor_share(model, held_out) == pytest.approx(share)  # n tokens take n − 1 folds


@pytest.mark.parametrize("name", [name for name in NAMES if name != "C05"])
def test_every_check_holds_and_every_gate_and_reported_figure_has_its_metric(runs, metrics, name):
    claim, found = shipped(name), outcomes(runs[name])
    assert {check: found[check] for check in claim["validity"]} == dict.fromkeys(claim["validity"], "pass")
    assert runs[name]["status"] in ("supported", "refuted", "inconclusive")
    for key in claim["reported"].get("metrics", {}):
        arm, metric = key.split(".")
        assert metric in metrics[name][arm]


def test_all_claims_start_from_one_pretrained_model(project, metrics):
    arms = {"C01": "always_left", "C02": "learned", "C03": "small", "C07": "native"}
    assert {metrics[name][arm]["test_nll"] for name, arm in arms.items()} == {metrics["C05"]["pretrained"]["test_nll"]}
    assert metrics["C06"]["floor"]["encoder_sha256"] == metrics["C05"]["pretrained"]["encoder_sha256"]
    assert len(list(project.root.glob(".ara/stages/**/recipe.json"))) == 2  # C04's, and that of all the others


def test_the_retrained_decoders_are_the_arms_of_c05(metrics):
    assert metrics["C04-ROOT"]["tree"]["test_nll"] == metrics["C05"]["root"]["test_nll"]
    assert metrics["C06"]["leaf"]["test_nll"] == metrics["C05"]["leaf"]["test_nll"]
    assert metrics["C06"]["native"]["test_nll"] == metrics["C05"]["control"]["test_nll"]
    assert metrics["C05"]["control"]["initial_valid_nll"] == metrics["C05"]["pretrained"]["valid_nll"]


def test_the_arms_of_a_comparison_are_different_models_on_the_stated_budget(metrics):
    for name, count in {"C01": 3, "C02": 3, "C03": 2, "C06": 3, "C07": 4}.items():
        arms = [arm for arm in metrics[name].values() if isinstance(arm, dict) and "test_nll" in arm]
        assert len({arm["test_nll"] for arm in arms}) == count
        assert {arm["updates"] for arm in arms} == {"C03": {48, 24}, "C06": {12}}.get(name, {48})


def test_the_checkpoints_are_the_quarters_of_the_training(metrics):
    checkpoints, small = metrics["C04"]["checkpoints"], metrics["C03"]["small"]
    assert checkpoints["updates"] == [24, 48, 72, 96]
    assert (small["epochs"], metrics["C03"]["large"]["epochs"], metrics["C04"]["native"]["epochs"]) == (2, 1, 4)
    assert checkpoints["valid_nll"][:2] == pytest.approx([small["halfway_valid_nll"], small["valid_nll"]], rel=1e-6)
    assert metrics["C04"]["untrained"]["non_root_mass"] == pytest.approx(0.5, abs=0.15)


def test_root_only_damage_is_the_root_readers_nll_over_the_native_one(metrics):
    learned, native = metrics["C02"]["learned"], metrics["C04"]["native"]
    assert learned["root_only_damage"] == metrics["C04-ROOT"]["pretrained"]["test_nll"] - learned["test_nll"]
    assert native["non_root_mass"] == pytest.approx(1 - native["route_mass"][0], abs=1e-5)


def test_each_read_mode_puts_its_mass_where_it_should(metrics):
    arms = metrics["C07"]
    assert (arms["root"]["route_mass"], arms["leaf"]["route_mass"]) == ([1, 0, 0], pytest.approx([0, 0, 1]))
    for floor in (arms["floor"], metrics["C06"]["floor"]):
        assert sum(floor["route_mass"]) == pytest.approx(1)
        assert [norm > 0 for norm in floor["level_gradient"]] == [True] * 3
        assert [abs(damage) > 1e-5 for damage in floor["detail_shuffle_damage"]] == [False, True, True]


def test_the_progress_table_has_every_stage_and_leaves_the_milestone_open(project, runs):
    table = {row["id"]: row["status"] for row in project.json("status", "S3-STONE1")["claims"]}
    assert table == {"S3-STONE1": "open"} | {run["claim"]: run["status"] for run in runs.values()}


def test_a_root_that_is_a_bag_of_words_fails_both_gates(project, runs):
    gates = outcomes(project.run("--device", "cpu", "--set", "codec=mean", claim="S3-STONE1-C04-ROOT", expect=None))
    assert (gates["mirror_damage"], gates["force_algebraic_damage"], gates["reads_source"]) == ("fail", "fail", "pass")


def test_an_untrained_reader_is_invalid_though_its_mass_is_below_the_root(project, runs):
    run = project.run("--device", "cpu", "--set", "pretrain_steps=0", claim="S3-STONE1-C04", expect=5)
    assert run["trials"][0]["metrics"]["native"]["non_root_mass"] > 0.10
    assert (outcomes(run)["learnt"], outcomes(run)["reads_source"]) == ("fail", "fail")


def test_too_few_updates_to_halve_are_refused(tmp_path, monkeypatch, capsys):
    trial = tiny_trial(tmp_path, pretrain_steps=1, large_dim=12, large_hidden=24)
    monkeypatch.setattr(probe, "trial", lambda: trial)
    with pytest.raises(SystemExit):
        model_size.main()
    assert "Raise pretrain_steps" in capsys.readouterr().err


def test_a_users_corpus_is_never_quoted(project, runs):
    published = "".join(path.read_text() for path in project.root.glob("evidence/**/*.*"))
    assert not any(chinese in published for chinese in WORDS.values())
    assert "猫" in next(project.root.glob(".ara/**/samples-leaf.txt")).read_text()


def treeheap_command(project, *args):
    command = [sys.executable, "-m", "treeheap", "translate", *args]
    return subprocess.run(command, cwd=project.root / "claims", env=project.env, capture_output=True, text=True)


def test_the_command_translates_as_the_trial_did_and_draws_the_route(project, runs, monkeypatch):
    monkeypatch.chdir(project.root)
    model = treeheap.load("S3-STONE1-C05")
    source, _, output = (line[11:] for line in model.path.with_name("samples-leaf.txt").read_text().splitlines()[:3])
    assert (model.arm, model.translate(source)) == ("leaf", output)
    done = treeheap_command(project, "s3-stone1-c05", source, "--route")
    assert done.stdout == f"{output}\n\n{model.route(source).draw()}\n"
    assert treeheap.load("S3-STONE1-C05", arm="root", seed=100).mode == "root"


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["S3-STONE1-C05", "cat", "--arm", "deep"], "Use one of: leaf, root, control, pretrained."),
        (["S3-STONE1-C05", "cat", "--seed", "7"], "Use one of: 100."),
        (["S3-STONE1", "cat"], "no translation model on this machine"),
        (["NOPE", "cat"], "no claim NOPE"),
    ],
)
def test_a_model_that_is_not_there_gets_a_message(project, runs, args, message):
    done = treeheap_command(project, *args)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr and "Traceback" not in done.stderr
