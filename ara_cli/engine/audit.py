"""`ara audit`: the claim's gates on its ablations, or on other seeds."""

from dataclasses import dataclass, replace

from ara_cli.engine.collect import Recovered, collect_audit
from ara_cli.engine.jobs import Batch
from ara_cli.engine.launch import UNJUDGED, begin_record, check_batches, launch
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan
from ara_cli.engine.run import planned, run_plan
from ara_cli.errors import AraError, suggest
from ara_cli.judge.audit import Finding, assess
from ara_cli.ledger.ledger import Ledger
from ara_cli.schema.claim import SEEDS_AXIS
from ara_cli.schema.record import AuditRecord, Variant
from ara_cli.store.workspace import Workspace


class InvalidBaseline(AraError):
    exit_status = 5


@dataclass
class AuditResult:
    finding: Finding
    commit: str | None
    launched: int


def claims_with(ledger: Ledger, axis: str, claim_id: str | None) -> list[tuple[str, str]]:
    """Each claim to audit, with the axis as it spells it."""
    entries, problems = ([ledger.entry(claim_id)], []) if claim_id else ledger.entries()
    if problems:
        raise AraError("\n".join(problems))
    axes = [(entry.claim.id, name) for entry in entries for name in entry.claim.ablations]
    if not (found := [each for each in axes if each[1].casefold() == axis.casefold()]):
        known = ", ".join(sorted({name for _, name in axes}))
        advice = f"Known axes: {known}." if known else "Declare one under ablations: in the claim file."
        close = suggest(axis, (name for _, name in axes))
        subject = f"{entries[0].claim.id} has no" if claim_id else "No claim has an"
        raise AraError(f"{subject} axis {axis}.\n{f'{close} ' if close.startswith('Did') else ''}{advice}")
    return found


def audit_claim(
    workspace: Workspace, claim_id: str, axis: str, options: Options, recovered: Recovered = ()
) -> AuditResult:
    """Audit one claim, after its ordinary run if that is missing. For the axis `seeds`, the options name them."""
    seeds, options = options.seeds, replace(options, seeds=None)
    with planned(workspace, claim_id, options) as plan:
        if not plan.run.launchable:
            raise AraError(f"{plan.claim.id} has nothing to launch, so it cannot be audited.\nGive it a run.command.")
        if plan.exploratory:
            raise AraError(f"The profile {options.profile} is exploratory, so it has no verdict to audit.")
        plans = _variants(plan, axis, seeds)
        if collected := collect_audit(plan, recovered, plans):
            return AuditResult(assess(collected.record, plan.entry.history), collected.commit, 0)
        check_batches([Batch(each, each.slots) for each in plans.values()], options)
        if plan.changed() or plan.judged().missing:
            baseline = run_plan(plan, replace(options, fresh=False), recovered).record.verdict
            if baseline.status == "invalid":
                faults = "\n".join(baseline.faults[:3])
                raise InvalidBaseline(
                    f"The ordinary run of {claim_id} is invalid, so there is nothing to audit.\n{faults}"
                )
            plan.entry.history = Ledger(workspace).entry(claim_id).history
        declared = plan.claim.ablations.get(axis, {})
        variants = [
            Variant(
                name=name,
                params=declared.get(name, {}),
                experiment=each.hash,
                seeds=each.run.registered_seeds,
                verdict=UNJUDGED,
            )
            for name, each in plans.items()
        ]
        draft = AuditRecord(kind="audit", axis=axis, variants=variants, **begin_record(plan, options, ""))
        batches = []
        for variant in variants:
            slots = plan.entry.history.judge_variant(draft, variant, plan.rules).missing
            again = options.fresh and (variant.experiment != plan.hash or axis == SEEDS_AXIS)
            batches.append(Batch(plans[variant.name], plans[variant.name].slots if again else slots, variant.name))
        published = launch(draft, plan, batches, options)
    history = Ledger(workspace).sealed_history(plan.claim).including(published.record)
    return AuditResult(assess(published.record, history), published.commit, len(published.record.trials))


def _variants(plan: Plan, axis: str, seeds: list[int] | None) -> dict[str, Plan]:
    if axis != SEEDS_AXIS:
        if not plan.claim.ablations[axis]:
            raise AraError(f"The axis {axis} of {plan.claim.id} has no variants.\nAdd some under ablations.{axis}.")
        for name, params in plan.claim.ablations[axis].items():
            if plan.run.arms and (
                fixed := [key for key in params if all(key in arm for arm in plan.run.arms.values())]
            ):
                raise AraError(
                    f"The variant {name} sets {fixed[0]}, but so does every arm, and arms win.\nAblate another param."
                )
        return {name: plan.varied(params) for name, params in plan.claim.ablations[axis].items()}
    assert seeds
    if set(seeds) <= set(plan.run.registered_seeds):
        raise AraError(f"Those are the seeds of {plan.claim.id} itself.\nName others, or repeat these with ara run.")
    name = ",".join(map(str, seeds[:8])) + ",…" * (len(seeds) > 8)
    return {name: replace(plan, run=plan.run.model_copy(update={"seeds": seeds, "repeats": None}))}
