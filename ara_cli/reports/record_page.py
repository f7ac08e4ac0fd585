"""The files that lie beside a record's `evidence.yaml`.

They never change. So they link only to each other, and cite no commit, which a squash merge may take away.
"""

from ara_cli.events import Events
from ara_cli.judge.amendments import amendments
from ara_cli.judge.audit import assess
from ara_cli.judge.bad_news import Judged
from ara_cli.judge.claim_status import Present, SettingStatus, Staleness, claim_status, verdict_qualifiers
from ara_cli.judge.history import History
from ara_cli.judge.record_rules import rules_of
from ara_cli.judge.sweep import sweep_of
from ara_cli.judge.version import Version, judge_record
from ara_cli.reports import figures, plots, provenance, sections
from ara_cli.reports.sections import Gallery
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.qualifiers import Kind, Qualifier
from ara_cli.schema.record import (
    AuditRecord,
    JudgedRecord,
    KeepRecord,
    NoteRecord,
    Record,
    RunRecord,
    SweepRecord,
    TrialRecord,
)
from ara_cli.schema.trial import Trial
from ara_cli.views import gate_words, number_format, trace, words
from ara_cli.views import markdown as md

_BUDGET = 300_000  # bytes of page and plots; `evidence.yaml` needs the rest of a record's megabyte


def record_files(record: Record, history: History, events: Events) -> dict[str, bytes]:
    """A record's page, tree and plots, by file name. `history` holds the record and those before it."""
    tree = {trace.TREE_FILE: trace.tree_bytes(trace.record_tree(record, history))}
    try:
        files = full_page(record, history)
        if sum(map(len, files.values())) <= _BUDGET:
            return files | tree
    except Exception as error:  # a record that cannot be sealed would hold up every later one
        events.say(f"The page of {record.id} is a short one, since ara could not draw it ({type(error).__name__}).")
    return {"README.md": md.page([_title(record), md.text(words.event(record, history)), _links(record)])} | tree


def full_page(record: Record, history: History) -> dict[str, bytes]:
    """A record's page with its plots."""
    gallery = Gallery()
    if isinstance(record, RunRecord):
        body = _run(record, history, gallery)
    elif isinstance(record, AuditRecord):
        body = _audit(record, history, gallery)
    elif isinstance(record, SweepRecord):
        body = _sweep(record, history)
    elif isinstance(record, KeepRecord):
        body = _keep(record)
    elif isinstance(record, NoteRecord):
        body = [f"**{record.type.replace('_', ' ').capitalize()}:** {md.text(record.text, 20_000)}"]
    else:
        body = [f"The record {md.code(record.retracts)} no longer counts. It stays in the ledger.", _reason(record)]
    if isinstance(record, TrialRecord):
        body += _trials(record)
    opening, *rest = body
    claim = f"**The claim:** {md.text(record.claim.statement, 20_000)}"
    return {"README.md": md.page([_title(record), opening, claim, *rest, _links(record)])} | gallery.files


def _title(record: Record) -> str:
    kind = f"exploratory {record.kind}" if isinstance(record, RunRecord) and record.exploratory else record.kind
    if isinstance(record, TrialRecord):
        kind = words.on_setting(kind, record.setting)
    return f"# {md.text(record.claim.id)}: {md.text(kind)}, {sections.when(record)}"


def _links(record: Record) -> str:
    files = f"{md.link('evidence.yaml', 'evidence.yaml')} and {md.link(trace.TREE_FILE, trace.TREE_FILE)}"
    return (
        f"Record {md.code(record.id)}, in full in {files}. This page never changes: the claim's scope, and any later "
        f"run or retraction, are in {md.link('the folder of the claim', '../')}."
    )


def _reason(record: Record) -> str:
    return f"**Reason:** {md.text(record.reason)}" if record.reason.strip() else ""


def _run(record: RunRecord, history: History, gallery: Gallery) -> list[str]:
    verdict, row = record.verdict, _status_when_made(record, history)
    assert row.judgement
    sentence = f"{sections.status(verdict.status, row.qualifiers)}: {md.text(words.why(verdict))}."
    more = gate_words.more_command(record.claim.id, record.setting)
    if record.exploratory:
        changed = md.text(", ".join(words.assignments(record.overrides)))
        sentence = f"{words.with_aside('**Exploratory, and never counted**', changed)}. On its own: {sentence}"
        more = ""
    moved = amendments(history).get(record.id)
    absent = [f"{md.code(run.id)}, {md.text(words.absent_run(run))}" for run in record.absent]
    gates = [figures.gates(verdict, more), gallery.add(plots.margins(row.judgement)), figures.passed_checks(verdict)]
    return [
        sentence,
        md.section("## Gates", *gates),
        md.section("## Warnings", md.bullets(sections.warnings([row]))),
        md.section("## Findings", sections.findings([row])),
        md.section("## Amendment", sections.amendment(moved, md.code(moved.before.id)) if moved else ""),
        md.section("## Runs that this branch lacked", md.bullets(absent)),
        md.section("## Figures", figures.metrics(record.claim, [row], None)),
        md.section("## Sweep", figures.grid(row.sweep)),
        md.section("## Plots", gallery.curves_and_lists(record.claim, row)),
    ]


def _status_when_made(record: RunRecord, history: History) -> SettingStatus:
    """A run's status with the qualifiers that the records before it give it."""

    def look_at_files(run: RunRecord, experiment: Experiment, trials: list[Trial]) -> Present:
        return Present(uncommitted=bool(run.uncommitted)) if run is record else Present([Staleness("", "")])

    if not record.exploratory:
        row = claim_status(record.claim, history, look_at_files).of(record.setting)
        if row.run is record:
            return row
    judgement = judge_record(history, record)
    qualifiers = list(verdict_qualifiers(history, record.claim, record.setting, judgement))
    if record.uncommitted:
        qualifiers.append(Qualifier(Kind.UNCOMMITTED_CODE))
    judged = Judged(record, record.experiment, Version(history, record.trials), rules_of(record), judgement)
    row = SettingStatus(record.setting, record.verdict.status, qualifiers, judged)
    if record.exploratory:
        row.sweep = None  # the tuning trials are not its own
    return row


def _audit(record: AuditRecord, history: History, gallery: Gallery) -> list[str]:
    claim, finding = record.claim, assess(record, history)
    details = []
    for variant in record.variants[:20]:
        heading = f"**{md.text(variant.name, 80)}** {sections.params(variant.params)}".strip()
        details += [heading, figures.gates(variant.verdict)]
    return [
        md.text(record.finding),
        md.section("## Variants", figures.variants(claim, finding), gallery.of_audit(claim, finding)),
        "Variants never count towards the claim's status.",
        md.folded("Each variant, seed by seed", *details),
    ]


def _sweep(record: SweepRecord, history: History) -> list[str]:
    sweep = sweep_of(Version.of(history, record), record.experiment)
    return [
        "These trials chose each arm's best point. No gate reads them: the winners run on the registered seeds.",
        md.section("## Sweep", figures.grid(sweep)),
    ]


def _keep(record: KeepRecord) -> list[str]:
    if record.differences:
        opening = "After a change of code, some trials were run again and differed. **Nothing is carried.**"
    elif record.checked:
        opening = "The verdict is carried over a change of code: the trials that were run again gave the same metrics."
    else:
        opening = "The verdict is carried over a change of code. Nothing was run."
    return [
        opening,
        _reason(record),
        md.section("## What changed", md.bullets(list(map(md.text, record.changes)))),
        md.section("## What differed", md.bullets(list(map(md.text, record.differences)))),
    ]


def _trials(record: TrialRecord) -> list[str]:
    """The record's own trials, failures first, and where they came from."""
    rows = []
    for trial, fault in sorted(sections.endings(record), key=lambda pair: not pair[1]):
        ending = md.text(fault or "finished", 200)
        rows.append(
            [
                md.text(trial.name, 120),
                f"{ending}, not launched by ara" if trial.recorded else ending,
                "" if trial.seconds is None else f"{number_format.number(trial.seconds, 3)} s",
                "" if trial.peak_memory_mb is None else f"{number_format.number(trial.peak_memory_mb, 2)} MB",
                md.text(", ".join(f"{name} {value}" for name, value in trial.environment.items()), 120),
                md.text(", ".join(trial.omitted), 120),
            ]
        )
    table = md.table(["Trial", "Ending", "Time", "Peak memory", "Ran with", "Left on the machine"], rows, 40)
    if isinstance(record, KeepRecord) and not table:
        return []
    return [
        md.section("## Samples", sections.samples(record.trials)),
        md.section("## Stages", figures.stages(record.experiment, record.trials) if table else ""),
        md.section("## Trials", table or "None were launched: the gates were judged on the trials of earlier records."),
        "## Provenance",
        provenance.inherited_variables(record.trials),
        md.folded(
            "The command, the machine and what was read", provenance.provenance(record, record.trials, [record], {})
        ),
        provenance.how_to_reproduce(record) if isinstance(record, JudgedRecord) else "",
    ]
