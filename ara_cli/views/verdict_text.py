"""Runs and audits on the terminal."""

from collections.abc import Sequence

from ara_cli.judge.audit import Finding
from ara_cli.schema.claim import SEEDS_AXIS
from ara_cli.schema.record import MAIN, GateResult, Record, RunRecord, Verdict
from ara_cli.views import terminal, words
from ara_cli.views.terminal import Cell, Span

_LISTED_SEEDS = 6


def print_gates(verdict: Verdict, indent: int = 0) -> None:
    """Each gate with its outcome and its value on each seed."""
    seeds = list(dict.fromkeys(seed.seed for gate in verdict.gates for seed in gate.seeds))
    listed = f"{verdict.unit.capitalize()}{'s' * (len(seeds) > 1)} {', '.join(map(str, seeds))}"
    header = listed if len(seeds) <= _LISTED_SEEDS else words.count(len(seeds), verdict.unit)
    rows: list[list[Cell]] = []
    for gate in verdict.gates:
        name: list[Span] = [gate.name, *([(" (validity)", "dim")] if gate.validity else [])]
        check = gate.check.strip() + " (over the mean)" * (gate.over == "mean")
        rows.append([name, terminal.state(gate.outcome), _values(gate), check])
    if terminal.columns() < 120:  # the check goes under its gate's name
        rows = [[[*name, (f"\n{check}", "dim")], outcome, values] for name, outcome, values, check in rows]
    terminal.table(["Gate", "Outcome", header, "Check"], rows, whole=(1,), indent=indent)


def print_run(record: RunRecord, qualifiers: Sequence[str], notes: Sequence[str], commit: str | None) -> None:
    verdict = record.verdict
    terminal.line()
    print_gates(verdict)
    for note in notes:
        terminal.line(("Finding: ", "dim"), note)
    for fault in verdict.faults[1:5]:
        terminal.line(fault.splitlines()[0])
    terminal.line()
    setting = f" on {record.setting.name}" * (record.setting.key != MAIN)
    beside = f" ({', '.join(qualifiers)})" * bool(qualifiers)
    terminal.line(
        (record.claim.id, "bold"), f"{setting}: ", terminal.state(verdict.status), f"{beside}: {words.why(verdict)}."
    )
    print_saved(record, commit)


def print_saved(record: Record, commit: str | None) -> None:
    where = f"evidence/{record.claim.id}/{record.id}"
    terminal.line((f"Commit {commit[:7]}: {where}" if commit else f"Waiting for its commit: {where}", "dim"))


def print_audit(finding: Finding, indent: int = 0) -> None:
    """Variants against gates, then against the metrics that the gates read, with their spread over seeds."""
    claim, axis = finding.record.claim, finding.record.axis
    compared = {f"seeds {name}" if axis == SEEDS_AXIS else name: each for name, each in finding.variants.items()}
    if axis == SEEDS_AXIS or all(each.experiment != finding.record.experiment.hash for each in finding.record.variants):
        compared = {"(baseline)": finding.baseline} | compared
    metrics = words.key_metrics(claim)
    header = [
        axis.capitalize(),
        "Status",
        *(gate.name for gate in finding.baseline.verdict.gates if not gate.validity),
        *metrics,
    ]
    rows: list[list[Cell]] = [
        [
            name,
            terminal.state(judgement.verdict.status),
            *(terminal.state(gate.outcome) for gate in judgement.verdict.gates if not gate.validity),
            *(words.spread(words.over_seeds(judgement, path)) for path in metrics.values()),
        ]
        for name, judgement in compared.items()
    ]
    if len(header) > max(len(rows) + 1, 5):  # many gates and few variants read better turned round
        turned = [list(each) for each in zip(header, *rows, strict=True)]
        terminal.table([header[0], *compared], turned[1:], whole=(0,) * (max(map(len, header)) < 36), indent=indent)
    else:
        terminal.table(header, rows, whole=(0, 1), indent=indent)
    terminal.line(finding.sentence, indent=indent)


def _values(gate: GateResult) -> list[Span]:
    if len(gate.seeds) > _LISTED_SEEDS:
        held = f"holds on {sum(bool(seed.holds) for seed in gate.seeds)}"
        measured = words.spread([seed.value for seed in gate.seeds if isinstance(seed.value, float)])
        spans: list[Span] = [", ".join(filter(None, [measured, held]))]
    else:
        spans = []
        for seed in gate.seeds:
            text = words.gate_value(gate, seed)
            between = "  " if " " not in text else "\n" if terminal.columns() < 160 else ",  "
            spans += [between * bool(spans), text if seed.holds else (f"{text} ✗", "red")]
    return spans + ([(f"\n95% margin: {words.interval(gate)}", "dim")] if gate.interval else [])
