"""`ara audit`: the claim's gates on its ablations, or on other seeds."""

from dataclasses import dataclass, replace

from ara_cli.engine.collect import collect
from ara_cli.engine.drafts import UNJUDGED, begin_record, reason_for
from ara_cli.engine.launch import check_tasks, launch
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan, Slot
from ara_cli.engine.publish import Published
from ara_cli.engine.request import Request
from ara_cli.engine.run import planned, run_draft, run_plan
from ara_cli.engine.tasks import Task, Tasks
from ara_cli.engine.tuning import with_winners
from ara_cli.errors import AraError, NoValidResult
from ara_cli.judge.audit import Finding, assess
from ara_cli.judge.lineage import StageRun
from ara_cli.judge.record_rules import goalposts_of
from ara_cli.runner.stage_outputs import is_stand_in
from ara_cli.schema.claim import SEEDS_AXIS
from ara_cli.schema.record import AuditRecord, RunRecord, TrialRecord, Variant

_SEEDS_IN_A_NAME = 8


@dataclass
class AuditOutcome:
    """An audit, judged."""

    finding: Finding
    commit: str | None
    launched: int


def audit_claim(request: Request, claim_id: str, axis: str, options: Options) -> AuditOutcome:
    """Audit one claim, after its ordinary run if that is missing. For the axis `seeds`, the options name them."""
    seeds, options = options.seeds, replace(options, seeds=None)
    with planned(request.ledger, claim_id, options) as plan:
        if not plan.run.launchable:
            raise AraError(f"{plan.claim.id} has nothing to launch, so it cannot be audited.", "Give it a run.command.")
        if plan.exploratory:
            raise AraError(f"The profile {options.profile} is exploratory, so it has no verdict to audit.")
        published = _collected(request, plan, axis, seeds) or _audit(request, plan, axis, seeds, options)
    record = published.record
    history = request.ledger.history_for(record.claim)
    if record.id not in history.by_id:  # it waits for another branch
        history = plan.history.including(record)
    return AuditOutcome(assess(record, history), published.commit, published.launched)


def _audit(
    request: Request, plan: Plan, axis: str, seeds: list[int] | None, options: Options
) -> Published[AuditRecord]:
    if plan.changed or plan.judgement.missing:
        check_tasks(_tasks(request, plan, _variant_plans(plan, axis, seeds), again=False), options)
        plan = _after_ordinary_run(plan, run_plan(request, plan, replace(options, fresh=False)))
    plans = _variant_plans(plan, axis, seeds)
    tasks = _tasks(request, plan, plans, again=options.fresh)
    freed = _freed_stages(tasks)
    if freed:
        check_tasks(tasks, options)
        plan = _after_ordinary_run(plan, _remake(request, plan, freed, replace(options, fresh=False)))
        plans = _variant_plans(plan, axis, seeds)
        tasks = _tasks(request, plan, plans, again=options.fresh)
    check_tasks(tasks, options)
    fields = begin_record(plan, variants=list(plans.values()))
    draft = AuditRecord(kind="audit", axis=axis, variants=_variants(plan, axis, plans), verdict=UNJUDGED, **fields)
    return launch(request, draft, plan, tasks, options)


def _after_ordinary_run(plan: Plan, published: Published[RunRecord]) -> Plan:
    baseline = published.record.verdict
    if baseline.status == "invalid":
        problem = f"The ordinary run of {plan.claim.id} is invalid, so there is nothing to audit."
        raise NoValidResult(problem, "\n".join(baseline.faults[:3]))
    return with_winners(plan.refreshed())


def _freed_stages(tasks: list[Task]) -> set[StageRun]:
    """The baseline's stages that the variants would have to run again, and that might then give other bytes."""
    freed = set()
    for task in tasks:
        stage = (task.step.given, task.seed)
        if not all(is_stand_in(task.plan.workspace, output) for output in task.plan.pinned.get(stage, ())):
            freed.add(stage)
    return freed


def _remake(request: Request, plan: Plan, stages: set[StageRun], options: Options) -> Published[RunRecord]:
    """Make the baseline's freed outputs again in an ordinary run, so that it has results on whatever bytes come."""
    wanted = Tasks()
    wanted.want_remade(plan, stages)
    tasks = wanted.as_list()
    check_tasks(tasks, options)
    return launch(request, run_draft(plan, reason_for(plan, options)), plan, tasks, options)


def _collected(request: Request, plan: Plan, axis: str, seeds: list[int] | None) -> Published[AuditRecord] | None:
    """This very audit, if it was on Slurm."""
    wanted = _variants(plan, axis, _variant_plans(plan, axis, seeds))

    def is_alike(record: TrialRecord) -> bool:
        if not isinstance(record, AuditRecord):
            return False
        return [variant.model_copy(update={"verdict": UNJUDGED}) for variant in record.variants] == wanted

    for published in reversed(collect(request, plan, is_alike)):
        if isinstance(published.record, AuditRecord) and goalposts_of(published.record) == plan.goalposts:
            return Published(published.record, published.commit)
    return None


def _tasks(request: Request, baseline: Plan, plans: dict[str, Plan], *, again: bool) -> list[Task]:
    """The variants' missing trials. Those that a variant shares with the baseline are the ordinary run's to repeat."""
    own = {(baseline.experiment.final_steps[arm].given, seed) for seed, arm in baseline.slots}
    tasks = Tasks(request.launched)
    for name, plan in plans.items():
        for seed, arm in plan.slots if again else _lacking(plan):
            step = plan.experiment.final_steps[arm]
            if (step.given, seed) not in own:
                tasks.want(plan, step, seed, arm, name, again=again)
    return tasks.as_list()


def _lacking(plan: Plan) -> list[Slot]:
    """The slots in which a variant has no result, or none on the bytes that the stages gave its baseline."""
    missing = plan.judgement.missing
    if not plan.pinned:
        return list(missing)
    comparable, steps = plan.lineage.on_pinned_outputs(), plan.experiment.final_steps
    return [
        (seed, arm) for seed, arm in plan.slots if (seed, arm) in missing or (steps[arm].given, seed) not in comparable
    ]


def _variants(baseline: Plan, axis: str, plans: dict[str, Plan]) -> list[Variant]:
    variants = []
    for name, plan in plans.items():
        declared = baseline.claim.ablations.get(axis, {}).get(name, {})
        params = {key: value for key, value in declared.items() if key not in baseline.run.inputs}
        inputs = {key: plan.experiment.inputs[key] for key in declared if key in baseline.run.inputs}
        variants.append(
            Variant(name=name, params=params, inputs=inputs, seeds=list(plan.rules.seeds), verdict=UNJUDGED)
        )
    return variants


def _variant_plans(plan: Plan, axis: str, seeds: list[int] | None) -> dict[str, Plan]:
    if axis == SEEDS_AXIS:
        assert seeds
        return _replication_plan(plan, seeds)
    variants, arms = plan.claim.ablations[axis], plan.run.arms.values()
    if not variants:
        raise AraError(f"The axis {axis} of {plan.claim.id} has no variants.", f"Add some under ablations.{axis}.")
    for name, params in variants.items():
        for key in params:
            if arms and all(key in arm for arm in arms):
                problem = f"The variant {name} sets {key}, but so does every arm, and arms win."
                raise AraError(problem, "Ablate another param.")
    return {name: replace(plan.varied(params), pinned=plan.lineage.in_use) for name, params in variants.items()}


def _replication_plan(plan: Plan, seeds: list[int]) -> dict[str, Plan]:
    seeds = [seed for seed in seeds if seed not in plan.rules.seeds]
    if not seeds:
        raise AraError(f"Those are the seeds of {plan.claim.id} itself.", "Name others, or repeat these with ara run.")
    name = ",".join(map(str, seeds[:_SEEDS_IN_A_NAME]))
    if len(seeds) > _SEEDS_IN_A_NAME:
        name += ",…"
    run = plan.run.model_copy(update={"seeds": seeds, "repeats": None})
    return {name: replace(plan.varied({}), run=run, added_seeds=[])}
