"""One trial from start to end, inside its supervisor: watched, with its reads and metrics. Standard library only."""

import contextlib
import json
import os
import shutil
from pathlib import Path

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import load_cache, save_cache
from ara_cli.metrics import capture
from ara_cli.reads.old_checkpoints import SeedOfStep
from ara_cli.reads.recorder import Recorded, Recorder
from ara_cli.runner import logs, machine, process
from ara_cli.runner.job import FULL, RESERVE, STARTED, Ended, Job
from ara_cli.runner.killing import MARK
from ara_cli.watch.observation import EXECUTED, TOOL_ONLY, Observation, unwatched

_SIDE_FILES = ("findings.json", "environment.json", "refusal.txt")
_SIDE_BYTES = 100_000
_RESERVE_BYTES = 64_000  # held during the trial, so that its result can be saved even if it fills the disk
_SLOWED = 0.01  # the share of its time that watching may take from a trial whose times count
_PRIVILEGED = "it started a setuid program or a tracer, which cannot be watched: set run.watch to python or none"


class TrialRunner:
    """Runs the trials of one supervisor."""

    def __init__(self, journal: Path, stop: process.Watch) -> None:
        self._journal, self._stop = journal, stop
        self._inherited = dict(os.environ)
        self._node = machine.Node()
        self._reserve = os.urandom(_RESERVE_BYTES)  # random, since some file systems compress

    def run(self, job: Job, folder: Path) -> tuple[Ended, Observation]:
        """Run a job and leave its metrics in `folder`. Saving the answer is left to the caller."""
        folder.mkdir(exist_ok=True)
        if not job["timed"]:
            return self._attempt(job, folder, None)
        # What one watched trial read stands for its repeats. Another seed may read other files, so it gets its own.
        scouted = self._journal / "scouted" / f"{job['given']}-{0 if job['repeats'] else job['seed']}"
        earlier = load_cache(scouted)
        if earlier:
            return self._attempt(job, folder, Observation(**earlier))
        ended, observation = self._attempt(job, folder, None)
        if ended["ending"] != "finished" or "slowed" not in ended:
            return ended, observation
        save_cache(scouted, observation._asdict())
        _clear(job, folder)
        self._stop.wait(0)
        if self._stop.stopped:
            return {"ending": "interrupted"}, observation
        return self._attempt(job, folder, observation)

    def _attempt(self, job: Job, folder: Path, scouted: Observation | None) -> tuple[Ended, Observation]:
        """Run the command once: watched, or unwatched if `scouted` says what it reads."""
        local = Path(job["local"])
        os.makedirs(f"{local}/out", exist_ok=True)
        _write(f"{local}/params.json", json.dumps(job["params"]).encode())
        _write(f"{folder}/{RESERVE}", self._reserve)
        env = self._inherited | job["env"] | {MARK: str(folder)}
        before = capture.snapshot(job["metrics"]), capture.snapshot(job["items"])
        slot = SeedOfStep(job["given"], job["seed"]) if job["has_other_seeds"] else None
        recorder = Recorder(job["scope"], f"{local}/out", env.get("ARA_CACHE"), slot)
        if scouted:
            recorder.expect(scouted)

        outcome = self._start(job, folder, env, None if scouted else recorder)
        disk_was_full = _may_be_cut_short(job, outcome) and _is_full(local)
        (folder / RESERVE).unlink(missing_ok=True)
        if isinstance(outcome, OSError):
            ended: Ended = {"ending": "crashed", "detail": f"it could not be started: {outcome.strerror}"}
            observation = unwatched()
        else:
            ended = _ending(job, outcome, disk_was_full)
            observation = scouted or outcome.observation
        _copy_side_files(local, folder)
        if ended["ending"] == "finished":
            ended |= _capture(job, folder, *before)
        ended |= _verdict_on_reads(recorder.finish(observation, finished=ended["ending"] == "finished"), ended)
        if observation.privileged and ended["ending"] in ("crashed", "timed out", "no metrics"):
            ended["detail"] += f"; {_PRIVILEGED}"
        ended["machine"] = self._node.describe(_programs(job, env, observation), job["cwd"], env)
        ended["hardware"] = machine.hardware_name(ended["machine"])
        return ended, observation

    def _start(self, job: Job, folder: Path, env: dict[str, str], recorder: Recorder | None) -> process.Exit | OSError:
        """Run the process to its end, unwatched if there is no recorder. Returns the error if it cannot start."""

        def started(pid: int) -> None:
            _write(f"{folder}/{STARTED}", b"%d" % pid)

        with contextlib.ExitStack() as files:
            log = stdout = files.enter_context(open(f"{job['local']}/{logs.LOG}", "wb", buffering=0))
            if job["metrics"] == capture.STDOUT:
                stdout = files.enter_context(open(f"{job['local']}/{logs.STDOUT}", "wb", buffering=0))
            try:
                return process.run(
                    job["argv"],
                    job["cwd"],
                    env,
                    (stdout, log),
                    job["timeout"],
                    self._stop,
                    started,
                    watch=job["watch"] if recorder else "none",
                    on_first_use=recorder.first_use if recorder else None,
                )
            except OSError as error:
                log.write(f"{error}\n".encode(errors="replace"))
                return error


def _write(path: str, data: bytes) -> None:
    """For a file that may be lost or cut short. It takes a fraction of the time of `disk.write_whole`."""
    with open(path, "wb") as file:
        file.write(data)


def _ending(job: Job, outcome: process.Exit, disk_was_full: bool) -> Ended:
    """How the process ended, before its metrics and reads are looked at."""
    ended: Ended = {
        "ending": outcome.stopped or ("crashed" if outcome.status else "finished"),
        "exit_status": outcome.status,
        "seconds": round(outcome.seconds, 3),
        "peak_memory_mb": round(outcome.peak_memory_mb, 1),
    }
    if outcome.observation.held_seconds > _SLOWED * outcome.seconds:
        ended["slowed"] = True
    if ended["ending"] == "timed out":
        ended["detail"] = f"after {job['timeout']:g} s"
    elif ended["ending"] == "crashed":
        ended["exception"] = logs.exception_type(logs.log_tail(Path(job["local"])))
        ended["detail"] = logs.why_crashed(outcome.status, ended["exception"])
        if disk_was_full:
            ended["detail"] += "; the disk was full"
    elif ended["ending"] == "finished" and disk_was_full:
        ended |= {"ending": "crashed" if job["stage"] else "no metrics", "detail": "the disk was full"}
    return ended


def _may_be_cut_short(job: Job, outcome: process.Exit | OSError) -> bool:
    """Whether a full disk would matter. Earlier lines would stand in for lost ones; half a document cannot be read."""
    if isinstance(outcome, OSError):
        return False
    is_one_document = (job["metrics"] or "").lower().endswith((".json", ".yaml", ".yml")) and not job["items"]
    return outcome.status != 0 or not is_one_document


def _is_full(folder: Path) -> bool:
    """Asked by writing, since a quota shows in no count of free blocks."""
    probe = folder / ".space"
    try:
        disk.write_whole(probe, os.urandom(4096))
        probe.unlink()
    except OSError as error:
        return error.errno in FULL
    return False


def _copy_side_files(local: Path, folder: Path) -> None:
    for name in _SIDE_FILES:
        path = f"{local}/out/{name}"
        if disk.kind(path) == "file" and os.path.getsize(path) < _SIDE_BYTES:
            disk.write_whole(folder / name, Path(path).read_bytes())


def _capture(job: Job, folder: Path, metrics_before: capture.Snapshot, items_before: capture.Snapshot) -> Ended:
    """Copy the metrics and items into the journal. Returns the ending if they are not there, and else nothing."""
    optional = (capture.NothingWritten,) if job["metrics_optional"] else ()
    try:
        if job["metrics"] is not None:
            with contextlib.suppress(*optional):
                capture.capture(job["metrics"], job["metrics_name"], metrics_before, Path(job["local"]), folder)
        if job["items"] is not None:
            capture.capture_items(job["items"], job["items_name"], items_before, folder)
    except capture.NoMetrics as error:
        return {"ending": "no metrics", "detail": str(error)}
    return {}


def _verdict_on_reads(recorded: Recorded, ended: Ended) -> Ended:
    """The reads, and the ending that they give a trial which they make invalid."""
    found: Ended = {"reads": recorded.reads, "findings": recorded.findings}
    if recorded.changed:
        return found | {"ending": "changed", "detail": f"{', '.join(recorded.changed[:5])} changed during the run"}
    if recorded.took_outdated:
        return found | {"ending": "changed", "detail": recorded.took_outdated}
    if recorded.problem and ended["ending"] == "finished":
        return found | {"ending": "no metrics", "detail": recorded.problem}
    return found


def _programs(job: Job, env: dict[str, str], observation: Observation) -> list[str]:
    """The programs that the trial ran. Only the kernel sees them all; otherwise it is the command's first word."""
    if observation.watcher == "kernel":
        return [path for path, flags in observation.uses.items() if flags & EXECUTED and not flags & TOOL_ONLY]
    program = machine.find_program(job["argv"][0], Path(job["cwd"]), env)
    return [program] if program else []


def _clear(job: Job, folder: Path) -> None:
    """Remove what a trial left that only supplied the reads, so that the one that counts starts afresh."""
    shutil.rmtree(f"{job['local']}/out", ignore_errors=True)
    for name in (*_SIDE_FILES, capture.METRICS, capture.ITEMS):
        (folder / name).unlink(missing_ok=True)
