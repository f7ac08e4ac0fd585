"""`ara report`, and the checks on what it writes."""

import re
import shutil

import pytest
import yaml

from ara_cli.schema.trace import Trace
from tests.unit.views_helpers import HOSTILE, html_tags, links, shown


def page(repo, folder="C1"):
    return shown((repo.root / "evidence" / folder / "README.md").read_text())


def evidence(repo):
    return {
        path.relative_to(repo.root): path.read_bytes() for path in repo.root.glob("evidence/**/*") if path.is_file()
    }


def check_files(repo):
    """Every link resolves, no page holds foreign HTML, and every tree is strict. Returns the whole tree's nodes."""
    for path in repo.root.glob("evidence/**/README.md"):
        assert [link for link in links(path.read_text()) if not (path.parent / link.partition("#")[0]).exists()] == []
        assert html_tags(path.read_text()) <= {"details", "summary"}
    trees = {
        path: Trace.model_validate(yaml.safe_load(path.read_bytes())) for path in repo.root.glob("evidence/**/expl*")
    }
    whole = trees.get(repo.root / "evidence/exploration_tree.yaml")
    return whole and {node.id: node for node in whole.nodes()}


def findings(repo):
    return repo.json("verify", expect=1)["findings"]


def test_an_eventful_history_is_all_on_the_page(repo):
    keys = {
        "scope": {"in": ["this toy"], "out": ["the world"]},
        "ablations": {"boost": {"less": {"boost": -0.5}}},
        "profiles": {"hard": {"params": {"boost": -0.3}}},
        "reported": {"source": "their table", "metrics": {"acc": 0.87654}},
    }
    script = (repo.root / "train.py").read_text()
    repo.write("train.py", "import os\nassert os.environ['ARA_SEED'] != os.environ.get('CRASH')\n" + script)
    repo.claim(run={"params": {"boost": 0}, "seeds": [0, 1, 2]}, gates={"good": "acc >= 0.9"}, **keys)
    repo.commit()
    repo.env["CRASH"] = "1"
    repo.run(expect=5)
    del repo.env["CRASH"]
    repo.run(expect=3)
    repo.claim(run={"params": {"boost": 0}, "seeds": [0, 1]}, **keys)
    amended = repo.run("--reason", "The bar was a typo.")["record"]
    repo.ara("audit", "C1", "--ablate", "boost")
    repo.ara("retract", repo.run("--set", "boost=0.1")["record"], "--reason", "A slip.")
    repo.run("--profile", "hard", expect=3)
    repo.write("util.py", "BASE = 0.85\nUNUSED = 1\n")
    repo.ara("keep", "C1", "--reason", "Only a name.")
    repo.ara("note", "C1", "--dead-end", "Dropout did nothing.")
    check_files(repo)  # the records' own pages need no report
    repo.ara("report")

    text = page(repo)
    verdict = text.splitlines()[1]
    assert all(word in verdict for word in ("supported", "amended", "earlier refuted", "refuted on hard", amended))
    in_order = [
        "The claim was refuted, and then its goalposts were amended.",
        "It learns.",
        "this toy\nWhat it does not show: the world",
        "good: acc >= 0.8\n✅ pass\n0.8505 (95%: 0.844 to 0.857)\n≥ 0.8\n0.85, 0.851",
        "amended: the goalposts moved after a verdict",
        "On main: Audit: The claim depends on boost",
        "Gates on hard",
        "their table",
        "0.8505 (0.85 to 0.851)\n0.5505 (0.55 to 0.551)\n0.87654",
        "less\n❌ refuted\n❌ fail 0.35 [0.34, 0.36]\n0.3505 (0.35 to 0.351)",
        "Exploration tree",
        "RETRACTED (A slip.): exploratory run, not counted",
        "Only a name.",
        "dead end: Dropout did nothing.",
        "Reason: The bar was a typo.",
        "the claim was ❌ refuted",
        "good: acc >= 0.9\n❌ fail\n0.851 (95%: 0.849 to 0.853)\n≥ 0.9\n0.85 ✗, 0.851 ✗, 0.852 ✗",
        "2\ngood 0.852 ✗",
        "seed 1\ncrashed (AssertionError",
        f"Pre-registration: commit {repo.git('rev-list', '-1', 'HEAD', '--', 'claims')[:12]}",
        "Machine: ",
        "Watched by: the ",
        "util.py",
    ]
    for expected in in_order:
        assert expected in text
        text = text[text.index(expected) :]
    assert f"ara reproduce {amended}" in (repo.root / "evidence/C1/README.md").read_text()
    assert repo.json("verify") == {"ok": True, "records": len(repo.records()), "findings": [], "remarks": []}
    nodes = check_files(repo)
    assert nodes.keys() >= {folder.name for folder in repo.records()}
    assert [child.title for child in nodes[amended].children] == ["Audit of boost", "Verdict kept"]

    repo.write("util.py", "BASE = 0.86\n")
    repo.run()
    removed = repo.json("report")["removed"]
    assert re.search("Outdated audits.*\nAudit of boost.*depends on boost", page(repo))
    assert [name[:25] for name in removed] == ["evidence/C1/plot-ablation"]
    assert repo.git("show", "--format=", "--name-only", "--diff-filter=D") == removed[0]
    assert "evidence/C1/README.md" in repo.git("show", "--format=", "--name-only")
    assert repo.git("status", "--short") == " M util.py"


def test_one_commit_the_same_bytes_in_a_clone_and_no_touch_on_the_users_work(repo, tmp_path):
    repo.write(".gitignore", "__pycache__/\ndata.txt\n")
    repo.write("data.txt", "only here")
    repo.claim(run={"inputs": {"data": "data.txt"}})
    repo.commit()
    repo.write("staged.txt", "mine")
    repo.git("add", "staged.txt")
    done = repo.ara("run", "C1", "--report", "--json")
    assert yaml.safe_load(done.stdout)["runs"][0]["status"] == "supported"
    assert repo.git("log", "-2", "--format=%s").splitlines() == ["ara: report", "ara: run C1: supported"]
    head = repo.git("rev-parse", "HEAD")
    assert repo.json("report")["commit"] is None
    assert (repo.git("rev-parse", "HEAD"), repo.git("status", "--short")) == (head, "A  staged.txt")

    repo.git("clone", ".", tmp_path / "clone")
    clone = repo.at(tmp_path / "clone")
    for name in ("README.md", "exploration_tree.yaml", "C1/README.md", "C1/plot-margins.svg"):
        (clone.root / "evidence" / name).unlink()
    assert "input not here" in clone.status()["qualifiers"]
    assert clone.json("report")["commit"] is None
    assert evidence(clone) == evidence(repo)

    repo.git("clone", "--config", "core.autocrlf=true", ".", tmp_path / "windows")
    windows = repo.at(tmp_path / "windows")
    assert b"\r\n" in (windows.root / "evidence/README.md").read_bytes()
    assert windows.json("verify") == {"ok": True, "records": 1, "findings": [], "remarks": []}
    assert windows.json("report")["written"] == []


def test_verify_tells_an_edit_from_age_and_status_checks_the_pages(repo):
    repo.run("--report")
    repo.ara("status", "--check")
    repo.write("util.py", "BASE = 0.5\n")
    repo.commit()
    repo.run(expect=3)
    assert repo.ara("status", "--check", expect=1).stderr.count("shows C1 as supported, but it is refuted") == 2
    assert "Outdated" in repo.json("verify")["remarks"][0]
    repo.ara("report")

    names = [
        "evidence/README.md",
        "evidence/exploration_tree.yaml",
        "evidence/C1/README.md",
        "evidence/C1/plot-margins.svg",
    ]
    for name in names:
        repo.write(name, (repo.root / name).read_bytes().replace(b"refuted", b"supported").replace(b"fail", b"pass"))
    assert {finding.split(" was edited")[0] for finding in findings(repo)} == set(names)
    repo.write(names[2], "All is well.\n")
    assert repo.json("report")["commit"] is None
    assert repo.git("status", "--short") == ""

    repo.git("rm", names[3])
    repo.commit()
    assert [finding.split(" was deleted")[0] for finding in findings(repo)] == [names[3]]
    repo.git("rm", *names[:3])
    repo.commit()
    assert "evidence/README.md was deleted" in findings(repo)[0]


@pytest.mark.parametrize("how", ["--no-squash", "--squash"])
def test_report_settles_a_merge_conflict(repo, how):
    repo.git("branch", "other")
    first = repo.run("--report")["record"]
    repo.git("switch", "other")
    second = repo.run("--report")["record"]
    assert "CONFLICT" in repo.git("merge", how, "main", check=False)
    assert "merge conflict" in repo.ara("status", "--check", expect=1).stderr
    assert "git commit" in repo.ara("report").stdout
    assert repo.git("ls-files", "--unmerged") == ""
    repo.git("commit", "--no-edit")
    assert first in page(repo) and second in page(repo)
    assert repo.json("report")["commit"] is None


def test_settings_that_two_branches_named_alike_keep_their_own_figures(repo):
    repo.claim(run={"command": "cp {data} {out}/metrics.json", "inputs": {"data": "own.json"}})
    for name, acc in {"own.json": 0.85, "main/new.json": 0.95, "other/new.json": 0.15}.items():
        repo.write(name, f'{{"acc": {acc}}}')
    repo.commit()
    repo.git("branch", "other")
    repo.run("--data", "main/new.json")
    repo.git("switch", "other")
    repo.run("--data", "other/new.json", expect=3)
    repo.git("merge", "--no-edit", "main")
    repo.ara("report")
    assert "acc\n0.95\n0.15" in page(repo)
    plots = repo.root.glob("evidence/C1/plot-margins-*.svg")
    assert sorted(": pass<" in path.read_text() for path in plots) == [False, True]
    _, first, second = repo.status()["settings"]
    assert first["name"] == "new.json" and re.fullmatch(r"new\.json \([0-9a-f]{6}\)", second["name"])
    repo.ara("status", "--check")


def test_status_checks_what_the_pages_show_of_other_settings(repo):
    repo.claim(run={"command": "cp {data} {out}/metrics.json", "inputs": {"data": "own.json"}})
    repo.write("own.json", '{"acc": 0.85}')
    repo.write("a|b_*.json", '{"acc": 0.15}')
    refuted = repo.run("--data", "a|b_*.json", "--report", expect=3)["record"]
    repo.ara("status", "--check")
    repo.ara("retract", refuted, "--reason", "Wrong data.")
    said = repo.ara("status", "--check", expect=1).stderr
    assert said.count("shows C1 on a|b_*.json as refuted, but it is open") == 2


def test_a_verdict_that_is_no_longer_its_records_says_so(repo):
    script = (repo.root / "train.py").read_text()
    repo.write("train.py", script.replace("BASE +", "float(os.environ.get('ACC', BASE)) +"))
    repo.commit()
    repo.env["ACC"] = "0.1"
    first = repo.run(expect=3)["record"]
    del repo.env["ACC"]
    repo.run(expect=4)
    assert "0.475 (repeats disagree)" in repo.ara("show", "C1").stdout
    repo.ara("retract", first, "--reason", "Wrong data.")
    repo.ara("report")
    assert re.match("✅ supported .*That record says inconclusive", page(repo).splitlines()[1])

    repo.claim(gates={"good": "acc >= 0.9"})
    repo.ara("report")
    assert "Ours (stale)" in page(repo)
    assert re.search(r"gates and the figures of the last run.*\n.*\ngood +pass", repo.ara("show", "C1").stdout)


def test_renamed_removed_and_broken_claims(repo):
    for name in ("OLD", "GONE", "BAD", "IDEA"):
        repo.claim(name, run={"seeds": [0]})
    repo.ara("run", "OLD", "GONE", "BAD", "--report")
    for name in ("OLD", "GONE", "IDEA"):
        (repo.root / f"claims/{name}.yaml").unlink()
    repo.claim("NEW", run={"seeds": [0]}, aliases=["old"])
    repo.claim("C1", depends_on=["OLD", "nowhere"])
    repo.write("claims/BAD.yaml", "id: BAD\nstatment: x\n")
    mine = repo.write("evidence/OLD/sketch.svg", "<svg/>")
    assert "claims/BAD.yaml:2" in repo.ara("report", expect=2).stderr

    (record,) = repo.records("OLD")
    assert f"../OLD/{record.name}/README.md" in links((repo.root / "evidence/NEW/README.md").read_text())
    assert "belong to NEW" in page(repo, "OLD")
    assert "Depends on: NEW (supported)" in page(repo)
    assert "GONE: Orphaned: no claim has this id. Its last verdict was ✅ supported" in page(
        repo, ""
    ) and "claims/BAD.yaml" in page(repo, "")
    assert "supported" not in page(repo, "BAD").splitlines()[1]
    assert list(repo.root.glob("evidence/OLD/*.svg")) == [mine]
    assert not (repo.root / "evidence/IDEA").exists()
    assert repo.records("GONE")[0].name in check_files(repo)

    (record / "evidence.yaml").write_text("[")
    assert f"{record.name}/evidence.yaml" in repo.ara("report", expect=2).stderr
    assert f"unreadable, and so not counted: {record.name}" in page(repo, "NEW")


def test_hostile_text_and_a_typed_status(repo):
    repo.claim(
        "学习-1", title=HOSTILE, statement=HOSTILE, imported={"source": HOSTILE, "status": "**refuted** | 未验证"}
    )
    repo.ara("note", "学习-1", "--insight", HOSTILE)
    repo.ara("report")
    line = " ".join(HOSTILE.split())
    assert page(repo, "学习-1").count(line) == 4
    assert "typed the status “**refuted** | 未验证”" in page(repo, "学习-1")
    assert HOSTILE in [node.description for node in check_files(repo).values()]
    repo.ara("status", "--check")
    assert repo.json("verify")["remarks"] == []


def test_report_writes_through_no_link_and_over_no_unsaved_file(repo, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "README.md").write_text("precious")
    repo.claim("C2")
    repo.claim("C3")
    mine = repo.write("evidence/C2/README.md", "My notes.\n")
    (repo.root / "evidence/C1").symlink_to(outside)
    (repo.root / "evidence/README.md").symlink_to(outside / "README.md")
    said = repo.ara("report", expect=2).stderr
    assert "evidence/C1 is a link" in said and "evidence/C2/README.md was not written by ara" in said
    assert "not committed as they are: claims/C2.yaml, claims/C3.yaml" in said
    assert {path.name: path.read_text() for path in outside.iterdir()} == {"README.md": "precious"}
    assert mine.read_text() == "My notes.\n"
    assert "open" in page(repo, "C3") and "3 claims: 3 open" in page(repo, "")


def test_a_refused_commit_leaves_nothing_staged_and_the_next_report_makes_it(repo):
    record = repo.run("--report")["record"]
    repo.ara("retract", record, "--reason", "Wrong data.")
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\necho not today\nexit 1\n").chmod(0o755)
    assert "not today" in repo.ara("report", expect=1).stderr
    assert repo.git("diff", "--cached", "--name-only") == ""
    shutil.rmtree(repo.root / ".git/hooks")
    assert repo.json("report")["removed"] == ["evidence/C1/plot-margins.svg"]
    assert repo.git("status", "--short") == ""
    assert "open: its runs are all retracted" in page(repo)


def test_an_empty_project_in_a_subfolder_without_a_commit(folder):
    folder.git("init")
    inner = folder.at(folder.root / "paper")
    (inner.root / "claims").mkdir()
    assert inner.json("verify")["findings"] == []
    assert inner.json("report")["written"] == ["evidence/README.md", "evidence/exploration_tree.yaml"]
    assert list(check_files(inner)) == ["ledger"]
