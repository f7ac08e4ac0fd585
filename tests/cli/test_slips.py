"""An ordinary slip is refused or leaves no mark, and never passes for a result."""

import pytest

from tests.cli.scripts import SCORE, edit, scoring, shown

ON_A_LEVEL = {"command": "sh score.sh {seed} {level}", "params": {"level": 0.9}}
ITEMS = """
seq 200 | awk -v seed="$1" 'BEGIN { print "id,correct" } { print $1 "," ($1 % (9 + seed) > 0) }' > "$2"
"""


@pytest.fixture
def claim(repo):
    return scoring(repo)


@pytest.mark.parametrize("name", ["levl", "Level", "unrelated"])
@pytest.mark.parametrize("place", ["profile", "arm", "sweep", "from"])
def test_a_param_that_nothing_reads_is_refused_wherever_it_is_set(repo, claim, place, name):
    flags = []
    if place == "profile":
        claim(run=ON_A_LEVEL, profiles={"hard": {"params": {name: 0.1}}})
        flags = ["--profile", "hard"]
    elif place == "arm":
        claim(run=ON_A_LEVEL | {"arms": {"a": {name: 0.1}, "b": {}}}, gates={"good": "a.acc > 0.5"})
    elif place == "sweep":
        claim(run=ON_A_LEVEL | {"sweep": {name: [0.1, 0.2]}, "select": {"max": "acc"}})
    else:
        claim("BASE", run=ON_A_LEVEL)
        repo.write("claims/C1.yaml", f"id: C1\nstatement: s\nrun: {{from: BASE, params: {{{name}: 0.1}}}}\n")
    assert f"sets the param {name}" in repo.ara("run", "C1", *flags, expect=2).stderr
    assert not repo.records()


def test_a_script_that_reads_its_params_from_the_file_may_get_new_ones_but_no_near_miss(repo, claim):
    claim(run={"params": {"dataset": "easy"}}, profiles={"new": {"params": {"depth": 2}}})
    assert repo.run("--profile", "new")["status"] == "supported"
    claim(run={"params": {"dataset": "easy"}}, profiles={"hard": {"params": {"datset": "hard"}}})
    assert "Did you mean dataset?" in repo.ara("run", "C1", "--profile", "hard", expect=2).stderr


def test_a_misspelt_placeholder_is_refused(repo, claim):
    claim(run={"command": "sh score.sh {sed}"})
    assert "Did you mean seed?" in repo.ara("run", "C1", expect=2).stderr


def test_a_misspelt_selecting_metric_is_named_with_the_nearest(repo, claim):
    claim(run=ON_A_LEVEL | {"sweep": {"level": [0.8, 0.9]}, "select": {"max": "accc"}})
    assert "Did you mean acc?" in repo.ara("run", "C1", expect=5).stderr


def test_mending_a_misspelt_column_of_items_leaves_no_warning(repo, claim):
    repo.write("items.sh", ITEMS)
    repo.commit()
    run = {"command": "sh items.sh {seed} {out}/items.csv", "items": "{out}/items.csv", "item_key": "id"}
    run["metrics"] = None
    claim(run=run, gates={"good": {"check": "corect > 0.5", "over": "items"}})
    repo.run(expect=5)
    claim(run=run, gates={"good": {"check": "correct > 0.5", "over": "items"}})
    repo.run()
    assert shown(repo) == ["supported"]


def test_a_crash_before_any_of_the_projects_code_leaves_no_warning(repo, claim):
    repo.write("src/pack/train.py", "import sys\nprint({'acc': 0.9 + int(sys.argv[1]) / 100})\n")
    repo.commit()
    claim(run={"command": "python -m pack.train {seed}"})
    repo.run(expect=5)
    repo.env["PYTHONPATH"] = "src"
    repo.run()
    assert shown(repo) == ["supported"]


def test_keep_check_tries_the_losing_points_of_a_sweep(repo, claim):
    claim(run=ON_A_LEVEL | {"sweep": {"level": [0.6, 0.9]}, "select": {"max": "acc"}})
    repo.run()
    edit(repo, "score.sh", f'[ "$2" = 0.6 ] && set -- "$1" 0.99\n{SCORE}')
    assert "was 0.6 and is 0.99" in repo.ara("keep", "C1", "--check", expect=1).stderr
    assert shown(repo) == ["stale"]


def test_each_seed_names_its_own_file_however_the_path_is_spelt(repo, claim):
    for seed in range(3):
        repo.write(f"fold{seed}", f'{{"acc": 0.9{seed}}}')
    repo.commit()
    claim(run={"command": "cat fold{seed}", "watch": "none"})
    repo.run()
    edit(repo, "fold2", '{"acc": 0.1}')
    assert shown(repo)[0] == "stale"


def test_a_diff_of_one_claim_stays_within_a_setting(repo, claim):
    claim(run=ON_A_LEVEL, profiles={"hard": {"params": {"level": 0.85}}})
    before = repo.run("--profile", "hard")["record"]
    other = repo.run()["record"]
    repo.run("--profile", "hard")
    shown_diff = repo.ara("diff", "C1", "--json").stdout
    assert before in shown_diff and other not in shown_diff
