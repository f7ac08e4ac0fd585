"""How two experiments, or two trials' metrics, differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ara_cli.judge.record_rules import on_seeds
from ara_cli.judge.times import repeatable
from ara_cli.judge.verdict import Rules, judge
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.expression import Path, spell
from ara_cli.schema.trial import Trial

_ABSENT = "(absent)"
_WHOLE_PARTS = {
    "command": "the command",
    "probe": "the probe",
    "arms": "the arms",
    "metrics": "run.metrics",
    "items": "run.items",
    "item_key": "run.item_key",
    "ignore": "run.ignore",
    "grids": "the sweep",
    "select": "run.select",
}


@dataclass
class MetricDifference:
    """A metric that a trial did not give again."""

    trial: str
    metric: str
    recorded: Any
    now: Any


def experiment_differences(old: Experiment, new: Experiment) -> list[str]:
    """A clause for each part that differs; none if both ask for the same."""
    if old.hash == new.hash:
        return []
    found = [f"{name} changed" for key, name in _WHOLE_PARTS.items() if getattr(old, key) != getattr(new, key)]
    found += _map_differences("stage", old.stages, new.stages)
    found += _map_differences("param", old.params, new.params)
    found += _map_differences("variable", old.env, new.env)
    paths = {name: declared.path for name, declared in (old.inputs | new.inputs).items()}
    old_inputs, new_inputs = (
        {f"{name} ({paths[name]})": declared.sha256 for name, declared in experiment.inputs.items()}
        for experiment in (old, new)
    )
    found += _map_differences("input", old_inputs, new_inputs)
    return found or ["the experiment changed"]


def _map_differences(kind: str, before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[str]:
    for key in sorted(before.keys() | after.keys()):
        if key not in before:
            yield f"{kind} {key} is new"
        elif key not in after:
            yield f"{kind} {key} is no longer used"
        elif repr(before[key]) != repr(after[key]):
            yield f"{kind} {key} changed"


def metric_differences(old: Trial, new: Trial | None) -> list[MetricDifference]:
    """Where a trial that was run again differs from the recorded one, times aside."""
    if not new or new.ending != "finished":
        return [MetricDifference(old.name, "(the trial)", "finished", new.ending if new else "not started")]
    recorded, now = repeatable_values(old), repeatable_values(new)
    differences = []
    for path in recorded | now:
        only_one_kept = path not in recorded or path not in now
        if only_one_kept and (old.omitted or new.omitted or path not in repeatable(old.metrics | new.metrics)):
            continue
        if repr(recorded.get(path, _ABSENT)) != repr(now.get(path, _ABSENT)):
            differences.append(_first_difference(old.name, path, recorded.get(path, _ABSENT), now.get(path, _ABSENT)))
    return differences


def gate_differences(rules: Rules, pairs: list[tuple[Trial, Trial | None]]) -> list[MetricDifference]:
    """The gates that come out otherwise on trials that were run again. That is all that can be asked of a time."""
    seeds = list(dict.fromkeys(old.seed for old, _ in pairs))
    recorded = judge(on_seeds(rules, seeds), [old for old, _ in pairs]).verdict
    again = [new.model_copy(update={"arm": old.arm}) for old, new in pairs if new]
    now = judge(on_seeds(rules, seeds), again).verdict
    return [
        MetricDifference("all trials", f'gate "{before.name}"', before.outcome, after.outcome)
        for before, after in zip(recorded.gates, now.gates, strict=True)
        if before.outcome != after.outcome
    ]


def repeatable_values(trial: Trial) -> dict[Path, Any]:
    """What the same code and seed should give again: every metric, series and item column that is not a time."""
    values = repeatable(trial.metrics)
    for name, rows in trial.series.items():
        if rows is not None and (name,) in values:
            values[name, "series"] = rows
    if trial.items:
        values["items", "keys"] = trial.items.keys
        values |= {("items", *path): packed for path, packed in repeatable(dict(trial.items.columns)).items()}
    return values


def _first_difference(trial: str, path: Path, recorded: Any, now: Any) -> MetricDifference:
    """Of two lists of one length, only the first items that differ."""
    if isinstance(recorded, list) and isinstance(now, list) and len(recorded) == len(now):
        index = next(index for index, item in enumerate(now) if repr(item) != repr(recorded[index]))
        return _first_difference(trial, (*path, index), recorded[index], now[index])
    if path[0] == "items" and isinstance(recorded, str):
        return MetricDifference(trial, spell(path), "(some values)", "(other values)")
    return MetricDifference(trial, spell(path), recorded, now)
