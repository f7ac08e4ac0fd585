"""`ara run`: launch what is missing, judge, commit."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ara_cli.engine.collect import collect
from ara_cli.engine.drafts import UNJUDGED, begin_record, reason_for
from ara_cli.engine.launch import check_tasks, launch
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan, make_plan
from ara_cli.engine.post_hoc import is_post_hoc
from ara_cli.engine.publish import Published
from ara_cli.engine.request import Request
from ara_cli.engine.snapshot import snapshot_of_head
from ara_cli.engine.tasks import Tasks
from ara_cli.engine.tuning import tune, with_winners
from ara_cli.errors import AraError
from ara_cli.git.command import last_commit
from ara_cli.judge import feasibility
from ara_cli.judge.claim_status import SettingStatus, Staleness, trial_notes, verdict_qualifiers
from ara_cli.judge.history import History
from ara_cli.judge.record_rules import goalposts_of
from ara_cli.judge.verdict import Judgement
from ara_cli.judge.version import judge_record
from ara_cli.ledger.ledger import Ledger
from ara_cli.schema import limits, qualifiers
from ara_cli.schema.qualifiers import Kind, Qualifier
from ara_cli.schema.reads import shown_name
from ara_cli.schema.record import RunRecord, TrialRecord
from ara_cli.views.words import some

_NEVER_AGREE = (
    "its trials keep finding different content under one path, so they cannot be judged together. "
    "If each seed's stage writes the same file, have it write under {out}."
)


@dataclass
class RunOutcome:
    """A run's record, with what is known beside it."""

    record: RunRecord
    commit: str | None
    launched: int
    judgement: Judgement
    qualifiers: list[Qualifier]
    notes: list[str]
    now_stale: list[Staleness]  # what was edited while it ran


def run_claim(request: Request, claim_id: str, options: Options) -> RunOutcome:
    """Run one setting of one claim."""
    with planned(request.ledger, claim_id, options) as plan:
        published = run_plan(request, plan, options)
    return outcome_of(request.ledger, published, plan.history)


@contextmanager
def planned(ledger: Ledger, claim_id: str, options: Options) -> Iterator[Plan]:
    """The plan of a claim that has something to launch. A snapshot's checkout lasts as long as the block."""
    entry = ledger.entry(claim_id)
    for problem in entry.problems:
        ledger.workspace.events.say_once(problem)
    plan = make_plan(ledger, entry, options)
    if not plan.run.launchable:
        # Recorded metrics can be judged again under new gates, which launches nothing.
        only_judges = plan.changed and plan.judgement.valid and not plan.judgement.missing
        if not only_judges or plan.exploratory or options.fresh or options.more or options.until:
            raise AraError(
                f"{entry.claim.id} has nothing to launch.",
                f"Give it a run.command in {ledger.workspace.name(entry.path)}, "
                "or judge metrics made elsewhere with ara record.",
            )
    if options.snapshot:
        with snapshot_of_head(plan) as snapshot:
            yield with_winners(snapshot)
    else:
        yield with_winners(plan)


def run_plan(request: Request, plan: Plan, options: Options) -> Published[RunRecord]:
    """Go through as many rounds of launching as the plan needs. Returns the last one's record."""
    plan, resumed = _resume(request, plan, options)
    still_to_add = options.more and not (resumed and resumed.record.added_seeds)
    if resumed and not options.until and not still_to_add:
        return resumed
    plan = with_seeds_asked_for(plan, options)
    options = replace(options, reason=reason_for(plan, options))
    if plan.changed:
        for warning in feasibility.warnings(plan.claim):
            request.workspace.events.say_once(f"{plan.claim.id}: {warning}")
    again = is_replication(plan, options)
    plan, launched = tune(request, plan, options, again=again and not plan.exploratory)
    last = plan.history.last(plan.setting.key)
    if options.until and last and not (again or plan.changed or plan.judgement.missing):
        published = resumed or _already_published(plan, last[0])
    else:
        published = _round(request, plan, options, again=again)
    launched += published.launched
    relaunched = False
    while not plan.exploratory and _may_go_on(published.record, options):
        plan = plan.refreshed()
        if published.record.verdict.status == "invalid":
            if not _was_displaced(plan, published.record):
                break
            if relaunched:
                request.workspace.events.say(f"{plan.claim.id}: {_NEVER_AGREE}")
                break
            relaunched = True
            notice = "some earlier trials read other code, data, packages or stage outputs, so they run again"
            request.workspace.events.say(f"{plan.claim.id}: {notice}.")
        elif plan.judgement.more_seeds_may_decide and 2 * len(plan.rules.seeds) <= min(
            options.until or 0, limits.SEEDS
        ):
            plan = plan.with_more_seeds()
        else:
            break
        published = _round(request, plan, replace(options, reason="", fresh=False), again=False)
        launched += published.launched
    published.launched = launched
    return published


def with_seeds_asked_for(plan: Plan, options: Options) -> Plan:
    """The plan under `--more`. If the last doubling was cut short, that one is finished first."""
    if options.until and not plan.run.takes_seeds:
        plan.with_more_seeds()  # refuses, before anything is launched
    last = plan.history.last(plan.setting.key)
    unfinished = last and last[0].added_seeds and last[0].verdict.status == "invalid"
    return plan.with_more_seeds() if options.more and not unfinished else plan


def is_replication(plan: Plan, options: Options) -> bool:
    """Whether every trial is to run, whatever the ledger holds: on request, or when a finished run is repeated."""
    if options.fresh:
        return True
    return not (plan.exploratory or options.until or plan.changed or plan.judgement.missing)


def run_tasks(request: Request, plan: Plan, *, again: bool) -> Tasks:
    """What a run launches on its seeds. An exploratory one shares only stages, since it is judged on its own trials."""
    tasks = Tasks(request.launched)
    for seed, arm in plan.slots if again or plan.exploratory else plan.judgement.missing:
        tasks.want(plan, plan.experiment.final_steps[arm], seed, arm, again=again)
    return tasks


def run_draft(plan: Plan, reason: str) -> RunRecord:
    """Commit the claim, and return the record of a run that has yet to get its trials."""
    return RunRecord(
        kind="run",
        exploratory=plan.exploratory,
        post_hoc=is_post_hoc(plan),
        absent=plan.absent_runs,
        verdict=UNJUDGED,
        **begin_record(plan, reason),
    )


def outcome_of(ledger: Ledger, published: Published[RunRecord], known: History) -> RunOutcome:
    """A run with the qualifiers that its setting has now. `known` serves if the record waits for another branch."""
    record, row = published.record, None
    try:
        entry = ledger.entry(record.claim.id)
        history = entry.history if record.id in entry.history.by_id else None
        if history and not record.exploratory:
            row = ledger.claim_status(entry).of(record.setting)
    except AraError as error:  # the claim file was broken or removed during the run
        ledger.workspace.events.say(str(error))
        history = ledger.history_for(record.claim)
    history = history if history and record.id in history.by_id else known.including(record)
    judgement = judge_record(history.as_of(record), record)
    if row is None:
        own = list(verdict_qualifiers(history, record.claim, record.setting, judgement))
        if record.exploratory:
            own.append(Qualifier(Kind.EXPLORATORY))
        row = SettingStatus(record.setting, record.verdict.status, qualifiers.in_order(own))
    notes = row.notes or trial_notes(judgement)
    return RunOutcome(record, published.commit, published.launched, judgement, row.qualifiers, notes, row.changes)


def _resume(request: Request, plan: Plan, options: Options) -> tuple[Plan, Published[RunRecord] | None]:
    """If an earlier command began this very run, its record: collected from Slurm, or recovered after a kill."""

    def is_alike(record: TrialRecord) -> bool:
        same_seeds = record.registered_seeds == plan.run.registered_seeds
        return isinstance(record, RunRecord) and same_seeds and record.exploratory == plan.exploratory

    collected = collect(request, plan, is_alike)
    if collected:
        plan = plan.refreshed()
    for published in reversed(collected):
        record = published.record
        # Under other goalposts, or after an edit, the trials are in the ledger and the run goes on to judge them.
        if isinstance(record, RunRecord) and goalposts_of(record) == plan.goalposts:
            plan = replace(plan, added_seeds=record.added_seeds)
            if plan.exploratory or not plan.changed:
                return plan, Published(record, published.commit)
    last = plan.history.last(plan.setting.key)
    for published in request.recovered:
        # The previous run finished its trials but died before committing, so report its record.
        if last and published.record.id == last[0].id and not options.fresh and is_replication(plan, options):
            return plan, Published(last[0], published.commit)
    return plan, None


def _round(request: Request, plan: Plan, options: Options, *, again: bool) -> Published[RunRecord]:
    """Launch the trials that the plan lacks, or all of them again, and record the verdict."""
    tasks = run_tasks(request, plan, again=again).as_list()
    check_tasks(tasks, options)
    draft = run_draft(plan, options.reason)
    published = launch(request, draft, plan, tasks, options)
    _comment_on(plan, published.record)
    return published


def _comment_on(plan: Plan, record: RunRecord) -> None:
    events = plan.workspace.events
    if record.trials and not plan.history.runs(plan.setting.key, exploratory=True):
        trials = [*plan.version.of_experiment(plan.experiment), *record.trials]
        sources = sorted({shown_name(name) for trial in trials for name in trial.reads.sources})
        events.say(f"Sources of {plan.claim.id}: {some(sources, 12) or 'none seen; list them under run.sources'}")
    failed = [trial for trial in record.trials if trial.ending != "finished"]
    if failed and record.verdict.status != "invalid":
        events.say(f"{len(failed)} of this run's trials gave no result; the verdict rests on earlier ones for those.")


def _may_go_on(record: RunRecord, options: Options) -> bool:
    """Whether it is worth looking at the ledger again for a further round."""
    if record.verdict.status == "invalid":
        return bool(record.outdated) and all(trial.ending == "finished" for trial in record.trials)
    return record.verdict.status == "inconclusive" and bool(options.until)


def _was_displaced(plan: Plan, record: RunRecord) -> bool:
    """Whether a run is invalid only because its new trials made others outdated."""
    samples = plan.judgement.samples
    no_faults = not any(sample.faults for found in samples.values() for sample in found)
    return bool(record.trials and plan.judgement.missing and no_faults)


def _already_published(plan: Plan, record: RunRecord) -> Published[RunRecord]:
    folder = plan.workspace.evidence / record.claim.id / record.id
    return Published(record, None if record.id in plan.entry.waiting else last_commit(plan.workspace, folder))
