"""What each kind of path counts as."""

import hashlib
import os
import shutil
import sys

import pytest

from ara_cli.errors import AraError
from ara_cli.git.command import check_out
from ara_cli.reads.scope import declared_sources, named_reads


def test_code_and_data_are_sources_and_the_rest_is_private_or_nothing(lab, watch, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    read = ["rows.csv", "local/secret-rows.txt", ".env", "mlruns/meta.yaml", "claims/C1.yaml", "made.txt", "noise.txt"]
    read += [str(tmp_path / name) for name in ("far.txt", "home/.netrc", "home/.cache/model")]
    lab.commit({"t.py": f"import helper\nfor name in {read}: open(name).read()\nopen('t.log', 'a').write('x')"})
    lab.commit({"rows.csv": "1", "unused.py": "", "claims/C1.yaml": "", "made.txt": "", "noise.txt": ""})
    for name in [*read, "helper.py"]:
        lab.write(name)
    reads = lab.reads("python t.py", watch=watch, outputs=["made.*"], ignore=["noise.txt"])
    assert list(reads.sources) == ["helper.py", "rows.csv", "t.py"] and len(reads.private) == 2
    published = reads.model_dump_json()
    assert not any(word in published for word in ("secret", "far.txt", ".env", str(tmp_path)))
    assert hashlib.sha256(b"1").hexdigest()[:16] not in str(reads.private)
    for name in read:
        lab.write(name, "2")
    changes = {change.sentence: change.local for change in lab.comparer.changes(reads)}
    assert changes == {"rows.csv changed": False} | {f"{read[n]} changed": True for n in (1, 2, 7)}


def test_private_reads_compare_between_clones_and_stand_where_they_are_not_found(lab):
    lab.commit({"t.py": "open('local/rows').read()", "local/rows": "1"})
    here, clone = lab.reads("python t.py"), lab.clone()
    clone.write("local/rows", "2")
    assert clone.changes(here) == []
    other = clone.reads("python t.py")
    assert other.private.keys() == here.private.keys() and other.private != here.private
    clone.write("local/rows", "1")
    assert clone.reads("python t.py").private == here.private
    assert lab.comparer.local_paths(here) == [lab.root / "local/rows"]
    (lab.root / "local/rows").unlink()
    assert lab.changes(here) == []


def test_what_is_named_counts_unread(lab, tmp_path):
    lab.commit(dict.fromkeys(("t.py", "a.yaml", "b.txt", "set/x.txt", "local/w.bin", "lib/unused.py", "p.txt"), ""))
    far, _ = lab.write(tmp_path / "far"), lab.write("loose.bin")
    command = f"python t.py --config=a.yaml set/ x=b.txt,loose.bin local {far} . /tmp absent.txt"
    reads = lab.reads(command, values=["p.txt", "lib"], env={"PYTHONPATH": "lib"})
    assert list(reads.sources) == ["a.yaml", "b.txt", "loose.bin", "p.txt", "set/", "set/x.txt", "t.py"]
    assert (reads.roots, reads.data, lab.comparer.uncommitted(reads)) == (["lib"], ["loose.bin"], [])
    clone = lab.clone()
    assert (clone.changes(reads), clone.comparer.not_here(reads)) == ([], ["loose.bin"])
    for name in ("set/new.txt", "local/new.bin", far):
        lab.write(name, "2")
    assert sorted(lab.changes(reads)) == [f"{far} changed", "local/ changed", "set/ changed"]


@pytest.mark.parametrize("watch", ["auto", "python", "none"])
def test_named_outputs_are_not_read(lab, watch):
    lab.commit(
        {"t.py": "import os\nfor name in ('w.pt', f'res/{os.getpid()}'): open(name, 'w').write(str(os.getpid()))"}
    )
    lab.write("w.pt"), lab.write("res/old")
    reads = lab.reads("python t.py --save w.pt --logs res", watch=watch)
    assert (list(reads.sources), reads.private, reads.unwatched) == (["t.py"], {}, watch == "none")


def test_a_listed_data_folder_counts_with_its_names(lab, watch):
    code = "import glob, lib.m\nglob.glob('*'), glob.glob('lib/*'), glob.glob('docs/*')\n"
    code += "[open(name).read() for name in glob.glob('data/*/*.csv')]"
    lab.commit({"t.py": code, "lib/m.py": "", "docs/a.md": "", "data/a/1.csv": ""})
    reads = lab.reads("python t.py", watch=watch)
    assert list(reads.sources) == ["data/", "data/a/", "data/a/1.csv", "lib/m.py", "t.py"]
    assert lab.comparer.uncommitted(reads) == []
    lab.commit(dict.fromkeys(("new.txt", "lib/n.py", "docs/b.md", "data/a/.DS_Store", "data/x.log"), ""))
    assert lab.changes(reads) == []
    lab.write("data/a/2.csv")
    assert lab.changes(reads) == ["data/a/ changed"]


def test_a_large_folder_is_one_hash(lab):
    for number in range(250):
        for pattern in ("data/{}.txt", "local/{}.txt", "more/{}.txt"):
            lab.write(pattern.format(number))
    (lab.root / "data/same.txt").symlink_to("0.txt")
    first = lab.commit({"t.py": "import glob\nfor name in glob.glob('[dl]*/*.txt'): open(name).read()"})
    reads = lab.reads("python t.py", sources=["more"])
    assert list(reads.sources) == ["data/", "data/**/*.txt", "more (all matches)", "t.py"] and len(reads.private) == 2
    assert declared_sources(lab.workspace, lab.workspace.files(), ["more"], []) == ["more (all matches)"]
    assert lab.clone().changes(reads) == lab.comparer.uncommitted(reads) == []
    lab.commit({f"{folder}/7.txt": "2" for folder in ("data", "local", "more")})
    assert lab.changes(reads) == ["data/**/*.txt changed", "more (all matches) changed", "local/**/*.txt changed"]
    assert lab.comparer.commit_with([reads], None) == first
    assert lab.changes(lab.comparer.refreshed(reads)) == []


def test_size_and_time_stand_in_for_bulk_data(lab):
    lab.commit({"t.py": "open('local/big', 'rb').read(1)"})
    os.truncate(lab.write("local/big"), 1 << 40)
    reads = lab.reads("python t.py")
    (lab.root / "local/big").chmod(0o600)
    assert lab.changes(reads) == []
    os.utime(lab.root / "local/big", (1, 1))
    assert lab.changes(reads) == ["local/big changed"]


def test_a_link_counts_and_so_does_hidden_data_behind_it(lab, watch, tmp_path):
    far = lab.write(tmp_path / ".cache/set/rows")
    (lab.root / "data").symlink_to(far.parent)
    (lab.root / "conf.yaml").symlink_to("a.yaml")
    lab.commit({"t.py": "open('data/rows').read(), open('conf.yaml').read()", "a.yaml": "1", "b.yaml": "2"})
    reads = lab.reads("python t.py", watch=watch)
    assert lab.comparer.uncommitted(reads) == []
    far.write_text("2")
    (lab.root / "conf.yaml").unlink()
    (lab.root / "conf.yaml").symlink_to("b.yaml")
    assert lab.changes(reads) == ["conf.yaml changed", f"{far} changed"]


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_a_warm_build_counts_what_make_only_looked_at(kernel):
    kernel.commit({"Makefile": "run: local/m\n\tcat local/m\nlocal/m: m.c\n\tcp m.c $@", "m.c": "", "README.md": ""})
    kernel.write("local/m")
    assert list(kernel.reads("make").sources) == ["Makefile", "m.c"]


def test_datasets_with_a_warm_cache_only_looks_at_its_data(lab, watch):
    site = "local/site-packages"
    lab.write(f"{site}/datasets-1.dist-info/RECORD", "datasets.py,,"), lab.write(f"{site}/datasets.py")
    lab.commit(
        {"t.py": "import datasets, os\nos.stat('local/a.jsonl'), os.stat('t.log')", "local/a.jsonl": "", "t.log": ""}
    )
    reads = lab.reads("python t.py", watch=watch, env={"PYTHONPATH": site, "PYTHONPYCACHEPREFIX": "local/compiled"})
    lab.write("local/a.jsonl"), lab.write("t.log")
    assert lab.changes(reads) == ["local/a.jsonl changed"]


def test_pytest_s_search_for_tests_reads_nothing(kernel):
    kernel.commit({"test_a.py": "def test_a(): pass", "test_b.py": "", "notes.txt": "", "other.py": ""})
    kernel.commit({"docs/index.md": ""})
    for arguments, sources in (("test_a.py", ["test_a.py"]), ("", ["test_a.py", "test_b.py"])):
        reads = kernel.reads(f"{sys.executable} -m pytest {arguments}", env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})
        assert list(reads.sources) == sources and "pytest" in reads.packages and not reads.private


def test_what_a_c_library_reads_counts_under_the_python_watcher_and_what_it_saves_again_does_not(lab):
    script = """
    import ctypes, os
    libc = ctypes.CDLL(None)
    os.stat("local/rows.pq"); libc.open(b"local/rows.pq", os.O_RDONLY)
    os.stat("local/last.ckpt"); libc.write(libc.open(b"local/last.ckpt", os.O_WRONLY), b"1", 1)
    """
    lab.commit({"t.py": script, "local/rows.pq": "1", "local/last.ckpt": "1"})
    reads = lab.reads("python t.py", watch="python")
    lab.write("local/rows.pq", "2")
    lab.write("local/last.ckpt", "2")
    assert lab.changes(reads) == ["local/rows.pq changed"]


def test_without_a_watcher_imports_are_followed(lab):
    files = {"bin/t.py": "import near\nfrom pkg.deep import thing", "bin/near.py": "type X = int\nimport newer"}
    files |= {"src/pkg/__init__.py": "", "src/pkg/deep/thing.py": "from ..far import x", "src/pkg/far.py": ""}
    files |= {"extra/newer.py": "open('rows.csv')", "notes/a.txt": ""}
    lab.commit(files | {"src/pkg/unused.py": "", "rows.csv": ""})
    reads = named_reads(lab.scope("python bin/t.py", env={"PYTHONPATH": "extra"}, sources=["notes/*.txt"]))
    assert set(reads.sources) == set(files) and not reads.unwatched
    assert list(named_reads(lab.scope("python -m pkg.far")).sources) == ["src/pkg/__init__.py", "src/pkg/far.py"]
    with pytest.raises(AraError, match="matches no file"):
        lab.scope("python bin/t.py", sources=["none/*"])
    with pytest.raises(AraError, match="neither in this project nor installed"):
        lab.scope("python -m no.such", probe="no.such")


def test_inherited_variables_are_named(lab, monkeypatch):
    for name in ("SPLIT", "MODE", "OWN", "UNNAMED", "NOTED"):
        monkeypatch.setenv(name, "private-value")
    code = "import os\n# 'NOTED'\n[os.getenv(name) for name in ('SPLIT', 'OWN', 'UNSET', 'HOME')]"
    lab.commit({"t.py": code, "c.yaml": "m: ${oc.env:MODE}"})
    reads = lab.reads("python t.py c.yaml", env={"OWN": "1"})
    assert reads.variables == ["MODE", "SPLIT"] and "private-value" not in reads.model_dump_json()


def test_paths_mean_the_same_in_a_snapshot(lab, watch):
    lab.commit({"t.py": "import m\nopen('local/rows').read()", "m.py": "", "local/rows": ""})
    here = lab.reads("python t.py", watch=watch)
    lab.git("rm", "m.py")
    root = check_out(lab.workspace, "HEAD", lab.workspace.local / "snapshots/1/tree")
    (root / "local").symlink_to(lab.root / "local")
    assert lab.trial("python t.py", watch=watch, root=root).reads == here


def test_old_bytecode_is_not_run(lab, watch):
    lab.commit({"t.py": "import m", "m.py": "print(1)"})
    lab.reads("python t.py", watch=watch)
    assert list(lab.reads("python t.py", watch=watch).sources) == ["m.py", "t.py"]
    before = (lab.root / "m.py").stat()
    os.utime(lab.write("m.py", "print(2)"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert lab.trial("python t.py", watch=watch).printed == "2\n"
