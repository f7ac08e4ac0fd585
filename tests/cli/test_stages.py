"""Stages and sweeps launch the least that they can."""

import shutil
from collections import Counter

import pytest

from tests.cli.scripts import edit, scoring, shown

PREPARE = 'echo prepare >> "$LAUNCHES"; cp rows.txt "$1/rows"'
TRAIN = 'echo train >> "$LAUNCHES"; [ "$3" != bad ] && echo "$(cat "$1/rows") $2 $3 $4" > "$5/model"'
# The score is best at the rate 2, and the model `ours` adds ten.
EVALUATE = """
echo evaluate >> "$LAUNCHES"
awk '{ score = $1 + 10 * ($2 == "ours") - ($3 - 2) ^ 2 + $4 % 10 / 10; printf "{\\"val\\": %f, \\"test\\": %f}\\n", score, score }' "$1/model"
"""
RUN = {
    "stages": {"prepare": "sh prepare.sh {out}", "train": "sh train.sh {prepare} {model} {lr} {seed} {out}"},
    "command": "sh evaluate.sh {train}",
    "metrics": "stdout",
    "params": {"lr": 2},
    "arms": {"ours": {"model": "ours"}, "base": {"model": "base"}},
}
SWEEP = {"sweep": {"lr": [1, 2, 3]}, "select": {"max": "val"}}


@pytest.fixture
def study(repo):
    for name, text in {"prepare.sh": PREPARE, "train.sh": TRAIN, "evaluate.sh": EVALUATE, "rows.txt": "50"}.items():
        repo.write(name, text)
    repo.commit()
    write(repo)
    return repo


def write(repo, claim="C1", gates=None, **run):
    repo.claim(claim, run=RUN | run, gates=gates or {"gain": "ours.test > base.test"})


def launched(repo, *args, **keys):
    """How often each step ran, which `launched` has to agree with."""
    result = repo.run(*args, **keys)
    log = repo.scratch / "launches"
    steps = Counter(log.read_text().split() if log.exists() else [])
    log.unlink(missing_ok=True)
    assert result["launched"] == steps.total()
    return dict(steps)


def test_each_edit_runs_only_what_follows_from_it(study):
    assert launched(study) == {"prepare": 1, "train": 6, "evaluate": 6}
    edit(study, "evaluate.sh", EVALUATE + "true")
    assert launched(study) == {"evaluate": 6}
    edit(study, "prepare.sh", PREPARE + "; true")
    assert study.json("show", "C1")["changes"] == ["prepare.sh changed"]
    assert launched(study) == {"prepare": 1}
    edit(study, "rows.txt", "60")
    assert launched(study) == {"prepare": 1, "train": 6, "evaluate": 6}
    assert study.json("show", "C1")["trials"][0]["metrics"]["ours"]["test"] == 70
    assert shown(study) == ["supported"]
    study.ara("verify")


def test_a_freed_output_is_made_again_only_when_it_is_needed(study):
    launched(study)
    (prepared,) = [output for output in study.json("show", "C1")["stages"] if output["stage"] == "prepare"]
    assert (study.root / prepared["path"] / "rows").read_text() == "50"
    assert study.json("clean", "--all")["stage_outputs"] == 7
    assert shown(study) == ["supported"]
    edit(study, "prepare.sh", PREPARE + "; true")
    assert launched(study) == {"prepare": 1}
    study.ara("clean", "--stages")
    assert launched(study, "--more") == {"prepare": 1, "train": 6, "evaluate": 6}


def test_a_failed_stage_names_itself_and_blocks_only_what_needs_it(study):
    write(study, arms={"ours": {"model": "ours"}, "base": {"model": "base", "lr": "bad"}})
    assert launched(study, expect=5) == {"prepare": 1, "train": 6, "evaluate": 3}
    assert "base, seed 0: crashed (in the stage train" in study.json("show", "C1")["faults"][0]
    write(study)
    assert (launched(study), shown(study)) == ({"train": 3, "evaluate": 3}, ["supported"])
    edit(study, "prepare.sh", "exit 1")
    assert all("in the stage prepare" in fault for fault in study.run(expect=5)["faults"])


def test_reproduce_and_keep_go_through_the_stages(study):
    name = study.run()["record"]
    assert study.json("reproduce", name)["same"]
    (study.scratch / "launches").unlink()
    edit(study, "train.sh", TRAIN + "; true")
    study.ara("keep", "C1", "--check")
    assert Counter((study.scratch / "launches").read_text().split()) == {"train": 2, "evaluate": 2}
    assert shown(study) == ["supported"]


def test_a_sweep_picks_on_a_tuning_seed_and_runs_only_the_winners(study):
    write(study, **SWEEP)
    assert study.json("run", "C1", "--dry-run")["runs"][0]["winners_follow"]
    assert launched(study) == {"prepare": 1, "train": 6 + 6, "evaluate": 6 + 6}
    details = study.json("show", "C1")
    assert (details["selected"], details["findings"]) == ({"ours": {"lr": 2}, "base": {"lr": 2}}, [])
    write(study, sweep={"lr": [1, 2, 3], "ours": {"lr": [1, 2, 3, "bad"]}}, select={"max": "val"})
    assert shown(study) == ["stale"]
    assert (launched(study), shown(study)) == ({"train": 1}, ["supported"])
    assert "unequal budgets" in study.json("show", "C1")["findings"][0]
    write(study, sweep={"lr": [1, 2, 3]}, select={"min": "val"})
    assert launched(study) == {"train": 6, "evaluate": 6}
    assert "on the edge of its grid" in study.json("show", "C1")["findings"][0]
    study.ara("report")
    study.ara("verify")


def test_judging_a_sweep_on_the_number_that_chose_it_is_post_hoc(study):
    write(study, gates={"gain": "ours.val > base.val"}, sweep={"lr": [1, 2]}, select={"max": "val", "seeds": [0]})
    assert study.run()["warnings"] == ["post hoc"]


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ({"sweep": {"a": list(range(101)), "b": list(range(50))}, "select": {"max": "val"}}, "has 10,100 points"),
        ({"sweep": {"lr": [1, 2]}}, "run.select"),
        ({"sweep": {"our": {"lr": [1]}}, "select": {"max": "val"}}, "Did you mean ours"),
        ({"stages": {"train": "sh train.sh {prepare}", "prepare": "true"}}, "does not come before it"),
        ({"stages": {"lr": "true"}}, "has the name of a param"),
    ],
)
def test_what_cannot_run_is_refused_before_anything_does(study, run, message):
    write(study, **run)
    assert message in study.ara("run", "C1", expect=2).stderr
    assert study.records() == []


def test_the_flags_of_claim_add_give_stages_and_a_sweep(study):
    flags = ["--stage", "prepare=sh prepare.sh {out}", "--stage", "train=sh train.sh {prepare} ours {lr} {seed} {out}"]
    flags += ["--command", "sh evaluate.sh {train}", "--metrics", "stdout", "--sweep", "lr=1,2", "--select", "max:val"]
    study.ara("claim", "add", "S", "--statement", "s", "--gate", "good=test >= 60", *flags)
    assert study.run(claim="S")["selected"] == {"main": {"lr": 2}}


def test_a_sweep_publishes_no_absolute_path_that_was_given_with_set(study):
    write(
        study, params={"weights": "none"}, arms={}, gates={"g": "test > 0"}, sweep={"lr": [1, 2]}, select={"max": "val"}
    )
    assert not study.run("--set", "weights=/srv/a-client/best.pt", "--seeds", "5")["counted"]
    assert study.git("grep", "a-client", "HEAD", check=False) == ""
    study.ara("verify")


def test_a_stage_that_works_in_a_fixed_folder_is_never_taken_for_unchanged(repo):
    repo.write(".gitignore", "work\n")
    repo.write("prepare.sh", "mkdir -p work; cp level.txt work/level")
    run = {"stages": {"prepare": "sh prepare.sh"}, "command": "sh -c 'sh score.sh {seed} $(cat work/level)'"}
    scoring(repo)(run=run)
    assert repo.run()["launched"] == 4
    edit(repo, "level.txt", "0.1")
    assert (repo.run(expect=3)["status"], repo.launches()) == ("refuted", [0, 0, 1, 1, 2, 2])
    edit(repo, "level.txt", "0.85")
    assert repo.run()["status"] == "supported"
    repo.git("clean", "-fdx", "work")
    assert repo.run("--more")["launched"] == 4


def test_an_output_that_links_into_a_snapshot_is_made_again(repo):
    stages = {"prepare": "sh -c 'ln -s $PWD/level.txt {out}/level'"}
    scoring(repo)(run={"stages": stages, "command": "sh -c 'sh score.sh {seed} $(cat {prepare}/level || echo 0)'"})
    repo.run("--snapshot")
    assert repo.run("--more")["status"] == "supported"


@pytest.fixture
def drawing(repo):
    """A function that writes a claim whose stage gives other bytes each time: the number of its launch."""
    repo.write("draw.sh", 'echo draw >> "$LAUNCHES"; grep -c draw "$LAUNCHES" > "$1/draw"')
    repo.write("report.sh", 'echo "{\\"draw\\": $(cat "$1/draw"), \\"seed_used\\": $2}"')
    repo.commit()

    def claim(name="C1", gate="a.draw > 0", arms="a", stages=None, **run):
        run["stages"] = stages or {"made": "sh draw.sh {out}"}
        run["arms"] = {arm: {"model": arm} for arm in arms}
        run |= {"command": "sh report.sh {made} {seed} {model}", "metrics": "stdout"}
        repo.claim(name, run=run, gates={"g": gate})

    return claim


def draws(repo, claim="C1"):
    """The draws that the verdict rests on."""
    samples = repo.json("show", claim)["trials"]
    return sorted({metrics["draw"] for sample in samples for metrics in sample["metrics"].values()})


@pytest.mark.parametrize(("stage", "drawn"), [("sh draw.sh {out}", [2]), ("sh draw.sh {out} {seed}", [4, 5, 6])])
def test_a_new_arm_is_not_compared_with_one_on_other_bytes(repo, drawing, stage, drawn):
    drawing(stages={"made": stage})
    repo.run()
    repo.ara("clean", "--stages")
    drawing(stages={"made": stage}, arms="ab")
    repo.run()
    assert (draws(repo), shown(repo)) == (drawn, ["supported"])
    repo.ara("verify")


def test_more_seeds_on_other_bytes_make_all_that_follows_again_and_leave_the_bad_news(repo, drawing):
    stages = {"split": "sh draw.sh {out}", "made": "sh -c 'cp {split}/draw {out}; echo {seed} > {out}/seed'"}
    drawing(gate="a.draw > 1", stages=stages)
    repo.run(expect=3)
    (split,) = [output for output in repo.json("show", "C1")["stages"] if output["stage"] == "split"]
    shutil.rmtree(repo.root / split["path"])
    assert repo.run("--more")["launched"] == 1 + 6 + 6
    assert (draws(repo), shown(repo)) == ([2], ["supported", "earlier refuted"])
    repo.ara("verify")


@pytest.mark.parametrize("stage", ["sh draw.sh {out}", "sh draw.sh {out} {seed}"])
@pytest.mark.parametrize("flags", [[], ["--fresh"]])
def test_a_replication_on_other_bytes_counts_beside_the_first_run(repo, drawing, stage, flags):
    drawing(gate=f"a.draw <= {3 if 'seed' in stage else 1}", stages={"made": stage}, arms="ab")
    repo.run()
    assert repo.run(*flags, expect=4)["status"] == "inconclusive"


def test_another_claim_on_other_bytes_leaves_a_verdict_alone(repo, drawing):
    drawing(gate="a.draw == b.draw", arms="ab"), drawing("C2", seeds=[0])
    repo.commit()
    repo.run()
    repo.run("--fresh", claim="C2")
    assert (draws(repo), repo.status()["status"]) == ([1], "supported")


def test_a_check_vouches_for_the_other_bytes_that_a_stage_gave_it(study):
    launched(study)
    edit(study, "prepare.sh", PREPARE + '; echo $$ > "$1/log"')
    study.ara("keep", "C1", "--check")
    (study.scratch / "launches").unlink()
    assert (launched(study, "--more"), shown(study)) == ({"train": 6, "evaluate": 6}, ["supported"])


@pytest.mark.parametrize("stage", [False, True])
def test_a_check_runs_a_seed_that_read_each_changed_file(repo, stage):
    for seed in range(3):
        repo.write(f"fold{seed}", "0.85")
    run = {"command": "sh -c 'sh score.sh {seed} $(cat fold{seed})'"}
    if stage:
        run = {"stages": {"p": "cp fold{seed} {out}/fold"}, "command": "sh -c 'sh score.sh {seed} $(cat {p}/fold)'"}
    scoring(repo)(run=run)
    repo.run()
    (repo.scratch / "launches").unlink()
    edit(repo, "fold2", "0.850")
    repo.ara("keep", "C1", "--check")
    assert (repo.launches(), shown(repo)) == ([0, 2], ["supported"])
    edit(repo, "fold1", "0.8500")
    repo.ara("keep", "C1", "--check")
    edit(repo, "fold2", "0.1")
    repo.ara("keep", "C1", "--check", expect=1)
    assert shown(repo)[0] == "stale"
    repo.ara("verify")


def test_a_check_runs_the_seed_that_missed_a_file_which_has_arrived(repo):
    scoring(repo)(run={"command": "sh -c 'sh score.sh {seed} $(cat fold{seed} || echo 0.85)'"})
    repo.run()
    edit(repo, "fold2", "0.1")
    repo.ara("keep", "C1", "--check", expect=1)


def test_a_check_runs_a_losing_point_that_read_a_changed_file(repo):
    repo.write("low", "0.5"), repo.write("high", "0.85")
    run = {"command": "sh -c 'sh score.sh {seed} $(cat ./{config})'", "select": {"max": "acc"}}
    scoring(repo)(run=run | {"sweep": {"config": ["low", "high"]}})
    repo.run()
    edit(repo, "low", "0.95")
    repo.ara("keep", "C1", "--check", expect=1)


def test_the_points_of_a_sweep_are_compared_on_the_same_bytes(repo, drawing):
    # Each draw is higher than the last, so a point on a later one would win a tie that belongs to the first.
    drawing(params={"lr": 1}, sweep={"lr": [1, 2]}, select={"max": "draw"})
    repo.run()
    repo.ara("clean", "--stages")
    drawing(params={"lr": 1}, sweep={"lr": [1, 2, 3]}, select={"max": "draw"})
    assert repo.run()["selected"] == {"a": {"lr": 1}}
    repo.ara("verify")


@pytest.mark.parametrize("between", [["clean", "--stages"], ["run", "C1"], ["run", "C2", "--fresh"], ["status"]])
@pytest.mark.parametrize("flags", [[], ["--fresh"]])
def test_a_variant_is_compared_with_a_baseline_on_the_same_bytes(repo, drawing, between, flags):
    drawing("C2")
    run = {"stages": {"made": "sh draw.sh {out}"}, "command": "sh report.sh {made} {seed}", "metrics": "stdout"}
    repo.claim(run=run | {"params": {"x": 0}}, gates={"g": "draw > 0"}, ablations={"x": {"one": {"x": 1}}})
    repo.commit()
    repo.run()
    repo.ara(*between)
    repo.ara("audit", "C1", "--ablate", "x", *flags)
    assert shown(repo) == ["supported", "unaffected by x"]
    repo.run()
    repo.ara("audit", "C1", "--ablate", "x")
    assert shown(repo) == ["supported", "unaffected by x"]
    repo.ara("verify")


def test_an_audit_keeps_its_baseline_if_a_freed_stage_gives_the_same_bytes(study):
    study.claim(run=RUN, gates={"gain": "ours.test > base.test"}, ablations={"lr": {"low": {"lr": 1}}})
    launched(study)
    study.ara("clean", "--stages")
    study.ara("audit", "C1", "--ablate", "lr")
    assert Counter((study.scratch / "launches").read_text().split()) == {"prepare": 1, "train": 6, "evaluate": 6}
