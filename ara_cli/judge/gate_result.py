"""One gate or validity check, judged over the seeds."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from ara_cli.judge.advice import advise
from ara_cli.judge.interval import outcome_of
from ara_cli.judge.looks import allowance_at
from ara_cli.judge.rules import Rules
from ara_cli.judge.samples import Sample
from ara_cli.judge.scope import Scope
from ara_cli.judge.tally import Tally, estimate_of
from ara_cli.schema.expression import Node, Path, spell
from ara_cli.schema.gate import Gate
from ara_cli.schema.verdict import Advice, GateResult, SeedResult

BySeed = dict[int, list[Sample]]


def judge_gate(
    rules: Rules, name: str, valid: BySeed, tallies: Sequence[Tally], looks: int, seed_unused: bool
) -> GateResult:
    """A gate on every seed's valid samples. It is undecided while a seed has none."""
    gate = rules.claim.gates[name]
    result = _described(rules, name, gate, valid)
    if not valid or len(result.seeds) < len(valid):
        return result
    if not gate.has_interval:
        truths = {seed.holds for seed in result.seeds}
        if truths in ({True}, {False}):
            result.outcome = "pass" if True in truths else "fail"
    if gate.effect is None:
        return result

    estimate = estimate_of(gate, result.thresholds, tallies)
    result.effect, result.items, result.looks = estimate.effect, estimate.items, looks
    if gate.over == "std" and estimate.seeds == 1:
        result.effect = None
    # Seeds that did nothing are one seed, which is enough only where the items give the error bar.
    is_one_seed = seed_unused and gate.over != "items"
    allowance = allowance_at(looks)
    interval = None if is_one_seed else estimate.interval(allowance)
    if interval:
        result.interval, result.level, result.method = list(interval), 1 - allowance, estimate.method(allowance)
    if gate.has_interval:
        result.outcome = outcome_of(interval, result.thresholds)
        if result.outcome == "undecided":
            result.advice = Advice(kind="seed unused") if is_one_seed else advise(estimate, result.thresholds, looks)
    return result


def judge_check(rules: Rules, name: str, samples: BySeed) -> GateResult:
    """A validity check, which fails if it fails on any seed."""
    result = _described(rules, name, rules.claim.validity[name], samples)
    result.validity = True
    if not all(seed.holds for seed in result.seeds):
        result.outcome = "fail"
    elif samples and len(result.seeds) == len(samples):
        result.outcome = "pass"
    return result


def _described(rules: Rules, name: str, gate: Gate, samples: BySeed) -> GateResult:
    """An undecided result that says what the gate measures, and what each seed gave."""
    seeds = [_seed_result(name, gate, seed, found) for seed, found in samples.items()]
    result = GateResult(
        name=name,
        check=gate.check,
        over=gate.over,
        outcome="undecided",
        thresholds=rules.thresholds[name],
        rows=_rows(gate, samples),
        seeds=[seed for seed in seeds if seed],
    )
    if gate.effect:
        result.measures = gate.effect.words
        if result.seeds and gate.over != "std":
            result.effect = _average([seed.effect for seed in result.seeds])
    return result


def _seed_result(name: str, gate: Gate, seed: int, samples: list[Sample]) -> SeedResult | None:
    """Repeats of one seed are one sample: their numbers are averaged, and they hold only if they agree."""
    readings = [sample.readings[name] for sample in samples if name in sample.readings]
    if not readings:
        return None
    holds: bool | None
    holds, value, bound, margin, effect = readings[0]
    if len(readings) > 1:
        truths, *numbers = zip(*readings, strict=True)
        holds = truths[0] if len(set(truths)) == 1 else None
        value, bound, margin, effect = map(_average, numbers)
    if gate.over == "std":
        # The threshold is on the spread, so no single seed meets or misses it.
        return SeedResult(seed=seed, holds=None, value=effect, effect=effect, samples=len(readings))
    return SeedResult(
        seed=seed, holds=holds, value=value, bound=bound, effect=effect, margin=margin, samples=len(readings)
    )


def _average(values: Sequence[Any]) -> Any:
    """The mean of numbers; of anything else, the last."""
    if set(map(type, values)) == {float} and len(set(values)) > 1:
        return math.fsum(values) / len(values)
    return values[-1]


def _rows(gate: Gate, samples: BySeed) -> dict[str, list[int]]:
    """For each column whose last value the gate reads, the rows that it came from where the table went on."""
    if gate.over == "items":
        return {}
    rows: dict[str, set[int]] = {}
    with_rows = [trial for found in samples.values() for sample in found for trial in sample.trials if trial.rows]
    for trial in with_rows:
        scope = Scope([trial], {})
        for path in _last_values(gate.tree):
            row = scope.row(path)
            if row is not None:
                rows.setdefault(spell(path), set()).add(row)
    return {name: sorted(numbers) for name, numbers in rows.items()}


def _last_values(node: Node) -> Iterator[Path]:
    if node.op == "metrics":
        yield node.value
    elif node.op == "last" or not node.summarises_one:
        for operand in node.args:
            yield from _last_values(operand)
