"""`ara run`."""

from typing import TYPE_CHECKING, Annotated

import typer

from ara_cli.commands import flags, launching
from ara_cli.commands.output import print_json
from ara_cli.commands.report import report_after
from ara_cli.errors import AraError

if TYPE_CHECKING:
    from ara_cli.api.run_result import RunResult
    from ara_cli.engine.preview import Preview

_MOST_LISTED = 60


def run(
    context: typer.Context,
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID…", autocompletion=flags.complete_id)] = None,
    stale: Annotated[bool, typer.Option("--stale", help="All that is stale or open, dependencies first.")] = False,
    profile: flags.Profile = None,
    data: flags.Data = None,
    inputs: flags.Inputs = None,
    set_: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a param. Not counted.")
    ] = None,
    seeds: Annotated[str | None, typer.Option(metavar="7,8,9", help="Use other seeds. Not counted.")] = None,
    more: Annotated[bool, typer.Option("--more", help="Double the seeds. The new ones count for good.")] = False,
    until: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Double them while a gate is undecided, up to N seeds.")
    ] = None,
    reason: flags.Reason = "",
    fresh: flags.Fresh = False,
    snapshot: flags.Snapshot = False,
    jobs: flags.Jobs = None,
    device: flags.DeviceOption = flags.Device.auto,
    slurm: flags.Slurm = False,
    partition: flags.Partition = None,
    gpus: flags.Gpus = None,
    cpus: flags.Cpus = None,
    time: flags.Time = None,
    memory: flags.Memory = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be launched, and why.")] = False,
    report: flags.Report = False,
    json: flags.Json = False,
) -> None:
    """Launch a claim's missing trials, judge its gates and commit the record.

    Exit status: 0 supported, 3 refuted, 4 inconclusive, 5 invalid.
    """
    if not (ids or stale):
        raise AraError("Which claim?", "Name one, as in ara run LR-C01, or use --stale. ara status lists them.")
    if stale and (profile or data or inputs or set_ or seeds):
        raise AraError("--stale runs each setting as it is registered.", "Name a claim instead, to run it another way.")
    with launching.run_options(context.params) as options:
        project = flags.open_project(ids[0] if ids else None)
        if dry_run:
            _print_previews(project.dry_run(ids or (), stale=stale, **options), json)
            return
        results = project.run_each(ids or (), stale=stale, **options)
        exit_status = launching.go_through(results, lambda result: show_run(result, json), "runs" if json else None)
    if report:
        report_after(project)
    raise typer.Exit(exit_status)


def show_run(result: "RunResult", json: bool) -> int:
    """Print a run, unless JSON is asked for. Returns its exit status."""
    from ara_cli.terminal import messages, verdict_text

    outcome = result.outcome
    if not json:
        verdict_text.print_run(outcome.record, outcome.qualifiers, outcome.notes, outcome.commit)
    if outcome.now_stale:
        messages.say(
            f"{result.claim} is already stale: {'; '.join(change.sentence for change in outcome.now_stale[:5])}."
        )
    return launching.EXIT_STATUS[result.status]


def _print_previews(previews: "list[Preview]", json: bool) -> None:
    from ara_cli.terminal import messages
    from ara_cli.text import harmless

    if not previews:
        messages.say("Nothing is stale or open.")
    if json:
        print_json({"runs": previews})
        return
    for preview in previews:
        print(harmless("\n".join(_preview_lines(preview))))


def _preview_lines(preview: "Preview") -> list[str]:
    from ara_cli.views.words import count, some

    trials = preview.would_launch
    stages = sum(bool(trial.stage) for trial in trials)
    what = f"{len(trials) - stages:,} of {preview.of:,} trials"
    if preview.winners_follow:
        what = count(len(trials) - stages, "tuning trial")
    if stages:
        what += f" and {count(stages, 'stage')}"
    lines = [f"{preview.claim} ({preview.setting}): would launch {what}"]
    lines += [f"  {trial.name}: {trial.command}  ({trial.why})" for trial in trials[:_MOST_LISTED]]
    if len(trials) > _MOST_LISTED:
        lines.append(f"  and {len(trials) - _MOST_LISTED:,} more")
    if preview.winners_follow:
        lines.append(f"  then those of the winners' {count(preview.of, 'trial')} that the ledger lacks")
    if preview.would_reuse:
        lines.append(f"  would reuse: {some([f'({name})' for name in preview.would_reuse], 12)}")
    lines.append(f"  sources: {some(preview.sources, _MOST_LISTED) or 'none'}")
    if preview.needs_reason:
        lines.append("  the goalposts have moved, so it needs --reason")
    return lines + [f"  {name} is under way; jobs on Slurm are collected, not sent again" for name in preview.running]
