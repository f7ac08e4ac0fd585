from pathlib import Path

import pytest
import yaml

from ara_cli.judge.feasibility import refusals, warnings
from ara_cli.judge.goalposts import goalposts, same_but_for_missing_names
from ara_cli.schema.claim import Claim
from tests.judge.helpers import claim_with

RUN = {"command": "train {seed}", "arms": {"a": {}, "b": {}}, "params": {"bar": 0.5, "name": "x"}}
ITEMS = RUN | {"items": "{out}/items.jsonl", "item_key": "id"}


@pytest.mark.parametrize(
    ("check", "over", "run", "words"),
    [
        ("acc > 0.5", "each", RUN, "as in a.acc"),
        ("aa.acc > 0.5", "each", RUN, "under an arm's name"),
        ("a.acc > params.baz", "each", RUN, "params.baz, which the claim does not have"),
        ("a.acc > params.name", "each", RUN, "needs a number"),
        ('a.acc > "0.9"', "each", RUN, "which is text"),
        ("(a.acc > 0) > 0.5", "each", RUN, "which is true or false"),
        ("a.acc + 1 and a.ok", "each", RUN, "needs true or false"),
        ("a.acc > 1 / 0", "each", RUN, "no finite value"),
        ("0.01 < a.acc - b.acc < -0.01", "mean", RUN, "no interval fits"),
        ("a.acc < b.acc", "std", RUN, "threshold above zero"),
        ("a.correct > b.correct", "items", RUN, "run.items"),
        ("a.correct > b.correct", "items", ITEMS | {"item_key": None}, "run.item_key"),
        ("mean(a.correct) > 0.5", "items", ITEMS, "about one item"),
        ('(a.grade == "C") > 0.5', "items", ITEMS, "compares text"),
    ],
)
def test_a_gate_that_can_never_be_judged_is_refused(check, over, run, words):
    claim = claim_with(check, over, run=run)
    (sentence,) = refusals(claim, claim.run)
    assert sentence.startswith('gate "g" ') and words in sentence


@pytest.mark.parametrize(
    ("check", "over"),
    [
        ("a.ok and a.sha == b.sha and max(a) > params.bar", "each"),
        ("(a.loss < b.loss) > 0.5", "mean"),
        ("-0.01 < a.acc - b.acc < 0.01", "mean"),
        ("a.acc < 0.01", "std"),
        ("abs(a.bias - a.target) < 0.1", "mean"),
        ("abs(a.acc - b.acc) < 0.01", "each"),
        ("max(a.f1, a.em) - b.f1 > 0", "items"),
    ],
)
def test_an_ordinary_gate_draws_no_comment(check, over):
    claim = claim_with(check, over, run=ITEMS)
    assert refusals(claim, claim.run) == warnings(claim) == []


def test_the_bundled_claims_can_be_judged():
    for path in Path(__file__).parents[2].glob("claims/*.yaml"):
        claim = Claim.model_validate(yaml.safe_load(path.read_bytes()))
        for profile in (None, *claim.profiles):
            assert refusals(claim, claim.run_for(profile)) == warnings(claim) == []


def test_abs_of_a_difference_is_warned_of_with_the_chained_form():
    (sentence,) = warnings(claim_with("abs(a.acc - b.acc) < 0.02", "mean", run=RUN))
    assert "-0.02 < a.acc - b.acc < 0.02" in sentence


def test_the_hash_of_the_goalposts_never_changes():
    """Records store it. If this fails, mend the code: a new hash would make every honest record fail to verify."""
    gates = {
        "logic": 'not a.ok or all([b.sha == "é", true != false]) and metrics["val/loss"][-1] ** 2 % 3 <= +1.0',
        "spread": {"check": "abs(log(sqrt(x))) * 2 / 3 + 1 >= median(y)", "over": "std"},
    }
    claim = claim_with("-0.01 < a.acc - b.acc < params.band", "mean", gates=gates, validity={"v": "len(x) > 1e3"})
    assert goalposts(claim, {"band": 0.01, "lr": 1}, [2, 0], False) == (
        "5067b56dee29788d01e136409e9888001f23824acfd0d6cec4b678957cb798e4"
    )


@pytest.mark.parametrize(
    ("old", "new", "free"),
    [
        ("acuracy > 0.9", "accuracy > 0.9", True),
        ("acuracy > loss", "accuracy>loss", True),
        ("acuracy > 0.9", "accuracy > 0.8", False),
        ("acuracy > 0.9", "accuracy >= 0.9", False),
        ("acuracy > loss", "accuracy > accuracy", False),
        ("loss > 0.9", "accuracy > 0.9", False),
    ],
)
def test_only_a_name_that_was_never_reported_is_mended_for_free(old, new, free):
    metrics = {"accuracy": 0.95, "loss": 0.1}
    assert same_but_for_missing_names(claim_with(old), claim_with(new), metrics) is free
    assert not same_but_for_missing_names(claim_with(old), claim_with(new, "mean"), metrics)
    assert not same_but_for_missing_names(claim_with(old), claim_with(new, gates={"more": "loss < 1"}), metrics)
    assert not same_but_for_missing_names(claim_with(old, "items"), claim_with(new, "items"), metrics)
