"""Claim and metrics files, as people and their tools write them."""

import hashlib
import json
import math
from itertools import pairwise

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from ara_cli.errors import AraError
from ara_cli.filesystem import files
from ara_cli.metrics.files import read_metrics
from ara_cli.runner import trial_result
from ara_cli.store import yaml_text
from ara_cli.store.claims import add_scope, parse_claim

HEAD = "id: C1\nstatement: It learns.\n"


def claim(text):
    return parse_claim(text.encode(), "C1.yaml")


def test_yaml_means_what_its_writer_meant():
    found = claim(HEAD + "title: 1.10\nrun:\n  env: {A: 1.10, B: true}\n  command: [a, 010]\n  params:\n"
                  "    {lr: 3e-4, a: no, b: on, c: y, d: 2024-01-01, e: 12:30, f: 007, g: 50_000, h: true, i: ~, j: '1'}")  # fmt: skip
    assert found.run.params == {
        "lr": 0.0003, "a": "no", "b": "on", "c": "y", "d": "2024-01-01", "e": "12:30", "f": "007", "g": 50000, "h": True,
        "i": None, "j": "1",
    }  # fmt: skip
    assert (found.title, found.run.env, found.run.argv) == ("1.10", {"A": "1.10", "B": "true"}, ["a", "010"])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + HEAD + "depends_on: [A]\nrun: {seeds: [0, 1, 2]}",
        (HEAD + "depends_on: A\nrun:\n  seeds: 0,1,2\n").replace("\n", "\r\n"),
        "---\n# mine\n\n" + HEAD + "scope:\ngates:\ndepends_on:\n- A\nrun:\n    seeds: 0-2\n---\n",
    ],
)
def test_forms_of_one_claim(text):
    found = claim(text)
    assert (found.id, found.depends_on, found.run.seeds, found.gates) == ("C1", ["A"], [0, 1, 2], {})


def test_anchors_and_merges():
    found = claim(HEAD + "run:\n  params: &base {lr: 1, n: 2}\nprofiles:\n  long:\n    params: {<<: *base, n: 3}\n")
    assert found.run_for("long").params == {"lr": 1, "n": 3}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gate:\n  a: x > 1", r'3: the key "gate" is unknown.\nDid you mean gates'),
        ("run:\n  comand: x", r'4: the key "run.comand" is unknown.\nDid you mean command'),
        ("profiles:\n  a:\n    seed: [1]", r"5: .*\nDid you mean seeds"),
        ("gates:\n  a: {check: x > 1, ovr: mean}", r"4: .*\nDid you mean over"),
        ("seeds: [1]", r"3: .*\nIt belongs under run"),
        ("gates:\n  a: x > 1\n  a: x > 2", r'5: the key "a" is repeated'),
        ("gates:\n  a: x >", r'4: gate "a" cannot be read'),
        ("gates:\n  a: {check: x == 1, over: mean}", r"4: .*exactly one inequality"),
        ("run:\n  seeds: [1, 1]", r"4: run.seeds lists a seed twice"),
        ("run:\n  seeds: 0-99999999999", r"4: run.seeds must list between 1 and 1,000"),
        ("run:\n  command: python a.py > log", r"4: run.command uses >, but no shell"),
        ("run:\n  command: python 'a", r"4: .*never closed"),
        ("run:\n\tcommand: x", r"4: this is not valid YAML.*\nThere is a tab"),
        ("title:\xa0x\naliases: [a]", r"4: .*\nThere is a no-break space"),
        ("title: a: b", r"3: this is not valid YAML"),
        ("title: !!python/object:os.system x", r"3: the tag"),
        ("aliases: [../x]", r"3: aliases.0 cannot be"),
        ("run: &a\n  params: {x: *a}", r"4: \*a names no earlier anchor"),
        ("---\nid: C2", r"4: a second document"),
    ],
)
def test_a_bad_claim_names_its_line_and_the_fix(text, message):
    with pytest.raises(AraError, match=f"^C1.yaml:{message}"):
        claim(HEAD + text)


data = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text()
    | st.sampled_from(["3e-4", "no", "1_000", "<<", "0o7", ".5", "~"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3) | st.just("<<"), inner, max_size=3),
    max_leaves=8,
)


@given(data)
def test_what_is_written_reads_back_the_same_here_and_in_pyyaml(value):
    written = yaml_text.dump({"value": value})
    assert repr(yaml_text.load(written, "x")) == repr(yaml.safe_load(written)) == repr({"value": value})


@pytest.mark.parametrize(
    "scope", ["", "scope:\n", "scope: {in: [old]}\n", "scope:\n  in: old\n", "scope:\n  in:\n    - old  # why\n"]
)
def test_adding_scope_keeps_the_rest_of_the_file(scope):
    tail = "run:\n  params: {lr: 3e-4, flag: no, day: 2024-01-01}  # tuned\n  seeds: [0, 1]\n"
    edited = add_scope(f"# top\n{HEAD}{scope}{tail}".encode(), "C1.yaml", ["a: b # 中"], ["no"])
    assert edited.decode().startswith(f"# top\n{HEAD}") and tail in edited.decode()
    assert ("# why" in edited.decode()) == ("# why" in scope)
    found = parse_claim(edited, "C1.yaml").scope
    assert (found.inside, found.out) == (["old"] * ("old" in scope) + ["a: b # 中"], ["no"])


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".json", '\ufeff{"epoch": 2, "acc": 0.9}\r\n'),
        (".yaml", "epoch: 2\nacc: 9e-1\n"),
        (".jsonl", '{"epoch": 1, "acc": 0.9}\n\n{"epoch": 2}\n'),
        (".csv", "epoch,acc\n1,0.9\n2,\n"),
        (".csv", "\ufeffepoch , acc\r\n1, 0.5\r\n2, 0.9\r\n,\r\n\r\n"),
        (".csv", "epoch;acc\n1;0,5\n2;0,9\n"),
        (".csv", "sep=;\nepoch;acc\n2;0,9\n"),
        (".csv", 'epoch,acc\n1,"0,5"\n2,"0,9"\n'),
        (".csv", "Results of run 5,\n,\nepoch,acc\n1,0.5\n2,0.9\n"),
        (".csv", "My results\nepoch,acc\n2,0.9\n"),
        (".csv", ",epoch,acc\n0,1,0.5\n1,2,0.9\n"),
        (".csv", "epoch,acc\n1,0.5\nepoch,acc\n2,0.9\n"),
        (".csv", "```csv\nepoch,acc\n2,0.9\n```\n"),
        (".jsonl", '{"epoch": 1, "acc": 0.9}\r{"epoch": 2}\r'),
        (".tsv", "epoch\tacc\n2\t.9"),
    ],
)
def test_forms_of_one_metrics_file(suffix, text):
    assert read_metrics(text.encode(), suffix, "m") == {"epoch": 2, "acc": 0.9}


def test_a_column_that_ends_empty_is_null_unless_it_is_sparse():
    dense = "step,loss,test\n1,0.3,\n2,0.2,\n3,0.1,\n"
    assert read_metrics(f"{dense}4,,\n5,,\n".encode(), ".csv", "m") == {"step": 5, "loss": None}
    assert read_metrics(f"{dense}3,,0.9\n".encode(), ".csv", "m") == {"step": 3, "loss": 0.1, "test": 0.9}
    assert read_metrics(f"{dense}4,,\n5,0.05,\n6,,\n".encode(), ".csv", "m") == {"step": 6, "loss": 0.05}


def test_cells_that_are_no_numbers_stay_what_they_are():
    found = read_metrics(b'a,b,c,d,e\n1,1,1,1,1\nNaN,"1,234",93%,True,n/a\n', ".csv", "m")
    assert math.isnan(found.pop("a")) and found == {"b": "1,234", "c": "93%", "d": True, "e": "n/a"}


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        (".json", "[1]", "must be a JSON object"),
        (".json", '{"a": 1, "a": 2}', "key twice"),
        (".json", '{"a": 1}\n{"a": 2}', "m:2: .*JSON Lines"),
        (".jsonl", '{"a": 1}\n{"a": SECRET', "m:2: not valid JSON"),
        (".csv", "a,b\n1,0,9\n", "more cells than the header"),
        (".jsonl", "\n", "is empty"),
        (".csv", "a,a\n1,2\n", "two columns"),
        (".csv", "a,b\n", "needs a row"),
    ],
)
def test_a_bad_metrics_file_is_named_and_not_quoted(suffix, text, message):
    with pytest.raises(AraError, match=message) as error:
        read_metrics(text.encode(), suffix, "m")
    assert "SECRET" not in str(error.value)


@given(st.lists(st.sampled_from([b"a", b"\r", b"\n", b"\r\n", b"\0"]), max_size=12).map(b"".join))
def test_a_file_hashes_alike_in_blocks_and_whole(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "hashed"
    path.write_bytes(content)
    expected = hashlib.sha256(content if b"\0" in content else content.replace(b"\r\n", b"\n")).hexdigest()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "_CHUNK", 3)
        assert files.digest_file(str(path)) == files.digest_bytes(content) == expected


@pytest.mark.parametrize("steps", [1, 40, 41, 80, 81, 5000])
def test_curves_are_thinned_evenly_and_keep_both_ends(tmp_path, steps):
    lines = (json.dumps({"stage": "s", "step": step, "loss": 1 / (step + 1)}) + "\n" for step in range(steps))
    (tmp_path / "progress.jsonl").write_text("".join(lines) + "{broken")
    kept = trial_result.curves(tmp_path, 10_000)["s: loss"][::2]
    assert (kept[0], kept[-1]) == (0, steps - 1) and min(steps, 20) <= len(kept) <= 41
    assert len({b - a for a, b in pairwise(kept[:-1])}) <= 1
