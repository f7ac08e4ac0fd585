"""Launching trials and recording them: what `run` and `audit` share."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

from ara_cli.engine.jobs import Batch, allocation, check_launchable, make_jobs, threads, trials_at_once
from ara_cli.engine.monitor import Monitor
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan, stamp
from ara_cli.engine.publish import Published, publish, register
from ara_cli.errors import AraError, Failure, Interrupted
from ara_cli.git.command import differing
from ara_cli.git.commit import writing
from ara_cli.ledger.present import in_repository
from ara_cli.runner import machine, slurm
from ara_cli.runner.job import FULL
from ara_cli.runner.journal import Journal
from ara_cli.runner.local import Stop, run_here, stoppable
from ara_cli.schema.record import AuditRecord, RunRecord
from ara_cli.schema.verdict import Verdict

R = TypeVar("R", RunRecord, AuditRecord)
UNJUDGED = Verdict(status="invalid")  # a draft's, until `conclude` has its trials


def begin_record(plan: Plan, options: Options, reason: str, *, launching: bool = True) -> dict[str, Any]:
    """Commit the claim if it has changed, which is the pre-registration; returns the record's first fields."""
    workspace, experiment = plan.ledger.workspace, plan.resolved.experiment
    registered = register(workspace, plan.entry)
    sources = {name: in_repository(workspace, experiment, [name]) for name in experiment.sources}
    commit, dirty = differing(workspace, {path: digest for each in sources.values() for path, digest in each.items()})
    plan.ledger.here.remember_places()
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
        # On Slurm, each node adds its own hardware.
        hardware = machine.hardware(with_gpu=options.device != "cpu") if options.slurm is None else {}
        fields["machine"] = machine.describe(plan.python, plan.resolved.packages, threads(plan, options), hardware)
    return fields


def check_batches(batches: Sequence[Batch], options: Options) -> None:
    for batch in batches:
        if batch.slots:
            check_launchable(batch.plan, options)
            if options.slurm is not None:
                slurm.check_available(batch.plan.ledger.workspace.root)


def launch(draft: R, plan: Plan, batches: Sequence[Batch], options: Options) -> Published[R]:
    """Run the batches and publish the record, whatever becomes of the trials."""
    workspace = plan.ledger.workspace
    workspace.check_inside(workspace.evidence / draft.claim.id / draft.id)
    journal = Journal(workspace, workspace.pending / draft.claim.id / draft.id)
    local = _local(journal)
    cache = local / "cache" if options.fresh else workspace.local / "cache"
    jobs = [job for batch in batches for job in make_jobs(batch, options, local, cache, threads(plan, options))]
    submission = None
    if jobs and options.slurm is not None:
        taking_turns = jobs[0]["lock"] and len({job["lock"] for job in jobs}) == 1  # the others would idle on a node
        at_once = 1 if taking_turns else options.jobs or plan.run.jobs or len(jobs)
        with_gpu = options.device != "cpu"
        submission = slurm.prepare(draft.id, allocation(plan, options), at_once, local / "slurm", with_gpu=with_gpu)
    with writing(workspace):
        journal.begin(draft, jobs, submission)
        cache.mkdir(parents=True, exist_ok=True)
    with journal.lock, stoppable() as stop:
        if submission:
            try:
                slurm.submit(journal)
            except AraError:
                _abandon(journal)
                raise
        refusal = follow_slurm(journal, plan, stop) if submission else run_journal(journal, plan, options, stop)
        return cast(Published[R], finish(journal, stop, refusal))


def finish(journal: Journal, stop: Stop, refusal: str | None) -> Published[RunRecord | AuditRecord]:
    """Publish a run whose trials are over, while holding its lock."""
    count = len(journal.jobs)
    if not stop.signal:
        shutil.rmtree(_local(journal) / "cache", ignore_errors=True)  # that of --fresh
    finished = journal.recover()
    kept = f"{sum(t.ending == 'finished' for t in finished.trials) if finished else 0} of {count} trials are kept"
    if not finished:
        _abandon(journal)
    try:
        published = finished and publish(journal.workspace, finished, journal)
    except OSError as error:
        advice = "Free some space (ara clean shows what ara holds)" if error.errno in FULL else "Put that right"
        raise Failure(
            f"The record could not be written: {error.strerror}. {kept}.\n{advice}, then: ara commit"
        ) from None
    if stop.signal:
        raise Interrupted(stop.signal, f"Stopped. {kept}; run it again to go on.")
    if refusal:
        raise AraError(refusal)
    if not published:
        raise Failure("No trial could be started, so nothing was recorded.")
    return published


def run_journal(journal: Journal, plan: Plan, options: Options, stop: Stop) -> str | None:
    """Run a journal's jobs under a live display. Returns the message of a probe that refused its input."""
    if not journal.jobs:
        return None
    at_once = trials_at_once(plan, options, len(journal.jobs))
    spread = at_once > 1 and options.device != "cpu" and "CUDA_VISIBLE_DEVICES" not in plan.run.env
    with Monitor(journal, plan.rules, Path(plan.entry.path)) as monitor:
        run_here(journal, at_once, list(machine.gpus()) if spread else [], monitor, stop)
    return monitor.refusal


def follow_slurm(journal: Journal, plan: Plan, stop: Stop) -> str | None:
    """The same for jobs that are on Slurm. A signal only stops the following: a place in the queue is dear."""
    submission = journal.submission
    assert submission
    with Monitor(journal, plan.rules, Path(plan.entry.path)) as monitor:
        over = slurm.follow(journal, monitor, stop)
    if not over:
        raise Interrupted(
            stop.signal,
            f"The jobs go on in Slurm. Run the command again to collect them.\n"
            f"To end them: scancel --name {submission.name}",
        )
    return monitor.refusal


def _local(journal: Journal) -> Path:
    """The run's folder in `.ara/`."""
    return journal.workspace.make_local() / "runs" / journal.path.parent.name / journal.path.name


def _abandon(journal: Journal) -> None:
    """Leave nothing of a run in which nothing ran."""
    with writing(journal.workspace):
        journal.discard()
    shutil.rmtree(_local(journal), ignore_errors=True)
