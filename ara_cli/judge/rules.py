"""What a verdict depends on, apart from the trials."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ara_cli.judge import gate_reads
from ara_cli.judge.evaluate import thresholds
from ara_cli.judge.values import Unjudgeable
from ara_cli.schema.claim import Claim
from ara_cli.schema.verdict import Threshold

# For `samples.sample` to fill. Whoever shares one among judgements must not change a claim or a trial meanwhile.
KnownSamples = dict[tuple[int, ...], Any]


@dataclass(frozen=True)
class Rules:
    """A claim's gates, with the seeds, params and arms that they are judged on."""

    claim: Claim
    seeds: Sequence[int]  # empty: those that have trials
    params: dict[str, Any]
    arms: Sequence[str | None]
    repeats: bool  # the seeds only number the repeats of a measurement
    seed_steps: Sequence[Sequence[int]] = ()  # the seed lists that `--more` went through; the last is `seeds`
    known_samples: KnownSamples | None = field(default=None, compare=False, repr=False)

    @cached_property
    def reads_time(self) -> bool:
        """Whether a gate reads a time or a rate, as far as its names tell."""
        return any(map(gate_reads.reads_time, self.claim.gates.values()))

    @property
    def timed(self) -> bool:
        """Whether trials are compared only if they ran together, unwatched, on one kind of machine."""
        return self.repeats or self.reads_time

    @cached_property
    def thresholds(self) -> dict[str, list[Threshold]]:
        """Those of each gate and validity check. If one cannot be computed, every sample's fault says why."""
        found = {}
        for name, gate in self.claim.checks.items():
            try:
                found[name] = thresholds(gate, self.params)
            except Unjudgeable:
                found[name] = []
        return found
