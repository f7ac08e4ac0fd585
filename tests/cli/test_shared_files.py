"""Files that trials share with each other, with the user, or with another repository."""

import pytest

from tests.cli.scripts import edit, scoring, shown

# Each trial writes only after the one before it has, and reads only after all have.
IN_TURN = """
until [ "$(ls "$LAUNCHES.$(($1 - 1))" 2>/dev/null)" ] || [ "$1" = 0 ]; do sleep 0.02; done
%s
: > "$LAUNCHES.$1"
until [ -e "$LAUNCHES.2" ]; do sleep 0.02; done
sh score.sh "$1" "$(head -n 1 work)"
"""


@pytest.mark.parametrize(
    ("write", "status"),
    [("echo 0.9$1 > work", "invalid"), ("echo 0.9 > work", "supported"), ("echo 0.9$1 >> work", "supported")],
)
def test_trials_side_by_side_may_not_read_back_each_others_work(repo, write, status):
    repo.write("main.sh", IN_TURN % write)
    scoring(repo)(run={"command": "sh main.sh {seed}"})
    assert repo.run("--jobs", "3", expect=None)["status"] == status


def test_trials_one_after_another_may_use_one_file(repo):
    repo.write("main.sh", 'echo 0.9$1 > work; sh score.sh "$1" "$(cat work)"')
    scoring(repo)(run={"command": "sh main.sh {seed}"})
    assert repo.run()["status"] == "supported"


def test_each_seed_of_a_timed_claim_has_its_own_reads(repo):
    for seed in range(3):
        repo.write(f"fold{seed}", "0.1")
    repo.write("main.sh", 'for i in $(seq 300); do : < main.sh; done; echo "{\\"seconds\\": $(cat fold$1)}"')
    scoring(repo)(run={"command": "sh main.sh {seed}"}, gates={"fast": "seconds < 1"})
    repo.run()
    edit(repo, "fold2", "2")
    assert repo.json("show", "C1")["changes"] == ["fold2 changed"]


def test_a_reported_path_is_neither_published_nor_a_difference(repo):
    repo.write("main.sh", 'echo "{\\"acc\\": 0.9$1, \\"saved\\": \\"$2/best\\", \\"data\\": \\"$PWD/rows\\"}"')
    scoring(repo)(run={"command": "sh main.sh {seed} {out}"})
    result = repo.run()
    assert result["trials"][0]["metrics"] == {"acc": 0.9, "saved": "{out}/best", "data": "./rows"}
    assert repo.json("reproduce", result["record"])["same"]


def test_reproducing_writes_nothing_into_an_input(repo):
    repo.write(".gitignore", "data\n")
    repo.write("data/level", "0.9")
    repo.write("main.sh", 'echo $$ > "$2/cache"; sh score.sh "$1" "$(cat "$2/level")"')
    scoring(repo)(run={"command": "sh main.sh {seed} {data}", "inputs": {"data": "data"}, "outputs": ["data/cache"]})
    record = repo.run()["record"]
    cache = (repo.root / "data/cache").read_text()
    assert repo.json("reproduce", record)["same"]
    assert (repo.root / "data/cache").read_text() == cache


def test_a_submodule_that_is_not_checked_out_is_not_here(repo):
    library = repo.at(repo.scratch / "library")
    library.root.mkdir(exist_ok=True)
    library.git("init")
    edit(library, "level", "0.9")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib")
    scoring(repo)(run={"command": "sh -c 'sh score.sh {seed} $(cat lib/level)'"})
    repo.run()
    repo.git("clone", ".", repo.scratch / "clone")
    assert shown(repo.at(repo.scratch / "clone")) == ["supported", "input not here"]
    repo.git("rm", "lib")
    assert shown(repo) == ["stale"]
