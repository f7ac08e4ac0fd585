"""Which metrics are times, rates or dates, and so differ between any two runs. Only their names can tell."""

import re
from functools import lru_cache
from typing import Any

from ara_cli.judge.metrics import OMITTED, flatten
from ara_cli.schema.expression import Path

_TIME_WORD = r"times?|timings?|timestamp|(milli)?sec(ond)?s?|minutes|hours|durations?|elapsed|latenc(y|ies)|runtime"
_TIME_WORD += r"|wall(time|clock)?|throughput|speed(up)?|eta|fps|qps|datetimes?|timestamps|unixtime"
# A bare unit counts only at the end or before "per": `ms_ssim` and `us_accuracy` are no times.
_UNIT = r"\w [mun]?s$|^[mn]s$|\b[mun]?s per\b"
# A date counts only at the end: `date_understanding` is a benchmark.
_MOMENT = r"\bdates?( utc)?$|^(created|now|ts)$|\b(\w+ed|run) at$"
_TIME_NAME = re.compile(rf"\b({_TIME_WORD})\b(?! series)|{_UNIT}|{_MOMENT}")
# `duration_loss` and `arrival_time_error` score a prediction, while `time_to_accuracy` is a time.
_SCORE = re.compile(r"(?<!\bto )\b(loss|error|acc|accuracy|mae|mse|rmse|r2|f1|auc|score|moment)$")


def is_time(path: Path) -> bool:
    """Whether the name says that this is a time, a rate or a date, which differs between any two runs."""
    *parents, name = [part for part in path if isinstance(part, str)] or [""]
    return _names_time(name) or any(map(_holds_times, parents))


@lru_cache(maxsize=4096)
def _names_time(name: str) -> bool:
    words = _words(name)
    return bool(_TIME_NAME.search(words)) and not _SCORE.search(words)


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
