"""What a paper needs to know of a claim."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ara_cli.schema.verdict import GateResult


@dataclass
class SettingResults:
    """A setting's status and the numbers behind it. A stale setting has those of its last run."""

    name: str
    status: str
    warnings: list[str] = field(default_factory=list)
    arms: list[str] = field(default_factory=list)
    gates: list[GateResult] = field(default_factory=list)
    # For each seed, the metrics of each of its repeats, under the arms' names. Empty unless every seed is valid.
    seeds: list[list[dict[str, Any]]] = field(default_factory=list)


@dataclass
class ClaimResults:
    """A claim with its settings, the main one first."""

    id: str
    statement: str
    settings: list[SettingResults]


FindClaim = Callable[[str], ClaimResults]  # by id or alias; it raises an AraError that says why there is none
