"""One claim on the terminal: `ara show`."""

from collections.abc import Sequence

from ara_cli.judge.standing import SettingStanding, Standing
from ara_cli.messages import harmless
from ara_cli.schema.record import MAIN
from ara_cli.views import terminal, words
from ara_cli.views.amendments import check
from ara_cli.views.status_table import status_spans
from ara_cli.views.verdict_text import print_audit, print_gates

_HISTORY = 30


def print_claim(standing: Standing, waiting: Sequence[str], local_files: Sequence[str]) -> None:
    claim, main = standing.claim, standing.main
    terminal.line((claim.id, "bold"), f"  {claim.title}".rstrip())
    _print_status(standing, main)
    terminal.line()
    typed = claim.imported.status if claim.imported else ""
    facts = {
        "Statement": [claim.statement],
        "Falsified if": [claim.falsified_if],
        "In scope": [f"• {note}" for note in claim.scope.inside],
        "Out of scope": [f"• {note}" for note in claim.scope.out],
        "Depends on": [", ".join(claim.depends_on)],
        "Typed status": [typed and f"{typed} (its authors' word, not a verdict)"],
    }
    rows: list[list[terminal.Cell]] = [
        [("" if index else name, "bold"), " ".join(text.split())]
        for name, texts in facts.items()
        for index, text in enumerate(filter(None, texts))
    ]
    terminal.table(None, rows, whole=(0,))
    if not main.judgement and claim.checks:
        terminal.heading("Gates")
        terminal.table(None, [[name, check(gate)] for name, gate in claim.checks.items()], indent=2)
    for row in standing.settings:
        _print_setting(standing, row)
    if records := standing.history.records:
        terminal.heading("History" + f" (the last {_HISTORY} of {len(records)})" * (len(records) > _HISTORY))
        events: list[list[terminal.Cell]] = [
            [(r.id, "dim"), words.event(r, standing.history) + " Not committed yet." * (r.id in waiting)]
            for r in records[-_HISTORY:]
        ]
        terminal.table(None, events, whole=(0,), indent=2)
    if local_files:
        terminal.heading("On this machine only")
        for name in local_files:
            print(f"  {harmless(name)}")  # never wrapped, so that it can be copied


def _print_status(standing: Standing, row: SettingStanding) -> None:
    beside = f" ({', '.join(row.qualifiers)})" * bool(row.qualifiers)
    if row.changes:
        reason = "; ".join(row.changes[:8]) + "; …" * (len(row.changes) > 8)
    elif row.judgement:
        reason = words.why(row.judgement.verdict)
    else:
        reason = words.why_open(row, standing.history)
    terminal.line(*status_spans(row.status, row.was), f"{beside}: {reason}.")


def _print_setting(standing: Standing, row: SettingStanding) -> None:
    if row.setting.key != MAIN:
        terminal.heading(f"Setting {row.setting.name}")
        _print_status(standing, row)
    if not (row.run and row.judgement):
        return
    terminal.line()
    if row.changes:
        terminal.line(words.OF_THE_LAST_RUN)
    print_gates(row.judgement.verdict)
    for fault in row.judgement.verdict.faults[:10]:
        terminal.line(fault)
    for note in row.notes:
        terminal.line(("Finding: ", "dim"), note)
    for finding in row.findings:
        terminal.line()
        print_audit(finding, row.run.claim if row.changes else standing.claim)
    if row.setting.key == MAIN and (sources := [*row.run.experiment.sources, *row.run.experiment.data]):
        terminal.heading("Sources")
        terminal.line(", ".join(name.removeprefix("@") for name in sources), indent=2)
