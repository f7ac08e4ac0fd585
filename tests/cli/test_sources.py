"""What makes a claim stale, and what does not. tests/reads/ has the finer points."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time

import pytest

REPORT = "import json, os\njson.dump({'acc': acc}, open(os.environ['ARA_OUT'] + '/metrics.json', 'w'))\n"
ONCE = {"seeds": [0]}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the kernel watcher needs Linux")


def script(repo, code, **run):
    """Commit a `train.py` whose code sets `acc`, and its claim."""
    repo.write("train.py", f"{code}\n{REPORT}")
    repo.claim(run=ONCE | run)
    repo.commit()


def state(repo):
    row = repo.status()
    return [row["status"], *(qualifier for qualifier in row["qualifiers"] if "seed" not in qualifier)]


def changes(repo):
    return repo.json("show", "C1")["changes"]


def clone_of(repo):
    repo.git("clone", ".", repo.scratch / "clone")
    return repo.at(repo.scratch / "clone")


def environment(repo):
    """A virtual environment in the project, and its site-packages."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.root / ".venv"], check=True)
    repo.write(".venv/.gitignore", "*")
    return next(repo.root.glob(".venv/lib/*/site-packages"))


def install(site, name, version, code):
    for old in site.glob(f"{name}-*"):
        shutil.rmtree(old)
    (info := site / f"{name}-{version}.dist-info").mkdir()
    (info / "RECORD").write_text(f"{name}.py,,\n")
    (site / f"{name}.py").write_text(code)


def test_data_modules_and_configs_count_however_they_are_reached(repo):
    files = ["data/test.csv", "nets/wide.py", "config.yaml", "set/unread.txt"]
    for name in files:
        repo.write(name, "1")
    code = "import importlib, os, shutil\nimportlib.import_module('nets.' + 'wide'), open('data/test.csv').read()\n"
    script(repo, code + "shutil.copy('config.yaml', os.environ['ARA_OUT']); acc = 1", command="python -S train.py set")
    repo.run()
    for name in files:
        repo.write(name, "2")
    assert sorted(changes(repo)) == sorted(f"{name} changed" for name in files)
    repo.git("checkout", "--", *files)
    assert state(repo) == ["supported"]
    repo.git("rm", "config.yaml")
    assert changes(repo) == ["config.yaml is gone"]


def test_comments_layout_times_and_line_ends_are_no_change(repo):
    script(repo, '"""A prompt."""\nfrom util import BASE as acc')
    repo.run()
    repo.write("util.py", "BASE = (  # tuned\n    0.85\n)\n")
    os.utime(repo.root / "train.py", (1, 1))
    repo.commit()
    repo.git("-c", "core.autocrlf=true", "clone", ".", repo.scratch / "clone")
    assert state(repo) == state(repo.at(repo.scratch / "clone")) == ["supported"]
    repo.write("train.py", (repo.root / "train.py").read_text().replace("A prompt", "Another"))
    assert changes(repo) == ["train.py changed"]


def test_nothing_private_is_committed_and_only_data_makes_it_stale(repo):
    home = repo.scratch / "home"
    repo.env |= {"HOME": str(home), "SPLIT": "secret-split"}
    private = {"ignored/secret-rows.txt": "secret-row", ".env": "KEY=secret-key", home / "secret-far.txt": "secret-far"}
    for name, content in (private | {home / ".netrc": "secret-token"}).items():
        repo.write(name, content)
    repo.write(".gitignore", "ignored/\n.env\n*.log\n")
    code = """import glob, os, subprocess
for name in [*glob.glob('ignored/*'), *glob.glob(os.path.expanduser('~/*')), '.e' + 'nv', os.path.expanduser('~/.n' + 'etrc')]:
    open(name).read()
subprocess.run('git status; git diff HEAD', shell=True)
open('train.log', 'a').write(os.environ['SPLIT']); acc = 1"""
    script(repo, code)
    repo.run()
    for name in ("util.py", home / ".netrc"):
        repo.write(name, "other")
    assert state(repo) == state(clone_of(repo)) == ["supported"]

    for name in private:
        repo.write(name, "secret-new")
    assert sorted(changes(repo)) == sorted(f"{name} changed" for name in private)
    repo.ara("report")
    repo.ara("keep", "C1", "--check")
    repo.write("ignored/secret-rows.txt", "secret-newer")
    repo.run()
    assert state(repo) == ["supported"]
    repo.commit()
    history = repo.git("log", "--all", "--patch", "--text")
    digests = [hashlib.sha256(content.encode()).hexdigest()[:12] for content in private.values()]
    assert not [word for word in ("secret-", ".netrc", str(home), *digests) if word in history]
    assert "SPLIT" in repo.git("grep", "-h", "SPLIT", "--", "evidence")


def test_a_checkpoint_that_is_trained_anew_outdates_its_evaluation(repo):
    repo.write(".gitignore", "ckpt/\n")
    repo.write(
        "fit.py", f"import os\nos.makedirs('ckpt', exist_ok=True); open('ckpt/w', 'w').write('1'); acc = 1\n{REPORT}"
    )
    repo.claim("C0", run=ONCE | {"command": "python -S fit.py"})
    script(repo, "acc = float(open('ckpt/w').read())", command="python -S train.py ckpt")
    repo.ara("run", "C0", "C1")
    repo.write("fit.py", (repo.root / "fit.py").read_text().replace("'1'", "'0'"))
    repo.run(claim="C0")
    assert changes(repo) == ["ckpt/w changed"]


def test_an_upgrade_is_never_pooled_and_an_editable_install_is_source(repo):
    site = environment(repo)
    install(site, "scorer", "1.0", "acc = 1")
    install(site, "linter", "1.0", "")
    (site / "kiln.pth").write_text(f"{repo.root}/lib\n")
    repo.write("lib/kiln.py", f"from scorer import acc\n{REPORT}")
    repo.write(".venv/bin/fit", f"#!{repo.root}/.venv/bin/python\nimport kiln").chmod(0o755)
    repo.write("requirements.txt", "scorer==1.0\nlinter==1.0")
    repo.claim(run={"command": ".venv/bin/fit {seed}", "seeds": [0, 1]})
    repo.commit()
    repo.run("--snapshot")
    install(site, "linter", "2.0", "")
    clone = clone_of(repo)
    clone.write("requirements.txt", "scorer==2.0\nlinter==2.0")
    assert (state(repo), changes(clone)) == (["supported"], ["requirements.txt moved scorer from 1.0 to 2.0"])
    install(site, "scorer", "2.0", "acc = 0.0")
    assert changes(repo) == ["scorer went from 1.0 to 2.0"]
    assert [trial["metrics"] for trial in repo.run(expect=3)["trials"]] == [{"acc": 0}] * 2
    repo.write("lib/kiln.py", "")
    assert changes(repo) == ["lib/kiln.py changed"]


def test_an_installed_copy_that_differs_is_uncommitted_code(repo):
    site = environment(repo)
    install(site, "kiln", "1", "acc = 1")
    (site / "kiln-1.dist-info/direct_url.json").write_text(json.dumps({"url": repo.root.as_uri(), "dir_info": {}}))
    repo.write("src/kiln.py", "acc = 0")
    script(repo, "from kiln import acc", command=".venv/bin/python train.py")
    repo.run()
    assert state(repo) == ["supported", "uncommitted code"]
    repo.write("src/kiln.py", "acc = 1")
    repo.commit()
    assert state(repo) == ["supported"]
    repo.run()
    repo.write("src/kiln.py", "acc = 2")
    assert state(repo) == ["supported", "uncommitted code"]


def test_outputs_and_ignored_files_are_no_part_of_what_is_declared(repo):
    for name in ("data/rows", "lib/a.txt", "lib/notes.md"):
        repo.write(name, "1")
    declared = {"inputs": {"data": "data"}, "outputs": ["data/index"], "sources": ["lib"], "ignore": ["lib/*.md"]}
    script(repo, "open('data/index', 'w').write('x'); acc = 1", **declared)
    repo.run()
    repo.write("lib/notes.md", "2"), repo.write("lib/more.md", "")
    assert state(repo) == ["supported"]
    repo.write("data/rows", "2")
    assert changes(repo) == ["input data (data) changed"]


def test_a_recorded_file_that_the_command_names_is_no_source(repo):
    repo.claim(run=ONCE | {"command": "python train.py --out r.json"})
    repo.write("r.json", '{"acc": 1}')
    repo.ara("record", "C1", "0=r.json")
    (repo.root / "r.json").unlink()
    assert state(repo) == ["supported", "recorded"]


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_other_languages(repo):
    repo.write("Makefile", "go:\n\t@sh go.sh")
    repo.write("go.sh", '. ./value.sh; echo "{\\"acc\\": $V}"')
    repo.write("value.sh", "V=1")
    repo.claim(run=ONCE | {"command": "make", "metrics": "stdout"})
    repo.run()
    assert state(repo) == ["supported", "uncommitted code"]
    repo.write("value.sh", "V=0")
    assert changes(repo) == ["value.sh changed"]


def test_a_notebook_executed_in_place_behind_a_clean_filter_in_a_submodule(repo):
    library = repo.at(repo.scratch / "library")
    library.git("init")
    code = "import json, time\nbook = json.load(open('n.ipynb')); exec(book['cells'][0]['source'])\n"
    library.write(
        "go.py",
        f"{code}open('stamped.cfg').read()\njson.dump(book | {{'ran': time.time()}}, open('n.ipynb', 'w'))\n{REPORT}",
    )
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "vendor")
    repo.git("config", "filter.strip.clean", "grep -v stamp")
    repo.write(".gitattributes", "*.cfg filter=strip")
    repo.write("stamped.cfg", "a\nstamp\n")
    repo.write("n.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": "acc = 1"}]}))
    repo.claim(run=ONCE | {"command": "python -S vendor/go.py n.ipynb"})
    repo.commit()
    repo.run()
    assert state(repo) == ["supported"]
    repo.ara("reproduce", repo.records()[-1].name)
    repo.write("n.ipynb", (repo.root / "n.ipynb").read_text().replace("acc = 1", "acc = 0"))
    assert changes(repo) == ["n.ipynb changed"]


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="Git LFS is not installed")
@pytest.mark.parametrize("run", [{"inputs": {"data": "rows.txt"}}, {"command": "python -S train.py rows.txt"}])
def test_an_lfs_pointer_is_an_input_that_is_not_here(repo, run):
    repo.git("config", "filter.lfs.clean", "git-lfs clean -- %f")
    repo.write(".gitattributes", "rows.txt filter=lfs -text")
    repo.write("rows.txt", "1")
    script(repo, "acc = float(open('rows.txt').read())", **run)
    repo.run()
    clone = clone_of(repo)
    assert (state(repo), state(clone)) == (["supported"], ["supported", "input not here"])
    clone.ara("run", "C1", expect=2)
    assert len(clone.records()) == 1


@pytest.mark.parametrize(("saved", "status"), [("BASE = 0.85\n", 0), ("BASE = 0.95\n", 5)])
def test_only_other_content_under_a_running_trial_makes_it_invalid(repo, saved, status):
    waiting = repo.scratch / "waiting"
    wait = f"import os, time\nopen('{waiting}', 'w')\nwhile os.path.exists('{waiting}'): time.sleep(0.01)"
    script(repo, f"from util import BASE as acc\n{wait}")
    process = repo.start("run", "C1")
    while not waiting.exists() and process.poll() is None:
        time.sleep(0.01)
    repo.write("util.py", saved)
    waiting.unlink()
    printed = "".join(process.communicate())
    assert (process.returncode, "util.py changed during the run" in printed) == (status, status == 5)


def test_parallel_trials_share_a_log_and_a_cache(repo):
    repo.write(".gitignore", "cache*\n*.log\n")
    code = """import os, time
open('train.log', 'a').write('x')
if not os.path.exists('cache'):
    time.sleep(int(os.environ['ARA_SEED']) / 10)
    open(f'cache{os.getpid()}', 'w').write(str(os.getpid())); os.replace(f'cache{os.getpid()}', 'cache')
open('cache').read(); time.sleep(0.3); acc = 1"""
    script(repo, code, seeds=[0, 1, 2], jobs=3)
    repo.run()
    assert state(repo) == ["supported"]


def test_a_trial_that_reads_its_own_earlier_metrics_is_invalid(repo):
    code = "import json, os\nold = json.load(open('r.json')) if os.path.exists('r.json') else {'acc': 1}\n"
    script(repo, code + "json.dump(old, open('r.json', 'w')); acc = 1", metrics="r.json", seeds=[0, 1])
    assert "{out}" in repo.run(expect=5)["faults"][0]


def test_an_unwatched_trial_says_so_until_its_sources_are_declared(repo):
    repo.claim(run=ONCE | {"watch": "none"})
    repo.run()
    assert state(repo) == ["supported", "unwatched"]
    repo.write("notes/a.txt", "")
    repo.claim(run=ONCE | {"watch": "none", "sources": ["notes/*"]})
    repo.commit()
    repo.run()
    assert state(repo) == ["supported"]
    repo.write("notes/b.txt", ""), repo.write("util.py", "BASE = 0")
    assert changes(repo) == ["util.py changed", "notes/b.txt is new"]


def test_paths_mean_the_same_under_any_locale(repo):
    repo.write("données/é.txt", "1"), repo.write("privé/é.txt", "1"), repo.write(".gitignore", "privé/\n")
    script(repo, "import glob\nacc = len([open(name).read() for name in glob.glob('*/*.txt')])")
    repo.root.rename(repo.scratch / "étude")
    utf8, plain = repo.at(repo.scratch / "étude"), repo.at(repo.scratch / "étude")
    plain.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    plain.run()
    assert state(utf8) == state(plain) == ["supported"]
    utf8.write("données/é.txt", "2"), utf8.write("privé/é.txt", "2")
    assert changes(plain) == changes(utf8) == ["données/é.txt changed", "privé/é.txt changed"]


def test_an_edit_of_the_same_size_and_time_is_seen_and_old_bytecode_is_not_run(repo):
    repo.env.pop("PYTHONDONTWRITEBYTECODE", None)
    repo.claim(run=ONCE)
    repo.run()
    assert repo.status()["status"] == "supported" and list(repo.root.glob("__pycache__/util*"))
    before = (repo.root / "util.py").stat()
    os.utime(repo.write("util.py", "BASE = 0.15\n"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repo.status()["status"] == "stale"
    assert repo.run(expect=3)["trials"][0]["metrics"] == {"acc": 0.15}


def test_data_that_git_lacks_keeps_its_hash_in_a_clone(repo):
    for name in ("rows.txt", "named.bin"):
        repo.write(name, "1")
    repo.claim(run=ONCE | {"command": "python -S train.py named.bin", "inputs": {"data": "rows.txt"}})
    repo.run()
    clone = clone_of(repo)
    assert state(clone) == ["supported", "input not here"]
    assert "is not here" in clone.ara("run", "C1", expect=2).stderr
    repo.write("named.bin", "2")
    assert changes(repo) == ["named.bin changed"]


def test_aligned_files_are_one_input(repo):
    repo.claim(run=ONCE | {"inputs": {"data": None}, "siblings": ["en", "zh"]})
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
