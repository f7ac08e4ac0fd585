"""A file is what git makes of it."""

import shutil

import pytest

from ara_cli.errors import AraError
from ara_cli.filesystem.files import Files
from ara_cli.reads.scope import named_reads
from ara_cli.schema.reads import Reads


def test_a_clean_filter(lab):
    lab.git("config", "filter.strip.clean", "grep -v stamp")
    first = lab.commit({".gitattributes": "*.cfg filter=strip", "a.cfg": "x\nstamp 1\n"})
    reads = named_reads(lab.scope("cat a.cfg"))
    lab.write("a.cfg", "x\nstamp 2\n")
    assert lab.changes(reads) == lab.clone().changes(reads) == lab.comparer.uncommitted(reads) == []
    assert lab.comparer.commit_with([reads], "0" * 40) == first
    lab.write("a.cfg", "y\nstamp 2\n")
    assert lab.changes(reads) == ["a.cfg changed"]


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="Git LFS is not installed")
def test_lfs(lab):
    lab.git("config", "filter.lfs.clean", "git-lfs clean -- %f")
    lab.commit({".gitattributes": "*.csv filter=lfs -text", "t.py": "open('data/a.csv').read()"})
    lab.write("data/a.csv").write_bytes(b"1\r\n2\r\n")
    lab.commit()
    reads, clone = lab.reads("python t.py"), lab.clone()
    assert lab.comparer.uncommitted(reads) == lab.comparer.not_here(reads) == clone.changes(reads) == []
    assert clone.comparer.not_here(reads) == ["data/a.csv"]
    assert "data/a.csv, which is a Git LFS pointer" in clone.trial("python t.py").problem
    with pytest.raises(AraError, match="LFS pointer"):
        clone.scope("python t.py data")
    lab.commit({"data/a.csv": "3"})
    clone.git("pull")
    assert clone.changes(reads) == ["data/a.csv changed"]


def test_a_submodule(lab):
    lab.commit({"fit.py": "open('vendor/rows').read()", "rows": ""})
    lab.git("-c", "protocol.file.allow=always", "submodule", "add", lab.clone().root, "vendor")
    first = lab.commit()
    reads = lab.reads("python vendor/fit.py")
    assert list(reads.sources) == ["vendor/fit.py", "vendor/rows"] and lab.comparer.uncommitted(reads) == []
    assert lab.comparer.commit_with([reads], None) == first
    lab.write("vendor/rows", "2")
    assert lab.comparer.uncommitted(lab.reads("python vendor/fit.py")) == ["vendor/rows"]


def test_a_sparse_checkout_has_not_lost_its_files(lab):
    lab.commit({"data/rows": ""})
    reads = named_reads(lab.scope("cat data/rows"))
    lab.git("sparse-checkout", "set", "other")
    assert not (lab.root / "data").exists() and lab.changes(reads) == []


def test_format_1_compares_raw_text_and_may_lack_data_that_git_never_held(lab):
    lab.commit({"t.py": "x = 1\n", "held.bin": "1", "local/never.bin": "1"})
    sources = {name: Files().digest(str(lab.root / name)) for name in ("t.py", "held.bin", "local/never.bin")}
    reads = Reads(sources=sources, format1="hash", format1_data=["held.bin", "local/never.bin"])
    assert lab.changes(reads) == lab.comparer.uncommitted(reads) == []
    lab.write("t.py", "x = 1  # why\n")
    (lab.root / "held.bin").unlink(), (lab.root / "local/never.bin").unlink()
    assert lab.changes(reads) == ["t.py changed", "held.bin is gone"]
    assert lab.comparer.not_here(reads) == ["local/never.bin"]
    assert lab.changes(lab.comparer.refreshed(reads)) == []
