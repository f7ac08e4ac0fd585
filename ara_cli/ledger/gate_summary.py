"""A judged gate without its seeds. Standard library only, since `ara status` reads these from its cache."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ara_cli.schema.verdict import GateResult, Verdict


@dataclass
class GateSummary:
    """What a gate measured, and what it asked for."""

    name: str
    outcome: str
    over: str
    effect: float | None
    interval: list[float] | None
    level: float | None
    thresholds: dict[str, float]  # by comparison, such as `>=`
    seeds: int
    holds_on: int  # how many of the seeds

    @classmethod
    def of(cls, gate: "GateResult") -> "GateSummary":
        # A plain gate's metric may be 0 or 1 on every seed without being a share of right answers.
        has_interval = gate.over != "each" or gate.method != "binomial"
        return cls(
            name=gate.name,
            outcome=gate.outcome,
            over=gate.over,
            effect=gate.effect,
            interval=gate.interval if has_interval else None,
            level=gate.level if has_interval else None,
            thresholds={threshold.comparison: threshold.value for threshold in gate.thresholds},
            seeds=len(gate.seeds),
            holds_on=sum(seed.holds is True for seed in gate.seeds),
        )


def deciding_gate(verdict: "Verdict") -> GateSummary | None:
    """The first gate that fails, or else is undecided, or else passes; one with an effect before one without.

    An invalid verdict is decided by its first validity check that fails, if one does.
    """
    if verdict.status == "invalid":
        candidates = [gate for gate in verdict.gates if gate.validity and gate.outcome == "fail"]
    else:
        candidates = [gate for gate in verdict.gates if not gate.validity]
    if not candidates:
        return None
    order = ["fail", "undecided", "pass"]
    return GateSummary.of(min(candidates, key=lambda gate: (order.index(gate.outcome), gate.effect is None)))
