"""`ara show`."""

import typer

from ara_cli.commands import flags
from ara_cli.commands.output import print_json


def show(claim_id: flags.ClaimId, json: flags.Json = False) -> None:
    """One claim: its gates on each seed, scope, history, and why it has its status."""
    from ara_cli.terminal import claim_text, messages

    details = flags.open_project(claim_id).show(claim_id)
    if json:
        print_json(details)
    else:
        stages = [f"{output.name}: {output.path or 'not on this machine'}" for output in details.stages]
        claim_text.print_claim(details.judged, details.waiting, details.local_files, stages)
    for problem in details.problems:
        messages.say(problem)
    for record_id in details.deleted:
        messages.say(f"The record {record_id} was deleted.")
    raise typer.Exit(2 if details.problems else 0)
