"""`ara commit` and `ara clean`."""

from typing import Annotated

import typer

from ara_cli import messages
from ara_cli.commands import common


def commit(json: common.Json = False) -> None:
    """Commit the records that wait, and record runs that were cut short. Exit 1 if git still refuses."""
    from ara_cli.actions.publish import settle
    from ara_cli.runner.journal import journals
    from ara_cli.store.project import Project

    project = Project.find()
    settle(project)
    waiting = [journal.path.name for journal in journals(project) if journal.sealed.exists() or not journal.alive()]
    if json:
        common.print_json({"waiting": waiting})
    elif not waiting:
        print("Every record is committed.")
    raise typer.Exit(1 if waiting else 0)


def clean(
    runs: Annotated[bool, typer.Option("--runs", help="Free the logs and files that trials left.")] = False,
    cache: Annotated[bool, typer.Option("--cache", help="Free the shared stages and downloads.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Free everything.")] = False,
    json: common.Json = False,
) -> None:
    """Show the space that .ara/ takes and, with a flag, free it. No verdict depends on it."""
    from rich.filesize import decimal

    from ara_cli.actions import space
    from ara_cli.actions.publish import settle
    from ara_cli.store.project import Project
    from ara_cli.views import terminal

    project = Project.find()
    parts = list(space.PARTS) if everything else ["runs"] * runs + ["cache"] * cache
    before = space.usage(project)
    if parts:
        settle(project)
        if space.free(project, parts):
            messages.say("A run is under way, so what it may need was spared.")
    after = space.usage(project) if parts else before
    freed = sum(before.values()) - sum(after.values())
    if json:
        return common.print_json({"bytes": after, "freed": freed})
    terminal.table(
        ["Folder", "Size", "Holds"],
        [[f".ara/{p}", decimal(after[p]), about] for p, about in space.PARTS.items()],
        whole=(0, 1),
    )
    return terminal.line(f"Freed {decimal(freed)}." if parts else "Free it with --runs, --cache or --all.")
