"""`ara record`: judging metrics that were made elsewhere."""

import re
from collections.abc import Sequence
from pathlib import Path

from ara_cli.engine.drafts import reason_for
from ara_cli.engine.jobs import scope_of
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan, make_plan
from ara_cli.engine.publish import publish
from ara_cli.engine.run import RunOutcome, outcome_of, run_draft
from ara_cli.errors import AraError, suggest
from ara_cli.ledger.ledger import Ledger
from ara_cli.metrics.files import read_files
from ara_cli.reads.scope import named_reads
from ara_cli.runner import trial_result
from ara_cli.schema import limits
from ara_cli.schema.trial import Trial

_ITEM = re.compile(r"(?:([^:=]+):)?(-?\d{1,19})=(.+)")


def record(ledger: Ledger, claim_id: str, items: Sequence[str], options: Options) -> RunOutcome:
    """Each item is `[ARM:]SEED=FILE`."""
    plan = make_plan(ledger, ledger.entry(claim_id), options)
    if plan.experiment.stages or plan.experiment.grids:
        raise AraError(f"{plan.claim.id} has stages or a sweep, which only ara can run.", "Use ara run.")
    if len(items) > limits.SEEDS * len(plan.rules.arms):
        raise AraError(f"That is more than the limit of {limits.SEEDS:,} seeds.")
    trials = [_recorded_trial(plan, item, trial_result.allowance(len(items))) for item in items]
    if len({trial.name for trial in trials}) < len(trials):
        raise AraError("One seed is given twice.", "Give each seed, or each arm of it, one file.")
    draft = run_draft(plan, reason_for(plan, options))
    draft.trials = trials
    return outcome_of(ledger, publish(ledger, draft), plan.history)


def _recorded_trial(plan: Plan, item: str, size: int) -> Trial:
    match = _ITEM.fullmatch(item)
    if not match:
        raise AraError(
            f"{item} does not say which seed it is.", "Write SEED=FILE or ARM:SEED=FILE, as in 0=metrics.json."
        )
    arm, seed, path, rules = match[1], int(match[2]), Path(match[3]).expanduser(), plan.rules
    if arm not in rules.arms:
        problem = f"has no arm {arm}" if arm else "has arms, so write ARM:SEED=FILE"
        raise AraError(f"{plan.claim.id} {problem}.", suggest(arm or "", plan.run.arms, "Its arms"))
    if rules.seeds and seed not in rules.seeds:
        problem = f"Seed {seed} is not registered for {plan.claim.id}."
        raise AraError(problem, suggest("", map(str, rules.seeds), "Its seeds"))
    step = plan.experiment.final_steps[arm]
    scope = scope_of(plan, step, seed)
    # The command may name the file that is being recorded, which is its result and no source.
    scope["named"] = [named for named in scope["named"] if Path(named).resolve() != path.resolve()]
    reads = named_reads(scope)
    results = read_files([path], plan.claim, arm, size)
    return Trial(given=step.given, seed=seed, arm=arm, ending="finished", recorded=True, reads=reads, **results)
