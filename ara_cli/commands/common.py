"""Options and output that several commands share."""

import math
import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ara_cli import messages
from ara_cli.errors import AraError

if TYPE_CHECKING:
    from ara_cli.store.workspace import Workspace


def workspace(wanted: str | None = None) -> "Workspace":
    from ara_cli.events import Events, Notice
    from ara_cli.git.discovery import find_workspace

    events = Events(lambda event: messages.say(event.text) if isinstance(event, Notice) else None)
    return find_workspace(Path.cwd(), events, wanted)


def complete_id(incomplete: str) -> list[str]:
    """The claim ids that start with what was typed."""

    try:
        paths = workspace().claim_paths()
    except AraError:
        return []
    return [path.stem for path in paths if path.stem.casefold().startswith(incomplete.casefold())]


class Device(StrEnum):
    auto = "auto"
    cpu = "cpu"
    cuda = "cuda"


ClaimId = Annotated[str, typer.Argument(metavar="ID", help="A claim's id or alias.", autocompletion=complete_id)]
RecordName = Annotated[
    str, typer.Argument(metavar="RECORD", help="A record's id, a unique start or end of it, or its folder.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]
Profile = Annotated[str | None, typer.Option(metavar="NAME", help="Use this profile of the claim: another setting.")]
Data = Annotated[str | None, typer.Option(metavar="PATH", help="The input named data: another setting.")]
Inputs = Annotated[list[str] | None, typer.Option("--input", metavar="NAME=PATH", help="Any input: another setting.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why the goalposts moved.", show_default=False)]
Jobs = Annotated[int | None, typer.Option("--jobs", "-j", min=1, metavar="N", help="Trials at once.")]
DeviceOption = Annotated[Device, typer.Option(case_sensitive=False, help="Where a probe trains.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Run every trial again, with an empty cache.")]
Snapshot = Annotated[bool, typer.Option("--snapshot", help="Run from a checkout of HEAD, so that editing can go on.")]
Report = Annotated[bool, typer.Option("--report", help="Then rewrite the shared pages, as ara report does.")]
_ON_SLURM: dict[str, Any] = {"rich_help_panel": "Slurm (these override run.slurm in the claim)"}
Slurm = Annotated[bool, typer.Option("--slurm", help="Send the trials as a job array.", **_ON_SLURM)]
Partition = Annotated[str | None, typer.Option(metavar="NAME", help="The partition.", **_ON_SLURM)]
Gpus = Annotated[str | None, typer.Option(metavar="[TYPE:]N", help="GPUs a trial.", **_ON_SLURM)]
Cpus = Annotated[int | None, typer.Option(metavar="N", help="CPUs, and so threads, a trial.", **_ON_SLURM)]
Time = Annotated[str | None, typer.Option(metavar="H:MM:SS", help="Time limit a trial.", **_ON_SLURM)]
Memory = Annotated[str | None, typer.Option(metavar="16G", help="Memory a trial.", **_ON_SLURM)]


def pairs(items: Sequence[str] | None, flag: str, form: str) -> dict[str, str]:
    """`NAME=VALUE` arguments as a map."""
    found: dict[str, str] = {}
    for item in items or ():
        name, equals, value = (part.strip() for part in item.partition("="))
        if not (name and equals):
            raise AraError(f"{flag} {item} lacks a name.\nWrite {flag} {form}.")
        if name in found:
            raise AraError(f"{flag} names {name} twice.\nKeep one.")
        found[name] = value
    return found


def given_inputs(data: str | None, inputs: Sequence[str] | None) -> dict[str, str]:
    return pairs([*(inputs or ()), *([] if data is None else [f"data={data}"])], "--input", "NAME=PATH")


def seed_list(text: str | None) -> list[int] | None:
    from ara_cli.schema.claim import check_seeds, parse_seeds

    try:
        return None if text is None else check_seeds(parse_seeds(text))
    except ValueError as error:
        raise AraError(f"--seeds {error}") from None


def ask_reason(moved: str) -> str:
    """Ask why the goalposts moved, if somebody is there to answer."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return ""
    messages.say(f"{moved}\nThe claim will be marked amended. Your reason (nothing to stop):")
    return sys.stdin.readline()


def print_json(data: Any) -> None:
    """Strict JSON: NaN and the infinities, which it cannot hold, become the texts `NaN`, `Infinity`, `-Infinity`."""
    import json

    def strict(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: strict(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [strict(item) for item in value]
        return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value

    print(json.dumps(strict(data), indent=2 if sys.stdout.isatty() else None))
