"""`ara commit` and `ara clean`."""

from typing import Annotated

import typer

from ara_cli import messages
from ara_cli.commands import common


def commit(json: common.Json = False) -> None:
    """Commit the records that wait, and record runs that were cut short. Exit 1 if git still refuses."""
    from ara_cli.engine.publish import recover_runs
    from ara_cli.runner.journal import journals

    workspace = common.workspace()
    recover_runs(workspace)
    waiting = [journal.path.name for journal in journals(workspace) if journal.sealed.exists() or not journal.alive()]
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

    from ara_cli.engine import local_files
    from ara_cli.engine.publish import recover_runs
    from ara_cli.terminal import printing

    workspace = common.workspace()
    parts = list(local_files.PARTS) if everything else ["runs"] * runs + ["cache"] * cache
    before = local_files.usage(workspace)
    if parts:
        recover_runs(workspace)
        if local_files.free(workspace, parts):
            messages.say("A run is under way, so what it may need was spared.")
    after = local_files.usage(workspace) if parts else before
    freed = sum(before.values()) - sum(after.values())
    if json:
        return common.print_json({"bytes": after, "freed": freed})
    printing.table(
        ["Folder", "Size", "Holds"],
        [[f".ara/{p}", decimal(after[p]), about] for p, about in local_files.PARTS.items()],
        whole=(0, 1),
    )
    return printing.line(f"Freed {decimal(freed)}." if parts else "Free it with --runs, --cache or --all.")
