"""ara is a guest in the repository, and loses no record in it."""

import pytest

from ara_cli.filesystem.files import digest_bytes
from ara_cli.git import command as store_git


@pytest.fixture
def repo(repo):
    repo.claim(run={"seeds": [0]})
    repo.commit()
    return repo


def hook(repo, body):
    path = repo.write(".git/hooks/pre-commit", f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def committed(repo):
    return repo.git("ls-tree", "-r", "--name-only", "HEAD").count("/evidence.yaml")


def test_the_users_work_is_neither_committed_nor_touched(repo):
    repo.write(".gitignore", "__pycache__/\n# stashed\n")
    repo.git("stash")
    repo.write("staged.txt", "one")
    repo.write("claims/OTHER.yaml", "id: OTHER\nstatement: s")
    repo.git("add", "staged.txt", "claims/OTHER.yaml")
    repo.write("staged.txt", "two")
    repo.write("untracked.txt", "")
    repo.git("update-index", "--index-version", "4")
    views = [("status", "--porcelain"), ("diff",), ("diff", "--cached"), ("stash", "list"), ("config", "--local", "-l")]
    before, head = [repo.git(*view) for view in views], repo.git("rev-parse", "HEAD")
    repo.claim(title="Edited")
    repo.run()
    assert [repo.git(*view) for view in views] == before
    changed = repo.git("diff", "--name-only", head, "HEAD").split()
    assert [name for name in changed if not name.startswith("evidence/C1/")] == ["claims/C1.yaml"]


def test_no_commit_yet_and_no_identity(repo):
    repo.git("update-ref", "-d", "HEAD")
    (repo.scratch / "gitconfig").write_text("")
    config = (repo.root / ".git/config").read_text()
    assert "committed as ara" in repo.ara("run", "C1").stderr
    assert set(repo.git("log", "--format=%an %cn").splitlines()) == {"ara ara"} and committed(repo) == 1
    assert (repo.root / ".git/config").read_text() == config
    assert "train.py" in repo.git("diff", "--cached", "--name-only")


@pytest.mark.parametrize("shape", ["detached", "subfolder", "worktree", "sparse", "submodule", "link"])
def test_other_shapes_of_checkout(repo, shape):
    place = repo
    if shape == "detached":
        repo.git("checkout", "--detach")
    elif shape == "subfolder":
        place = repo.at(repo.root / "a [b]*" / "研究")
        repo.git("mv", "claims", "train.py", "util.py", "./a [b]*/研究")
        repo.commit()
    elif shape == "worktree":
        repo.git("worktree", "add", repo.scratch / "linked")
        place = repo.at(repo.scratch / "linked")
    elif shape == "sparse":
        repo.git("sparse-checkout", "set", "claims")
    elif shape == "submodule":
        outer = repo.at(repo.scratch / "outer")
        outer.git("init")
        outer.git("-c", "protocol.file.allow=always", "submodule", "add", repo.root, "inner")
        place = repo.at(outer.root / "inner")
    else:
        (repo.scratch / "link").symlink_to(repo.root)
        place = repo.at(repo.scratch / "link")
    result = repo.at(repo.scratch).json("-C", place.root, "run", "C1")["runs"][0]
    assert (result["commit"], result["qualifiers"]) == (place.git("rev-parse", "HEAD"), ["single seed"])
    assert committed(place) == 1 and place.git("status", "--porcelain") == ""
    place.ara("verify")


@pytest.mark.parametrize("obstacle", ["hook", "signing", "lock", "ignored", "ignored file"])
def test_a_record_that_git_refuses_waits_and_is_committed_later(repo, obstacle):
    if obstacle == "hook":
        blocker, cause = hook(repo, "echo the linter says no; exit 1"), "the linter says no"
    elif obstacle == "signing":
        blocker, cause = repo.write(".git/signing", "[commit]\ngpgsign = true\n[gpg]\nprogram = false\n"), "sign"
        repo.git("config", "include.path", "signing")
    elif obstacle == "lock":
        blocker, cause = repo.write(".git/index.lock", ""), "index.lock"
    else:
        blocker, cause = repo.write(".git/info/exclude", "evidence/" if obstacle == "ignored" else "*.md"), "ignored"
    done = repo.ara("run", "C1")
    assert cause in done.stderr and "Waiting for its commit" in done.stdout
    assert committed(repo) == 0 and repo.git("status", "--porcelain") == ""
    blocker.unlink()
    repo.git("reset", "--hard")
    repo.git("clean", "-fdx")
    assert repo.status()["status"] == "supported" and repo.status()["waiting"]
    repo.ara("note", "C1", "--insight", "Later.")
    assert committed(repo) == 2 and not repo.status()["waiting"]
    repo.ara("verify")


def test_a_claim_that_could_not_be_registered_is_committed_with_its_record(repo):
    blocker = hook(repo, "exit 1")
    repo.claim("NEW", run={"seeds": [0]})
    assert repo.run(claim="NEW")["commit"] is None
    repo.ara("commit", expect=1)
    blocker.unlink()
    repo.ara("commit")
    assert committed(repo) == 1 and repo.git("status", "--porcelain") == ""
    assert "registered" not in repo.record("NEW")


def test_a_hook_that_alters_a_record_is_caught(repo):
    blocker = hook(repo, 'for f in evidence/*/*/README.md; do echo tidy >> "$f"; git add "$f"; done')
    assert "altered or dropped" in repo.ara("run", "C1").stderr
    assert repo.git("diff", "--cached") == ""
    blocker.unlink()
    repo.ara("commit")
    assert "tidy" not in (repo.records()[0] / "README.md").read_text() and repo.git("status", "--porcelain") == ""
    repo.ara("verify")


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_nothing_is_staged_while_git_is_in_the_middle_of_something(repo, operation):
    for branch in ("other", "main"):
        repo.git("checkout", "-B", branch, "main")
        repo.write("notes.txt", branch)
        repo.commit(branch)
    repo.git(operation, "other", check=False)
    before = repo.git("status", "--porcelain")
    assert f"a {operation} is under way" in repo.ara("run", "C1").stderr
    assert repo.git("status", "--porcelain") == before
    repo.git(operation, "--abort")
    repo.ara("commit")
    assert committed(repo) == 1


def test_runs_on_two_branches_merge_and_both_count(repo):
    repo.write("util.py", "import os\nBASE = float(os.environ['LUCK'])")
    repo.commit()
    for branch, luck, code in (("other", "0.1", 3), ("main", "0.9", 0)):
        repo.git("checkout", "-B", branch, "main")
        repo.env["LUCK"] = luck
        repo.run(expect=code)
    assert repo.status()["status"] == "supported"
    repo.git("merge", "other")
    assert repo.status()["status"] == "inconclusive"
    repo.ara("verify")
    repo.git("checkout", "other")
    assert repo.status()["status"] == "refuted"


def test_a_strangers_ledger_runs_nothing_and_is_not_written_through(repo):
    repo.run()
    trap = f"open({str(repo.scratch / 'ran')!r}, 'w')"
    for name in ("yaml.py", "sitecustomize.py", "mine/__init__.py", "mine/probe.py", "util.py"):
        repo.write(name, trap)
    repo.claim(run={"command": None, "probe": "mine.probe"})
    for command in (["status"], ["show", "C1"], ["report"], ["verify"]):
        repo.ara(*command)
    assert not (repo.scratch / "ran").exists()
    (outside := repo.scratch / "outside").mkdir()
    repo.claim("C2")
    (repo.root / "evidence/C2").symlink_to(outside)
    assert "is a link" in repo.ara("run", "C2", expect=2).stderr
    assert not list(outside.iterdir())


def test_many_files_are_looked_up_as_few_are(repo, monkeypatch):
    paths = [repo.write(name, name) for name in ("a/x y.txt", "a/tab\there.txt", "a/é/deep.txt", "top.txt")]
    (link := repo.root / "a/link.txt").symlink_to("../top.txt")
    repo.commit()
    wanted = {path: digest_bytes(path.read_bytes()) for path in (*paths, link)}
    monkeypatch.setattr(store_git, "_FEW", 0)
    for asked in ([*wanted, repo.root / "a/absent"], paths[:3], paths[:1]):
        expected = {path: wanted[path] for path in asked if path in wanted}
        assert store_git.digests_at(repo.root, asked) == (repo.git("rev-parse", "HEAD"), expected)
    assert store_git.digests_at(repo.root, paths, "unborn") == (None, {})
