"""Whether the results came first: the ledger held one before the claim, as it stands, was committed to ask for it."""

from typing import Any

from ara_cli.engine.plan import Plan
from ara_cli.errors import AraError
from ara_cli.git.command import file_at
from ara_cli.judge.amendments import as_registered
from ara_cli.judge.goalposts import goalposts, same_but_for_missing_names
from ara_cli.judge.record_rules import goalposts_of
from ara_cli.judge.sweep import is_judged_on_its_choice
from ara_cli.ledger.claim_files import with_base_run
from ara_cli.schema.claim import Claim
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.record import TrialRecord
from ara_cli.store.claims import parse_claim


def is_post_hoc(plan: Plan) -> bool:
    """Decided before a run launches anything. It lasts as long as the goalposts do, whatever becomes of the code."""
    history, seeds = plan.history, plan.run.registered_seeds
    if plan.exploratory:
        return False
    if is_judged_on_its_choice(plan.claim, plan.experiment, seeds):
        return True
    earlier = [run for run in history.runs(plan.setting.key) if goalposts_of(run) == plan.goalposts]
    if any(run.post_hoc for run in earlier):
        return True
    asked_before = {step.given for run in earlier for step in run.experiment.final_steps.values()}
    if _peeked_in_an_absent_run(plan, asked_before):
        return True
    held: dict[str, set[str]] = {}  # by record, what its trials were given
    for trial in plan.version.of_arms(plan.experiment, uncounted_too=True):
        if trial.ending == "finished" and trial.given not in asked_before and (trial.seed in seeds or not seeds):
            held.setdefault(trial.record, set()).add(trial.given)
    for record_id, givens in held.items():
        record = history.by_id[record_id]
        assert isinstance(record, TrialRecord)
        if not _asked_for(plan, _claim_when_begun(plan, record), givens):
            return True
    return False


def _peeked_in_an_absent_run(plan: Plan, asked_before: set[str]) -> bool:
    """Whether an exploratory run that HEAD lacks showed these results. What it read is lost, so it may have."""
    wanted = {step.given for step in plan.experiment.final_steps.values()} - asked_before
    for run in (*plan.history.absent, *plan.absent_runs):
        if run.exploratory and run.verdict.status != "invalid" and set(run.seeds) & set(plan.run.registered_seeds):
            shown = wanted & {step.given for step in run.experiment.final_steps.values()}
            if shown and not _asked_for(plan, run.claim, shown):
                return True
    return False


def _claim_when_begun(plan: Plan, record: TrialRecord) -> Claim | None:
    """The plan's claim as it was when a record was begun; None if git did not hold it then, or no longer knows."""
    if plan.history.is_own(record):
        return record.claim

    def read(name: str) -> Claim:
        path = plan.ledger.claims.path_of(name)
        # The file may have been renamed since.
        for former_id in (path.stem, *plan.ledger.entry_at(path).claim.aliases):
            former_path = path.with_stem(former_id)
            data = file_at(plan.workspace, record.commit, former_path) if record.commit else None
            if data:
                return parse_claim(data, former_path.name)
        raise AraError(f"Git did not hold {name} then.")

    try:
        return with_base_run(read(plan.claim.id), read)
    except AraError as error:
        if error.exit_status != AraError.exit_status:  # git failed, which is no answer
            raise
        return None


def _asked_for(plan: Plan, then: Claim | None, givens: set[str]) -> bool:
    """Whether the claim of that time asked for such trials, with today's gates and seeds."""
    profile = plan.setting.profile
    if then is None or (profile and profile not in then.profiles):
        return False
    run = as_registered(plan.history, plan.setting.key, then.run_for(profile))
    # An input that is chosen on the command line is never in the claim.
    inputs = {
        name: hashed
        for name, hashed in plan.experiment.inputs.items()
        if name in plan.setting.inputs or run.inputs.get(name) == hashed.path
    }
    experiment = Experiment.of(run, inputs)
    if not givens <= {step.given for step in experiment.steps}:
        return False
    reported = _reported_metrics(plan)
    if reported and same_but_for_missing_names(then, plan.claim, reported):
        then = then.model_copy(update={"gates": plan.claim.gates, "validity": plan.claim.validity})
    then = then.model_copy(update={"statement": plan.claim.statement})  # rewording it picks no result
    return goalposts(then, run.params, run.registered_seeds, run.repeats is not None) == plan.goalposts


def _reported_metrics(plan: Plan) -> dict[str, Any]:
    """One held trial's metrics for each arm that has any, as a gate would read them."""
    trials = plan.version.of_arms(plan.experiment, uncounted_too=True)
    by_arm = {trial.arm: trial.metrics for trial in trials if trial.ending == "finished"}
    return by_arm.get(None) or {arm: metrics for arm, metrics in by_arm.items() if arm}
