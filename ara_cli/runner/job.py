"""One trial's instructions to its supervisor, and the supervisor's answer. Standard library only."""

import errno
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from ara_cli.filesystem import disk
from ara_cli.watch.observation import Mode

if TYPE_CHECKING:
    from ara_cli.reads.scope import Scope

# The files of a journal, and of a trial's folder in it.
CLAIM = "claim.json"
JOBS = "jobs.json"
DRAFT = "draft"
STARTED = "started"
RESERVE = "reserve"
ENDED = "ended.json"

READY = b"\0"  # what a supervisor prints once its job is saved
FULL = (errno.ENOSPC, errno.EDQUOT)


class Reuse(TypedDict):
    """A trial that the ledger already holds, should the earlier stages give these outputs again."""

    after: dict[str, str]  # stage name to the hash of its output
    output: str  # empty unless the job is a stage


class Job(TypedDict):
    """One trial to run. A job is known by its number, which is its place in the journal's list."""

    given: str
    seed: int
    arm: str | None
    variant: str | None
    stage: str | None
    argv: list[str]
    cwd: str
    env: dict[str, str]  # on top of the inherited environment
    params: dict[str, object]
    local: str  # the trial's folder in `.ara/`: `out/`, `stages/`, the log and the params
    timeout: float | None
    scope: "Scope"
    watch: Mode
    timed: bool  # the claim measures time, so watching must not slow a trial that counts
    has_other_seeds: bool
    repeats: bool  # its seed only numbers it, so the others read what it reads
    metrics: str | None  # a glob or `stdout`; None for a stage
    metrics_name: str  # the same, as the claim spells it
    metrics_optional: bool
    items: str | None  # a glob
    items_name: str  # the same, as the claim spells it
    item_key: str | None
    lock: str | None  # held during the trial, where trials share the metrics path
    needs: dict[str, int | str]  # stage name to the number of the job that makes its output, or to that output's hash
    reuse: list[Reuse]


class Ended(TypedDict, total=False):
    """What became of a job. Once it is in the journal, the trial is safe."""

    # Why the job gave no trial: the ledger holds it, a stage that it needs failed, or that stage's output was changed.
    skipped: Literal["reused", "blocked", "damaged"]
    adopted: bool  # a concurrent run made this stage, and the rest is that run's account of it
    after: dict[str, str]
    output: str  # only of a stage that later jobs may use

    ending: str
    detail: str
    exception: str
    exit_status: int
    seconds: float
    peak_memory_mb: float
    slowed: bool
    reads: dict[str, Any]
    findings: list[str]
    hardware: str
    machine: dict[str, str]  # system, cpu, gpu and python


def write_jobs(journal: Path, jobs: Sequence[Job]) -> None:
    """Save a journal's jobs. A scope can be large and is shared by the seeds of an arm, so each is stored once."""
    scopes = {str(id(job["scope"])): job["scope"] for job in jobs}
    packed = [{**job, "scope": str(id(job["scope"]))} for job in jobs]
    disk.write_whole(journal / JOBS, json.dumps({"scopes": scopes, "jobs": packed}).encode(), durable=True)


def read_jobs(journal: Path) -> list[Job]:
    """The jobs that `write_jobs` saved."""
    packed = json.loads((journal / JOBS).read_bytes())
    return [job | {"scope": packed["scopes"][job["scope"]]} for job in packed["jobs"]]


def read_ended(folder: str | os.PathLike[str]) -> Ended | None:
    """What became of the job that has this folder in a journal, or None if its supervisor has not said."""
    try:
        with open(f"{folder}/{ENDED}", "rb") as file:
            ended: Ended = json.loads(file.read())
    except FileNotFoundError:
        return None
    return ended


def needed_jobs(job: Job) -> set[int]:
    """The numbers of the jobs that have to end before this one starts."""
    return {need for need in job["needs"].values() if isinstance(need, int)}
