"""`ara run`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ara_cli.commands import launching
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_json
from ara_cli.errors import AraError

if TYPE_CHECKING:
    from ara_cli.api.run_result import RunResult
    from ara_cli.engine.preview import Preview

_MOST_LISTED = 60


def run(arguments: Mapping[str, Any]) -> int:
    """`arguments` are by the names of the command's parameters. A flag that was not given may be left out."""
    ids, stale, json = arguments["ids"] or (), arguments.get("stale", False), arguments.get("json", False)
    if not (ids or stale):
        raise AraError("Which claim?", "Name one, as in ara run LR-C01, or use --stale. ara status lists them.")
    if stale and any(map(arguments.get, ("profile", "data", "inputs", "set_", "seeds"))):
        raise AraError("--stale runs each setting as it is registered.", "Name a claim instead, to run it another way.")
    with launching.run_options(arguments) as options:
        project = open_project(ids[0] if ids else None)
        if arguments.get("dry_run"):
            _print_previews(project.dry_run(ids, stale=stale, **options), json)
            return 0
        results = project.run_each(ids, stale=stale, **options)
        exit_status = launching.go_through(results, lambda result: show_run(result, json), "runs" if json else None)
    if arguments.get("report"):
        from ara_cli.commands.report import report_after

        report_after(project)
    return exit_status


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
