"""One claim on the terminal: `ara show ID`."""

from collections.abc import Mapping, Sequence

from ara_cli.judge.claim_status import ClaimStatus, SettingStatus
from ara_cli.judge.history import History
from ara_cli.schema.claim import Claim
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.qualifiers import texts
from ara_cli.schema.reads import shown_name
from ara_cli.schema.record import MAIN
from ara_cli.schema.trial import Trial, merged_reads
from ara_cli.terminal import printing
from ara_cli.terminal.printing import Cell
from ara_cli.terminal.status_table import status_spans
from ara_cli.terminal.verdict_text import print_audit, print_gates, print_sweep
from ara_cli.text import harmless
from ara_cli.views import gate_words, sweeps, words
from ara_cli.views.goalposts import check

_HISTORY, _SAMPLES = 30, 5


def print_claim(
    status: ClaimStatus, waiting: Sequence[str], local_files: Sequence[str], stage_outputs: Sequence[str]
) -> None:
    """`local_files` and `stage_outputs` are lines that say where things lie on this machine."""
    claim, main = status.claim, status.main
    printing.line((claim.id, "bold"), f"  {claim.title}".rstrip())
    _print_status(status, main)
    printing.line()
    print_facts(_facts(claim))
    if not main.judgement and claim.checks:
        printing.heading("Gates")
        printing.table(None, [[name, check(gate)] for name, gate in claim.checks.items()], indent=2)
    for row in status.settings:
        _print_setting(status, row)
    _print_history(status.history, waiting)
    for heading, lines in (("Stage outputs", stage_outputs), ("On this machine only", local_files)):
        if lines:
            printing.heading(heading)
        for line in lines:
            print(f"  {harmless(line)}")  # never wrapped, so that it can be copied


def print_facts(facts: Mapping[str, Sequence[str]], indent: int = 0) -> None:
    """Each name beside its lines. A name without any is left out."""
    rows: list[list[Cell]] = []
    for name, lines in facts.items():
        for index, line in enumerate(filter(None, lines)):
            rows.append([("" if index else name, "bold"), " ".join(line.split())])
    printing.table(None, rows, whole=(0,), indent=indent)


def print_stages(experiment: Experiment, trials: Sequence[Trial]) -> None:
    if experiment.stages and trials:
        printing.heading("Stages")
        rows = [list(row) for row in sweeps.stage_rows(experiment, trials)]
        printing.table(["Stage", "Command", "Trials", "Time in all"], rows, indent=2)


def print_samples(trials: Sequence[Trial]) -> None:
    """The first few outputs of the first trial that chose to show any."""
    trial = next((trial for trial in trials if trial.samples), None)
    if trial:
        printing.heading(f"Samples from {trial.name}")
        for sample in trial.samples[:_SAMPLES]:
            printing.line(" ".join(sample.split()), indent=2)


def print_reads(trials: Sequence[Trial]) -> None:
    """What some trials read, and who saw it."""
    if not trials:
        return
    reads = merged_reads(trials)
    printing.heading("What it read")
    inherited = f"{', '.join(reads.variables)}. {words.INHERITED_ADVICE}" if reads.variables else ""
    facts = {
        "Sources": [", ".join(shown_name(name) for name in sorted(reads.sources))],
        "Packages": [", ".join(f"{name} {version}" for name, version in sorted(reads.packages.items()))],
        "Private reads": [words.count(len(reads.private), "file") if reads.private else ""],
        "Inherited variables": [inherited],
        "Watched by": [words.watched_by(trials)],
    }
    print_facts(facts, indent=2)


def _facts(claim: Claim) -> dict[str, list[str]]:
    facts = {
        "Statement": [claim.statement],
        "Falsified if": [claim.falsified_if],
        "In scope": [f"• {note}" for note in claim.scope.inside],
        "Out of scope": [f"• {note}" for note in claim.scope.out],
        "Depends on": [", ".join(claim.depends_on)],
    }
    if claim.reported:
        facts["Reported"] = [claim.reported.status, claim.reported.note, claim.reported.source]
    if claim.imported and claim.imported.status:
        facts["Typed status"] = [f"{claim.imported.status} (its authors' word, not a verdict)"]
    if claim.imported:
        from ara_cli.exchange.evidence_pointers import evidence_pointers  # it brings the importer's vocabulary

        facts["Their evidence"] = evidence_pointers(claim)
    return facts


def _print_status(status: ClaimStatus, row: SettingStatus) -> None:
    if row.changes:
        reason = words.some([change.sentence for change in row.changes], 8, "; ")
    elif row.judgement:
        reason = words.why(row.judgement.verdict)
    else:
        reason = words.why_open(row, status.history)
    beside = words.with_aside("", ", ".join(texts(row.qualifiers)))
    printing.line(*status_spans(row.status, row.was), f"{beside}: {reason}.")
    if row.nothing_to_launch:
        printing.line("The ledger holds trials of the files as they are now, so a run will launch nothing.")


def _print_setting(status: ClaimStatus, row: SettingStatus) -> None:
    if row.setting.key != MAIN:
        printing.heading(f"Setting {row.setting.name}")
        _print_status(status, row)
    if not row.judged:
        return
    judgement = row.judged.judgement
    printing.line()
    if row.changes:
        printing.line(words.OF_THE_LAST_RUN)
    print_gates(judgement.verdict, "" if row.changes else gate_words.more_command(status.claim.id, row.setting))
    for fault in judgement.verdict.faults[:10]:
        printing.line(fault)
    for note in row.notes:
        printing.line(("Finding: ", "dim"), note)
    for finding in row.findings:
        printing.line()
        print_audit(finding, row.judged.run.claim if row.changes else status.claim)
    print_sweep(row.sweep)
    print_stages(row.judged.experiment, row.trials)
    print_samples([trial for sample in judgement.latest for trial in sample.trials])
    if row is next(other for other in status.settings if other.judged):
        print_reads(row.trials)


def _print_history(history: History, waiting: Sequence[str]) -> None:
    records = history.records
    rows: list[list[Cell]] = []
    for record in records[-_HISTORY:]:
        event = words.event(record, history)
        rows.append([(record.id, "dim"), f"{event} Not committed yet." if record.id in waiting else event])
    if rows:
        printing.heading(f"History (the last {_HISTORY} of {len(records)})" if len(records) > _HISTORY else "History")
        printing.table(None, rows, whole=(0,), indent=2)
    if history.absent:
        printing.heading("Runs that this branch lacks")
        absent: list[list[Cell]] = [[(run.id, "dim"), words.absent_run(run)] for run in history.absent]
        printing.table(None, absent, whole=(0,), indent=2)
