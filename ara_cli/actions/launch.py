"""Launching trials and recording them: what `run` and `audit` share."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from ara_cli import messages
from ara_cli.actions.jobs import Batch, check_launchable, make_jobs, threads, trials_at_once
from ara_cli.actions.ledger import in_repository
from ara_cli.actions.monitor import Monitor
from ara_cli.actions.options import Options
from ara_cli.actions.plan import Plan, remember_places, stamp
from ara_cli.actions.publish import Published, publish, register
from ara_cli.errors import AraError, Failure, Interrupted
from ara_cli.runner import machine
from ara_cli.runner.journal import Journal
from ara_cli.runner.local import Stop, run_here, stoppable
from ara_cli.schema.record import AuditRecord, RunRecord, Verdict
from ara_cli.store.commit import writing
from ara_cli.store.git import differing

R = TypeVar("R", RunRecord, AuditRecord)
UNJUDGED = Verdict(status="invalid")  # a draft's, until `conclude` has its trials


def begin_record(plan: Plan, options: Options, reason: str, *, launching: bool = True) -> dict[str, Any]:
    """Commit the claim if it has changed, which is the pre-registration; returns the record's first fields."""
    project, experiment = plan.ledger.project, plan.resolved.experiment
    registered = register(project, plan.entry)
    sources = {name: in_repository(project, experiment, [name]) for name in experiment.sources}
    commit, dirty = differing(project, {path: digest for each in sources.values() for path, digest in each.items()})
    remember_places(plan.ledger)
    fields = stamp(plan.entry, commit, reason) | {
        "setting": plan.setting,
        "experiment": experiment,
        "goalposts": plan.rules.goalposts,
        "seeds": plan.run.registered_seeds,
        "registered": registered,
        "uncommitted": [name for name, paths in sources.items() if not paths.keys().isdisjoint(dirty)],
        "verdict": UNJUDGED,
    }
    if launching:
        with_gpu = options.device != "cpu" and options.slurm is None
        fields["machine"] = machine.describe(
            plan.python, plan.resolved.packages, threads(plan, options), with_gpu=with_gpu
        )
    return fields


def check_batches(batches: Sequence[Batch], options: Options) -> None:
    for batch in batches:
        if batch.slots:
            check_launchable(batch.plan, options)


def launch(draft: R, plan: Plan, batches: Sequence[Batch], options: Options) -> Published[R]:
    """Run the batches and publish the record, whatever becomes of the trials."""
    project = plan.ledger.project
    project.check_inside(project.evidence / draft.claim.id / draft.id)
    local = project.make_local() / "runs" / draft.claim.id / draft.id
    cache = local / "cache" if options.fresh else project.local / "cache"
    cache.mkdir(parents=True, exist_ok=True)
    jobs = [job for batch in batches for job in make_jobs(batch, options, local, cache, threads(plan, options))]
    journal = Journal(project, project.pending / draft.claim.id / draft.id)
    with writing(project):
        journal.begin(draft, jobs)
    with journal.lock, stoppable() as stop:
        refusal = run_journal(journal, plan, options, stop)
        if options.fresh and not stop.signal:
            shutil.rmtree(cache, ignore_errors=True)
        if finished := journal.recover():
            assert isinstance(finished, type(draft))
            published = publish(project, finished, journal)
        else:
            with writing(project):
                journal.discard()
            shutil.rmtree(local, ignore_errors=True)
    if stop.signal:
        done = sum(trial.ending == "finished" for trial in finished.trials) if finished else 0
        raise Interrupted(stop.signal, f"Stopped. {done} of {len(jobs)} trials are kept; run it again to go on.")
    if refusal:
        raise AraError(refusal)
    if not finished:
        raise Failure("No trial could be started, so nothing was recorded.")
    return published


def run_journal(journal: Journal, plan: Plan, options: Options, stop: Stop) -> str | None:
    """Run a journal's jobs under a live display. Returns the message of a probe that refused its input."""
    if not journal.jobs:
        return None
    at_once = trials_at_once(plan, options, len(journal.jobs))
    spread = at_once > 1 and options.device != "cpu" and "CUDA_VISIBLE_DEVICES" not in plan.run.env
    messages.say(f"{plan.claim.id}: {len(journal.jobs)} trial{'s' * (len(journal.jobs) > 1)}")
    with Monitor(journal, plan.rules, Path(plan.entry.path)) as monitor:
        run_here(journal, at_once, list(machine.gpus()) if spread else [], monitor, stop)
    return monitor.refusal
