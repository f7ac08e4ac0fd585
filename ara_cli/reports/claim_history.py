"""The history on a claim's page: every record, and all that went wrong on the way."""

from ara_cli.judge.claim_status import ClaimStatus, SettingStatus
from ara_cli.judge.history import History
from ara_cli.reports import sections
from ara_cli.reports.links import RECORD_HEADING, TO_INDEX, RecordLinks
from ara_cli.schema.record import MAIN, Record, RunRecord, TrialRecord
from ara_cli.views import gate_words, words
from ara_cli.views import markdown as md

_RECENT = 6


def history_section(status: ClaimStatus, links: RecordLinks) -> str:
    history = status.history
    moves = [sections.amendment(moved, links.to(moved.before.id)) for moved in status.amendments.values()]
    absent = [[md.code(run.id), md.text(words.absent_run(run))] for run in history.absent]
    return md.section(
        "## History",
        _records(history, links),
        md.section("### Runs that this branch lacks", md.table([RECORD_HEADING, "Its verdict"], absent, None)),
        md.section("### Amendments", *moves),
        md.section("### Dropped seeds", _dropped_seeds(status, links)),
        md.section("### Trials without a valid result", _failures(history, links)),
    )


def folder_page(why: str, history: History, links: RecordLinks) -> bytes:
    """The page of a folder of records that is not a readable claim's own. `why` is Markdown."""
    return md.page([f"# {md.text(links.here)}", why, md.section("## Records", _records(history, links)), TO_INDEX])


def _records(history: History, links: RecordLinks) -> str:
    def table(records: list[Record]) -> str:
        rows = [[links.to(record.id), md.text(words.event(record, history))] for record in records]
        return md.table([RECORD_HEADING, "What happened"], rows, None)

    earlier, recent = history.records[:-_RECENT], history.records[-_RECENT:]
    return md.blocks(md.folded(words.count(len(earlier), "earlier record"), table(earlier)), table(recent))


def _dropped_seeds(status: ClaimStatus, links: RecordLinks) -> str:
    rows = []
    for row in status.settings:
        setting = "" if row.setting.key == MAIN else md.text(row.setting.name, 200)
        for seed, (run, result) in sorted(_last_of_dropped(status.history, row).items()):
            rows.append([str(seed), setting, md.text(result), links.to(run.id)])
    return md.table(["Seed", "Setting", "It gave", RECORD_HEADING], rows, None)


def _last_of_dropped(history: History, row: SettingStatus) -> dict[int, tuple[RunRecord, str]]:
    """For each seed that was run and no longer counts, its last run and what it gave there."""
    if not row.run or not row.run.seeds:
        return {}
    kept = set(row.run.seeds)
    last: dict[int, tuple[RunRecord, str]] = {}
    for run in history.runs(row.setting.key):
        for trial in run.trials:
            if trial.seed not in kept and not trial.stage:
                last[trial.seed] = run, words.ending(trial)
        gave: dict[int, list[str]] = {}
        for gate in run.verdict.gates:
            for seed in gate.seeds:
                if seed.seed not in kept and not (gate.validity and seed.holds):
                    result = f"{gate.name} {gate_words.value_on(gate, seed)}"
                    gave.setdefault(seed.seed, []).append(f"{result} ✗" if seed.holds is False else result)
        last |= {seed: (run, ", ".join(results)) for seed, results in gave.items()}
    return last


def _failures(history: History, links: RecordLinks) -> str:
    """Every trial that did not finish or was not valid, also where a later one of its seed was."""
    rows = []
    for record in history.records:
        if not isinstance(record, TrialRecord):
            continue
        by_fault: dict[str, list[str]] = {}
        for trial, fault in sections.endings(record):
            if fault:
                by_fault.setdefault(fault, []).append(trial.name)
        for fault, names in by_fault.items():
            rows.append([links.to(record.id), md.text("; ".join(names), 300), md.text(fault)])
    return md.table([RECORD_HEADING, "Trials", "What happened"], rows, None)
