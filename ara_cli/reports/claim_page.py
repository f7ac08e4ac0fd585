"""A claim's page, `evidence/<ID>/README.md`: what a reviewer needs, most important first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ara_cli.judge.amendments import amendments
from ara_cli.judge.claim_status import ClaimStatus, SettingStatus
from ara_cli.judge.history import History
from ara_cli.reports import figures, mermaid, sections
from ara_cli.reports.sections import Gallery
from ara_cli.schema.claim import SEEDS_AXIS, Claim
from ara_cli.schema.record import MAIN, AuditRecord, JudgedRecord, Record, RunRecord
from ara_cli.views import markdown as md
from ara_cli.views import number_format, trace, words

_RECENT = 12
_RECORD = md.wide("Record", 27)


@dataclass
class Places:
    """Where the things lie that pages link to."""

    records: Mapping[str, str]  # the folder under evidence/ of each record that is committed
    claim_files: Mapping[str, str]  # by id
    dependencies: Mapping[str, Sequence[str]]
    statuses: Mapping[str, str]

    def record(self, record_id: str, here: str) -> str:
        """A link to a record from the folder `here` of evidence/; from evidence/ itself if that is empty."""
        label = md.code(record_id)
        if not (folder := self.records.get(record_id)):
            return f"{label} (not committed here)"
        return md.link(label, f"{'' if folder == here else '../' * bool(here) + folder + '/'}{record_id}/README.md")


def claim_files(claim_status: ClaimStatus, places: Places) -> dict[str, bytes]:
    """The page and its plots, by file name."""
    claim, history, gallery = claim_status.claim, claim_status.history, Gallery()
    rows = [row for row in claim_status.settings if row.judgement]
    named = [row.setting.key for row in rows] != [MAIN]

    def each_setting(heading: str, parts: Sequence[str], fold: bool = False) -> str:
        titles = [f"### Setting: {md.text(row.setting.name, 200)}" * named for row in rows]
        shown = [md.section(title, part) for title, part in zip(titles, parts, strict=True) if part]
        return md.section(heading, *([*shown[:1], md.folded("The other settings", *shown[1:])] if fold else shown))

    page = [
        f"# {md.text(claim.id)}" + f": {md.text(claim.title, 300)}" * bool(claim.title.strip()),
        _verdict(claim_status, claim_status.main, places),
        _settings(claim_status, places),
        _asides(claim_status, places),
        sections.statement(claim),
        sections.scope(claim, claim_status.settings),
        each_setting("## Gates", [_gates(claim, row) for row in rows])
        or md.section("## Gates", figures.planned_gates(claim)),
        md.section("## Figures", figures.beside_reported(claim, rows)),
        each_setting(
            "## Plots",
            [gallery.of_trials(_judged(claim, r), r.judgement, r.setting.key) for r in rows if r.judgement],
            fold=True,
        ),
        _ablations(claim_status, places, gallery),
        md.section("## Exploration tree", _tree(claim, history)),
        _history(claim_status, places),
        each_setting("## Provenance", [_provenance(claim_status, row) for row in rows], fold=True),
        _footer(claim, places),
    ]
    return {"README.md": md.page(page)} | gallery.files


def folder_page(folder: str, why: str, history: History, places: Places) -> bytes:
    """The page of a folder of records that is not a readable claim's own. `why` is Markdown."""
    records = md.section("## Records", _records(history, places, folder))
    return md.page([f"# {md.text(folder)}", why, records, md.link("All claims", "../README.md")])


def _footer(claim: Claim, places: Places) -> str:
    name = f"claims/{places.claim_files[claim.id]}"
    aliases = [f"Also known as {md.text(', '.join(claim.aliases))}"] * bool(claim.aliases)
    return " · ".join([md.link(md.code(name), f"../../{name}"), *aliases, md.link("All claims", "../README.md")])


def _judged(claim: Claim, row: SettingStatus) -> Claim:
    """The claim that a setting's verdict was made under."""
    return row.run.claim if row.run and row.changes else claim


def _verdict(claim_status: ClaimStatus, row: SettingStatus, places: Places) -> str:
    if not (row.run and row.judgement):
        reason = words.why_open(row, claim_status.history)
    elif row.changes:
        changes = "; ".join(change.public for change in row.changes[:3]) + f"; and {len(row.changes) - 3:,} more" * (
            len(row.changes) > 3
        )
        reason = f"since record {places.record(row.run.id, claim_status.claim.id)}, {md.text(changes)}"
    else:
        why = md.text(words.why(row.judgement.verdict))
        reason = f"{why}, as of record {places.record(row.run.id, claim_status.claim.id)}"
        if (then := row.run.verdict.status) != row.status:
            reason += f". That record says {then}, but other trials count now than when it was written"
    return f"{sections.status(row.status, row.qualifiers, row.was)}: {reason}."


def _settings(claim_status: ClaimStatus, places: Places) -> str:
    rows = [
        [md.setting_label(row.setting.name), _verdict(claim_status, row, places)] for row in claim_status.settings[1:]
    ]
    return md.table(["Other\u00a0setting", "Its verdict"], rows, None)


def _asides(claim_status: ClaimStatus, places: Places) -> str:
    claim, history, found = claim_status.claim, claim_status.history, []
    for before in (each.before for each in amendments(history).values()):
        setting = f" on {md.text(before.setting.name, 200)}" * (before.setting.key != MAIN)
        amended = md.link("its goalposts were amended", "#amendments")
        found.append(f"The claim was {before.verdict.status}{setting}, and then {amended}.")
    if claim.imported:
        source = f" from {md.text(claim.imported.source, 200)}" * bool(claim.imported.source.strip())
        typed = f" Its authors typed the status “{md.text(claim.imported.status)}”. That is their word, not a verdict."
        found.append(f"Imported{source}." + typed * bool(claim.imported.status.strip()))
    if others := places.dependencies[claim.id]:
        linked = [f"{md.link(md.text(each), f'../{each}/README.md')} ({places.statuses[each]})" for each in others]
        found.append(f"Depends on {', '.join(linked)}.")
    for what, ids in (("Deleted", history.deleted), ("Edited or unreadable", history.unreadable)):
        found += [f"**{what}, and so not counted:** {', '.join(map(md.code, ids))}."] * bool(ids)
    return md.blocks(*dict.fromkeys(found))


def _gates(claim: Claim, row: SettingStatus) -> str:
    if not row.judgement:
        return ""
    table = figures.gates(row.judgement.verdict) or "The claim has no gates."
    if not row.changes:
        return table
    moved = _judged(claim, row).checks != claim.checks
    return md.blocks(
        words.OF_THE_LAST_RUN,
        table,
        md.section("The claim's gates are now:", figures.planned_gates(claim) or "none") * moved,
    )


def _ablations(claim_status: ClaimStatus, places: Places, gallery: Gallery) -> str:
    claim, history, parts = claim_status.claim, claim_status.history, []
    for row in claim_status.settings:
        for finding in row.findings:
            audit, judged = finding.record, _judged(claim, row)
            parts += [
                f"### {_audit_name(audit)}",
                f"{md.text(finding.sentence)} From record {places.record(audit.id, claim.id)}.",
                figures.variants(judged, finding),
                gallery.of_audit(judged, finding, audit.id),
            ]
    present = [finding.record for row in claim_status.settings for finding in row.findings]
    shown = {audit.id for audit in present}
    said = {(audit.setting.key, audit.finding) for audit in present}
    outdated = [
        f"{_audit_name(each)}, in {places.record(each.id, claim.id)}: {md.text(each.finding)}"
        for each in history.unretracted
        if isinstance(each, AuditRecord) and each.id not in shown and (each.setting.key, each.finding) not in said
    ]
    note = "Outdated audits, which were of an earlier version of the experiment or have been made again:"
    parts.append(md.section(note, md.bullets(outdated, None)))
    if waiting := [axis for axis in claim.ablations if all(audit.axis != axis for audit in present)]:
        parts.append(f"Declared, and not audited on the present experiment: {', '.join(map(md.code, waiting))}.")
    return md.section("## Ablations", *parts)


def _audit_name(audit: AuditRecord) -> str:
    name = "Replication on other seeds" if audit.axis == SEEDS_AXIS else f"Audit of {md.text(audit.axis, 200)}"
    return name + f", on {md.text(audit.setting.name, 200)}" * (audit.setting.key != MAIN)


def _tree(claim: Claim, history: History) -> str:
    return mermaid.tree(claim.id, trace.claim_node(claim, history)) if history.records else ""


def _history(claim_status: ClaimStatus, places: Places) -> str:
    history, here = claim_status.history, claim_status.claim.id
    moves = [sections.amendment(each, places.record(each.before.id, here)) for each in amendments(history).values()]
    return md.section(
        "## History",
        _records(history, places, here),
        md.section("### Amendments", *moves),
        md.section("### Dropped seeds", _dropped(claim_status, places)),
        md.section("### Trials without a valid result", _failures(claim_status, places)),
    )


def _records(history: History, places: Places, here: str) -> str:
    def table(records: Sequence[Record]) -> str:
        rows = [[places.record(each.id, here), md.text(words.event(each, history))] for each in records]
        return md.table([_RECORD, "What happened"], rows, None)

    earlier = history.records[:-_RECENT]
    return md.blocks(
        md.folded(words.count(len(earlier), "earlier record"), table(earlier)), table(history.records[-_RECENT:])
    )


def _dropped(claim_status: ClaimStatus, places: Places) -> str:
    """Seeds that were run and no longer count, with what they gave."""
    rows = []
    for row in claim_status.settings:
        kept = set(row.run.seeds if row.run else ())
        last: dict[int, tuple[RunRecord, str]] = {}
        for run in claim_status.history.runs(row.setting.key) if kept else ():
            last |= {
                trial.seed: (run, sections.ending(trial))
                for trial in run.trials
                if trial.seed not in kept and not trial.stage
            }
            gave: dict[int, list[str]] = {}
            for gate in run.verdict.gates:
                for seed in (
                    seed for seed in gate.seeds if seed.seed not in kept and not (gate.validity and seed.holds)
                ):
                    gave.setdefault(seed.seed, []).append(
                        f"{gate.name} {number_format.seed_value(seed)}{' ✗' * (not seed.holds)}"
                    )
            last |= {seed: (run, ", ".join(results)) for seed, results in gave.items()}
        setting = md.text(row.setting.name, 200) * (row.setting.key != MAIN)
        rows += [
            [str(seed), setting, md.text(result), places.record(run.id, claim_status.claim.id)]
            for seed, (run, result) in sorted(last.items())
        ]
    return md.table(["Seed", "Setting", "It gave", _RECORD], rows, None)


def _failures(claim_status: ClaimStatus, places: Places) -> str:
    """Every trial that did not finish or was not valid, also where a later one of its seed was."""
    rows = []
    for record in claim_status.history.records:
        by_fault: dict[str, list[str]] = {}
        for trial, fault in sections.endings(record) if isinstance(record, JudgedRecord) else ():
            by_fault.setdefault(fault, []).append(trial.name)
        link = places.record(record.id, claim_status.claim.id)
        rows += [[link, md.text("; ".join(names), 300), md.text(fault)] for fault, names in by_fault.items() if fault]
    return md.table([_RECORD, "Trials", "What happened"], rows, None)


def _provenance(claim_status: ClaimStatus, row: SettingStatus) -> str:
    if not row.run:
        return ""
    # A run that only judged stored metrics ran on no machine; the trials' own records know theirs.
    history = claim_status.history
    holders = (history.by_id[record_id] for record_id in dict.fromkeys(trial.record for trial in row.trials))
    launched = [record for record in holders if isinstance(record, JudgedRecord)]
    return sections.provenance(row.run, launched, history.runs(row.setting.key)[0], row.reads)
