"""Whatever counted against a claim stays beside its status, and an honest claim has nothing there."""

import subprocess
import time

import pytest

import ara_cli
from tests.cli.scripts import SCORE, edit, scoring, shown

# The n-th launch prints the n-th word of $SCRIPTED as its score, or crashes: it stands for a nondeterministic GPU.
SCRIPTED = """
echo "$1" >> "$LAUNCHES"
set -- $(echo $SCRIPTED | cut -d' ' -f "$(wc -l < "$LAUNCHES")")
[ "$1" != crash ] && echo "{\\"acc\\": $1}"
"""
MEAN = {"good": {"check": "acc > 0.5", "over": "mean"}}


@pytest.fixture
def claim(repo):
    return scoring(repo)


@pytest.fixture
def project(repo, monkeypatch):
    """The same project through the API, which is much quicker than the command line."""
    for name, value in repo.env.items():
        monkeypatch.setenv(name, value)
    return ara_cli.open(repo.root)


def scripted(repo, claim, scores, **keys):
    repo.write("scripted.sh", SCRIPTED)
    repo.commit()
    repo.env["SCRIPTED"] = scores
    claim(run={"command": "sh scripted.sh {seed}"}, **keys)


@pytest.mark.parametrize(
    "route", [("run", "C1", "--seeds", "50,51"), ("audit", "C1", "--seeds", "50,51"), ("run", "B")]
)
def test_a_failure_on_other_seeds_shows_however_it_was_launched(repo, claim, route):
    claim(gates={"low": "acc < 0.89"}), claim("B", run={"seeds": [50, 51]})
    repo.run()
    assert shown(repo) == ["supported"]
    repo.ara(*route, expect=None)
    assert shown(repo) == ["supported", "fails on other seeds"]
    repo.ara("retract", max(repo.records() + repo.records("B"), key=lambda path: path.name), "--reason", "odd seeds")
    assert shown(repo) == ["supported", "fails on other seeds"]
    edit(repo, "level.txt", "0.851")
    assert repo.run()["qualifiers"] == ["earlier failed"]


def test_registering_the_seeds_that_passed_shows(repo, claim):
    claim(gates={"low": "acc < 0.89"})
    repo.run("--seeds", "0,1,50", expect=4)
    claim(gates={"low": "acc < 0.89"}, run={"seeds": [0, 1]})
    assert repo.run()["warnings"] == ["post hoc", "fails on other seeds"]


def test_a_gate_set_after_a_peek_is_post_hoc_and_a_mended_name_is_not(repo, claim):
    claim(gates={"good": "acc >= 0.9"})
    repo.run("--seeds", "0,1,2", expect=3)
    claim()
    assert repo.run()["warnings"] == ["post hoc", "earlier refuted"]
    claim("B", run={"params": {"other": 1}}, gates={"good": "accuracy >= 0.8"})
    repo.run(claim="B", expect=5)
    claim("B", run={"params": {"other": 1}})
    assert (repo.run(claim="B")["launched"], shown(repo, "B")) == (0, ["supported"])


def test_a_diverged_seed_keeps_its_gate_undecided(repo, claim):
    scripted(repo, claim, "0.9 NaN 0.92 0.91")
    assert repo.run(expect=5)["qualifiers"] == ["diverged"]
    assert (repo.run(expect=4)["launched"], shown(repo)) == (1, ["inconclusive", "diverged"])


@pytest.mark.parametrize("failure", ["crash", "2", '"lost"'])
def test_a_crash_or_failed_check_that_is_run_again_shows(repo, claim, failure):
    scripted(repo, claim, f"0.9 {failure} 0.92 0.91", validity={"sane": "acc <= 1"})
    repo.run(expect=5)
    assert repo.run()["qualifiers"] == ["retried"]


def test_a_crash_that_an_edit_mends_leaves_nothing(repo, claim):
    working = (repo.root / "score.sh").read_text()
    edit(repo, "score.sh", "exit 1")
    claim()
    repo.run(expect=5)
    assert shown(repo) == ["invalid"]
    edit(repo, "score.sh", working)
    assert repo.run()["qualifiers"] == []


def test_a_refuted_claim_that_is_refuted_again_needs_no_reminder(repo, claim):
    claim(gates={"good": "acc >= 0.9"})
    repo.run(expect=3)
    edit(repo, "level.txt", "0.86")
    assert repo.run(expect=3)["qualifiers"] == []
    edit(repo, "level.txt", "0.95")
    assert repo.run()["qualifiers"] == ["earlier refuted"]


def test_more_seeds_are_no_amendment_and_count_for_good(repo, claim):
    scripted(repo, claim, "0.5 0.6 0.7 " + "0.6 0.61 0.62 " * 5, gates=MEAN)
    assert repo.run(expect=4)["gates"][0]["advice"]["kind"] == "more"
    result = repo.run("--until", "24")
    assert (result["launched"], result["qualifiers"], result["gates"][0]["level"]) == (3, [], 0.975)
    assert repo.run("--until", "24")["launched"] == 0
    edit(repo, "scripted.sh", SCRIPTED + "true")
    assert (repo.run()["launched"], shown(repo)) == (6, ["supported"])
    assert [trial["seed"] for trial in repo.run("--more")["trials"]] == list(range(12))
    repo.ara("verify")


def test_until_stops_before_it_would_pass_the_limit(repo, claim):
    scripted(repo, claim, "0.4 0.6 " * 12, gates=MEAN)
    assert repo.run("--until", "11", expect=4)["launched"] == 6
    assert "exploratory" in repo.ara("run", "C1", "--more", "--seeds", "9", expect=2).stderr


@pytest.mark.parametrize("undo", [("reset", "--hard", "HEAD~"), ("revert", "--no-edit", "HEAD"), ("switch", "other")])
def test_a_run_that_head_lacks_still_binds_and_shows(repo, claim, undo):
    claim(gates={"good": "acc >= 0.9"})
    repo.commit()
    repo.git("branch", "other")
    refuted = repo.run(expect=3)["record"]
    repo.git(*undo)
    claim()
    assert refuted in repo.ara("run", "C1", expect=2).stderr
    assert repo.run("--reason", "lower")["warnings"] == ["amended", "earlier refuted"]
    repo.git("clone", ".", repo.scratch / "clone")
    assert shown(repo.at(repo.scratch / "clone")) == ["supported", "amended", "earlier refuted"]


def test_a_run_waits_for_the_branch_that_it_began_on(repo, claim):
    edit(repo, "score.sh", 'touch "$LAUNCHES"; while [ -e "$LAUNCHES" ]; do sleep 0.02; done; echo \'{"acc": 0.1}\'')
    claim(run={"seeds": [0]})
    repo.commit()
    process = repo.start("run", "C1", stderr=subprocess.STDOUT)
    while not (repo.scratch / "launches").exists():
        time.sleep(0.02)
    repo.git("switch", "-c", "docs")
    repo.launches()
    assert "waits for its branch" in process.communicate()[0]
    assert (process.returncode, repo.records(), shown(repo)) == (3, [], ["open"])
    repo.git("switch", "main")
    repo.ara("commit")
    assert (len(repo.records()), shown(repo)[0]) == (1, "refuted")


def test_a_run_on_a_detached_head_warns(repo, claim):
    claim()
    repo.git("switch", "--detach")
    assert "HEAD is detached" in repo.ara("run", "C1").stderr


def test_an_amended_setting_marks_the_claim_and_an_orphan_keeps_its_verdict(repo, claim):
    claim(gates={"good": "acc >= 0.9"}, profiles={"full": {"params": {"size": 2}}})
    repo.run("--profile", "full", expect=3)
    claim(profiles={"full": {"params": {"size": 2}}})
    assert repo.run()["warnings"] == ["refuted on full"]
    repo.run("--profile", "full", "--reason", "lower")
    assert shown(repo) == ["supported", "amended"]
    (repo.root / "claims/C1.yaml").unlink()
    assert repo.json("status")["orphaned_verdicts"] == {"C1": "supported"}


def test_strict_fails_on_a_warning_that_is_not_allowed(repo, claim):
    claim("A", run={"labels": ["pilot"], "seeds": [0]})
    repo.run(claim="A")
    repo.ara("status", "--check", "--strict")
    claim("B", depends_on=["C1"])
    repo.run(claim="B")
    repo.ara("status", "--check")
    assert "B has a warning: post hoc, rests on C1." in repo.ara("status", "--check", "--strict", expect=1).stderr
    repo.ara("status", "--check", "--strict", "--allow", "post-hoc", expect=1)
    repo.ara("status", "--check", "--strict", "--allow", "post hoc", "--allow", "rests on C1")
    assert "Did you mean post hoc" in repo.ara("status", "--strict", "--allow", "post hock", expect=2).stderr


def test_records_outside_a_sparse_checkout_count(repo, claim):
    claim(gates={"good": "acc >= 0.9"})
    repo.run(expect=3)
    repo.git("sparse-checkout", "set", "claims")
    assert (repo.records(), shown(repo)) == ([], ["refuted"])
    claim()
    assert "--reason" in repo.ara("run", "C1", expect=2).stderr
    repo.run("--reason", "lower")
    repo.ara("verify")


def test_an_absolute_path_given_with_set_is_not_published(repo, claim):
    claim(run={"params": {"model": "none"}})
    repo.run("--set", "model=/srv/a-client/best.pt")
    assert repo.record()["overrides"] == {"model": "…/best.pt"}
    assert repo.git("grep", "a-client", "HEAD", check=False) == ""
    repo.ara("verify")


LOW = {"low": "acc < 0.89"}  # true on the first seeds, and false on 50 and 51


def test_a_failed_replication_outlasts_the_retraction_of_the_run_and_an_edit(repo, claim, project):
    claim(gates=LOW)
    first = project.run("C1").record
    project.audit("C1", seeds=[50, 51])
    project.retract(first, "start afresh")
    edit(repo, "level.txt", "0.851")
    assert project.run("C1").warnings == ["earlier failed"]


def test_a_failed_replication_outlasts_a_reset(repo, claim, project):
    claim(gates=LOW)
    project.run("C1")
    project.audit("C1", seeds=[50, 51])
    repo.git("reset", "--hard", "HEAD~")
    assert project.run("C1").warnings == ["earlier refuted"]
    assert project.verify().ok


def test_a_failed_replication_outlasts_a_new_arm(repo, claim, project):
    arms = {"a": {"size": 1}}
    claim(gates={"low": "a.acc < 0.89"}, run={"arms": arms})
    project.run("C1")
    project.run("C1", seeds=[50])
    claim(gates={"low": "a.acc < 0.89"}, run={"arms": arms | {"b": {"size": 2}}})
    assert project.run("C1").warnings == ["earlier failed"]


@pytest.mark.parametrize(("route", "warning"), [("another claim", "earlier refuted"), ("keep", "earlier failed")])
def test_a_version_that_the_claim_itself_never_ran_is_judged_too(repo, claim, project, route, warning):
    claim(), claim("B", gates={"runs": "acc > 0"})
    list(project.run_each(["C1", "B"]))
    edit(repo, "score.sh", SCORE.replace("level + seed", "0.5 + seed"))
    if route == "keep":
        project.keep("C1", check=True)
    else:
        project.run("B")
    edit(repo, "score.sh", SCORE.replace("level + seed", "0.86 + seed"))
    assert project.run("C1").warnings == [warning]


def test_code_from_before_a_claim_was_made_is_no_version_of_it(repo, claim, project):
    claim("B", gates={"runs": "acc > 0"})
    project.run("B")
    edit(repo, "level.txt", "0.95")
    claim(gates={"good": "acc > 0.9"})
    assert project.run("C1").warnings == []


def test_a_refutation_outlasts_a_keep_whose_trials_another_claim_replaces(repo, claim, project):
    claim(gates={"good": "acc >= 0.9"}), claim("B")
    list(project.run_each(["C1", "B"]))
    edit(repo, "score.sh", (repo.root / "score.sh").read_text().replace("level + seed", "0.95 + seed"))
    project.keep("C1", reason="a refactoring")
    project.run("B", fresh=True)
    assert shown(repo) == ["supported", "earlier refuted"]


def test_a_refutation_outlasts_the_merge_of_two_branches(repo, claim, project):
    claim(gates={"good": "acc >= 0.9"})
    repo.commit()
    repo.git("branch", "other")
    project.run("C1")
    repo.git("switch", "other")
    edit(repo, "level.txt", "0.95")
    project.run("C1")
    repo.git("merge", "--no-edit", "main")
    assert shown(repo) == ["supported", "earlier refuted"]


def test_a_refutation_under_a_new_id_shows_on_a_branch_with_the_old_one(repo, claim, project):
    claim().unlink()
    repo.git("switch", "-c", "renamed")
    claim("NEW", aliases=["C1"])
    edit(repo, "level.txt", "0.5")
    repo.commit()
    project.run("NEW")
    repo.git("switch", "main")
    claim()
    assert project.run("C1").warnings == ["earlier refuted"]


@pytest.mark.parametrize("undo", ["reset", "retract"])
def test_a_refuted_profile_outlasts_a_reset_or_a_retraction(repo, claim, project, undo):
    claim(gates=LOW, profiles={"late": {"params": {"size": 2}, "seeds": [50, 51]}})
    refuted = project.run("C1", profile="late").record
    if undo == "reset":
        repo.git("reset", "--hard", "HEAD~")
    else:
        project.retract(refuted, "odd seeds")
    assert project.run("C1").warnings == ["refuted on late"]


def test_a_gate_set_after_a_peek_that_was_reset_is_post_hoc(repo, claim, project):
    claim(gates={"runs": "acc > 0"})
    project.run("C1", seeds=[0, 1, 2])
    repo.git("reset", "--hard", "HEAD~")
    claim(gates={"good": "acc > 0.849"})
    assert project.run("C1").warnings == ["post hoc"]


def test_a_crash_after_a_try_and_before_the_result_that_counts_is_a_retry(repo, claim):
    scripted(repo, claim, "0.9 crash 0.91 0.92 0.9")
    repo.run("--seeds", "0")
    repo.run(expect=5)
    assert repo.run()["qualifiers"] == ["retried"]


def test_an_undecided_version_outlasts_more_seeds_that_crashed(repo, claim):
    scripted(repo, claim, "0.51 0.6 0.9 crash crash crash " + "0.6 0.61 0.62 " * 2, gates=MEAN)
    repo.run(expect=4)
    repo.run("--more", expect=5)
    edit(repo, "scripted.sh", SCRIPTED + "true")
    assert repo.run()["qualifiers"] == ["earlier failed"]


def test_more_seeds_after_a_checked_refactoring_leave_no_warning(repo, claim, project):
    claim(gates={"good": {"check": "acc > 0.849", "over": "mean"}})
    assert project.run("C1").status == "inconclusive"
    edit(repo, "level.txt", "0.850")
    project.keep("C1", check=True)
    result = project.run("C1", more=True)
    assert (result.status, result.warnings) == ("supported", [])
    edit(repo, "level.txt", "0.86")
    assert project.run("C1").warnings == []


def test_more_seeds_on_a_merged_branch_are_not_dropped_seeds(repo, claim, project):
    claim()
    project.run("C1")
    repo.git("branch", "other")
    project.run("C1", more=True)
    repo.git("switch", "other")
    project.run("C1")
    repo.git("merge", "--no-edit", "main")
    assert shown(repo) == ["stale"]
    assert (project.run("C1").launched, shown(repo)) == (0, ["supported"])


def test_a_replication_clears_post_hoc_for_later_code_but_not_for_other_params(repo, claim, project):
    claim("A")
    project.run("A")
    claim(gates={"high": "acc > 0.84"})
    project.run("C1")
    project.audit("C1", seeds=[7, 8])
    edit(repo, "level.txt", "0.86")
    assert project.run("C1").warnings == []
    claim(gates={"high": "acc > 0.84"}, run={"params": {"size": 1}})
    project.run("C1", params={"size": 2}, seeds=[0, 1, 2, 7, 8])
    claim(gates={"high": "acc > 0.84"}, run={"params": {"size": 2}})
    assert project.run("C1").warnings == ["post hoc"]


def test_a_claim_that_was_registered_in_time_and_then_renamed_is_not_post_hoc(repo, claim, project):
    claim("A"), claim()
    repo.commit()
    project.run("A")
    (repo.root / "claims/C1.yaml").unlink()
    claim("NEW", aliases=["C1"])
    assert project.run("NEW").warnings == []


def test_a_crash_is_not_pooled_with_mended_code_from_another_branch(repo, claim, project):
    claim()
    repo.commit()
    repo.git("switch", "-c", "other")
    project.run("C1")
    repo.git("switch", "main")
    edit(repo, "score.sh", "exit 1")
    project.run("C1")
    repo.git("merge", "--no-edit", "other")
    assert shown(repo) == ["invalid"]


def test_a_check_that_passes_does_not_answer_for_one_that_failed(repo, claim, project):
    claim()
    project.run("C1")
    for level in ("0.5", "0.850"):
        edit(repo, "score.sh", SCORE.replace("level + seed", f"{level} + seed"))
        project.keep("C1", check=True)
    assert shown(repo) == ["supported", "earlier failed"]


@pytest.mark.parametrize(("how", "launched"), [({"check": True}, 0), ({"reason": "A refactoring."}, 3)])
def test_other_claims_share_what_a_check_carried_and_nothing_that_was_carried_on_trust(
    repo, claim, project, how, launched
):
    claim(), claim("C2")
    list(project.run_each(["C1", "C2"]))
    for layout in range(2):
        edit(repo, "score.sh", f"{SCORE}: {layout}")
        project.keep("C1", **how)
    result = project.run("C2")
    assert (result.launched, result.status, result.warnings) == (launched, "supported", [])
    assert project.verify().findings == []


def test_after_an_edit_is_undone_show_says_that_a_run_launches_nothing(repo, claim):
    claim()
    repo.run()
    edit(repo, "level.txt", "0.86")
    assert "launch nothing" not in repo.ara("show", "C1").stdout
    repo.run()
    edit(repo, "level.txt", "0.85")
    assert "launch nothing" in " ".join(repo.ara("show", "C1").stdout.split())
    assert repo.run()["launched"] == 0
