"""The keywords of `run` and `audit`."""

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypedDict

from ara_cli.engine.options import Options
from ara_cli.errors import AraError
from ara_cli.events import Event

_DEVICES = ("auto", "cpu", "cuda")


class RunOptions(TypedDict, total=False):
    """Each is the flag of that name, but for the last three."""

    profile: str | None
    data: str | os.PathLike[str] | None
    inputs: Mapping[str, str | os.PathLike[str]]
    params: Mapping[str, Any]  # `--set`
    seeds: Sequence[int] | str | None
    reason: str
    more: bool
    until: int | None
    fresh: bool
    snapshot: bool
    jobs: int | None
    device: str
    slurm: bool | Mapping[str, Any]  # true, or what to change in `run.slurm`
    on_event: Callable[[Event], object] | None  # called with each event, in the thread of the run
    cancel: threading.Event | None  # set it, from any thread, to stop the run
    ask_reason: Callable[[str], str] | None  # told how the goalposts moved; returns a reason


def checked(given: RunOptions) -> Options:
    """The engine's options, or an error that names the keyword."""
    for keyword in given.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {keyword!r}")
    inputs = {name: os.fspath(path) for name, path in given.get("inputs", {}).items()}
    data = given.get("data")
    if data is not None and inputs.setdefault("data", os.fspath(data)) != os.fspath(data):
        raise AraError("--input names data twice.", "Keep one.")
    device, jobs = given.get("device", "auto"), given.get("jobs")
    if device not in _DEVICES:
        raise AraError(f"There is no device {device}.", f"Known: {', '.join(_DEVICES)}.")
    if jobs is not None and jobs < 1:
        raise AraError("--jobs must be at least 1.")
    return Options(
        profile=given.get("profile"),
        inputs=inputs,
        overrides=dict(given.get("params", {})),
        seeds=seed_list(given.get("seeds")),
        reason=given.get("reason", ""),
        ask_reason=given.get("ask_reason"),
        more=given.get("more", False),
        until=given.get("until"),
        fresh=given.get("fresh", False),
        snapshot=given.get("snapshot", False),
        jobs=jobs,
        device=device,
        slurm=_slurm(given.get("slurm", False)),
    )


def seed_list(seeds: Sequence[int] | str | None) -> list[int] | None:
    """Seeds from a list, or from text such as `0,1,2` or `0-9`."""
    if seeds is None:
        return None
    from ara_cli.schema.field_types import check_seeds, parse_seeds

    try:
        return check_seeds(parse_seeds(seeds) if isinstance(seeds, str) else [int(seed) for seed in seeds])
    except ValueError as error:
        raise AraError(f"--seeds {error}") from None


def _slurm(asked: bool | Mapping[str, Any]) -> dict[str, Any] | None:
    """What to change in `run.slurm`, or None for a local run."""
    if isinstance(asked, bool):
        return {} if asked else None
    from pydantic import ValidationError

    from ara_cli.schema.run import Slurm
    from ara_cli.store.claims import explain

    try:
        return Slurm.model_validate(dict(asked)).plain()
    except ValidationError as error:
        raise AraError(f"--{explain(error, Slurm)[1]}") from None
