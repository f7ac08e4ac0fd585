"""Gates, runs, sweeps and audits on the terminal."""

from collections.abc import Sequence

from ara_cli.judge.audit import Finding
from ara_cli.judge.sweep import Sweep
from ara_cli.ledger.gate_summary import GateSummary
from ara_cli.schema.claim import Claim
from ara_cli.schema.qualifiers import Qualifier, texts
from ara_cli.schema.record import RunRecord
from ara_cli.schema.verdict import GateResult, Verdict
from ara_cli.terminal import printing
from ara_cli.terminal.printing import Cell, Span
from ara_cli.views import effects, gate_words, sweeps, words
from ara_cli.views.audits import compared_variants
from ara_cli.views.goalposts import check
from ara_cli.views.metric_figures import figure

_TABLE_WIDTH = 140  # on a narrower terminal, each gate has a few lines of its own
_WIDEST_NAME, _WIDEST_COLUMN = 36, 24  # in an audit's table; wider text wraps


def print_gates(verdict: Verdict, more: str = "") -> None:
    """Each gate's outcome, effect, threshold and seeds, and what would decide it. `more` is the command for that."""
    heading = gate_words.seeds_heading(verdict)
    rows: list[list[Cell]] = []
    passed_checks = [gate.name for gate in verdict.gates if gate.validity and gate.outcome == "pass"]
    for gate in verdict.gates:
        if gate.validity and gate.outcome == "pass":
            continue
        name: list[Span] = [gate.name, (" (validity)", "dim")] if gate.validity else [gate.name]
        effect, needs, values = _effect(gate), _needs(gate, verdict.unit), _values(gate, verdict)
        if printing.columns() >= _TABLE_WIDTH:
            rows.append([name, printing.state(gate.outcome), effect, needs, values, (check(gate), "dim")])
            continue
        printing.line(*name, "  ", printing.state(gate.outcome), "  ", (check(gate), "dim"))
        if effect:
            printing.line(f"Effect {effect}; needs {needs}", indent=2)
        if values:
            printing.line(f"{heading}: ", *values, indent=2)
    printing.table(["Gate", "Outcome", "Effect", "Needs", heading, "Check"], rows, whole=(1,))
    if passed_checks:
        printing.line(("Validity checks that pass: ", "dim"), ", ".join(passed_checks))
    for remark in gate_words.remarks(verdict, more):
        printing.line(remark)


def print_run(record: RunRecord, qualifiers: Sequence[Qualifier], notes: Sequence[str], commit: str | None) -> None:
    verdict = record.verdict
    printing.line()
    for arm, point in record.experiment.selected.items():
        whose = f" for {arm}" if record.experiment.arms else ""
        printing.line((f"Selected{whose}: ", "dim"), " ".join(words.assignments(point)))
    print_gates(verdict, "" if record.exploratory else gate_words.more_command(record.claim.id, record.setting))
    for note in notes:
        printing.line(("Finding: ", "dim"), note)
    for fault in verdict.faults[1:5]:
        printing.line(fault.splitlines()[0])
    printing.line()
    beside = words.with_aside("", ", ".join(texts(qualifiers)))
    setting = words.on_setting("", record.setting)
    printing.line(
        (record.claim.id, "bold"), f"{setting}: ", printing.state(verdict.status), f"{beside}: {words.why(verdict)}."
    )
    print_saved(record.claim.id, record.id, commit)


def print_saved(claim_id: str, record_id: str, commit: str | None) -> None:
    where = f"evidence/{claim_id}/{record_id}"
    printing.line((f"Commit {commit[:7]}: {where}" if commit else f"Waiting for its commit: {where}", "dim"))


def print_sweep(sweep: Sweep | None) -> None:
    """The grid, with its winners."""
    if not sweep or not sweep.experiment.select:
        return
    printing.heading("Sweep")
    printing.line(sweeps.how_selected(sweep), indent=2)
    rows: list[list[Cell]] = [
        [row.arm, row.point, row.result, ("winner", "bold") if row.won else ""] for row in sweeps.grid_rows(sweep)
    ]
    printing.table(["Arm", "Point", sweep.experiment.select.metric, "Selected"], rows, whole=(3,), indent=2)


def print_audit(finding: Finding, claim: Claim | None = None) -> None:
    """Variants against gates and the metrics that they read. `claim` is what it was judged under, if not its own."""
    paths = words.key_metrics(claim or finding.record.claim)
    gates = [gate.name for gate in finding.baseline.verdict.gates if not gate.validity]
    header, compared = [finding.record.axis.capitalize(), "Status", *gates, *paths], compared_variants(finding)
    rows: list[list[Cell]] = []
    for name, judgement in compared.items():
        outcomes = [_outcome(gate) for gate in judgement.verdict.gates if not gate.validity]
        values = [figure(judgement, path) for path in paths.values()]
        rows.append([name, printing.state(judgement.verdict.status), *outcomes, *values])
    names = list(compared)
    if len(header) > max(len(rows) + 1, 5):  # many gates and few variants read better turned round
        rows = [list(column) for column in zip(header, *rows, strict=True)][1:]
        header, names = [header[0], *names], header[1:]
    # Rich would narrow a column until a status breaks in two, so columns that do not fit go in a further table.
    first = max(map(len, [header[0], *names]))
    column_width = 2 + min(max(map(len, ["inconclusive", *header[1:]])), _WIDEST_COLUMN)
    fitting = max(1, (printing.columns() - min(first, _WIDEST_NAME)) // column_width)
    whole = [0] if first <= _WIDEST_NAME else []
    for start in range(1, len(header), fitting):
        if start > 1:
            printing.line()
        part = slice(start, start + fitting)
        printing.table([header[0], *header[part]], [[row[0], *row[part]] for row in rows], whole)
    printing.line(finding.sentence)


def _effect(gate: GateResult) -> str:
    summary = GateSummary.of(gate)
    effect = words.with_aside(effects.estimate(summary), effects.interval(summary))
    return f"{gate.measures} = {effect}" if effect and gate_words.rearranged(gate) else effect


def _needs(gate: GateResult, unit: str) -> str:
    return f"{effects.needs(GateSummary.of(gate))} {gate_words.judged_on(gate, unit)}" if gate.thresholds else ""


def _outcome(gate: GateResult) -> Cell:
    return [printing.state(gate.outcome), f" {effects.measured(GateSummary.of(gate))}".rstrip()] if gate.seeds else ""


def _values(gate: GateResult, verdict: Verdict) -> list[Span]:
    spans: list[Span] = []
    for value in gate_words.seed_values(gate, verdict):
        if spans:
            spans.append(", ")
        spans.append((value.text, "red") if value.fails else value.text)
    return spans
