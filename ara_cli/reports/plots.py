"""Plots of any experiment's gates, curves, lists and ablations. What is not a finite number is not drawn."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeGuard

from ara_cli.judge.metrics import is_number
from ara_cli.judge.verdict import Judgement
from ara_cli.ledger.gate_summary import GateSummary
from ara_cli.reports import figures, svg
from ara_cli.reports.svg import Axis, Panel
from ara_cli.schema.claim import Claim
from ara_cli.schema.trial import Trial
from ara_cli.schema.verdict import GateResult
from ara_cli.views import effects, number_format, words
from ara_cli.views.metric_figures import mean, over_seeds

_PANELS, _BARS, _POINTS = 12, 64, 100
_COLOURS = {"supported": "good", "pass": "good", "refuted": "bad", "fail": "bad", "invalid": "s2"}

Points = list[tuple[float, float]]


class Plot(NamedTuple):
    kind: str
    title: str
    data: bytes


def margins(judgement: Judgement) -> Plot | None:
    """Each gate's effect, with its interval and its value on each seed, against its thresholds."""
    gates = [gate for gate in judgement.verdict.gates if not gate.validity and _can_be_drawn(gate)]
    columns = 1 if len(gates) < 2 else 2
    panels = [_effect(gate, svg.panel_width(columns)) for gate in gates]
    key = [(f"● a {judgement.verdict.unit}", "dim")]
    if any(gate.over == "each" and not seed.holds for gate in gates for seed in gate.seeds):
        key.append(("× one that fails", "bad"))
    key += [("━ the effect, with its [95% interval]", "s0"), ("| threshold, with the passing side shaded", "ink")]
    return _plot("margins", "Each gate's effect against its threshold", key, panels, columns)


def curves(trials: Sequence[Trial], unit: str) -> Plot | None:
    """What trials reported as they went: a panel for each curve, with a line for each seed."""
    seeds = list(dict.fromkeys(trial.seed for trial in trials if trial.curves))
    colours = dict(zip(seeds, svg.SERIES, strict=False))
    named: dict[str, dict[str, Points]] = {}
    for trial in trials:
        if trial.seed not in colours:
            continue
        for name, flat in trial.curves.items():
            points = [point for point in zip(flat[::2], flat[1::2], strict=False) if all(map(_finite, point))]
            if len(points) > 1:
                title = ": ".join(filter(None, [trial.arm, trial.stage, name]))
                thinned = [*points[: -1 : 1 + len(points) // _POINTS], points[-1]]
                named.setdefault(title, {})[colours[trial.seed]] = thinned
    columns = _columns(len(named))
    panels = [_curve(name, lines, svg.panel_width(columns)) for name, lines in named.items()]
    key = [(f"━ {unit} {seed}", colour) for seed, colour in colours.items()]
    if len(seeds) > len(colours):
        key.append((f"(of {len(seeds):,} seeds)", "dim"))
    return _plot("curves", "Curves, by step", key, panels, columns)


def levels(claim: Claim, judgement: Judgement) -> Plot | None:
    """Each metric that is a short list of numbers, as bars by position."""
    lists = {}
    for name, path in (words.key_metrics(claim) | figures.measured(judgement)).items():
        short = [value for value in over_seeds(judgement, path) if isinstance(value, list) and 1 < len(value) <= _BARS]
        if short and all(map(is_number, short[0])) and any(map(_finite, short[0])):
            lists[name] = short
    columns = _columns(len(lists))
    panels = [_level(name, found, svg.panel_width(columns)) for name, found in lists.items()]
    key = [("■ mean over the seeds", "s0"), ("| lowest to highest seed", "ink")]
    return _plot("levels", "Lists of numbers, by position", key, panels, columns)


def ablation(claim: Claim, axis: str, variants: dict[str, Judgement]) -> Plot | None:
    """What the gates read, under each variant."""
    shown = dict(list(variants.items())[: 2 * _PANELS])
    found = {
        name: [_numbers(over_seeds(judgement, path)) for judgement in shown.values()]
        for name, path in words.key_metrics(claim).items()
    }
    found = {name: values for name, values in found.items() if any(values)}
    columns = min(len(found), 2) or 1
    panels = [_variants(name, shown, values, svg.panel_width(columns)) for name, values in found.items()]
    statuses = dict.fromkeys(judgement.verdict.status for judgement in shown.values())
    key = [(f"■ {status}", _COLOURS.get(status, "unsure")) for status in statuses]
    key += [("bar: mean over the seeds", "dim"), ("─ lowest to highest seed", "ink")]
    return _plot("ablation", f"What the gates read, by {axis}", key, panels, columns)


def _plot(kind: str, title: str, key: list[tuple[str, str]], panels: list[Panel], columns: int) -> Plot | None:
    if not panels:
        return None
    if len(panels) > _PANELS:
        title += f" (the first {_PANELS} of {len(panels):,})"
    return Plot(kind, title, svg.figure(title, key, panels[:_PANELS], columns))


def _can_be_drawn(gate: GateResult) -> bool:
    thresholds = [threshold.value for threshold in gate.thresholds]
    return bool(thresholds) and all(map(_finite, [gate.effect, *thresholds]))


def _effect(gate: GateResult, width: float) -> Panel:
    assert gate.effect is not None
    summary = GateSummary.of(gate)
    # A seed's own value is not on the scale of the spread of all of them.
    seeds = [] if gate.over == "std" else [seed for seed in gate.seeds if _finite(seed.effect)]
    values, ends = _numbers(seed.effect for seed in seeds), _numbers(summary.interval or ())
    left, right, top, bottom = 14.0, width - 14, 20, 48
    x = Axis([*values, gate.effect, *ends, *(threshold.value for threshold in gate.thresholds)], left, right, pad=0.1)
    above = [x.at(threshold.value) for threshold in gate.thresholds if threshold.comparison.startswith(">")]
    below = [x.at(threshold.value) for threshold in gate.thresholds if threshold.comparison.startswith("<")]
    passes_from, passes_to = max([left, *above]), min([right, *below])

    figure = effects.measured(summary)
    name = svg.cut(gate.name, max(right - left - svg.width(f"{figure}: {gate.outcome}") - 12, 60))
    colour = _COLOURS.get(gate.outcome, "unsure")
    shapes = [
        svg.text(left, 13, f"{name}: {gate.outcome}", width, f"{colour} title"),
        svg.text(right, 13, figure, width - 80, "s0", "end"),
    ]
    if passes_from < passes_to:
        shapes.append(svg.box(passes_from, top, passes_to, bottom, "zone"))
    shapes += [svg.line([(left, bottom), (right, bottom)], "grid"), *svg.x_ticks(x, top, bottom, int(width // 90))]
    shapes += [svg.line([(place, top - 1), (place, bottom + 2)], "ink", 2) for place in (*above, *below)]
    if len(ends) == 2:
        shapes.append(svg.line([(x.at(end), bottom - 5) for end in ends], "s0", 3))
    shapes.append(svg.dot(x.at(gate.effect), bottom - 5, "s0"))
    for index, (seed, value) in enumerate(zip(seeds, values, strict=True)):
        place = round(x.at(value)), top + 6 + 4 * (index % 3)
        if gate.over != "each":
            shapes.append(svg.dot(*place, "dim", 3))
        else:
            shapes.append(svg.dot(*place, "good", 3) if seed.holds else svg.cross(*place, "bad"))
    return Panel(64, shapes)


def _curve(name: str, lines: dict[str, Points], width: float) -> Panel:
    steps, values = zip(*(point for points in lines.values() for point in points), strict=True)
    log = min(values) > 1e-290 and max(values) > 200 * min(values)
    y = Axis(values, 150, 24, log=log, pad=0.04)
    left, shapes = _frame(f"{name} (log scale)" if log else name, y, width)
    x = Axis(steps, left, width - 12)
    shapes += svg.x_ticks(x, 150, 154, int(width // 90) + 1)
    for colour, points in lines.items():
        shapes.append(svg.line([(x.at(step), y.at(value)) for step, value in points], colour, 1.5))
    return Panel(174, shapes)


def _level(name: str, lists: list[list[Any]], width: float) -> Panel:
    positions = range(max(map(len, lists)))
    columns = [_numbers(values[index] for values in lists if index < len(values)) for index in positions]
    y = Axis([0, *(value for column in columns for value in column)], 150, 24)
    left, shapes = _frame(name, y, width)
    slot = min((width - 12 - left) / len(columns), 80)
    for index, column in enumerate(columns):
        middle = left + slot * (index + 0.5)
        if index % math.ceil(22 / slot) == 0:
            shapes.append(svg.text(middle, 168, str(index), anchor="middle"))
        if column:
            shapes.append(svg.box(middle - 0.38 * slot, y.at(0), middle + 0.38 * slot, y.at(mean(column)), "s0", 0.8))
            shapes.append(svg.line([(middle, y.at(min(column))), (middle, y.at(max(column)))], "ink", 1.5))
    return Panel(174, shapes)


def _variants(name: str, variants: dict[str, Judgement], values: list[list[float]], width: float) -> Panel:
    left, bottom = min(max(map(svg.width, variants)) + 12, 0.4 * width), 26 + 22 * len(variants)
    x = Axis([0, *(value for found in values for value in found)], left, width - 66)
    shapes = [svg.text(0, 14, name, width, "ink"), *svg.x_ticks(x, 24, bottom, int(width // 120))]
    for index, ((variant, judgement), found) in enumerate(zip(variants.items(), values, strict=True)):
        middle = 36 + 22 * index
        shapes.append(svg.text(left - 8, middle + 4, variant, left - 8, anchor="end"))
        if not found:
            shapes.append(svg.text(left + 4, middle + 4, "no valid result"))
            continue
        colour = _COLOURS.get(judgement.verdict.status, "unsure")
        shapes += [
            svg.box(x.at(0), middle - 8, x.at(mean(found)), middle + 8, colour, 0.8),
            svg.line([(x.at(min(found)), middle), (x.at(max(found)), middle)], "ink", 1.5),
            svg.text(x.at(max(*found, 0)) + 6, middle + 4, number_format.number(mean(found)), 72, "ink"),
        ]
    return Panel(bottom + 22, shapes)


def _frame(name: str, y: Axis, width: float) -> tuple[float, list[str]]:
    """A panel's title, grid and vertical axis, and where the room for the data starts."""
    ticks = y.ticks()
    left = min(max([28, *(svg.width(label) for _, label in ticks)]) + 8, width / 2)
    shapes = [svg.text(0, 14, name, width, "ink")]
    for place, label in ticks:
        shapes.append(svg.line([(left, place), (width - 12, place)], "grid"))
        shapes.append(svg.text(left - 6, place + 4, label, left, anchor="end"))
    return left, shapes


def _columns(panels: int) -> int:
    if panels < 2:
        return 1
    return 3 if panels in (3, 9) or panels > 10 else 2


def _finite(value: Any) -> TypeGuard[float]:
    return is_number(value) and abs(value) < 1e290  # leaves room for an axis's arithmetic; NaN fails it too


def _numbers(values: Iterable[Any]) -> list[float]:
    return [float(value) for value in values if _finite(value)]
