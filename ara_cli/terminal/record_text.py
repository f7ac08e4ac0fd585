"""One record on the terminal: `ara show RECORD`."""

from ara_cli.judge.audit import assess
from ara_cli.judge.history import History
from ara_cli.judge.sweep import sweep_of
from ara_cli.judge.version import Version
from ara_cli.schema.record import AuditRecord, Record, RunRecord, SweepRecord, TrialRecord
from ara_cli.schema.trial import Trial
from ara_cli.terminal import claim_text, printing, verdict_text
from ara_cli.terminal.printing import Cell
from ara_cli.views import words
from ara_cli.views.number_format import number
from ara_cli.views.result_rows import numbers_in

_TRIALS, _NUMBERS = 60, 6


def print_record(record: Record, history: History) -> None:
    """`history` is its claim's, as it is now."""
    printing.line((record.claim.id, "bold"), f"  {record.id}  {record.time:%Y-%m-%d %H:%M} UTC")
    printing.line(words.event(record, history))
    if isinstance(record, RunRecord):
        _print_verdict(record)
    elif isinstance(record, AuditRecord):
        printing.line()
        verdict_text.print_audit(assess(record, history.as_of(record)))
    elif isinstance(record, SweepRecord):
        verdict_text.print_sweep(sweep_of(Version.of(history.as_of(record), record), record.experiment))
    if not isinstance(record, TrialRecord):
        return
    _print_trials(record.trials)
    claim_text.print_samples(record.trials)
    printing.heading("What it was given")
    claim_text.print_facts(_given(record), indent=2)
    claim_text.print_reads(record.trials)


def _print_verdict(run: RunRecord) -> None:
    beside = words.with_aside("", ", ".join(run.verdict.qualifiers))
    printing.line("When it was made: ", printing.state(run.verdict.status), f"{beside}: {words.why(run.verdict)}.")
    printing.line()
    verdict_text.print_gates(run.verdict)
    for fault in run.verdict.faults[:10]:
        printing.line(fault)
    for absent in run.absent:
        printing.line(f"This branch lacked {absent.id}, {words.absent_run(absent)}.")


def _print_trials(trials: list[Trial]) -> None:
    rows: list[list[Cell]] = []
    for trial in sorted(trials, key=lambda trial: trial.ending == "finished")[:_TRIALS]:
        numbers = [f"{name} {number(value)}" for name, value in numbers_in(trial.metrics)]
        time = "" if trial.seconds is None else f"{number(trial.seconds, 3)} s"
        rows.append([trial.name, words.ending(trial), time, words.some(numbers, _NUMBERS)])
    if rows:
        printing.heading(f"Trials (the first {_TRIALS} of {len(trials):,})" if len(trials) > _TRIALS else "Trials")
        printing.table(["Trial", "Ending", "Time", "Metrics"], rows, indent=2)


def _given(record: TrialRecord) -> dict[str, list[str]]:
    experiment = record.experiment
    return {
        "Stages": [f"{name}: {words.command_line(stage)}" for name, stage in experiment.stages.items()],
        "Command": [words.command_line(experiment)],
        "Params": [" ".join(words.assignments(experiment.params))],
        "Arms": [f"{arm}: {' '.join(words.assignments(own))}" for arm, own in experiment.arms.items()],
        "Selected": [f"{arm}: {' '.join(words.assignments(point))}" for arm, point in experiment.selected.items()],
        "Inputs": [f"{name}: {given.path} ({given.sha256[:12]})" for name, given in experiment.inputs.items()],
        "Commit": [(record.commit or "")[:12]],
        "Not in git then": [", ".join(record.uncommitted)],
        "Machine": [words.machine(record.machine) if record.machine else ""],
    }
