"""Interval gates, looks and items, through the command line."""

import json
import random
import re
import shutil
import subprocess

import pytest
from scipy import stats

from tests.cli.scripts import edit, shown
from tests.conftest import ROOT

# Its n-th launch reports the n-th of the values, which lie outside the repository.
NEXT_VALUE = """
import json, os, sys

with open(os.environ["LAUNCHES"], "a+") as log:
    log.seek(0)
    launch = len(log.readlines())
    print(sys.argv[1], file=log)
print(json.dumps({"x": json.loads(os.environ["VALUES"])[launch], "loss": int(sys.argv[1]) + 0.5}))
"""

SWING = 'echo "{\\"x\\": $(( $1 % 2 * 200 - 100 + $1 ))}"\n'

# Writes its model's answers in an order of its own.
EVALUATE = """
import json, random, sys

model, seed, path = sys.argv[1:]
rng = random.Random(model + seed)
rows = [{"id": f"private-{n}", "prompt": "a private text", "score": rng.random(), "length": n} for n in range(40)]
rng.shuffle(rows)
rows = {"short": rows[1:], "twice": rows + rows[:1]}.get(model, rows)
open(path, "w").write("".join(json.dumps(row) + "\\n" for row in rows))
"""


def reporting(repo, values, check, over="mean", **run):
    repo.env["VALUES"] = json.dumps(values)
    repo.write("report.py", NEXT_VALUE)
    run = {"command": "python -S report.py {seed}", "metrics": "stdout"} | run
    repo.claim(run=run, gates={"g": {"check": check, "over": over}})
    repo.commit()


def evaluating(repo, rival="b", check="a.score - b.score > 0", **run):
    repo.write("evaluate.py", EVALUATE)
    run = {
        "command": "python -S evaluate.py {model} {seed} {out}/items.jsonl",
        "arms": {"a": {"model": "a"}, "b": {"model": rival}},
        "items": "{out}/items.jsonl",
        "item_key": "id",
        "seeds": [0],
    } | run
    repo.claim(run=run, gates={"g": {"check": check, "over": "items"}})
    repo.commit()


def scores(model, seed):
    rng = random.Random(f"{model}{seed}")
    return [rng.random() for _ in range(40)]


def test_equal_seeds_leave_a_mean_gate_undecided(repo):
    reporting(repo, [0.95] * 3, "x >= 0.9")
    (gate,) = repo.run(expect=4)["gates"]
    assert (gate["effect"], gate["interval"], gate["advice"]["kind"]) == (0.95, None, "no spread")


def test_three_successes_show_no_high_rate(repo):
    reporting(repo, [True] * 3, "x >= 0.99")
    (gate,) = repo.run(expect=4)["gates"]
    assert gate["interval"] == pytest.approx(stats.binomtest(3, 3).proportion_ci())


def test_a_rerun_that_would_pass_at_95_percent_is_held_to_more(repo):
    reporting(repo, [1.0, 0.2, 1.4, 1.0, 1.2, 1.4], "x > 0")
    assert repo.run(expect=4)["gates"][0]["level"] == 0.95
    (gate,) = repo.run(expect=4)["gates"]
    means = stats.ttest_1samp([1.0, 0.7, 1.4], 0)
    assert means.confidence_interval(0.95).low > 0
    assert (gate["level"], gate["interval"]) == (0.975, pytest.approx(means.confidence_interval(0.975)))
    repo.ara("verify")


def test_until_doubles_the_seeds_up_to_the_look_that_decides(repo):
    values = [1.0, -0.5, 1.5, 0.5, -0.2, 1.2, 0.9, 1.1, 0.8, 1.0, 0.7, 1.3]
    reporting(repo, values, "x > 0")
    result = repo.run("--until", 48)
    (gate,) = result["gates"]
    assert (repo.launches(), result["qualifiers"], gate["level"]) == (list(range(12)), [], 0.9875)
    assert gate["interval"] == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval(0.9875))
    assert repo.status()["status"] == "supported"
    repo.ara("verify")


def test_a_divergence_outlasts_a_finite_retry(repo):
    reporting(repo, [float("nan"), 0.95], "x >= 0.9", "each", seeds=[0])
    assert repo.run(expect=5)["status"] == "invalid"
    result = repo.run(expect=4)
    assert (result["status"], result["warnings"]) == ("inconclusive", ["diverged"])


def test_a_gate_that_can_never_be_judged_launches_nothing(repo):
    reporting(repo, [], "0.01 < x < -0.01")
    assert "no interval fits" in repo.ara("run", "C1", expect=2).stderr
    assert (repo.launches(), repo.records()) == ([], [])


def test_abs_is_warned_of_when_the_claim_is_registered(repo):
    repo.ara("init")
    flags = ["--command", "python train.py", "--arm", "a:boost=0", "--arm", "b:boost=1"]
    done = repo.ara("claim", "add", "C2", "--statement", "Same.", *flags, "--mean-gate", "g=abs(a.acc - b.acc) < 0.02")
    assert "-0.02 < a.acc - b.acc < 0.02" in " ".join((done.stdout + done.stderr).split())


def test_items_pair_by_key_and_the_record_keeps_only_their_numbers(repo):
    evaluating(repo)
    (gate,) = repo.run(expect=4)["gates"]
    assert gate["interval"] == pytest.approx(stats.ttest_rel(scores("a", 0), scores("b", 0)).confidence_interval())
    assert gate["items"] == 40 and gate["advice"]["items"] > 40
    published = "".join(path.read_text() for path in (repo.root / "evidence").rglob("*") if path.is_file())
    assert not re.search("private-|private text|prompt", published)
    assert [list(trial["items"]["columns"]) for trial in repo.record()["trials"]] == [["score"], ["score"]]

    evaluating(repo, check="a.length + b.length > 10")
    result = repo.run("--reason", "Another column.")
    assert (result["launched"], result["gates"][0]["effect"]) == (2, 39)
    repo.ara("verify")


@pytest.mark.parametrize(("rival", "words"), [("short", "keys differ"), ("twice", "the same id")])
def test_keys_that_differ_or_repeat_are_invalid(repo, rival, words):
    evaluating(repo, rival)
    (fault,) = repo.run(expect=5)["faults"]
    assert words in fault


def test_the_manuals_comparison_of_two_models(folder):
    for script in ("fit_digits.py", "evaluate_digits.py"):
        shutil.copy(ROOT / "docs/examples" / script, folder.root)
    page = (ROOT / "docs/statistics.md").read_text()
    blocks = "".join(re.findall(r"```console\n(.*?)```", page, re.S)).replace("\\\n", "")
    for command, expected in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", blocks):
        done = subprocess.run(command, shell=True, cwd=folder.root, env=folder.env, capture_output=True, text=True)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        assert expected.strip() in done.stdout, f"{command}\n{done.stdout}"

    clone = folder.at(folder.root.parent / "review")
    assert not (clone.root / "data").exists() and not (clone.root / "models").exists()
    assert clone.status("DIGITS-C01")["status"] == "supported"
    (gate,) = clone.json("show", "DIGITS-C01")["gates"]
    assert (
        "is {:.3f}, and its 95% interval runs from\n{:.3f} to {:.3f}".format(gate["effect"], *gate["interval"]) in page
    )


def undecided(repo):
    """Commit a script whose effect changes its sign with each seed, and return a function that writes a claim on it."""
    repo.write("swing.sh", SWING)
    repo.commit()

    def claim(name="C1", run=None, **keys):
        run = {"command": "sh swing.sh {seed}", "metrics": "stdout"} | (run or {})
        return repo.claim(name, run=run, gates={"g": {"check": "x > 0", "over": "mean"}}, **keys)

    return claim


def level(repo, *args, **keys):
    return repo.run(*args, expect=4, **keys)["gates"][0]["level"]


def test_the_looks_outlast_any_number_of_keeps_and_a_rerun(repo):
    undecided(repo)()
    assert [level(repo), level(repo, "--more")] == [0.95, 0.975]
    before = repo.json("show", "C1")["gates"][0]["interval"]
    for layout in range(2):
        edit(repo, "swing.sh", f"{SWING}: {layout}")
        repo.ara("keep", "C1", "--check")
        assert repo.json("show", "C1")["gates"][0]["interval"] == before
    assert [level(repo), level(repo, "--more")] == [0.975, 0.9875]
    repo.ara("verify")


def test_other_seeds_under_a_new_id_or_a_profile_are_further_looks(repo):
    claim = undecided(repo)
    claim(profiles={"late": {"seeds": [4, 5, 6]}})
    first = repo.run(expect=4)["record"]
    assert [level(repo), level(repo, "--profile", "late")] == [0.95, 0.975]
    assert repo.json("show", "C1")["gates"][0]["level"] == 0.95
    repo.ara("retract", first, "--reason", "Unlucky seeds.")
    repo.git("rm", "claims/C1.yaml")
    claim("C2", run={"seeds": [7, 8, 9]})
    assert [level(repo, claim="C2"), level(repo, "--more", claim="C2")] == [0.9875, 0.99375]
    repo.ara("verify")


def test_a_try_on_other_seeds_could_pass_nothing_and_is_no_look(repo):
    undecided(repo)()
    repo.run("--seeds", "7,8", expect=4)
    assert level(repo) == 0.95


def test_writing_down_the_added_seeds_moves_nothing(repo):
    claim = undecided(repo)
    claim()
    assert [level(repo), level(repo, "--more")] == [0.95, 0.975]
    claim(run={"seeds": [0, 1, 2, 3, 4, 5]})
    assert shown(repo) == ["inconclusive"]
    edit(repo, "swing.sh", SWING + "true")
    repo.ara("keep", "C1", "--check")
    assert (level(repo, "--more"), shown(repo)) == (0.9875, ["inconclusive"])
    claim(run={"seeds": [0, 1, 2, 3, 5]})
    assert "the seeds" in repo.ara("run", "C1", expect=2).stderr
    repo.ara("verify")
