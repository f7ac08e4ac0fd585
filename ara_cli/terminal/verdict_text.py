"""Runs and audits on the terminal."""

from collections.abc import Sequence

from ara_cli.judge.audit import Finding
from ara_cli.schema.claim import Claim
from ara_cli.schema.qualifiers import Qualifier, texts
from ara_cli.schema.record import MAIN, RunRecord
from ara_cli.schema.verdict import GateResult, Verdict
from ara_cli.terminal import printing
from ara_cli.terminal.printing import Cell, Span
from ara_cli.views import number_format, words
from ara_cli.views.audits import compared_variants
from ara_cli.views.goalposts import check

_LISTED_SEEDS = 6
_WIDEST_NAME, _WIDEST_COLUMN = 36, 24  # in an audit's table; wider text wraps


def print_gates(verdict: Verdict) -> None:
    """Each gate with its outcome and its value on each seed."""
    seeds = list(dict.fromkeys(seed.seed for gate in verdict.gates for seed in gate.seeds))
    listed = f"{verdict.unit.capitalize()}{'s' * (len(seeds) > 1)} {', '.join(map(str, seeds))}"
    header = listed if len(seeds) <= _LISTED_SEEDS else words.count(len(seeds), verdict.unit)
    rows: list[list[Cell]] = []
    for gate in verdict.gates:
        name: list[Span] = [gate.name, *([(" (validity)", "dim")] if gate.validity else [])]
        rows.append([name, printing.state(gate.outcome), _values(gate, verdict.unit), check(gate)])
    if printing.columns() < 120:  # the check goes under its gate's name
        rows = [[[*name, (f"\n{text}", "dim")], outcome, values] for name, outcome, values, text in rows]
    printing.table(["Gate", "Outcome", header, "Check"], rows, whole=(1,))


def print_run(record: RunRecord, qualifiers: Sequence[Qualifier], notes: Sequence[str], commit: str | None) -> None:
    verdict = record.verdict
    printing.line()
    print_gates(verdict)
    for note in notes:
        printing.line(("Finding: ", "dim"), note)
    for fault in verdict.faults[1:5]:
        printing.line(fault.splitlines()[0])
    printing.line()
    setting = f" on {record.setting.name}" * (record.setting.key != MAIN)
    beside = f" ({', '.join(texts(qualifiers))})" * bool(qualifiers)
    printing.line(
        (record.claim.id, "bold"), f"{setting}: ", printing.state(verdict.status), f"{beside}: {words.why(verdict)}."
    )
    print_saved(record.claim.id, record.id, commit)


def print_saved(claim_id: str, record_id: str, commit: str | None) -> None:
    where = f"evidence/{claim_id}/{record_id}"
    printing.line((f"Commit {commit[:7]}: {where}" if commit else f"Waiting for its commit: {where}", "dim"))


def print_audit(finding: Finding, claim: Claim | None = None) -> None:
    """Variants against gates and the metrics that they read. `claim` is what it was judged under, if not its own."""
    metrics = words.key_metrics(claim or finding.record.claim)
    gates = [gate.name for gate in finding.baseline.verdict.gates if not gate.validity]
    header, compared = [finding.record.axis.capitalize(), "Status", *gates, *metrics], compared_variants(finding)
    rows: list[list[Cell]] = [
        [
            name,
            printing.state(each.verdict.status),
            *(printing.state(gate.outcome) if gate.seeds else "" for gate in each.verdict.gates if not gate.validity),
            *(number_format.figure(each, path) for path in metrics.values()),
        ]
        for name, each in compared.items()
    ]
    names = list(compared)
    if len(header) > max(len(rows) + 1, 5):  # many gates and few variants read better turned round
        rows = [list(each) for each in zip(header, *rows, strict=True)][1:]
        header, names = [header[0], *names], header[1:]
    # Rich would narrow a column until a status breaks in two, so columns that do not fit go in a further table.
    first = max(map(len, [header[0], *names]))
    each_column = 2 + min(max(map(len, ["inconclusive", *header[1:]])), _WIDEST_COLUMN)
    fitting = max(1, (printing.columns() - min(first, _WIDEST_NAME)) // each_column)
    whole = (0,) * (first <= _WIDEST_NAME)
    for start in range(1, len(header), fitting):
        if start > 1:
            printing.line()
        part = slice(start, start + fitting)
        printing.table([header[0], *header[part]], [[row[0], *row[part]] for row in rows], whole)
    printing.line(finding.sentence)


def _values(gate: GateResult, unit: str) -> list[Span]:
    spans: list[Span] = []
    if len(gate.seeds) > _LISTED_SEEDS:
        spans.append(number_format.many_seeds(gate, unit))
    else:
        for seed in gate.seeds:
            text = number_format.gate_value(gate, seed) + " (repeats disagree)" * (
                seed.holds is None and seed.value is not None
            )
            between = "  " if " " not in text else "\n" if printing.columns() < 160 else ",  "
            spans += [between * bool(spans), (f"{text} ✗", "red") if seed.holds is False else text]
    return spans + (
        [(f"\n{gate.level or 0:.2%} interval: {number_format.interval(gate)}", "dim")] if gate.interval else []
    )
