"""Claims in every dialect of Markdown that people keep them in."""

import textwrap

import pytest

from ara_cli.exchange.artifact import read_artifact
from ara_cli.exchange.evidence_pointers import evidence_pointers
from ara_cli.schema.claim import Claim

TEA = "## C01: Tea cools\n- **Statement**: A cup loses heat.\n- **Status**: weakened; one cup\n"
HEADER = "| ID | Claim | Status |\n|---|---|---|\n"
LID, FOIL = "| T1-C01 | Lids help | supported pilot |\n", "| T1-C02 | Foil helps | open |\n"


@pytest.fixture
def read(tmp_path):
    """Reads a claims.md; gives the claims by id, and the problems without the file's name."""

    def read(text, prefix=""):
        (tmp_path / "logic").mkdir(exist_ok=True)
        data = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
        (tmp_path / "logic/claims.md").write_bytes(data)
        read.artifact = artifact = read_artifact(tmp_path, prefix)
        problems = [problem.removeprefix("logic/claims.md:") for problem in artifact.folder.problems]
        return {claim.content["id"]: claim.content for claim in artifact.claims}, problems

    return read


def statements(claims):
    return {name: claim["statement"] for name, claim in claims.items()}


def lines(problems):
    return [int(problem.partition(":")[0]) for problem in problems]


@pytest.mark.parametrize(
    "heading",
    [
        "## C01: Tea cools",
        "## C01 — Tea cools",
        "## C01—Tea cools",
        "## C01 - Tea cools",
        "## C01-Tea cools",
        "## C01. Tea cools",
        "## C01 Tea cools",
        "## C01：Tea cools",
        "## C01 / H1: Tea cools",
        "## C01 (H1): Tea cools",
        "### **C01**: Tea cools",
        "# **C01: Tea cools**",
        "## [C01] Tea cools",
        "## ✅ C01: Tea cools ##",
        "## Claim C01: Tea cools",
        "## Claim 01: Tea cools",
        "## 1. C01: Tea cools",
        "##C01: Tea cools",
        "##\u00a0C01:\u00a0Tea cools",
        "C01: Tea cools\n---",
    ],
)
def test_headings(read, heading):
    claims, problems = read(f"# Claims\n\n{heading}\n")
    assert (statements(claims), problems) == ({"C01": "Tea cools"}, [])


@pytest.mark.parametrize(
    "body",
    [
        "- **Statement**: A cup loses heat.\n- **Status**: weakened; one cup",
        "* **STATEMENT:** A cup\n  loses heat.\n\n* **status** : weakened; one cup",
        "- Statement: A cup\nloses heat.\n- Status: weakened; one cup",
        "1. __Claim__: A cup loses heat.\n2. __Current status__: weakened; one cup",
        "- **Statement** — A cup loses heat.\n- **Status** weakened; one cup",
        "**Statement:** A cup\nloses heat.\n\n**Status:** weakened; one cup\n---",
        "**Statement.** A cup loses heat.\n**Status.** weakened; one cup",
        "Statement: A cup loses heat.\nStatus: weakened; one cup",
        "**Statement**\n\nA cup loses heat.\n\n**Status**\nweakened; one cup",
        "### Statement\nA cup loses heat.\n### Status\nweakened; one cup",
        "- **声明**：A cup loses heat.\n- 状态 (Status)：weakened; one cup",
        "| Field | Value |\n|---|---|\n| Statement | A cup loses heat. |\n| **Status** | weakened; one cup |",
        "    - **Statement**: A cup loses heat.\n    - **Status**: weakened; one cup",
    ],
)
def test_fields(read, body):
    claims, problems = read(f"## X-C01: Tea cools\n{body}\n")
    imported = claims["X-C01"].pop("imported")
    assert claims["X-C01"] == {"id": "X-C01", "title": "Tea cools", "statement": "A cup loses heat."}
    assert (imported["status"], imported.get("fields"), problems) == ("weakened; one cup", None, [])


def test_scope_falsification_and_unknown_keys(read):
    claims, _ = read(
        f"""{TEA}- **Falsification criteria**: No gap.
- **Scope**:
  - In: mugs
  - Out: flasks
  - jugs
- **Conditions**: indoors
- **Command**: rm -rf x
- **Proof**: [N04, runs/tea.csv]

**Sources:**
- first: a diary
- second

Some prose.

### Discussion
| Run | Hypothesis |
|---|---|
| E1 | cold room |
"""
    )
    assert claims.keys() == {"C01"}
    assert claims["C01"]["scope"] == {"in": ["mugs", "indoors"], "out": ["flasks", "jugs"]}
    assert claims["C01"]["falsified_if"] == "No gap."
    assert claims["C01"]["imported"]["fields"] == {
        "Command": "rm -rf x",
        "Proof": "[N04, runs/tea.csv]",
        "Sources": ["first: a diary", "second"],
        "Notes": "Some prose.",
        "Discussion": "| Run | Hypothesis |\n|---|---|\n| E1 | cold room |",
    }


def test_dependencies_are_linked_or_kept_as_text(read):
    claims, problems = read(
        """
        ## C01 / H1: One
        - Dependencies: C04
        ## C02: Two
        - Dependencies: none
        ## C03: Three
        - Depends on: [h1](#one), C09 (unwritten)
        ## C04: Four
        - Dependencies: C01–C03
        """,
        "P-",
    )
    links = {name: claim.get("depends_on") for name, claim in claims.items()}
    assert links == {"P-C01": ["P-C04"], "P-C02": None, "P-C03": None, "P-C04": ["P-C02", "P-C03"]}
    assert claims["P-C03"]["imported"]["fields"] == {"Depends on": "[h1](#one), C09 (unwritten)"}
    assert claims["P-C04"]["imported"]["fields"] == {"Dependencies": "C01–C03"}
    assert lines(problems) == [6, 6, 8]
    assert "C09" in problems[0] and "cycle" in problems[1]


@pytest.mark.parametrize(
    "table",
    [
        HEADER + LID + FOIL,
        HEADER + LID + "\n" + FOIL,
        HEADER + LID + "| | | |\n" + FOIL + "Text right below.\n",
        "| Cups | | |\n|---|---|---|\n| ID | Claim | Status |\n" + LID + FOIL,
        "| ID | Claim | Status |\n" + LID + FOIL,
        "| ID | Claim | Status |\n|---|---|\n" + LID + FOIL,
        "id | CLAIM | status\n-|-|-\nT1-C01 | Lids help | supported pilot\nT1-C02 | Foil helps | open\n",
        "| # | Status | Claim | Statement |\n|-|-|-|-|\n|1|supported pilot|T1-C01|Lids help|\n|2|open|T1-C02|Foil helps|",
        "| 编号 | 主张 | 状态 |\n|:-:|-|-|\n| **T1-C01** | Lids help | supported pilot |\n| `T1-C02` | Foil helps | open |",
        "| Nr | Behauptung | Status |\n|-|-|-|\n" + LID + FOIL,
        "| Claim | Description | Status |\n|-|-|-|\n" + LID + FOIL,
        "| Claim | Status |\n|-|-|\n| T1-C01: Lids help | supported pilot |\n| T1-C02 — Foil helps | open |",
        "<details>\n<summary>Lids</summary>\n\n" + HEADER + LID + FOIL + "\n</details>",
    ],
)
def test_tables(read, table):
    claims, problems = read(f"## S1 Lids\n\n{table}")
    assert (statements(claims), problems) == ({"T1-C01": "Lids help", "T1-C02": "Foil helps"}, [])
    assert claims["T1-C01"]["imported"]["status"] == "supported pilot"


@pytest.mark.parametrize("cell", ["`|x|` is small", "|x| is small", "\\|x\\| is small", "P(a|b) < `a || b`"])
def test_a_pipe_sign_stays_in_its_cell(read, cell):
    claims, problems = read(f"{HEADER}| C1 | {cell} | open |\n")
    assert (claims["C1"]["statement"], claims["C1"]["imported"]["status"]) == (cell.replace("\\", ""), "open")
    assert not problems


def test_a_row_with_too_many_cells_loses_none(read):
    claims, problems = read(f"{HEADER}| C1 | a | b | open |\n")
    assert claims["C1"]["imported"]["fields"] == {"Column 4": "open"}
    assert lines(problems) == [3]


def test_tables_that_are_not_claims(read):
    claims, problems = read(
        f"""| Status | Description |
|---|---|
| open | Not tried |

| ID | In scope | Out of scope |
|---|---|---|
| T1-C01, T1-C02 | mugs | flasks |
| T1-C09 | jugs | - |

{HEADER}{LID}{FOIL}| | No id | open |
| O-1 | Why cold? | ❓ |

| File | Claim |
|---|---|
| run1.md | T1-C01 |

| ID | Claim | Scope |
|---|---|---|
| T1-C02 | foil | thin foil |

- C07: a claim in a list
"""
    )
    assert statements(claims) == {"T1-C01": "Lids help", "T1-C02": "Foil helps"}
    assert claims["T1-C02"]["scope"] == {"in": ["thin foil", "mugs"], "out": ["flasks"]}
    assert lines(problems) == [8, 14, 15, 17, 25]
    (question,) = read.artifact.trace.nodes
    assert (question.id, question.type, question.fields["title"]) == ("O-1", "question", "Why cold?")
    kept = read.artifact.trace.notes["text outside the claims"]
    assert all(words in kept for words in ("Not tried", "jugs", "No id", "run1.md", "a claim in a list"))


@pytest.mark.parametrize(
    "text",
    [
        f"```text\nopen\n\n{HEADER}{LID}\n{TEA}",
        f"```text\nopen\n\n{HEADER}{LID}\n```python\nx\n```\n{TEA}",
        f"```\n\n{HEADER}{LID}\n```\nx\n```\n{TEA}",
    ],
)
def test_an_unbalanced_fence_hides_no_claim(read, text):
    claims, problems = read(text)
    assert claims.keys() == {"T1-C01", "C01"}
    assert 1 in lines(problems)


@pytest.mark.parametrize("text", ["```\n## C02: Template\n```", "<!--\n## C02: Old\n-->", "> x\n> | C02 | a | b |"])
def test_a_hidden_claim_is_named(read, text):
    claims, problems = read(f"{text}\n\n{TEA}")
    assert (list(claims), lines(problems)) == (["C01"], [2])


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("## F1: Milk sours", 1),
        ("<table><tr><td>C02</td><td>Milk sours</td></tr></table>", 1),
        ("ID\tClaim\nC02\tMilk sours", 2),
        ("｜ID｜声明｜\n｜C02｜Milk sours｜", 2),
        ("Our claims:\nC02: Milk sours", 2),
        ("C02: Milk sours", 1),
    ],
)
def test_what_may_be_a_claim_is_named_and_kept(read, text, line):
    claims, problems = read(f"{text}\n\n{TEA}")
    assert (list(claims), lines(problems)) == (["C01"], [line])
    assert "Milk sours" in read.artifact.trace.notes["text outside the claims"]


def test_a_bold_line_in_place_of_a_heading_is_named(read):
    assert lines(read(f"{TEA}\n**C02: Milk sours**\n- Status: refuted\n")[1]) == [5]


def test_a_topic_is_kept_and_is_no_problem(read):
    assert read(f"# Claims\n## S1 Heat\n#{TEA}")[1] == []
    assert read.artifact.trace.notes == {"text outside the claims": "## S1 Heat"}


@pytest.mark.parametrize(
    "opening",
    [
        "# S1 Echo claims\n\nWhat we believe so far.",
        "# M0: Algebra\n\nStatus: draft",
        "# Claims\n\nStatus: draft",
        "# S1 Claims\n\n## Status Rules\n\n| Status | Meaning |\n|-|-|\n| open | Not tried |",
        "| 符号 | 含义 |\n|-|-|\n| ✅ | 已验证 |",
        "## Legend\n\n- ✅ it held\n- ❌ it did not",
        "# S2 声明\n\n状态说明：\n\n- ✅ 成立\n- ❌ 不成立",
        "# Claims\n\n- `supported`: it held\n- **rejected** — it did not",
        "| Word | Meaning |\n|-|-|\n| `supported pilot` | It held once |\n| open | Not tried |",
    ],
)
def test_a_title_or_legend_is_kept_and_is_no_problem(read, opening):
    claims, problems = read(f"{opening}\n\n{TEA}")
    assert (list(claims), problems) == (["C01"], [])
    assert opening.split("\n")[-1] in read.artifact.trace.notes["text outside the claims"]


@pytest.mark.parametrize(
    ("opening", "line"),
    [
        ("## Legend\n- C07: Milk sours", 2),
        ("## Status\n| Claim | Status |\n|-|-|\n| Milk sours | open |", 2),
        ("# Claims\n- ✅ Milk sours\n- ❌ Cream too", 2),
        ("# F1: Milk sours\nText.\n# F2: Cream too\n- Status: open", 1),
    ],
)
def test_what_only_resembles_a_title_or_legend_is_named(read, opening, line):
    assert lines(read(f"{opening}\n\n{TEA}")[1]) == [line]


def test_evidence_pointers_are_found_under_any_of_their_keys(read):
    claims, _ = read(f"{TEA}- Proof: [N04, runs/tea.csv]\n- Tags: tea\n- **证据**:\n  - 三次测量\n  - 笔记\n")
    assert evidence_pointers(Claim(**claims["C01"])) == ["[N04, runs/tea.csv]", "三次测量", "笔记"]
    assert evidence_pointers(Claim(id="C02", statement="Ours.")) == []


def test_a_claim_above_a_table_of_others(read):
    claims, problems = read(f"## C01: Tea cools\n- Status: open\n\n{HEADER}{LID}")
    assert (statements(claims), problems) == ({"C01": "Tea cools", "T1-C01": "Lids help"}, [])


def test_none_with_a_remark_is_no_dependency(read):
    claim = read(f"{TEA}## C02: Milk\n- Dependencies: None (unlike C01)\n")[0]["C02"]
    assert (claim.get("depends_on"), claim["imported"]["fields"]) == (None, {"Dependencies": "None (unlike C01)"})


def test_an_edited_export(read):
    claim = read("## C01: Tea\n- Status: open; needs a lid\n- Ledger id: T1\n- Imported Proof (scope): x\n")[0]["T1"]
    assert (claim["imported"]["status"], claim["imported"]["fields"]) == ("open; needs a lid", {"Proof (scope)": "x"})


def test_repeated_ids(read):
    claims, problems = read(f"## c01: Milk\n## C01-2: Sugar\n{TEA}# Summary\n{HEADER}| C01-2 | Sweet | ✅ |\n")
    assert statements(claims) == {"c01": "Milk", "C01-2": "Sweet", "C01-3": "A cup loses heat."}
    assert claims["C01-3"]["imported"]["id"] == "C01"
    assert lines(problems) == [3, 9]


def test_an_id_that_is_a_path_is_not_used(read):
    claims, problems = read(f"{HEADER}| ../../x | Escapes | open |\n\n## No id\n- **Statement**: Unnamed\n")
    assert (statements(claims), lines(problems)) == ({"x": "Escapes", "No-id": "Unnamed"}, [3, 5])


def test_evidence_links_are_checked_only_inside_the_folder(read, tmp_path):
    (tmp_path / "evidence/lid").mkdir(parents=True)
    _, problems = read(
        f"{TEA}- Evidence: `evidence/lid/`, [a](../../b), [b](https://x.test/),\n  [c](../evidence/c.md)"
    )
    assert problems == ["5: ../evidence/c.md is not in the folder."]


def test_no_claims(read):
    assert read("# Claims\n\nNothing is claimed yet.\n") == ({}, [])


def test_bom_and_line_ends_change_nothing(read):
    text = f"{TEA}\n# More\n{HEADER}{LID}"
    assert read(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()) == read(text.replace("\n", "\r")) == read(text)
    assert list(read(f"\ufeff{TEA}\ufeff## C02: Joined by cat\n")[0]) == ["C01", "C02"]


def test_other_encodings_are_named(read):
    claims, problems = read(f"{TEA}- 茶".encode("gbk"))
    assert not claims and problems[0].startswith("4: this is not UTF-8")
