"""`ara keep`: carrying a verdict over a change of code, on the author's word or after running some trials again."""

from dataclasses import replace

from ara_cli.engine.annotate import not_empty
from ara_cli.engine.drafts import begin_record
from ara_cli.engine.jobs import scope_of
from ara_cli.engine.launch import check_tasks, launch
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan
from ara_cli.engine.publish import Published, publish
from ara_cli.engine.request import Request
from ara_cli.engine.tasks import Task, Tasks
from ara_cli.errors import AraError
from ara_cli.judge.amendments import as_registered
from ara_cli.judge.claim_status import SettingStatus
from ara_cli.judge.differences import experiment_differences
from ara_cli.judge.keep_check import checks_of
from ara_cli.judge.record_rules import goalposts_of
from ara_cli.judge.version import Version
from ara_cli.ledger.ledger import Entry
from ara_cli.ledger.work_tree import public_sentence
from ara_cli.reads.scope import named_reads
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.reads import Change, Reads
from ara_cli.schema.record import KeepRecord, numbers_of
from ara_cli.schema.trial import Trial
from ara_cli.store.inputs import inputs_of_setting


def keep(request: Request, claim_id: str, options: Options, *, check: bool) -> list[Published[KeepRecord]]:
    """Carry each stale setting's verdict. A change of anything but what the trials read needs a run."""
    reason = options.reason.strip() if check else not_empty(options.reason, "reason")
    ledger = request.ledger
    entry = ledger.entry(claim_id)
    plans, refusals = [], []
    for row in ledger.own_status(entry).settings:
        if row.status == "stale":
            try:
                plans.append(_plan_for(request, entry, row, check=check))
            except AraError as error:
                refusals.append(error)
    if not plans:
        raise (
            refusals[0] if refusals else AraError(f"{entry.claim.id} is not stale, so there is nothing to carry over.")
        )
    for refusal in refusals:
        request.workspace.events.say(str(refusal))
    return [_carry(request, plan.refreshed(), replace(options, reason=reason), check=check) for plan in plans]


def _plan_for(request: Request, entry: Entry, row: SettingStatus, *, check: bool) -> Plan:
    """The plan of a stale setting, or an error that says why it cannot be kept."""
    assert row.judged
    claim, last, old = entry.claim, row.judged.run, row.judged.experiment

    def refuse(why: str, fix: str = f"Run it: ara run {claim.id} --stale") -> AraError:
        return AraError(f"{claim.id} cannot be kept: {why}.", fix)

    if last.setting.profile and last.setting.profile not in claim.profiles:
        raise refuse(f"the profile {last.setting.profile} is gone", "")
    run = as_registered(entry.history, last.setting.key, claim.run_for(last.setting.profile))
    inputs = entry.work_tree.locate_inputs(run, inputs_of_setting(old.inputs, last.setting.inputs), old.inputs)
    experiment = Experiment.of(run, inputs.hashed).replace(selected=old.selected)
    plan = Plan(request.ledger, entry, last.setting, run, entry.work_tree, inputs, experiment, last.added_seeds)
    beyond_code = experiment_differences(old, experiment)
    if plan.goalposts != goalposts_of(last):
        beyond_code.append("the goalposts moved")
    if beyond_code:
        raise refuse(f"{', '.join(beyond_code)}, which is no refactoring")
    if row.was == "invalid":
        raise refuse("its last run was invalid")
    if check and plan.rules.timed:
        raise refuse("it measures time, which no second run gives exactly")
    if check and not run.launchable:
        raise refuse("it has nothing to launch", "Leave out --check.")
    trials = row.judged.version.of_experiment(old)
    for trial in {id(trial.reads): trial for trial in trials}.values():
        for name in entry.work_tree.comparer.arrived_outside_git(trial.reads):
            raise refuse(f"{name} is new, and git does not track it")
    changes = entry.work_tree.changes(run, trials)
    not_code = [change.sentence for change in changes if not _is_of_code(change)]
    if not_code and not check:
        raise refuse(f"{', '.join(not_code[:5])}, which is no refactoring", f"Try it: ara keep {claim.id} --check")
    return plan


def _is_of_code(change: Change) -> bool:
    return change.read.kind == "source" and not change.read.may_be_data


def _carry(request: Request, plan: Plan, options: Options, *, check: bool) -> Published[KeepRecord]:
    last = plan.history.last(plan.setting.key)
    assert last
    anchor = last[1]
    trials = Version.of(plan.history, anchor).of_experiment(anchor.experiment)
    outdated = {trial.id for trial in plan.outdated}
    carried = [trial for trial in trials if trial.id in outdated]
    changes = plan.work_tree.changes(plan.run, trials)
    draft = KeepRecord(
        kind="keep",
        follows=anchor.id,
        carried=numbers_of(carried),
        new_reads=_new_reads(plan, carried),
        changes=list(dict.fromkeys(public_sentence(change) for change in changes)),
        checked=check,
        **begin_record(plan, options.reason),
    )
    if not check:
        return publish(request.ledger, draft)
    tasks = _tasks_of_check(plan, draft)
    check_tasks(tasks, options)
    return launch(request, draft, plan, tasks, options)


def _tasks_of_check(plan: Plan, draft: KeepRecord) -> list[Task]:
    tasks = Tasks()
    for check in checks_of(draft, plan.history):
        tasks.want(plan, check.step, check.seed, check.arm)
    for task in tasks.as_list():
        if not task.step.stage:
            task.reuse = []  # the check is of the metrics themselves
    return tasks.as_list()


def _new_reads(plan: Plan, carried: list[Trial]) -> dict[str, Reads]:
    """By `given`: what the carried trials read, as it is today, and the modules that the code now imports."""
    steps = {step.given: step for step in plan.experiment.steps}
    new_reads: dict[str, Reads] = {}
    for trial in {(trial.given, id(trial.reads)): trial for trial in carried}.values():
        if trial.given not in new_reads:
            named = named_reads(scope_of(plan, steps[trial.given], trial.seed))
            new_reads[trial.given] = plan.work_tree.comparer.refreshed(trial.reads).merged(named)
        else:
            new_reads[trial.given] = new_reads[trial.given].merged(plan.work_tree.comparer.refreshed(trial.reads))
    return new_reads
