"""Starting a supervisor, handing it jobs, and tidying up after one that was killed."""

import contextlib
import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ara_cli.runner.job import READY, STARTED, Job
from ara_cli.runner.killing import end_group, end_marked
from ara_cli.store.workspace import Workspace

# -I -S: neither the user's PYTHONPATH nor site-packages, which keeps it quick and out of the experiment's way.
_PYTHON = (sys.executable, "-I", "-S", "-c")
_PROGRAM = (
    "import os, sys; sys.path.append(sys.argv[1]); from ara_cli.runner.supervisor import serve; "
    "serve(int(sys.argv[2]), *sys.argv[3:]); os._exit(0)"
)


class Supervisor:
    """A process that runs a journal's jobs one after another. It can be started before there is a journal.

    Jobs reach it through a pipe. When that closes, because we ask or because we are dead, it ends its trial and exits.
    """

    def __init__(self, repository: Sequence[Path] = ()) -> None:
        """Given a `repository`'s top and git directory, it lists the tracked files while it waits for a job."""
        self._journal = Path()
        self._briefing, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [*_PYTHON, _PROGRAM, Path(__file__).parents[2], str(theirs.fileno()), *repository],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout
        self._printed = b""
        self.number: int | None = None  # of the job that it has now
        self.jobs_done = 0

    def assign(self, journal: Path, stage_outputs: Path, locks: Sequence[int] = ()) -> None:
        """Say whose jobs it is to run. It holds `locks` for as long as it lives."""
        self._journal = journal
        folders = json.dumps([str(journal), str(stage_outputs)]).encode()
        with self._briefing, contextlib.suppress(ConnectionError):  # it is dead, which `listen` will find
            socket.send_fds(self._briefing, [b"."], locks)
            self._briefing.sendall(folders)

    def fileno(self) -> int:
        """Readable when `listen` would not wait."""
        return self._answers.fileno()

    def give(self, number: int, job: Job, env: Mapping[str, str]) -> None:
        """Start a job, with `env` beneath its own variables."""
        self.number = number
        with contextlib.suppress(BrokenPipeError):  # it is dead, which `listen` will find
            self._requests.write(json.dumps([number, job | {"env": {**env, **job["env"]}}]).encode() + b"\n")
            self._requests.flush()

    def listen(self) -> bool:
        """Take in what it has printed. Returns whether it is alive; `number` is None again once its job is saved."""
        printed = os.read(self.fileno(), 65_536)
        self._printed += printed
        if READY in printed:
            self.number, self._printed = None, b""
            self.jobs_done += 1
        return bool(printed)

    def dismiss(self) -> None:
        """Have it end its trial, save that, and exit."""
        self._briefing.close()
        with contextlib.suppress(BrokenPipeError):
            self._requests.close()

    def terminate(self) -> None:
        """The same, and a trial that exits just now counts as interrupted too."""
        self._process.terminate()

    def reap(self) -> str:
        """Wait for it to exit. If it failed during a job, end what is left of the trial and return a sentence on it."""
        self.dismiss()
        while self.listen():
            pass
        self._answers.close()
        if self._process.wait() == 0 or self.number is None:
            return ""
        folder = self._journal / str(self.number)
        with contextlib.suppress(OSError, ValueError):  # it had not started it, or not yet noted its id
            end_group(int((folder / STARTED).read_bytes()))
        end_marked(str(folder))
        lines = self._printed.decode(errors="replace").splitlines()
        return f"A trial's result could not be saved: {lines[-1] if lines else 'its supervisor was killed'}"


@contextlib.contextmanager
def started_early(workspace: Workspace) -> Iterator[list[Supervisor]]:
    """A supervisor that gets ready while its run is being planned. Whoever uses it takes it out of the list."""
    spare = [Supervisor([workspace.top, workspace.git_dir] if workspace.in_git else ())]
    try:
        yield spare
    finally:
        for unused in spare:
            unused.terminate()
            unused.reap()
