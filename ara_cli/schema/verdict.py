"""Gates as they were judged, and the verdict that they add up to."""

from typing import Literal

from pydantic import Field

from ara_cli.schema.base import Model
from ara_cli.schema.gate import Over

Outcome = Literal["pass", "fail", "undecided"]
Status = Literal["supported", "refuted", "inconclusive", "invalid"]
Method = Literal["t", "binomial", "satterthwaite", "banerjee", "tango", "chi-square"]
Unit = Literal["seed", "repeat"]


class SeedResult(Model):
    """One gate on one seed. For a single comparison, `value` is the measured side and `bound` the other."""

    seed: int
    holds: bool | None = Field(description="Null where repeats of the seed disagree, and for a gate on the spread.")
    value: float | str | bool | None = None
    bound: float | str | bool | None = None
    effect: float | None = Field(default=None, description="What the gate measures, on this seed.")
    margin: float | None = Field(default=None, description="From the nearest threshold: positive on the right side.")
    samples: int = 1


class Threshold(Model):
    """What a gate asks of its effect, such as `>= 0.01`."""

    comparison: Literal["<", "<=", ">", ">="]
    value: float


class Advice(Model):
    """Why a gate is undecided, and what would decide it."""

    kind: Literal["more", "too close", "no spread", "single seed", "seed unused", "diverged"] = Field(
        description="`more`: about `seeds` seeds and `items` items would decide. `too close`: no number within the "
        "limits would. `no spread`: every seed or item gave the same number, which calls for a plain gate."
    )
    seeds: int | None = Field(default=None, description="In all, with those that there are. Null: no more.")
    items: int | None = Field(default=None, description="In all, with those that there are. Null: no more.")


class GateResult(Model):
    """One gate over the seeds."""

    name: str
    check: str
    over: Over = "each"
    validity: bool = False
    outcome: Outcome
    measures: str = Field(default="", description="The effect in the gate's words, such as `a.acc - b.acc`.")
    effect: float | None = Field(default=None, description="Its mean; for `over: std`, its standard deviation.")
    thresholds: list[Threshold] = Field(default=[], description="One, or two for a chained gate.")
    interval: list[float] | None = Field(default=None, description="Of the effect. It decides no plain gate.")
    level: float | None = Field(default=None, description="Of the interval: 0.95, and more after undecided looks.")
    method: Method | None = None
    looks: int = Field(default=1, description="This look, and the earlier ones at which the gate was undecided.")
    items: int | None = Field(default=None, description="How many test items, for `over: items`.")
    rows: dict[str, list[int]] = Field(default={}, description="The rows that a column was read in, if not the last.")
    advice: Advice | None = None
    seeds: list[SeedResult] = []


class Verdict(Model):
    """The gates judged on a set of trials."""

    status: Status
    unit: Unit = Field(default="seed", description="Repeats are numbered like seeds.")
    qualifiers: list[str] = []
    gates: list[GateResult] = []
    faults: list[str] = Field(default=[], description="Why seeds have no valid trial.")
