"""What is shown of a number, a param or a command says the same as the record."""

import re
import shlex

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ara_cli.reports.record_page import full_page
from ara_cli.schema.experiment import Experiment
from ara_cli.views import gate_words, number_format, words
from tests.unit.views_helpers import run_record, shown


def page(*args, **keys):
    return shown(full_page(*run_record(*args, **keys))["README.md"].decode())


@given(
    st.sampled_from([0, 0.8, 1, 0.12345, -0.999949, 9999.6, 123456.4]),
    st.sampled_from([0, 1e-15, -1e-15, 1e-9, -1e-9, 4e-5, -4e-5, 0.3]),
    st.sampled_from(["<", "<=", ">", ">=", "==", "!="]),
    st.booleans(),
)
@example(1, -4e-5, "==", False)
@example(0.12345, 0, ">", False)
def test_a_gate_judged_on_the_numbers_that_are_shown_has_the_same_outcome(bound, offset, op, measured):
    def judged(acc, base):
        gate = f"acc {op} {'base' if measured else base}"
        return run_record([{"acc": acc, "base": base}], gates={"g": gate})[0].verdict.gates[0]

    gate = judged(bound + offset, bound)
    value, _, base = gate_words.value_on(gate, gate.seeds[0]).replace(",", "").partition(" vs ")
    threshold = gate.thresholds[0].value if gate.thresholds else bound
    assert judged(float(value), float(base or threshold)).outcome == gate.outcome


@pytest.mark.parametrize(
    ("values", "figure"),
    [
        ([0.79996], "0.79996"),
        ([0.79996, 0.79998], "0.79997 (0.79996 to 0.79998)"),
        ([0.800000011920929], "0.8"),  # a float32 0.8
        ([0.912345], "0.9123"),
    ],
)
def test_a_figure_is_not_rounded_onto_its_threshold(values, figure):
    assert f"Ours\nacc\n{figure}\n" in page([{"acc": value} for value in values])


def test_values_that_are_left_out_are_marked():
    assert "said\na, b, c, …\n" in page([{"acc": 1, "said": each} for each in "abcd"])


def test_rounding_up_to_a_power_of_ten_gives_no_exponent():
    assert [number_format.number(99.7, 2), number_format.number(9999.6), number_format.number(99.4, 2)] == [
        "100",
        "10,000",
        "99",
    ]


@pytest.mark.parametrize(
    ("check", "before", "after"),
    [
        ("acc >= params.bar.accuracy", {"accuracy": 0.8}, {"accuracy": 0.5}),
        ("acc >= params.bar[0]", [0.8004], [0.7996]),
    ],
)
def test_an_amendment_shows_a_param_that_moved_in_full(check, before, after):
    _, history = run_record([{"acc": 0.8}], params={"bar": before}, gates={"g": check})
    text = page([{"acc": 0.8}], history, params={"bar": after}, gates={"g": check})
    assert f"params.bar\n{before}\n{after}".replace("'", '"') in text


def test_a_command_reads_back_as_its_words():
    command = ["python", "t.py", "{seed}", "--lr={lr}", "{out}/m.json", "{out}/a b", '{"k": 1}', ""]
    line = words.command_line(Experiment(command=command))
    assert shlex.split(line) == command
    assert line.startswith("python t.py {seed} --lr={lr} {out}/m.json '")


def test_a_gate_shows_its_effect_and_interval_apart_from_its_threshold():
    found = [{"ours": 0.88 + gain, "base": 0.88} for gain in (0.01, 0.02, 0.06)]
    text = page(found, gates={"gain": {"check": "ours >= base + 0.02", "over": "mean"}})
    assert "undecided\nours - base = 0.03 (95%: -0.0357 to 0.0957)\n≥ 0.02\n0.01, 0.02, 0.06\n" in text
    assert re.search(r"gain is undecided: about \d+ seeds in all would decide it.* ara run C1 --more", text)


def test_chained_and_spread_gates_say_what_they_need():
    gates = {"same": {"check": "-1 < acc < 1", "over": "mean"}, "stable": {"check": "acc < 2", "over": "std"}}
    text = page([{"acc": 0.1}, {"acc": 0.2}, {"acc": 0.3}], gates=gates)
    assert "0.2 (95%: -0.0484 to 0.448)\n> -1 and < 1 over the mean" in text
    assert re.search(r"pass\nstd 0.1 \(95%: 0.052\d to 0.628\)\n< 2 of the spread\n0.1, 0.2, 0.3\n", text)
