"""`ara run`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ara_cli import messages
from ara_cli.commands import common
from ara_cli.errors import AraError, Interrupted

if TYPE_CHECKING:
    from ara_cli.actions.options import Options
    from ara_cli.actions.run import RunResult
    from ara_cli.store.project import Project

EXIT_STATUS = {"supported": 0, "refuted": 3, "inconclusive": 4, "invalid": 5}
_WORST_FIRST = (2, 1, 5, 3, 4, 0)


def run(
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
    from ara_cli.actions.ledger import Ledger
    from ara_cli.actions.options import Options
    from ara_cli.actions.publish import settle
    from ara_cli.actions.run import run_claim, select
    from ara_cli.store.project import Project

    if not (ids or stale):
        raise AraError("Which claim?\nName one, as in ara run LR-C01, or use --stale. ara status lists them.")
    if stale and (profile or data or inputs or set_ or seeds):
        raise AraError("--stale runs each setting as it is registered.\nName a claim instead, to run it another way.")
    options = Options(
        profile=profile,
        inputs=common.given_inputs(data, inputs),
        overrides={key: _param(value) for key, value in common.pairs(set_, "--set", "KEY=VALUE").items()},
        seeds=common.seed_list(seeds),
        reason=reason,
        ask=common.ask_reason,
        fresh=fresh,
        snapshot=snapshot,
        jobs=jobs,
        device=device.value,
        slurm=common.slurm_settings(slurm, partition=partition, gpus=gpus, cpus=cpus, time=time, memory=memory),
    )
    project = Project.find(ids[0] if ids else None)
    recovered = [] if dry_run else settle(project)
    selected = select(Ledger(project), ids or (), options, stale=stale)
    if not selected:
        messages.say("Nothing is stale or open.")
    if dry_run:
        return _dry_run(project, selected, json)
    forms, statuses = [], []
    for claim_id, each in selected:
        try:
            result = run_claim(project, claim_id, each, recovered)
        except AraError as error:
            if len(selected) == 1 or isinstance(error, Interrupted):
                raise
            messages.say(str(error))  # one bad claim does not hold up the others
            statuses.append(error.exit_status)
            continue
        forms.append(show_result(result, json))
        statuses.append(EXIT_STATUS[result.record.verdict.status])
    if json:
        common.print_json({"runs": forms})
    if report:
        from ara_cli.commands.report import report_after

        report_after(project)
    raise typer.Exit(worst(statuses))


def worst(statuses: Iterable[int]) -> int:
    return min(statuses, key=_WORST_FIRST.index, default=0)


def show_result(result: "RunResult", json: bool) -> dict[str, Any]:
    """Print a run, unless JSON is asked for; returns its JSON form."""
    from ara_cli.judge.standing import notes
    from ara_cli.views import json_forms, verdict_text

    if not json:
        verdict_text.print_run(result.record, result.qualifiers, notes(result.judgement), result.commit)
    if result.now_stale:
        messages.say(f"{result.record.claim.id} is already stale: {'; '.join(result.now_stale[:5])}.")
    return json_forms.run(result.record, result.commit, result.launched, result.judgement, result.qualifiers)


def _param(text: str) -> Any:
    from ara_cli.schema.limits import CLAIM_BYTES
    from ara_cli.store import yaml_text

    if text.startswith(("[", "{", '"', "'")):
        return yaml_text.load(text.encode(), "--set", CLAIM_BYTES)
    return yaml_text.scalar(text) if text else ""


def _dry_run(project: "Project", selected: list[tuple[str, "Options"]], json: bool) -> None:
    from ara_cli.actions.run import preview

    previews = [preview(project, claim_id, options) for claim_id, options in selected]
    if json:
        return common.print_json({"runs": previews})
    for each in previews:
        lines = [
            f"{each['claim']} ({each['setting']}): would launch {len(each['would_launch'])} of {each['of']} trials"
        ]
        lines += [f"  {trial['name']}: {trial['command']}" for trial in each["would_launch"]]
        lines += [f"  sources: {', '.join(each['sources']) or 'none'}"]
        lines += ["  the goalposts have moved, so it needs --reason"] * each["needs_reason"]
        print(messages.harmless("\n".join(lines)))
    return None
