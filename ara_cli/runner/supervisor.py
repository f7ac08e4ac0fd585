"""The process that watches one trial and puts its result in the journal, whether or not `ara` is still there.

It starts for every trial, so it imports the standard library and little else.
"""

import contextlib
import fcntl
import glob
import json
import os
import re
import signal
from collections.abc import Iterator
from pathlib import Path

from ara_cli.filesystem import disk
from ara_cli.runner import process
from ara_cli.runner.job import ENDED, FULL, JOB, METRICS, RESERVE, STARTED, Ended, Job
from ara_cli.schema.limits import METRICS_BYTES

_SIDE_FILES = ("findings.json", "environment.json", "refusal.txt")
_SIDE_BYTES = 100_000
_RESERVE_BYTES = 64_000  # held during the trial, so that its result can be saved even if it fills the disk
_TOO_LARGE = f"is over the limit of {METRICS_BYTES // 10**6} MB; write bulky data to another file"


class NoMetrics(Exception):
    """The trial exited with status 0, and left nothing that counts."""


def supervise(folder: str, lifeline: int | None = None) -> None:
    """Run the job in a journal's folder. When `lifeline` closes, the trial is ended."""
    home = Path(folder)
    job: Job = json.loads((home / JOB).read_bytes())
    watch = process.Watch(lifeline)
    with _turn(job["lock"], watch):
        if not watch.stopped:
            ended = _changed(job) or _run(job, home, watch)
            disk.write_whole(home / ENDED, json.dumps(ended).encode(), durable=True)


def log_tail(local: Path, size: int = 16_384) -> str:
    """The end of what a trial printed."""
    tail = b""
    for name in ("stdout.txt", "log.txt"):
        with contextlib.suppress(OSError), (local / name).open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            tail += file.read(size)
    return tail.decode(errors="replace")


@contextlib.contextmanager
def _turn(lock: str | None, watch: process.Watch) -> Iterator[None]:
    """Wait until no other trial, of this run or another, writes the same metrics path."""
    with open(lock or os.devnull, "ab") as file:
        watch.wait(0)
        while lock and not watch.stopped:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                watch.wait(0.05)
        yield


def _changed(job: Job) -> Ended | None:
    """Even an edit that was undone counts: nobody knows which version the trial read."""
    names = [name for name, (path, signature) in job["sources"].items() if disk.signature(path) != signature]
    return {"ending": "changed", "detail": f"{', '.join(names[:5])} changed during the run"} if names else None


def _run(job: Job, home: Path, watch: process.Watch) -> Ended:
    local = Path(job["local"])
    (local / "out").mkdir(parents=True, exist_ok=True)
    (local / "params.json").write_text(json.dumps(job["params"]))
    (home / RESERVE).write_bytes(os.urandom(_RESERVE_BYTES))
    from_stdout = job["metrics"] == "stdout"
    before = {} if from_stdout else {path: (disk.signature(path), _table(path)) for path in _matches(job["metrics"])}

    def started(pid: int) -> None:
        disk.write_whole(home / STARTED, str(pid).encode())

    with (
        (local / "log.txt").open("wb") as log,
        (local / ("stdout.txt" if from_stdout else "log.txt")).open("ab") as out,
    ):
        try:
            output = (out if from_stdout else log, log)
            env = os.environ | job["env"] | {process.MARK: str(home)}
            found = process.run(job["argv"], job["cwd"], env, output, job["timeout"], watch, started)
        except OSError as error:
            log.write(f"{error}\n".encode())
            return {"ending": "crashed", "detail": f"it could not be started: {error.strerror}"}

    full = _is_full(local)
    (home / RESERVE).unlink(missing_ok=True)
    ended: Ended = {
        "ending": found.stopped or ("crashed" if found.status else "finished"),
        "exit_status": found.status,
        "seconds": round(found.seconds, 3),
        "peak_memory_mb": round(found.peak_memory_mb, 1),
        "created": [name for name, path in job["creatable"].items() if disk.kind(path) == "file"],
        "touched": [
            name
            for name, (_, *pairs) in job["inputs"].items()
            if any(disk.tree_signature(path) != old for path, old in zip(pairs[::2], pairs[1::2], strict=True))
        ],
    }
    for name in _SIDE_FILES:
        if disk.kind(str(side := local / "out" / name)) == "file" and side.stat().st_size < _SIDE_BYTES:
            disk.write_whole(home / name, side.read_bytes())
    if found.stopped == "timed out":
        ended["detail"] = f"after {job['timeout']:g} s"
    elif ended["ending"] == "crashed":
        ended["detail"] = _why_crashed(found.status, log_tail(local)) + "; the disk was full" * full
    elif ended["ending"] == "finished" and full and (from_stdout or _is_table(job["metrics"])):
        # The last lines may never have been written, and earlier ones would stand in for them.
        ended |= {"ending": "no metrics", "detail": "the disk was full"}
    elif ended["ending"] == "finished":
        try:
            ended["suffix"], data = (
                (".json", _last_object(local / "stdout.txt")) if from_stdout else _fresh(job, before)
            )
            disk.write_whole(home / METRICS, data, durable=True)
        except NoMetrics as error:
            ended |= {"ending": "no metrics", "detail": str(error)}
    return ended | (_changed(job) or {})


def _why_crashed(status: int, log: str) -> str:
    """The exception's type or the signal, and never the message: that can quote data and secrets."""
    if status < 0:
        hint = ", perhaps for memory" if -status == signal.SIGKILL else ""
        return f"killed by signal {-status}{hint}"
    _, traceback, rest = log.rpartition("Traceback (most recent call last):\n")
    raised = traceback and re.match(r"(?:[ \t].*\n|\n)*([A-Za-z_][\w.]{0,80})(?::|\n)", rest)
    return f"{raised[1]}, exit status {status}" if raised else f"exit status {status}"


def _matches(pattern: str) -> list[str]:
    return [path for path in glob.glob(pattern, recursive=True) if disk.kind(path) == "file"]


def _is_full(folder: Path) -> bool:
    """Asked by writing, since a quota shows in no count of free blocks."""
    probe = folder / ".space"
    try:
        disk.write_whole(probe, os.urandom(4096))
        probe.unlink()
    except OSError as error:
        return error.errno in FULL
    return False


def _is_table(path: str) -> bool:
    return path.lower().endswith((".csv", ".tsv", ".jsonl", ".ndjson"))


def _table(path: str) -> bytes:
    """What a file of rows holds before the trial, since a script may append to it."""
    return Path(path).read_bytes() if _is_table(path) and os.path.getsize(path) <= METRICS_BYTES else b""


def _fresh(job: Job, before: dict[str, tuple[str, bytes]]) -> tuple[str, bytes]:
    """The suffix and content of the one metrics file that this trial wrote."""
    name = job["metrics_name"]
    fresh = [path for path in _matches(job["metrics"]) if disk.signature(path) != before.get(path, ("",))[0]]
    if len(fresh) > 1:
        raise NoMetrics(f"{name} matches {len(fresh)} new files, and must match one")
    if not fresh:
        raise NoMetrics(f"it did not write {name}{'; the file there is from an earlier run' if before else ''}")
    if os.path.getsize(fresh[0]) > METRICS_BYTES:
        raise NoMetrics(f"{name} {_TOO_LARGE}")
    data, suffix = Path(fresh[0]).read_bytes(), Path(fresh[0]).suffix.lower()
    old = before.get(fresh[0], ("", b""))[1]
    if old.endswith(b"\n") and len(data) > len(old) and data.startswith(old):
        header = old.partition(b"\n")[0] + b"\n" if suffix in (".csv", ".tsv") else b""
        data = header + data[len(old) :]
    return suffix, data


def _last_object(path: Path) -> bytes:
    """The last line that is a JSON object, read from the end in blocks."""
    with path.open("rb") as file:
        end, carried = file.seek(0, os.SEEK_END), b""
        while end:
            start = file.seek(max(0, end - (1 << 20)))
            block, end = file.read(end - start).replace(b"\r", b"\n") + carried, start
            carried, _, block = block.partition(b"\n") if end else (b"", b"", block)
            if len(carried) > METRICS_BYTES:
                if carried.rstrip().endswith(b"}"):  # an earlier line must not stand in for this one
                    raise NoMetrics(f"its line of JSON {_TOO_LARGE}")
                carried = b"?"
            for line in reversed(re.findall(rb"(?m)^[ \t]*(\{.*\})[ \t]*$", block) if b"{" in block else []):
                try:
                    json.loads(line)
                except ValueError:
                    continue
                except RecursionError:
                    pass  # the reader refuses it by name
                return bytes(line)
    raise NoMetrics("it printed no line that is a JSON object; print one with json.dumps")
