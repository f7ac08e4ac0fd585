"""Any text survives an export and an import; and the checker that the tests rely on sees each broken rule."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ara_cli.exchange.artifact import read_artifact
from ara_cli.exchange.export_pages import export_files
from ara_cli.exchange.export_tree import export_tree
from ara_cli.exchange.numbered_claims import NumberedClaims
from ara_cli.exchange.target import write_folder
from ara_cli.judge.claim_status import claim_status
from ara_cli.judge.history import History
from ara_cli.schema.claim import Claim
from tests import strict

PIECES = [*"|`*_\\#<>&[]()$:-.~ \n茶a1", "## C09: x", "&amp;", "<script>", "- **Status**: supported", ":tea:", "In: "]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join).filter(str.strip)


@settings(max_examples=120)
@given(TEXT, TEXT, TEXT, TEXT, st.sampled_from(["LR-C01", "C7", "a_b_", "茶-1", "007"]))
def test_text_comes_back_as_it_was(title, statement, note, key, name):
    claim = Claim(
        id=name,
        title=title,
        statement=statement,
        falsified_if=note,
        scope={"in": [note, title], "out": [statement]},
        depends_on=["C99"],
        imported={"status": note, "fields": {key: note, "Dependencies": "C42"}},
    )
    claims = NumberedClaims([claim_status(claim, History([]), None)])
    with tempfile.TemporaryDirectory() as folder:
        write_folder(Path(folder), export_files(title, claims, export_tree(claims, [], [])))
        assert strict.check_folder(folder) == []
        artifact = read_artifact(Path(folder), "")
    (back,) = (Claim(**converted.content) for converted in artifact.claims)

    def words(claim):
        texts = [claim.heading, claim.statement, claim.falsified_if, *claim.scope.inside, *claim.scope.out]
        return [text.split() for text in (claim.id, claim.imported.status, *texts)]

    assert words(back) == words(claim)
    assert artifact.folder.problems == []


TRACE = "trace/exploration_tree.yaml"
GOOD = {
    TRACE: "tree: [{id: a, type: question, evidence: [C01], children: [{id: b, type: odd}]}]",
    "logic/claims.md": "## C01: Tea\n- **Dependencies**: none\n",
    "evidence/README.md": "| Claim | File |\n|---|---|\n| C01 | [t](tables/t.md) |\n",
    "evidence/tables/t.md": "",
    "PAPER.md": "---\ntitle: Tea\nyear: 2020\n---\n",
}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (TRACE, "tree: []"),
        (TRACE, "version: 1\ntree: [{id: a, type: question}]"),
        (TRACE, "tree: [{id: a}]"),
        (TRACE, "tree: [" + "".join(f"{{id: n{n}, type: x, children: [" for n in range(32)) + "]}" * 32 + "]"),
        (TRACE, "tree: [{id: a, type: x}, {id: a, type: x}]"),
        (TRACE, "tree: [{id: a, type: question, status: done}]"),
        (TRACE, "tree: [{id: a, type: experiment, result: {x: y}}]"),
        (TRACE, "tree: [{id: a, type: x, children: [b]}]"),
        (TRACE, "tree: [{id: a, type: x, evidence: C02}]"),
        (TRACE, "tree: [{id: a, type: x, also_depends_on: [b]}]"),
        (TRACE, "tree: [{id: a, type: x, children: [{id: b, type: x, also_depends_on: [a]}]}]"),
        (TRACE, "tree: [{id: a, type: x, also_depends_on: [b]}, {id: b, type: x, also_depends_on: [a]}]"),
        ("logic/claims.md", "## C01: Tea\n## C02 — Milk\n"),
        ("logic/claims.md", "## C01: Tea\n## C01: Milk\n"),
        ("logic/claims.md", "## C01: Tea\n* **dependencies**: C02\n"),
        ("evidence/README.md", "Nothing."),
        ("evidence/README.md", "| File |\n|---|\n| t.md |\n| 0.5 |\n"),
        ("evidence/results/t.md", ""),
        ("PAPER.md", "---\nauthors: Somebody\n---\n"),
        ("logic/concepts.md", "## Tea\n"),
        ("logic/related_work.md", "## RW01\n"),
    ],
)
def test_the_checker_sees_each_broken_rule(tmp_path, name, text):
    for files, passes in ((GOOD, True), ({name: text}, False)):
        for path, content in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(content, "utf-8")
        assert (strict.check_folder(tmp_path) == []) is passes
