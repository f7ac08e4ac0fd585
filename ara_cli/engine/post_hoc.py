"""Whether the results came first: the ledger held one before the claim, as it stands, was committed to ask for it."""

from ara_cli.engine.plan import Plan
from ara_cli.errors import AraError
from ara_cli.git.command import file_at
from ara_cli.judge.goalposts import goalposts, same_but_for_missing_names
from ara_cli.judge.record_rules import goalposts_of
from ara_cli.judge.sweep import is_judged_on_its_choice
from ara_cli.ledger.claim_files import with_base_run
from ara_cli.schema.claim import Claim
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.record import TrialRecord
from ara_cli.schema.trial import Trial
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
    held: dict[tuple[str, str], Trial] = {}
    for trial in plan.version.of_arms(plan.experiment, uncounted_too=True):
        if trial.ending == "finished" and trial.given not in asked_before and (trial.seed in seeds or not seeds):
            held[trial.record, trial.given] = trial
    claims: dict[str, Claim | None] = {}
    for (record_id, _), trial in held.items():
        if record_id not in claims:
            record = history.by_id[record_id]
            assert isinstance(record, TrialRecord)
            claims[record_id] = _claim_when_begun(plan, record)
        if not _asked_for(plan, claims[record_id], trial):
            return True
    return False


def _claim_when_begun(plan: Plan, record: TrialRecord) -> Claim | None:
    """The plan's claim as it was when a record was begun; None if git did not hold it then, or no longer knows."""
    if record.id in plan.history.ids:
        return record.claim

    def read(name: str) -> Claim:
        path = plan.ledger.claims.path_of(name)
        data = file_at(plan.workspace, record.commit, path) if record.commit else None
        return parse_claim(data or b"", path.name)

    try:
        return with_base_run(read(plan.claim.id), read)
    except AraError as error:
        if error.exit_status != AraError.exit_status:  # git failed, which is no answer
            raise
        return None


def _asked_for(plan: Plan, then: Claim | None, trial: Trial) -> bool:
    """Whether the claim of that time asked for a trial, with today's gates and seeds."""
    profile = plan.setting.profile
    if then is None or (profile and profile not in then.profiles):
        return False
    run = then.run_for(profile)
    # An input that is chosen on the command line is never in the claim.
    inputs = {
        name: given
        for name, given in plan.experiment.inputs.items()
        if name in plan.setting.inputs or run.inputs.get(name) == given.path
    }
    experiment = Experiment.of(run, inputs)
    if trial.given not in {step.given for step in experiment.steps}:
        return False
    reported = [sample.metrics for sample in plan.version.judge(plan.rules, plan.experiment, uncounted_too=True).latest]
    if same_but_for_missing_names(then, plan.claim, reported[0] if reported else _as_sample(trial)):
        then = then.model_copy(update={"gates": plan.claim.gates, "validity": plan.claim.validity})
    then = then.model_copy(update={"statement": plan.claim.statement})  # rewording it picks no result
    return goalposts(then, run.params, run.registered_seeds, run.repeats is not None) == plan.goalposts


def _as_sample(trial: Trial) -> dict[str, object]:
    return {trial.arm: trial.metrics} if trial.arm else trial.metrics
