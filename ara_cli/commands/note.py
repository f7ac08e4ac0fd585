"""`ara note`."""

from typing import TYPE_CHECKING, Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_saved
from ara_cli.errors import AraError

if TYPE_CHECKING:
    from ara_cli.schema.record import NoteType


def note(
    claim_id: flags.ClaimId,
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    decision: Annotated[bool, typer.Option("--decision", help="A choice that you made.")] = False,
    dead_end: Annotated[bool, typer.Option("--dead-end", help="Something that did not work.")] = False,
    insight: Annotated[bool, typer.Option("--insight", help="Something that you learnt.")] = False,
    question: Annotated[bool, typer.Option("--question", help="Something still open.")] = False,
    json: flags.Json = False,
) -> None:
    """Add a node to a claim's exploration tree."""
    given: dict[NoteType, bool] = {"decision": decision, "dead_end": dead_end, "insight": insight, "question": question}
    kinds = [kind for kind in given if given[kind]]
    if len(kinds) != 1:
        raise AraError("Say what kind of note it is.", "Give one of --decision, --dead-end, --insight and --question.")
    print_saved([open_project(claim_id).note(claim_id, kinds[0], text)], json)
