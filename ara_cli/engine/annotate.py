"""Records that launch nothing: `ara note`, `ara retract`, `ara keep` and `ara record`."""

import re
from collections.abc import Sequence
from pathlib import Path

from ara_cli.engine.launch import begin_record
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan, make_plan, reason_for, stamp
from ara_cli.engine.publish import Published, publish, recover_runs
from ara_cli.errors import AraError, suggest
from ara_cli.filesystem.files import Files
from ara_cli.git.command import digests_at
from ara_cli.judge.claim_status import differences
from ara_cli.judge.verdict import Rules
from ara_cli.ledger.ledger import Ledger
from ara_cli.metrics.files import read_metrics
from ara_cli.runner import trial_result
from ara_cli.schema import limits
from ara_cli.schema.record import KeepRecord, NoteRecord, NoteType, RetractionRecord, RunRecord
from ara_cli.schema.trial import Trial
from ara_cli.store.workspace import Workspace


def note(workspace: Workspace, claim_id: str, kind: NoteType, text: str) -> Published[NoteRecord]:
    """Add a node to a claim's exploration tree."""
    entry = Ledger(workspace).entry(claim_id)
    return publish(
        workspace, NoteRecord(kind="note", type=kind, text=_said(text, "note"), **stamp(entry, _head(workspace)))
    )


def retract(workspace: Workspace, name: str, reason: str) -> Published[RetractionRecord]:
    """Stop a record from counting."""
    recover_runs(workspace)
    entry, record = Ledger(workspace).record(name)
    if isinstance(record, RetractionRecord):
        raise AraError(f"{record.id} is a retraction, and those are for good.\nRun the claim again instead.")
    if record.id in entry.history.retractions:
        raise AraError(f"{record.id} is already retracted.")
    fields = stamp(entry, _head(workspace), _said(reason, "reason"))
    return publish(workspace, RetractionRecord(kind="retraction", retracts=record.id, **fields))


def keep(workspace: Workspace, claim_id: str, reason: str) -> list[Published[KeepRecord]]:
    """Carry each stale setting's verdict over a change of code. A change of anything else needs a run."""
    reason, ledger = _said(reason, "reason"), Ledger(workspace)
    entry = ledger.entry(claim_id)
    drafts, refusals = [], []
    for row in ledger.own_standing(entry).settings:
        if row.status != "stale" or not (last := entry.history.last(row.setting.key)):
            continue
        run, old = last[0], last[1].experiment
        try:
            new = ledger.here.resolve(entry, run, old).experiment
        except AraError as error:
            refusals.append(str(error))
            continue
        seeds = entry.claim.run_for(run.setting.profile).registered_seeds
        as_code = {key: getattr(old, key) for key in ("sources", "command", "probe", "metrics", "hash")}
        beyond = differences(old, new.model_copy(update=as_code))
        beyond += ["the goalposts moved"] * (Rules.of(entry.claim, run.setting, new, seeds).goalposts != run.goalposts)
        if beyond or row.was == "invalid":
            why = f"{', '.join(beyond)}, which is no refactoring" if beyond else "its last run was invalid"
            refusals.append(f"{entry.claim.id} cannot be kept: {why}.\nRun it: ara run {entry.claim.id}")
        else:
            fields = stamp(entry, _head(workspace), reason) | {"changes": row.changes}
            drafts.append(KeepRecord(kind="keep", setting=run.setting, carries=old.hash, experiment=new, **fields))
    if not drafts:
        raise AraError(
            refusals[0] if refusals else f"{entry.claim.id} is not stale, so there is nothing to carry over."
        )
    return [publish(workspace, draft) for draft in drafts]


def record(workspace: Workspace, claim_id: str, items: Sequence[str], options: Options) -> Published[RunRecord]:
    """Judge metrics that were made elsewhere. Each item is `[ARM:]SEED=FILE`."""
    ledger = Ledger(workspace)
    plan = make_plan(ledger, ledger.entry(claim_id), options)
    if len(items) > limits.SEEDS * len(plan.rules.arms):
        raise AraError(f"That is more than the limit of {limits.SEEDS:,} seeds.")
    trials = [_recorded_trial(plan, item, trial_result.allowance(len(items))) for item in items]
    if len({trial.name for trial in trials}) < len(trials):
        raise AraError("One seed is given twice.\nGive each seed, or each arm of it, one file.")
    fields = begin_record(plan, options, reason_for(plan, options), launching=False)
    return publish(workspace, RunRecord(kind="run", exploratory=plan.exploratory, trials=trials, **fields))


def _recorded_trial(plan: Plan, item: str, size: int) -> Trial:
    if not (match := re.fullmatch(r"(?:([^:=]+):)?(-?\d{1,19})=(.+)", item)):
        raise AraError(
            f"{item} does not say which seed it is.\nWrite SEED=FILE or ARM:SEED=FILE, as in 0=metrics.json."
        )
    arm, seed, path, rules = match[1], int(match[2]), Path(match[3]).expanduser(), plan.rules
    if arm not in rules.arms:
        problem = f"has no arm {arm}" if arm else "has arms, so write ARM:SEED=FILE"
        raise AraError(f"{plan.claim.id} {problem}.\n{suggest(arm or '', plan.run.arms, 'Its arms')}")
    if rules.seeds and seed not in rules.seeds:
        raise AraError(
            f"Seed {seed} is not registered for {plan.claim.id}.\n{suggest('', map(str, rules.seeds), 'Its seeds')}"
        )
    try:
        data = Files().read(path, limits.METRICS_BYTES + 1)
    except OSError as error:
        raise AraError(f"{path} cannot be read: {error.strerror}.") from None
    trial = Trial(seed=seed, arm=arm, ending="finished", recorded=True)
    trial_result.keep_metrics(trial, read_metrics(data, path.suffix.lower(), str(path)), plan.claim, size)
    return trial


def _said(text: str, what: str) -> str:
    if not text.strip():
        raise AraError(f"The {what} is empty.\nSay it in a few words.")
    return text.strip()


def _head(workspace: Workspace) -> str | None:
    return digests_at(workspace.top, [])[0] if workspace.git_dir else None
