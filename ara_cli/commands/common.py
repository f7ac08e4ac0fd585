"""Opening the project, and reading `NAME=VALUE` words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ara_cli.errors import AraError

if TYPE_CHECKING:
    from ara_cli.api.project import Project


def open_project(wanted: str | None = None) -> "Project":
    """The project of the working directory, with its notices on standard error. `wanted` is for an error's advice."""
    from ara_cli.api.project import Project
    from ara_cli.terminal.display import Display

    return Project(".", Display().on_event, wanted=wanted)


def pairs(items: Sequence[str] | None, flag: str, form: str) -> dict[str, str]:
    """`NAME=VALUE` arguments as a map."""
    found: dict[str, str] = {}
    for item in items or ():
        name, equals, value = (part.strip() for part in item.partition("="))
        if not (name and equals):
            raise AraError(f"{flag} {item} lacks a {'value' if name else 'name'}.\nWrite {flag} {form}.")
        if name in found:
            raise AraError(f"{flag} names {name} twice.\nKeep one.")
        found[name] = value
    return found
