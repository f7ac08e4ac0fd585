"""A sweep's grid and an experiment's stages, as rows of plain text."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ara_cli.judge.sweep import Sweep
from ara_cli.schema.experiment import NO_ARM, Experiment
from ara_cli.schema.trial import Trial
from ara_cli.views import words
from ara_cli.views.number_format import number


class GridRow(NamedTuple):
    arm: str
    point: str
    result: str  # the selecting metric, or why there is none
    won: bool


class StageRow(NamedTuple):
    name: str
    command: str
    trials: str
    time: str


def how_selected(sweep: Sweep) -> str:
    """A sentence on how the winners were picked."""
    select = sweep.experiment.select
    assert select
    seeds = sweep.experiment.tuning_seeds
    on_seeds = f"tuning {'seed' if len(seeds) == 1 else 'seeds'} {words.some(list(map(str, seeds)))}"
    return f"The point with the {'highest' if select.max else 'lowest'} {select.metric} on {on_seeds} wins."


def grid_rows(sweep: Sweep) -> list[GridRow]:
    """Each point of each arm. The winners are those that the run used, or before any run, those that lead."""
    winners = sweep.experiment.selected or {arm: point.params for arm, point in sweep.winners.items()}
    rows = []
    for point in sweep.points:
        if point.value is not None:
            result = number(point.value, 6)
        else:
            result = f"lost: {point.fault}" if point.fault else "not run"
        won = winners.get(point.arm or NO_ARM) == point.params
        rows.append(GridRow(point.arm or "", " ".join(words.assignments(point.params)), result, won))
    return rows


def stage_rows(experiment: Experiment, trials: Sequence[Trial]) -> list[StageRow]:
    """Each stage, with how many of these trials ran it and what they took together."""
    rows = []
    for name, stage in experiment.stages.items():
        own = [trial for trial in trials if trial.stage == name]
        finished = sum(trial.ending == "finished" for trial in own)
        tally = f"{finished:,}" if finished == len(own) else f"{finished:,} of {len(own):,} finished"
        time = f"{number(math.fsum(trial.seconds or 0 for trial in own), 3)} s" if own else ""
        rows.append(StageRow(name, words.command_line(stage), tally, time))
    return rows
