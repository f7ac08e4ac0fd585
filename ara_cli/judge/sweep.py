"""Picking each arm's best point of a sweep, on the tuning seeds alone."""

import math
from dataclasses import dataclass
from typing import Any

from ara_cli.errors import suggest
from ara_cli.judge.gate_reads import dotted
from ara_cli.judge.metrics import flatten, is_number, metric, path_named
from ara_cli.judge.values import LARGEST
from ara_cli.judge.version import Version
from ara_cli.schema.claim import Claim
from ara_cli.schema.experiment import NO_ARM, Experiment, Step
from ara_cli.schema.trial import Trial

_TO_TRY_AGAIN = ("interrupted", "changed")  # these endings say nothing of the point


@dataclass
class Point:
    """One point of one arm's grid."""

    arm: str | None
    params: dict[str, Any]
    step: Step
    value: float | None  # the selecting metric's mean over the tuning seeds; None if the point lost or is untried
    fault: str  # why it lost
    untried: list[int]  # the tuning seeds that it has still to run on


@dataclass
class Sweep:
    """A sweep as far as it has been run."""

    experiment: Experiment
    points: list[Point]

    @property
    def winners(self) -> dict[str, Point]:
        """By arm, the best point that has a value. Of equals, the first."""
        sign = 1 if self.experiment.select and self.experiment.select.max else -1
        best: dict[str, Point] = {}
        for point in self.points:
            leader = best.get(point.arm or NO_ARM)
            if point.value is not None and (leader is None or sign * point.value > sign * (leader.value or 0)):
                best[point.arm or NO_ARM] = point
        return best

    @property
    def findings(self) -> list[str]:
        """Sentences on what could make the comparison unfair."""
        found = []
        for arm, winner in self.experiment.selected.items():
            whose = "The" if arm == NO_ARM else f"For {arm}, the"
            for name, values in self.experiment.grids.get(arm, {}).items():
                if len(values) > 2 and all(map(is_number, values)) and winner[name] in (min(values), max(values)):
                    found.append(f"{whose} best {name}, {winner[name]}, is on the edge of its grid.")
        budgets = {arm: len(self.experiment.tuning_steps.get(arm, [None])) for arm in self.experiment.arms}
        if len(set(budgets.values())) > 1:
            listed = ", ".join(f"{arm} {points:,}" for arm, points in budgets.items())
            found.append(f"The arms had unequal budgets of grid points: {listed}.")
        return found


def sweep_of(version: Version, experiment: Experiment) -> Sweep:
    """What the current trials say of each point."""
    points = [
        _point(version, experiment, arm, params, step)
        for arm, grid in experiment.tuning_steps.items()
        for params, step in grid
    ]
    return Sweep(experiment, points)


def is_judged_on_its_choice(claim: Claim, experiment: Experiment, seeds: list[int]) -> bool:
    """Whether a gate reads the very number that a winner was picked by."""
    if not experiment.select or set(experiment.tuning_seeds).isdisjoint(seeds):
        return False
    chosen_by = path_named(experiment.select.metric)
    read = {path for gate in claim.gates.values() for path in gate.tree.paths("metrics")}
    return any(((arm, *chosen_by) if arm else chosen_by) in read for arm in experiment.tuning_steps)


def _point(version: Version, experiment: Experiment, arm: str | None, params: dict[str, Any], step: Step) -> Point:
    assert experiment.select
    trials = [trial for trial in version.of_step(step) if version.history.counts(trial)]
    blocked = version.blocked(step, trials)
    unseeded = {stage.stage for stage in step.with_needs() if not stage.seeded}
    point = Point(arm, params, step, None, "", [])
    means = []
    for seed in experiment.tuning_seeds:
        tried = [trial for trial in (*trials, *blocked) if trial.seed == seed or trial.stage in unseeded]
        tried = [trial for trial in tried if trial.ending not in _TO_TRY_AGAIN]
        values = [_value(trial, experiment.select.metric) for trial in tried if trial.ending == "finished"]
        faults = [value for value in values if isinstance(value, str)]
        if not tried:
            point.untried.append(seed)
        elif not values:
            point.fault = f"{tried[-1].ending} ({tried[-1].detail})" if tried[-1].detail else tried[-1].ending
        elif faults:
            point.fault = faults[0]
        else:
            means.append(math.fsum(map(float, values)) / len(values))
    if not point.fault and not point.untried:
        point.value = math.fsum(means) / len(means)
    return point


def _value(trial: Trial, name: str) -> float | str:
    """The selecting metric, or why there is none."""
    try:
        value = metric(trial.metrics, path_named(name))
    except KeyError:
        reported = (dotted(path) for path, _ in flatten(trial.metrics))
        return f"it did not report {name}. {suggest(name, reported, 'It reported').removesuffix('.')}"
    if value is None or (is_number(value) and not abs(value) < LARGEST):
        return "diverged"
    return float(value) if is_number(value) else f"its {name} is not a number"
