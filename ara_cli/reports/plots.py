"""Plots of any experiment's gates, curves, lists and ablations. What is not a finite number is not drawn."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeGuard

from ara_cli.judge.metrics import is_number
from ara_cli.judge.verdict import Judgement
from ara_cli.reports import figures, svg
from ara_cli.reports.svg import Axis, Panel
from ara_cli.schema.claim import Claim
from ara_cli.schema.verdict import GateResult
from ara_cli.views import number_format, words

_PANELS, _BARS, _POINTS = 12, 64, 100
_COLOURS = {"supported": "good", "pass": "good", "refuted": "bad", "fail": "bad", "invalid": "s2"}


class Plot(NamedTuple):
    kind: str
    title: str
    data: bytes


def margins(judgement: Judgement) -> Plot | None:
    """Each gate's value on each seed, against its threshold."""
    panels = [panel for gate in judgement.verdict.gates if not gate.validity and (panel := _margin(gate))]
    key = [
        ("● holds on this seed", "good"),
        ("× does not", "bad"),
        ("| threshold, with the passing side shaded", "dim"),
    ]
    key += [("━ 95% interval of the mean", "s0")] * any(gate.interval for gate in judgement.verdict.gates)
    return _plot("margins", "Each seed against each gate's threshold", key, panels, 1)


def curves(judgement: Judgement) -> Plot | None:
    """What the trials reported as they went: a panel for each curve, with a line for each seed."""
    samples = [sample for sample in judgement.latest if any(trial.curves for trial in sample.trials)]
    colours = {sample.seed: colour for sample, colour in zip(samples, svg.SERIES, strict=False)}
    named: dict[str, dict[str, list[tuple[float, float]]]] = {}
    for trial in (trial for sample in samples[: len(colours)] for trial in sample.trials):
        for name, flat in trial.curves.items():
            pairs = [pair for pair in zip(flat[::2], flat[1::2], strict=False) if all(map(_finite, pair))]
            if len(pairs) > 1:
                thinned = [*pairs[: -1 : 1 + len(pairs) // _POINTS], pairs[-1]]
                named.setdefault(f"{trial.arm}: {name}" if trial.arm else name, {})[colours[trial.seed]] = thinned
    columns = _columns(len(named))
    panels = [_curve(name, lines, svg.panel_width(columns)) for name, lines in named.items()]
    key = [(f"━ {judgement.verdict.unit} {seed}", colour) for seed, colour in colours.items()]
    key += [(f"(of {len(samples):,} seeds)", "dim")] * (len(samples) > len(colours))
    return _plot("curves", "Curves, by step", key, panels, columns)


def levels(claim: Claim, judgement: Judgement) -> Plot | None:
    """Each metric that is a short list of numbers, as bars by position."""
    lists = {}
    for name, path in (words.key_metrics(claim) | figures.measured(judgement)).items():
        found = number_format.over_seeds(judgement, path)
        short = [each for each in found if isinstance(each, list) and 1 < len(each) <= _BARS]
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
        name: [_numbers(number_format.over_seeds(each, path)) for each in shown.values()]
        for name, path in words.key_metrics(claim).items()
    }
    found = {name: values for name, values in found.items() if any(values)}
    columns = min(len(found), 2) or 1
    panels = [_variants(name, shown, values, svg.panel_width(columns)) for name, values in found.items()]
    statuses = dict.fromkeys(each.verdict.status for each in shown.values())
    key = [(f"■ {status}", _COLOURS.get(status, "unsure")) for status in statuses]
    key += [("bar: mean over the seeds", "dim"), ("─ lowest to highest seed", "ink")]
    return _plot("ablation", f"What the gates read, by {axis}", key, panels, columns)


def _plot(kind: str, title: str, key: list[tuple[str, str]], panels: list[Panel], columns: int) -> Plot | None:
    title += f" (the first {_PANELS} of {len(panels):,})" * (len(panels) > _PANELS)
    return Plot(kind, title, svg.figure(title, key, panels[:_PANELS], columns)) if panels else None


def _margin(gate: GateResult) -> Panel | None:
    seeds = [seed for seed in gate.seeds if _finite(seed.value) and _finite(seed.bound)]
    if not seeds:
        return None
    values, bounds = _numbers(seed.value for seed in seeds), _numbers(seed.bound for seed in seeds)
    side, threshold, scale = {">": 1, "<": -1}.get(figures.comparison(gate)[0], 0), bounds[0], ""
    if len(set(bounds)) > 1:  # the threshold is itself measured, so only the distance from it can share an axis
        values = [(value - bound) * (side or 1) for value, bound in zip(values, bounds, strict=True)]
        side, threshold, scale = abs(side), 0, " (the margin is drawn)" if side else " (the difference is drawn)"
    ends = [threshold + side * end for end in gate.interval or () if _finite(end)]
    left, right, top, bottom = 200.0, svg.panel_width(1) - 16, 22, 58
    x = Axis([*values, threshold, *ends], left, right, pad=0.12)
    shapes = [
        svg.text(0, 37, gate.name, left - 14, "ink title"),
        svg.text(0, 54, gate.outcome, colour=_COLOURS.get(gate.outcome, "unsure")),
        svg.text(left, 14, gate.check + scale, right + 16 - left, "ink"),
        *[svg.box(x.at(threshold), top, right if side > 0 else left, bottom, "zone")] * abs(side),
        svg.line([(left, bottom), (right, bottom)], "grid"),
        *_x_ticks(x, top, bottom, 6),
        svg.line([(x.at(threshold), top - 2), (x.at(threshold), bottom + 2)], "ink", 2),
    ]
    if len(ends) == 2:
        shapes.append(svg.line([(x.at(end), bottom - 2) for end in ends], "s0", 4))
    lanes = min(len(seeds), 4)
    for index, (seed, value) in enumerate(zip(seeds, values, strict=True)):
        place = round(x.at(value)), 38 + 8 * (index % lanes - (lanes - 1) / 2)
        shapes.append(svg.dot(*place, "good", 3.5) if seed.holds else svg.cross(*place, "bad"))
    return Panel(76, shapes)


def _curve(name: str, lines: dict[str, list[tuple[float, float]]], width: float) -> Panel:
    steps, values = zip(*(point for points in lines.values() for point in points), strict=True)
    log = min(values) > 1e-290 and max(values) > 200 * min(values)
    y = Axis(values, 150, 24, log=log, pad=0.04)
    left, shapes = _frame(name + " (log scale)" * log, y, width)
    x = Axis(steps, left, width - 12)
    shapes += _x_ticks(x, 150, 154, int(width // 90) + 1)
    shapes += [svg.line([(x.at(a), y.at(b)) for a, b in points], colour, 1.5) for colour, points in lines.items()]
    return Panel(174, shapes)


def _level(name: str, lists: list[list[Any]], width: float) -> Panel:
    columns = [_numbers(each[index] for each in lists if index < len(each)) for index in range(max(map(len, lists)))]
    y = Axis([0, *(value for column in columns for value in column)], 150, 24)
    left, shapes = _frame(name, y, width)
    slot = min((width - 12 - left) / len(columns), 80)
    for index, column in enumerate(columns):
        middle = left + slot * (index + 0.5)
        if index % math.ceil(22 / slot) == 0:
            shapes.append(svg.text(middle, 168, str(index), anchor="middle"))
        if column:
            shapes.append(svg.box(middle - 0.38 * slot, y.at(0), middle + 0.38 * slot, y.at(_mean(column)), "s0", 0.8))
            shapes.append(svg.line([(middle, y.at(min(column))), (middle, y.at(max(column)))], "ink", 1.5))
    return Panel(174, shapes)


def _variants(name: str, variants: dict[str, Judgement], values: list[list[float]], width: float) -> Panel:
    left, bottom = min(max(map(svg.width, variants)) + 12, 0.4 * width), 26 + 22 * len(variants)
    x = Axis([0, *(value for each in values for value in each)], left, width - 66)
    shapes = [svg.text(0, 14, name, width, "ink"), *_x_ticks(x, 24, bottom, int(width // 120))]
    for index, ((variant, judgement), found) in enumerate(zip(variants.items(), values, strict=True)):
        middle = 36 + 22 * index
        shapes.append(svg.text(left - 8, middle + 4, variant, left - 8, anchor="end"))
        if not found:
            shapes.append(svg.text(left + 4, middle + 4, "no valid result"))
            continue
        colour = _COLOURS.get(judgement.verdict.status, "unsure")
        shapes += [
            svg.box(x.at(0), middle - 8, x.at(_mean(found)), middle + 8, colour, 0.8),
            svg.line([(x.at(min(found)), middle), (x.at(max(found)), middle)], "ink", 1.5),
            svg.text(x.at(max(*found, 0)) + 6, middle + 4, number_format.number(_mean(found)), 72, "ink"),
        ]
    return Panel(bottom + 22, shapes)


def _frame(name: str, y: Axis, width: float) -> tuple[float, list[str]]:
    """A panel's title, grid and vertical axis, and where the room for the data starts."""
    ticks = y.ticks()
    left = min(max([28, *(svg.width(label) for _, label in ticks)]) + 8, width / 2)
    shapes = [svg.text(0, 14, name, width, "ink")]
    for place, label in ticks:
        shapes += [svg.line([(left, place), (width - 12, place)], "grid")]
        shapes += [svg.text(left - 6, place + 4, label, left, anchor="end")]
    return left, shapes


def _x_ticks(x: Axis, top: float, bottom: float, count: int) -> list[str]:
    shapes = []
    for place, label in x.ticks(count):
        shapes += [
            svg.line([(place, top), (place, bottom)], "grid"),
            svg.text(place, bottom + 15, label, anchor="middle"),
        ]
    return shapes


def _columns(panels: int) -> int:
    return 1 if panels < 2 else 3 if panels in (3, 9) or panels > 10 else 2


def _finite(value: Any) -> TypeGuard[float]:
    return is_number(value) and abs(value) < 1e290  # leaves room for an axis's arithmetic; NaN fails it too


def _numbers(values: Iterable[Any]) -> list[float]:
    return [float(value) for value in values if _finite(value)]


def _mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)
