"""Every command, under the task that `ara --help` lists it for."""

from typing import Any

from ara_cli.commands import (
    audit,
    claim,
    clean,
    commit,
    diff,
    export,
    import_,
    init,
    keep,
    note,
    paper,
    record,
    report,
    reproduce,
    results,
    retract,
    run,
    schema,
    show,
    status,
    verify,
)

CLAIM = claim.claim  # a group of commands
BY_TASK: dict[str, list[Any]] = {
    "Start": [init.init],
    "Run experiments": [run.run, audit.audit, record.record],
    "Read the ledger": [status.status, show.show, results.results, diff.diff],
    "Add to its history": [note.note, keep.keep, retract.retract],
    "Publish and check": [report.report, paper.paper, verify.verify, reproduce.reproduce],
    "Exchange and upkeep": [import_.import_, export.export, commit.commit, clean.clean, schema.schema],
}
