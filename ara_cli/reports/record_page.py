"""The files that lie beside a record's `evidence.yaml`. They never change, so they link only to each other."""

from functools import reduce

from ara_cli.events import Events
from ara_cli.judge.amendments import amendments
from ara_cli.judge.audit import assess
from ara_cli.judge.bad_news import Judged
from ara_cli.judge.claim_status import Present, SettingStatus, Staleness, claim_status, verdict_qualifiers
from ara_cli.judge.history import History
from ara_cli.judge.record_rules import rules_of
from ara_cli.judge.verdict import Judgement
from ara_cli.judge.version import Version, judge_record
from ara_cli.reports import figures, sections
from ara_cli.reports.sections import Gallery
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.qualifiers import Kind, Qualifier
from ara_cli.schema.reads import Reads
from ara_cli.schema.record import (
    MAIN,
    AuditRecord,
    JudgedRecord,
    KeepRecord,
    NoteRecord,
    Record,
    RetractionRecord,
    RunRecord,
    SweepRecord,
)
from ara_cli.schema.trial import Trial
from ara_cli.views import markdown as md
from ara_cli.views import number_format, trace, words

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
        verdict, *body = _run(record, history, gallery)
    elif isinstance(record, AuditRecord):
        verdict, *body = _audit(record, history, gallery)
    elif isinstance(record, SweepRecord) or (isinstance(record, KeepRecord) and record.differences):
        verdict, body = md.text(words.event(record, history)), [sections.statement(record.claim)]
    else:
        verdict, *body = _annotation(record)
    return {"README.md": md.page([_title(record), verdict, _links(record), *body])} | gallery.files


def _title(record: Record) -> str:
    kind = f"exploratory {record.kind}" if isinstance(record, RunRecord) and record.exploratory else record.kind
    setting = record.setting if isinstance(record, JudgedRecord | KeepRecord) else None
    on = f" on {md.text(setting.name)}" if setting and setting.key != MAIN else ""
    return f"# {md.text(record.claim.id)}: {kind}{on}, {sections.when(record)}"


def _links(record: Record) -> str:
    files = f"{md.link('evidence.yaml', 'evidence.yaml')} and {md.link(trace.TREE_FILE, trace.TREE_FILE)}"
    return (
        f"Record {md.code(record.id)}, in full in {files}. This page never changes: a later run or retraction is in "
        f"{md.link('the folder of the claim', '../')}."
    )


def _run(record: RunRecord, history: History, gallery: Gallery) -> list[str]:
    claim, verdict, judgement = record.claim, record.verdict, judge_record(history, record)
    row = _status_when_made(record, history, judgement)
    beside = row.qualifiers
    sentence = f"{sections.status(verdict.status, beside)}: {md.text(words.why(verdict))}."
    if record.exploratory:
        changed = ", ".join(words.assignments(record.overrides))
        sentence = (
            f"**Exploratory, and never counted**{f' ({md.text(changed)})' * bool(changed)}. On its own: {sentence}"
        )
    moved = amendments(history).get(record.id)
    return [
        sentence,
        sections.statement(claim),
        sections.scope(claim, [row]),
        md.section("## Gates", figures.gates(verdict)),
        md.section("## Amendment", sections.amendment(moved, md.code(moved.before.id)) if moved else ""),
        md.section("## Figures", figures.beside_reported(claim, [row])),
        md.section("## Plots", gallery.of_trials(claim, judgement)),
        *_trials(record),
    ]


def _status_when_made(record: RunRecord, history: History, judgement: Judgement) -> SettingStatus:
    """A run's status with the qualifiers that the records before it give it."""

    def look_at_files(run: RunRecord, experiment: Experiment, trials: list[Trial]) -> Present:
        return Present(uncommitted=bool(run.uncommitted)) if run is record else Present([Staleness("", "")])

    if not record.exploratory:
        row = claim_status(record.claim, history, look_at_files).of(record.setting)
        if row.run is record:
            return row
    qualifiers = list(verdict_qualifiers(history, record.claim, record.setting, judgement))
    if record.uncommitted:
        qualifiers.append(Qualifier(Kind.UNCOMMITTED_CODE))
    judged = Judged(record, record.experiment, Version(history, record.trials), rules_of(record), judgement)
    return SettingStatus(record.setting, record.verdict.status, qualifiers, judged)


def _audit(record: AuditRecord, history: History, gallery: Gallery) -> list[str]:
    claim, finding = record.claim, assess(record, history)
    details = [
        md.blocks(
            f"**{md.text(variant.name, 80)}** {sections.params(variant.params)}".strip(),
            figures.gates(variant.verdict),
        )
        for variant in record.variants[:20]
    ]
    return [
        md.text(record.finding),
        sections.statement(claim),
        md.section("## Variants", figures.variants(claim, finding), gallery.of_audit(claim, finding)),
        "Variants never count towards the claim's status.",
        md.folded("Each variant, seed by seed", *details),
        *_trials(record),
    ]


def _trials(record: JudgedRecord) -> list[str]:
    """The record's own trials, failures first, and where they came from."""
    rows = [
        [
            md.text(trial.name, 120),
            md.text(fault or "finished", 200) + ", not launched by ara" * trial.recorded,
            "" if trial.seconds is None else f"{number_format.number(trial.seconds, 3)} s",
            "" if trial.peak_memory_mb is None else f"{number_format.number(trial.peak_memory_mb, 2)} MB",
            md.text(", ".join(f"{name} {value}" for name, value in trial.environment.items()), 120),
            md.text(", ".join(trial.omitted), 120),
        ]
        for trial, fault in sorted(sections.endings(record), key=lambda each: not each[1])
    ]
    reads = reduce(Reads.merged, {id(trial.reads): trial.reads for trial in record.trials}.values(), Reads())
    table = md.table(["Trial", "Ending", "Time", "Peak memory", "Ran with", "Left on the machine"], rows, 40)
    return [
        md.section("## Trials", table or "None were launched: the gates were judged on the trials of earlier records."),
        md.section("## Provenance", sections.provenance(record, [record], record, reads)),
    ]


def _annotation(record: NoteRecord | RetractionRecord | KeepRecord) -> list[str]:
    reason = f"**Reason:** {md.text(record.reason)}" * bool(record.reason.strip())
    if isinstance(record, NoteRecord):
        said = [f"**{record.type.replace('_', ' ').capitalize()}:** {md.text(record.text, 20_000)}"]
    elif isinstance(record, RetractionRecord):
        said = [f"The record {md.code(record.retracts)} no longer counts. It stays in the ledger.", reason]
    else:
        changes = md.section("**What changed**", md.bullets([md.text(each) for each in record.changes]))
        said = ["The verdict is carried over a change of code. Nothing was run.", reason, changes]
    return [*said, sections.statement(record.claim)]
