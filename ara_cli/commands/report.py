"""`ara report`."""

from typing import TYPE_CHECKING

import typer

from ara_cli import messages
from ara_cli.commands import common
from ara_cli.errors import AraError

if TYPE_CHECKING:
    from ara_cli.reports.report import Report
    from ara_cli.store.workspace import Workspace


def report(json: common.Json = False) -> None:
    """Rewrite and commit the pages, the plots and the exploration tree. This also settles a merge conflict in them."""
    from dataclasses import asdict

    from ara_cli.reports.report import report as write_report

    result = write_report(common.workspace())
    if json:
        common.print_json(asdict(result))
    else:
        print(_summary(result))
    _warn(result)
    raise typer.Exit(2 if result.problems else 0)


def report_after(workspace: "Workspace") -> None:
    """The report of `--report`. It speaks on standard error, and leaves the exit status to the verdict."""
    from ara_cli.git.commit import under_way
    from ara_cli.reports.report import report as write_report

    if operation := under_way(workspace):
        return messages.say(f"The shared pages were left alone, since {operation} is under way. Afterwards: ara report")
    try:
        result = write_report(workspace)
    except AraError as error:
        return messages.say(f"The shared pages are not committed: {error}")
    messages.say(_summary(result))
    return _warn(result)


def _summary(result: "Report") -> str:
    from ara_cli.views.words import count

    done = f"{count(len(result.written), 'file')} written" + f", {len(result.removed):,} removed" * bool(result.removed)
    if result.staged_for:
        finish = "git commit" if result.staged_for == "a merge" else f"git {result.staged_for[2:]} --continue"
        return (
            f"The shared files are rewritten and staged, which settles any conflict in them.\n"
            f"Now finish the {result.staged_for[2:]}: {finish}"
        )
    if result.commit:
        return f"Commit {result.commit[:7]}: {done}. Start at evidence/README.md"
    return f"Restored as committed: {done}." if result.written or result.removed else "The shared pages are up to date."


def _warn(result: "Report") -> None:
    from ara_cli.views.words import some

    if listed := some(result.uncommitted):
        messages.say(f"The pages show claim files that are not committed as they are: {listed}. Commit them too.")
    for problem in result.problems:
        messages.say(problem)
