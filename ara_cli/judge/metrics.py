"""Finding values in a trial's metrics."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeGuard

from ara_cli.schema.expression import Path

OMITTED = "(omitted)"  # a key in a map from which bulky members were left out of the record

_TIME_WORD = r"times?|timings?|timestamp|(milli)?sec(ond)?s?|minutes|hours|durations?|elapsed|latenc(y|ies)|runtime"
_TIME_WORD += r"|wall(time|clock)?|throughput|speed(up)?|eta|fps|qps|datetimes?|timestamps|unixtime"
# A bare unit counts only at the end or before "per": `ms_ssim` and `us_accuracy` are no times.
_UNIT = r"\w [mun]?s$|^[mn]s$|\b[mun]?s per\b"
# A date counts only at the end: `date_understanding` is a benchmark.
_MOMENT = r"\bdates?( utc)?$|^(created|now|ts)$|\b(\w+ed|run) at$"
_TIME_NAME = re.compile(rf"\b({_TIME_WORD})\b(?! series)|{_UNIT}|{_MOMENT}")


def lookup(metrics: Any, path: Path) -> Any:
    """The value at a path, or a `KeyError`. `val.loss` also finds a flat key that has the dot in it."""
    if not path:
        return metrics
    head = path[0]
    if isinstance(metrics, list) and isinstance(head, int) and -len(metrics) <= head < len(metrics):
        return lookup(metrics[head], path[1:])
    if isinstance(metrics, dict):
        for end in range(1, len(path) + 1):
            key = str(head) if end == 1 else ".".join(map(str, path[:end]))
            if key in metrics:
                try:
                    return metrics[key] if end == len(path) else lookup(metrics[key], path[end:])
                except KeyError:
                    continue
    raise KeyError(path)


def metric(metrics: dict[str, Any], path: Path) -> Any:
    """What a gate's path reads. `metrics.x` also finds `x` under a script's own top-level key `metrics`."""
    try:
        return lookup(metrics, path)
    except KeyError:
        return lookup(metrics, ("metrics", *path))


def flatten(metrics: dict[str, Any], prefix: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Every value that is not itself a map, with its path."""
    for key, value in metrics.items():
        if isinstance(value, dict) and value:
            yield from flatten(value, (*prefix, key))
        else:
            yield (*prefix, key), value


def is_number(value: Any) -> TypeGuard[int | float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_time(path: Path) -> bool:
    """Whether the name says that this is a time, a rate or a date, which differs between any two runs."""
    *parents, name = [part for part in path if isinstance(part, str)] or [""]
    return _names_time(name) or any(map(_holds_times, parents))


@lru_cache(maxsize=4096)
def _names_time(name: str) -> bool:
    return bool(_TIME_NAME.search(_words(name)))


@lru_cache(maxsize=4096)
def _holds_times(name: str) -> bool:
    """Whether all that lies under this name is times, as in `latency_ms.p50`."""
    return bool(re.fullmatch(rf"(\w+ )*({_TIME_WORD}|[mn]s|dates?)", _words(name)))


def _words(name: str) -> str:
    """`elapsedMs` and `elapsed_ms` are both `elapsed ms`."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).lower().strip()


def repeatable(metrics: dict[str, Any]) -> dict[Path, Any]:
    """The metrics that the same code and seed should give again: all but times and dates, also inside lists."""
    return {
        path: _without_times(value) for path, value in flatten(metrics) if not is_time(path) and path[-1] != OMITTED
    }


def _without_times(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_times(member) for member in value]
    if isinstance(value, dict):
        return {key: _without_times(member) for key, member in value.items() if not is_time((key,))}
    return value
