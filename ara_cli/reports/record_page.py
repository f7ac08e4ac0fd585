"""The files that lie beside a record's `evidence.yaml`. They never change, so they link only to each other."""

from ara_cli import messages
from ara_cli.judge.audit import assess
from ara_cli.judge.claim_status import Present, SettingStatus, notes, stand
from ara_cli.judge.history import History
from ara_cli.reports import figures, sections
from ara_cli.reports import markdown as md
from ara_cli.reports.sections import Gallery
from ara_cli.schema.record import (
    MAIN,
    AuditRecord,
    Experiment,
    KeepRecord,
    LaunchRecord,
    NoteRecord,
    Record,
    RetractionRecord,
    RunRecord,
)
from ara_cli.views import number_format, trace, words
from ara_cli.views.amendments import amendments

_BUDGET = 300_000  # bytes of page and plots; `evidence.yaml` needs the rest of a record's megabyte


def record_files(record: Record, history: History) -> dict[str, bytes]:
    """A record's page, tree and plots, by file name. `history` holds the record and those before it."""
    tree = {trace.TREE_FILE: trace.tree_bytes(trace.record_tree(record, history))}
    try:
        files = full_page(record, history)
        if sum(map(len, files.values())) <= _BUDGET:
            return files | tree
    except Exception as error:  # a record that cannot be sealed would hold up every later one
        messages.say(f"The page of {record.id} is a short one, since ara could not draw it ({type(error).__name__}).")
    return {"README.md": md.page([_title(record), md.text(words.event(record, history)), _links(record)])} | tree


def full_page(record: Record, history: History) -> dict[str, bytes]:
    """A record's page with its plots."""
    gallery = Gallery()
    if isinstance(record, RunRecord):
        verdict, *body = _run(record, history, gallery)
    elif isinstance(record, AuditRecord):
        verdict, *body = _audit(record, history, gallery)
    else:
        verdict, *body = _annotation(record)
    return {"README.md": md.page([_title(record), verdict, _links(record), *body])} | gallery.files


def _title(record: Record) -> str:
    kind = f"exploratory {record.kind}" if isinstance(record, RunRecord) and record.exploratory else record.kind
    setting = record.setting if isinstance(record, LaunchRecord | KeepRecord) else None
    on = f" on {md.text(setting.name)}" if setting and setting.key != MAIN else ""
    return f"# {md.text(record.claim.id)}: {kind}{on}, {sections.when(record)}"


def _links(record: Record) -> str:
    files = f"{md.link('evidence.yaml', 'evidence.yaml')} and {md.link(trace.TREE_FILE, trace.TREE_FILE)}"
    return (
        f"Record {md.code(record.id)}, in full in {files}. This page never changes: a later run or retraction is in "
        f"{md.link('the folder of the claim', '../')}."
    )


def _run(record: RunRecord, history: History, gallery: Gallery) -> list[str]:
    claim, verdict, judgement = record.claim, record.verdict, history.judge_run(record)
    beside = list(dict.fromkeys([*verdict.qualifiers, *_marks(record, history)]))
    row = SettingStatus(record.setting, verdict.status, beside, record, judgement, notes=notes(judgement))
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


def _marks(record: RunRecord, history: History) -> list[str]:
    """The qualifiers that the records before this one give it."""

    def present(run: RunRecord, experiment: Experiment) -> Present | str:
        return Present(experiment, run.goalposts, uncommitted=bool(run.uncommitted)) if run is record else "not read"

    if record.exploratory:
        return ["uncommitted code"] * bool(record.uncommitted)
    row = stand(record.claim, history, present).of(record.setting)
    return row.qualifiers if row.run is record else []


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


def _trials(record: LaunchRecord) -> list[str]:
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
    table = md.table(["Trial", "Ending", "Time", "Peak memory", "Ran with", "Left on the machine"], rows, 40)
    return [
        md.section("## Trials", table or "None were launched: the gates were judged on the trials of earlier records."),
        md.section("## Provenance", sections.provenance(record, [record], record)),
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
