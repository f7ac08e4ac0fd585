"""What the git room answers, in repositories of every kind."""

import fcntl
import os

import pytest

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import digest_bytes
from ara_cli.git import objects
from ara_cli.git.branches import branch_exists, common_dir, current_branch, head_moves_with, reachable, under_way
from ara_cli.git.command import check_out, digests_at, file_at, last_commit
from ara_cli.git.commit import commit
from ara_cli.git.discovery import workspace_at
from ara_cli.git.history import contents_of, record_versions
from ara_cli.git.process import GitError
from ara_cli.git.sparse import hidden_records, read_hidden

FIRST, SECOND = "20270101T000000000-00000001", "20270101T000000000-00000002"
RECORD = f"evidence/C1/{FIRST}/evidence.yaml"


@pytest.fixture(params=["--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"])
def repo(request, folder, monkeypatch):
    """A repository without a commit. This process runs git as the tests' `ara` does."""
    if not folder.git("init", request.param, check=False):
        pytest.skip(f"this git lacks {request.param}")
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    for name in ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM"):
        monkeypatch.setenv(name, folder.env[name])
    return folder


def save(repo, name, content):
    repo.write(name, content)
    repo.commit()
    return repo.git("rev-parse", "HEAD")


def test_before_the_first_commit_nothing_is_held(repo):
    workspace, path = workspace_at(repo.root), repo.write("a.txt", "a")
    assert current_branch(workspace) == "main" and under_way(workspace) is None
    assert digests_at(repo.root, [path]) == (None, {})
    assert file_at(workspace, "HEAD", path) is None and last_commit(workspace, path) is None
    assert reachable(workspace, ["1" * 40]) == set()
    assert record_versions(workspace) == {}


def test_branches_and_linked_work_trees(repo):
    first = save(repo, "a.txt", "one")
    repo.git("worktree", "add", "-b", "topic/é", repo.scratch / "linked")
    linked = repo.at(repo.scratch / "linked")
    aside, gone = save(linked, "a.txt", "two"), "1" * len(first)
    here, there = workspace_at(repo.root), workspace_at(linked.root)
    assert (current_branch(here), current_branch(there)) == ("main", "topic/é")
    assert branch_exists(here, "topic/é") and not branch_exists(here, "topic")
    assert common_dir(here) == common_dir(there) == repo.root / ".git"
    assert reachable(here, [first, aside, gone]) == {first}
    assert reachable(there, [first, aside, gone]) == {first, aside}
    assert [file_at(here, commit_id, "a.txt") for commit_id in (first, aside, gone)] == [b"one", b"two", None]
    assert file_at(here, first, "b.txt") is None
    linked.git("checkout", "--detach")
    assert (current_branch(here), current_branch(there)) == ("main", None)


def test_every_move_of_head_or_the_index_shows_in_the_watched_files(repo):
    first = save(repo, "a.txt", "one")
    second = save(repo, "a.txt", "two")
    repo.git("worktree", "add", "-b", "topic", repo.scratch / "linked")
    linked = repo.at(repo.scratch / "linked")
    workspace = workspace_at(linked.root)
    repo.git("pack-refs", "--all")
    linked.write("b.txt", "")
    for place, *move in [
        (repo, "update-ref", "refs/heads/topic", first),
        (linked, "reset", "--soft", second),
        (linked, "add", "b.txt"),
        (linked, "symbolic-ref", "HEAD", "refs/heads/unborn"),
        (linked, "update-ref", "--no-deref", "HEAD", first),
        (linked, "update-ref", "HEAD", second),
    ]:
        before = {path: disk.signature(str(path)) for path in head_moves_with(workspace)}
        place.git(*move)
        assert any(disk.signature(str(path)) != signature for path, signature in before.items()), move


@pytest.mark.parametrize("few", [100, 0])
def test_digests_follow_links_and_take_any_name(repo, monkeypatch, few):
    monkeypatch.setattr(objects, "_FEW", few)
    names = ("a/x y.txt", "a/tab\there.txt", "a/line\nend", "a/é/deep.txt", "a/[*].txt", "top.txt")
    paths = [repo.write(name, name) for name in names]
    for link, target in [("a/link.txt", "../top.txt"), ("b", "a/é"), ("a/broken", "nowhere")]:
        (repo.root / link).symlink_to(target)
    repo.commit()
    wanted = {
        path: digest_bytes(path.read_bytes()) for path in (*paths, repo.root / "a/link.txt", repo.root / "b/deep.txt")
    }
    for asked in ([repo.root / "a/broken", *wanted, repo.root / "a/absent"], paths[:3], paths[:1]):
        expected = {path: wanted[path] for path in asked if path in wanted}
        assert digests_at(repo.root, asked) == (repo.git("rev-parse", "HEAD"), expected)
    assert digests_at(repo.root, paths, "unborn") == (None, {})


def test_a_file_is_committed_if_its_filter_makes_the_committed_content_of_it(repo):
    repo.git("config", "filter.strip.clean", "grep -v output")
    repo.write(".gitattributes", "*.ipynb filter=strip\n")
    save(repo, "a.ipynb", "code\noutput 1\n")
    for content, held in [(b"code\noutput 2\n", b"code\noutput 2\n"), (b"other code\noutput 1\n", b"code\n")]:
        path = repo.write("a.ipynb", content)
        assert digests_at(repo.root, [path])[1] == {path: digest_bytes(held)}


def test_what_a_partial_clone_lacks_is_an_error_and_not_an_absent_file(repo):
    first = save(repo, RECORD, "one")
    save(repo, RECORD, "two")
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.at(repo.scratch / "clone")
    clone.git("clone", "--filter=blob:none", repo.root.as_uri(), ".")
    workspace = workspace_at(clone.root)
    for breaking in (("set-url", "origin", repo.scratch / "gone"), ("remove", "origin")):
        clone.git("remote", *breaking)
        assert file_at(workspace, "1" * len(first), RECORD) is None
        with pytest.raises(GitError):
            file_at(workspace, first, RECORD)
        with pytest.raises(GitError):
            digests_at(clone.root, [clone.root / RECORD], first)
        oldest, newest = record_versions(workspace)[FIRST]
        assert list(contents_of(workspace, [newest])) == [b"two"]
        with pytest.raises(GitError):
            list(contents_of(workspace, [oldest]))


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_hides_records_and_takes_new_ones(repo, index):
    repo.write("claims/C1.yaml", "")
    repo.write("evidence/C1/README.md", "old page")
    save(repo, RECORD, "one")
    workspace = workspace_at(repo.root)
    assert hidden_records(workspace) == {}
    repo.git("sparse-checkout", "set", "--cone", index, "claims")
    assert hidden_records(workspace) == {"C1": [FIRST]}
    asked = [repo.root / name for name in (RECORD, "evidence/C1/absent", "claims/C1.yaml")]
    assert read_hidden(workspace, asked) == {repo.root / RECORD: b"one"}
    written = [
        repo.write(f"evidence/C1/{SECOND}/evidence.yaml", "two"),
        repo.write("evidence/C1/README.md", "new page"),
    ]
    assert commit(workspace, written, "Add") == repo.git("rev-parse", "HEAD")
    assert file_at(workspace, "HEAD", "evidence/C1/README.md") == b"new page"
    assert hidden_records(workspace) == {"C1": [FIRST]} and repo.git("status", "--porcelain") == ""
    assert (check_out(workspace, "HEAD", repo.scratch / "snapshot") / RECORD).read_text() == "one"


def test_a_submodule_is_asked_itself_when_variables_name_the_repository(repo, monkeypatch):
    inner = repo.at(repo.root / "inner")
    inner.git("init", f"--object-format={repo.git('rev-parse', '--show-object-format')}")
    inner_head = save(inner, "a.txt", "a")
    repo.commit()
    monkeypatch.setenv("GIT_DIR", str(repo.root / ".git"))
    monkeypatch.setenv("GIT_WORK_TREE", str(repo.root))
    assert objects.find_commit(inner.root) == inner_head


@pytest.mark.parametrize("refused", [False, True])
def test_a_durable_write_asks_macos_to_empty_the_drives_cache(tmp_path, monkeypatch, refused):
    calls = []

    def control(descriptor, command):
        calls.append(command)
        if refused:
            raise OSError

    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda descriptor: calls.append("fsync"))
    disk.write_whole(tmp_path / "file", b"data", durable=True)
    assert calls == ([51, "fsync"] if refused else [51])


@pytest.mark.parametrize("others", [[], ["evidence/mine.txt"], ["evidence/old/README.md"]])
def test_a_commit_of_many_pages_takes_those_and_nothing_else(repo, others):
    repo.write("evidence/old/README.md", "old")
    repo.commit()
    names = sorted(f"evidence/C{number}/README.md" for number in range(250))
    for name in (*names, *others, "notes.txt"):
        repo.write(name, "new")
    commit(workspace_at(repo.root), [repo.root / name for name in names], "Add")
    assert repo.git("show", "--name-only", "--format=").split() == names
    assert repo.git("diff", "--cached", "--name-only") == ""
    assert len(repo.git("status", "--porcelain").splitlines()) == len(others) + 1


def test_head_is_found_wherever_git_keeps_it(repo):
    first = save(repo, "a", "one")
    repo.git("pack-refs", "--all")
    assert objects.find_commit(repo.root) == first
    second = save(repo, "a", "two")
    assert objects.find_commit(repo.root) == second
    repo.git("symbolic-ref", "refs/heads/alias", "refs/heads/main")
    repo.git("symbolic-ref", "HEAD", "refs/heads/alias")
    assert objects.find_commit(repo.root) == second
    repo.git("switch", "--detach", first)
    assert objects.find_commit(repo.root) == first
    repo.git("switch", "--orphan", "new")
    assert objects.find_commit(repo.root) is None


def test_many_large_blobs_come_back_each_for_its_own_path(repo):
    contents = {repo.root / f"files/{number}": b"%d " % number * 3000 for number in range(150)}
    for path, content in contents.items():
        repo.write(path, content)
    repo.commit()
    for path in list(contents)[10:]:
        path.write_text("edited")
    assert digests_at(repo.root, contents)[1] == {path: digest_bytes(content) for path, content in contents.items()}
