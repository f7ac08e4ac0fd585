"""One trial's instructions to its supervisor, and the supervisor's answer. Standard library only."""

import errno
from typing import TypedDict

JOB, STARTED, ENDED, METRICS = "job.json", "started", "ended.json", "metrics"
MACHINE, RESERVE = "machine.json", "reserve"
FULL = (errno.ENOSPC, errno.EDQUOT)


class Job(TypedDict):
    """Kept as `job.json` in the trial's folder of the journal."""

    seed: int
    arm: str | None
    variant: str | None
    argv: list[str]
    cwd: str
    env: dict[str, str]  # on top of the inherited environment
    params: dict[str, object]
    local: str  # the trial's folder in `.ara/`: `out/`, the log and the params
    timeout: float | None
    metrics: str  # a glob, or `stdout`
    metrics_name: str  # the same, as the claim spells it
    lock: str | None  # held during the trial, where trials share the metrics path
    sources: dict[str, list[str]]  # name: path, signature
    inputs: dict[str, list[str]]  # name: hash, then each path and its signature in turn
    creatable: dict[str, str]  # name: path, of named files that did not exist


class Ended(TypedDict, total=False):
    """Kept as `ended.json`. Once it is there, the trial is safe."""

    ending: str
    detail: str
    exit_status: int
    seconds: float
    peak_memory_mb: float
    suffix: str  # of the metrics file, whose copy is `metrics`
    touched: list[str]  # inputs whose signatures changed; their contents may not have
    created: list[str]
