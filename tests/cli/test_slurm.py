"""`--slurm`, against a real Slurm on loopback that keeps no accounts."""

import os
import platform
import re
import shutil
import signal
import subprocess
import tempfile

import pytest

from tests.cli.faulty import alive, endings, hold, install, parent, pending, started, until
from tests.conftest import BIN, ROOT


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        own = ("SLURM", "SBATCH_", "SQUEUE_", "SCANCEL_")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(own)}
        self.env["SLURM_CONF"] = f"{folder}/slurm.conf"

    def script(self, action):
        return subprocess.run([ROOT / "scripts/slurm.sh", action, self.folder], env=self.env, capture_output=True)

    def call(self, *argv):
        return subprocess.check_output(argv, env=self.env, text=True)

    def queue(self, field="%i", *flags):
        """One field of each task that is pending or running."""
        return sorted(self.call("squeue", "--noheader", "--array", f"--format={field}", *flags).split())

    def task(self, number):
        return next(each for each in self.queue() if each.endswith(f"_{number}"))


@pytest.fixture(scope="module")
def cluster():
    path = f"{os.environ['PATH']}:/usr/sbin"
    if not all(shutil.which(name, path=path) for name in ("slurmctld", "slurmd", "sbatch", "munged")):
        pytest.skip("Slurm is not installed")
    with tempfile.TemporaryDirectory() as folder:  # short enough for a socket's name
        found = Cluster(folder)
        if (start := found.script("start")).returncode:
            pytest.skip(f"Slurm cannot be started here: {start.stderr.decode()[-500:]}")
        yield found
        found.script("stop")


@pytest.fixture
def slurm(cluster, repo):
    """The cluster, empty, with `repo` pointed at it."""
    repo.env = {name: value for name, value in repo.env.items() if name in cluster.env or name not in os.environ}
    repo.env["SLURM_CONF"] = cluster.env["SLURM_CONF"]
    install(repo, ablations={"help": {"less": {"boost": -0.5}, "more": {"boost": 0.1}}})
    yield cluster
    hold(repo)
    cluster.call("scancel", f"--user={os.getuid()}")
    until(lambda: not cluster.queue())


def sent_and_left(repo, *args, number=signal.SIGKILL):
    """Start `ara`, and signal it once seed 1 runs and is held."""
    hold(repo, 1)
    ara = repo.start(*args, "--slurm", start_new_session=True)
    started(repo, 1)
    os.killpg(ara.pid, number)
    return ara.communicate()[1], ara.returncode


def collecting(repo, *args):
    """Start `ara`, and return it once it follows jobs that were sent before."""
    ara = repo.start(*args)
    assert any("collecting" in line for line in ara.stderr)
    return ara


def test_the_record_is_that_of_a_local_run(repo, slurm):
    repo.env |= {"OMP_NUM_THREADS": "1"}
    flags = ("--device", "cpu")
    results = [repo.run(*flags), repo.run(*flags, "--slurm")]
    local, sent = repo.record(index=0), repo.record(index=1)
    assert [(each["status"], each["launched"]) for each in results] == [("supported", 3)] * 2
    for record in (local, sent):
        for trial in record["trials"]:
            for measured in ("seconds", "peak_memory_mb", "slowed"):
                trial.pop(measured, None)
    assert sent.keys() == local.keys() | {"earlier"}
    for key in ("machine", "experiment", "reads", "trials"):
        assert sent[key] == local[key]
    assert (repo.git("status", "--porcelain"), pending(repo)) == ("", [])
    repo.ara("verify")


def test_settings_come_from_the_flags_then_the_profile_then_the_claim(repo, slurm):
    asked = {"partition": "short", "cpus": 2, "time": "0:05:00", "memory": "1G"}
    repo.claim(run={"slurm": asked}, profiles={"big": {"slurm": {"gpus": 1, "memory": "2G"}}})
    repo.env |= {"OMP_NUM_THREADS": "1", "SBATCH_PARTITION": "main", "SBATCH_JOB_NAME": "x", "SQUEUE_PARTITION": "main"}
    hold(repo, 0, 1, 2)
    ara = repo.start("run", "C1", "--profile", "big", "--slurm", "--cpus", 3, "--jobs", 1)
    started(repo, 0)
    assert slurm.queue("%P,%c,%l,%m,%b") == ["short,3,5:00,2G,gres:gpu:1"] * 3
    assert slurm.queue("%T") == ["PENDING", "PENDING", "RUNNING"]
    slurm.call("scontrol", "update", f"JobId={slurm.queue('%F')[0]}", "ArrayTaskThrottle=3")
    started(repo, 1)
    hold(repo)
    ara.communicate()
    record = repo.record()
    assert (ara.returncode, record["machine"]["threads"]) == (0, 3)
    assert [(t["metrics"]["threads"], t["metrics"]["gpus"]) for t in record["trials"][:2]] == [("3", "0"), ("3", "1")]


def test_the_settings_are_no_part_of_the_experiment(repo):
    repo.run()
    repo.claim(run={"slurm": {"time": 90, "gpus": "a100:2"}})
    assert repo.status()["status"] == "supported"


def test_ctrl_c_leaves_the_jobs_and_their_checkout_for_the_next_run(repo, slurm):
    said, status = sent_and_left(repo, "run", "C1", "--snapshot", number=signal.SIGINT)
    assert status == 130 and f"scancel --name {slurm.queue('%j')[0]}" in said
    repo.ara("note", "C1", "--insight", "It waits.")
    repo.ara("clean", "--all")
    assert "a run is under way" in repo.ara("status").stdout
    assert f"{repo.status()['running'][0]} is under way" in repo.ara("run", "C1", "--dry-run").stdout
    assert len(list(repo.root.glob(".ara/snapshots/*/tree/train.py"))) == 1
    ara = collecting(repo, "run", "C1")
    hold(repo)
    ara.communicate()
    assert (ara.returncode, repo.launches()) == (0, [0, 1, 2])
    assert endings(repo.record(index=0)) == dict.fromkeys(range(3), "finished")
    assert (pending(repo), list(repo.root.glob(".ara/snapshots/*"))) == ([], [])


def test_jobs_that_are_cancelled_killed_or_out_of_time_are_invalid(repo, slurm):
    # On SIGTERM this script writes its metrics and exits 0, as a trainer that saves its state does.
    repo.claim(run={"seeds": [0, 1, 2, 3, 4], "params": {"trap": "report"}})
    hold(repo, 1, 2, 3, 4)
    ara = repo.start("run", "C1", "--slurm", "--jobs", 3, "--time", 5)
    pids = [started(repo, seed) for seed in (1, 2, 3)]
    slurm.call("scancel", slurm.task(4))
    slurm.call("scancel", slurm.task(1))
    os.kill(parent(pids[1]["supervisor"]), signal.SIGKILL)
    slurm.call("scontrol", "update", f"JobId={slurm.task(3)}", "EndTime=now+1")  # Slurm looks twice a minute
    ara.communicate()
    assert ara.returncode == 5
    assert [(trial["ending"], trial.get("detail")) for trial in repo.record()["trials"]] == [
        ("finished", None),
        ("interrupted", "its Slurm job was cancelled"),
        ("crashed", "its Slurm job failed or was killed"),
        ("timed out", "at the time limit of its Slurm job"),
        ("interrupted", "its Slurm job was cancelled"),
    ]
    until(lambda: not alive(pid for each in pids for pid in each["trial"]))


def test_jobs_that_ended_unseen_are_recorded_and_not_sent_again(repo, slurm):
    sent_and_left(repo, "run", "C1", number=signal.SIGHUP)
    slurm.call("scancel", slurm.task(1))
    until(lambda: not slurm.queue())
    row = repo.status()
    assert (row["status"], row["running"]) == ("invalid", [])
    hold(repo)
    assert (repo.run(expect=5)["launched"], repo.launches()) == (0, [0, 1, 2])
    assert (repo.run("--slurm")["launched"], repo.launches()) == (1, [1])


def test_killing_ara_during_sbatch_loses_no_job_and_two_may_collect(repo, slurm):
    wait = f"touch {repo.scratch}/sent; until [ -e {repo.scratch}/go ]; do sleep 0.05; done"
    repo.write("../bin/sbatch", f'#!/bin/sh\n{shutil.which("sbatch")} "$@"; {wait}\n').chmod(0o755)
    repo.env["PATH"] = f"{repo.scratch / 'bin'}:{repo.env['PATH']}"
    hold(repo, 1)
    ara = repo.start("run", "C1", "--slurm", start_new_session=True)
    until((repo.scratch / "sent").exists)
    os.killpg(ara.pid, signal.SIGKILL)
    ara.communicate()
    (repo.scratch / "go").touch()
    first, second = collecting(repo, "run", "C1", "--slurm"), repo.start("run", "C1", "--slurm")
    assert "another ara is following" in second.stderr.readline()
    hold(repo)
    assert all("C1: supported" in each.communicate()[0] for each in (first, second))
    assert (repo.launches(), len(repo.records())) == ([0, 1, 2], 1)


def test_an_audit_is_sent_and_collected(repo, slurm):
    repo.run()
    repo.launches()
    sent_and_left(repo, "audit", "C1", "--ablate", "help")
    hold(repo)
    (audit,) = repo.json("audit", "C1", "--ablate", "help")["audits"]
    assert {each["name"]: each["status"] for each in audit["variants"]} == {"less": "refuted", "more": "supported"}
    assert (audit["launched"], repo.launches()) == (0, [0, 0, 1, 1, 2, 2])


def test_a_controller_that_is_down_says_nothing_of_the_jobs(repo, slurm):
    sent_and_left(repo, "run", "C1")
    slurm.script("down")
    try:
        done = repo.ara("status")
        assert "a run is under way" in done.stdout and "does not answer" in done.stderr
        repo.ara("commit")
        assert (repo.records(), len(pending(repo))) == ([], 1)
    finally:
        assert slurm.script("start").returncode == 0
    hold(repo)
    assert (repo.run()["status"], repo.launches()) == ("supported", [0, 1, 2])


def test_another_cluster_says_nothing_of_the_jobs(repo, slurm):
    sent_and_left(repo, "run", "C1")
    with tempfile.TemporaryDirectory() as folder:
        other, elsewhere = Cluster(folder), repo.at(repo.root)
        elsewhere.env["SLURM_CONF"] = other.env["SLURM_CONF"]
        assert other.script("start").returncode == 0
        try:
            assert elsewhere.status()["running"]
        finally:
            other.script("stop")


def test_a_script_that_refuses_its_input_ends_the_array(repo, slurm):
    refuse = '[ {seed} = 0 ] || sleep 120; echo Bad columns. > "$ARA_OUT/refusal.txt"; exit 2'
    repo.claim(run={"command": ["sh", "-c", refuse]})
    assert "Bad columns." in repo.ara("run", "C1", "--slurm", expect=2).stderr
    assert (repo.records(), pending(repo), slurm.queue()) == ([], [], [])


def pipeline(repo, train='cat "$1/data" > "$ARA_OUT/model"; echo $ARA_SEED >> "$ARA_OUT/model"'):
    repo.write("prepare.sh", 'echo -2 >> "$LAUNCHES"; echo rows > "$ARA_OUT/data"')
    repo.write("fit.sh", f'echo -1 >> "$LAUNCHES"; {train}')
    stages = {"prepare": "sh prepare.sh", "fit": "sh fit.sh {prepare} {seed}"}
    repo.claim(run={"stages": stages, "command": ["sh", "-c", "grep rows {fit}/model && python -S train.py"]})
    repo.commit()


def test_stages_wait_for_each_other_in_slurms_queue(repo, slurm):
    pipeline(repo)
    result = repo.run("--slurm")
    assert (result["status"], result["launched"], repo.launches()) == ("supported", 7, [-2, -1, -1, -1, 0, 1, 2])
    repo.write("prepare.sh", 'echo -2 >> "$LAUNCHES"; printf "rows\\n" > "$ARA_OUT/data"')
    result = repo.run("--slurm", "--jobs", 3)
    assert (result["status"], result["launched"], repo.launches()) == ("supported", 1, [-2])


def test_a_failed_stage_blocks_only_what_needs_it(repo, slurm):
    pipeline(repo, train='[ $ARA_SEED != 1 ] && echo rows $ARA_SEED > "$ARA_OUT/model"')
    assert repo.run("--slurm", expect=5)["launched"] == 6
    trials = repo.record()["trials"]
    assert [(trial["stage"], trial["seed"]) for trial in trials if trial["ending"] != "finished"] == [("fit", 1)]
    assert (repo.launches(), slurm.queue()) == ([-2, -1, -1, -1, 0, 2], [])


def test_a_trial_has_the_python_of_a_local_one_whatever_sbatch_would_export(repo, slurm):
    repo.env["SBATCH_EXPORT"] = "NONE"
    repo.write("version.py", "import json, platform; print(json.dumps({'acc': 1, 'ran': platform.python_version()}))")
    repo.claim(run={"command": "python version.py", "metrics": "stdout", "seeds": [0]})
    (trial,) = repo.run("--slurm")["trials"]
    assert repo.record()["machine"]["python"] == trial["metrics"]["ran"] == platform.python_version()


def test_a_step_under_srun_is_not_signalled_before_the_time_limit(repo, slurm):
    # Slurm looks at time limits twice a minute, and submitit's signal is due from 90 seconds before one.
    repo.claim(run={"command": ["sh", "-c", """srun sleep 33 && echo '{"acc": 1}'"""], "metrics": "stdout"})
    assert repo.run("--slurm", "--time", 1)["status"] == "supported"


def test_slurm_is_asked_for_this_user_on_the_cluster_that_sbatch_used(repo, slurm):
    # Naming a cluster takes an accounting database, so stand-ins note the flag and drop it.
    for name in ("squeue", "scontrol"):
        kept = 'for word; do shift; case $word in --clusters=*) ;; *) set -- "$@" "$word";; esac; done'
        script = f'#!/bin/sh\necho {name} "$@" >> {repo.scratch}/asked; {kept}; exec {shutil.which(name)} "$@"\n'
        repo.write(f"../bin/{name}", script).chmod(0o755)
    without = f'grep -e --clusters "$1" >> {repo.scratch}/asked; sed -i /--clusters/d "$1"'
    repo.write("../bin/sbatch", f'#!/bin/sh\n{without}; exec {shutil.which("sbatch")} "$1"\n').chmod(0o755)
    cluster = re.search(r"ClusterName *= (\S+)", slurm.call("scontrol", "show", "config"))[1]
    repo.env |= {"PATH": f"{repo.scratch / 'bin'}:{repo.env['PATH']}", "SBATCH_CLUSTERS": cluster}
    assert repo.run("--slurm")["status"] == "supported"
    asked = (repo.scratch / "asked").read_text().splitlines()
    assert {line.split()[0] for line in asked} == {"scontrol", "#SBATCH", "squeue"}
    assert all(f"--clusters={cluster}" in line for line in asked)
    assert all(f"--user={os.getuid()}" in line for line in asked if line.startswith("squeue"))
    repo.env["SBATCH_CLUSTERS"] = "north,south"
    assert "names several clusters" in repo.ara("run", "C1", "--slurm", expect=2).stderr


def test_a_refused_submission_leaves_nothing(repo, slurm):
    assert "Invalid partition" in repo.ara("run", "C1", "--slurm", "--snapshot", "--partition", "no", expect=2).stderr
    assert (repo.status()["status"], pending(repo), slurm.queue()) == ("open", [], [])
    assert [*repo.root.glob(".ara/runs/*/*"), *repo.root.glob(".ara/snapshots/*")] == []


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--partition", "main"], "--partition is a setting for Slurm"),
        (["--slurm", "--time", "4h"], "--time cannot be '4h'"),
        (["--slurm"], "needs sbatch, which is not on the PATH"),
    ],
)
def test_a_wrong_call_is_named(repo, flags, message):
    (tools := repo.scratch / "bin").mkdir()
    (tools / "git").symlink_to(shutil.which("git"))
    repo.env["PATH"] = f"{BIN}:{tools}"
    assert message in repo.ara("run", "C1", *flags, expect=2).stderr
    assert pending(repo) == []


def test_without_submitit_the_extra_is_named(repo):
    repo.write("../site/sitecustomize.py", "import sys\nsys.modules['submitit'] = None\n")
    repo.env["PYTHONPATH"] = str(repo.scratch / "site")
    assert "pip install submitit" in repo.ara("run", "C1", "--slurm", expect=2).stderr


def test_stone_runs_on_slurm(repo, slurm):
    shutil.copy(ROOT / "claims/S3-STONE1-C05.yaml", repo.root / "claims")
    sizes = {"train_size": 200, "valid_size": 16, "test_size": 16, "vocab": 600, "dim": 8, "hidden": 8}
    sizes |= {"pretrain_steps": 10, "arm_steps": 10}
    flags = [word for name, value in sizes.items() for word in ("--set", f"{name}={value}")]
    result = repo.run("--slurm", "--seeds", 100, *flags, claim="S3-STONE1-C05", expect=None)
    record = repo.record("S3-STONE1-C05")
    assert (endings(record), record["machine"]["threads"]) == ({100: "finished"}, 1)
    assert result["trials"][0]["metrics"]["leaf"]["test_nll"] > 0
