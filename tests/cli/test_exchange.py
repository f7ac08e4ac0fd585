"""`ara import` and `ara export`, through the real command line."""

import os
import platform
import re
import shutil

import mdurl
import pytest
import yaml

from ara_cli.exchange.export import export
from ara_cli.exchange.importer import import_folder
from ara_cli.git.discovery import workspace_at
from tests import strict

CLAIMS = """
    # Claims

    ## C01: Tea cools
    - **Statement**: A cup loses `heat` <fast>.
    - **Status**: supported
    - **Out of scope**: flasks
    - **Run**: touch ran

    ## C02 — Lids help
    - Dependencies: C01
    """
TRACE = """
    tree:
    - id: N01
      type: question
      children: [{id: N02, type: experiment, evidence: [C02]}, {id: N03, type: dead_end, also_depends_on: [N02]}]
    """


@pytest.fixture
def project(folder):
    """An empty project, with an ARA folder beside it at `../tea`."""
    folder.git("init")
    folder.write("claims/.gitkeep", "")
    folder.commit()
    artifact(folder, "../tea")
    return folder


def artifact(repo, name, claims=CLAIMS, trace=TRACE):
    repo.write(f"{name}/logic/claims.md", claims)
    repo.write(f"{name}/trace/exploration_tree.yaml", trace)


def load(path):
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def contents(root):
    return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def kept(repo):
    """What a round trip keeps: the claims' ids, wording, scope and typed status, and the tree's shape."""
    claims = {}
    for path in repo.root.glob("claims/*.yaml"):
        claim = load(path)
        claims[path.stem] = claim | {"imported": claim["imported"].get("status")}
    nodes = [node for path in repo.root.glob("claims/imported/*") for node in load(path)["nodes"]]
    return claims, {node["id"]: (node["type"], node.get("parent"), node.get("also_depends_on")) for node in nodes}


def round_trip(repo):
    """Export strictly, and import that into a new project."""
    repo.ara("export", "../out")
    assert strict.check_folder(repo.scratch / "out") == []
    other = repo.at(repo.scratch / "other")
    other.git("init")
    other.write("claims/.gitkeep", "")
    assert other.json("import", "../out")["problems"] == []
    return other


def test_import_is_one_commit_of_open_claims(project):
    project.write("staged.txt", "mine")
    project.git("add", "staged.txt")
    done = project.json("import", "../tea")
    assert (done["claims"], done["nodes"], done["dead_ends"], done["problems"]) == (2, 3, 1, [])
    files = ["claims/C01.yaml", "claims/C02.yaml", "claims/imported/tea.yaml"]
    assert project.git("show", "--format=%s", "--name-only").split("\n") == ["ara: import tea", "", *files]
    assert project.git("status", "--short") == "A  staged.txt"
    claim = load(project.root / "claims/C01.yaml")
    assert claim.keys() == {"id", "title", "statement", "scope", "imported"}
    assert (claim["imported"]["status"], claim["imported"]["fields"]) == ("supported", {"Run": "touch ran"})
    assert [row["status"] for row in project.json("status")["claims"]] == ["open", "open"]

    again = project.json("import", "../tea")
    assert (again["claims"], again["written"], again["commit"]) == (2, [], None)
    assert project.git("rev-parse", "HEAD") == done["commit"]


def test_an_update_never_overwrites_an_edit(project):
    project.ara("import", "../tea")
    edited = project.write("claims/C01.yaml", b"# mine\n" + (project.root / "claims/C01.yaml").read_bytes())
    before = edited.read_bytes()
    artifact(project, "../tea", CLAIMS.replace("supported", "weakened") + "- Status: new\n", "tree: [")
    done = project.json("import", "../tea")
    assert (done["written"], done["kept"]) == (["claims/C02.yaml"], ["claims/C01.yaml"])
    assert done["problems"][0].startswith("logic/claims.md:3: ")
    assert edited.read_bytes() == before and project.git("status", "--short") == " M claims/C01.yaml"
    assert len(kept(project)[1]) == 3  # the trace that broke did not replace the good one


def test_a_prefix_keeps_two_artifacts_apart(project):
    project.ara("import", "../tea")
    artifact(project, "../b/tea", "## C01: Milk sours\n## C02: Cream too\n## C03: Not butter\n- Depends on: C01\n")
    before = contents(project.root / "claims")
    refused = project.json("import", "../b/tea", expect=2)
    assert "--prefix" in refused["error"]["fix"] and contents(project.root / "claims") == before

    project.ara("import", "../b/tea", "--prefix", "B")
    assert load(project.root / "claims/B-C03.yaml")["depends_on"] == ["B-C01"]
    project.ara("report")
    assert strict.check_trace((project.root / "evidence/exploration_tree.yaml").read_text()) == []
    assert project.json("export", "../out")["nodes"] == 6 and strict.check_folder(project.scratch / "out") == []
    trees = load(project.scratch / "out/trace/exploration_tree.yaml")["tree"]
    cited = {tree["id"]: tree["children"][0]["evidence"] for tree in trees}
    assert cited == {"tea::N01": ["C02"], "B-tea::N01": ["C04"]}


def test_two_traces_from_folders_of_one_name_are_both_kept(project):
    artifact(project, "../a/ara", "", "tree: [{id: N01, type: question, title: Tea}]")
    artifact(project, "../b/ara", "", "tree: [{id: N01, type: question, title: Milk}]")
    written = [project.json("import", name)["written"] for name in ("../a/ara", "../b/ara", "../b/ara")]
    assert written == [["claims/imported/ara.yaml"], ["claims/imported/ara-2.yaml"], []]


@pytest.mark.parametrize("trace", ["tree: [{id: root}, {id: milk}]", "tree: []"])
@pytest.mark.parametrize("claims", ["## {}-C01: It holds", ""])
def test_a_folder_never_replaces_the_trace_of_its_namesake(project, claims, trace):
    artifact(project, "../a/ara", claims.format("A"), "tree: [{id: root}, {id: tea}]")
    artifact(project, "../b/ara", claims.format("B"), trace)
    project.ara("import", "../a/ara")
    assert project.json("import", "../b/ara")["updated"] == project.json("import", "../b/ara")["written"] == []
    assert [node["id"] for node in load(project.root / "claims/imported/ara.yaml")["nodes"]] == ["root", "tea"]


def test_an_import_says_what_it_replaces_and_what_it_leaves_out(project):
    project.ara("import", "../tea")
    artifact(project, "../tea", trace="tree: [{id: N01, title: Reworded}, {id: N03}]")
    said = project.ara("import", "../tea").stdout
    assert "N02 is no longer in the trace" in said and "Updated: claims/imported/tea.yaml" in said
    assert kept(project)[1].keys() == {"N01", "N03"}

    artifact(project, "../copy", CLAIMS.replace("supported", "refuted"), "")
    assert "Here from elsewhere, so not imported: C01, C02" in project.ara("import", "../copy").stdout


def test_a_dry_run_is_a_checker_that_needs_no_project(folder):
    artifact(folder, "tea")
    before = contents(folder.root)
    assert folder.json("import", "tea", "--dry-run")["claims"] == 2 and contents(folder.root) == before
    artifact(folder, "tea", CLAIMS.replace("Dependencies: C01", "Dependencies: C09"))
    assert "logic/claims.md:10: C02 depends on C09" in folder.ara("import", "tea", "--dry-run", expect=1).stdout
    assert "tea/logic/claims.md:10: " in folder.ara("import", ".", "--dry-run", expect=1).stdout
    assert "Name an ARA folder" in folder.ara("import", "tea/trace", "--dry-run", expect=2).stderr


def test_a_parent_folder_is_one_import_that_prefixes_only_the_ids_that_clash(project):
    artifact(project, "../all/tea")
    artifact(project, "../all/milk/ara", "## C01: Milk sours\n", "tree: [{id: N01, evidence: C01}]")
    artifact(project, "../all/own/ara", "## OWN-C01: Sugar melts\n", "tree: [{id: a}]")
    artifact(project, "../all/quiet/ara", "", "tree: [{id: b}]")
    project.write("../all/docs/claims.md", "## C01: Only documentation\n")
    done = project.json("import", "../all")
    prefixes = {found["folder"]: found["prefix"] for found in done["artifacts"]}
    assert prefixes == {"milk/ara": "milk-", "own/ara": "", "quiet/ara": "", "tea": "tea-"}
    assert (done["claims"], done["nodes"], done["problems"]) == (4, 6, [])
    names = [
        "OWN-C01",
        "imported/ara-2",
        "imported/ara",
        "imported/milk-ara",
        "imported/tea",
        "milk-C01",
        "tea-C01",
        "tea-C02",
    ]
    assert project.git("show", "--format=", "--name-only").split() == [f"claims/{name}.yaml" for name in names]
    assert load(project.root / "claims/tea-C02.yaml")["depends_on"] == ["tea-C01"]
    assert project.json("import", "../all")["written"] == []

    # Those that are here keep their ids, whichever folders come and go.
    shutil.rmtree(project.scratch / "all/milk")
    artifact(project, "../all/honey", "## OWN-C01: Honey runs\n", "tree: [{id: c}]")
    assert project.json("import", "../all")["written"] == ["claims/honey-OWN-C01.yaml", "claims/imported/honey.yaml"]


def test_no_link_is_followed_out_of_a_folder(project):
    project.write("../linked/logic/claims.md", "## C01: Tea\n")
    (project.scratch / "linked/trace").symlink_to(project.scratch / "tea/trace")
    done = project.json("import", "../linked")
    assert done["nodes"] == 0 and "link out of the folder" in done["problems"][0]

    (outside := project.scratch / "outside").mkdir()
    (project.root / "claims/imported").symlink_to(outside)
    project.ara("import", "../tea", "--prefix", "T", expect=2)
    (project.scratch / "out").mkdir()
    (project.scratch / "out/logic").symlink_to(outside)
    project.ara("export", "../out", expect=2)
    assert contents(outside) == {} and not (project.root / "claims/T-C01.yaml").exists()


def test_a_refused_commit_is_made_by_the_next_import(project):
    hook = project.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    assert "not committed yet" in project.ara("import", "../tea").stderr
    assert project.git("diff", "--cached", "--name-only") == ""
    hook.unlink()
    assert project.json("import", "../tea")["commit"] and project.git("status", "--short") == ""


def test_round_trip(project):
    project.ara("import", "../tea", "--prefix", "T")
    assert kept(round_trip(project)) == kept(project)
    assert project.json("import", "../out")["written"] == []


def test_export_has_the_verdicts_and_their_evidence(repo):
    repo.claim(run={"labels": ["pilot"]}, gates={"good": "acc >= 0.9"}, scope={"out": ["big models"]})
    repo.claim("A-C99", depends_on=["c1", "GONE-C7"])
    repo.commit()
    repo.run(expect=3)
    other, out = round_trip(repo), repo.scratch / "out"
    claims = strict.read_claims((out / "logic/claims.md").read_text())
    assert (claims["C01"]["status"], claims["C01"]["out of scope"]) == ("refuted (pilot)", "big models")
    assert (claims["C02"]["ledger id"], claims["C02"]["dependencies"]) == ("A-C99", "C01")
    assert "| fail | 0: 0.85; 1: 0.851; 2: 0.852 |" in (out / "evidence/results/C01.md").read_text()
    assert "## E01: It learns." in (out / "logic/experiments.md").read_text()
    back = load(other.root / "claims/C1.yaml")
    assert back["imported"]["status"] == "refuted (pilot)" and not back.keys() & {"run", "gates"}
    other.ara("export", "../second")
    question = next(n for n in load(repo.scratch / "second/trace/exploration_tree.yaml")["tree"] if "children" in n)
    assert all("not a verdict" in node["provenance"] for node in (question, *question["children"]))

    (repo.root / "claims/C1.yaml").unlink()
    written = (result := out / "evidence/results/C01.md").read_bytes()
    result.write_bytes(written + b"Mine.")  # left there, it would pass for the evidence of the next C01
    assert "evidence/results/C01.md" in repo.ara("export", "../out", expect=2).stderr
    result.write_bytes(written)
    assert repo.json("export", "../out")["removed"] == ["evidence/results/C01.md"]
    assert strict.check_folder(out) == [] and "dead_end" in (out / "trace/exploration_tree.yaml").read_text()
    artifact(repo, "../milk", "## C1: Milk sours\n", "tree: [{id: a}]")
    assert "C1 takes over the evidence of a deleted claim" in repo.ara("import", "../milk").stdout


def test_export_has_the_environment_and_the_lessons(repo):
    def support_levels_and_lessons():
        repo.ara("export", "../out")
        assert strict.check_folder(repo.scratch / "out") == []
        nodes = load(repo.scratch / "out/trace/exploration_tree.yaml")["tree"]
        for node in nodes:
            nodes += node.get("children", [])
        support_levels = {node["id"]: node.get("support_level") for node in nodes}
        return support_levels, [node.get("lesson") for node in nodes if node["type"] == "dead_end"]

    repo.write("util.py", "import mdurl\nBASE = 0.7\n")
    repo.claim(run={"command": "python train.py {seed}"})
    repo.commit()
    repo.run(expect=3)
    assert support_levels_and_lessons()[1] == [
        "The claim did not hold as it was stated and tested: good fails on 3 seeds."
    ]
    environment = (repo.scratch / "out/src/environment.md").read_text()
    for line in (f"- **Python**: {platform.python_version()}", f"mdurl {mdurl.__version__}", "- **Seeds**: 0, 1, 2"):
        assert line in environment

    repo.ara("note", "C1", "--dead-end", "A low base cannot learn.")
    artifact(repo, "../tea")
    repo.ara("import", "../tea")
    support_levels, lessons = support_levels_and_lessons()
    assert lessons == ["A low base cannot learn.", None, "A low base cannot learn."]
    assert all((level is None) == name.startswith("N0") for name, level in support_levels.items())
    assert support_levels["claim:C1"] == "explicit"


def test_export_overwrites_only_its_own_files(repo):
    artifact(repo, "../tea")
    before = contents(repo.scratch / "tea")
    assert "logic/claims.md" in repo.ara("export", "../tea", expect=2).stderr
    assert contents(repo.scratch / "tea") == before
    repo.ara("export", ".", expect=2)

    notes = repo.write("../out/notes.md", "mine")
    repo.ara("export", "../out")
    paper = repo.write("../out/PAPER.md", "edited")
    assert "PAPER.md" in repo.ara("export", "../out", expect=2).stderr
    assert (notes.read_text(), paper.read_text()) == ("mine", "edited")

    repo.write("claims/C2.yaml", "id: [")
    assert "claims/C2.yaml" in repo.ara("export", "../new", expect=2).stderr


def test_the_bundled_ledger_exports_strictly(folder):
    folder.ara("init", "--example", "treeheap")
    ours = {path.stem: load(path) for path in folder.root.glob("claims/*.yaml")}
    back = kept(round_trip(folder))[0]
    assert back.keys() == ours.keys()
    for name, claim in ours.items():
        assert back[name]["statement"].split() == claim["statement"].split()
        assert str(back[name].get("scope")).split() == str(claim.get("scope")).split()


def test_the_samples(folder, shared, monkeypatch):
    """In this process, since three launches for each sample would take most of the suite's time."""
    monkeypatch.setattr(os, "environ", folder.env)
    samples = shared / "ara-samples"
    rows = re.findall(r"(?m)^\| `(.+?)` \| (\d+) \| (\d+) \| (\d+) \|", (samples / "SOURCES.md").read_text("utf-8"))
    assert rows
    for name, *counts in rows:
        first, second, out = (folder.root / name / part for part in ("first", "second", "out"))
        for root in (first, second):
            folder.at(root).git("init")
        done = import_folder(workspace_at(first), samples / name, "", dry_run=False)
        assert [done.claims, done.nodes, done.dead_ends] == list(map(int, counts)), name
        assert all(re.match(r"\S+:\d+: ", problem) for problem in done.problems)
        export(workspace_at(first), out)
        assert strict.check_folder(out) == [], name
        assert import_folder(workspace_at(second), out, "", dry_run=False).problems == [], name
        (claims, shape), back = kept(folder.at(first)), kept(folder.at(second))
        assert back[0] == claims, name
        assert back[1] == shape or not shape, name  # the standard has no empty tree
