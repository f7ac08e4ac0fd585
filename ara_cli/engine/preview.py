"""`ara run --dry-run`: what would be reused, what launched, and why."""

import shlex
from dataclasses import dataclass

from ara_cli.engine.jobs import command_of, reads_named_by
from ara_cli.engine.launch import check_tasks
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan
from ara_cli.engine.request import Request
from ara_cli.engine.run import is_replication, planned, run_tasks, with_seeds_asked_for
from ara_cli.engine.tasks import Task, Tasks
from ara_cli.engine.tuning import tuning_tasks
from ara_cli.schema.reads import shown_name
from ara_cli.schema.trial import trial_name


@dataclass
class PlannedTrial:
    """A trial that a run would launch."""

    seed: int
    arm: str | None
    stage: str | None
    name: str
    command: str
    why: str


@dataclass
class Preview:
    """What a run would do. It has launched nothing."""

    claim: str
    setting: str
    would_launch: list[PlannedTrial]
    would_reuse: list[str]
    of: int  # the trials that the gates read
    winners_follow: bool  # the sweep is not complete, so the trials of its winners cannot be listed yet
    sources: list[str]  # what the trials last read, or else what the claim names
    needs_reason: bool
    running: list[str]
    launched: int = 0


def preview(request: Request, claim_id: str, options: Options) -> Preview:
    with planned(request.ledger, claim_id, options) as plan:
        plan = with_seeds_asked_for(plan, options)
        again = is_replication(plan, options)
        wanted = tuning_tasks(request, plan, again=again and not plan.exploratory)
        winners_follow = bool(wanted.as_list())
        if not winners_follow:
            wanted = run_tasks(request, plan, again=again)
        tasks = [task for task in wanted.as_list() if (task.step.given, task.seed) not in request.launched]
        check_tasks(tasks, options)
        found = Preview(
            claim=plan.claim.id,
            setting=plan.setting.name,
            would_launch=[_planned_trial(task) for task in tasks],
            would_reuse=wanted.reused_stages if winners_follow else _reused(plan, wanted, tasks),
            of=len(plan.slots),
            winners_follow=winners_follow,
            sources=_sources(plan),
            needs_reason=bool(plan.amends) and not options.reason,
            running=plan.entry.running,
        )
    request.launched |= {(task.step.given, task.seed) for task in tasks}  # the next claim of the call would share them
    return found


def _planned_trial(task: Task) -> PlannedTrial:
    step = task.step
    values = step.params | {name: task.plan.experiment.inputs[name].path for name in step.inputs}
    values |= {stage: stage.upper() for stage in task.needs}
    values |= {"seed": task.seed, "out": "OUT", "params_file": "PARAMS"}
    return PlannedTrial(task.seed, task.arm, step.stage, task.name, shlex.join(command_of(step, values)), _why(task))


def _why(task: Task) -> str:
    plan, step = task.plan, task.step
    if task.again or (plan.exploratory and not step.stage):
        return "it is asked for again" if task.again else "the run is exploratory"
    held = [trial for trial in plan.candidates if trial.given == step.given and trial.seed == task.seed]
    if not held:
        return "the ledger has no such trial"
    if task.reuse:
        return "an earlier stage runs again; unless that gives the same bytes"
    current = [trial for trial in plan.version.given_like(step) if trial.seed == task.seed]
    if not current:
        changes = plan.work_tree.changes(plan.run, held[-1:])
        return changes[0].sentence if changes else "what its other seeds read has changed"
    if current[-1].ending != "finished":
        return f"the last one ended as {current[-1].ending}"
    if not plan.history.counts(current[-1]):
        return "the last one does not count"
    if all(trial.seed != task.seed for trial in plan.version.of_step(step)):
        return "an earlier stage has changed"
    return "its output is not on this machine" if step.stage else "the last one cannot be judged by these gates"


def _reused(plan: Plan, wanted: Tasks, tasks: list[Task]) -> list[str]:
    launched = {(task.seed, task.arm) for task in tasks if not task.step.stage}
    return wanted.reused_stages + [trial_name(seed, arm) for seed, arm in plan.slots if (seed, arm) not in launched]


def _sources(plan: Plan) -> list[str]:
    latest = {trial.given: trial.reads for trial in plan.candidates if trial.ending == "finished"}
    all_reads = list(latest.values()) or [reads_named_by(plan)]
    return sorted({shown_name(name) for reads in all_reads for name in reads.sources})
