"""Records as the code holds them. `formats/` says how they are stored in `evidence/<ID>/<record id>/`."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from pydantic import Field

from ara_cli.schema.base import Model
from ara_cli.schema.claim import Claim
from ara_cli.schema.experiment import Experiment, Input
from ara_cli.schema.reads import Reads
from ara_cli.schema.trial import Trial
from ara_cli.schema.verdict import Verdict

MAIN = "main"

NoteType = Literal["decision", "dead_end", "insight", "question"]
TrialNumbers = dict[str, list[int]]  # trials by the id of their record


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


def numbers_of(trials: Iterable[Trial]) -> TrialNumbers:
    """These trials as a record cites them."""
    numbers: TrialNumbers = {}
    for holder, number in sorted({trial.id for trial in trials}):
        numbers.setdefault(holder, []).append(number)
    return numbers


def ids_in(numbers: TrialNumbers) -> set[tuple[str, int]]:
    """The ids of the cited trials."""
    return {(holder, number) for holder, cited in numbers.items() for number in cited}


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
    packages: dict[str, str] = Field(default={}, description="Of a format 1 record. Later ones have them in `reads`.")


class BaseRecord(Model):
    """What every record holds."""

    format: int = Field(default=0, description="The format that it was read from; 0 until it is stored.")
    id: str
    kind: str
    ara: str = Field(description="The version that wrote it.")
    claim: Claim = Field(description="The claim as it was.")
    commit: str | None = Field(default=None, description="HEAD when it was begun.")
    earlier: list[str] = Field(default=[], description="The claim's records before it, so that a deletion shows.")
    reason: str = ""
    files: dict[str, str] = Field(default={}, description="SHA-256 of the other files in its folder.")
    seal: str = Field(default="", description="SHA-256 of everything else in its file.")

    @property
    def time(self) -> datetime:
        return time_of(self.id)

    def plain(self) -> dict[str, Any]:
        return super().plain() | {"claim": self.claim.plain()}


class TrialRecord(BaseRecord):
    """A record that can hold trials. `trials` are those that it launched; it may rest on others too."""

    setting: Setting
    experiment: Experiment
    seeds: list[int] = []
    added_seeds: list[list[int]] = Field(default=[], description="Those of `seeds` that each `--more` added.")
    registered: str | None = Field(default=None, description="The commit of the claim file: the pre-registration.")
    uncommitted: list[str] = Field(default=[], description="Sources that git did not hold as they ran.")
    machine: Machine | None = None
    trials: list[Trial] = []
    borrowed: list[str] = Field(default=[], description="Other claims' records that hold trials of this experiment.")
    outdated: TrialNumbers = Field(default={}, description="The trials of this experiment that were not current.")
    overrides: dict[str, Any] = Field(default={}, description="What `--set` changed.")
    format1: str = Field(default="", description="Format 1 had one hash for an experiment and all that it read.")

    @property
    def registered_seeds(self) -> list[int]:
        """The seeds that the claim itself names."""
        added = {seed for seeds in self.added_seeds for seed in seeds}
        return [seed for seed in self.seeds if seed not in added]

    @property
    def experiments(self) -> list[Experiment]:
        """Every experiment that it ran or judged."""
        return [self.experiment]


class JudgedRecord(TrialRecord):
    """A record with a verdict."""

    verdict: Verdict = Field(description="Of the run; for an audit, of its baseline.")


class RunRecord(JudgedRecord):
    """`ara run` or `ara record`."""

    kind: Literal["run"]
    exploratory: bool = Field(default=False, description="Recorded and shown, and never counted.")
    post_hoc: bool = Field(default=False, description="The ledger held a result before the claim asked for it.")
    absent: list["RunRecord"] = Field(
        default=[], description="Runs that this clone made and HEAD lacked, without their trials."
    )

    def plain(self) -> dict[str, Any]:
        data = super().plain()
        if self.absent:
            data["absent"] = [run.plain() for run in self.absent]
        return data


class Variant(Model):
    """One ablation, or one set of other seeds."""

    name: str
    params: dict[str, Any] = {}
    inputs: dict[str, Input] = {}
    seeds: list[int]
    verdict: Verdict

    def experiment(self, baseline: Experiment) -> Experiment:
        """The baseline as this variant changes it."""
        return baseline.varied(self.params, self.inputs)


class AuditRecord(JudgedRecord):
    """`ara audit`. The axis `seeds` is a replication."""

    kind: Literal["audit"]
    axis: str
    variants: list[Variant]
    finding: str = Field(default="", description="The derived scope note.")

    @property
    def experiments(self) -> list[Experiment]:
        return [self.experiment, *(variant.experiment(self.experiment) for variant in self.variants)]


class SweepRecord(TrialRecord):
    """The tuning trials of a sweep. The run that follows it has the winners."""

    kind: Literal["sweep"]


class KeepRecord(TrialRecord):
    """`ara keep`: earlier trials count for the present code. With `--check` it has trials of its own."""

    kind: Literal["keep"]
    follows: str = Field(description="The run or keep whose verdict it carries; in format 1, that one's hash.")
    carried: TrialNumbers = {}
    new_reads: dict[str, Reads] = Field(default={}, description="By `given`, what the carried trials count as reading.")
    changes: list[str] = []
    checked: bool = Field(default=False, description="One seed of every arm was run again.")
    differences: list[str] = Field(default=[], description="What the check found. With any, nothing is carried.")


class NoteRecord(BaseRecord):
    """`ara note`."""

    kind: Literal["note"]
    type: NoteType
    text: str


class RetractionRecord(BaseRecord):
    """`ara retract`."""

    kind: Literal["retraction"]
    retracts: str


Record = RunRecord | AuditRecord | SweepRecord | KeepRecord | NoteRecord | RetractionRecord
KINDS: dict[str, type[Record]] = {
    "run": RunRecord,
    "audit": AuditRecord,
    "sweep": SweepRecord,
    "keep": KeepRecord,
    "note": NoteRecord,
    "retraction": RetractionRecord,
}
