"""The first half of a run with a sweep: trying each grid point on the tuning seeds, and picking the winners."""

from dataclasses import replace

from ara_cli.engine.collect import collect
from ara_cli.engine.drafts import begin_record
from ara_cli.engine.launch import check_tasks, launch
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan
from ara_cli.engine.request import Request
from ara_cli.engine.tasks import Tasks
from ara_cli.errors import NoValidResult
from ara_cli.judge.sweep import Sweep, sweep_of
from ara_cli.schema.experiment import NO_ARM
from ara_cli.schema.record import SweepRecord
from ara_cli.views.words import assignments


def tuning_tasks(request: Request, plan: Plan, *, again: bool) -> Tasks:
    """The points that have not been tried. A point that failed has lost, unless all of its arm's did."""
    sweep, tasks = sweep_of(plan.version, plan.experiment), Tasks(request.launched, tuning=True)
    winners = sweep.winners
    for seed in plan.experiment.tuning_seeds:
        for point in sweep.points:
            if again or seed in point.untried or (point.arm or NO_ARM) not in winners:
                tasks.want(plan, point.step, seed, point.arm, " ".join(assignments(point.params)), again=again)
    return tasks


def with_winners(plan: Plan) -> Plan:
    """The plan with the winners that the ledger's current trials give, as far as they do."""
    if not plan.experiment.grids:
        return plan
    winners = sweep_of(plan.version, plan.experiment).winners
    return replace(plan, experiment=plan.experiment.replace(selected={arm: won.params for arm, won in winners.items()}))


def tune(request: Request, plan: Plan, options: Options, *, again: bool) -> tuple[Plan, int]:
    """Launch what a sweep lacks. Returns the plan with its winners, and how many trials were launched."""
    if not plan.experiment.grids:
        return plan, 0
    if collect(request, plan, lambda record: isinstance(record, SweepRecord)):
        plan, again = plan.refreshed(), False
    was_outdated = {trial.id for trial in plan.outdated}
    plan, launched = _launch_points(request, plan, options, again=again)
    is_displaced = any(trial.id not in was_outdated for trial in plan.outdated)
    if is_displaced and any(point.untried for point in sweep_of(plan.version, plan.experiment).points):
        # A stage gave the new points other bytes, so the earlier ones cannot be compared with them.
        plan, relaunched = _launch_points(request, plan, options, again=False)
        launched += relaunched
    _check_complete(plan, sweep_of(plan.version, plan.experiment))
    return with_winners(plan), launched


def _launch_points(request: Request, plan: Plan, options: Options, *, again: bool) -> tuple[Plan, int]:
    tasks = tuning_tasks(request, plan, again=again).as_list()
    if not tasks:
        return plan, 0
    check_tasks(tasks, options)
    fields = begin_record(plan)
    fields["experiment"] = fields["experiment"].replace(selected={})
    launched = launch(request, SweepRecord(kind="sweep", **fields), plan, tasks, options).launched
    return plan.refreshed(), launched


def _check_complete(plan: Plan, sweep: Sweep) -> None:
    winners = sweep.winners
    for point in sweep.points:
        whose = f"{plan.claim.id}'s arm {point.arm}" if point.arm else plan.claim.id
        if point.untried:
            problem = f"In the sweep of {whose}, {' '.join(assignments(point.params))} has no result."
            raise NoValidResult(problem, "Run it again to go on.")
        if (point.arm or NO_ARM) not in winners:
            raise NoValidResult(f"No point in the sweep of {whose} gave a result; the first: {point.fault}.")
