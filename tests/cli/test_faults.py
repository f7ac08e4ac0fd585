"""Whatever happens to ara, a supervisor or a script: no finished trial is lost, and no process is left."""

import os
import pty
import signal
import subprocess
import sys

import pytest

from benchmarks import faults
from tests.cli.faulty import alive, endings, hold, install, pending, started, until
from tests.conftest import BIN

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="processes are watched through /proc")


def stuck_at_seed_1(repo, trap=None, watch="auto", **popen):
    """A run whose seed 0 has finished, whose seed 1 runs, and whose seed 2 has not started."""
    install(repo, run={"params": {"trap": trap}, "watch": watch})
    hold(repo, 1)
    ara = repo.start("run", "C1", start_new_session=True, **popen)
    return ara, started(repo, 1)


def assert_goes_on(repo, seeds=(1, 2)):
    hold(repo)
    repo.launches()
    assert repo.run()["status"] == "supported"
    assert repo.launches() == list(seeds)
    assert (repo.git("status", "--porcelain"), pending(repo)) == ("", [])


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.killpg, signal.SIGTERM), (os.killpg, signal.SIGHUP)],
)
def test_a_signal_commits_what_finished(repo, send, number):
    ara, pids = stuck_at_seed_1(repo)
    send(ara.pid, number)
    _, said = ara.communicate()
    assert (ara.returncode, alive(pids["trial"])) == (128 + number, [])
    assert "1 of 3 trials are kept" in said
    assert endings(repo.record()) == {0: "finished", 1: "interrupted"}
    assert repo.git("log", "-1", "--format=%s") == "ara: run C1: invalid"
    assert_goes_on(repo)


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_after_sigkill_finished_trials_count_at_once(repo, send):
    ara, pids = stuck_at_seed_1(repo)
    assert repo.status()["running"]
    send(ara.pid, signal.SIGKILL)
    ara.communicate()
    until(lambda: not alive([pids["supervisor"], *pids["trial"]]))
    row = repo.status()
    assert (row["status"], row["running"], len(row["waiting"])) == ("invalid", [], 1)
    assert_goes_on(repo)
    assert endings(repo.record(index=0)) == {0: "finished", 1: "interrupted"}


def test_a_run_right_after_sigkill_waits_for_a_trial_that_ignores_sigterm(repo):
    ara, pids = stuck_at_seed_1(repo, trap="ignore")
    ara.kill()
    ara.communicate()
    repo.launches()
    second = repo.start("run", "C1")
    until(lambda: not alive(pids["trial"]))
    hold(repo)
    second.communicate()
    assert (second.returncode, repo.launches()) == (0, [1, 2])


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_dead_supervisor_costs_its_own_trial_only(repo, number):
    ara, pids = stuck_at_seed_1(repo)
    os.kill(pids["supervisor"], number)
    ara.communicate()
    assert (ara.returncode, alive(pids["trial"])) == (5, [])
    assert endings(repo.record()) == {0: "finished", 1: "interrupted", 2: "finished"}


def test_children_that_outlive_ara_and_the_supervisor_end_with_the_next_command(repo):
    ara, pids = stuck_at_seed_1(repo, watch="python")  # the kernel ends a traced process with its tracer
    os.kill(pids["supervisor"], signal.SIGSTOP)
    ara.kill()
    os.kill(pids["supervisor"], signal.SIGKILL)
    ara.communicate()
    until(lambda: alive(pids["trial"]) == pids["trial"][1:])
    assert_goes_on(repo)
    assert alive(pids["trial"]) == []


def test_a_killed_snapshot_run_leaves_no_checkout(repo):
    install(repo)
    hold(repo, 1)
    ara = repo.start("run", "C1", "--snapshot")
    started(repo, 1)
    ara.kill()
    ara.communicate()
    repo.ara("commit")
    assert endings(repo.record())[0] == "finished"
    assert list(repo.root.glob(".ara/snapshots/*")) == []


@pytest.mark.parametrize("channel", [pty.openpty, os.pipe])
def test_a_run_goes_on_when_nobody_reads_its_progress(repo, channel):
    reader, writer = channel()
    ara, _ = stuck_at_seed_1(repo, stderr=writer)
    os.close(reader)
    os.close(writer)
    hold(repo)
    ara.communicate()
    assert ara.returncode == 0
    assert set(endings(repo.record()).values()) == {"finished"}


@pytest.mark.parametrize("trap", [None, "ignore", "report"])
def test_a_timeout_ends_the_script_whatever_it_does_on_sigterm(repo, trap):
    install(repo, run={"timeout": 1.5, "seeds": [0], "params": {"trap": trap}})
    hold(repo, 0)
    assert repo.run(expect=5)["status"] == "invalid"
    (trial,) = repo.record()["trials"]
    assert (trial["ending"], trial["detail"], trial.get("metrics")) == ("timed out", "after 1.5 s", None)
    assert alive(started(repo, 0)["trial"]) == []


def test_a_killed_script_is_invalid_and_loses_its_children(repo):
    ara, pids = stuck_at_seed_1(repo)
    os.kill(pids["trial"][0], signal.SIGKILL)
    ara.communicate()
    assert (ara.returncode, alive(pids["trial"])) == (5, [])
    assert repo.record()["trials"][1]["detail"] == "killed by signal 9, perhaps for memory"
    assert_goes_on(repo, seeds=[1])


def test_a_script_that_leaves_children_counts(repo):
    ara, pids = stuck_at_seed_1(repo)
    hold(repo)
    ara.communicate()
    assert (ara.returncode, alive(pids["trial"])) == (0, [])


def test_a_script_can_wait_for_a_daemon_to_end(repo):
    wait = "pid=$(sleep 0.1 >/dev/null & echo $!); while kill -0 $pid; do sleep 0.05; done; echo '{\"acc\": 1}'"
    repo.claim(run={"command": ["sh", "-c", wait], "metrics": "stdout", "timeout": 30})
    assert repo.run()["status"] == "supported"


def test_trials_that_share_a_metrics_path_never_overlap(repo):
    repo.write("shared.sh", 'mkdir ../busy || exit 1; echo "{\\"acc\\": 0.9$1}" > "$2"; sleep 0.1; rmdir ../busy')
    repo.claim("C1", run={"command": "sh shared.sh {seed} m.json", "metrics": "m.json", "jobs": 3})
    repo.claim("C2", run={"command": "sh shared.sh {seed} m.json", "metrics": "./m.json", "jobs": 3})
    repo.claim("C3", run={"command": "sh shared.sh {seed} {out}/../../m.json", "metrics": "{out}/../../m.json"})
    for claims in (["C1", "C2"], ["C3"]):
        for ara in [repo.start("run", claim, "--jobs", 3) for claim in claims]:
            assert "supported" in ara.communicate()[0]
        for claim in claims:
            assert [trial["metrics"]["acc"] for trial in repo.record(claim)["trials"]] == [0.90, 0.91, 0.92]


def test_a_gigabyte_of_output_and_a_large_checkpoint_stay_out_of_memory_and_git(repo):
    repo.write(
        "loud.sh",
        """
        echo '{"acc": 0.9}'
        head -c 1000000000 /dev/zero
        truncate -s 500000000 "$ARA_OUT/model.pt"
        """,
    )
    repo.claim(run={"command": "sh loud.sh", "metrics": "stdout"})
    # The cap on address space holds for ara and its supervisor alike.
    capped = ["sh", "-c", 'ulimit -v 400000 && exec "$0" run C1', BIN / "ara"]
    subprocess.run(capped, cwd=repo.root, env=repo.env, check=True)
    assert repo.json("clean", "--runs")["freed"] > 1.5e9
    sizes = {file["name"]: file["bytes"] for file in repo.record()["trials"][0]["files"]}
    assert sizes == {"stdout.txt": 10**9 + 13, "out/model.pt": 5 * 10**8}
    assert sum(path.stat().st_size for path in repo.root.glob(".git/objects/*/*")) < 100_000


@pytest.fixture
def on_small_disk(repo):
    """Runs a shell script in a copy of the repository on a disk of 4 MB, which it alone sees, and copies that back."""
    (disk := repo.scratch / "disk").mkdir()
    mounted = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = f"mount -t tmpfs -o size=4m small {disk}"
    if subprocess.run(["env", *mounted, mount], capture_output=True).returncode:
        pytest.skip("a private file system cannot be mounted here")

    def run(script):
        whole = f"{mount} && cp -a . {disk}/p && cd {disk}/p || exit\n{script}\ncp -a . {repo.root}"
        argv = ["timeout", "300", *mounted, whole]
        done = subprocess.run(argv, cwd=repo.root, env=repo.env, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


def test_a_trial_that_fills_the_disk_is_invalid_and_clean_makes_room(repo, on_small_disk):
    # Its last line cannot be written, so the first would pass for its result.
    fill = '[ $1 = 2 ] && [ ! -e ../mended ] && cat /dev/zero > "$ARA_OUT/model.pt"; printf "%5000s\\n" ""'
    repo.write("fill.sh", f"echo $1 >> $LAUNCHES; echo '{{\"acc\": 0.1}}'; {fill}; echo '{{\"acc\": 0.9}}'; exit 0")
    repo.claim(run={"command": "sh fill.sh {seed}", "metrics": "stdout"})
    repo.commit()
    done = on_small_disk("ara run C1; ara clean --runs; touch ../mended; ara run C1")
    assert "seed 2: no metrics (the disk was full)" in done.stderr
    assert repo.launches() == [0, 1, 2, 2]
    assert [repo.record(index=index)["verdict"]["status"] for index in (0, 1)] == ["invalid", "supported"]
    assert repo.git("status", "--porcelain") == ""


def test_finished_trials_survive_a_disk_too_full_for_their_record(repo, on_small_disk):
    install(repo)
    hold(repo, 2)
    script = """
        ara run C1 & ara=$!
        until [ -e "$(dirname $LAUNCHES)/pids-2" ]; do sleep 0.05; done
        kill -STOP $ara; rm "$(dirname $LAUNCHES)/.held"
        until [ -e .git/ara/top/pending/C1/*/2/ended.json ]; do sleep 0.05; done
        cat /dev/zero > .ara/cache/stage; kill -CONT $ara; wait $ara; echo "full: $?"
        ara run C1; echo "still full: $?"
        ara clean --cache; ara run C1; echo "freed: $?"
    """
    done = on_small_disk(script)
    assert "No space left on device. 3 of 3 trials are kept" in done.stderr
    assert {"full: 1", "still full: 1", "freed: 0"} <= set(done.stdout.splitlines()), done.stdout + done.stderr
    assert (repo.launches(), len(repo.records())) == ([0, 1, 2], 1)
    assert repo.git("status", "--porcelain") == ""


def test_two_claims_that_want_one_stage_at_once_make_it_once(repo):
    wait = "until [ -e ../.go ]; do sleep 0.05; done"
    repo.write("prepare.sh", f'echo -1 >> "$LAUNCHES"; {wait}; echo $$ > "$ARA_OUT/data"')
    for claim in ("C1", "C2"):
        command = f"python -S train.py {{prepare}} {claim}"
        repo.claim(claim, run={"stages": {"prepare": "sh prepare.sh"}, "command": command, "seeds": [0]})
    repo.commit()
    both = [repo.start("run", claim) for claim in ("C1", "C2")]
    until(lambda: len(list(repo.root.glob(".git/ara/*/pending/*/*/draft"))) == 2)
    (repo.scratch / ".go").touch()
    assert all("supported" in ara.communicate()[0] for ara in both)
    assert repo.launches() == [-1, 0, 0]
    assert [row["status"] for row in repo.json("status")["claims"]] == ["supported"] * 2


def test_runs_killed_at_random_instants_lose_nothing(tmp_path):
    result = faults.kills(tmp_path, 10, seed=0)
    assert result["faults"] == []
    assert sum(result["killed"].values()) == 10 and result["finished trials"] >= 6


def test_concurrent_runs_are_all_committed(tmp_path):
    assert faults.race(tmp_path, 6) == {"runs": 6, "records": 6, "commits": 6, "faults": []}
