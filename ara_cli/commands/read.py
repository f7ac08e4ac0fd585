"""`ara status`, `ara show` and `ara schema`."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from ara_cli import messages
from ara_cli.commands import common


def status(
    prefix: Annotated[
        str, typer.Argument(metavar="[PREFIX]", autocompletion=common.complete_id, show_default=False)
    ] = "",
    check: Annotated[
        bool,
        typer.Option("--check", help="Exit 1 if a claim is stale or invalid, or a shared page has another status."),
    ] = False,
    json: common.Json = False,
) -> None:
    """The table of claims, each with its status and qualifiers."""
    from ara_cli.ledger.status import status as read_status

    workspace = common.workspace(prefix)
    found = read_status(workspace, prefix)
    problems = found.problems
    if check:
        from ara_cli.reports.shared_files import wrong_statuses

        problems += [
            f"{row['id']} is {row['status']}." for row in found.claims if row["status"] in ("stale", "invalid")
        ]
        problems += wrong_statuses(workspace, found.claims)
    if json:
        common.print_json({"claims": found.claims, "orphaned": found.orphaned, "problems": problems})
    else:
        from ara_cli.terminal.status_table import print_status

        print_status(found.claims, found.orphaned)
        if not (found.claims or problems):
            print('No claims yet. Add one: ara claim add ID --statement "…"')
    for problem in problems:
        messages.say(problem)
    raise typer.Exit(0 if not problems else 1 if check else 2)


def show(claim_id: common.ClaimId, json: common.Json = False) -> None:
    """One claim: its gates on each seed, scope, history, and why it has its status."""
    from ara_cli.engine.local_files import local_files
    from ara_cli.ledger.ledger import Ledger
    from ara_cli.terminal import claim_text
    from ara_cli.views import json_forms

    ledger = Ledger(common.workspace(claim_id))
    entry = ledger.entry(claim_id)
    claim_status = ledger.claim_status(entry)
    files = local_files(ledger.workspace, claim_status)
    if json:
        common.print_json(json_forms.claim(claim_status) | {"local_files": files, "problems": entry.problems})
    else:
        claim_text.print_claim(claim_status, entry.waiting, files)
    for problem in [*entry.problems, *(f"The record {each} was deleted." for each in entry.history.deleted)]:
        messages.say(problem)
    raise typer.Exit(2 if entry.problems else 0)


class Document(StrEnum):
    claim = "claim"
    evidence = "evidence"
    trace = "trace"


def schema(document: Annotated[Document, typer.Argument(case_sensitive=False)], json: common.Json = False) -> None:
    """Print a JSON Schema, for editors and other tools."""
    from pydantic import TypeAdapter

    from ara_cli.schema.claim import Claim
    from ara_cli.schema.record import Record
    from ara_cli.schema.trace import Trace

    kinds: dict[str, Any] = {"claim": Claim, "evidence": Record, "trace": Trace}
    common.print_json(
        {"$schema": "https://json-schema.org/draft/2020-12/schema"} | TypeAdapter(kinds[document]).json_schema()
    )
