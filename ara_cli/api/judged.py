"""What the results of `run`, `audit` and `show` share. The fields are those of the JSON."""

from dataclasses import dataclass
from typing import Any, TypedDict

from ara_cli.judge.verdict import Judgement
from ara_cli.schema.verdict import GateResult


@dataclass
class SeedTrial:
    """One seed's last valid result, with the arms' metrics under their names."""

    seed: int
    metrics: dict[str, Any]
    valid: bool


@dataclass
class Judged:
    """Gates, with the trials that they were judged on."""

    status: str
    gates: list[GateResult]
    faults: list[str]  # why seeds have no valid trial
    trials: list[SeedTrial]


class _JudgedFields(TypedDict):
    gates: list[GateResult]
    faults: list[str]
    trials: list[SeedTrial]


def judged_fields(judgement: Judgement | None) -> _JudgedFields:
    if judgement is None:
        return _JudgedFields(gates=[], faults=[], trials=[])
    latest = {sample.seed: sample for sample in judgement.latest}
    trials = [
        SeedTrial(seed, latest[seed].metrics, not latest[seed].faults) if seed in latest else SeedTrial(seed, {}, False)
        for seed in judgement.samples
    ]
    return _JudgedFields(gates=judgement.verdict.gates, faults=judgement.verdict.faults, trials=trials)
