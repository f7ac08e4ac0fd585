"""S3-STONE1-C05 through the real CLI, at a tiny size: its gates are able to fail."""

import pytest
import yaml

from tests.models.stone_helpers import tiny_claim

ID = "S3-STONE1-C05"


@pytest.fixture
def run(folder):
    """Run the claim on one seed. Gives the run and each gate's outcome."""

    def with_params(expect, **params):
        claim = tiny_claim(**params)
        claim["run"]["seeds"] = [100]
        del claim["run"]["stages"]  # the probe then pretrains by itself, which saves starting torch twice
        folder.ara("init")
        folder.write(f"claims/{ID}.yaml", yaml.safe_dump(claim).encode())
        result = folder.run("--device", "cpu", claim=ID, expect=expect)
        return result, {gate["name"]: gate["outcome"] for gate in result["gates"]}

    return with_params


def test_an_encoder_left_trainable_makes_the_run_invalid(run):
    result, gates = run(5, freeze_encoder=False)
    assert result["status"] == "invalid"
    assert gates["encoder_frozen"] == "fail"


def test_a_decoder_that_reads_only_the_root_fails_the_gates_on_depth(run, folder):
    result, gates = run(3, leaf_mode="root")
    assert gates == {
        "recursive_gain": "fail",
        "branch_gradient": "fail",
        "detail_shuffle_damage": "fail",
        "matches_root": "pass",
        "encoder_frozen": "pass",
    }
    metrics = result["trials"][0]["metrics"]
    assert metrics["leaf"]["detail_shuffle_damage"] == [0, 0, 0, 0]
    assert metrics["leaf"]["test_nll"] == metrics["root"]["test_nll"]  # the arms differ in nothing but the read mode
    assert {"pilot", "synthetic data"} <= set(result["qualifiers"])
    assert "model-leaf.pt" in folder.ara("show", ID).stdout


def test_a_descent_that_gets_no_time_to_learn_falls_behind_the_root(run):
    sizes = {"train_size": 2000, "batch_size": 32, "dim": 16, "hidden": 32, "rate": 0.015}
    _, gates = run(3, pretrain_steps=180, arm_steps=1, **sizes)
    assert (gates["branch_gradient"], gates["recursive_gain"], gates["matches_root"]) == ("pass", "fail", "fail")
