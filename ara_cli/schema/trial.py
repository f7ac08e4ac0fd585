"""A trial: one process on one seed, known by what it was given and what it read."""

import re
from collections.abc import Iterable
from functools import reduce
from typing import Any, Literal

from pydantic import Field

from ara_cli.schema.base import Model
from ara_cli.schema.items import Items
from ara_cli.schema.reads import Reads

Ending = Literal["finished", "crashed", "timed out", "interrupted", "no metrics", "changed"]


def trial_name(seed: int, arm: str | None = None, variant: str | None = None, stage: str | None = None) -> str:
    """What messages and pages call a trial."""
    if variant and re.fullmatch(r"\d+(,\d+)+(,…)?", variant):
        variant = None  # a replication is named after its seeds, which need no saying twice
    return ", ".join(filter(None, [stage and f"stage {stage}", variant, arm, f"seed {seed}"]))


class LocalFile(Model):
    """Something that a trial left in `.ara/`."""

    name: str
    bytes: int
    sha256: str


class Trial(Model):
    """One process on one seed."""

    record: str = Field(default="", description="The id of the record that holds it. Ids sort by time.")
    number: int = Field(default=0, description="Its place in that record.")
    carried_by: str = Field(default="", description="The keep that made this copy of it. `number` is then the keep's.")
    given: str = Field(default="", description="The hash of its command, params, variables and inputs.")
    seed: int
    arm: str | None = None
    variant: str | None = None
    stage: str | None = Field(default=None, description="The stage that it ran, if it is one.")
    after: dict[str, str] = Field(default={}, description="The hash of each earlier stage's output that it was given.")
    reads: Reads = Field(default_factory=Reads)

    ending: Ending
    detail: str = Field(default="", description="In ara's own words, or the exception's type; never the log.")
    exception: str = Field(default="", description="The type of the exception that ended it, if one did.")
    exit_status: int | None = None
    seconds: float | None = None
    peak_memory_mb: float | None = None
    hardware: str = Field(default="", description="Its processor and GPU. Times from different ones are never pooled.")
    slowed: bool = Field(default=False, description="Watching took over 1% of its time, so its times do not count.")
    recorded: bool = Field(default=False, description="Not launched by ara.")

    output: str = Field(default="", description="Of a stage: the hash of its output folder.")
    metrics: dict[str, Any] = Field(default={}, description="Of a table's column, its last value.")
    series: dict[str, list[Any] | None] = Field(
        default={}, description="Every value of each table's column; null for one that no gate read, which is not kept."
    )
    rows: dict[str, int] = Field(default={}, description="The row of each column's value, where it is not the last.")
    items: Items | None = None
    omitted: list[str] = Field(default=[], description="Bulky metrics that no gate read, left in `.ara/`.")
    labels: list[str] = []
    notes: list[str] = []
    samples: list[str] = Field(default=[], description="A few outputs that the trial chose to show.")
    environment: dict[str, str | int] = {}
    curves: dict[str, list[float]] = Field(default={}, description="`stage: name` to step, value, step, value…")
    files: list[LocalFile] = []

    @property
    def id(self) -> tuple[str, int]:
        """The record that holds it, and its number there."""
        return self.carried_by or self.record, self.number

    @property
    def name(self) -> str:
        return trial_name(self.seed, self.arm, self.variant, self.stage)


def merged_reads(trials: Iterable[Trial]) -> Reads:
    """All that these trials read. Where two disagree, the later one's fingerprint stands."""
    newest_first = {id(trial.reads): trial.reads for trial in reversed(list(trials))}
    return reduce(Reads.merged, reversed(newest_first.values())) if newest_first else Reads()
