"""What the command line can say about a run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Options:
    profile: str | None = None
    inputs: dict[str, str] = field(default_factory=dict)  # name: path, from the working directory
    overrides: dict[str, Any] = field(default_factory=dict)
    seeds: list[int] | None = None
    reason: str = ""
    ask: Callable[[str], str] | None = None  # for a reason, where there is a terminal
    fresh: bool = False
    snapshot: bool = False
    jobs: int | None = None
    device: str = "auto"
    slurm: dict[str, Any] | None = None  # what the flags change in `run.slurm`, if trials go there
