"""A trial as its record holds it, from what its supervisor captured and what it left in `.ara/`."""

import hashlib
import json
from pathlib import Path
from typing import Any

from ara_cli.errors import AraError
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import load_cache
from ara_cli.judge.gate_reads import item_columns
from ara_cli.metrics import capture
from ara_cli.metrics.curves import progress_curves
from ara_cli.metrics.files import kept_curves, read_all, trial_fields
from ara_cli.metrics.items import read_items
from ara_cli.metrics.names import without_hosts
from ara_cli.metrics.reading import Reading
from ara_cli.runner.job import Ended, Job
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


def trial(job: Job, ended: Ended, folder: Path, claim: Claim, size: int) -> Trial:
    """The trial of a job that has ended. `folder` is its folder in the journal, and `size` its `allowance`.

    Every key of `job` and `ended` that is a field of `Trial` is copied. The watcher's `findings` join the notes. A
    finished trial whose metrics or items cannot be read ends in `no metrics` instead.
    """
    local = Path(job["local"])
    known = Trial.model_fields.keys() - _PATTERNS
    fields: dict[str, Any] = {key: value for key, value in {**job, **ended}.items() if key in known}
    reading = Reading()
    if ended["ending"] == "finished":
        try:
            reading = _metrics(job, folder, claim)
            if job["items"]:
                columns = item_columns(claim, job["arm"])
                fields["items"] = read_items(folder / capture.ITEMS, job["items_name"], job["item_key"], columns)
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
    fields["notes"] = [*ended.get("findings", []), *_texts(findings.get("notes"), 1000, size)]
    fields["samples"] = _texts(findings.get("samples"), min(500, size), size)[:_MOST_SAMPLES]
    fields["environment"] = _facts(load_cache(folder / "environment.json"))
    fields["files"] = _local_files(local, size)
    for name in ("metrics", "series", "notes", "samples"):
        fields[name] = _with_placeholders(fields[name], job)
    return Trial(**fields)


def _with_placeholders(value: Any, job: Job) -> Any:
    """Take ara's own folders out of what a trial reports. They are private, and differ from one run to the next."""
    text = json.dumps(value)
    if "/" not in text:
        return value
    local = job["local"]
    folders = {f"{local}/stages/{stage}": f"{{{stage}}}" for stage in sorted(job["needs"], reverse=True)}
    folders |= {f"{local}/out": "{out}", f"{local}/params.json": "{params_file}"}
    folders |= {job["env"].get("ARA_CACHE", local): "$ARA_CACHE", f"{job['cwd']}/": "./"}
    for folder, placeholder in folders.items():
        text = text.replace(json.dumps(folder)[1:-1], placeholder)
    return json.loads(text)


def _metrics(job: Job, folder: Path, claim: Claim) -> Reading:
    try:
        files = capture.captured(folder)
    except FileNotFoundError:
        if job["metrics"] is None or job["metrics_optional"]:
            return Reading()
        raise
    return read_all(files, job["metrics_name"], claim, job["arm"])


def _local_files(local: Path, size: int) -> list[LocalFile]:
    """The log, and the first of the other files that the trial left. Empty ones are passed over."""
    outputs = [f"out/{name}" for name in disk.members(str(local / "out")) if name and name not in _PROTOCOL_FILES]
    logs = [name for name in ("log.txt", "stdout.txt", _FULL_METRICS) if disk.kind(f"{local}/{name}")]
    names = list(zip(logs + outputs, logs + without_hosts(outputs), strict=True))
    found = []
    for name, published_name in names[: min(_MOST_FILES, size // _BYTES_PER_FILE)]:
        try:
            with open(f"{local}/{name}", "rb") as file:
                if file.peek(1):
                    digest = hashlib.file_digest(file, "sha256").hexdigest()
                    found.append(LocalFile(name=_text(published_name, 200), bytes=file.tell(), sha256=digest))
        except OSError:
            continue
    return found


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
