import random
from dataclasses import replace

import pytest
from scipy import stats

from ara_cli.judge import samples
from ara_cli.judge.verdict import judge
from benchmarks import statistics_table
from tests.judge.helpers import rules_for, run, trial

UNDECIDED = [1.0, -0.5, 0.7]
CLEAR = [1.0, 1.1, 0.9]


def level(trials, **keys):
    return judge(rules_for("x > 0", "mean", **keys), trials).verdict.gates[0].level


def test_each_further_look_at_an_undecided_gate_halves_the_allowance():
    values = UNDECIDED * 4
    trials = run(values[:3], "1") + run(values[3:6], "2", 3) + run(values[6:], "3", 6)
    assert level(trials[:3]) == 0.95
    assert level(trials[:6], seeds=6, steps=[3, 6]) == 0.975
    gate = judge(rules_for("x > 0", "mean", 12, steps=[3, 6, 12]), trials).verdict.gates[0]
    assert (gate.level, gate.looks) == (0.9875, 3)
    assert gate.interval == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval(0.9875))


def test_a_rerun_is_a_look_only_if_it_changes_the_numbers():
    assert level(run(UNDECIDED, "1") + run(UNDECIDED, "2") + run(UNDECIDED, "3")) == 0.95
    assert level(run(UNDECIDED, "1") + run([0.9, -0.5, 0.7], "2")) == 0.975


def test_replicating_a_decided_gate_is_free():
    assert level(run(CLEAR, "1") + run([1.1, 1.0, 0.95], "2") + run([1.2, 1.0, 0.9], "3")) == 0.95


def test_finishing_an_interrupted_run_is_no_further_look():
    assert level(run(UNDECIDED[:2], "1") + run(UNDECIDED[2:], "2", 2)) == 0.95
    trials = run(UNDECIDED, "1") + run([0.1], "2", 3) + run([0.2, 0.3], "3", 4)
    assert level(trials, seeds=6, steps=[3, 6]) == 0.975


def test_each_gate_has_its_own_looks():
    rules = rules_for("x > 0", "mean", gates={"clear": {"check": "x > -50", "over": "mean"}})
    gates = judge(rules, run(UNDECIDED, "1") + run([0.9, -0.5, 0.7], "2")).verdict.gates
    assert [gate.level for gate in gates] == [0.975, 0.95]


def test_with_no_registered_seeds_every_record_after_the_first_seed_is_a_look():
    trials = [run([value], str(seed), seed)[0] for seed, value in enumerate([*UNDECIDED, 0.2])]
    assert level(trials, seeds=0) == 0.9875


def test_a_look_sees_the_trial_that_an_arm_lent_at_the_time():
    def arm(name, values, record):
        return [trial(seed, {"x": value}, name, record) for seed, value in enumerate(values)]

    trials = arm("a", UNDECIDED, "1") + arm("b", [0, 0, 0], "1") + arm("a", CLEAR, "2") + arm("b", [0, 0.1, 0], "3")
    judgement = judge(rules_for("a.x - b.x > 0", "mean", arms=["a", "b"]), trials)
    assert judgement.verdict.gates[0].looks == 3
    assert [[one.record for one in sample.trials] for sample in judgement.samples[0]] == [["1", "1"], ["2", "3"]]


def test_a_long_history_reads_each_sample_once(monkeypatch):
    rng, read = random.Random(0), []
    original = samples.sample
    monkeypatch.setattr(samples, "sample", lambda *args: read.append(1) or original(*args))
    trials = [one for number in range(500) for one in run([rng.gauss(0, 1) for _ in range(3)], f"{number:03}")]
    gate = judge(rules_for("x > 0", "mean"), trials).verdict.gates[0]
    assert len(read) == len(trials)
    assert gate.outcome == "undecided" and 0.999 < gate.level < 1


def test_the_advised_number_of_seeds_would_decide():
    values = [1.0, -0.2, 0.7]
    judgement = judge(rules_for("x > 0", "mean"), run(values))
    advice = judgement.verdict.gates[0].advice
    assert judgement.more_seeds_may_decide and (advice.kind, advice.items) == ("more", None)

    def decides(seeds):
        return stats.t.isf(0.025 / 2**3, seeds - 1) * stats.tstd(values) / seeds**0.5 < 0.5

    assert 12 < advice.seeds <= 24 and decides(advice.seeds) and not decides(advice.seeds - 1)


def test_an_effect_on_the_threshold_is_too_close_to_decide():
    assert judge(rules_for("x > 0", "mean"), run([-1, 0.001, 1])).verdict.gates[0].advice.kind == "too close"


def test_more_seeds_decide_no_plain_gate_and_save_no_refuted_claim():
    assert not judge(rules_for("x > 0"), run(UNDECIDED)).more_seeds_may_decide
    assert not judge(rules_for("x > 0", "mean"), run(CLEAR)).more_seeds_may_decide
    assert not judge(rules_for("x > 0", "mean", gates={"big": "x > 5"}), run(UNDECIDED)).more_seeds_may_decide


def test_every_row_of_the_simulation_runs_and_a_large_effect_is_cheap():
    for row in statistics_table.NO_MARGIN:
        assert statistics_table.simulate(replace(row, runs=row.runs[:2]), 5)[0] <= 0.4
    supported, seeds = statistics_table.simulate(statistics_table.TWO_DEVIATIONS, 200)
    assert supported == 1 and seeds < 5.5
