"""From trials to a verdict, as format 1 judged."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Context, Decimal, localcontext
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ara_cli.formats.format1.evaluate import OMITTED, Reading, read
from ara_cli.formats.format1.expression import Path, parse
from ara_cli.formats.format1.shape import Gate

_TIME_WORD = r"times?|timings?|timestamp|(milli)?sec(ond)?s?|minutes|hours|durations?|elapsed|latenc(y|ies)|runtime"
_TIME_WORD += r"|wall(time)?|throughput|speed|eta"
_TIME_NAME = rf"\b({_TIME_WORD})\b(?! series)|\w [mun]?s$|^[mn]s$|\b[mun]?s per\b|\b(started|finished) at$"
_TIME_GROUP = rf"(\w+ )*({_TIME_WORD}|[mn]s)"


class Trial(NamedTuple):
    """A trial. `place` is its record's id and its position there."""

    place: tuple[str, int]
    seed: int
    arm: str | None
    finished: bool
    metrics: dict[str, Any]


class Rules(NamedTuple):
    """All that a verdict depends on, apart from the trials."""

    gates: dict[str, Gate]
    validity: dict[str, Gate]
    seeds: list[int]  # empty: those that have trials
    params: dict[str, Any]
    arms: list[str | None]
    repeats: bool  # the seeds only number the repeats of a measurement


class Sample(NamedTuple):
    """One finished trial of each arm on one seed, with the reading of each gate and check that they can decide."""

    metrics: dict[str, Any]
    readings: dict[str, Reading]
    valid: bool


class GateResult(NamedTuple):
    """A gate's outcome, and the readings behind it by seed."""

    outcome: str
    readings: dict[int, list[Reading]]


class Verdict(NamedTuple):
    status: str
    gates: dict[str, GateResult]


# By the rules that read them, then by the places of their trials.
SampleCache = dict[str, dict[tuple[tuple[str, int], ...], Sample]]


def judge(rules: Rules, trials: list[Trial], sample_cache: SampleCache) -> Verdict:
    """The verdict of the rules' seeds on these trials, which come oldest first."""
    samples = _samples(rules, trials, sample_cache)
    valid = {seed: [sample for sample in found if sample.valid] for seed, found in samples.items()}
    gates = {name: _judge_gate(name, gate, valid, rules.repeats) for name, gate in rules.gates.items()}
    outcomes = {gate.outcome for gate in gates.values()}
    if not valid or not all(valid.values()):
        status = "invalid"
    elif "fail" in outcomes:
        status = "refuted"
    else:
        status = "supported" if outcomes == {"pass"} else "inconclusive"
    checked = {seed: valid[seed] or found[-1:] for seed, found in samples.items()}
    return Verdict(status, gates | {name: _judge_check(name, checked) for name in rules.validity})


def holds(readings: list[Reading]) -> bool | None:
    """Whether a gate holds on a seed; None where the seed's repeats disagree."""
    truths = {reading.holds for reading in readings}
    return truths.pop() if len(truths) == 1 else None


def mean_margin(readings: list[Reading]) -> Decimal | None:
    """A seed's margin over its repeats; None for a gate that is no single inequality."""
    margins = [reading.margin for reading in readings if reading.margin is not None]
    with localcontext(Context(prec=28)):
        return sum(margins, Decimal(0)) / len(margins) if margins else None


def _samples(rules: Rules, trials: list[Trial], sample_cache: SampleCache) -> dict[int, list[Sample]]:
    known = sample_cache.setdefault(repr((rules.gates, rules.validity, rules.params)), {})
    by_slot = defaultdict(list)
    for trial in trials:
        if trial.finished:
            by_slot[trial.seed, trial.arm].append(trial)
    seeds = rules.seeds or sorted({trial.seed for trial in trials})
    samples: dict[int, list[Sample]] = {seed: [] for seed in seeds}
    for seed in seeds:
        by_arm = [by_slot[seed, arm] for arm in rules.arms]
        if not all(by_arm):
            continue
        # Arms pair up in the order of their trials; one that has fewer lends its last.
        for turn in range(max(map(len, by_arm))):
            paired = [of_arm[min(turn, len(of_arm) - 1)] for of_arm in by_arm]
            places = tuple(trial.place for trial in paired)
            if places not in known:
                known[places] = _sample(rules, paired)
            samples[seed].append(known[places])
    return samples


def _sample(rules: Rules, trials: list[Trial]) -> Sample:
    metrics = {trial.arm: trial.metrics for trial in trials if trial.arm} or trials[0].metrics
    checks = rules.gates | rules.validity
    attempts = {name: read(parse(gate["check"]), metrics, rules.params) for name, gate in checks.items()}
    readings = {name: reading for name, reading in attempts.items() if reading is not None}
    valid = len(readings) == len(checks) and all(readings[name].holds for name in rules.validity)
    return Sample(metrics, readings, valid)


def _readings(name: str, samples: dict[int, list[Sample]]) -> dict[int, list[Reading]]:
    by_seed = {
        seed: [sample.readings[name] for sample in found if name in sample.readings] for seed, found in samples.items()
    }
    return {seed: readings for seed, readings in by_seed.items() if readings}


def _judge_check(name: str, samples: dict[int, list[Sample]]) -> GateResult:
    readings = _readings(name, samples)
    if not all(map(holds, readings.values())):
        return GateResult("fail", readings)
    return GateResult("pass" if readings and len(readings) == len(samples) else "undecided", readings)


def _judge_gate(name: str, gate: Gate, valid: dict[int, list[Sample]], repeats: bool) -> GateResult:
    readings = _readings(name, valid)
    undecided = GateResult("undecided", readings)
    if not readings or len(readings) < len(valid):
        return undecided
    if gate.get("over") == "mean":
        margins = [margin for margin in map(mean_margin, readings.values()) if margin is not None]
        if len(margins) < 2 or (len(set(margins)) == 1 if repeats else _seed_unused(valid)):
            return undecided
        low, high = _t_interval(margins)
        if parse(gate["check"]).op in ("<", ">"):
            passes, fails = low > 0, high <= 0
        else:
            passes, fails = low >= 0, high < 0
    else:
        truths = set(map(holds, readings.values()))
        passes, fails = truths == {True}, truths == {False}
    if passes or fails:
        return GateResult("pass" if passes else "fail", readings)
    return undecided


def _seed_unused(valid: dict[int, list[Sample]]) -> bool:
    """Whether the seeds agree exactly on every number but the seed itself, with the times left out or in."""
    samples = [sample for found in valid.values() for sample in found]
    for with_times in (False, True):
        first = _numbers(samples[0].metrics, with_times)
        if first and all(_numbers(sample.metrics, with_times) == first for sample in samples[1:]):
            return True
    return False


def _numbers(metrics: dict[str, Any], with_times: bool) -> dict[Path, str]:
    return {
        path: repr(value)
        for path, value in _flatten(metrics)
        if _numeric(value) and not _names_seed(path) and (with_times or not (_is_time(path) or path[-1] == OMITTED))
    }


def _flatten(metrics: dict[str, Any], prefix: Path = ()) -> Iterator[tuple[Path, Any]]:
    for key, value in metrics.items():
        if isinstance(value, dict) and value:
            yield from _flatten(value, (*prefix, key))
        else:
            yield (*prefix, key), value


def _numeric(value: Any) -> bool:
    if isinstance(value, list | dict):
        return any(map(_numeric, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int | float) and not isinstance(value, bool)


def _names_seed(path: Path) -> bool:
    return str(path[-1]).lower().rpartition("_")[2] == "seed" or path[-1] == "random_state"


@lru_cache(maxsize=4096)
def _is_time(path: Path) -> bool:
    *groups, name = (re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", str(part)).lower().strip() for part in path)
    return bool(re.search(_TIME_NAME, name)) or any(re.fullmatch(_TIME_GROUP, group) for group in groups)


def _t_interval(values: list[Decimal]) -> tuple[float, float]:
    """The 95% interval of the mean of two or more values."""
    count = len(values)
    with localcontext(Context(prec=28)):
        mean = sum(values, Decimal(0)) / count
        error = (sum(((value - mean) ** 2 for value in values), Decimal(0)) / (count - 1) / count).sqrt()
    half = _critical_t(count - 1) * float(error)
    return float(mean) - half, float(mean) + half


@cache
def _critical_t(freedom: int) -> float:
    low, high = 0.0, math.pi / 2
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if _central_mass(middle, freedom) < 0.95 else (low, middle)
    return math.sqrt(freedom) * math.tan(low)


def _central_mass(angle: float, freedom: int) -> float:
    """P(|T| < √freedom · tan(angle)), which is a finite series for whole degrees of freedom."""
    odd = freedom % 2
    term, series = math.cos(angle) if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * series) * 2 / math.pi if odd else math.sin(angle) * series
