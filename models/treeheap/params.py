"""A trial's params: defaults for those that its claim leaves out, and checks that refuse a bad value by name."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ara_cli import probe


def with_defaults(trial: probe.Trial, defaults: Mapping[str, Any]) -> probe.Trial:
    """The same trial, with a default for each param that it lacks."""
    return trial._replace(params={**defaults, **trial.params})


def whole_number(trial: probe.Trial, name: str, least: int) -> int:
    """The param `name`, which has to be a whole number of at least `least`."""
    value = trial.params[name]
    if not _is_number(value) or value % 1 or value < least:
        probe.refuse(f"The param {name} is {value!r}. Set it to a whole number, {least} or more.")
    return int(value)


def optional_whole_number(trial: probe.Trial, name: str, least: int) -> int | None:
    """As `whole_number`, but None if the param is null or absent."""
    if trial.params.get(name) is None:
        return None
    return whole_number(trial, name, least)


def positive_number(trial: probe.Trial, name: str) -> float:
    """The param `name`, which has to be a finite number above 0."""
    value = trial.params[name]
    if not _is_number(value) or not 0 < value < math.inf:
        probe.refuse(f"The param {name} is {value!r}. Set it to a number above 0.")
    return float(value)


def choice(trial: probe.Trial, name: str, valid: Sequence[str]) -> str:
    """The param `name`, which has to be one of `valid`."""
    value = trial.params[name]
    if value not in valid:
        probe.refuse(f"The param {name} is {value!r}. Set it to one of: {', '.join(valid)}.")
    return str(value)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
