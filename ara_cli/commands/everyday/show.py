"""`ara show`."""

from typing import TYPE_CHECKING

from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_json

if TYPE_CHECKING:
    from ara_cli.api.claim_details import ClaimDetails
    from ara_cli.api.record_details import RecordDetails


def show(name: str, json: bool = False) -> int:
    project = open_project(name)
    if project.names_a_record(name):
        _show_record(project.show_record(name), json)
        return 0
    return _show_claim(project.show(name), json)


def _show_record(details: "RecordDetails", json: bool) -> None:
    from ara_cli.terminal.record_text import print_record

    if json:
        print_json(details)
    else:
        print_record(details.stored, details.history)


def _show_claim(details: "ClaimDetails", json: bool) -> int:
    from ara_cli.terminal import claim_text, messages

    if json:
        print_json(details)
    else:
        stages = [f"{output.name}: {output.path or 'not on this machine'}" for output in details.stages]
        claim_text.print_claim(details.judged, details.waiting, details.local_files, stages)
    for problem in details.problems:
        messages.say(problem)
    for record_id in details.deleted:
        messages.say(f"The record {record_id} was deleted.")
    return 2 if details.problems else 0
