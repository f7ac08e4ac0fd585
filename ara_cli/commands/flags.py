"""The arguments and flags that several commands share."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from ara_cli.errors import AraError


def complete_id(incomplete: str) -> list[str]:
    """The claim ids that start with what was typed."""
    from pathlib import Path

    from ara_cli.git.discovery import find_workspace

    try:
        paths = find_workspace(Path.cwd()).claim_paths()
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
