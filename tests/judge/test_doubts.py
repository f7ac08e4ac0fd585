"""Divergence, times and unused seeds."""

import math

import pytest

from ara_cli.judge.verdict import judge
from tests.judge.helpers import rules_for, run, trial

ARMS = ["a", "b"]
FASTER = "a.seconds < b.seconds"


@pytest.mark.parametrize("over", ["each", "mean"])
@pytest.mark.parametrize("bad", [math.nan, math.inf, None, "NaN"])
def test_a_finite_retry_does_not_undo_a_divergence(over, bad):
    rules = rules_for("x > 0.5", over, gates={"other": "loss > 0"})
    first, retry = run([0.9, bad, 0.91]), run([0.92], "2", 1)
    assert (judge(rules, first).verdict.status, judge(rules, first).diverged) == ("invalid", ["g"])
    judgement = judge(rules, first + retry)
    assert [gate.outcome for gate in judgement.verdict.gates] == ["undecided", "pass"]
    assert (judgement.verdict.status, judgement.diverged, judgement.missing) == ("inconclusive", ["g"], [])
    assert judgement.verdict.gates[0].advice.kind == "diverged" and not judgement.more_seeds_may_decide


def test_a_divergence_saves_no_claim_from_refutation():
    assert judge(rules_for("x > 0.5"), run([math.nan]) + run([0.1, 0.2, 0.3], "2")).verdict.status == "refuted"


def test_a_divergence_shows_before_the_other_arm_has_run():
    assert judge(rules_for("a.x > b.x", seeds=1, arms=ARMS), [trial(0, {"x": math.nan}, "b")]).diverged == ["g"]


def test_a_nan_that_no_gate_reads_or_on_another_seed_is_no_divergence():
    trials = [trial(0, {"x": 1, "loss": math.nan}), trial(7, {"x": math.nan})]
    assert judge(rules_for("x > 0", seeds=1), trials).verdict.status == "supported"


def test_a_failed_validity_check_is_a_typed_fault_that_stays_in_sight():
    trials = [trial(0, {"x": 1, "ok": False}), trial(0, {"x": 1, "ok": True}, record="2")]
    judgement = judge(rules_for("x > 0", seeds=1, validity={"v": "ok"}), trials)
    assert (judgement.verdict.status, judgement.verdict.faults) == ("supported", [])
    assert judgement.samples[0][0].faults == [("v", "check failed", 'validity check "v" failed on seed 0.')]


def timing(record, seed=0, arms=ARMS, acc=0.9, **fields):
    seconds = {"a": 1.0, "b": 2.0}
    return [trial(seed, {"seconds": seconds[arm], "acc": acc}, arm, record, **fields) for arm in arms]


@pytest.mark.parametrize("rules", [rules_for(FASTER, seeds=1, arms=ARMS), rules_for("a.acc >= b.acc", seeds=1, arms=ARMS, repeats=True)])  # fmt: skip
def test_times_are_compared_only_within_one_run(rules):
    apart = timing("1", arms="a") + timing("2", arms="b")
    assert judge(rules, apart[:1]).missing == judge(rules, apart).missing == [(0, "a"), (0, "b")]
    (sample,) = judge(rules, apart + timing("3")).valid
    assert [one.record for one in sample.trials] == ["3", "3"]


def test_other_numbers_and_recorded_times_pair_across_records():
    apart = timing("1", arms="a", recorded=True) + timing("2", arms="b", recorded=True)
    assert judge(rules_for(FASTER, seeds=1, arms=ARMS), apart).verdict.status == "supported"
    apart = timing("1", arms="a", slowed=True) + timing("2", arms="b", hardware="other")
    assert judge(rules_for("a.acc >= b.acc", seeds=1, arms=ARMS), apart).verdict.status == "supported"


def test_slowed_trials_and_older_hardware_are_left_out():
    rules = rules_for(FASTER, seeds=2, arms=ARMS)
    old = timing("1", 0, hardware="old") + timing("1", 1, hardware="old")
    new = timing("2", 0, hardware="new", slowed=True) + timing("2", 1, hardware="new")
    judgement = judge(rules, old + new)
    assert (judgement.verdict.status, judgement.missing) == ("invalid", [(0, "a"), (0, "b")])
    assert "no times that count" in judgement.verdict.faults[0]
    judgement = judge(rules, old + new + timing("3", 0, hardware="new"))
    assert judgement.verdict.status == "supported"
    assert [sample.trials[0].record for sample in judgement.valid] == ["3", "2"]


@pytest.mark.parametrize("acc", [0.1, math.nan])
def test_a_trial_that_is_left_out_for_its_times_still_counts_against_other_gates(acc):
    rules = rules_for(FASTER, seeds=1, arms=ARMS, gates={"learns": "a.acc > 0.5"})
    verdict = judge(rules, timing("1", acc=acc, hardware="old") + timing("2", hardware="new")).verdict
    assert (verdict.status, [gate.outcome for gate in verdict.gates]) == ("inconclusive", ["pass", "undecided"])


def test_looks_on_other_hardware_have_been_taken():
    trials = [
        trial(seed, {"seconds": seconds + seed}, record=record, hardware=record)
        for record, seconds in (("old", 4.0), ("new", 4.1))
        for seed in range(3)
    ]
    assert judge(rules_for("seconds < 5", "mean", repeats=True), trials).verdict.gates[0].level == 0.975


@pytest.mark.parametrize(
    "noise",
    [
        lambda seed: {"date": 20260101 + seed},
        lambda seed: {"meta": {"run": {"createdAt": seed}}},
        lambda seed: {"log_history": [{"loss": 0.5, "eval_runtime": seed}]},
        lambda seed: {"epochs": [[{"timing": {"load": seed}}]]},
        lambda seed: {"runs": [{"seed": seed, "host": f"node{seed}"}]},
        lambda seed: {"epoch_seconds": [seed, 2]},
        lambda seed: {"when": 1.8e9 + seed + 0.25},
    ],
)
def test_times_and_dates_hide_no_unused_seed(noise):
    assert judge(rules_for("x > 0"), [trial(seed, {"x": 0.95} | noise(seed)) for seed in range(3)]).seed_unused


@pytest.mark.parametrize(
    "fields",
    [
        lambda seed: {"metrics": {"x": 1, "log": [{"loss": seed, "time": 1}]}},
        lambda seed: {"metrics": {"x": 1, "parameters": 1_800_000_000 + seed}},
        lambda seed: {"metrics": {"x": 1}, "series": {"x": [seed, 1]}},
    ],
)
def test_any_other_number_shows_that_the_seed_was_used(fields):
    assert not judge(rules_for("x > 0"), [trial(seed, **fields(seed)) for seed in range(3)]).seed_unused
