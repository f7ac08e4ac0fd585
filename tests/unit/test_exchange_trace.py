"""Traces in every shape that people keep them in, and the strict form that comes of them."""

import tempfile
import textwrap
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from ara_cli.errors import AraError
from ara_cli.exchange.artifact import read_artifact
from ara_cli.exchange.imported_traces import imported_trees
from ara_cli.store import yaml_text
from ara_cli.store.workspace import Workspace
from tests import strict


def read(text, name="exploration_tree.yaml"):
    """A trace beside the claim C01: its strict nodes by id, each with its parent, and the problems."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for folder in ("logic", "trace", "claims/imported"):
            (root / folder).mkdir(parents=True)
        (root / "logic/claims.md").write_text("## C01: Tea cools\n")
        (root / "trace" / name).write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        artifact = read_artifact(root, "")
        (root / "claims/imported/t.yaml").write_bytes(yaml_text.dump(artifact.trace.model_dump()))
        tree = imported_trees(Workspace(root))
    assert not tree or strict.check_trace(yaml_text.dump({"tree": tree}).decode()) == []
    nodes, todo = {}, [(node, None) for node in tree]
    for node, parent in todo:
        own = node.pop("id").removeprefix("t::")
        todo += [(child, own) for child in node.pop("children", [])]
        nodes[own] = node | {"parent": parent}
    return nodes, [problem.removeprefix(f"trace/{name}:") for problem in artifact.folder.problems]


Q, E, D = "type: question, title: Why", "type: experiment, title: Lid", "type: dead_end, title: Foil"


@pytest.mark.parametrize(
    "text",
    [
        f"tree: [{{id: q, {Q}, children: [{{id: e, {E}, children: [{{id: d, {D}}}]}}]}}]",
        f"- {{id: q, {Q}, children: [{{id: e, {E}, children: [{{id: d, {D}}}]}}]}}",
        f"{{id: q, {Q}, children: [{{id: e, {E}, children: {{id: d, {D}}}}}]}}",
        f"root: {{id: q, type: question, question: Why, children: [{{id: e, {E}, children: [{{id: d, {D}}}]}}]}}",
        f"a_stream: [{{id: q, {Q}, children: [e]}}, {{id: e, name: Lid, result: '', children: d}}]\nb: [{{id: d, {D}}}]",
        "questions: [{id: q, question: Why, experiments: [{id: e, name: Lid, dead_ends: [{id: d, text: Foil}]}]}]",
        f"nodes: [{{id: d, {D}, parent: e}}, {{id: e, {E}, parent: q}}, {{id: q, {Q}, parent: null}}]\n"
        "edges: [{from: q, to: e}]",
        f"graph: {{nodes: [{{id: q, {Q}}}, {{id: e, {E}}}, {{id: d, {D}}}], edges: [q -> e, {{source: e, target: d}}]}}",
        f"nodes: [{{id: q, {Q}, parents: []}}, {{id: e, {E}, parents: [q]}}]\ndead_ends: [{{id: d, text: Foil, parent: e}}]",
        f"dag: {{q: {{{Q}, children: {{e: {{{E}}}}}}}, d: {{{D}, parent: e}}}}",
        f"version: 2\nmeta: {{id: x, type: trace}}\nq: {{{Q}}}\ne: {{{E}, parent: q}}\nd: {{{D}, parent: e}}",
        f"tree: [{{q: {{{Q}}}}}, {{e: {{{E}, parent: q}}}}]\n---\ntree: [{{id: d, {D}, parent: e}}]",
        "Tree:\n- {ID: q, Type: Question, Title: Why, Children: [e]}\n- {id: e, kind: experiment, title: Lid}\n"
        "- {id: d, type: Dead-End, title: Foil, parent_id: e}",
        f"dag: {{title: Tea, q: {{{Q}, children: 'e,'}}, e: {{{E}}}, d: {{{D}}}, edges: {{e: [d]}}}}",
        f"meta: &x {{{D}}}\ntree: [{{id: q, {Q}}}, {{id: e, {E}, parent: q}}, {{<<: *x, id: d, parent: e}}]",
    ],
)
def test_shapes(text):
    assert read(text) == (
        {
            "q": {"type": "question", "title": "Why", "parent": None},
            "e": {"type": "experiment", "title": "Lid", "parent": "q"},
            "d": {"type": "dead_end", "title": "Foil", "parent": "e"},
        },
        [],
    )


def test_markdown_with_a_yaml_block():
    text = """
        # The DAG

        ```yaml
        dag:
          try_foil:
            type: dead_end
            experiments: [{name: wrap, verdict: ✗}]
            depends_on: [nowhere]
          name: {description: An untyped node}
        open_questions:
          - Is glass better?
        next_decision: Buy a flask
        ```
        """
    nodes, problems = read(text, "research_dag.md")
    assert nodes == {
        "try_foil": {"type": "dead_end", "description": "also names: nowhere", "parent": None},
        "experiment-1": {"type": "experiment", "title": "wrap", "outcome": "✗", "parent": "try_foil"},
        "name": {"type": "note", "description": "An untyped node", "parent": None},
        "question-1": {"type": "question", "title": "Is glass better?", "parent": None},
    }
    assert [problem.split(":")[0] for problem in problems] == ["8", "12"]


def test_what_stands_beside_the_yaml_blocks_is_named():
    text = "```yaml title=t\n- id: a\n```\n| id |\n|-|\n| b |\n\n- c\n- d\n\n```\n- id: e\n```\n```yaml\n- id: f\n"
    nodes, problems = read(text, "dag.md")
    assert (list(nodes), [problem.split(":")[0] for problem in problems]) == (["a", "f"], ["4", "8", "11"])


def test_no_key_hides_another():
    nodes, _ = read("dag: {lid: {id: a, type: question, Title: x, TITLE: y}}")
    assert (nodes["a"]["title"], nodes["a"]["description"]) == ("x", "TITLE: y\nlisted as: lid")


@pytest.mark.parametrize(("line", "cause"), [("\t- id: a", "tab"), ("- id：a\n  type: b", "full-width colon")])
def test_invalid_yaml_has_its_cause_named(line, cause):
    _, (problem,) = read(f"# Trace\n```yaml\ntree:\n{line}\n```\n", "dag.md")
    assert problem.startswith(f"{4 + line.count(chr(10))}: this is not valid YAML") and cause in problem


def test_keys_that_the_standard_lacks_go_into_the_text():
    nodes, problems = read(
        """
        tree:
        - {id: 1.10, type: pivot, from: mug, to: flask, trigger: no, status: done, isolated: true}
        - {id: e, type: experiment, result: {temp: 060, at: [1, 2]}, evidence: {file: a.csv}, supports: [c01]}
        - {id: x, type: discovery, description: Seen., lesson: Look., evidence: [C01, C07]}
        """
    )
    assert nodes["1.10"] == {
        "type": "pivot",
        "prior_direction": "mug",
        "new_direction": "flask",
        "reason": "no",
        "isolated": True,
        "description": "status: done",
        "parent": None,
    }
    assert (nodes["e"]["result"], nodes["e"]["evidence"]) == ("temp: 060; at: (1, 2)", ["file: a.csv", "claim C01"])
    assert nodes["x"]["description"] == "Seen.\nlesson: Look."
    assert nodes["x"]["evidence"] == ["claim C01", "C07 (no such claim)"]
    assert problems == ["4: x cites C07, which is no claim."]


def test_bad_links_are_named_with_their_lines():
    nodes, problems = read(
        """
        tree:
        - id: a
          children:
          - {id: b, also_depends_on: [a, c, c]}
          - {id: c, also_depends_on: [b]}
          - {id: d, also_depends_on: [C01]}
          - {id: a, lesson: one, lesson: two}
          - ghost
        - {id: x, parent: y}
        - {id: y, parent: x}
        - {id: z, parents: [b, d]}
        edges: [{from: a, to: gone}]
        """
    )
    assert [int(problem.split(":")[0]) for problem in problems] == [3, 4, 5, 6, 7, 7, 10, 12]
    links = {name: node["also_depends_on"] for name, node in nodes.items() if "also_depends_on" in node}
    assert links == {"b": ["t::c"], "z": ["t::d"]}
    assert nodes["d"]["evidence"] == ["claim C01"]
    assert nodes["a-2"]["description"] == "lesson: one\nlesson (3): two"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("tree:\n  - id: N01\n    result: >\n  two degrees: cooler\n", 4),
        ("tree:\n- id: *x\n", 2),
        ("tree: " + "[" * 5000, 1),
        ("a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12)), 6),
        ("tree:\n- id: \x01", 2),
        ("just words", 1),
    ],
    ids=["indent", "alias", "deep", "bomb", "control", "text"],
)
def test_an_unreadable_trace_is_a_problem(text, line):
    nodes, (problem,) = read(text)
    assert not nodes and problem.startswith(f"{line}: ")


def test_a_long_chain_starts_again_at_the_top():
    nodes, problems = read("nodes:\n- {id: n0}\n" + "".join(f"- {{id: n{n + 1}, parent: n{n}}}\n" for n in range(1200)))
    assert (len(nodes), len(problems)) == (1201, 24)
    assert (nodes["n50"]["parent"], nodes["n50"]["description"]) == (None, "also names: n49")


def test_a_deep_chain_is_flattened_for_the_official_checker():
    chain = "".join(f"- {{id: n{n + 1}, parent: n{n}, evidence: [x]}}\n" for n in range(1, 40))
    nodes, problems = read(f"nodes:\n- {{id: n1, depends_on: n35}}\n{chain}")
    assert (len(nodes), problems) == (40, [])
    assert [nodes[name]["parent"] for name in ("n29", "n30", "n31", "n40")] == ["n28", "n29", "n29", "n29"]
    assert "description" not in nodes["n30"] and nodes["n40"]["description"] == "continues from: n39"


NAMES = st.sampled_from([*"abcdefg", "C01", "C02"])
VALUES = st.recursive(st.text("ab :#\n茶", max_size=5), lambda v: st.lists(v, max_size=2) | st.dictionaries(NAMES, v))
NODES = st.fixed_dictionaries(
    {"id": NAMES},
    optional={"type": st.sampled_from(["pivot", "decision", "dead_end", "experiment", "odd"])}
    | dict.fromkeys(("parents", "children", "also_depends_on", "evidence"), st.lists(NAMES, max_size=3))
    | dict.fromkeys(("title", "result", "reason", "alternatives", "isolated", "source_refs"), VALUES),
)


@settings(max_examples=60)
@given(st.lists(NODES, min_size=1, max_size=8))
def test_any_graph_keeps_its_nodes_and_is_strict(written):
    nodes, _ = read(yaml.safe_dump({"nodes": written}))
    assert len(nodes) == len(written) and {node["id"] for node in written} <= nodes.keys()


@pytest.mark.parametrize(
    "text", ["nodes:\n- {id: a}", "nodes:\n- {id: a, type: b, parent: a}", "\n[", "nodes:\n- {id: ' ', type: b}"]
)
def test_a_stored_trace_that_is_broken_is_named(tmp_path, text):
    assert imported_trees(Workspace(tmp_path)) == []
    (tmp_path / "claims/imported").mkdir(parents=True)
    (tmp_path / "claims/imported/t.yaml").write_text(text)
    with pytest.raises(AraError, match=r"^claims/imported/t.yaml:[23]: "):
        imported_trees(Workspace(tmp_path))
