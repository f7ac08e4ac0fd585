"""The runs that this clone has made, remembered in the git directory so that no reset or revert hides one."""

import json
from collections.abc import Iterable
from pathlib import Path

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, load_cache
from ara_cli.formats.format2.writing import as_absent
from ara_cli.git.branches import common_dir
from ara_cli.judge.history import History
from ara_cli.schema.claim import SEEDS_AXIS
from ara_cli.schema.record import AuditRecord, Record, RunRecord
from ara_cli.store.workspace import Workspace


def remember(workspace: Workspace, record: Record) -> None:
    """Note a record's verdict, if it is one on the claim's own experiment."""
    run = _as_run(record)
    if run is None:
        return
    content = json.dumps(as_absent(run).plain()).encode()
    # Another branch may know the claim only by a former id.
    for name in (run.claim.id, *run.claim.aliases):
        disk.write_whole(_folder(workspace, name) / run.id, content)


def newly_absent(workspace: Workspace, names: Iterable[str], history: History) -> list[RunRecord]:
    """This clone's runs of a claim that the ledger neither holds nor cites, oldest first."""
    accounted_for = {*history.ids, *(run.id for run in history.absent)}
    absent = {}
    for folder in (_folder(workspace, name) for name in names):
        for record_id in set(Files().names(folder)) - accounted_for:
            content = load_cache(folder / record_id)
            if content:
                absent[record_id] = RunRecord.model_validate(content)
    return [absent[record_id] for record_id in sorted(absent)]


def _as_run(record: Record) -> RunRecord | None:
    """A run as it is, and a replication as the exploratory run on its seeds. Other params give no version."""
    if isinstance(record, RunRecord):
        return None if record.overrides else record
    if not isinstance(record, AuditRecord) or record.axis != SEEDS_AXIS:
        return None
    (replication,) = record.variants
    return RunRecord(
        id=record.id,
        kind="run",
        ara=record.ara,
        claim=record.claim,
        setting=record.setting,
        experiment=record.experiment,
        seeds=replication.seeds,
        exploratory=True,
        verdict=replication.verdict,
    )


def _folder(workspace: Workspace, claim_id: str) -> Path:
    """Linked work trees share it, since each is only another branch of the one clone."""
    return common_dir(workspace) / workspace.state.relative_to(workspace.git_dir) / "written" / claim_id.casefold()
