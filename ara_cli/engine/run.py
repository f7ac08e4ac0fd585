"""`ara run`: launch what is missing, judge, commit."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from ara_cli import messages
from ara_cli.engine.collect import Recovered, collect_run
from ara_cli.engine.jobs import Batch
from ara_cli.engine.launch import begin_record, check_batches, launch
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan, Slot, make_plan, reason_for
from ara_cli.engine.publish import Published
from ara_cli.errors import AraError
from ara_cli.git.command import digests_at
from ara_cli.judge.claim_status import NOT_HERE
from ara_cli.judge.dependencies import in_order
from ara_cli.judge.verdict import Judgement
from ara_cli.ledger.ledger import Ledger
from ara_cli.runner.journal import journals
from ara_cli.schema.record import RunRecord, new_id
from ara_cli.schema.trial import trial_name
from ara_cli.store.experiment import command, placeholders
from ara_cli.store.snapshots import mark_ready, remove_snapshot
from ara_cli.store.workspace import Workspace


@dataclass
class RunResult:
    record: RunRecord
    commit: str | None
    launched: int
    judgement: Judgement
    qualifiers: list[str]
    now_stale: list[str]  # what was edited while it ran


def select(ledger: Ledger, ids: Sequence[str], options: Options, *, stale: bool) -> list[tuple[str, Options]]:
    """The claims and settings to run, dependencies first."""
    wanted: dict[str, list[Options]] = {}
    if not stale:
        wanted = {ledger.entry(each).claim.id: [options] for each in ids}
    else:
        entries, problems = ([ledger.entry(each) for each in ids], []) if ids else ledger.entries()
        if problems:
            raise AraError("\n".join(problems))
        for entry in entries:
            claim_status = ledger.own_standing(entry)
            for row in claim_status.settings:
                profile, known = row.setting.profile, row.run.experiment.inputs if row.run else {}
                inputs = {
                    name: ledger.here.places.get(known[name].sha256, "") for name in row.setting.inputs if name in known
                }
                due = row.status == "stale" or (row.status == "open" and row is claim_status.main)
                if not due or (profile and profile not in entry.claim.profiles):
                    continue
                if row.setting.inputs and (not all(inputs.values()) or NOT_HERE in row.qualifiers):
                    messages.say(f"{entry.claim.id} on {row.setting.name} is stale, but its input is not here.")
                elif entry.claim.run_for(profile).launchable or row.status == "stale":
                    wanted.setdefault(entry.claim.id, []).append(replace(options, profile=profile, inputs=inputs))
    return [(each, setting) for each in in_order(wanted, ledger.dependencies) for setting in wanted.get(each, ())]


def to_launch(plan: Plan, options: Options) -> list[Slot]:
    """The trials that have no valid result; or all, as a replication, if nothing is missing and nothing has changed."""
    if options.fresh or plan.exploratory:
        return plan.slots
    return plan.judged().missing or ([] if plan.changed() else plan.slots)


@contextmanager
def planned(workspace: Workspace, claim_id: str, options: Options) -> Iterator[Plan]:
    """The plan of a claim that has something to launch. A snapshot's checkout lasts as long as the block."""
    ledger = Ledger(workspace)
    entry = ledger.entry(claim_id)
    for problem in entry.problems:
        messages.say_once(problem)
    plan = make_plan(ledger, entry, options)
    # Recorded metrics can be judged again under new gates, which launches nothing.
    if not plan.run.launchable and not (plan.changed() and plan.judged().valid and not to_launch(plan, options)):
        raise AraError(
            f"{entry.claim.id} has nothing to launch.\n"
            f"Give it a run.command in {workspace.name(entry.path)}, or judge metrics made elsewhere with ara record."
        )
    if not options.snapshot:
        yield plan
        return
    from ara_cli.engine.snapshot import in_tree, make_tree

    if not (head := digests_at(workspace.top, [])[0]):
        raise AraError("--snapshot runs from HEAD, and there is no commit yet.\nCommit your code first.")
    folder, experiment = workspace.make_local() / "snapshots" / new_id(), plan.resolved.experiment
    try:
        snapshot = in_tree(plan, make_tree(workspace, head, folder / "tree", experiment, plan.run.siblings), experiment)
        if experiment.sources and not snapshot.resolved.sources:
            raise AraError(
                f"--snapshot runs from HEAD, which lacks {next(iter(experiment.sources))}.\nCommit it first."
            )
        if snapshot.hash != plan.hash:
            messages.say("The work tree differs from HEAD; the snapshot runs HEAD.")
        mark_ready(folder)
        yield snapshot
    finally:
        if all(journal.snapshot != folder for journal in journals(workspace) if not journal.sealed.exists()):
            remove_snapshot(workspace, folder, entry.claim.id)  # or else jobs on Slurm still run in it


def preview(workspace: Workspace, claim_id: str, options: Options) -> dict[str, Any]:
    """What a run would do."""
    with planned(workspace, claim_id, options) as plan:
        run, slots, experiment = plan.run, to_launch(plan, options), plan.resolved.experiment
        check_batches([Batch(plan, slots)], options)
    inputs = {name: each.path for name, each in experiment.inputs.items()}
    trials = []
    for seed, arm in slots:
        argv = command(run, placeholders(run.params_of(arm) | inputs, seed, "OUT", "PARAMS"))
        trials.append({"seed": seed, "arm": arm, "name": trial_name(seed, arm), "command": shlex.join(argv)})
    return {
        "claim": plan.claim.id,
        "setting": plan.setting.name,
        "launched": 0,
        "would_launch": trials,
        "of": len(plan.slots),
        "sources": [name.removeprefix("@") for name in (*experiment.sources, *experiment.data)],
        "needs_reason": bool(plan.amends()) and not options.reason,
        "running": plan.entry.running,
    }


def run_claim(workspace: Workspace, claim_id: str, options: Options, recovered: Recovered = ()) -> RunResult:
    """Run one claim. `recovered` holds the runs that died and have just been recorded."""
    with planned(workspace, claim_id, options) as plan:
        return run_plan(plan, options, recovered)


def run_plan(plan: Plan, options: Options, recovered: Recovered = ()) -> RunResult:
    if collected := collect_run(plan, recovered):
        return result_of(plan.ledger.workspace, collected)
    workspace, last = plan.ledger.workspace, plan.entry.history.last(plan.setting.key)
    if last and not (options.fresh or plan.exploratory or plan.changed() or plan.judged().missing):
        # This run is that one carried on, and it lacked nothing but its record.
        for each in (each for each in recovered if each.record.id == last[0].id):
            return _result(workspace, last[0], each.commit, 0)
    batches = [Batch(plan, to_launch(plan, options))]
    check_batches(batches, options)
    reason = reason_for(plan, options)
    if not plan.entry.history.records:
        names = [name.removeprefix("@") for name in plan.resolved.sources]
        listing = ", ".join(names[:30]) + ", …" * (len(names) > 30) or "none found; list them under run.sources"
        messages.say(f"Sources of {plan.claim.id}: {listing}")
    fields = begin_record(plan, options, reason, launching=bool(batches[0].slots))
    draft = RunRecord(kind="run", exploratory=plan.exploratory, overrides=options.overrides, **fields)
    published = launch(draft, plan, batches, options)
    failed = [trial for trial in published.record.trials if trial.ending != "finished"]
    if failed and published.record.verdict.status != "invalid":
        messages.say(f"{len(failed)} of this run's trials gave no result; the verdict rests on earlier ones for those.")
    return _result(workspace, published.record, published.commit, len(batches[0].slots))


def result_of(workspace: Workspace, published: Published[RunRecord]) -> RunResult:
    """The result of a record that launched nothing."""
    return _result(workspace, published.record, published.commit, 0)


def _result(workspace: Workspace, record: RunRecord, commit: str | None, launched: int) -> RunResult:
    ledger = Ledger(workspace)
    judgement = ledger.sealed_history(record.claim).including(record).as_of(record).judge_run(record)
    result = RunResult(record, commit, launched, judgement, list(record.verdict.qualifiers), [])
    if record.exploratory:
        result.qualifiers.append("exploratory")
        return result
    try:
        row = ledger.claim_status(ledger.entry(record.claim.id)).of(record.setting)
    except AraError as error:  # the claim file was broken or removed during the run
        messages.say(str(error))
    else:
        result.qualifiers, result.now_stale = row.qualifiers, row.changes
    return result
