"""Taking up a run that an earlier command sent to Slurm, instead of sending it again."""

from collections.abc import Callable

from ara_cli.engine.launch import named_code, wait_and_publish
from ara_cli.engine.monitor import Monitor
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan
from ara_cli.engine.publish import Published
from ara_cli.engine.request import Request
from ara_cli.errors import Cancelled
from ara_cli.git.command import last_commit
from ara_cli.git.commit import writing
from ara_cli.ledger.pending import code_of, draft_of
from ara_cli.runner.journal import Journal, journals
from ara_cli.schema.record import TrialRecord

_POLL_SECONDS = 0.5


def collect(request: Request, plan: Plan, is_alike: Callable[[TrialRecord], bool]) -> list[Published[TrialRecord]]:
    """The records of this very experiment's runs on Slurm, oldest first, after waiting for those still under way."""

    def is_same(record: TrialRecord) -> bool:
        asks_the_same = record.setting.key == plan.setting.key and record.experiment.hash == plan.experiment.hash
        return record.claim.id == plan.claim.id and asks_the_same and is_alike(record)

    found = [published for published in request.recovered if published.from_slurm and is_same(published.record)]
    for journal in journals(request.workspace):
        try:
            submission = journal.submission
            if journal.path.parent.name != plan.claim.id or not submission or journal.sealed.exists():
                continue
            draft, code = draft_of(journal), code_of(journal)
        except FileNotFoundError:  # it has just been committed
            continue
        if is_same(draft) and code == named_code(plan):
            found += _wait_for(request, journal, plan)
        else:
            notice = f"Another run of {plan.claim.id} is on Slurm, and is left alone: {submission.name}"
            request.workspace.events.say_once(notice)
    for published in found:
        published.launched = 0
    return found


def _wait_for(request: Request, journal: Journal, plan: Plan) -> list[Published[TrialRecord]]:
    """Follow and record a run, or wait while another ara does. Returns its record, if it came to one."""
    workspace = request.workspace
    while True:
        with writing(workspace):
            if not journal.path.exists() or journal.sealed.exists():
                return _recorded_by_another(request, journal, plan)
            if journal.take_over():
                break
        workspace.events.say_once(f"{plan.claim.id}: another ara is following this run on Slurm. Waiting for it.")
        if request.cancel.wait(_POLL_SECONDS):
            raise Cancelled("Stopped waiting. The jobs go on in Slurm.")
    workspace.events.say(f"{plan.claim.id}: collecting the trials that were sent to Slurm earlier")
    with journal.lock, Monitor(journal, plan) as monitor:
        published = wait_and_publish(request, monitor, Options())
        journal.tidy()
    return [published]


def _recorded_by_another(request: Request, journal: Journal, plan: Plan) -> list[Published[TrialRecord]]:
    request.ledger.refresh()
    record = request.ledger.history_for(plan.claim).by_id.get(journal.path.name)
    if not isinstance(record, TrialRecord):
        return []
    folder = request.workspace.evidence / record.claim.id / record.id
    return [Published(record, None if journal.path.exists() else last_commit(request.workspace, folder))]
