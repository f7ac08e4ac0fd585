"""What `ara run` and `ara audit` share: their flags as options, and going through several claims."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import typer

from ara_cli import messages
from ara_cli.commands import common
from ara_cli.errors import AraError, Interrupted

if TYPE_CHECKING:
    from ara_cli.engine.options import Options
    from ara_cli.store.workspace import Workspace

How = TypeVar("How")
_WORST_FIRST = (2, 1, 5, 3, 4, 0)


def options(flags: Mapping[str, Any]) -> "Options":
    """The options that a command's arguments give, which `flags` holds by name."""
    from ara_cli.engine.options import Options

    return Options(
        **{name: flags[name] for name in ("profile", "reason", "fresh", "snapshot", "jobs")},
        inputs=common.given_inputs(flags["data"], flags["inputs"]),
        overrides={key: _param(text) for key, text in common.pairs(flags.get("set_"), "--set", "KEY=VALUE").items()},
        seeds=common.seed_list(flags["seeds"]),
        ask=common.ask_reason,
        device=str(flags["device"]),
        slurm=_slurm(flags),
    )


def go_through(
    workspace: "Workspace",
    selected: Sequence[tuple[str, How]],
    work: Callable[[str, How], tuple[dict[str, Any], int]],
    json_key: str | None,
    report: bool,
) -> NoReturn:
    """Work on each claim, which gives a JSON form and an exit status, and exit with the worst of those."""
    forms, statuses = [], []
    for claim_id, how in selected:
        try:
            form, status = work(claim_id, how)
            forms.append(form)
        except AraError as error:
            if len(selected) == 1 or isinstance(error, Interrupted):
                raise
            messages.say(str(error))  # one bad claim does not hold up the others
            status = error.exit_status
        statuses.append(status)
    if json_key:
        common.print_json({json_key: forms})
    if report:
        from ara_cli.commands.report import report_after

        report_after(workspace)
    raise typer.Exit(min(statuses, key=_WORST_FIRST.index, default=0))


def _param(text: str) -> Any:
    from ara_cli.schema.limits import CLAIM_BYTES
    from ara_cli.store import yaml_text

    if text.startswith(("[", "{", '"', "'")):
        return yaml_text.load(text.encode(), "--set", CLAIM_BYTES)
    return yaml_text.scalar(text) if text else ""


def _slurm(flags: Mapping[str, Any]) -> dict[str, Any] | None:
    """What the flags change in `run.slurm`, or None for a local run."""
    from pydantic import ValidationError

    from ara_cli.schema.claim import Slurm
    from ara_cli.store.claims import explain

    given = {name: flags[name] for name in Slurm.model_fields if flags[name] is not None}
    if given and not flags["slurm"]:
        raise AraError(f"--{next(iter(given))} is a setting for Slurm.\nAdd --slurm, or leave it out.")
    try:
        return Slurm.model_validate(given).plain() if flags["slurm"] else None
    except ValidationError as error:
        raise AraError(f"--{explain(error, Slurm)[1]}") from None
