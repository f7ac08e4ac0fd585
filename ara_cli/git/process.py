"""Running git. A failure is a `GitError`, never an empty answer."""

import os
import subprocess
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from ara_cli.errors import Failure
from ara_cli.filesystem.disk import relative

# Set by the user, each of these would change which files `literal` matches, most often to none.
PLAIN_PATHSPECS = {f"GIT_{mode}_PATHSPECS": "0" for mode in ("LITERAL", "GLOB", "NOGLOB", "ICASE")}
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_ASKED_AT_ONCE = 60  # so many ids fit the smallest pipe, and so never wait for git while git waits for us


class GitError(Failure):
    """Git refused. The message is git's own."""


def refusal(output: bytes, status: int | None) -> GitError:
    """The error for a git that failed: the last lines that it wrote, without its hints."""
    said = output.decode(errors="replace").splitlines()
    lines = [line for line in said if line.strip() and not line.startswith("hint:")]
    return GitError("\n".join(lines[-12:]) or f"git exited with status {status}.")


def git_bytes(folder: Path, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
    """Run git in a folder and return its output."""
    process = _start(folder, args, env or {})
    out, err = process.communicate(stdin)
    if process.returncode:
        raise refusal(out + err, process.returncode)
    return out


def git(folder: Path, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
    """`git_bytes`, as text without the last line end."""
    return os.fsdecode(git_bytes(folder, *args, stdin=stdin, env=env)).removesuffix("\n")


def literal(top: Path, paths: Iterable[Path]) -> list[str]:
    """Pathspecs that match these paths and nothing else."""
    return [f":(literal){relative(path, top)}" for path in paths]


class GitObject(NamedTuple):
    id: str
    kind: str  # blob, tree, commit or tag
    content: bytes


class ObjectReader:
    """One `git cat-file` that answers any number of questions."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process
        self._errors = b""
        # Left unread, the pipe of git's warnings could fill and stop it.
        self._listener = threading.Thread(target=self._read_errors, daemon=True)
        self._listener.start()

    def find(self, name: str) -> GitObject | None:
        """The object that a name such as `HEAD:train.py` leads to, through links.

        None means that there is none, or that this clone lacks it: git gives one answer for both.
        """
        self._ask([name])
        return self._answer()

    def blobs(self, wanted: Sequence[tuple[str, str | Path]]) -> Iterator[bytes]:
        """The content of files that git has listed. Each is given as its blob's id, and its name for an error."""
        for start in range(0, len(wanted), _ASKED_AT_ONCE):
            batch = wanted[start : start + _ASKED_AT_ONCE]
            self._ask([blob_id for blob_id, _ in batch])
            for blob_id, name in batch:
                found = self._answer()
                if found is None:
                    raise GitError(
                        f"git cannot read {name}: this clone lacks the object {blob_id[:12]}.\n"
                        "A partial clone needs its remote. For any other, git fsck says what is damaged."
                    )
                yield found.content

    def close(self) -> None:
        """Let git end, and wait for it."""
        assert self._process.stdin and self._process.stdout
        self._process.stdin.close()
        self._process.stdout.close()
        self._process.wait()
        self._listener.join()

    def _ask(self, names: list[str]) -> None:
        assert self._process.stdin
        try:
            os.write(self._process.stdin.fileno(), os.fsencode("\n".join([*names, ""])))
        except BrokenPipeError:
            raise self._failure() from None

    def _answer(self) -> GitObject | None:
        answers = self._process.stdout
        assert answers
        header = answers.readline().split()
        if not header:
            raise self._failure()
        if not header[-1].isdigit():
            return None
        size = int(header[-1])
        content = answers.read(size)
        if len(content) < size or not answers.read(1):
            raise self._failure()
        # A link that leads nowhere is answered with two words and its target.
        return GitObject(header[0].decode(), header[1].decode(), content) if len(header) == 3 else None

    def _read_errors(self) -> None:
        assert self._process.stderr
        with self._process.stderr as errors:
            self._errors = errors.read()

    def _failure(self) -> GitError:
        self.close()
        return refusal(self._errors, self._process.returncode)


def reading_objects(top: Path) -> closing[ObjectReader]:
    """A reader of the objects of the repository at `top`, for a `with` block."""
    return closing(ObjectReader(_start(top, ("cat-file", "--batch", "--follow-symlinks"), {})))


def read_blobs(top: Path, wanted: Sequence[tuple[str, str | Path]]) -> Iterator[bytes]:
    """`ObjectReader.blobs`. Git is not started for none."""
    if wanted:
        with reading_objects(top) as objects:
            yield from objects.blobs(wanted)


def _start(folder: Path, args: Iterable[str], env: Mapping[str, str]) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            ["git", *args],
            cwd=folder,
            env={**_inherited(folder), **PLAIN_PATHSPECS, **env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # In a session of its own, git still finishes and frees `index.lock` if ara's process group is killed.
            # On a terminal it stays where it can ask for a signing passphrase.
            start_new_session=not os.isatty(0),
        )
    except FileNotFoundError as error:
        if error.filename != "git":
            raise
        raise Failure("git is not on the PATH.\nInstall git 2.34 or later.") from None


def _inherited(folder: Path) -> Mapping[str, str]:
    """The environment for git. Variables that name the project's repository do not apply to a submodule's."""
    named_top = os.environ.get("GIT_WORK_TREE")
    if named_top and Path(named_top) in folder.parents and (folder / ".git").exists():
        return {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    return os.environ
