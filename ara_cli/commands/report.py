"""`ara report`."""

from typing import TYPE_CHECKING

import typer

from ara_cli.commands import flags
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_json
from ara_cli.errors import AraError

if TYPE_CHECKING:
    from ara_cli.api.project import Project
    from ara_cli.reports.report import Report


def report(json: flags.Json = False) -> None:
    """Rewrite and commit the pages, the plots and the exploration tree. This also settles a merge conflict in them."""
    result = open_project().report()
    if json:
        print_json(result)
    else:
        print(_summary(result))
    _warn(result)
    raise typer.Exit(2 if result.problems else 0)


def report_after(project: "Project") -> None:
    """The report of `--report`. It speaks on standard error, and leaves the exit status to the verdict."""
    from ara_cli.terminal import messages

    try:
        result = project.report(during_merge=False)
    except AraError as error:
        messages.say(f"The shared pages are not committed: {error}")
    else:
        messages.say(_summary(result))
        _warn(result)


def _summary(result: "Report") -> str:
    from ara_cli.views.words import count

    if result.staged_for:
        operation = result.staged_for.removeprefix("a ")
        finish = "git commit" if operation.endswith("merge") else f"git {operation} --continue"
        return (
            "The shared files are rewritten and staged, which settles any conflict in them.\n"
            f"Now finish the {operation}: {finish}"
        )
    done = f"{count(len(result.written), 'file')} written"
    if result.removed:
        done += f", {len(result.removed):,} removed"
    if result.commit:
        return f"Commit {result.commit[:7]}: {done}. Start at evidence/README.md"
    return f"Restored as committed: {done}." if result.written or result.removed else "The shared pages are up to date."


def _warn(result: "Report") -> None:
    from ara_cli.terminal import messages
    from ara_cli.views.words import some

    if result.uncommitted:
        listed = some(result.uncommitted)
        messages.say(f"The pages show claim files that are not committed as they are: {listed}. Commit them too.")
    for problem in result.problems:
        messages.say(problem)
