"""What several commands print: JSON, a saved record, an error."""

import sys
from typing import TYPE_CHECKING, Any

from ara_cli.errors import AraError

if TYPE_CHECKING:
    from ara_cli.api.saved import Saved


def print_json(data: Any) -> None:
    import json

    from ara_cli.api.json_form import to_json

    print(json.dumps(to_json(data), indent=2 if sys.stdout.isatty() else None))


def print_saved(records: "list[Saved]", json: bool) -> None:
    """Where the records of a note, retraction or keep went."""
    from ara_cli.terminal import verdict_text

    if json:
        print_json(vars(records[0]) | {"records": records})
        return
    for saved in records:
        verdict_text.print_saved(saved.claim, saved.record, saved.commit)


def error_form(error: AraError) -> dict[str, str]:
    return {"message": error.message, "fix": error.fix}


def print_error(error: AraError, json: bool) -> int:
    """Say it on standard error, and as JSON if that was asked for. Returns its exit status."""
    from ara_cli.terminal import messages

    messages.say(str(error))
    if json:
        print_json({"error": error_form(error)})
    return error.exit_status
