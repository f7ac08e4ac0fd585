"""Files that change while a trial runs, and files that other trials left."""

import time

import pytest

from ara_cli.reads import findings

WAIT = """
import os, time
open(os.environ["ARA_CACHE"] + "/waiting", "w").close()
while os.path.exists(os.environ["ARA_CACHE"] + "/waiting"): time.sleep(0.005)
"""


def meanwhile(lab, command, action, **parts):
    """Do something while a trial is at `WAIT`."""
    supervisor, waiting = lab.start(command, **parts), lab.root / ".ara/cache/waiting"
    while not waiting.exists() and supervisor.poll() is None:
        time.sleep(0.005)
    try:
        action()
    finally:
        waiting.unlink()
    return lab.finish(supervisor)


def test_content_decides_whether_a_file_changed(lab, watch):
    files = {
        "t.py": f"import m\nopen('rows').read(), open('local/x').read(){WAIT}",
        "m.py": "",
        "rows": "",
        "local/x": "",
    }
    lab.commit(files)

    def save(new):
        return lambda: [lab.write(name, text) for name, text in new.items()]

    assert meanwhile(lab, "python t.py rows local/x", save(files | {"m.py": "# why"}), watch=watch).changed == []
    trial = meanwhile(lab, "python t.py", save({"m.py": "x = 1", "rows": "2", "local/x": "2"}), watch=watch)
    assert sorted(trial.changed) == ["a file outside git", "m.py", "rows"]
    assert "m.py changed" in lab.changes(trial.reads)


def test_a_trial_may_change_anything_but_what_is_declared(lab, watch):
    code = "import sys\nfor name in sys.argv[1].split(':'): old = open(name).read(); open(name, 'w').write(old + sys.argv[2])"
    lab.commit({"t.py": code, "count": "", "s.txt": "", "data/rows": "", "data/index": ""})
    declared = {"sources": ["s.txt"], "inputs": {"data": "data"}, "outputs": ["data/index"], "watch": watch}
    assert list(lab.reads("python t.py count:data/index x", **declared).sources) == ["s.txt", "t.py"]
    assert list(lab.reads("python t.py count:s.txt:data/rows ''", **declared).sources) == ["count", "s.txt", "t.py"]
    assert lab.trial("python t.py s.txt:data/rows x", **declared).changed == ["s.txt", "the input data"]


def test_parallel_trials_may_share_a_log_and_a_cache(lab, watch):
    build = "import os\nopen('t.log', 'a+').write('x')\nopen('local/new', 'w').write(str(os.getpid()))\nos.replace('local/new', 'local/cache')"
    lab.commit(
        {
            "build.py": build,
            "use.py": f"open('t.log', 'a+').write('x')\nopen('local/cache').read(){WAIT}",
            "local/x": "",
        }
    )
    lab.reads("python build.py", watch=watch)
    beside = meanwhile(lab, "python use.py", lambda: lab.reads("python build.py", watch=watch), watch=watch)
    assert beside.changed == lab.changes(beside.reads) == []
    apart = meanwhile(lab, "python use.py", lambda: lab.reads("python build.py", run="other"), watch=watch)
    assert apart.changed == ["a file outside git"]


def test_what_a_c_library_wrote_unseen_is_the_trial_s_own(lab):
    code = "import ctypes, time\ntime.sleep(0.02)\nctypes.CDLL(None).creat(b'local/best.pt', 0o644)\nopen('local/best.pt').read()"
    lab.commit({"t.py": code, "local/x": ""})
    assert lab.reads("python t.py", watch="python").private == {}


def test_a_resumed_checkpoint_is_a_finding(lab, watch):
    code = "import os\nold = open('local/ckpt').read()\nopen('local/ckpt', 'w').write(old + 'x')"
    lab.commit({"t.py": code, "local/ckpt": ""})
    assert lab.trial("python t.py", watch=watch).findings == []
    assert lab.trial("python t.py", watch=watch).findings == [findings.resumed("a file outside git")]


def test_what_an_outdated_trial_cached_is_found_out(lab, watch):
    code = "import os\npath = os.environ['ARA_CACHE'] + '/x'\nif not os.path.exists(path): import prep; open(path, 'w').write('1')\nopen(path).read()"
    lab.commit({"t.py": code, "prep.py": ""})
    assert [lab.trial("python t.py", watch=watch).took_outdated for _ in range(2)] == ["", ""]
    lab.write("prep.py", "x = 1")
    assert [lab.trial("python t.py", watch=watch).took_outdated for _ in range(2)] == [findings.OLD_CACHE, ""]


@pytest.mark.parametrize(("name", "problem"), [("r.json", findings.OWN_METRICS), ("r.csv", "")])
def test_reading_its_own_earlier_metrics_is_invalid(lab, watch, name, problem):
    lab.commit({"t.py": f"old = open('{name}').read(); open('{name}', 'w').write(old)"})
    lab.write(name, "{}")
    assert lab.trial("python t.py", watch=watch, metrics=name).problem == problem
