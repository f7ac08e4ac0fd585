"""The process that runs trials and puts their results in the journal, whether or not `ara` is still there.

It starts without site-packages, so all that it imports has to do with the standard library.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import socket
import sys
from collections.abc import Iterator
from pathlib import Path

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import from_utf8, load_cache, save_cache
from ara_cli.reads.repository import list_tracked_ahead
from ara_cli.runner import process
from ara_cli.runner.job import DRAFT, ENDED, READY, Ended, Job, read_ended
from ara_cli.runner.side_files import left_by
from ara_cli.runner.stage_outputs import StageOutputs
from ara_cli.runner.trial_run import TrialRunner

_SPOILT_SIDE_FILE = (
    "it needed a file that a stage left outside {out}, and that has changed since; have the stage write it under {out}"
)


def serve(briefing: int, top: str = "", git_dir: str = "") -> None:
    """Do each job that arrives on standard input. When that closes, the trial is ended and this returns."""
    if top:
        list_tracked_ahead(top, git_dir)
    with socket.socket(fileno=briefing) as channel:
        is_wanted, _locks, _, _ = socket.recv_fds(channel, 1, 1)  # the lock stays open, and so held, until exit
        if not is_wanted:
            return
        with channel.makefile("rb") as folders:
            journal, stage_outputs = json.load(folders)
    stop = process.Watch(sys.stdin.fileno())
    worker = _Worker(Path(journal), StageOutputs(Path(stage_outputs)), stop)
    for line in sys.stdin.buffer:
        if not line.endswith(b"\n"):  # ara died while it wrote
            return
        worker.do(*json.loads(line))
        if stop.stopped:
            return
        with contextlib.suppress(BrokenPipeError):
            os.write(sys.stdout.fileno(), READY)


class _Worker:
    """Decides whether and when a job runs, and saves what became of it."""

    def __init__(self, journal: Path, outputs: StageOutputs, stop: process.Watch) -> None:
        self._journal, self._outputs, self._stop = journal, outputs, stop
        self._runner = TrialRunner(journal, stop)

    def do(self, number: int, job: Job) -> None:
        folder = self._journal / str(number)
        after = {stage: self._output_of(need) for stage, need in job["needs"].items()}
        reused = [known["output"] for known in job["reuse"] if known["after"] == after]
        if not all(after.values()):
            _save(folder, {"skipped": "blocked"})
        elif reused:
            _save(folder, {"skipped": "reused", "output": reused[0]})
        elif job["stage"]:
            self._do_stage(folder, job, after)
        else:
            with self._turn(job["lock"]):
                if not self._stop.stopped:
                    _save(folder, self._run(folder, job, after))

    def _output_of(self, need: int | str) -> str:
        """Empty if the job that was to make it gave none."""
        if isinstance(need, str):
            return need
        return (read_ended(self._journal / str(need)) or {}).get("output", "")

    def _do_stage(self, folder: Path, job: Job, after: dict[str, str]) -> None:
        """Runs that want the same stage at the same time take turns, and the later one takes the other's result."""
        self._outputs.notes.mkdir(parents=True, exist_ok=True)
        shared = self._outputs.notes / f"stage-{_stage_key(job, after)}"
        with self._turn(f"{shared}.lock"):
            if self._stop.stopped:
                return
            ended = self._adopt(shared) or self._run(folder, job, after)
            _save(folder, ended)
            if "output" in ended and "adopted" not in ended:
                save_cache(shared, dict(ended))

    def _adopt(self, shared: Path) -> Ended | None:
        """The stage as another run finished it after this one began, when what it read was still as it had read it."""
        if disk.changed_at(disk.signature(str(shared))) <= disk.changed_at(disk.signature(f"{self._journal}/{DRAFT}")):
            return None
        ended: Ended = load_cache(shared)  # type: ignore[assignment]
        if "output" not in ended or not self._outputs.check(ended["output"]):
            return None
        return ended | {"adopted": True}

    def _run(self, folder: Path, job: Job, after: dict[str, str]) -> Ended:
        damaged = self._damaged(after)
        if damaged:
            return {"skipped": "damaged", "detail": f"The output of the stage {damaged} was changed or removed"}
        local = Path(job["local"])
        for stage, output in after.items():
            (local / "stages").mkdir(parents=True, exist_ok=True)
            (local / "stages" / stage).symlink_to(self._outputs.root / output)
        side_files = self._outputs.side_files
        left_before = side_files.behind(after.values())
        ended, observation = self._runner.run(job, folder)
        ended["after"] = after
        damaged = self._damaged(after)
        if damaged:
            return ended | {"ending": "changed", "detail": f"the output of the stage {damaged} changed during the run"}
        if side_files.spoilt_for(observation, left_before, from_utf8(job["scope"]["root"])):
            return ended | {"ending": "changed", "detail": _SPOILT_SIDE_FILE}
        if job["stage"] and ended["ending"] == "finished":
            left = left_before | left_by(observation, job["scope"])
            try:
                ended["output"] = self._outputs.keep(local / "out", _made_from(job, ended), left)
            except OSError as error:
                ended |= {"ending": "crashed", "detail": f"its output could not be kept: {error.strerror}"}
        return ended

    def _damaged(self, after: dict[str, str]) -> str:
        """The stages whose outputs are no longer what they made."""
        return ", ".join(stage for stage, output in after.items() if not self._outputs.check(output))

    @contextlib.contextmanager
    def _turn(self, lock: str | None) -> Iterator[None]:
        """Wait until no other trial, of this run or another, holds the lock, or until told to stop."""
        self._stop.wait(0)
        if not lock:
            yield
            return
        with open(lock, "ab") as file:
            while not self._stop.stopped:
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    self._stop.wait(0.05)
            yield


def _save(folder: Path, ended: Ended) -> None:
    disk.write_whole(folder / ENDED, json.dumps(ended).encode(), durable=True)


def _made_from(job: Job, ended: Ended) -> str:
    """All that a stage was given and read, as text that is the same in every clone."""
    read = [ended["reads"].get(kind, {}) for kind in ("sources", "packages", "private")]
    return json.dumps([job["given"], job["seed"], ended["after"], read], sort_keys=True)


def _stage_key(job: Job, after: dict[str, str]) -> str:
    """The same for two jobs that would do the same work, and record it alike."""
    env = os.environ | job["env"]
    search_paths = [env.get("PATH"), env.get("PYTHONPATH")]
    identity = [job["given"], job["seed"], after, job["cwd"], search_paths, job["watch"], job["scope"]]
    text = json.dumps(identity, sort_keys=True).replace(json.dumps(job["local"])[1:-1], "")
    return hashlib.sha256(text.encode()).hexdigest()
