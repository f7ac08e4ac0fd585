"""A trial belongs to the ledger: whoever asks for it again gets the one that is there."""

import shutil

import pytest

from tests.cli.scripts import SCORE, edit, scoring, shown

ARMS = {"command": "sh score.sh {seed} {level}", "arms": {"a": {"level": 0.9}, "b": {"level": 0.8}}}
GAIN = {"gain": "a.acc > b.acc"}


@pytest.fixture
def claim(repo):
    return scoring(repo)


def test_claims_of_one_call_share_their_trials_and_neither_is_post_hoc(repo, claim):
    claim("A"), claim("B", gates={"high": "acc > 0.5"})
    first, second = repo.json("run", "A", "B")["runs"]
    assert (first["launched"], second["launched"], repo.launches()) == (3, 0, [0, 1, 2])
    assert shown(repo, "A") == shown(repo, "B") == ["supported"]
    assert [run["launched"] for run in repo.json("run", "A", "B")["runs"]] == [3, 0]
    repo.ara("verify")


def test_a_claim_written_after_the_result_is_post_hoc_until_it_is_replicated(repo, claim):
    claim("A")
    repo.run(claim="A")
    repo.write("claims/B.yaml", "id: B\nstatement: s\nrun: {from: a}\ngates: {high: acc > 0.84}")
    result = repo.run(claim="B")
    assert (result["launched"], result["warnings"]) == (0, ["post hoc"])
    edit(repo, "level.txt", "0.86")
    assert [run["launched"] for run in repo.json("run", "--stale", "A", "B")["runs"]] == [3, 0]
    assert shown(repo, "B") == ["supported", "post hoc"]
    repo.ara("audit", "B", "--seeds", "7,8,9")
    assert shown(repo, "B") == ["supported"]


def test_run_from_can_be_overridden_and_follows_its_base(repo, claim):
    claim("A", run=ARMS, gates=GAIN)
    repo.write(
        "claims/B.yaml", "id: B\nstatement: s\nrun: {from: A, arms: {c: {level: 0.7}}}\ngates: {g: a.acc > c.acc}"
    )
    assert [run["launched"] for run in repo.json("run", "B", "A")["runs"]] in ([9, 0], [6, 3])
    claim("A", run=ARMS | {"params": {"unused": 1}}, gates=GAIN)
    assert shown(repo, "B")[0] == "stale"
    claim("A", run={"from": "B"})
    assert "A → B → A" in repo.ara("run", "A", expect=2).stderr


def test_a_new_arm_or_seed_launches_only_its_own(repo, claim):
    claim(run=ARMS, gates=GAIN)
    assert repo.run()["launched"] == 6
    claim(run=ARMS | {"arms": ARMS["arms"] | {"c": {"level": 0.7}}}, gates=GAIN)
    planned = repo.json("run", "C1", "--dry-run")["runs"][0]
    assert ({trial["arm"] for trial in planned["would_launch"]}, len(planned["would_reuse"])) == ({"c"}, 6)
    assert (repo.run()["launched"], shown(repo)) == (3, ["supported"])
    claim(run=ARMS | {"seeds": [0, 1, 2, 3]}, gates=GAIN)
    assert repo.run("--reason", "one more")["launched"] == 2


def test_a_profile_and_an_audit_use_the_trials_that_there_are(repo, claim):
    run = {"command": "sh score.sh {seed} {level}", "params": {"level": 0.9}}
    claim(run=run, profiles={"low": {"params": {"level": 0.82}}}, ablations={"level": {"low": {"level": 0.82}}})
    assert repo.json("audit", "C1", "--ablate", "level")["audits"][0]["launched"] == 3
    assert repo.run("--profile", "low")["launched"] == 0


def test_arms_with_the_same_params_still_run_apart(repo, claim):
    claim(run={"arms": {"a": {}, "b": {}}}, gates={"same": "a.acc == b.acc"})
    assert repo.run()["launched"] == 6


def test_undoing_a_change_makes_the_old_trials_current_again(repo, claim):
    claim()
    repo.run()
    edit(repo, "level.txt", "0.9")
    assert repo.run()["trials"][0]["metrics"] == {"acc": 0.9}
    edit(repo, "level.txt", "0.85")
    assert repo.json("show", "C1")["changes"] == ["level.txt changed"]
    result = repo.run()
    assert (result["launched"], result["trials"][0]["metrics"], result["qualifiers"]) == (0, {"acc": 0.85}, [])
    repo.ara("verify")


def test_an_exploratory_trial_never_counts(repo, claim):
    claim()
    repo.run("--seeds", "0,1,2")
    assert (repo.run()["launched"], shown(repo)) == (3, ["supported"])


def test_a_retraction_or_a_deletion_reaches_every_claim_that_borrowed(repo, claim):
    claim("A"), claim("B")
    repo.ara("run", "A", "B")
    assert shown(repo, "B") == ["supported"]
    (repo.root / "claims/A.yaml").unlink()
    repo.ara("retract", repo.records("A")[0], "--reason", "wrong machine")
    assert shown(repo, "B") == ["invalid"]
    assert repo.run(claim="B")["launched"] == 3
    shutil.rmtree(repo.root / "evidence/A")
    assert "records missing" in shown(repo, "B")
    assert "was deleted" in repo.ara("verify", expect=1).stdout


def test_times_are_compared_only_within_one_run(repo):
    repo.write("t.sh", 'echo "{\\"seconds\\": $1.$2}"')
    run = {"command": "sh t.sh {n} {seed}", "metrics": "stdout", "arms": {"a": {"n": 1}, "b": {"n": 2}}}
    repo.claim(run=run, gates={"quick": "a.seconds < b.seconds"})
    repo.commit()
    repo.run()
    repo.claim(run=run | {"arms": {"a": {"n": 1}, "b": {"n": 3}}}, gates={"quick": "a.seconds < b.seconds"})
    assert repo.run()["launched"] == 6


def test_keep_check_carries_a_refactoring_and_nothing_else(repo, claim):
    claim()
    repo.run()
    repo.launches()
    edit(repo, "level.txt", "0.850")
    assert "--check" in repo.ara("keep", "C1", "--reason", "the same number", expect=2).stderr
    repo.ara("keep", "C1", "--check")
    assert (repo.launches(), shown(repo)) == ([0, 1, 2], ["supported"])  # no seed vouches for another's data
    edit(repo, "score.sh", SCORE + "true\n")
    repo.ara("keep", "C1", "--check")
    assert (repo.launches(), shown(repo)) == ([0], ["supported"])
    edit(repo, "score.sh", SCORE.replace("level +", "0.01 + level +"))
    assert "acc was 0.85 and is 0.86" in repo.ara("keep", "C1", "--check", expect=1).stderr
    assert shown(repo) == ["stale"]
    assert repo.run()["launched"] == 2
    claim(run={"command": "sh score.sh {seed} 0.86"})
    assert "the command changed" in repo.ara("keep", "C1", "--check", expect=2).stderr
    repo.ara("verify")


def test_a_shared_trial_keeps_the_series_that_any_claim_of_the_call_reads(repo):
    repo.write("t.sh", 'printf "acc\\n0.5\\n0.9$1\\n" > "$2/m.csv"')
    run = {"command": "sh t.sh {seed} {out}", "metrics": "{out}/m.csv"}
    repo.claim("A", run=run), repo.claim("B", run=run, gates={"rises": "min(acc) < 0.6"})
    repo.commit()
    assert [run["launched"] for run in repo.json("run", "A", "B")["runs"]] == [3, 0]


def test_stale_goes_on_to_what_its_own_runs_have_made_stale(repo):
    repo.write(".gitignore", "model.txt")
    repo.write("train.sh", "echo 0.9 > model.txt; echo '{\"acc\": 1}'")
    repo.write("evaluate.sh", 'echo "{\\"acc\\": $(cat model.txt)}"')
    repo.claim(run={"command": "sh train.sh", "metrics": "stdout"})
    repo.claim("C2", run={"command": "sh evaluate.sh", "metrics": "stdout"}, depends_on=["C1"])
    repo.commit()
    repo.ara("run", "--stale")
    edit(repo, "train.sh", "echo 0.1 > model.txt; echo '{\"acc\": 1}'")
    assert [run["status"] for run in repo.json("run", "--stale", expect=3)["runs"]] == ["supported", "refuted"]


def test_unwatched_trials_are_unwatched_to_a_claim_that_declares_nothing(repo):
    claim = scoring(repo)
    claim("C1", run={"watch": "none", "sources": ["score.sh"]})
    claim("C2")
    repo.ara("run", "C1", "C2")
    assert (shown(repo), shown(repo, "C2")) == (["supported"], ["supported", "unwatched"])


@pytest.mark.parametrize(("glob", "status"), [("*.txt", "stale"), ("*.png", "supported")])
def test_a_glob_of_outputs_counts_if_it_hid_a_read(repo, glob, status):
    claim = scoring(repo)
    claim(run={"outputs": [glob]})
    repo.run()
    claim()
    assert shown(repo) == [status]


def test_a_file_that_was_looked_for_and_arrives_is_a_change(repo):
    claim = scoring(repo)
    edit(repo, "main.sh", '[ -f local.cfg ] && . ./local.cfg; sh score.sh "$1" $LEVEL')
    claim(run={"command": "sh main.sh {seed}"})
    repo.run()
    edit(repo, "other.cfg", "LEVEL=0.1")
    assert shown(repo) == ["supported"]
    edit(repo, "local.cfg", "LEVEL=0.1")
    assert repo.json("show", "C1")["changes"] == ["local.cfg is new"]
    assert repo.run(expect=3)["status"] == "refuted"
    assert shown(repo) == ["refuted"]


def test_seeds_added_on_a_merged_branch_are_owed(repo):
    scoring(repo)()
    repo.run()
    repo.git("switch", "-c", "more")
    repo.run("--more")
    repo.git("switch", "-")
    edit(repo, "level.txt", "0.9")
    repo.run()
    repo.git("merge", "-X", "ours", "--no-edit", "more")
    assert shown(repo) == ["stale"]
    assert repo.run()["launched"] == 3


def test_a_trial_is_found_among_so_many_folders_that_the_index_is_not_saved(repo, claim):
    for number in range(250):
        repo.write(f"evidence/other{number}/notes.txt", "")
    repo.run()
    repo.ara("status")
    claim("C2")
    claim("C3")
    assert repo.run(claim="C2")["launched"] == 3
    assert repo.run(claim="C3")["launched"] == 0
