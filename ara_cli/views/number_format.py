"""Metrics as text: short, and never rounded onto the other side of a threshold."""

import json
import math
from collections.abc import Sequence
from typing import Any

from ara_cli.judge.metrics import is_number, metric
from ara_cli.judge.verdict import Judgement
from ara_cli.schema.expression import Path, parse
from ara_cli.schema.verdict import GateResult, SeedResult


def exact(value: Any) -> str:
    """A param in full."""
    return json.dumps(value, ensure_ascii=False)


def number(value: Any, digits: int = 4) -> str:
    """A metric in a few characters."""
    if isinstance(value, list):
        return f"[{', '.join(number(each, max(digits - 1, 3)) for each in value[:8])}{', …' * (len(value) > 8)}]"
    if not is_number(value):
        text = value if isinstance(value, str) else exact(value)
        return text if len(text) <= 16 else f"{text[:10]}…"
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value:.{digits}g}" if abs(value) < 1e300 or isinstance(value, float) else "huge"


def seed_value(seed: SeedResult) -> str:
    """A gate's measured side on one seed, with enough digits to stay on its side of the threshold."""
    if seed.value is None:
        return "disagrees" if seed.holds is None else str(seed.holds).lower()
    return _uncrossed(seed.value, [seed.bound], 17)


def gate_value(gate: GateResult, seed: SeedResult) -> str:
    """`seed_value`, with what it was compared with where the check does not spell that out."""
    value, bound = seed.value, seed.bound
    if isinstance(value, str) and seed.holds:
        return "true"
    spelt_out = not all([*side.paths("metrics"), *side.paths("params")] for side in parse(gate.check).args)
    if spelt_out or not (isinstance(value, float) and isinstance(bound, float)):
        return seed_value(seed)
    digits = next((n for n in range(4, 17) if _side(_rounded(value, n), _rounded(bound, n)) == _side(value, bound)), 17)
    return f"{number(value, digits)} vs {number(bound, digits)}"


def many_seeds(gate: GateResult, unit: str) -> str:
    """A gate on more seeds than can be listed: its range, and the seeds that it does not hold on."""
    failing = [seed for seed in gate.seeds if not seed.holds]
    named = [f"{seed.seed} ({gate_value(gate, seed)})" for seed in failing[:6]] + ["…"] * (len(failing) > 6)
    parts = [
        _spread([seed.value for seed in gate.seeds if isinstance(seed.value, float)], [gate]),
        f"holds on {len(gate.seeds) - len(failing):,}",
        f"not on {unit} {', '.join(named)}" * bool(failing),
    ]
    return "; ".join(filter(None, parts))


def figure(judgement: Judgement, path: Path) -> str:
    """A metric over the seeds."""
    gates = [gate for gate in judgement.verdict.gates if path in parse(gate.check).paths("metrics")]
    return _spread(over_seeds(judgement, path), gates)


def _spread(values: Sequence[Any], gates: Sequence[GateResult]) -> str:
    """The mean and range, or the value if there is only one, for the gates that read it. Lists go by position."""

    def shown(value: Any) -> str:
        # Further digits of a float32 are noise, which the gates do not read either.
        return _uncrossed(value, [seed.bound for gate in gates for seed in gate.seeds[:1]], 6)

    if not values:
        return ""
    if all(map(_summable, values)) and len(set(values)) > 1:
        return f"{shown(math.fsum(values) / len(values))} ({shown(min(values))} to {shown(max(values))})"
    if all(isinstance(each, list) and len(each) == len(values[0]) and all(map(_summable, each)) for each in values):
        return number([math.fsum(column) / len(column) for column in zip(*values, strict=True)])
    distinct = list(dict.fromkeys(map(shown, values)))
    return ", ".join(distinct[:3] + ["…"] * (len(distinct) > 3))


def _uncrossed(value: Any, thresholds: Sequence[Any], most: int) -> str:
    """`number`, with up to `most` digits where fewer would round it onto, off or over a threshold."""
    near = list(filter(_summable, thresholds)) if _summable(value) else []
    enough = (n for n in range(4, most + 1) if all(_side(_rounded(value, n), at) == _side(value, at) for at in near))
    return number(value, next(enough, 4))


def _rounded(value: float, digits: int) -> float:
    return float(number(value, digits).replace(",", ""))


def _side(value: float, threshold: float) -> int:
    """Below, on or above. As for the gates, the noise of float arithmetic is no difference."""
    return 0 if math.isclose(value, threshold, rel_tol=1e-13) else 1 if value > threshold else -1


def _summable(value: Any) -> bool:
    return is_number(value) and abs(value) < 1e300


def over_seeds(judgement: Judgement, path: Path) -> list[Any]:
    """A metric's value on each seed that validly has it. Repeats of a seed are averaged."""
    found: list[Any] = []
    for samples in judgement.samples.values():
        values = []
        for sample in samples:
            try:
                values += [metric(sample.metrics, path)] * (not sample.faults)
            except KeyError:
                continue
        varied = all(map(_summable, values)) and len(set(values)) > 1
        found += [math.fsum(values) / len(values)] if varied else values[-1:]
    return found


def interval(gate: GateResult) -> str:
    return f"{number(gate.interval[0], 3)} to {number(gate.interval[1], 3)}" if gate.interval else ""
