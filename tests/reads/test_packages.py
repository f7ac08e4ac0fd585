"""Installed packages: their versions, their lock files, and copies of the repository's own."""

import json
import shutil

import pytest


def install(lab, site, name, version, files, origin=None):
    """Leave what pip leaves."""
    for old in (lab.root / site).glob(f"{name}-*.dist-info"):
        shutil.rmtree(old)
    info = f"{site}/{name}-{version}.dist-info"
    lab.write(f"{info}/METADATA", f"Name: {name}\nVersion: {version}\n")
    lab.write(f"{info}/RECORD", "".join(f"{path},,\n" for path in files))
    if origin:
        lab.write(f"{info}/direct_url.json", json.dumps({"url": origin.as_uri(), "dir_info": {}}))
    for path, text in files.items():
        lab.write(f"{site}/{path}", text)


SITE = "local/env/lib/python3.11/site-packages"


@pytest.mark.parametrize("site", [SITE, "local/target"])
def test_only_the_packages_that_were_loaded_count(lab, watch, site):
    install(lab, site, "Py_Scorer", "1.0", {"scorer.py": "", "ns/a/__init__.py": ""})
    install(lab, site, "used", "3", {"ns/b/__init__.py": ""})
    install(lab, site, "linter", "1.0", {"linter/__init__.py": "", "ns/c/__init__.py": ""})
    code = (
        f"import scorer, ns.b, importlib.util as u\nu.find_spec('linter')\nopen('{site}/linter-1.0.dist-info/METADATA')"
    )
    lab.commit({"t.py": code})
    for _ in ("compiling", "compiled"):
        reads = lab.reads("python t.py", watch=watch, env={"PYTHONPATH": site})
        assert (reads.packages, reads.private, list(reads.sources)) == ({"py-scorer": "1.0", "used": "3"}, {}, ["t.py"])
    install(lab, site, "linter", "2.0", {})
    install(lab, site, "Py_Scorer", "2.0", {})
    assert lab.changes(reads) == ["py-scorer went from 1.0 to 2.0"] and lab.clone().changes(reads) == []
    refreshed = lab.comparer.refreshed(reads)
    assert refreshed.packages["py-scorer"] == "2.0" and lab.changes(refreshed) == []


def test_a_lock_file_that_moves_tells_every_clone(lab):
    install(lab, SITE, "a", "1.0+cpu", {"a.py": ""})
    install(lab, SITE, "b", "5", {"b.py": ""})
    lab.commit({"t.py": "import a, b", "requirements.txt": "a==1.0\nb==4\nlinter==1"})
    reads, clone = lab.reads("python t.py", env={"PYTHONPATH": SITE}), lab.clone()
    clone.write("requirements.txt", "a==1.0\nb==5\nlinter==2")
    assert clone.changes(reads) == []
    clone.write("requirements.txt", "a==2.0\nb==4")
    assert clone.changes(reads) == ["requirements.txt moved a from 1.0+cpu to 2.0"]


def test_an_installed_copy_of_the_repository(lab):
    lab.commit({"t.py": "import kiln", "src/kiln/__init__.py": "x = 1"})
    install(lab, SITE, "kiln", "1", {"kiln/__init__.py": "x = 1"}, origin=lab.root)
    reads = lab.reads("python t.py", env={"PYTHONPATH": SITE})
    assert lab.comparer.uncommitted(reads) == []
    lab.write("src/kiln/__init__.py", "x = 2")
    assert (lab.changes(reads), lab.comparer.uncommitted(reads, [])) == ([], ["src/kiln/__init__.py (installed)"])
    install(lab, SITE, "kiln", "1", {"kiln/__init__.py": "x = 2"}, origin=lab.root)
    assert lab.changes(reads) == ["src/kiln/__init__.py (installed) changed"]


def test_a_probe_s_package_counts_file_by_file(lab, watch, tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    install(
        lab,
        site,
        "probes",
        "1",
        {"probes/__init__.py": "", "probes/a.py": "from . import b", "probes/b.py": "", "probes/c.py": ""},
    )
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site))
    reads = lab.reads("python -m probes.a", probe="probes.a", watch=watch)
    assert (list(reads.sources), reads.packages) == (["@probes/__init__.py", "@probes/a.py", "@probes/b.py"], {})
    assert lab.comparer.uncommitted(reads) == []
    lab.write(site / "probes/b.py", "x = 1"), lab.write(site / "probes/c.py", "x = 1")
    assert lab.changes(reads) == ["probes/b.py changed"]


def test_the_packages_of_node_r_and_conda(kernel):
    def versions(version):
        shutil.rmtree(kernel.root / "local/conda/conda-meta", ignore_errors=True)
        kernel.write("local/node_modules/@a/b/package.json", json.dumps({"version": version}))
        kernel.write("local/R/library/Ab/DESCRIPTION", f"Version: {version}")
        kernel.write(f"local/conda/conda-meta/my-tool-{version}-h1.json", '{"files": ["bin/tool"]}')

    versions("1")
    read = ["local/node_modules/@a/b/lib/x.js", "local/R/library/Ab/Meta/package.rds"]
    for name in (*read, "local/conda/bin/other"):
        kernel.write(name)
    shutil.copy(shutil.which("cat"), kernel.root / "local/conda/bin/tool")
    kernel.commit({"go.sh": f"local/conda/bin/tool {' '.join(read)}"})
    reads = kernel.reads("sh go.sh")
    assert (reads.packages, reads.private) == ({"conda:my-tool": "1", "npm:@a/b": "1", "r:Ab": "1"}, {})
    versions("2")
    assert len(kernel.changes(reads)) == 3
