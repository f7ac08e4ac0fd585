"""`ara run`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ara_cli import messages
from ara_cli.commands import common, launching
from ara_cli.errors import AraError
from ara_cli.text import harmless

if TYPE_CHECKING:
    from ara_cli.engine.options import Options
    from ara_cli.engine.run import RunResult
    from ara_cli.store.workspace import Workspace

EXIT_STATUS = {"supported": 0, "refuted": 3, "inconclusive": 4, "invalid": 5}


def run(
    context: typer.Context,
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID…", autocompletion=common.complete_id)] = None,
    stale: Annotated[bool, typer.Option("--stale", help="All that is stale or open, dependencies first.")] = False,
    profile: common.Profile = None,
    data: common.Data = None,
    inputs: common.Inputs = None,
    set_: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a param. Not counted.")
    ] = None,
    seeds: Annotated[str | None, typer.Option(metavar="7,8,9", help="Use other seeds. Not counted.")] = None,
    reason: common.Reason = "",
    fresh: common.Fresh = False,
    snapshot: common.Snapshot = False,
    jobs: common.Jobs = None,
    device: common.DeviceOption = common.Device.auto,
    slurm: common.Slurm = False,
    partition: common.Partition = None,
    gpus: common.Gpus = None,
    cpus: common.Cpus = None,
    time: common.Time = None,
    memory: common.Memory = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be launched, and write nothing.")] = False,
    report: common.Report = False,
    json: common.Json = False,
) -> None:
    """Launch a claim's missing trials, judge its gates and commit the record.

    Exit status: 0 supported, 3 refuted, 4 inconclusive, 5 invalid.
    """
    from ara_cli.engine.publish import recover_runs
    from ara_cli.engine.run import run_claim, select
    from ara_cli.ledger.ledger import Ledger

    if not (ids or stale):
        raise AraError("Which claim?\nName one, as in ara run LR-C01, or use --stale. ara status lists them.")
    if stale and (profile or data or inputs or set_ or seeds):
        raise AraError("--stale runs each setting as it is registered.\nName a claim instead, to run it another way.")
    options = launching.options(context.params)
    workspace = common.workspace(ids[0] if ids else None)
    recovered = [] if dry_run else recover_runs(workspace)
    selected = select(Ledger(workspace), ids or (), options, stale=stale)
    if not selected:
        messages.say("Nothing is stale or open.")
    if dry_run:
        _dry_run(workspace, selected, json)
        return

    def work(claim_id: str, each: "Options") -> tuple[dict[str, Any], int]:
        result = run_claim(workspace, claim_id, each, recovered)
        return show_result(result, json), EXIT_STATUS[result.record.verdict.status]

    launching.go_through(workspace, selected, work, "runs" if json else None, report)


def show_result(result: "RunResult", json: bool) -> dict[str, Any]:
    """Print a run, unless JSON is asked for; returns its JSON form."""
    from ara_cli.judge.claim_status import notes
    from ara_cli.terminal import verdict_text
    from ara_cli.views import json_forms

    if not json:
        verdict_text.print_run(result.record, result.qualifiers, notes(result.judgement), result.commit)
    if result.now_stale:
        messages.say(f"{result.record.claim.id} is already stale: {'; '.join(result.now_stale[:5])}.")
    return json_forms.run(result.record, result.commit, result.launched, result.judgement, result.qualifiers)


def _dry_run(workspace: "Workspace", selected: list[tuple[str, "Options"]], json: bool) -> None:
    from ara_cli.engine.run import preview

    previews = [preview(workspace, claim_id, options) for claim_id, options in selected]
    if json:
        return common.print_json({"runs": previews})
    for each in previews:
        lines = [
            f"{each['claim']} ({each['setting']}): would launch {len(each['would_launch'])} of {each['of']} trials"
        ]
        lines += [f"  {trial['name']}: {trial['command']}" for trial in each["would_launch"]]
        lines += [f"  sources: {', '.join(each['sources']) or 'none'}"]
        lines += ["  the goalposts have moved, so it needs --reason"] * each["needs_reason"]
        lines += [f"  {name} is under way; jobs on Slurm are collected, not sent again" for name in each["running"]]
        print(harmless("\n".join(lines)))
    return None
