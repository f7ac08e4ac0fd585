import json
import math
import random
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ara_cli.errors import AraError
from ara_cli.judge.interval import tango_interval
from ara_cli.judge.verdict import judge
from ara_cli.metrics import items as reader
from ara_cli.metrics.items import read_items
from ara_cli.schema.items import Items
from tests.judge.helpers import items_of, rules_for, trial

ARMS = ["a", "b"]
BETTER = "a.x - b.x > 0"


def paired(ours, theirs, record="1"):
    """Trials from each arm's scores, by seed and then by item."""
    return [
        trial(seed, arm=arm, record=record, items=items_of(x=scores[seed]))
        for seed in range(len(ours))
        for arm, scores in zip(ARMS, (ours, theirs), strict=True)
    ]


def gate_on(ours, theirs, check=BETTER):
    return judge(rules_for(check, "items", len(ours), ARMS), paired(ours, theirs)).verdict.gates[0]


def scores(seeds, items=60):
    rng = np.random.default_rng(seeds)
    return rng.normal(0.3, 1, (seeds, items)) + rng.normal(0, 0.3, (seeds, 1)), rng.normal(0, 1, (seeds, items))


def errors(differences):
    """The standard errors that come from the items and from the seeds."""
    return stats.sem(differences.mean(0)), stats.sem(differences.mean(1))


def test_one_seed_is_a_paired_t_interval():
    ours, theirs = scores(1)
    gate = gate_on(ours, theirs)
    assert (gate.items, gate.method, gate.effect) == (60, "t", pytest.approx(np.mean(ours - theirs)))
    assert gate.interval == pytest.approx(stats.ttest_rel(ours[0], theirs[0]).confidence_interval())


@pytest.mark.parametrize("seeds", [3, 5])
def test_seeds_and_items_are_joined_by_satterthwaite(seeds):
    ours, theirs = scores(seeds)
    of_items, of_seeds = errors(ours - theirs)
    variance = of_items**2 + of_seeds**2
    freedom = variance**2 / (of_items**4 / 59 + of_seeds**4 / (seeds - 1))
    gate = gate_on(ours, theirs)
    assert gate.method == "satterthwaite"
    assert gate.interval == pytest.approx(stats.t.interval(0.95, freedom, np.mean(ours - theirs), variance**0.5))


def test_two_seeds_give_each_source_of_noise_its_own_t():
    ours, theirs = scores(2)
    of_items, of_seeds = errors(ours - theirs)
    half_width = math.hypot(stats.t.isf(0.025, 59) * of_items, stats.t.isf(0.025, 1) * of_seeds)
    gate = gate_on(ours, theirs)
    assert (gate.method, gate.interval[1] - gate.effect) == ("banerjee", pytest.approx(half_width))


def test_a_rerun_is_averaged_item_by_item_and_is_a_look():
    ours, _ = scores(2)
    trials = paired(ours[:1], ours[1:]) + paired(ours[1:] * 0.9, ours[:1], record="2")
    gate = judge(rules_for("-0.001 < a.x - b.x < 0.001", "items", 1, ARMS), trials).verdict.gates[0]
    differences = (ours[0] - ours[1] + 0.9 * ours[1] - ours[0]) / 2
    assert gate.interval == pytest.approx(stats.ttest_1samp(differences, 0).confidence_interval(0.975))


def test_seeds_that_change_nothing_leave_the_interval_of_the_items():
    ours, theirs = scores(1)
    judgement = judge(rules_for(BETTER, "items", 3, ARMS), paired([ours[0]] * 3, [theirs[0]] * 3))
    assert judgement.seed_unused
    assert judgement.verdict.gates[0].interval == pytest.approx(gate_on(ours, theirs).interval)


def test_seeds_that_change_only_the_items_are_used():
    assert not judge(rules_for(BETTER, "items", 3, ARMS), paired(*scores(3))).seed_unused


def test_a_small_lead_is_undecided_and_says_how_many_items_would_decide():
    ours, theirs = [1] * 132 + [1] * 12 + [0] * 56, [1] * 132 + [0] * 12 + [1] * 10 + [0] * 46
    gate = gate_on([ours], [theirs])
    assert (gate.outcome, gate.effect, gate.advice.seeds) == ("undecided", pytest.approx(0.01), None)
    assert gate.advice.items == 4300  # (1.96 * 0.332 / 0.01)² is 4,244
    assert gate_on([ours * 22], [theirs * 22]).outcome == "pass"


def test_one_loss_in_150_items_does_not_show_a_loss_under_two_percent():
    ours, theirs = [[0] + [1] * 149], [[1] * 150]
    assert stats.ttest_rel(ours[0], theirs[0]).confidence_interval().low > -0.02
    gate = gate_on(ours, theirs, "a.x - b.x > -0.02")
    assert (gate.outcome, gate.method) == ("undecided", "tango")
    # With no wins, the lower end of Tango's interval is Wilson's for the share of losses.
    level = 2 * stats.norm.cdf(stats.t.isf(0.025, 149)) - 1
    assert -gate.interval[0] == pytest.approx(stats.binomtest(1, 150).proportion_ci(level, "wilson").high)


@given(st.integers(0, 14), st.integers(1, 14))
def test_tangos_interval_leaves_out_zero_where_mcnemars_test_rejects_it(wins, losses):
    low, high = tango_interval((wins - losses) / 200, (wins + losses) / 200, 200, 0.05)
    assert (low < 0 < high) == (abs(wins - losses) / math.sqrt(wins + losses) < stats.t.isf(0.025, 199))


def test_arms_that_agree_on_every_item_show_no_noise():
    assert gate_on([[1, 0, 1]], [[1, 0, 1]], "a.x - b.x >= 0").advice.kind == "no spread"


@pytest.mark.parametrize(("seeds", "right"), [(1, 50), (1, 48), (3, 48), (3, 50)])
def test_a_rate_over_items_is_exact(seeds, right):
    trials = [trial(seed, items=items_of(x=[item < right for item in range(50)])) for seed in range(seeds)]
    gate = judge(rules_for("x > 0.9", "items", seeds), trials).verdict.gates[0]
    assert gate.interval == pytest.approx(stats.binomtest(right, 50).proportion_ci())
    assert gate.outcome == ("pass" if right == 50 else "undecided")


@pytest.mark.parametrize(
    ("check", "effect"),
    [("max(a.x, b.x, 2.5) > 0", 3.25), ("(a.x > b.x) > 0.1", 0.5), ("log(b.x / a.x) < 1", 0), ("2 * a.x > sqrt(4) * b.x - 1", 0)],
)  # fmt: skip
def test_a_gate_computes_with_one_items_columns(check, effect):
    assert gate_on([[1, 2, 4, 1]], [[2, 1, 1, 4]], check).effect == pytest.approx(effect)


def test_seeds_with_their_own_items_count_as_one_set_of_them():
    ours, _ = scores(3)
    trials = [trial(seed, items=items_of(f"split {seed}", x=ours[seed])) for seed in range(3)]
    gate = judge(rules_for("x > 0", "items"), trials).verdict.gates[0]
    assert gate.items == 60 and gate.interval[1] - gate.effect > 1.96 * ours.std(1).mean() / 60**0.5


@pytest.mark.parametrize(
    ("theirs", "kind", "words"),
    [
        (items_of("other", x=[1, 2]), "other", "keys differ"),
        (items_of(y=[1, 2]), "not kept", "does not keep"),
        (None, "not kept", "does not keep"),
        (items_of(x=[1, math.nan]), "not finite", "NaN"),
        (items_of(x=[1, 0]), "not finite", "divides by zero"),
        (Items(count=2, keys="same", columns={"x": "f8:AAAA"}), "other", "damaged"),
    ],
)
def test_items_that_cannot_be_paired_are_invalid(theirs, kind, words):
    trials = [trial(0, arm="a", items=items_of(x=[1, 2])), trial(0, arm="b", items=theirs)]
    judgement = judge(rules_for("a.x / b.x > 1", "items", 1, ARMS), trials)
    (fault,) = judgement.samples[0][0].faults
    assert (judgement.verdict.status, judgement.missing) == ("invalid", [(0, "a"), (0, "b")])
    assert (fault.gate, fault.kind) == ("g", kind) and words in fault.sentence


@given(
    st.lists(st.floats(), min_size=1)
    | st.lists(st.floats(width=32), min_size=1)
    | st.lists(st.sampled_from([0.0, 1.0]), min_size=1)
    | st.lists(st.sampled_from([0.1, 0.5, -2.0]), min_size=12)
)
def test_packing_keeps_every_digit(numbers):
    np.testing.assert_array_equal(items_of(x=numbers).numbers("x"), numbers)


def test_right_or_wrong_takes_a_bit_an_item():
    assert len(items_of(x=[0, 1] * 3000).columns["x"]) < 1010


def read(tmp_path, content, key="id", columns=("x",)):
    path = tmp_path / "items"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_items(path, "items.jsonl", key, set(columns))


@pytest.mark.parametrize(
    "content",
    [
        '{"id": 2, "x": 0.5}\n\n{"id": 1, "x": true, "text": "secret"}\n{"id": 3, "x": false}',
        '\ufeffid,answer,x\r\n3,"secret, and\non two lines",False\r\n1,,True\r\n2,é,0.5\r\n',
        ",id,x\n0,1,1\n1,2,5e-1\n2,3,0\n",
        "id\tx\n1\t1.0\n2\t.5\n3\t0\n",
        b"id;x;text\n1;1;caf\xe9\n2;0.5;\n3;0;" + b"long" * 100_000 + b"\n",
    ],
)
def test_the_same_items_in_any_order_and_form_are_the_same(tmp_path, content):
    expected = read(tmp_path, "id,x\n1,1\n2,0.5\n3,0\n")
    assert read(tmp_path, content) == expected
    assert (expected.count, sorted(expected.numbers("x"))) == (3, [0, 0.5, 1])


def test_items_pair_by_key_and_may_be_nested(tmp_path):
    rows = [{"doc": {"id": f"q{number}"}, "scores": {"f1": number}, "ranks": [0, -number]} for number in range(20)]
    ours = read(tmp_path, "\n".join(map(json.dumps, rows)), "doc.id", ["scores.f1"])
    random.Random(0).shuffle(rows)
    theirs = read(tmp_path, "\n".join(map(json.dumps, rows)), "doc.id", ["ranks.-1"])
    trials = [trial(0, arm="a", items=ours), trial(0, arm="b", items=theirs)]
    gate = judge(rules_for("a.scores.f1 + b.ranks[-1] > 0", "items", 1, ARMS), trials).verdict.gates[0]
    assert (gate.effect, gate.advice.kind) == (0, "no spread")
    assert ours.keys != read(tmp_path, "\n".join(map(json.dumps, rows[1:])), "doc.id", []).keys


@pytest.mark.parametrize("content", ["id,x\n1,\n", "id,x\n1,nan\n", '{"id": 1, "x": null}', '{"id": 1, "x": NaN}'])
def test_an_empty_score_is_a_nan(tmp_path, content):
    assert math.isnan(read(tmp_path, content).numbers("x")[0])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no items"),
        ("id,x\n", "has no items"),
        ("id,x\nsecret,1\nsecret,0\n", ":3: an earlier item has the same id"),
        ("id,x\n,1\n", ":2: the item's id is empty"),
        ("idx,x\n1,1\n", ":2: the item has no id. Did you mean idx"),
        ("id,x\n1,secret\n", ":2: x is not a number"),
        ("id,x\n1,1\n2\n", ":3: the row has 1 cells"),
        ('id,x\n1,"1\n', "quotation mark"),
        ("id,x,x\n1,1,0\n", "two columns have one name"),
        ('{"id": 1, "x": [1]}', ":1: x is not a number"),
        ('{"id": 1, "x": 1}\n{"id": 2}', ":2: the item has no x"),
        ('{"id": 1, "x": 1}\n{"id": 2, "secret', ":2: not a whole JSON object"),
        ('[{"id": 1, "x": 1}]', "one JSON list"),
        ("id,x\n1,1\n2,1\n3,1\n4,1\n", "more than the limit of 3 items"),
    ],
)
def test_a_bad_table_is_refused_without_quoting_it(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(reader, "MOST_ITEMS", 3)
    with pytest.raises(AraError, match=message) as error:
        read(tmp_path, content)
    assert "secret" not in str(error.value)


def test_memory_does_not_grow_with_the_text(tmp_path):
    with (tmp_path / "items").open("w") as file:
        for number in range(1000):
            print(json.dumps({"id": f"{number} {'key ' * 2000}", "x": 1, "answer": "word " * 2000}), file=file)
    tracemalloc.start()
    try:
        read_items(tmp_path / "items", "items", "id", {"x"})
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()
