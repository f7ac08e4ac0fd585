"""Telling that an experiment ignores its seed."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from ara_cli.judge.metrics import is_number
from ara_cli.judge.samples import Sample
from ara_cli.judge.times import is_time
from ara_cli.schema.expression import Path

# Seconds since 1970, from 2020 to 2100.
_CLOCK_READINGS = (1.577e9, 4.103e9)

_Number = tuple[Path, str]  # as text, in which a NaN equals itself


def seed_unused(by_seed: Sequence[list[Sample]]) -> bool:
    """Whether several seeds agree exactly on every number that is neither a time, a date nor the seed itself."""
    if sum(map(bool, by_seed)) < 2:
        return False
    first, *others = [sample for samples in by_seed for sample in samples]
    # Of an experiment that reports nothing but times, those are compared.
    for with_times in (False, True):
        if any(_numbers(first, with_times)):
            pairs = (zip_longest(_numbers(first, with_times), _numbers(other, with_times)) for other in others)
            return all(ours == theirs for pair in pairs for ours, theirs in pair)
    return False


def _numbers(sample: Sample, with_times: bool) -> Iterator[_Number]:
    for trial in sample.trials:
        yield from _numbers_in(trial.metrics, (), with_times)
        yield from _numbers_in(trial.series, (), with_times)
        if trial.items:
            yield from (((column,), packed) for column, packed in sorted(trial.items.columns.items()))


def _numbers_in(value: Any, path: Path, with_times: bool) -> Iterator[_Number]:
    if isinstance(value, dict):
        for key in sorted(value, key=str):
            yield from _numbers_in(value[key], (*path, key), with_times)
    elif isinstance(value, list):
        for index, member in enumerate(value):
            yield from _numbers_in(member, (*path, index), with_times)
    elif is_number(value) and not _names_seed(path) and (with_times or not (is_time(path) or _is_clock(value))):
        yield path, repr(value)


def _names_seed(path: Path) -> bool:
    name = next(part for part in reversed(path) if isinstance(part, str))
    return name.lower().rpartition("_")[2] in ("seed", "seeds") or name == "random_state"


def _is_clock(value: float) -> bool:
    """What `time.time()` gives, under any name. A count of that size, such as a model's parameters, is whole."""
    return _CLOCK_READINGS[0] < value < _CLOCK_READINGS[1] and value != int(value)
