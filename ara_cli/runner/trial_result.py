"""A trial as its record holds it, from what its supervisor captured and what it left in `.ara/`."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ara_cli.errors import AraError
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import load_cache
from ara_cli.judge.gate_reads import item_columns
from ara_cli.metrics import capture
from ara_cli.metrics.curves import points as points  # TEMPORARY
from ara_cli.metrics.curves import progress_curves
from ara_cli.metrics.files import kept_curves, read_all, trial_fields
from ara_cli.metrics.items import read_items
from ara_cli.metrics.names import without_hosts
from ara_cli.metrics.reading import Reading
from ara_cli.schema import limits
from ara_cli.schema.claim import Claim
from ara_cli.schema.trial import LocalFile, Trial

_FULL_METRICS = "metrics.full.json"
_PROTOCOL_FILES = ("metrics.json", "progress.jsonl", "findings.json", "environment.json", "refusal.txt")
_PATTERNS = ("metrics", "items")  # a job has globs under the names that a trial has their contents under
_MOST_FILES, _MOST_SAMPLES, _MOST_FACTS = 20, 5, 10
_BYTES_PER_FILE = 150


def allowance(trials: int) -> int:
    """The bytes of JSON that each part of one trial may take. YAML's indentation takes the rest of the limit."""
    return limits.RECORD_BYTES // 8 // max(trials, 1)


def trial(job: Mapping[str, Any], ended: Mapping[str, Any], folder: Path, claim: Claim, size: int) -> Trial:
    """The trial of a job that has ended. `folder` is its folder in the journal, and `size` its `allowance`.

    Every key of `job` and `ended` that is a field of `Trial` is copied. A finished trial whose metrics or items cannot
    be read ends in `no metrics` instead.
    """
    local = Path(job["local"])
    known = Trial.model_fields
    fields = {key: value for key, value in {**job, **ended}.items() if key in known and key not in _PATTERNS}
    reading = Reading()
    if ended["ending"] == "finished":
        try:
            reading = _metrics(job, folder, claim, ended.get("suffix"))
            if job.get("items"):
                name = job.get("items_name") or "run.items"
                columns = item_columns(claim, job["arm"])
                fields["items"] = read_items(folder / capture.ITEMS, name, job.get("item_key"), columns)
        except AraError as error:
            reading = Reading()
            fields |= {"ending": "no metrics", "detail": str(error).splitlines()[0].removesuffix(".")[:300]}
    progress = progress_curves(local / "out" / "progress.jsonl")
    fields |= trial_fields(reading, claim, job["arm"], size)
    if progress:  # the curves that the trial chose come before those of its log
        fields["curves"] = kept_curves(progress | reading.curves, size)
    if fields["omitted"] and local.exists():
        disk.write_whole(local / _FULL_METRICS, json.dumps(reading.metrics).encode())
    findings = load_cache(folder / "findings.json")
    fields["labels"] = _texts(findings.get("labels"), 60, size)
    fields["notes"] = _texts(findings.get("notes"), 1000, size)
    fields["samples"] = _texts(findings.get("samples"), min(500, size), size)[:_MOST_SAMPLES]
    fields["environment"] = _facts(load_cache(folder / "environment.json"))
    fields["files"] = _local_files(local, size)
    return Trial(**fields)


def _metrics(job: Mapping[str, Any], folder: Path, claim: Claim, suffix: str | None) -> Reading:
    if suffix is not None:  # TEMPORARY: the supervisor that does not use `capture` yet
        return read_all(
            [capture.MetricsFile(f"m{suffix}", (folder / "metrics").read_bytes())],
            job["metrics_name"],
            claim,
            job["arm"],
        )
    try:
        files = capture.captured(folder)
    except FileNotFoundError:
        if job["metrics"] is None or job.get("metrics_optional"):
            return Reading()
        raise
    return read_all(files, job["metrics_name"], claim, job["arm"])


def _local_files(local: Path, size: int) -> list[LocalFile]:
    """The log, and the first of the other files that the trial left. Empty ones are passed over."""
    outputs = [f"out/{name}" for name in disk.members(str(local / "out")) if name and name not in _PROTOCOL_FILES]
    logs = [name for name in ("log.txt", "stdout.txt", _FULL_METRICS) if disk.kind(f"{local}/{name}")]
    published = logs + without_hosts(outputs) if outputs else logs
    found = []
    for name, published_name in list(zip(logs + outputs, published, strict=True))[: _file_count(size)]:
        try:
            with open(f"{local}/{name}", "rb") as file:
                if file.peek(1):
                    digest = hashlib.file_digest(file, "sha256").hexdigest()
                    found.append(LocalFile(name=_text(published_name, 200), bytes=file.tell(), sha256=digest))
        except OSError:
            continue
    return found


def _file_count(size: int) -> int:
    return min(_MOST_FILES, size // _BYTES_PER_FILE)


def _facts(environment: dict[str, Any]) -> dict[str, str | int]:
    first = list(environment.items())[:_MOST_FACTS]
    return {_text(key, 40): value if isinstance(value, int) else _text(str(value), 80) for key, value in first}


def _texts(value: Any, length: int, size: int) -> list[str]:
    """The texts in a finding, which is one text or a list: each cut to `length`, and as many as fit in `size`."""
    members = value if isinstance(value, list) else [value]
    found = [_text(member, length) for member in members if isinstance(member, str)]
    while len(found) > 1 and sum(map(len, found)) > size:
        found.pop()
    return found


def _text(text: str, length: int) -> str:
    return text[:length].encode(errors="replace").decode()


def keep_metrics(trial: Trial, reading: Reading, claim: Claim, size: int) -> None:
    """TEMPORARY: until `ara record` uses `read_files`."""
    for key, value in trial_fields(reading, claim, trial.arm, size).items():
        setattr(trial, key, value)
