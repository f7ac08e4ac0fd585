import shutil

from tests.conftest import ROOT

AXES = {
    "boost": {"same": {"boost": 0}, "less": {"boost": -0.01}, "none": {"boost": -0.5}},
    "ignored": {"a": {"unread": 1}},
    "crash": {"bad": {"boost": "text"}},
}


def audit(repo, *args):
    (found,) = repo.json("audit", *args)["audits"]
    return found


def test_an_audit_tells_dependence_from_a_crash_and_from_no_effect(repo):
    repo.claim(run={"params": {"boost": 0}, "seeds": [0, 1]}, ablations=AXES)
    repo.claim("C2")
    found = audit(repo, "--ablate", "boost")
    assert [(v["name"], v["status"]) for v in found["variants"]] == [
        ("same", "supported"),
        ("less", "supported"),
        ("none", "refuted"),
    ]
    assert found["variants"][2]["trials"][0]["metrics"] == {"acc": 0.35}
    assert found["finding"].startswith("The claim depends on boost: with “none”, the gate “good” no longer passes.")
    assert len(repo.launches()) == 6 and len(repo.records()) == 2  # the baseline came first, and stands for `same`
    assert "changed nothing that the gates read" in audit(repo, "C1", "--ablate", "ignored")["finding"]
    crashed = audit(repo, "C1", "--ablate", "crash")
    assert (crashed["variants"][0]["status"], crashed["qualifier"]) == ("invalid", None)
    assert (repo.status()["status"], repo.status()["qualifiers"]) == (
        "supported",
        ["depends on boost", "unaffected by ignored"],
    )
    repo.launches()
    assert "0.3505 (0.35 to 0.351)" in repo.ara("audit", "--ablate", "boost").stdout and repo.launches() == []
    assert "Known axes: boost, crash, ignored." in repo.ara("audit", "--ablate", "nothing", expect=2).stderr
    repo.commit()
    repo.ara("reproduce", found["record"])
    repo.ara("verify")


def test_a_failed_replication_is_not_hidden_by_a_later_one(repo):
    repo.claim(gates={"good": "acc < 0.86"})
    assert audit(repo, "C1", "--seeds", "3,20")["qualifier"] == "fails on other seeds"
    assert audit(repo, "C1", "--seeds", "4,5")["finding"] == "On other seeds (4,5) the claim is also supported."
    assert (repo.status()["status"], repo.status()["qualifiers"]) == ("supported", ["fails on other seeds"])


def test_a_refuted_replication_of_an_undecided_claim_shows(repo):
    repo.claim(gates={"good": "acc < 0.851"})
    assert audit(repo, "C1", "--seeds", "7,8")["qualifier"] == "fails on other seeds"


def test_a_variant_that_every_arm_overrides_is_refused(repo):
    repo.claim(run={"arms": {"a": {"boost": 0}}}, gates={"good": "a.acc > 0"}, ablations=AXES)
    assert "arms win" in repo.ara("audit", "--ablate", "boost", expect=2).stderr


def test_an_invalid_baseline_is_not_audited(repo):
    repo.claim(run={"params": {"boost": "text"}, "seeds": [0]}, ablations=AXES)
    assert "nothing to audit" in repo.ara("audit", "--ablate", "boost", expect=5).stderr


def test_soft_plus_depends_on_its_features(folder):
    folder.ara("init", "--example", "treeheap")
    variants = audit(folder, "--ablate", "features")["variants"]
    accuracy = {v["name"]: [trial["metrics"]["collapse_accuracy"] for trial in v["trials"]] for v in variants}
    assert accuracy["full"] == [1.0] * 4 and max(accuracy["no_alignment"]) <= 0.75
    assert accuracy["raw"] == accuracy["random_projection"] == [0.25] * 4
    row = folder.status("M0-SOFT-C04")
    assert row["status"] == "supported" and "depends on features" in row["qualifiers"]


def test_soft_plus_reproduces_after_its_code_has_changed(folder):
    shutil.copytree(ROOT / "models", folder.root / "models", ignore=shutil.ignore_patterns("__pycache__"))
    folder.env["PYTHONPATH"] = str(folder.root / "models")
    folder.ara("init", "--example", "treeheap")
    folder.commit()
    name = folder.run("--seeds", "100", claim="M0-SOFT-C04")["record"]
    folder.write("models/treeheap/training.py", "raise SystemExit('changed')")
    folder.commit()
    found = folder.json("reproduce", name)
    assert found["same"] and found["compared"] > 1
