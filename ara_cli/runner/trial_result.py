"""What a record keeps of a trial's metrics, progress and files, within the record's size."""

import hashlib
import json
import math
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ara_cli.errors import AraError
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import load_cache
from ara_cli.judge.metrics import OMITTED, flatten, is_number
from ara_cli.metrics.files import read_metrics
from ara_cli.runner.job import METRICS, Ended, Job
from ara_cli.schema import limits
from ara_cli.schema.claim import Claim
from ara_cli.schema.expression import spell
from ara_cli.schema.trial import LocalFile, Trial

_PROTOCOL = ("metrics.json", "progress.jsonl", "findings.json", "environment.json", "refusal.txt")
_CURVES, _POINTS, _FILES = 12, 40, 20


def allowance(trials: int) -> int:
    """The bytes of JSON that each part of one trial may take. YAML's indentation takes the rest of the limit."""
    return limits.RECORD_BYTES // 8 // max(trials, 1)


def trial(job: Job, ended: Ended, folder: Path, claim: Claim, size: int) -> Trial:
    """A trial as its record holds it, from what its supervisor left in `folder` and what it left in `.ara/`."""
    local = Path(job["local"])
    facts: dict[str, Any] = {key: value for key, value in ended.items() if key in Trial.model_fields}
    found = Trial(seed=job["seed"], arm=job["arm"], variant=job["variant"], **facts)
    if found.ending == "finished":
        try:
            metrics = read_metrics((folder / METRICS).read_bytes(), ended["suffix"], job["metrics_name"])
        except AraError as error:
            found.ending, found.detail = "no metrics", str(error).splitlines()[0].removesuffix(".")[:300]
        else:
            keep_metrics(found, metrics, claim, size)
            if found.omitted and local.exists():
                disk.write_whole(local / "metrics.full.json", json.dumps(metrics).encode())
    findings, environment = load_cache(folder / "findings.json"), load_cache(folder / "environment.json")
    found.labels, found.notes = texts(findings.get("labels"), 60, size), texts(findings.get("notes"), 1000, size)
    found.environment = {
        key[:40]: value if isinstance(value, int) else "".join(texts(str(value), 80, size))
        for key, value in list(environment.items())[:10]
    }
    found.curves, found.files = curves(local / "out", size), local_files(local, size)
    return found


def keep_metrics(trial: Trial, metrics: dict[str, Any], claim: Claim, size: int) -> None:
    """Give the trial its metrics, leaving out the largest that no gate reads until the rest fit."""
    trial.metrics = metrics
    if (excess := len(json.dumps(metrics)) - size) <= 0:
        return
    read = {".".join(map(str, path)) + "." for gate in claim.checks.values() for path in gate.tree.paths("metrics")}
    read |= {f"metrics.{each}" for each in read}
    if trial.arm:
        read = {each.removeprefix(f"{trial.arm}.") for each in read if each.startswith(f"{trial.arm}.")}
    prefixes, sizes = tuple(read), {path: len(json.dumps([path[-1], value])) for path, value in flatten(metrics)}
    dropped = set()
    for path in sorted(sizes, key=lambda path: -sizes[path]):
        dotted = ".".join(map(str, path)) + "."
        if excess > 0 and not dotted.startswith(prefixes) and not any(each.startswith(dotted) for each in read):
            dropped.add(path)
            excess -= sizes[path]

    def without(part: dict[str, Any], prefix: tuple[str, ...]) -> dict[str, Any]:
        kept = {k: without(v, (*prefix, k)) if isinstance(v, dict) else v for k, v in part.items()}
        kept = {k: v for k, v in kept.items() if (*prefix, k) not in dropped and (v != {} or part[k] == {})}
        # A later gate over the whole map must not take what is left for all of it.
        return kept | {OMITTED: None} if kept and len(kept) < len(part) and (prefix or trial.arm) else kept

    trial.metrics = without(metrics, ())
    names = [spell(path)[:80] for path in islice((path for path in sizes if path in dropped), 10)]
    trial.omitted = names + [f"and {len(dropped) - len(names):,} more"] * (len(dropped) > len(names))


def points(lines: Iterator[bytes]) -> Iterator[dict[str, Any]]:
    """The lines of `progress.jsonl` that are JSON objects. It is optional, so the others are passed over."""
    for line in lines:
        try:
            point = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(point, dict):
            yield point


def curves(out: Path, size: int) -> dict[str, list[float]]:
    """Each value of `progress.jsonl` against the step, thinned evenly, in flat memory."""
    kept: dict[str, list[tuple[float, float]]] = {}
    counts: dict[str, int] = {}
    last: dict[str, tuple[float, float]] = {}
    if disk.kind(str(out / "progress.jsonl")) != "file":
        return {}
    with (out / "progress.jsonl").open("rb") as file:
        for number, point in enumerate(points(iter(partial(file.readline, 65_536), b"")), 1):
            step = point["step"] if _finite(point.get("step")) else number
            for key, value in point.items():
                name = _text(f"{point['stage']}: {key}" if point.get("stage") else key, 80)
                if key in ("step", "total") or not _finite(value) or (name not in kept and len(kept) >= _CURVES):
                    continue
                count = counts[name] = counts.get(name, -1) + 1
                last[name] = step, float(f"{value:.4g}")
                if count and count == _POINTS << ((count // _POINTS).bit_length() - 1 if count >= _POINTS else 0):
                    del kept[name][1::2]
                if count % (1 << (count // _POINTS).bit_length()) == 0:
                    kept.setdefault(name, []).append(last[name])
    found = {name: [x for pair in dict.fromkeys([*pairs, last[name]]) for x in pair] for name, pairs in kept.items()}
    while len(json.dumps(found)) > size and found:
        found.popitem()
    return found


def local_files(local: Path, size: int) -> list[LocalFile]:
    """The log, and the first of the other files that the trial left."""
    names = [name for name in ("log.txt", "stdout.txt", "metrics.full.json") if (local / name).exists()]
    names += [f"out/{name}" for name in disk.members(str(local / "out")) if name and name not in _PROTOCOL]
    found = []
    for name in names[: min(_FILES, size // 150)]:
        try:
            with (local / name).open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
                if file.tell():
                    found.append(LocalFile(name=_text(name, 200), bytes=file.tell(), sha256=digest))
        except OSError:
            continue
    return found


def texts(value: Any, length: int, size: int) -> list[str]:
    """A trial's labels or notes."""
    found = [_text(each, length) for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
    while len(found) > 1 and sum(map(len, found)) > size:
        found.pop()
    return found


def _finite(value: Any) -> bool:
    return is_number(value) and abs(value) < 1e300 and math.isfinite(value)


def _text(text: str, length: int) -> str:
    return text[:length].encode(errors="replace").decode()
