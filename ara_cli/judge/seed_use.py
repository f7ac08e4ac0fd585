"""Telling that an experiment ignores its seed."""

from collections.abc import Callable, Sequence
from typing import Any

from ara_cli.judge.metrics import flatten, is_number, repeatable
from ara_cli.judge.samples import Sample
from ara_cli.schema.expression import Path

# Seconds since 1970, from 2020 to 2100.
_CLOCK_READINGS = (1.577e9, 4.103e9)

_Numbers = dict[Path, str]


def seed_unused(by_seed: Sequence[list[Sample]]) -> bool:
    """Whether several seeds agree exactly on every number that is neither a time, a date nor the seed itself."""
    if sum(map(bool, by_seed)) < 2:
        return False
    samples = [sample for found in by_seed for sample in found]
    # An experiment may report nothing but times, so those are compared too.
    return _agree(samples, lambda values: repeatable(values).items()) or _agree(samples, flatten)


def _agree(samples: list[Sample], view: Callable[[dict[str, Any]], Any]) -> bool:
    first = _numbers(samples[0], view)
    return bool(first) and all(_numbers(sample, view) == first for sample in samples[1:])


def _numbers(sample: Sample, view: Callable[[dict[str, Any]], Any]) -> _Numbers:
    """The sample's numbers as text, in which a NaN equals itself."""
    numbers: _Numbers = {}
    for place, trial in enumerate(sample.trials):
        for part, values in (("metrics", trial.metrics), ("series", trial.series)):
            for path, value in view(values):
                _collect(value, (place, part, *path), numbers)
        if trial.items:
            numbers |= {(place, "items", column): packed for column, packed in trial.items.columns.items()}
    return numbers


def _collect(value: Any, path: Path, numbers: _Numbers) -> None:
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        for key, member in members:
            _collect(member, (*path, key), numbers)
    elif is_number(value) and not _names_seed(path) and not _is_clock_reading(value):
        numbers[path] = repr(value)


def _names_seed(path: Path) -> bool:
    name = next(part for part in reversed(path) if isinstance(part, str))
    return name.lower().rpartition("_")[2] in ("seed", "seeds") or name == "random_state"


def _is_clock_reading(value: float) -> bool:
    """What `time.time()` gives, under any name. A count of that size, such as a model's parameters, is whole."""
    return _CLOCK_READINGS[0] < value < _CLOCK_READINGS[1] and value != int(value)
