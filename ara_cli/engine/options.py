"""What a caller can say about a run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Options:
    """The flags of `ara run` and `ara audit`."""

    profile: str | None = None
    inputs: dict[str, str] = field(default_factory=dict)  # by name, a path from the working directory
    overrides: dict[str, Any] = field(default_factory=dict)
    seeds: list[int] | None = None
    reason: str = ""
    ask_reason: Callable[[str], str] | None = None  # told how the goalposts moved, where somebody can answer
    more: bool = False
    until: int | None = None
    fresh: bool = False
    snapshot: bool = False
    jobs: int | None = None
    device: str = "auto"
    slurm: dict[str, Any] | None = None  # what the flags change in `run.slurm`, if the trials go there
