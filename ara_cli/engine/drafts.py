"""The beginning of a record: committing the claim, which is the pre-registration, and what every record starts with."""

import os
import re
from pathlib import Path
from typing import Any, TypedDict

from ara_cli import __version__
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan
from ara_cli.engine.publish import commit_claim
from ara_cli.errors import AraError, Failure
from ara_cli.filesystem.files import Files
from ara_cli.git.command import last_commit
from ara_cli.git.commit import writing
from ara_cli.git.objects import find_commit
from ara_cli.judge.amendments import moved_goalposts
from ara_cli.judge.history import History
from ara_cli.ledger.ledger import Entry, Ledger
from ara_cli.schema.claim import Claim
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.record import Setting, TrialNumbers, TrialRecord, new_id, numbers_of
from ara_cli.schema.verdict import Verdict
from ara_cli.store.claims import read_claim
from ara_cli.store.workspace import Workspace

# The slashes of an address such as https://host/a begin no path.
_ABSOLUTE_PATH = re.compile(r"(?<![\w.}/])(?!(?<=[a-z]:)(?<!file:)//\w)(?:~[\w.-]*)?/[^,;\"'=]*")
UNJUDGED = Verdict(status="invalid")  # a draft's, until it has its trials


class RecordFields(TypedDict):
    """What every new record starts with."""

    id: str
    ara: str
    claim: Claim
    commit: str | None
    reason: str


class TrialRecordFields(RecordFields):
    """What a record of trials starts with."""

    setting: Setting
    experiment: Experiment
    seeds: list[int]
    added_seeds: list[list[int]]
    registered: str | None
    outdated: TrialNumbers
    overrides: dict[str, Any]


def record_fields(
    workspace: Workspace, claim: Claim, history: History, reason: str = "", head: str | None = None
) -> RecordFields:
    """The id sorts after all in `history`, the borrowed too, since ids say which trial came first."""
    workspace.git_dir  # noqa: B018  # outside a repository, this is the error to give
    record_id = new_id(after=max(history.by_id, default=""))
    commit = head or find_commit(workspace.top)
    return RecordFields(id=record_id, ara=__version__, claim=claim, commit=commit, reason=reason)


def begin_record(plan: Plan, reason: str = "", variants: list[Plan] | None = None) -> TrialRecordFields:
    """Commit the claim if it has changed, and return the first fields of a record of the plan's trials."""
    head = register(plan.ledger, plan.entry)
    plan.ledger.places.save()
    overrides = _without_absolute_paths(plan.overrides)
    return TrialRecordFields(
        **record_fields(plan.workspace, plan.claim, plan.history, reason, head),
        setting=plan.setting,
        experiment=plan.experiment.replace(params=plan.experiment.params | overrides),
        seeds=list(plan.rules.seeds),
        added_seeds=plan.added_seeds,
        registered=_registration(plan) if head else None,
        outdated=numbers_of(trial for one in (plan, *(variants or ())) for trial in one.outdated),
        overrides=overrides,
    )


def register(ledger: Ledger, entry: Entry) -> str | None:
    """Commit a claim's file, and those that it takes its `run` from. Returns HEAD, or None if git cannot take them."""
    workspace = ledger.workspace
    with writing(workspace):
        if ledger.claims.read(Files(), entry.path) != entry.claim:
            raise Failure(f"{workspace.name(entry.path)} was edited just now.", "Run the command again.")
        return commit_claim(workspace, _files_of(ledger, entry), f"ara: register {entry.claim.id}")


def reason_for(plan: Plan, options: Options) -> str:
    """The run's reason. Moving the goalposts after a verdict needs one."""
    reason, earlier = options.reason.strip(), plan.amends
    if reason or not earlier:
        return reason
    where = "" if earlier.id in plan.history.by_id else f" in the run {earlier.id}, which this branch lacks"
    moved = f"{plan.claim.id} was {earlier.verdict.status}{where}, and its goalposts have moved since: "
    moved += f"{moved_goalposts(earlier, plan.claim)}."
    reason = options.ask_reason(moved).strip() if options.ask_reason else ""
    if not reason:
        raise AraError(moved, 'Say why with --reason "…"; the claim will be marked amended. Or undo the edit.')
    return reason


def _files_of(ledger: Ledger, entry: Entry) -> list[Path]:
    paths, base = [entry.path], entry.claim.run.base
    while base:
        paths.append(ledger.claims.path_of(base))
        base = read_claim(Files(), paths[-1]).run.base
    return paths


def _registration(plan: Plan) -> str | None:
    """The commit of the claim's file. Asking git means walking history, which grows with every record."""
    records = [record for record in plan.history.records if isinstance(record, TrialRecord)]
    if records and records[-1].claim == plan.claim and records[-1].registered:
        return records[-1].registered
    return last_commit(plan.workspace, plan.entry.path)


def _without_absolute_paths(value: Any) -> Any:
    """What `--set` gave, as a record may hold it: of an absolute path, only the last name."""
    if isinstance(value, dict):
        return {key: _without_absolute_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_absolute_paths(item) for item in value]
    if isinstance(value, str):
        return _ABSOLUTE_PATH.sub(lambda path: f"…/{os.path.basename(path[0].rstrip('/'))}", value)
    return value
