"""Whatever is done to a verdict, the status, the page or `ara verify` shows it."""

import json
import shutil

import pytest
import yaml

from ara_cli.schema.base import fingerprint


def edit(folder, change, reseal=False):
    content = yaml.safe_load((folder / "evidence.yaml").read_bytes())
    change(content)
    if reseal:
        del content["seal"]
        content["seal"] = fingerprint(content)
    (folder / "evidence.yaml").write_text(yaml.safe_dump(content))


def findings(repo):
    return "\n".join(repo.json("verify", expect=1)["findings"])


@pytest.fixture
def refuted(repo):
    repo.claim(gates={"good": "acc >= 0.9"})
    repo.run(expect=3)
    return repo


def test_a_loosened_threshold_needs_a_reason_and_stays_marked(refuted):
    refuted.claim()
    assert (refuted.status()["status"], refuted.status()["was"]) == ("stale", "refuted")
    assert "--reason" in refuted.ara("run", "C1", expect=2).stderr and len(refuted.records()) == 1
    result = refuted.run("--reason", "0.9 was a typo")
    assert (result["launched"], result["qualifiers"]) == (0, ["amended", "earlier refuted"])
    refuted.write("util.py", "BASE = 0.95")
    refuted.commit()
    assert refuted.run()["qualifiers"] == ["amended", "earlier refuted"]
    assert "0.9 was a typo" in refuted.ara("show", "C1").stdout


def test_a_threshold_in_a_param_is_a_goalpost(repo):
    repo.claim(run={"params": {"bar": 0.9}}, gates={"good": "acc >= params.bar"})
    repo.run(expect=3)
    repo.claim(run={"params": {"bar": 0.1}}, gates={"good": "acc >= params.bar"})
    assert "--reason" in repo.ara("run", "C1", expect=2).stderr


def test_dropping_a_seed_shows_whether_it_failed_or_crashed(repo):
    repo.claim(gates={"good": "acc > 0.85"})
    repo.run(expect=4)
    repo.claim(gates={"good": "acc > 0.85"}, run={"seeds": [1, 2]})
    assert "the seeds" in repo.ara("run", "C1", expect=2).stderr
    repo.write("util.py", "import os\nBASE = 0.85 + 0 / int(os.environ['ARA_SEED'])")
    repo.claim("C2")
    repo.run(claim="C2", expect=5)
    repo.claim("C2", run={"seeds": [1, 2]})
    assert "seed dropped" in repo.run(claim="C2")["qualifiers"]


def test_a_threshold_is_bound_by_an_invalid_run_that_showed_figures(repo):
    repo.write("util.py", "import os\nBASE = 0.6 + 0 / (2 - int(os.environ['ARA_SEED']))")
    repo.run(expect=5)
    repo.write("util.py", "BASE = 0.6")
    repo.claim(gates={"good": "acc > 0.5"})
    assert "--reason" in repo.ara("run", "C1", expect=2).stderr
    assert "amended" in repo.run("--reason", "too high", "--report")["qualifiers"]
    assert "acc >= 0.8" in (repo.root / "evidence/C1/README.md").read_text()


def test_editing_a_comment_does_not_start_afresh(repo):
    repo.write("util.py", "import os\nBASE = float(os.environ['LUCK'])\n")
    repo.env["LUCK"] = "0.1"
    repo.run(expect=3)
    repo.env["LUCK"] = "0.9"
    assert repo.run("--fresh", expect=4)["status"] == "inconclusive"
    repo.write("util.py", "import os\nBASE = float(os.environ['LUCK'])  # again\n")
    assert repo.run(expect=4)["status"] == "inconclusive"
    repo.write("util.py", "import os\nBASE = float(os.environ['LUCK']) + 0\n")
    assert "earlier failed" in repo.run()["qualifiers"]


def test_a_retraction_stops_a_record_counting_and_stays_visible(refuted):
    name = refuted.records()[0].name
    refuted.ara("retract", name[-8:], "--reason", "wrong data")
    assert (refuted.status()["status"], refuted.status()["qualifiers"]) == ("open", ["earlier refuted"])
    assert "RETRACTED (wrong data)" in refuted.ara("show", "C1").stdout
    assert "already" in refuted.ara("retract", refuted.records()[0], "--reason", "x", expect=2).stderr
    assert refuted.run(expect=3)["launched"] == 3
    refuted.ara("verify")


def test_keep_carries_a_verdict_over_code_and_nothing_else(repo):
    repo.run()
    assert "not stale" in repo.ara("keep", "C1", "--reason", "x", expect=2).stderr
    for comment in ("tidy", "tidier"):
        repo.write("util.py", f"BASE = 0.15\n{comment} = 1")
        repo.commit()
        repo.ara("keep", "C1", "--reason", "only a refactoring")
        assert (repo.status()["status"], repo.status()["qualifiers"]) == ("supported", ["code changed since"])
    assert repo.run(expect=3)["qualifiers"] == []
    for change in ({"run": {"params": {"boost": 1}}}, {"gates": {"good": "acc > 0"}}):
        repo.claim(**change)
        assert "no refactoring" in repo.ara("keep", "C1", "--reason", "x", expect=2).stderr
    repo.ara("verify")


def test_recorded_metrics_are_judged_and_marked(repo):
    repo.write("claims/R.yaml", "id: R\nstatement: s\nrun: {arms: {a: , b: }, seeds: [0, 1]}\ngates: {gain: a.x > b.x}")
    for name, value in {"a0": 2, "a1": 3, "b": 1}.items():
        repo.write(f"{name}.json", json.dumps({"x": value}))
    assert "not registered" in repo.ara("record", "R", "a:5=b.json", expect=2).stderr
    assert "has arms" in repo.ara("record", "R", "0=b.json", expect=2).stderr
    repo.ara("record", "R", "a:0=a0.json", "b:0=b.json", expect=5)
    assert repo.json("record", "R", "a:1=a1.json", "b:1=b.json")["runs"][0]["qualifiers"] == ["recorded"]
    repo.write("claims/FREE.yaml", "id: FREE\nstatement: s\ngates: {g: x > 1}")
    repo.ara("record", "FREE", "4=a0.json")
    repo.ara("record", "FREE", "9=b.json", expect=4)
    assert (repo.status("R")["status"], repo.status("FREE")["status"]) == ("supported", "inconclusive")
    repo.write("claims/FREE.yaml", "id: FREE\nstatement: s\ngates: {g: x > 0}")
    assert repo.run("--reason", "lower", claim="FREE")["launched"] == 0
    assert "nothing to launch" in repo.ara("run", "FREE", expect=2).stderr
    repo.ara("verify")


@pytest.mark.parametrize("reseal", [False, True])
def test_verify_finds_an_edited_metric_or_verdict(refuted, reseal):
    (folder,) = refuted.records()
    edit(folder, lambda record: None)  # reformatting is no edit
    refuted.ara("verify")
    edit(folder, lambda record: record["trials"][0]["metrics"].update(acc=0.95), reseal)
    assert "it says refuted, but its metrics give inconclusive" in findings(refuted)
    refuted.git("checkout", ".")
    edit(folder, lambda record: record["verdict"].update(status="supported"), reseal)
    refuted.commit()
    assert "it says supported, but its metrics give refuted" in findings(refuted)
    assert refuted.status(expect=0 if reseal else 2)["status"] != "supported"


def test_verify_finds_a_resealed_edit_that_no_gate_reads(refuted):
    edit(refuted.records()[0], lambda record: record["trials"][0].update(seconds=9), reseal=True)
    refuted.commit()
    assert "is not the record that" in findings(refuted)


def test_verify_finds_an_edited_page(refuted):
    (refuted.records()[0] / "README.md").write_text("Supported!")
    assert "README.md was edited" in findings(refuted)


def test_verify_finds_a_deleted_record(refuted):
    refuted.run(expect=3)
    first, last = refuted.records()
    shutil.rmtree(last)
    assert f"{last.name} was deleted" in findings(refuted)
    refuted.commit()
    assert f"{last.name} was deleted" in findings(refuted)
    refuted.git("revert", "--no-edit", "HEAD")
    refuted.ara("verify")
    shutil.rmtree(first)
    refuted.commit()
    refuted.git("clone", "--depth=1", f"file://{refuted.root}", refuted.scratch / "shallow")
    shallow = refuted.at(refuted.scratch / "shallow")
    assert f"{first.name} was deleted" in findings(shallow)
    assert "records missing" in shallow.status()["qualifiers"]


def test_renamed_removed_and_circular_claims(refuted):
    (refuted.root / "claims/C1.yaml").unlink()
    assert refuted.json("status")["orphaned"] == ["C1"]
    refuted.claim("NEW", aliases=["c1"], gates={"good": "acc >= 0.9"})
    assert refuted.status("NEW")["status"] == "refuted" and refuted.json("status")["orphaned"] == []
    refuted.run(claim="C1", expect=3)
    refuted.ara("verify")
    refuted.claim("A", depends_on=["B"])
    refuted.claim("B", depends_on=["a"])
    for command in (["status"], ["run", "A"]):
        assert "A → B → A" in refuted.ara(*command, expect=2).stderr


def test_one_broken_file_hides_no_other_claim(refuted):
    refuted.write("claims/BAD.yaml", "id: BAD\nstatement: s\ngate: x")
    done = refuted.ara("status", expect=2)
    assert "refuted" in done.stdout and "claims/BAD.yaml:3:" in done.stderr
    (refuted.records()[0] / "evidence.yaml").write_text("format: 1\nkind: [")
    assert "evidence.yaml:3:" in refuted.ara("status", expect=2).stderr
    assert "records missing" in refuted.status(expect=2)["qualifiers"]


def test_deleting_or_damaging_the_cache_changes_no_answer(refuted):
    answers = [refuted.json("status"), refuted.json("status")]
    (cache,) = refuted.root.glob(".git/ara/*/cache/status.json")
    cache.write_text("{")
    assert answers[0] == answers[1] == refuted.json("status")


def test_reproduce_shows_where_long_values_differ(repo):
    repo.write("t.sh", 'echo "{\\"acc\\": 1, \\"by_level\\": [0,0,0,0,0,0,0,0,0,0.1234$LAST]}"')
    repo.claim(run={"command": "sh t.sh", "metrics": "stdout"})
    repo.commit()
    name = repo.run()["record"]
    repo.env["LAST"] = "00001"
    assert "by_level[9]  0.1234    0.123400001" in repo.ara("reproduce", name, expect=1).stdout


def test_reproduce_runs_the_code_as_it_was(repo):
    repo.write(
        "util.py",
        "import os\nopen('rows.model', 'w')\nBASE = 0.85 + float(os.environ.get('DRIFT', 0)) + 0 * len(open('rows.txt').read())",
    )
    repo.write("rows.txt", "kept out of git")
    repo.claim(run={"inputs": {"data": "rows.txt"}})
    name = repo.run()["record"]
    assert "No commit here holds util.py" in repo.ara("reproduce", name, expect=1).stderr
    repo.git("commit", "util.py", "-m", "Afterwards")
    repo.write("util.py", "BASE = 0")
    repo.git("commit", "util.py", "-m", "Changed")
    model = repo.write("rows.model", "mine")
    assert repo.json("reproduce", name)["compared"] == 3 and model.read_text() == "mine"
    repo.env["DRIFT"] = "0.1"
    different = repo.json("reproduce", name, expect=1)["differences"]
    assert different[0] == {"trial": "seed 0", "metric": "acc", "recorded": 0.85, "now": 0.95}
    repo.write("rows.txt", "other")
    assert "is not here as it was" in repo.ara("reproduce", name, expect=2).stderr
    assert len(repo.records()) == 1


def test_a_large_ledger_is_read_whole(refuted):
    for number in range(100):
        refuted.claim(f"K{number:03}", depends_on=["C1"])
    refuted.write("claims/K050.yaml", "id: K050")
    cold, warm = (refuted.json("status", expect=2) for _ in range(2))
    assert cold == warm and len(cold["problems"]) == 1
    assert [row["qualifiers"] for row in cold["claims"]] == [[]] + [["rests on C1"]] * 99
