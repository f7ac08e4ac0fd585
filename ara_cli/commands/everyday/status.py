"""`ara status`."""

from collections.abc import Sequence

from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_json
from ara_cli.errors import AraError
from ara_cli.terminal import messages


def status(
    prefix: str = "", check: bool = False, strict: bool = False, allow: Sequence[str] = (), json: bool = False
) -> int:
    if allow and not strict:
        raise AraError("--allow names a warning that --strict is to accept.", "Add --check --strict, or leave it out.")
    table = open_project(prefix).status(prefix, check=check, strict=strict, allow=allow)
    if json:
        print_json(table)
    else:
        from ara_cli.terminal.status_table import print_status

        print_status(table)
        if not (table.claims or table.problems):
            print('No claims yet. Add one: ara claim add ID --statement "…"')
    for problem in table.problems:
        messages.say(problem)
    if not table.problems:
        return 0
    return 1 if check or strict else 2
