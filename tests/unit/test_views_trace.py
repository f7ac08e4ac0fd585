"""The strict form of the exploration tree, and the nodes that records become."""

import pytest
import yaml
from pydantic import ValidationError

from ara_cli.judge.claim_status import claim_status
from ara_cli.judge.history import History
from ara_cli.reports import mermaid
from ara_cli.schema.claim import Claim
from ara_cli.schema.trace import Trace
from ara_cli.views import trace
from tests.unit.views_helpers import run_record


def node(name, kind="question", **keys):
    return {"id": name, "type": kind, **keys}


def test_the_strict_form_takes_invented_types_and_links_between_branches():
    tree = [node("a", children=[node("b", "experiment", status="done")]), node("c", "hunch", also_depends_on=["b"])]
    assert [each.id for each in Trace.model_validate({"tree": tree}).nodes()] == ["a", "c", "b"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ({"tree": []}, "at least 1"),
        ({"tree": [node("a")], "version": 1}, "Extra inputs"),
        ({"tree": [node(" ")]}, "pattern"),
        ({"tree": [node("a", title=1)]}, "valid string"),
        ({"tree": [node("a", children=["b"])]}, "valid dictionary"),
        ({"tree": [node("a", status="done")]}, "has the key status"),
        ({"tree": [node("a", "dead_end", reason="x")]}, "has the key reason"),
        ({"tree": [node("a", children=[node("a")])]}, "two nodes"),
        ({"tree": [node("a", also_depends_on=["b"])]}, "is no node"),
        ({"tree": [node("a", also_depends_on=["b", "b"]), node("b")]}, "twice"),
        ({"tree": [node("a", also_depends_on=["a"])]}, "cycle"),
        ({"tree": [node("a", children=[node("b", also_depends_on=["a"])])]}, "cycle"),
    ],
)
def test_the_strict_form_refuses(content, complaint):
    with pytest.raises(ValidationError, match=complaint):
        Trace.model_validate(content)


def test_failures_are_dead_ends_and_an_amendment_is_a_pivot():
    _, history = run_record([None])
    _, history = run_record([{"acc": 0.7}], history)
    record, history = run_record([{"acc": 0.7}], history, reason="A typo.", gates={"good": "acc >= 0.6"})
    crashed, refuted, pivot = trace.claim_node(record.claim, history)["children"]
    assert [(run["status"], run["children"][0]["type"]) for run in (crashed, refuted)] == [
        ("invalid", "dead_end"),
        ("refuted", "dead_end"),
    ]
    assert pivot["prior_direction"] == "gate good: acc >= 0.8 (verdict: refuted)"
    assert (pivot["new_direction"], pivot["reason"]) == ("gate good: acc >= 0.6", "A typo.")
    assert pivot["children"][0]["status"] == "supported"
    assert trace.record_tree(record, history)[0]["children"] == [pivot]


def test_gates_that_change_before_any_verdict_are_no_pivot():
    _, history = run_record([None])
    record, history = run_record([{"acc": 0.7}], history, gates={"good": "acc >= 0.6"})
    assert [each["type"] for each in trace.claim_node(record.claim, history)["children"]] == ["experiment"] * 2


def test_a_ledger_with_cycles_and_missing_claims_still_gives_a_strict_tree():
    depends = {"A": ["b", "A", "gone"], "B": ["old-c", "C"], "C": ["A"]}
    claims = [Claim(id=k, statement="s", depends_on=v, aliases=[f"old-{k}"]) for k, v in depends.items()]
    standings = [claim_status(claim, History([]), None) for claim in claims]
    tree = yaml.safe_load(trace.tree_bytes(trace.ledger_tree(standings, [node("theirs::N01")])))["tree"]
    assert [each["id"] for each in tree] == ["claim:A", "claim:B", "claim:C", "theirs::N01"]
    assert sum(len(each.get("also_depends_on", [])) for each in tree) == 2


def test_a_long_setting_name_leaves_the_status_in_its_box():
    record, _ = run_record([{"acc": 0.1}])
    record.setting.name, record.setting.key = "x" * 200, "other"
    assert "#58; refuted" in mermaid.tree("C1", trace.claim_node(record.claim, History([record])))


def test_a_long_tree_is_drawn_in_part_and_keeps_its_failure():
    record, history = run_record([{"acc": 0.1}])
    for number in range(40):
        record, history = run_record([{"acc": 0.9 + number / 1000}], history)
    drawn = mermaid.tree("C1", trace.claim_node(record.claim, history))
    assert (drawn.count(":::refuted"), drawn.count(":::supported")) == (1, 11)
    assert "29 earlier branches are not drawn" in drawn


def test_reruns_that_changed_nothing_are_one_dated_node():
    history = None
    for acc in (0.1, 0.1, 0.1, 0.2, 0.9, 0.9):
        record, history = run_record([{"acc": acc}], history)
    question = trace.claim_node(record.claim, history)
    ids = [run.id for run in history.records]
    assert [(run["id"], run["title"]) for run in question["children"]] == [
        (ids[0], "Run (3 times)"),
        (ids[3], "Run"),
        (ids[4], "Run (2 times)"),
    ]
    assert question["children"][0]["evidence"] == [f"evidence/C1/{record_id}" for record_id in ids[:3]]
    assert question["children"][0]["children"][0]["id"] == f"{ids[2]}:dead-end"
    assert mermaid.tree("C1", question).count("2024-01-01 Run") == 3


def test_a_drawing_stays_within_what_mermaid_takes():
    def branch(name, **keys):
        return node(name, "decision", title="?!" * 40, rationale="#%" * 60, timestamp="2024-01-01", **keys)

    children = [branch(f"{a}", children=[branch(f"{a}-{b}") for b in range(12)]) for a in range(12)]
    assert 40_000 < len(mermaid.tree("C1", node("claim:C1", children=children))) < mermaid.LONGEST


def test_parts_of_the_tree_can_be_joined_whatever_their_text_ends_in():
    nodes = [node("a", description="text\n\n\n"), node("b", also_depends_on=["a"], description="...\n...\n")]
    joined = trace.TREE_START + b"".join(trace.tree_part([top]) for top in nodes)
    assert yaml.safe_load(joined) == {"tree": nodes}
