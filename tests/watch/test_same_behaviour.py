"""A program does the same watched and unwatched, and ends as docs/faults.md promises."""

import os
import signal
import sys
import time
from pathlib import Path

import pytest

from ara_cli.watch.observation import READ

MODES = ["auto", "python", "none"]


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def state(pid):
    """A process's letter in `ps`; Z if it is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return "Z"


def printed_pid(bench):
    wait_for(lambda: bench.output.exists() and bench.output.read_text().endswith("\n"))
    return int(bench.output.read_text().split()[0])


def test_no_call_fails_under_a_timer_signal(kernel):
    """The handler does not restart calls, and C, unlike Python, does not try one again."""
    kernel.write("folder/data")
    program = kernel.compile("""
        #include <fcntl.h>
        #include <glob.h>
        #include <signal.h>
        #include <stdio.h>
        #include <sys/time.h>
        #include <unistd.h>
        volatile int ticks;
        void tick(int number) { ticks++; }
        int main() {
            int failed = 0; glob_t found;
            sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, 0);
            setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, 0);
            for (int round = 0; round < 2000 || ticks < 300; round++) {
                failed += close(open("folder/data", O_RDONLY)) != 0;
                failed += glob("folder/*", 0, 0, &found) != 0 || found.gl_pathc != 1;
                globfree(&found);
            }
            printf("%d failed", failed);
        }""")
    assert kernel.run([program]).printed == "0 failed"


def test_python_under_a_timer_signal(bench, watch):
    for number in range(500):
        bench.write(f"data/{number}", str(number))
    code = """
    import glob, signal
    signal.signal(signal.SIGALRM, lambda *_: None); signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
    print(sum(int(open(path).read()) for path in glob.glob("data/*")))
    signal.setitimer(signal.ITIMER_REAL, 0)
    """
    seen = bench.python(code, watch)
    assert (seen.printed, seen.handed_off) == (f"{sum(range(500))}\n", False)
    assert all(seen.here[f"data/{number}"] & READ for number in range(500))


def test_many_threads_and_none_is_starved(bench, watch):
    for number in range(300):
        bench.write(str(number), str(number))
    code = """
    import threading
    found, together = [], threading.Barrier(300)
    def work(number):
        together.wait()
        found.append(int(open(str(number)).read()))
        if len(found) == 300: open("done", "w")
    for number in range(300): threading.Thread(target=work, args=[number]).start()
    while not os.path.exists("done"): pass
    print(sum(found))
    """
    seen = bench.python(code, watch)
    assert (seen.printed, seen.handed_off) == (f"{sum(range(300))}\n", False)
    assert all(seen.here[str(number)] & READ for number in range(300))


def test_hundreds_of_short_children(kernel):
    for number in range(300):
        kernel.write(str(number), f"{number}\n")
    script = "for n in $(seq 0 299); do cat $n & done | sort -n | cksum; (exit 7); echo $?; sh -c 'kill $$'; echo $?"
    seen = kernel.run(["sh", "-c", script])
    assert (seen.printed, seen.handed_off) == (kernel.run(["sh", "-c", script], "none").printed, False)
    assert all(seen.here[str(number)] & READ for number in range(300))


@pytest.mark.parametrize("mode", MODES)
def test_a_parent_can_stop_and_continue_its_child(bench, mode):
    code = """
    import signal, time
    child = os.fork()
    while child == 0:
        with open("beats", "a") as file: file.write(".")
    while not os.path.exists("beats"): time.sleep(0.01)
    os.kill(child, signal.SIGSTOP); print(os.WSTOPSIG(os.waitpid(child, os.WUNTRACED)[1]) == signal.SIGSTOP)
    size = os.path.getsize("beats"); time.sleep(0.1); print(os.path.getsize("beats") == size)
    os.kill(child, signal.SIGCONT); print(os.WIFCONTINUED(os.waitpid(child, os.WCONTINUED)[1]))
    while os.path.getsize("beats") == size: time.sleep(0.01)
    os.kill(child, signal.SIGKILL); print(os.waitpid(child, 0)[1])
    """
    assert bench.python(code, mode).printed == "True\nTrue\nTrue\n9\n"


def test_a_whole_trial_can_be_stopped_and_continued(kernel):
    supervisor = kernel.start(["sh", "-c", "echo $$; kill -STOP $$; echo again"])
    pid = printed_pid(kernel)
    time.sleep(0.3)
    assert state(pid) in "tT"
    assert kernel.output.read_text() == f"{pid}\n"
    while supervisor.poll() is None and "again" not in kernel.output.read_text():
        os.kill(pid, signal.SIGCONT)
        time.sleep(0.2)
    seen = kernel.finish(supervisor)
    assert (seen.status, seen.printed) == (0, f"{pid}\nagain\n")


def test_a_trial_inherits_the_same_from_any_watcher(kernel):
    script = "grep -E '^Sig(Blk|Ign)' /proc/self/status; ls /proc/self/fd; cat; exit 3"
    endings = {(seen.status, seen.printed) for seen in (kernel.run(["sh", "-c", script], mode) for mode in MODES)}
    ((status, printed),) = endings
    assert (status, printed.split()[-4:]) == (3, ["0", "1", "2", "3"])


@pytest.mark.parametrize("mode", MODES)
def test_a_command_that_cannot_start(bench, mode):
    bench.write("plain")
    assert bench.run(["absent"], mode).error == "No such file or directory"
    assert bench.run(["./plain"], mode).error == "Permission denied"


def test_a_trial_that_keeps_the_watcher_busy_still_times_out(bench, watch):
    seen = bench.run([sys.executable, "-c", "while True: open('file', 'w').close()"], watch, timeout=0.3)
    assert (seen.stopped, seen.status) == ("timed out", -signal.SIGTERM)


@pytest.mark.parametrize("ending", ["exit", "SIGTERM", "SIGKILL"])
def test_no_process_outlives_the_supervisor(kernel, ending):
    script = "setsid env -i sh -c 'echo $$; : > up; exec sleep 100' & until [ -e up ]; do sleep 0.01; done"
    supervisor = kernel.start(["sh", "-c", script if ending == "exit" else f"{script}; sleep 100"])
    pid = printed_pid(kernel)
    if ending != "exit":
        supervisor.send_signal(getattr(signal, ending))
    supervisor.communicate()
    wait_for(lambda: state(pid) == "Z")


@pytest.mark.parametrize("mode", MODES)
def test_one_supervisor_runs_many_trials_and_keeps_nothing(bench, mode):
    seen = bench.run(["echo", "hello"], mode, times=20)
    assert seen.printed == "hello\n" * 20
    assert len(set(seen.descriptors)) == 1
