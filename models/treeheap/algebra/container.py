"""The probability container: candidates with weights, all kept until an explicit collapse."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import TypeVar

Candidate = TypeVar("Candidate", bound=Hashable)
Other = TypeVar("Other", bound=Hashable)


class ProbabilityContainer(Mapping[Candidate, float]):
    """A read-only mapping from candidates to probabilities. The weights that it is given are scaled to sum to 1."""

    def __init__(self, weights: Mapping[Candidate, float]) -> None:
        total = sum(weights.values())
        if not (0 < total < math.inf and min(weights.values()) >= 0):
            raise ValueError("Weights must be finite and not negative, and at least one must be above zero.")
        self._weights = {candidate: weight / total for candidate, weight in weights.items()}

    def __getitem__(self, candidate: Candidate) -> float:
        return self._weights[candidate]

    def __iter__(self) -> Iterator[Candidate]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __repr__(self) -> str:
        return f"ProbabilityContainer({self._weights})"

    def map(self, operation: Callable[[Candidate], Other]) -> ProbabilityContainer[Other]:
        """Lift a hard operation: apply it to every candidate. Those that become equal pool their weight."""
        pooled: defaultdict[Other, float] = defaultdict(float)
        for candidate, weight in self.items():
            pooled[operation(candidate)] += weight
        return ProbabilityContainer(pooled)

    def update(self, likelihood: Callable[[Candidate], float]) -> ProbabilityContainer[Candidate]:
        """A new container that has taken in later context, by Bayes' rule."""
        return ProbabilityContainer({candidate: weight * likelihood(candidate) for candidate, weight in self.items()})

    def entropy(self) -> float:
        """How undecided the container is, in bits."""
        return sum(-weight * math.log2(weight) for weight in self.values() if weight)

    def collapse(self) -> Candidate:
        """The likeliest candidate; of equals, the first."""
        return max(self, key=self.__getitem__)
