"""Two records on the terminal: `ara diff`."""

from typing import Any

from ara_cli.ledger.gate_summary import GateSummary
from ara_cli.schema.verdict import GateResult
from ara_cli.terminal import printing
from ara_cli.terminal.printing import Cell
from ara_cli.views import effects, plain, words
from ara_cli.views.goalposts import check
from ara_cli.views.number_format import exact, number
from ara_cli.views.record_diff import Diff, Difference, Figure, MetricChange

_METRICS = 40


def print_diff(diff: Diff) -> None:
    for letter, side in (("A", diff.a), ("B", diff.b)):
        printing.line(
            (letter, "bold"), f"  {side.record}  {side.claim} on {side.setting}: ", printing.state(side.status)
        )
    same = []
    parts = {"Params": diff.params, "Experiment": diff.experiment, "Packages": diff.packages, "Machine": diff.machine}
    for heading, differences in parts.items():
        rows: list[list[Cell]] = [[found.name, _value(found.a), _value(found.b)] for found in differences]
        _print_part([heading, "A", "B"], rows)
        if not rows:
            same.append(heading.lower())
    _print_part(["Sources", "From A to B"], [[found.name, _source_change(found)] for found in diff.sources])

    # The largest changes against their spread come first, and one without a spread before them all.
    metrics = sorted(diff.metrics, key=lambda change: (change.in_stds is not None, -abs(change.in_stds or 0)))
    _print_part(["Metrics", "A (mean ± std)", "B", "Change"], list(map(_metric_row, metrics[:_METRICS])))
    if len(metrics) > _METRICS:
        printing.line(f"And {len(metrics) - _METRICS:,} more, which --json lists.")
    gates: list[list[Cell]] = [[gate.name, _gate(gate.a, gate.b), _gate(gate.b, gate.a)] for gate in diff.gates]
    _print_part(["Gates", "A", "B"], gates)

    printing.line()
    if diff.private_reads:
        printing.line(f"Outside git, {words.count(diff.private_reads, 'file')} that both read had other content.")
    if not diff.sources_compared:
        printing.line("The sources cannot be compared, since one record is of format 1.")
    elif not diff.sources:
        same.append("sources")
    if diff.same_metrics:
        same.append(words.count(diff.same_metrics, "metric"))
    if not gates:
        same.append("gates")
    if same:
        printing.line((f"The same: {', '.join(same)}.", "dim"))


def _print_part(header: list[str], rows: list[list[Cell]]) -> None:
    if rows:
        printing.line()
        printing.table(header, rows)


def _value(value: Any) -> str:
    if value is None:
        return "(none)"
    return plain.line(value if isinstance(value, str) else exact(value), 300)


def _source_change(difference: Difference) -> str:
    if difference.a is None:
        return "new"
    return "no longer read" if difference.b is None else "changed"


def _metric_row(metric: MetricChange) -> list[Cell]:
    change = ""
    if metric.change is not None:
        change = f"+{number(metric.change)}" if metric.change > 0 else number(metric.change)
    if metric.in_stds is not None:
        change += f" ({number(abs(metric.in_stds), 2)} std)"
    return [metric.name, _figure(metric.a), _figure(metric.b), change]


def _figure(figure: Figure | None) -> str:
    if figure is None:
        return "(none)"
    return number(figure.mean) if figure.std is None else f"{number(figure.mean)} ± {number(figure.std, 2)}"


def _gate(gate: GateResult | None, other: GateResult | None) -> Cell:
    if gate is None:
        return "(none)"
    text = effects.brief(GateSummary.of(gate)) if gate.seeds else ""
    if other is None or check(other) != check(gate):
        text = words.with_aside(text, check(gate))
    return [printing.state(gate.outcome), f" {text.strip()}".rstrip()]
