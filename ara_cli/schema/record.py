"""Records, as `ara` stores them in `evidence/<ID>/<record id>/evidence.yaml`."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from ara_cli.schema.base import Model
from ara_cli.schema.claim import Claim
from ara_cli.schema.trial import Trial
from ara_cli.schema.verdict import Verdict

FORMAT = 1
MAIN = "main"

NoteType = Literal["decision", "dead_end", "insight", "question"]
RecordId = Annotated[str, Field(pattern=r"^\d{8}T\d{9}-[0-9a-f]{8}$"), AfterValidator(lambda id: time_of(id) and id)]
Commit = Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")]


def new_id(after: str = "") -> str:
    """UTC time to the millisecond and 32 random bits. It sorts after `after` even if this clock is behind."""
    now = datetime.now(UTC)
    if after:
        now = max(now, time_of(after) + timedelta(milliseconds=1))
    return f"{now:%Y%m%dT%H%M%S}{now.microsecond // 1000:03}-{os.urandom(4).hex()}"


def time_of(record_id: str) -> datetime:
    """When the record was begun."""
    return datetime.fromisoformat(f"{record_id[:15]}.{record_id[15:18]}Z")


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
