"""What makes a claim stale, and what does not."""

import os
import subprocess
import sys

import pytest

REPORT = "import json, os\njson.dump({'acc': 1}, open(os.environ['ARA_OUT'] + '/metrics.json', 'w'))\n"


def sources(repo):
    return set(repo.run("--dry-run")["sources"])


def test_sources_are_found_through_scripts_imports_and_configs(repo):
    for name, content in {
        "scripts/go.sh": '#!/bin/sh\n# old.py\n. "$(dirname "$0")/env.sh"\npython -m pkg.main --config=conf/a.yaml > log.txt\n',
        "scripts/env.sh": "python ${ROOT}/tools/prep.py rows.csv",
        "tools/prep.py": "import sys\nsys.path.append('vendor')\nimport beside, third\nopen('conf/extra.toml')",
        "src/pkg/main.py": "from . import near\nfrom .deep import thing\nimport importlib\nimportlib.import_module('plug')",
        "src/pkg/deep/thing.py": "def f():\n    from ..far import x\n",
        "conf/a.yaml": "model:\n  _target_: nets.big.Net\ninclude: b.yaml\n",
        "extra/plug.py": "type X = int\nimport newer\n",
    }.items():
        repo.write(name, content)
    found = ["tools/beside.py", "vendor/third.py", "src/pkg/__init__.py", "src/pkg/near.py", "src/pkg/far.py"]
    found += ["conf/b.yaml", "conf/extra.toml", "nets/big.py", "extra/newer.py", "rows.csv", "notes/a.txt"]
    for name in (*found, "old.py", "log.txt", "src/pkg/unused.py", "nets/small.py"):
        repo.write(name, "")
    repo.claim(run={"command": "sh scripts/go.sh", "env": {"PYTHONPATH": "extra"}, "sources": ["notes/*.txt"]})
    written = ["scripts/go.sh", "scripts/env.sh", "tools/prep.py", "src/pkg/main.py", "src/pkg/deep/thing.py"]
    assert sources(repo) == {*found, *written, "conf/a.yaml", "extra/plug.py"}


def test_inline_code_and_makefiles_are_read_and_what_they_write_is_left_out(repo):
    repo.write("Makefile", "go:\n\tpython -m lib > log.txt; cat log.txt")
    repo.write("lib.py", "open('config.json', 'w'); Path('used.yaml').write_text('')")
    for name in ("log.txt", "config.json", "used.yaml"):
        repo.write(name, "")
    repo.claim(run={"command": "python -c 'from lib import f'"})
    assert sources(repo) == {"lib.py"}
    repo.claim(run={"command": "make go"})
    assert sources(repo) == {"Makefile", "lib.py"}


def test_no_config_hides_behind_a_placeholder_a_join_or_the_metrics_glob(repo):
    body = "open('params.json'); open(os.path.join(HERE, 'cfg', 'a.yaml')); HERE / 'cfg' / 'b.toml'; save('out.json')"
    repo.write("real/main.py", f"import beside\n{body}")
    (repo.root / "claims/go.py").symlink_to("../real/main.py")
    found = {
        "real/beside.py",
        "params.json",
        "cfg/a.yaml",
        "cfg/b.toml",
        "cfg/m.json",
        "cfg/big.yaml",
        "c.yaml",
        "r.csv",
    }
    for name in (*found, "out.json"):
        repo.write(name, "")
    run = {"command": "python claims/go.py cfg/m.json --results r.csv", "metrics": "{out}/*.json"}
    repo.claim(run=run | {"params": {"size": "big", "more": [{"x": "c.yaml"}]}, "env": {"CFG": "cfg/{size}.yaml"}})
    assert sources(repo) == found | {"claims/go.py"}


def test_a_named_file_that_git_held_and_that_is_deleted_makes_it_stale(repo):
    repo.write("model.spec", "1")
    repo.claim(run={"command": "python -S train.py model.spec"})
    repo.commit()
    repo.run()
    repo.git("rm", "model.spec")
    assert repo.json("show", "C1")["changes"] == ["model.spec is gone"]


def test_an_inherited_import_path_is_remembered(repo):
    (repo.root / "lib").mkdir()
    repo.git("mv", "util.py", "lib")
    repo.env["PYTHONPATH"] = str(repo.root / "lib")
    repo.run()
    del repo.env["PYTHONPATH"]
    assert repo.status()["status"] == "supported"
    repo.write("lib/util.py", "BASE = 0")
    assert repo.status()["status"] == "stale"


def test_times_line_ends_comments_and_titles_change_nothing(repo):
    repo.write("data/a.txt", "1\n2\n")
    repo.claim(run={"inputs": {"data": "data"}})
    repo.run()
    repo.commit()
    repo.claim(
        title="New", scope={"in": ["x"]}, gates={"renamed": "(acc>=0.80)"}, run={"inputs": {"data": "data"}, "jobs": 2}
    )
    os.utime(repo.root / "util.py", (1, 1))
    assert repo.status()["status"] == "supported"
    repo.git("-c", "core.autocrlf=true", "clone", ".", clone := repo.scratch / "clone")
    assert b"\r\n" in (clone / "util.py").read_bytes()
    assert repo.at(clone).status()["status"] == "supported"
    repo.at(clone).ara("verify")
    repo.write("data/b.txt", "")
    assert repo.json("show", "C1")["changes"] == ["input data (data) changed"]


def test_an_edit_of_the_same_size_and_time_is_seen_and_old_bytecode_is_not_run(repo):
    repo.env.pop("PYTHONDONTWRITEBYTECODE", None)
    repo.run()
    assert repo.status()["status"] == "supported" and list(repo.root.glob("__pycache__/util*"))
    before = (repo.root / "util.py").stat()
    os.utime(repo.write("util.py", "BASE = 0.15\n"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repo.status()["status"] == "stale"
    assert repo.run(expect=3)["trials"][0]["metrics"] == {"acc": 0.15}


@pytest.mark.parametrize(
    "edit",
    [
        "open('util.py', 'a').write('#')",
        "old = open('util.py').read(); open('util.py', 'w').write(old)",
        "open('rows.txt', 'a').write('1')",
    ],
)
def test_a_file_that_changes_under_a_trial_makes_it_invalid(repo, edit):
    repo.write("rows.txt", "")
    repo.write("train.py", f"import util\n{edit}\n{REPORT}")
    repo.claim(run={"inputs": {"data": "rows.txt"}, "seeds": [0]})
    assert "changed during the run" in repo.run(expect=5)["faults"][0]


def test_files_that_the_command_writes_are_no_sources(repo):
    repo.write("train.py", "import sys\nfor name in sys.argv[2::2]: open(name, 'a').write('x')\n" + REPORT)
    repo.write("old.json", "{}")
    repo.claim(run={"command": "python train.py --weights model.pt --out old.json"})
    repo.run()
    assert repo.status()["status"] == "supported"
    assert repo.run()["launched"] == 1 and sources(repo) == {"train.py"}


def test_data_that_git_lacks_keeps_its_hash_in_a_clone(repo):
    for name in ("rows.txt", "named.bin"):
        repo.write(name, "1")
    repo.claim(run={"command": "python -S train.py named.bin", "inputs": {"data": "rows.txt"}})
    repo.run()
    repo.git("clone", ".", repo.scratch / "clone")
    clone = repo.at(repo.scratch / "clone")
    assert (clone.status()["status"], clone.status()["qualifiers"]) == ("supported", ["single seed", "input not here"])
    assert "is not here" in clone.ara("run", "C1", expect=2).stderr
    repo.write("named.bin", "2")
    assert repo.status()["status"] == "stale"


def test_aligned_files_are_one_input(repo):
    repo.claim(run={"inputs": {"data": None}, "siblings": ["en", "zh"], "seeds": [0]})
    for name in ("x.en", "x.zh"):
        repo.write(name, name)
    assert repo.run("--data", "x.en")["setting"] == repo.run("--data", "x.zh")["setting"] == "x.en"
    repo.write("x.zh", "other")
    assert repo.run("--data", "x.en")["setting"] != "x.en"


def test_a_large_input_is_hashed_once(tmp_path, monkeypatch):
    from ara_cli.filesystem import files

    (big := tmp_path / "big").write_bytes(b"a" * 2_000_000)
    hashed, real = [], files.digest_file
    monkeypatch.setattr(files, "digest_file", lambda path: hashed.append(path) or real(path))

    def digest():
        reader = files.Files(tmp_path / "cache")
        reader.began += 10**10
        return reader.digest(str(big))

    assert digest() == digest() and len(hashed) == 1
    big.write_bytes(b"b" * 2_000_001)
    assert digest() == real(str(big)) and len(hashed) == 2


def test_a_script_in_another_environment(repo):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.root / "env"], check=True)
    (site,) = repo.root.glob("env/lib/*/site-packages")
    (site / "onlyhere-1.2.dist-info").mkdir()
    (site / "onlyhere.py").write_text("")
    (site / "mine.pth").write_text(f"{repo.root / 'packages'}\n")
    repo.write("packages/mine.py", "")
    repo.write("train.py", "import onlyhere, mine\n" + REPORT)
    repo.claim(run={"command": "env/bin/python train.py"})
    repo.run()
    assert repo.record()["machine"]["packages"] == {"onlyhere": "1.2"}
    assert set(repo.record()["experiment"]["sources"]) == {"train.py", "packages/mine.py"}
