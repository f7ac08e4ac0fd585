"""`ara schema`."""

from enum import StrEnum
from typing import Annotated

import typer

from ara_cli.commands import flags
from ara_cli.commands.output import print_json


class Document(StrEnum):
    claim = "claim"
    evidence = "evidence"
    trace = "trace"


def schema(document: Annotated[Document, typer.Argument(case_sensitive=False)], json: flags.Json = False) -> None:
    """Print a JSON Schema, for editors and other tools."""
    from ara_cli.formats.json_schemas import json_schema

    print_json(json_schema(document.value))
