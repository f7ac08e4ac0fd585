"""Launching tasks and recording their trials: what every command that runs something shares."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar, cast

from ara_cli.engine.jobs import allocation, check_launchable, make_jobs, reads_named_by, threads, trials_at_once
from ara_cli.engine.monitor import Monitor
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan
from ara_cli.engine.publish import Published, publish
from ara_cli.engine.request import Request
from ara_cli.engine.shared_cache import evict_outdated
from ara_cli.engine.tasks import Task
from ara_cli.errors import AraError, Cancelled, Failure
from ara_cli.git.branches import current_branch
from ara_cli.git.commit import writing
from ara_cli.ledger.pending import note_branch, pack_draft, with_trials
from ara_cli.runner import machine, slurm
from ara_cli.runner.job import FULL, Job
from ara_cli.runner.journal import Journal
from ara_cli.runner.local import run_here
from ara_cli.runner.slurm_queue import Submission
from ara_cli.schema.base import fingerprint
from ara_cli.schema.claim import Claim
from ara_cli.schema.record import Machine, TrialRecord
from ara_cli.schema.trial import Trial

R = TypeVar("R", bound=TrialRecord)


def check_tasks(tasks: Sequence[Task], options: Options) -> None:
    """Refuse tasks that cannot be launched from here."""
    check_launchable(tasks, options)
    if tasks and options.slurm is not None:
        slurm.check_available(tasks[0].plan.workspace.root)


def launch(request: Request, draft: R, plan: Plan, tasks: Sequence[Task], options: Options) -> Published[R]:
    """Run the tasks and publish the record, whatever becomes of the trials."""
    workspace = request.workspace
    if request.cancel.is_set():
        raise Cancelled("Stopped before anything more was launched.")
    workspace.check_inside(workspace.evidence / draft.claim.id / draft.id)
    journal = Journal(workspace, workspace.pending / draft.claim.id / draft.id)
    local = _local(journal)
    cache = local / "cache" if options.fresh else workspace.local / "cache"
    thread_count = threads(plan, options)
    jobs = make_jobs(tasks, options, local, cache, thread_count)
    draft.machine = Machine(threads=thread_count) if jobs else None
    submission = _submission(draft, plan, jobs, options, local) if jobs and options.slurm is not None else None
    branch = current_branch(workspace)
    if branch is None:
        workspace.events.say_once("HEAD is detached, so this record will be on no branch. Make one: git switch -c NAME")
    with writing(workspace):
        if jobs and not options.fresh:
            evict_outdated(plan, cache)
        packed = pack_draft(draft, named_code(plan) if submission else "")
        journal.begin(packed, _with_gates_of_sharers(draft.claim, request.claims), jobs, submission)
        note_branch(journal, branch)
        cache.mkdir(parents=True, exist_ok=True)
    request.launched |= {(task.step.given, task.seed) for task in tasks}
    with journal.lock, Monitor(journal, plan) as monitor:
        if submission:
            try:
                slurm.submit(journal)
            except AraError:
                _abandon(journal)
                raise
        return cast(Published[R], wait_and_publish(request, monitor, options))


def wait_and_publish(request: Request, monitor: Monitor, options: Options) -> Published[TrialRecord]:
    """Follow a journal's jobs to their end, here or on Slurm, and publish its record. The caller holds its lock."""
    journal, submission = monitor.journal, monitor.journal.submission
    if submission:
        monitor.started()
        if not slurm.follow(journal, monitor, request.cancel):  # a place in the queue is dear, so the jobs stay
            raise Cancelled(
                "The jobs go on in Slurm. Run the command again to collect them.",
                f"To end them: scancel --name {submission.name}",
            )
    else:
        run_locally(request, monitor, options)
    return _finish(request, journal, monitor.plan, monitor.refusal)


def run_locally(request: Request, monitor: Monitor, options: Options) -> None:
    journal, plan = monitor.journal, monitor.plan
    if journal.jobs:
        monitor.started()
        at_once = trials_at_once(plan, options, sum(not job["stage"] for job in journal.jobs))
        spread = at_once > 1 and options.device != "cpu" and "CUDA_VISIBLE_DEVICES" not in plan.run.env
        gpus = machine.gpus() if spread else []
        run_here(journal, at_once, gpus, monitor, request.cancel, request.spare, _load_what_recording_needs)


def _load_what_recording_needs() -> None:
    """These are slow to load, and while the first trial runs this process would only wait."""
    from ara_cli.reports import record_page  # noqa: F401
    from ara_cli.runner import trial_result  # noqa: F401
    from ara_cli.schema.trace import Trace

    Trial.model_rebuild()
    Trace.model_rebuild()


def named_code(plan: Plan) -> str:
    """A hash of the code that an experiment names. Jobs that still wait on Slurm have read nothing to go by."""
    return fingerprint(reads_named_by(plan).sources)


def _with_gates_of_sharers(claim: Claim, others: Sequence[Claim]) -> Claim:
    """A record keeps only the series and columns that gates read, so it is told of the call's other claims too."""
    gates = dict(claim.gates)
    for other in others:
        if other.id != claim.id and (other.run.argv, other.run.probe) == (claim.run.argv, claim.run.probe):
            gates |= {f"{other.id}: {name}": gate for name, gate in other.checks.items()}
    return claim.model_copy(update={"gates": gates})


def _submission(draft: TrialRecord, plan: Plan, jobs: list[Job], options: Options, local: Path) -> Submission:
    taking_turns = jobs[0]["lock"] and len({job["lock"] for job in jobs}) == 1  # the others would idle on a node
    at_once = 1 if taking_turns else options.jobs or plan.run.jobs or len(jobs)
    return slurm.prepare(draft.id, allocation(plan, options), at_once, local / "slurm")


def _finish(request: Request, journal: Journal, plan: Plan, refusal: str | None) -> Published[TrialRecord]:
    if not request.cancel.is_set():
        # Only --fresh makes a cache inside the run's own folder.
        shutil.rmtree(_local(journal) / "cache", ignore_errors=True)
    draft, launched, count = with_trials(journal), journal.launched(), len(journal.jobs)
    finished = sum(trial.ending == "finished" for trial in draft.trials) if draft else 0
    kept = f"{finished} of {count} trials are kept"
    published = None
    try:
        if draft:
            published = publish(request.ledger, draft, journal, plan.history)
            published.launched = launched
        else:
            _abandon(journal)
    except OSError as error:
        advice = "Free some space (ara clean shows what ara holds)" if error.errno in FULL else "Put that right"
        problem = f"The record could not be written: {error.strerror}. {kept}."
        raise Failure(problem, f"{advice}, then: ara commit") from None
    if request.cancel.is_set():
        raise Cancelled(f"Stopped. {kept}; run it again to go on.")
    if refusal:
        raise AraError(refusal)
    if not published:
        raise Failure("No trial could be started, so nothing was recorded.")
    return published


def _local(journal: Journal) -> Path:
    """The run's folder in `.ara/`."""
    return journal.workspace.make_local() / "runs" / journal.path.parent.name / journal.path.name


def _abandon(journal: Journal) -> None:
    """Leave nothing of a run in which nothing ran."""
    with writing(journal.workspace):
        journal.discard()
    shutil.rmtree(_local(journal), ignore_errors=True)
