"""What the index and a claim's page tell a reviewer, and that the cache of pages changes none of it."""

import re
import shutil

import ara_cli
from ara_cli.reports.shared_files import stamped
from tests.cli.test_report import check_files, evidence, page
from tests.cli.test_stages import SWEEP, study, write  # noqa: F401
from tests.unit.views_helpers import links


def test_the_index_opens_with_the_introduction_and_groups_the_claims(repo):
    repo.write("claims/README.md", "# Lids\n\nSee [one](C1.yaml) and `<b>`. <!-- mine --> <details>\n\n```\nopen")
    gates = {"good": "acc >= 0.8", "great": {"check": "acc >= 0.9", "over": "mean"}}
    reported = {"status": "holds", "note": "They used more data."}
    repo.claim("LR-1", title="Warm-up helps", run={"labels": ["pilot", "toy"]}, gates=gates, reported=reported)
    repo.claim("LR-2", run={"labels": ["pilot"]}, profiles={"big": {"params": {"boost": 0.1}}})
    repo.commit()
    repo.ara("run", "LR-1", "LR-2", expect=3)
    repo.run("--profile", "big", "--report", claim="LR-2")
    check_files(repo)

    index = page(repo, "")
    assert index.startswith("Lids\nSee one and <b>.  <details>\n3 claims: 1 supported, 1 refuted, 1 open.")
    assert "../claims/C1.yaml" in links((repo.root / "evidence/README.md").read_text())
    assert "LR claims (all: pilot)\nOn main\nOn big\nWarm-up helps LR-1 (authors: holds)\n" in index
    assert "❌ refuted; 1 of 2 gates; great 0.851 [0.85, 0.853], needs ≥ 0.9; toy\n" in index
    assert index.count("pilot") == repo.ara("status").stdout.count("pilot") == 1
    assert "The authors reported: “holds”. They used more data.\nGates" in page(repo, "LR-1")


def test_a_sweep_and_its_stages_are_on_the_pages_and_in_show(study):  # noqa: F811
    write(study, **SWEEP)
    study.commit()
    study.run("--report")
    check_files(study)
    sweep, run = (record.name for record in study.records())
    for text in (page(study), page(study, f"C1/{sweep}"), page(study, f"C1/{run}")):
        assert "ours\nlr=1\n59\nours\nlr=2\n60\nwinner" in text
    assert "train\nsh train.sh {prepare} {model} {lr} {seed} {out}\n12\n" in page(study)
    shown = study.ara("show", "C1").stdout
    assert re.search(r"base +lr=2 +50 +winner", shown) and re.search(r"stage prepare.*: \.ara/stages/\w+", shown)
    assert "winner" in study.ara("show", sweep).stdout


def test_no_page_cites_a_squashed_commit_and_a_shallow_clone_agrees(repo, tmp_path):
    registered = repo.git("rev-parse", "HEAD")[:12]
    repo.git("switch", "-c", "work")
    repo.commit("Squashed away")
    squashed = repo.git("rev-parse", "HEAD")[:12]
    repo.run("--report")
    assert squashed in page(repo)
    repo.git("switch", "main")
    repo.git("merge", "--squash", "work")
    repo.commit()
    repo.ara("report")
    assert registered in page(repo) and "taken away" in page(repo)
    assert [path for path in repo.root.glob("evidence/**/README.md") if squashed in path.read_text()] == []

    repo.git("clone", "--depth", "1", repo.root.as_uri(), tmp_path / "shallow")
    assert repo.at(tmp_path / "shallow").json("report")["written"] == []


def test_a_page_from_an_older_ara_is_outdated(repo):
    repo.run("--report")
    repo.write("evidence/C1/README.md", stamped("README.md", b"# C1\n\n**supported**\n"))
    assert "older ara" in repo.ara("status", "--check", expect=1).stderr
    assert "Outdated" in repo.json("verify")["remarks"][0]


def test_the_cache_changes_no_page(repo, monkeypatch):
    for name, value in repo.env.items():
        monkeypatch.setenv(name, value)
    for number in range(80):  # enough to be shared out among the cores
        repo.claim(f"IDEA-{number}", depends_on=["C2"] if number == 1 else [])
    repo.claim("C2", depends_on=["C1"])
    repo.commit()
    project = ara_cli.open(repo.root)
    project.report()

    def written():
        names = project.report().written
        cached = evidence(repo)
        assert project.verify().remarks == []  # it draws every page anew
        assert project.report().commit is None and evidence(repo) == cached
        assert repo.git("status", "--short", "evidence") == ""
        return {name.removeprefix("evidence/").partition("/")[0] for name in names} - {
            "README.md",
            "exploration_tree.yaml",
        }

    assert written() == set()
    repo.run(claim="C2")
    assert written() == {"C2", "IDEA-1"}
    repo.run()
    assert written() == {"C1", "C2", "IDEA-1"}
    repo.write("util.py", "BASE = 0.5\n")
    assert written() == {"C1", "C2", "IDEA-1"}
    shutil.rmtree(repo.root / "evidence/IDEA-5")
    repo.write("evidence/IDEA-6/README.md", "All is well.\n")
    repo.git("rm", "--cached", "evidence/IDEA-7/README.md")
    repo.git("commit", "-m", "Drop a page from git alone")
    assert written() == {"IDEA-5", "IDEA-6", "IDEA-7"}


def test_a_page_shows_samples_rows_variables_pointers_and_absent_runs(repo):
    script = """
    import json, os
    out = os.environ["ARA_OUT"]
    open(out + "/log.csv", "w").write(f"step,acc,test\\n1,{os.environ['LEVEL']},\\n2,,0.5\\n")
    json.dump({"samples": ["le <chat>"]}, open(out + "/findings.json", "w"))
    """
    repo.write("train.py", script)
    repo.claim(run={"metrics": "{out}/log.csv", "seeds": [0]}, imported={"fields": {"Proof": "tables/t1.md"}})
    repo.commit()
    repo.env["LEVEL"] = "0.1"
    absent = repo.run(expect=3)["record"]
    repo.git("reset", "--hard", "HEAD~")
    repo.env["LEVEL"] = "0.9"
    repo.run("--report")
    expected = ["tables/t1.md", "acc was read in row 1", "le <chat>", "LEVEL", "under run.env", absent, "run: refuted"]
    for text in (page(repo), repo.ara("show", "C1").stdout):
        assert [part for part in expected if part not in text] == []
