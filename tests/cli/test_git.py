"""ara is a guest in the repository, and loses no record in it."""

import shutil

import pytest


@pytest.fixture
def repo(repo):
    repo.claim(run={"seeds": [0]})
    repo.commit()
    return repo


def hook(repo, body):
    path = repo.write(".git/hooks/pre-commit", f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def start_again(repo, option):
    """Put the files in a new repository of another kind."""
    shutil.rmtree(repo.root / ".git")
    if not repo.git("init", option, check=False):
        pytest.skip(f"this git lacks {option}")
    repo.commit()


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


@pytest.mark.parametrize(
    ("operation", "refs"),
    [
        ("merge", "files"),
        ("rebase", "files"),
        ("cherry-pick", "files"),
        ("cherry-pick", "reftable"),
        ("revert", "reftable"),
    ],
)
def test_nothing_is_staged_while_git_is_in_the_middle_of_something(repo, operation, refs):
    if refs == "reftable":
        start_again(repo, "--ref-format=reftable")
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


def test_verify_finds_a_deleted_record_or_fails_whatever_keeps_git_from_answering(repo):
    repo.run()
    repo.git("rm", "-r", "evidence/C1")
    repo.commit()
    repo.git("replace", "--graft", "HEAD", "HEAD~2")
    repo.git("config", "log.follow", "true")
    repo.git("config", "color.ui", "always")
    repo.git("config", "i18n.logOutputEncoding", "UTF-16")
    for mode in ("LITERAL", "GLOB", "NOGLOB", "ICASE"):
        repo.env[f"GIT_{mode}_PATHSPECS"] = "1"
    assert "was deleted" in repo.json("verify", expect=1)["findings"][0]
    repo.env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    assert "safe.directory" in repo.ara("verify", expect=1).stderr


@pytest.mark.parametrize("damage", ["no remote", "remote is gone", "empty branch", "lost commit", "lost git directory"])
def test_verify_fails_where_the_history_cannot_be_read(repo, damage):
    repo.run()
    repo.git("rm", "-r", "evidence/C1")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.at(repo.scratch / "clone")
    clone.git("clone", *(["--filter=tree:0"] if "remote" in damage else []), repo.root.as_uri(), ".")
    if damage == "no remote":
        clone.git("remote", "remove", "origin")
    elif damage == "remote is gone":
        shutil.rmtree(repo.root)
    elif damage == "lost git directory":
        shutil.rmtree(clone.root / ".git")
        clone.write(".git", f"gitdir: {repo.scratch / 'elsewhere'}\n")
    else:
        clone.write(".git/refs/heads/main", "" if damage == "empty branch" else "1" * 40)
    assert "error" in clone.json("verify", expect=1)


def test_literal_pathspecs_and_strict_line_ends_stop_no_commit(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.git("config", "core.safecrlf", "true")
    repo.env["GIT_LITERAL_PATHSPECS"] = "1"
    assert repo.run()["commit"] == repo.git("rev-parse", "HEAD")
    assert repo.record()["commit"] and committed(repo) == 1


def test_a_sha256_repository_is_as_good_as_any(repo):
    start_again(repo, "--object-format=sha256")
    assert repo.run()["qualifiers"] == ["single seed"]
    (record,) = repo.records()
    repo.ara("reproduce", record.name)
    repo.ara("verify")
    # Only the history can show that a record was committed otherwise at first.
    sealed = (record / "evidence.yaml").read_bytes()
    (record / "evidence.yaml").write_text("another record\n")
    repo.git("commit", "--all", "--amend", "--no-edit")
    (record / "evidence.yaml").write_bytes(sealed)
    repo.commit()
    assert "is not the record that" in repo.json("verify", expect=1)["findings"][0]


@pytest.mark.parametrize("kind", ["lfs", "cipher"])
def test_a_filter_that_gives_our_files_back_is_no_obstacle(repo, kind):
    clone = repo.at(repo.scratch / "clone")
    if kind == "cipher":
        for direction in ("clean", "smudge"):
            repo.git("config", "--global", f"filter.cipher.{direction}", "tr a-zA-Z n-za-mN-ZA-M")
    elif shutil.which("git-lfs"):
        repo.git("lfs", "install")
    else:
        pytest.skip("git-lfs is not installed")
    repo.write(".gitattributes", f"evidence/** filter={kind}\n")
    repo.commit()
    assert repo.run()["commit"] == repo.git("rev-parse", "HEAD")
    assert "verdict" not in repo.git("show", f"HEAD:evidence/C1/{repo.records()[0].name}/evidence.yaml")
    repo.ara("report")
    head = repo.git("rev-parse", "HEAD")
    repo.ara("report")
    assert (repo.git("rev-parse", "HEAD"), repo.git("status", "--porcelain")) == (head, "")
    clone.git("clone", repo.root.as_uri(), ".")
    assert clone.json("verify")["findings"] == []


def test_a_filter_that_loses_part_of_a_record_commits_nothing_until_the_ledger_is_exempt(repo):
    repo.git("config", "filter.tidy.clean", "tr -d '#'")
    repo.write(".gitattributes", "*.md filter=tidy\n")
    repo.commit()
    assert "evidence/.gitattributes" in repo.ara("run", "C1").stderr
    assert committed(repo) == 0 and repo.status()["status"] == "supported"
    repo.write("evidence/.gitattributes", "* -filter\n")
    repo.ara("commit")
    assert committed(repo) == 1
    repo.ara("verify")


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_records_outside_a_sparse_checkout_count(repo, index):
    repo.run()
    repo.ara("report")
    repo.git("sparse-checkout", "set", "--cone", index, "claims")
    assert not repo.records() and repo.status()["status"] == "supported"
    assert repo.json("verify")["findings"] == []
    repo.ara("note", "C1", "--insight", "Written outside the cone.")
    repo.ara("report")
    assert committed(repo) == 2 and repo.git("status", "--porcelain") == ""
    repo.git("sparse-checkout", "disable")
    assert repo.json("verify")["findings"] == []


def test_a_shallow_clone_without_its_lfs_files_verifies_and_says_what_it_cannot_see(repo):
    if not shutil.which("git-lfs"):
        pytest.skip("git-lfs is not installed")
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "*.svg")
    repo.commit()
    repo.run()
    repo.ara("report")
    clone = repo.at(repo.scratch / "clone")
    clone.git("clone", "--depth=1", repo.root.as_uri(), ".")
    assert all(b"git-lfs" in path.read_bytes() for path in clone.root.rglob("*.svg"))
    (remark,) = clone.json("verify")["remarks"]
    assert "shallow" in remark
