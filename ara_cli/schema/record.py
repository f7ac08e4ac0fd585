"""Records, as `ara` stores them in `evidence/<ID>/<record id>/evidence.yaml`."""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from ara_cli.schema.claim import Claim, Model

FORMAT = 1
MAIN = "main"

Outcome = Literal["pass", "fail", "undecided"]
Status = Literal["supported", "refuted", "inconclusive", "invalid"]
Ending = Literal["finished", "crashed", "timed out", "interrupted", "no metrics", "changed"]
NoteType = Literal["decision", "dead_end", "insight", "question"]
RecordId = Annotated[str, Field(pattern=r"^\d{8}T\d{9}-[0-9a-f]{8}$"), AfterValidator(lambda id: time_of(id) and id)]
Commit = Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")]


def fingerprint(data: Any) -> str:
    """SHA-256 of plain data, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(data, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def new_id(after: str = "") -> str:
    """UTC time to the millisecond and 32 random bits. It sorts after `after` even if this clock is behind."""
    now = datetime.now(UTC)
    if after:
        now = max(now, time_of(after) + timedelta(milliseconds=1))
    return f"{now:%Y%m%dT%H%M%S}{now.microsecond // 1000:03}-{os.urandom(4).hex()}"


def time_of(record_id: str) -> datetime:
    """When the record was begun."""
    return datetime.fromisoformat(f"{record_id[:15]}.{record_id[15:18]}Z")


def trial_name(seed: int, arm: str | None = None, variant: str | None = None) -> str:
    """A replication's variant is named after its seeds, which need no saying twice."""
    named = variant if variant and not re.fullmatch(r"\d+(,\d+)+(,…)?", variant) else None
    return ", ".join(filter(None, [named, arm, f"seed {seed}"]))


def distinct_name(name: str, key: str, taken: Iterable[str]) -> str:
    """A setting's name, with the start of its key if another setting has that name."""
    return f"{name} ({key[:6]})" if name in taken else name


class Input(Model):
    """A file or folder that the experiment reads. Of one given from outside the project, only the name is kept."""

    path: str
    sha256: str
    outside: bool = False


class Experiment(Model):
    """What decides the metrics."""

    hash: str
    command: list[str] = []
    probe: str | None = None
    params: dict[str, Any] = {}
    arms: dict[str, dict[str, Any]] = {}
    env: dict[str, str] = {}
    metrics: str | None = None
    inputs: dict[str, Input] = {}
    sources: dict[str, str] = Field(default={}, description="Path to SHA-256; `@` marks a probe's installed package.")
    data: dict[str, str] = Field(default={}, description="The same, for named files that are neither code nor config.")
    roots: list[str] = Field(default=[], description="Folders of the repository that the environment put on the path.")
    package_root: str | None = Field(default=None, description="Where the `@` sources lie, if in the repository.")


class Setting(Model):
    """A profile, and the inputs given in place of the claim's own. `key` identifies it; `name` is for people."""

    name: str
    key: str
    profile: str | None = None
    inputs: list[str] = []


class LocalFile(Model):
    """Something that a trial left in `.ara/`."""

    name: str
    bytes: int
    sha256: str


class Trial(Model):
    """One process, one seed."""

    seed: int
    arm: str | None = None
    variant: str | None = None
    ending: Ending
    detail: str = Field(default="", description="In ara's own words, or the exception's type; never the log.")
    exit_status: int | None = None
    seconds: float | None = None
    peak_memory_mb: float | None = None
    recorded: bool = Field(default=False, description="Not launched by ara.")
    metrics: dict[str, Any] = {}
    omitted: list[str] = Field(default=[], description="Bulky metrics that no gate read, left in `.ara/`.")
    labels: list[str] = []
    notes: list[str] = []
    environment: dict[str, str | int] = {}
    curves: dict[str, list[float]] = Field(default={}, description="`stage: name` to step, value, step, value…")
    files: list[LocalFile] = []

    @property
    def name(self) -> str:
        return trial_name(self.seed, self.arm, self.variant)


class SeedResult(Model):
    """One gate on one seed. For a single comparison, `value` is the measured side and `bound` the other."""

    seed: int
    holds: bool | None = Field(description="Null where repeats of the seed disagree.")
    value: float | str | bool | None = None
    bound: float | str | bool | None = None
    margin: float | None = Field(default=None, description="For one inequality: positive on the right side.")
    samples: int = 1


class GateResult(Model):
    """One gate over the seeds."""

    name: str
    check: str
    over: Literal["each", "mean"] = "each"
    validity: bool = False
    outcome: Outcome
    interval: list[float] | None = Field(default=None, description="The 95% t-interval of the margin.")
    seeds: list[SeedResult] = []


class Verdict(Model):
    """The gates judged on a set of trials."""

    status: Status
    unit: Literal["seed", "repeat"] = Field(default="seed", description="Repeats are numbered like seeds.")
    qualifiers: list[str] = []
    gates: list[GateResult] = []
    faults: list[str] = Field(default=[], description="Why seeds have no valid trial.")


class Machine(Model):
    """Where the trials ran."""

    system: str = ""
    cpu: str = ""
    gpu: str = ""
    threads: int | None = None
    python: str = ""
    packages: dict[str, str] = {}


class BaseRecord(Model):
    """What every record holds."""

    format: Literal[1]
    id: RecordId
    kind: str
    ara: str = Field(description="The version that wrote it.")
    claim: Claim = Field(description="The claim as it was.")
    commit: Commit | None = Field(default=None, description="HEAD when it was begun.")
    earlier: list[str] = Field(default=[], description="The claim's records before it, so that a deletion shows.")
    reason: str = ""
    files: dict[str, str] = Field(default={}, description="SHA-256 of the other files in its folder.")
    seal: str = Field(default="", description="SHA-256 of everything else in this file, as sorted compact JSON.")

    @property
    def time(self) -> datetime:
        return time_of(self.id)

    def plain(self) -> dict[str, Any]:
        data = super().plain() | {"claim": self.claim.plain()}
        return {key: data[key] for key in sorted(data, key=lambda key: _LATE.get(key, 0))}


# The file reads from the verdict down to the bookkeeping.
_LATE = {key: rank for rank, key in enumerate(("claim", "experiment", "trials", "earlier", "files", "seal"), 1)}


class LaunchRecord(BaseRecord):
    """A record of trials. `trials` are those that it launched; its verdicts also count those of earlier records."""

    setting: Setting
    experiment: Experiment
    goalposts: str
    seeds: list[int]
    registered: Commit | None = Field(default=None, description="The commit of the claim file: the pre-registration.")
    uncommitted: list[str] = Field(default=[], description="Sources that differed from `commit`.")
    machine: Machine | None = None
    outputs: list[str] = Field(default=[], description="Files that the experiment names, and that it created.")
    trials: list[Trial] = []
    verdict: Verdict = Field(description="Of the run; for an audit, of its baseline.")


class RunRecord(LaunchRecord):
    """`ara run` or `ara record`."""

    kind: Literal["run"]
    exploratory: bool = Field(default=False, description="Recorded and shown, and never counted.")
    overrides: dict[str, Any] = Field(default={}, description="What `--set` changed.")


class Variant(Model):
    """One ablation, or one set of other seeds."""

    name: str
    params: dict[str, Any] = {}
    experiment: str
    seeds: list[int]
    verdict: Verdict


class AuditRecord(LaunchRecord):
    """`ara audit`. The axis `seeds` is a replication."""

    kind: Literal["audit"]
    axis: str
    variants: list[Variant]
    finding: str = Field(default="", description="The derived scope note.")


class NoteRecord(BaseRecord):
    """`ara note`."""

    kind: Literal["note"]
    type: NoteType
    text: str


class RetractionRecord(BaseRecord):
    """`ara retract`."""

    kind: Literal["retraction"]
    retracts: RecordId


class KeepRecord(BaseRecord):
    """`ara keep`: the trials of the experiment `carries` count for `experiment`."""

    kind: Literal["keep"]
    setting: Setting
    carries: str
    experiment: Experiment
    changes: list[str] = []


Record = RunRecord | AuditRecord | NoteRecord | RetractionRecord | KeepRecord
KINDS: dict[str, type[Record]] = {
    "run": RunRecord,
    "audit": AuditRecord,
    "note": NoteRecord,
    "retraction": RetractionRecord,
    "keep": KeepRecord,
}
