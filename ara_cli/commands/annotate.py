"""`ara note`, `ara record`, `ara keep` and `ara retract`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ara_cli.commands import common
from ara_cli.commands.run import EXIT_STATUS, show_result
from ara_cli.errors import AraError

if TYPE_CHECKING:
    from ara_cli.engine.publish import Published
    from ara_cli.schema.record import NoteType

Why = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is published.")]


def note(
    claim_id: common.ClaimId,
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    decision: Annotated[bool, typer.Option("--decision", help="A choice that you made.")] = False,
    dead_end: Annotated[bool, typer.Option("--dead-end", help="Something that did not work.")] = False,
    insight: Annotated[bool, typer.Option("--insight", help="Something that you learnt.")] = False,
    question: Annotated[bool, typer.Option("--question", help="Something still open.")] = False,
    json: common.Json = False,
) -> None:
    """Add a node to a claim's exploration tree."""
    from ara_cli.engine import annotate

    flags: dict[NoteType, bool] = {"decision": decision, "dead_end": dead_end, "insight": insight, "question": question}
    if len(kinds := [kind for kind, given in flags.items() if given]) != 1:
        raise AraError("Say what kind of note it is.\nGive one of --decision, --dead-end, --insight and --question.")
    _print([annotate.note(common.workspace(claim_id), claim_id, kinds[0], text)], json)


def record(
    claim_id: common.ClaimId,
    files: Annotated[list[str], typer.Argument(metavar="[ARM:]SEED=FILE…", help="JSON, YAML, CSV or JSON Lines.")],
    profile: common.Profile = None,
    data: common.Data = None,
    inputs: common.Inputs = None,
    reason: common.Reason = "",
    json: common.Json = False,
) -> None:
    """Judge metrics that were made elsewhere."""
    from ara_cli.engine import annotate
    from ara_cli.engine.options import Options
    from ara_cli.engine.run import result_of

    workspace = common.workspace(claim_id)
    options = Options(profile, common.given_inputs(data, inputs), reason=reason, ask=common.ask_reason)
    result = result_of(workspace, annotate.record(workspace, claim_id, files, options))
    form = show_result(result, json)
    if json:
        common.print_json({"runs": [form]})
    raise typer.Exit(EXIT_STATUS[result.record.verdict.status])


def keep(claim_id: common.ClaimId, reason: Why, json: common.Json = False) -> None:
    """Carry a verdict over a refactoring, in the open."""
    from ara_cli.engine import annotate

    _print(annotate.keep(common.workspace(claim_id), claim_id, reason), json)


def retract(name: common.RecordName, reason: Why, json: common.Json = False) -> None:
    """Stop a record from counting. It stays visible, with the reason."""
    from ara_cli.engine import annotate

    _print([annotate.retract(common.workspace(), name, reason)], json)


def _print(published: "list[Published[Any]]", json: bool) -> None:
    from ara_cli.terminal import verdict_text
    from ara_cli.views import json_forms

    if json:
        forms = [json_forms.saved(each.record, each.commit) for each in published]
        return common.print_json(forms[0] | {"records": forms})
    for each in published:
        verdict_text.print_saved(each.record, each.commit)
    return None
