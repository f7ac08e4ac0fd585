"""One claim on the terminal: `ara show`."""

from collections.abc import Sequence

from ara_cli.judge.claim_status import ClaimStatus, SettingStatus
from ara_cli.schema.qualifiers import texts
from ara_cli.schema.record import MAIN
from ara_cli.terminal import printing
from ara_cli.terminal.status_table import status_spans
from ara_cli.terminal.verdict_text import print_audit, print_gates
from ara_cli.text import harmless
from ara_cli.views import words
from ara_cli.views.goalposts import check

_HISTORY = 30


def print_claim(claim_status: ClaimStatus, waiting: Sequence[str], local_files: Sequence[str]) -> None:
    claim, main = claim_status.claim, claim_status.main
    printing.line((claim.id, "bold"), f"  {claim.title}".rstrip())
    _print_status(claim_status, main)
    printing.line()
    typed = claim.imported.status if claim.imported else ""
    facts = {
        "Statement": [claim.statement],
        "Falsified if": [claim.falsified_if],
        "In scope": [f"• {note}" for note in claim.scope.inside],
        "Out of scope": [f"• {note}" for note in claim.scope.out],
        "Depends on": [", ".join(claim.depends_on)],
        "Typed status": [typed and f"{typed} (its authors' word, not a verdict)"],
    }
    rows: list[list[printing.Cell]] = [
        [("" if index else name, "bold"), " ".join(text.split())]
        for name, texts in facts.items()
        for index, text in enumerate(filter(None, texts))
    ]
    printing.table(None, rows, whole=(0,))
    if not main.judgement and claim.checks:
        printing.heading("Gates")
        printing.table(None, [[name, check(gate)] for name, gate in claim.checks.items()], indent=2)
    for row in claim_status.settings:
        _print_setting(claim_status, row)
    if records := claim_status.history.records:
        printing.heading("History" + f" (the last {_HISTORY} of {len(records)})" * (len(records) > _HISTORY))
        events: list[list[printing.Cell]] = [
            [(r.id, "dim"), words.event(r, claim_status.history) + " Not committed yet." * (r.id in waiting)]
            for r in records[-_HISTORY:]
        ]
        printing.table(None, events, whole=(0,), indent=2)
    if local_files:
        printing.heading("On this machine only")
        for name in local_files:
            print(f"  {harmless(name)}")  # never wrapped, so that it can be copied


def _print_status(claim_status: ClaimStatus, row: SettingStatus) -> None:
    beside = f" ({', '.join(texts(row.qualifiers))})" * bool(row.qualifiers)
    if row.changes:
        reason = "; ".join(change.sentence for change in row.changes[:8]) + "; …" * (len(row.changes) > 8)
    elif row.judgement:
        reason = words.why(row.judgement.verdict)
    else:
        reason = words.why_open(row, claim_status.history)
    printing.line(*status_spans(row.status, row.was), f"{beside}: {reason}.")


def _print_setting(claim_status: ClaimStatus, row: SettingStatus) -> None:
    if row.setting.key != MAIN:
        printing.heading(f"Setting {row.setting.name}")
        _print_status(claim_status, row)
    if not (row.run and row.judgement):
        return
    printing.line()
    if row.changes:
        printing.line(words.OF_THE_LAST_RUN)
    print_gates(row.judgement.verdict)
    for fault in row.judgement.verdict.faults[:10]:
        printing.line(fault)
    for note in row.notes:
        printing.line(("Finding: ", "dim"), note)
    for finding in row.findings:
        printing.line()
        print_audit(finding, row.run.claim if row.changes else claim_status.claim)
    if row.setting.key == MAIN and (sources := sorted(row.reads.sources)):
        printing.heading("Sources")
        printing.line(", ".join(name.removeprefix("@") for name in sources), indent=2)
