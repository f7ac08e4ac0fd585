"""`ara init`."""

from typing import Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.output import print_json


def init(
    example: Annotated[str | None, typer.Option(metavar="treeheap", help="Add the bundled TreeHeap claims.")] = None,
    agents: Annotated[bool, typer.Option("--agents", help="Tell coding agents how to use it, in AGENTS.md.")] = False,
    json: flags.Json = False,
) -> None:
    """Make claims/, evidence/ and, outside one, a git repository."""
    from ara_cli.api.project import Project
    from ara_cli.terminal.display import Display

    started = Project.init(".", example, agents=agents, on_event=Display().on_event)
    if json:
        print_json(started)
        return
    if started.agents_file:
        print(f"Wrote a section on ara in {started.agents_file}. Read it, and commit it.")
    if example:
        print(f"Added {len(started.claims)} claims. Try: ara run S3-STONE1-C05")
    else:
        print('The ledger is ready. Add a claim: ara claim add ID --statement "…" --command "…" --gate NAME=EXPR')
