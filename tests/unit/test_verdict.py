import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ara_cli.judge.dependencies import UnsupportedDependencies
from ara_cli.judge.goalposts import goalposts
from ara_cli.judge.times import is_time
from ara_cli.judge.verdict import Rules, judge
from ara_cli.schema.claim import Claim
from ara_cli.schema.trial import Trial

MEAN = {"check": "x >= 0.5", "over": "mean"}


def rules(gates, seeds, arms=(None,), repeats=False, statement="s", params=None, **keys):
    claim = Claim.model_validate({"id": "C", "statement": statement, "gates": gates, **keys})
    return Rules(claim, list(seeds), params or {}, arms, repeats)


def trial(seed, arm=None, ending="finished", **metrics):
    return Trial(seed=seed, arm=arm, ending=ending, metrics=metrics)


def verdict(gate, values, **keys):
    trials = [trial(seed, x=value, loss=seed) for seed, value in enumerate(values)]
    return judge(rules({"g": gate}, range(len(values)), **keys), trials).verdict


@pytest.mark.parametrize("count", [2, 3, 4, 5, 10, 31, 200, 1000])
def test_the_interval_agrees_with_scipy(count):
    values = stats.norm.rvs(0.3, 2, size=count, random_state=count).tolist()
    expected = stats.t.interval(0.95, count - 1, loc=sum(values) / count, scale=stats.sem(values))
    assert verdict(MEAN, values).gates[0].interval == pytest.approx(expected, rel=1e-9)


values = st.lists(st.integers(0, 100).map(lambda n: n / 100), min_size=1, max_size=8)


@given(values)
def test_a_plain_gate_needs_every_seed(xs):
    expected = "supported" if min(xs) >= 0.5 else "refuted" if max(xs) < 0.5 else "inconclusive"
    assert verdict("x >= 0.5", xs).status == expected


@given(
    values.filter(lambda xs: len(set(xs)) > 1 and set(xs) != {0, 1}),
    st.sampled_from(["x >= 0.5", "0.5 < x", "x <= 0.5", "0.5 > x"]),
)
def test_a_mean_gate_follows_the_t_test(xs, check):
    test = stats.ttest_1samp(xs, 0.5)
    right_side = (test.statistic > 0) == (check in ("x >= 0.5", "0.5 < x"))
    expected = "inconclusive" if test.pvalue > 0.05 else "supported" if right_side else "refuted"
    assert verdict({"check": check, "over": "mean"}, xs).status == expected


@given(values, st.sampled_from(["x >= 0.5", MEAN]), st.integers(1, 4), st.randoms(use_true_random=False))
def test_order_repeats_crashes_and_unregistered_seeds_change_nothing(xs, gate, times, random):
    trials = [trial(seed, x=x, loss=seed) for seed, x in enumerate(xs)] * times
    trials += [trial(0, ending="crashed"), trial(99, x=1, loss=0)]
    random.shuffle(trials)
    again, once = judge(rules({"g": gate}, range(len(xs))), trials).verdict, verdict(gate, xs)
    assert (again.status, again.gates[0].interval) == (once.status, once.gates[0].interval)


@given(values, st.sampled_from([{"ending": "crashed"}, {"x": float("nan")}, {"y": 1}, {"x": 1, "ok": False}]))
def test_one_seed_without_a_valid_trial_makes_it_invalid(xs, broken):
    trials = [trial(seed, x=x, ok=True) for seed, x in enumerate(xs)] + [trial(50, **{"ok": True} | broken)]
    result = judge(rules({"g": "x >= 0.5"}, [*range(len(xs)), 50], validity={"v": "ok"}), trials)
    assert (result.verdict.status, result.missing) == ("invalid", [(50, None)])
    assert result.verdict.gates[0].outcome == "undecided"


@given(values)
def test_running_until_it_passes_does_not_support(xs):
    trials = [trial(0, x=0.1), *(trial(0, x=x) for x in xs), trial(0, x=0.9)]
    assert judge(rules({"g": "x >= 0.5"}, [0]), trials).verdict.status == "inconclusive"


def test_one_failed_gate_refutes_and_no_gate_is_inconclusive():
    trials = [trial(0, x=0.4), trial(1, x=0.6)]
    assert judge(rules({"a": "x > 0.5", "b": "x > 0.7"}, [0, 1]), trials).verdict.status == "refuted"
    assert judge(rules({}, [0, 1]), trials).verdict.status == "inconclusive"


def test_a_mean_needs_seeds_that_did_something():
    found = judge(rules({"g": MEAN}, [0]), [trial(0, x=0.9)])
    assert (found.verdict.status, found.single_seed) == ("inconclusive", True)
    same = [trial(s, x=0.9, seed_=1, train_seconds=s, elapsedMs=s, config={"seed": s}) for s in range(3)]
    found = judge(rules({"g": MEAN}, range(3)), same)
    assert (found.verdict.status, found.seed_unused, found.more_seeds_may_decide) == ("inconclusive", True, False)


def test_repeats_of_a_timing_are_samples():
    timing = rules({"g": {"check": "p50_ms < 10", "over": "mean"}}, range(3), repeats=True)
    found = judge(timing, [trial(s, p50_ms=5 + s / 10, calls=100) for s in range(3)])
    assert (found.verdict.status, found.seed_unused) == ("supported", False)
    assert judge(timing, [trial(s, p50_ms=5) for s in range(3)]).verdict.status == "inconclusive"


def test_arms_pair_by_seed_and_only_the_missing_arm_is_launched():
    paired = rules({"g": {"check": "a.x - b.x > 0", "over": "mean"}}, range(3), arms=["a", "b"])
    trials = [trial(s, "a", x=10 * s + 1 + s / 100) for s in range(3)] + [trial(s, "b", x=10 * s) for s in (0, 2)]
    assert judge(paired, trials).missing == [(1, "b")]
    assert judge(paired, [*trials, trial(1, "b", x=10)]).verdict.status == "supported"


def test_goalposts_cover_what_decides_and_nothing_else():
    def posts(gate="x >= params.bar", seeds=(0, 1), params=None, **keys):
        made = rules({"g": gate}, seeds, params={"bar": 1, "lr": 1} | (params or {}), **keys)
        return goalposts(made.claim, made.params, made.seeds, made.repeats)

    assert posts() == posts("(x>=params.bar)", (1, 0), {"lr": 2}, title="T", scope={"in": ["a"]}, statement=" s\n")
    moved = [posts("x > params.bar"), posts(seeds=[0]), posts(params={"bar": 2}), posts(statement="t")]
    moved += [posts(validity={"v": "ok"}), posts({"check": "x >= params.bar", "over": "mean"})]
    assert len({posts(), *moved}) == 7


def test_a_claim_rests_on_what_its_supported_dependencies_rest_on():
    graph = {f"C{n}": [f"C{n + 1}", "OK"] for n in range(5000)} | {"C5000": ["FAR"], "OK": [], "FAR": []}
    resting = UnsupportedDependencies(graph.get, lambda claim: "open" if claim in ("C5000", "FAR") else "supported")
    assert [resting.of(claim) for claim in ("C0", "C5000", "OK")] == [["C5000"], ["FAR"], []]


def test_times_are_told_by_name():
    times = [
        "train_seconds",
        "time",
        "p50_ms",
        "elapsedMs",
        "it/s",
        "ms_per_step",
        "eval_runtime",
        "timing.load",
        "latency_ms.p50",
        "date",
        "meta.run_date",
        "created_at",
        "time_to_accuracy",
        "latency_ms.error",
    ]
    others = ["ms_ssim", "s1_acc", "us_accuracy", "time_series.acc", "section", "s", "loss", "date_understanding"]
    others += ["duration_loss", "arrival_time_error", "second_moment", "speedMae"]
    assert [name for name in times + others if is_time(tuple(name.split(".")))] == times
