"""Gates as they were judged, and the verdict that they add up to."""

from typing import Literal

from pydantic import Field

from ara_cli.schema.base import Model

Outcome = Literal["pass", "fail", "undecided"]
Status = Literal["supported", "refuted", "inconclusive", "invalid"]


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
