"""Both watchers give the same account of what Python code does to paths."""

import os

from ara_cli.filesystem import disk
from ara_cli.watch.observation import CREATED, FOLDER, LINK, LISTED, LOOKED, READ, READ_BEFORE_WRITTEN, WRITTEN

MADE = CREATED | WRITTEN
UPDATED = READ | WRITTEN | READ_BEFORE_WRITTEN


def without_looks(seen):
    """The kernel watcher also sees the looks that C code takes."""
    return {name: flags & ~LOOKED for name, flags in seen.here.items() if flags & ~(LOOKED | FOLDER)}


def test_each_way_of_opening(bench, watch):
    for name in (
        "read",
        "looked",
        "replaced",
        "updated",
        "appended",
        "log",
        "database",
        "locked",
        "removed",
        "folder/a",
    ):
        bench.write(name)
    before = disk.signature(str(bench.root / "updated"))
    seen = bench.python(
        """
        def put(name, mode):
            with open(name, mode) as file:
                file.write("new")
        open("read").read(); os.stat("looked"); os.listdir("folder"); os.path.exists("absent"); os.remove("removed")
        put("made", "w"); open("made").read()
        put("replaced", "w"); open("replaced").read()
        open("updated").read(); put("updated", "w")
        put("appended", "a"); open("appended").read()
        put("log", "a")
        open("database", "r+").read()
        try: open("locked", "x")
        except FileExistsError: open("locked").read()
        """,
        watch,
    )
    assert without_looks(seen) == {
        "read": READ,
        "folder": FOLDER | LISTED,
        "removed": WRITTEN,
        "made": MADE | READ,
        "replaced": WRITTEN | READ,
        "updated": UPDATED,
        "appended": UPDATED,
        "log": WRITTEN,
        "database": READ,
        "locked": READ,
    }
    assert seen.here["looked"] == LOOKED
    assert seen.signatures[f"{bench.root}/updated"] == before
    assert not seen.handed_off


def test_first_use_comes_once_and_before_the_call(bench, watch):
    bench.write("data", "old")
    seen = bench.python("open('data', 'w').write('new'); open('data').read()", watch)
    assert [text for path, text in seen.first_uses if path.endswith("/data")] == ["old"]


def test_a_path_is_the_file_that_it_leads_to(bench, watch):
    for name in ("store/v1/a", "store/v1/b", "store/c", "store/d", "é\udcff"):
        bench.write(name)
    (bench.root / "latest").symlink_to("store/v1")
    (bench.root / "alias").symlink_to(bench.root / "latest/b")
    (bench.root / "loop").symlink_to("loop")
    seen = bench.python(
        """
        open("./latest//a"); open("alias"); open("latest/../c"); open(b"\\xc3\\xa9\\xff")
        assert not os.path.exists("loop") and not os.path.exists("loop/x")
        os.chdir("store/v1"); open("../d")
        """,
        watch,
    )
    found = without_looks(seen)
    found.pop("loop", None)
    assert found == {"latest": LINK, "alias": LINK} | dict.fromkeys(
        ["store/v1/a", "store/v1/b", "store/c", "store/d", "é\udcff"], READ
    )


def test_a_link_that_the_trial_moves_is_followed_anew(bench, watch):
    bench.write("one/data")
    bench.write("two/data")
    seen = bench.python(
        """
        os.symlink("one", "now"); open("now/data")
        os.symlink("two", "next"); os.rename("next", "now"); open("now/data")
        """,
        watch,
    )
    assert (seen.here["one/data"], seen.here["two/data"]) == (READ, READ)


def test_content_is_read_under_whatever_name_the_trial_gave_it(bench, watch):
    for name in ("moved", "linked", "rotated", "old/inner"):
        bench.write(name)
    seen = bench.python(
        """
        os.rename("moved", "step"); os.rename("step", "there"); open("there")
        os.link("linked", "twin"); open("twin")
        os.rename("rotated", "rotated.bak"); open("rotated", "w"); open("rotated")
        os.rename("old", "new"); open("new/inner")
        os.mkdir("partial"); open("partial/weights", "w"); os.rename("partial", "done"); open("done/weights")
        """,
        watch,
    )
    found = without_looks(seen)
    assert (found["moved"], found["old/inner"], found["linked"]) == (UPDATED, UPDATED, READ)
    assert found["rotated"] == WRITTEN | READ
    assert found["there"] == found["new/inner"] == found["done/weights"] == MADE | READ


def test_cached_bytecode_stands_for_its_source(bench, watch):
    bench.write("model.py", "SIZE = 1")
    bench.python("import model", "none")
    assert os.listdir(bench.root / "__pycache__")
    assert bench.python("import model", watch).here["model.py"] & READ


def test_threads_and_children_are_watched(bench, watch):
    for name in ("thread", "fork", "spawn", "exec"):
        bench.write(name)
    seen = bench.python(
        """
        import subprocess, threading
        thread = threading.Thread(target=open, args=["thread"]); thread.start(); thread.join()
        if os.fork() == 0:
            open("fork"); os._exit(0)
        os.wait()
        subprocess.run([sys.executable, "-c", "open('spawn')"], check=True)
        threading.Thread(target=os.execv, args=[sys.executable, [sys.executable, "-c", "open('exec')"]]).start()
        """,
        watch,
    )
    assert without_looks(seen) == dict.fromkeys(["thread", "fork", "spawn", "exec"], READ)
    assert not seen.handed_off


def test_a_fault_in_watching_costs_the_reads_and_not_the_trial(bench, watch):
    bench.write("data", "kept")
    seen = bench.python("print(open('data').read())", watch, faulty=True)
    assert (seen.printed, seen.handed_off) == ("kept\n", True)
