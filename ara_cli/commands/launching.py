"""What the commands that launch trials share: their flags as options, signals, and going through several claims."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from ara_cli.commands.common import pairs
from ara_cli.commands.output import error_form, print_json
from ara_cli.errors import AraError, Cancelled

if TYPE_CHECKING:
    from ara_cli.api.run_options import RunOptions

Result = TypeVar("Result")
EXIT_STATUS = {"supported": 0, "refuted": 3, "inconclusive": 4, "invalid": 5}
_WORST_FIRST = (2, 1, 5, 3, 4, 0)
_AS_THEY_ARE = ("profile", "data", "seeds", "reason", "more", "until", "fresh", "snapshot", "jobs")
_SLURM = ("partition", "gpus", "cpus", "time", "memory")


@contextmanager
def run_options(arguments: Mapping[str, Any]) -> Iterator["RunOptions"]:
    """The API's options for a command's arguments. In the block, a signal cancels the run and sets the exit status."""
    from ara_cli.terminal.display import Display, ask_reason

    gc.set_threshold(200_000)
    gc.enable()
    display = Display()
    options: Any = {name: arguments[name] for name in _AS_THEY_ARE if name in arguments}
    overrides = pairs(arguments.get("set_"), "--set", "KEY=VALUE")
    options |= {
        "inputs": pairs(arguments.get("inputs"), "--input", "NAME=PATH"),
        "params": {name: _param(text) for name, text in overrides.items()},
        "device": str(arguments.get("device", "auto")),
        "slurm": _slurm(arguments),
        "on_event": display.on_event,
        "cancel": display.cancel,
        "ask_reason": ask_reason,
    }
    try:
        yield options
    except Cancelled as error:
        error.exit_status = 128 + display.signal
        raise


def go_through(results: Iterable[Result | AraError], show: Callable[[Result], int], json_key: str | None) -> int:
    """Show each result as it comes, which gives its exit status. Returns the worst of those."""
    from ara_cli.terminal import messages

    done, errors, statuses = [], [], []
    for result in results:
        if isinstance(result, AraError):
            messages.say(str(result))
            errors.append(error_form(result))
            statuses.append(result.exit_status)
        else:
            done.append(result)
            statuses.append(show(result))
    if json_key and len(errors) == 1 and not done:
        print_json({"error": errors[0]})
    elif json_key:
        print_json({json_key: done, "errors": errors} if errors else {json_key: done})
    if not statuses:
        messages.say("Nothing is stale or open.")
    return min(statuses, key=_WORST_FIRST.index, default=0)


def _param(text: str) -> Any:
    from ara_cli.schema.limits import CLAIM_BYTES
    from ara_cli.store import yaml_text

    if text.startswith(("[", "{", '"', "'")):
        return yaml_text.load(text.encode(), "--set", CLAIM_BYTES)
    return yaml_text.scalar(text) if text else ""


def _slurm(arguments: Mapping[str, Any]) -> bool | dict[str, Any]:
    given = {name: arguments[name] for name in _SLURM if arguments.get(name) is not None}
    if given and not arguments["slurm"]:
        raise AraError(f"--{next(iter(given))} is a setting for Slurm.", "Add --slurm, or leave it out.")
    return given or bool(arguments.get("slurm"))
