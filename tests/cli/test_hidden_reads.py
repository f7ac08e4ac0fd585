"""What decides a result without the trial opening it: a cache's maker, a stage's side files, a file that arrives."""

import shutil
import signal
import time

import pytest

from tests.cli.scripts import edit, scoring, shown

FILL = """
[ -f "$ARA_CACHE/set/level" ] || { mkdir -p "$ARA_CACHE/set"; sh prep.sh "$2" > "$ARA_CACHE/set/level"; }
sh score.sh "$1" "$(cat "$ARA_CACHE/set/level")"
"""
FILL_IN_PYTHON = """
import os
path = os.environ["ARA_CACHE"] + "/level"
if not os.path.exists(path):
    import prep
    open(path, "w").write(prep.LEVEL)
print('{"acc": %s}' % open(path).read())
"""


def changes(repo, claim="C1"):
    return repo.json("show", claim)["changes"]


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def cached(repo):
    """C1 and C2 share a cached copy of level.txt. Returns the function that writes a claim."""
    repo.write("fill.sh", FILL)
    repo.write("prep.sh", 'cat "${1:-level.txt}"')
    claim = scoring(repo)
    claim(run={"command": "sh fill.sh {seed}"})
    claim("C2", run={"command": "sh fill.sh {seed} level.txt.unused"})
    repo.commit()
    return claim


def test_a_trial_rests_on_what_the_maker_of_a_cached_file_read(repo, cached, tmp_path):
    repo.run(), repo.run(claim="C2")
    edit(repo, "unrelated.txt", "1")
    assert shown(repo, "C2") == ["supported"]
    edit(repo, "level.txt", "0.1")
    repo.git("clone", ".", tmp_path / "clone")
    assert changes(repo, "C2") == changes(repo.at(tmp_path / "clone"), "C2") == ["level.txt changed"]
    assert repo.run(expect=3)["status"] == "refuted"
    assert repo.run(claim="C2", expect=3)["status"] == "refuted"
    repo.ara("verify")


@pytest.mark.parametrize("ignored", ["", "level.txt"])
def test_the_maker_s_declared_input_is_inherited_too(repo, cached, ignored):
    repo.git("rm", "--cached", "level.txt")
    repo.write(".gitignore", ignored)
    cached(run={"command": "sh fill.sh {seed} {data}", "inputs": {"data": "level.txt"}})
    repo.commit()
    repo.run(), repo.run(claim="C2")
    repo.write("level.txt", "0.1")
    assert changes(repo, "C2") == ["level.txt changed"]
    assert repo.run(expect=3)["status"] == "refuted"


@pytest.mark.parametrize("watch", ["auto", "python", "none"])
def test_a_cached_file_is_served_until_its_maker_is_outdated(repo, watch):
    repo.write("fill.py", FILL_IN_PYTHON), repo.write("prep.py", "LEVEL = '0.9'")
    scoring(repo)(run={"command": "python fill.py {seed}", "watch": watch, "seeds": [0]})
    repo.run()
    made = (repo.root / ".ara/cache/level").stat().st_mtime_ns
    edit(repo, "prep.py", "LEVEL = '0.9'  # only a comment")
    repo.run()
    assert (repo.root / ".ara/cache/level").stat().st_mtime_ns == made
    edit(repo, "prep.py", "LEVEL = '0.1'")
    assert repo.run(expect=3)["status"] == "refuted"


def test_a_maker_that_still_runs_is_inherited_from(repo, cached):
    repo.write("slow.sh", 'sh fill.sh 0; touch "$LAUNCHES.made"; until [ -f "$LAUNCHES.go" ]; do sleep 0.02; done')
    cached(run={"command": "sh slow.sh"})
    repo.commit()
    maker = repo.start("run", "C1")
    try:
        wait_for(repo.scratch / "launches.made")
        repo.run(claim="C2")
    finally:
        (repo.scratch / "launches.go").touch()
        maker.communicate()
    edit(repo, "level.txt", "0.1")
    assert changes(repo, "C2") == ["level.txt changed"]


def test_what_a_stopped_trial_cached_waits_for_it_but_gives_no_outdated_result(repo, cached):
    repo.write("slow.sh", 'sh fill.sh 0; touch "$LAUNCHES.made"; sleep 60')
    cached(run={"command": "sh slow.sh"}), cached("C3")
    repo.commit()
    maker = repo.start("run", "C1")
    wait_for(repo.scratch / "launches.made")
    maker.send_signal(signal.SIGINT)
    maker.communicate()
    edit(repo, "level.txt", "0.1")
    repo.run(claim="C3", expect=3)
    assert (repo.root / ".ara/cache/set/level").exists()
    cached("C2", run={"command": "sh fill.sh {seed}"})
    assert "ARA_CACHE" in repo.run(claim="C2", expect=5)["faults"][0]
    assert repo.run(claim="C2", expect=3)["status"] == "refuted"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_killed_trial_goes_on_from_its_checkpoint(repo, stop):
    begin = 'cp level.txt "$ARA_CACHE/step"; touch "$LAUNCHES.made"; sleep 60'
    repo.write("main.sh", f'[ -f "$ARA_CACHE/step" ] || {{ {begin}; }}; sh score.sh 0 "$(cat "$ARA_CACHE/step")"')
    scoring(repo)(run={"command": "sh main.sh", "timeout": 30})
    killed = repo.start("run", "C1")
    wait_for(repo.scratch / "launches.made")
    killed.send_signal(stop)
    killed.communicate()
    assert repo.run()["status"] == "supported"
    edit(repo, "level.txt", "0.1")
    assert changes(repo) == ["level.txt changed"]


def test_a_new_file_in_a_listed_folder_outdates_the_cache_unless_it_is_an_output(repo, cached):
    repo.write("data/a", "0.9\n")
    edit(repo, "prep.sh", "cat data/* | sort | head -1")
    cached(run={"command": "sh -c 'sh fill.sh {seed}; echo 1 > data/out{seed}'", "outputs": ["data/out*"]})
    repo.commit()
    assert repo.run()["status"] == "supported"
    edit(repo, "data/b", "0.1\n")
    assert repo.run(expect=3)["status"] == "refuted"


def test_a_download_rests_on_nothing(repo, cached):
    edit(repo, "fill.sh", FILL.replace("/set", "/downloads"))
    repo.run(), repo.run(claim="C2")
    edit(repo, "prep.sh", "exit 1")
    assert shown(repo, "C2") == ["supported"]
    assert repo.run()["status"] == "supported"


@pytest.mark.parametrize("watch", ["auto", "python"])
@pytest.mark.parametrize("name", ["code/yaml.py", "code/colorsys/__init__.py"])
def test_a_module_that_would_hide_an_imported_one_is_a_change(repo, watch, name):
    repo.write("code/main.py", "import colorsys, yaml\nprint('{\"acc\": 0.9}')")
    scoring(repo)(run={"command": "python code/main.py", "watch": watch})
    repo.run()
    edit(repo, "yaml.py", ""), edit(repo, "code/other.py", "")
    assert changes(repo) == []
    repo.write(name, "")
    assert changes(repo) == [f"{name} is new"]
    repo.run()
    assert shown(repo)[0] == "supported"


@pytest.mark.parametrize("watch", ["auto", "python"])
@pytest.mark.parametrize("look", ["os.path.exists('local/secret') and open('local/secret')", "open('local/secret')"])
def test_an_ignored_file_that_arrives_is_a_change_and_is_never_named_in_git(repo, watch, look):
    code = f"import os\ntry: level = ({look}).read()\nexcept Exception: level = 0.9\n"
    repo.write("main.py", code.replace("secret'", "sec' + 'ret'") + "print('{\"acc\": %s}' % level)")
    repo.write(".gitignore", "local\n"), repo.write("local/other", "")
    scoring(repo)(run={"command": "python main.py", "watch": watch})
    repo.run()
    repo.write("local/secret", "0.1")
    assert changes(repo) == ["local/secret is new"]
    assert "ara run" in repo.ara("keep", "C1", "--check", expect=2).stderr
    repo.ara("report")
    assert repo.run(expect=3)["status"] == "refuted"
    assert repo.git("grep", "secret", check=False) == ""


def test_a_file_that_a_later_trial_leaves_is_no_arrival(repo):
    repo.write("main.sh", '[ -f done2 ]; touch "done$1"; sh score.sh "$1"')
    scoring(repo)(run={"command": "sh main.sh {seed}"})
    repo.run()
    assert shown(repo) == ["supported"]


@pytest.mark.parametrize(
    ("path", "name"),
    [("parts", "parts/a=1/0.parquet"), ("parts/*/*", "parts/a=1/0.parquet"), ("parts", "parts/1.parquet")],
)
def test_the_python_watcher_sees_the_folder_that_pyarrow_is_given(repo, path, name):
    # All that Python sees of pyarrow's reading is this call.
    (
        repo.write("pyarrow/util.py", "import os\ndef read(path): os.path.expanduser(path)"),
        repo.write("pyarrow/__init__.py", ""),
    )
    repo.write("main.py", f"from pyarrow.util import read\nread('{path}')\nprint('{{\"acc\": 0.9}}')")
    repo.write(".gitignore", "parts\n__pycache__\n"), repo.write("parts/a=1/0.parquet", "rows")
    scoring(repo)(run={"command": "python main.py", "watch": "python"})
    assert repo.run()["status"] == "supported"
    repo.write(name, "other rows")
    assert shown(repo)[0] == "stale"


@pytest.fixture
def aside(repo):
    """A function that writes a claim whose stage fills `{out}`, and leaves the level in work/."""
    repo.write(".gitignore", "work\n")
    repo.write(
        "prepare.sh", 'mkdir -p work; echo "${2:-$(cat level.txt)}" > work/level; date +%N >> work/log; >"$1/ok"'
    )
    claim = scoring(repo)

    def write(stage="sh prepare.sh {out}", **run):
        command = "sh -c 'sh score.sh {seed} $(cat work/level || echo 0.9)'"
        gates = {"good": "b.acc >= 0.8"} if "arms" in run else {"good": "acc >= 0.8"}
        claim(run={"stages": {"prepare": stage}, "command": command} | run, gates=gates)

    return write


@pytest.mark.parametrize("outputs", [[], ["work"]])
def test_a_stage_s_side_files_are_part_of_its_output(repo, aside, outputs):
    aside(outputs=outputs)
    repo.run()
    assert repo.run("--more")["launched"] == 3
    edit(repo, "level.txt", "0.1")
    assert repo.run(expect=3)["status"] == "refuted"
    edit(repo, "level.txt", "0.85")
    assert repo.run("--more")["status"] == "supported"
    assert {trial["metrics"]["acc"] > 0.8 for trial in repo.json("show", "C1")["trials"]} == {True}
    repo.ara("verify")


def test_a_stage_runs_again_for_a_side_file_that_is_gone_but_not_for_its_log(repo, aside):
    aside(outputs=["work"])
    repo.run()
    repo.write("work/log", "")
    assert repo.run("--more")["launched"] == 3
    shutil.rmtree(repo.root / "work")
    assert repo.run("--more")["launched"] == 1 + 6


def test_an_arm_does_not_get_the_side_file_of_another(repo, aside):
    aside("sh prepare.sh {out} {level}", arms={"b": {"level": 0.1}, "a": {"level": 0.9}}, outputs=["work"])
    assert "outside {out}" in repo.run(expect=5)["faults"][0]


def test_clean_spares_a_reproduction_that_is_under_way(repo):
    wait = 'touch "$LAUNCHES.made"; while [ -f "$LAUNCHES.hold" ]; do sleep 0.02; done'
    repo.write("main.sh", f'{wait}; sh score.sh 0 "$(cat "$1/level")" > "$ARA_OUT/metrics.json"')
    stages = {"prepare": "cp level.txt {out}/level"}
    scoring(repo)(run={"stages": stages, "command": "sh main.sh {prepare}", "metrics": "{out}/metrics.json"})
    record = repo.run()["record"]
    (repo.scratch / "launches.made").rename(repo.scratch / "launches.hold")
    reproduction = repo.start("reproduce", record)
    try:
        wait_for(repo.scratch / "launches.made")
        repo.ara("clean", "--all")
    finally:
        (repo.scratch / "launches.hold").unlink()
        reproduction.communicate()
    assert reproduction.returncode == 0
    repo.ara("clean", "--all")
    assert not list(repo.root.glob(".ara/runs/*/*"))


TRAIN_ONCE = """
mkdir -p ckpt
[ -f "ckpt/$2" ] || echo LEVEL > "ckpt/$2"
sh score.sh "$1" "$(cat "ckpt/$2")"
"""


@pytest.mark.parametrize("declared", [{}, {"outputs": ["ckpt/**"]}])
def test_a_seeds_checkpoint_from_before_an_edit_gives_no_verdict(repo, declared):
    repo.write(".gitignore", "ckpt/\n")
    repo.write("train.sh", TRAIN_ONCE.replace("LEVEL", "0.9"))
    scoring(repo)(run={"command": "sh train.sh {seed} {seed}"} | declared)
    repo.run()
    assert repo.run()["status"] == "supported"  # the same code may use its checkpoints again
    edit(repo, "train.sh", TRAIN_ONCE.replace("LEVEL", "0.1"))
    assert "before the code changed" in repo.ara("run", "C1", "--fresh", expect=5).stdout
    shutil.rmtree(repo.root / "ckpt")
    repo.run(expect=3)
    assert shown(repo) == ["refuted"]


def test_a_download_that_every_seed_uses_outlasts_an_edit(repo):
    repo.write(".gitignore", "ckpt/\n")
    repo.write("train.sh", TRAIN_ONCE.replace("LEVEL", "0.9"))
    scoring(repo)(run={"command": "sh train.sh {seed} download"})
    repo.run()
    edit(repo, "train.sh", TRAIN_ONCE.replace("LEVEL", "0.9") + "true\n")
    repo.run()
    assert shown(repo) == ["supported"]


def test_a_first_file_in_an_empty_folder_of_the_data_is_a_change(repo):
    repo.write(".gitignore", "data/\n")
    repo.write("data/a/level.txt", "0.9")
    (repo.root / "data/b").mkdir()
    repo.write("all.sh", 'sh score.sh "$1" "$(cat data/*/*.txt | tail -n 1)"')
    scoring(repo)(run={"command": "sh all.sh {seed}"})
    repo.run()
    repo.write("data/b/level.txt", "0.1")
    assert shown(repo) == ["stale"]


def test_seeds_whose_stages_share_a_path_are_told_so(repo):
    repo.write(".gitignore", "model\n")
    repo.write("train.sh", 'echo "0.9$1" > model')
    repo.write("test.sh", 'sh score.sh "$1" "$(cat model)"')
    scoring(repo)(run={"stages": {"train": "sh train.sh {seed}"}, "command": "sh test.sh {seed}"})
    assert "{out}" in repo.ara("run", "C1", expect=5).stderr
