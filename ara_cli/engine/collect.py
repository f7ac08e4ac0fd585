"""Taking up a run that an earlier command sent to Slurm, instead of sending it again."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from ara_cli import messages
from ara_cli.engine.launch import finish, follow_slurm
from ara_cli.engine.plan import Plan
from ara_cli.engine.publish import Published
from ara_cli.git.command import last_commit
from ara_cli.git.commit import writing
from ara_cli.ledger.ledger import Ledger
from ara_cli.runner.journal import Journal, journals
from ara_cli.runner.local import stoppable
from ara_cli.schema.record import AuditRecord, Record, RunRecord

R = TypeVar("R", RunRecord, AuditRecord)
Recovered = Sequence[Published[RunRecord | AuditRecord]]


def collect_run(plan: Plan, recovered: Recovered) -> Published[RunRecord] | None:
    """This very run, if it was on Slurm."""
    seeds = plan.run.registered_seeds
    return _collect(plan, recovered, RunRecord, lambda run: (run.seeds, run.exploratory) == (seeds, plan.exploratory))


def collect_audit(plan: Plan, recovered: Recovered, variants: dict[str, Plan]) -> Published[AuditRecord] | None:
    """This very audit, if it was on Slurm."""
    wanted = [(name, each.hash, each.run.registered_seeds) for name, each in variants.items()]
    return _collect(
        plan, recovered, AuditRecord, lambda audit: [(v.name, v.experiment, v.seeds) for v in audit.variants] == wanted
    )


def _collect(plan: Plan, recovered: Recovered, kind: type[R], alike: Callable[[R], bool]) -> Published[R] | None:
    """Under other goalposts the trials are collected all the same, for the caller to judge anew."""
    workspace = plan.ledger.workspace

    def same(record: Record) -> bool:
        return (
            isinstance(record, kind)
            and (record.claim.id, record.setting.key) == (plan.claim.id, plan.setting.key)
            and record.experiment.hash == plan.hash
            and alike(record)
        )

    found = [(each.record, each.commit) for each in recovered if each.from_slurm and same(each.record)]
    for journal in (each for each in journals(workspace) if each.path.parent.name == plan.claim.id):
        try:
            if not (submission := journal.submission) or journal.sealed.exists():
                continue
            draft = journal.draft
        except FileNotFoundError:  # it has just been committed
            continue
        if not same(draft):
            messages.say_once(f"Another run of {plan.claim.id} is on Slurm, and is left alone: {submission.name}")
            continue
        _see_through(journal, plan)
        plan.entry.history = Ledger(workspace).entry(plan.claim.id).history
        for record in plan.entry.history.records:
            if record.id == draft.id and isinstance(record, kind):
                folder = workspace.evidence / record.claim.id / record.id
                found.append((record, None if journal.path.exists() else last_commit(workspace, folder)))
    for record, commit in reversed(found):
        if isinstance(record, kind) and record.goalposts == plan.rules.goalposts:
            return Published(record, commit, from_slurm=True)
    return None


def _see_through(journal: Journal, plan: Plan) -> None:
    """Follow and record the run, or wait while another ara does."""
    workspace = plan.ledger.workspace
    while True:
        with writing(workspace):
            if not journal.path.exists() or journal.sealed.exists():
                return
            if journal.take_over():
                break
        messages.say_once(f"{plan.claim.id}: another ara is following this run on Slurm. Waiting for it.")
        time.sleep(0.5)
    messages.say(f"{plan.claim.id}: collecting the trials that were sent to Slurm earlier")
    with journal.lock, stoppable() as stop:
        refusal = follow_slurm(journal, plan, stop)
        try:
            finish(journal, stop, refusal)
        finally:
            journal.tidy()
