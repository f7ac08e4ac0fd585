"""`ara reproduce`: run a record again from a commit that has its sources, and compare. Nothing is recorded."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from ara_cli.engine.clean import spared_by_clean
from ara_cli.engine.jobs import make_jobs, threads
from ara_cli.engine.launch import check_tasks, run_locally
from ara_cli.engine.monitor import Monitor
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Checkout, Plan
from ara_cli.engine.request import Request
from ara_cli.engine.snapshot import make_checkout
from ara_cli.engine.tasks import Task, Tasks
from ara_cli.errors import AraError, Cancelled, Failure
from ara_cli.judge.audit import assess
from ara_cli.judge.differences import MetricDifference, gate_differences, metric_differences, repeatable_values
from ara_cli.judge.verdict import Judgement
from ara_cli.judge.version import Version, judge_record
from ara_cli.ledger.pending import pack_draft
from ara_cli.reads.globs import outputs_in
from ara_cli.runner.journal import Journal
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.reads import Reads, shown_name
from ara_cli.schema.record import AuditRecord, RunRecord
from ara_cli.schema.trial import Trial
from ara_cli.store.inputs import LocatedInputs, absolute, find_by_hash


@dataclass
class Reproduction:
    """How a record's trials came out the second time."""

    same: bool
    record: str
    claim: str
    commit: str
    trials: int
    compared: int  # values; a time is compared only by the outcome of the gates that read it
    differences: list[MetricDifference]


@dataclass
class _Part:
    """A run, or one variant of an audit."""

    variant: str | None
    experiment: Experiment
    judgement: Judgement

    @property
    def trials(self) -> list[Trial]:
        """The last sample of each seed."""
        return [trial for samples in self.judgement.samples.values() for last in samples[-1:] for trial in last.trials]


def reproduce(request: Request, name: str, options: Options) -> Reproduction:
    entry, record = request.ledger.record(name)
    if not isinstance(record, RunRecord | AuditRecord):
        raise AraError(f"{record.id} is a {record.kind}, which has no verdict of its own.", "Name a run or an audit.")
    run = record.claim.run_for(record.setting.profile)
    if not run.launchable:
        raise AraError(f"{record.id} was not launched by ara, and its claim has no command to run.")
    history = entry.history.as_of(record)
    parts = [_Part(None, record.experiment, judge_record(history, record))]
    if isinstance(record, AuditRecord):
        judged = assess(record, history).variants
        parts = [_Part(v.name, v.experiment(record.experiment), judged[v.name]) for v in record.variants]
    recorded = [trial for part in parts for trial in part.trials]
    if not recorded:
        raise AraError(f"{record.id} has no finished trial to compare with.")
    if not record.format1 and not {trial.given for trial in recorded} <= {
        step.given for part in parts for step in part.experiment.steps
    }:
        raise Failure(f"{record.id} was given a path with --set, and a record holds no absolute path.", "Use ara run.")
    version = Version.of(history, record)
    stages = [trial for part in parts for trial in version.of_experiment(part.experiment) if trial.stage]
    all_reads = list({id(trial.reads): trial.reads for trial in (*recorded, *stages)}.values())
    commit = _commit_for(entry.work_tree.comparer.commit_with(all_reads, record.commit), record)

    run = run.model_copy(update={"params": record.experiment.params, "seeds": record.seeds})
    entry = replace(entry, claim=record.claim)
    plan = Plan(request.ledger, entry, record.setting, run, entry.work_tree, LocatedInputs(), record.experiment)
    with tempfile.TemporaryDirectory(prefix="ara-reproduce-") as scratch:
        folder = Path(scratch).resolve()
        plan = _in_checkout(plan, commit, folder / "tree", all_reads, options)
        tasks = Tasks()
        for part in parts:
            inputs = _find_inputs(plan, part.experiment, options)
            part_plan = replace(plan, experiment=part.experiment, inputs=inputs)
            for trial in part.trials:
                step = part.experiment.final_steps[trial.arm]
                tasks.want(part_plan, step, trial.seed, trial.arm, part.variant, again=True)
        again = _launch(request, plan, record, tasks.as_list(), options, folder)

    differences = []
    for part in parts:
        pairs = [(old, again.get((part.experiment.final_steps[old.arm].given, old.seed))) for old in part.trials]
        found = [difference for old, new in pairs for difference in metric_differences(old, new)]
        differences += found or gate_differences(replace(plan.rules, params=part.experiment.params), pairs)
    compared = sum(len(repeatable_values(trial)) for trial in recorded)
    return Reproduction(not differences, record.id, record.claim.id, commit, len(recorded), compared, differences)


def _commit_for(commit: str | None, record: RunRecord | AuditRecord) -> str:
    if commit:
        return commit
    names = ", ".join(shown_name(name) for name in record.uncommitted[:5]) or "its sources"
    problem = f"No commit here holds {names} as {record.id} ran them."
    raise Failure(problem, "Fetch the full history, or commit that version.")


def _in_checkout(plan: Plan, commit: str, top: Path, all_reads: list[Reads], options: Options) -> Plan:
    """The plan in a checkout. No environment is linked in, since a tool such as `uv run` would change it."""
    at_hand = _find_inputs(plan, plan.experiment, options, required=False)
    in_place = {
        name: paths
        for name, paths in at_hand.paths.items()
        if paths[0] == absolute(plan.workspace.root, plan.experiment.inputs[name].path)
    }
    linking = replace(plan, inputs=LocatedInputs(at_hand.hashed, in_place))
    work_tree = make_checkout(linking, commit, top, all_reads, for_reproducing=True)
    changes = [change for reads in all_reads for change in work_tree.comparer.changes(reads)]
    sources = [change.sentence for change in changes if change.read.kind == "source"]
    if sources:
        advice = "Install the version of ara that made it." if plan.run.probe else "Restore those files."
        raise Failure(f"The experiment cannot be rebuilt: {'; '.join(dict.fromkeys(sources[:5]))}.", advice)
    for change in changes:
        plan.workspace.events.say_once(f"Since it was recorded, {change.sentence}.")
    return replace(plan, work_tree=work_tree, checkout=Checkout(top, all_reads[0]))


def _find_inputs(plan: Plan, experiment: Experiment, options: Options, *, required: bool = True) -> LocatedInputs:
    """A copy of each input that has the recorded content."""
    located = LocatedInputs(experiment.inputs)
    is_output = outputs_in(plan.work_tree.root, plan.run.outputs)
    for name, wanted in experiment.inputs.items():
        roots = () if wanted.outside else (plan.work_tree.root, plan.workspace.root)
        places = [absolute(root, wanted.path) for root in roots]
        given = (options.inputs.get(name), plan.ledger.places.by_hash.get(wanted.sha256))
        places += [absolute(Path.cwd(), path) for path in given if path]
        paths = find_by_hash(plan.work_tree.files, wanted, places, plan.run.siblings, is_output)
        if paths:
            located.paths[name] = paths
        elif required:
            problem = f"The input {name} ({wanted.path}) is not here as it was."
            raise AraError(problem, f"Give it with --input {name}=PATH.")
    return located


def _launch(
    request: Request, plan: Plan, record: RunRecord | AuditRecord, tasks: list[Task], options: Options, folder: Path
) -> dict[tuple[str, int], Trial]:
    """Run the tasks with an empty cache and the recorded threads. Returns their trials by `given` and seed."""
    check_tasks(tasks, options)
    thread_count = (record.machine and record.machine.threads) or threads(plan, options)
    (folder / "cache").mkdir()
    local = request.workspace.make_local() / "runs" / record.claim.id / folder.name
    journal = Journal(request.workspace, folder / "journal")
    journal.begin(pack_draft(record), record.claim, make_jobs(tasks, options, local, folder / "cache", thread_count))
    with journal.lock, spared_by_clean(request.workspace, local), Monitor(journal, plan) as monitor:
        run_locally(request, monitor, options)
    if request.cancel.is_set():
        raise Cancelled("Stopped.")
    if monitor.refusal:
        raise AraError(monitor.refusal)
    return {(trial.given, trial.seed): trial for trial in journal.trials() or ()}
