"""Claim files, as people and their tools write them."""

import hashlib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from ara_cli.errors import AraError
from ara_cli.filesystem import files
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


@given(st.lists(st.sampled_from([b"a", b"\r", b"\n", b"\r\n", b"\0"]), max_size=12).map(b"".join))
def test_a_file_hashes_alike_in_blocks_and_whole(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "hashed"
    path.write_bytes(content)
    expected = hashlib.sha256(content if b"\0" in content else content.replace(b"\r\n", b"\n")).hexdigest()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "_CHUNK", 3)
        assert files.digest_file(str(path)) == files.digest_bytes(content) == expected
