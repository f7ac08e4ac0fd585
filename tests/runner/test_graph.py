"""Jobs under real supervisors: stages, their outputs, watching and cancelling."""

import os
import platform
import shutil
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from ara_cli.runner.stage_outputs import output_folder
from tests.cli.faulty import until
from tests.runner.runs import Runs, stage, trial

WAIT = 'echo $PPID > "$SCRATCH/waiting"; until [ -e "$SCRATCH/go" ]; do sleep 0.02; done'


@pytest.fixture
def runs(repo):
    return Runs(repo)


def endings(journal):
    return [found and found.ending for found in map(journal.trial, range(len(journal.jobs)))]


def test_each_step_gets_the_outputs_that_it_needs(runs):
    journal = runs.begin(
        stage("prepare"),
        stage("train", "cat $STAGES/prepare/file util.py > $ARA_OUT/model", needs={"prepare": 0}),
        trial("test", "grep data $STAGES/train/model", needs={"train": 1}),
    )
    prepare, train, test = runs.run(journal, at_once=3).trials()
    assert (output_folder(runs.workspace, train.output) / "model").read_text() == "data\nBASE = 0.85\n"
    assert (train.after, test.after) == ({"prepare": prepare.output}, {"train": train.output})
    assert (list(train.reads.sources), test.reads.sources, test.metrics) == (["util.py"], {}, {"acc": 0.9})
    assert journal.launched() == 3


def test_a_failed_stage_blocks_only_what_needs_it(runs):
    journal = runs.begin(
        stage("bad", "echo half > $ARA_OUT/file; exit 3"),
        stage("next", needs={"bad": 0}),
        trial("last", needs={"next": 1}),
        stage("good"),
        trial("other", needs={"good": 3}),
    )
    assert endings(runs.run(journal, at_once=2)) == ["crashed", None, None, "finished", "finished"]
    assert (sorted(runs.launches()), journal.launched()) == (["bad", "good", "other"], 3)
    assert [path.name for path in runs.root.glob(".ara/stages/[0-9a-f]*")] == [journal.trial(3).output]


def test_a_stage_that_gives_the_same_bytes_spares_what_follows(runs):
    prepare, train = runs.run(runs.begin(stage("prepare"), stage("train", "echo model > $ARA_OUT/file"))).trials()
    journal = runs.begin(
        stage("prepare"),
        stage("train", needs={"prepare": 0}, reuse=[{"after": {"prepare": prepare.output}, "output": train.output}]),
        trial("known", needs={"train": 1}, reuse=[{"after": {"train": train.output}, "output": ""}]),
        trial("new", "grep model $STAGES/train/file", needs={"train": 1}, reuse=[{"after": {}, "output": ""}]),
    )
    assert endings(runs.run(journal)) == ["finished", None, None, "finished"]
    assert runs.launches() == ["prepare", "train", "prepare", "new"]


def test_a_step_that_changes_an_earlier_output_is_invalid_and_nothing_uses_that_again(runs):
    journal = runs.begin(
        stage("prepare"),
        trial("spoils", "echo DATA > $STAGES/prepare/file", needs={"prepare": 0}),
        trial("later", needs={"prepare": 0}),
    )
    assert endings(runs.run(journal)) == ["finished", "changed", None]
    assert journal.trial(1).detail == "the output of the stage prepare changed during the run"
    assert not output_folder(runs.workspace, journal.trial(0).output).exists()
    assert "prepare was changed" in runs.said[0]


def test_two_runs_that_want_one_stage_make_it_once(runs):
    steps = stage("train", f"{WAIT}; date +%N > $ARA_OUT/file"), trial("test", needs={"train": 0})
    journals = [runs.begin(*steps), runs.begin(*steps)]
    with ThreadPoolExecutor() as pool:
        done = pool.map(runs.run, journals)
        until((runs.scratch / "waiting").exists)
        (runs.scratch / "go").touch()
        first, second = (journal.trials() for journal in done)
    assert sorted(runs.launches()) == ["test", "test", "train"]
    assert first[1].after == second[1].after == {"train": first[0].output}
    assert sorted(journal.launched() for journal in journals) == [1, 2]
    assert runs.run(runs.begin(*steps)).launched() == 2


def test_cancelling_keeps_the_finished_stage_and_nothing_of_the_other(runs):
    journal = runs.begin(stage("prepare"), stage("train", f"echo half > $ARA_OUT/file; {WAIT}"), trial("test"))
    cancel = threading.Event()
    with ThreadPoolExecutor() as pool:
        done = pool.submit(runs.run, journal, cancel=cancel)
        until((runs.scratch / "waiting").exists)
        cancel.set()
    assert endings(done.result()) == ["finished", "interrupted", None]
    assert [path.name for path in runs.root.glob(".ara/stages/[0-9a-f]*")] == [journal.trial(0).output]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_supervisor_that_is_ended_is_replaced(runs, number):
    journal = runs.begin(trial("first"), trial("held", WAIT), trial("last"))
    with ThreadPoolExecutor() as pool:
        done = pool.submit(runs.run, journal)
        until((runs.scratch / "waiting").exists)
        os.kill(int(until((runs.scratch / "waiting").read_text)), number)
    assert endings(done.result()) == ["finished", "interrupted", "finished"]


@pytest.mark.skipif(sys.platform != "linux", reason="only the kernel watcher sees a shell")
def test_timed_trials_that_watching_would_slow_run_unwatched_with_the_same_reads(runs):
    script = 'cat util.py; [ ! -e $ARA_OUT/left ] && : > $ARA_OUT/left; grep TracerPid /proc/$$/status >> "$SCRATCH/by"'
    journal = runs.run(runs.begin(*[trial("timed", script, timed=True)] * 3, trial("plain", script)))
    traced = [line.split()[1] != "0" for line in (runs.scratch / "by").read_text().splitlines()]
    assert traced == [True, False, False, False, True]
    assert [found.slowed for found in journal.trials()] == [False, False, False, True]
    assert all(found.reads == journal.trial(3).reads and "util.py" in found.reads.sources for found in journal.trials())


@pytest.mark.skipif(not shutil.which("strace"), reason="it takes a tracer")
def test_a_trial_that_fails_after_starting_a_tracer_is_told_of_run_watch(runs):
    journal = runs.begin(*(trial(watch, "strace -o /dev/null true", watch=watch) for watch in ("auto", "none")))
    assert endings(runs.run(journal)) == ["crashed", "finished"]
    assert "set run.watch to python or none" in journal.trial(0).detail


def test_the_machine_names_the_python_that_ran(runs):
    journal = runs.run(runs.begin(trial("python", f"{sys.executable} -S -c pass")))
    assert journal.machine()["python"] == platform.python_version()
    assert runs.run(runs.begin(trial("shell"))).machine()["python"] == ""
