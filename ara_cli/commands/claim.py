"""`ara claim add` and `ara claim scope`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ara_cli.commands import flags
from ara_cli.commands.common import open_project, pairs
from ara_cli.commands.output import print_json
from ara_cli.errors import AraError

if TYPE_CHECKING:
    from ara_cli.engine.author import WrittenClaim


claim = typer.Typer(help="Write claims.", no_args_is_help=True)


def _one(metavar: str, help: str, panel: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


def _many(metavar: str, help: str, panel: str, *names: str) -> Any:
    return _one(metavar, f"{help} Repeatable.", panel, *names)


_CLAIM, _RUN, _GATES = "What is claimed", "The experiment", "What decides it"
Text = str | None
Texts = list[str] | None


@claim.command()
def add(
    claim_id: Annotated[str, typer.Argument(metavar="ID", help="The new claim's id, such as LR-C01.")],
    statement: Annotated[str, _one("TEXT", "What you claim.", _CLAIM)],
    title: Annotated[Text, _one("TEXT", "A short name for tables.", _CLAIM)] = None,
    falsified_if: Annotated[Text, _one("TEXT", "What would show it wrong.", _CLAIM)] = None,
    in_scope: Annotated[Texts, _many("TEXT", "What it covers.", _CLAIM)] = None,
    out_of_scope: Annotated[Texts, _many("TEXT", "What it does not.", _CLAIM)] = None,
    depends_on: Annotated[Texts, _many("ID", "A claim it rests on.", _CLAIM)] = None,
    command: Annotated[Text, _one("TEXT", "What to launch; {seed} and {out} are filled in.", _RUN)] = None,
    base: Annotated[Text, _one("ID", "Start from another claim's experiment.", _RUN, "--from")] = None,
    metrics: Annotated[Text, _one("PATH", "Where it writes its metrics, or stdout.", _RUN)] = None,
    items: Annotated[Text, _one("PATH", "Where it writes a row for each test item.", _RUN)] = None,
    item_key: Annotated[Text, _one("COLUMN", "The column that identifies an item.", _RUN)] = None,
    seeds: Annotated[Text, _one("0,1,2", "The registered seeds.", _RUN)] = None,
    repeats: Annotated[int | None, _one("N", "For a measurement that has no seed.", _RUN)] = None,
    param: Annotated[Texts, _many("KEY=VALUE", "Fills {KEY}.", _RUN)] = None,
    arm: Annotated[Texts, _many("ARM:KEY=VALUE", "A param of one arm.", _RUN)] = None,
    inputs: Annotated[Texts, _many("NAME=PATH", "A file or folder, hashed.", _RUN, "--input")] = None,
    env: Annotated[Texts, _many("NAME=VALUE", "A variable.", _RUN)] = None,
    stage: Annotated[Texts, _many("NAME=COMMAND", "A step before it; {NAME} is its output.", _RUN)] = None,
    sweep: Annotated[Texts, _many("[ARM:]KEY=V,V", "Values to try for a param.", _RUN)] = None,
    select: Annotated[Text, _one("max:METRIC", "What a sweep picks by: max or min.", _RUN)] = None,
    gate: Annotated[Texts, _many("NAME=EXPR", "Must hold on every seed.", _GATES)] = None,
    mean_gate: Annotated[Texts, _many("NAME=EXPR", "Judged over the mean of the seeds.", _GATES)] = None,
    item_gate: Annotated[Texts, _many("NAME=EXPR", "Judged over the test items.", _GATES)] = None,
    json: flags.Json = False,
) -> None:
    """Write a claim and commit it."""
    from ara_cli.api.run_options import seed_list
    from ara_cli.store.yaml_text import scalar

    run = {
        "from": base,
        "stages": pairs(stage, "--stage", "NAME=COMMAND"),
        "command": command,
        "params": {key: scalar(value) for key, value in pairs(param, "--param", "KEY=VALUE").items()},
        "arms": _arms(arm),
        "sweep": _sweep(sweep),
        "select": _select(select),
        "inputs": pairs(inputs, "--input", "NAME=PATH"),
        "env": pairs(env, "--env", "NAME=VALUE"),
        "metrics": metrics,
        "items": items,
        "item_key": item_key,
        "seeds": seed_list(seeds),
        "repeats": repeats,
    }
    content = {
        "id": claim_id,
        "title": title,
        "statement": statement,
        "falsified_if": falsified_if,
        "scope": _without_empty({"in": in_scope, "out": out_of_scope}),
        "depends_on": depends_on,
        "run": _without_empty(run),
        "gates": _gates({"each": gate, "mean": mean_gate, "items": item_gate}),
    }
    _print(open_project().add_claim(_without_empty(content)), json)
    if (command or base) and not json:
        print(f"Run it: ara run {claim_id}")


@claim.command()
def scope(
    claim_id: flags.ClaimId,
    inside: Annotated[Texts, _many("TEXT", "What it covers.", "Options", "--in")] = None,
    out: Annotated[Texts, _many("TEXT", "What it does not.", "Options", "--out")] = None,
    json: flags.Json = False,
) -> None:
    """Add scope notes to a claim. The file's comments and order survive."""
    _print(open_project(claim_id).add_scope(claim_id, inside or (), out or ()), json)


def _gates(by_kind: dict[str, Texts]) -> dict[str, Any]:
    gates: dict[str, Any] = {}
    for over, given in by_kind.items():
        for text in given or ():
            name, _, check = (part.strip() for part in text.partition("="))
            if not name or not check or check.startswith("=") or set(name) & set("<>!"):
                raise AraError(
                    f"The gate {text} lacks a name.", "Write NAME=EXPR, as in --gate 'good=accuracy >= 0.9'."
                )
            if name in gates:
                raise AraError(f"--gate names {name} twice.", "Keep one.")
            gates[name] = check if over == "each" else {"check": check, "over": over}
    return gates


def _arms(given: Texts) -> dict[str, dict[str, Any]]:
    from ara_cli.store.yaml_text import scalar

    arms: dict[str, dict[str, Any]] = {}
    for key, value in pairs(given, "--arm", "ARM:KEY=VALUE").items():
        arm, _, param = key.partition(":")
        if not param:
            raise AraError(f"--arm {key}={value} lacks the arm's name.", "Write --arm ARM:KEY=VALUE.")
        arms.setdefault(arm, {})[param] = scalar(value)
    return arms


def _sweep(given: Texts) -> dict[str, Any]:
    from ara_cli.store.yaml_text import scalar

    sweep: dict[str, Any] = {}
    for key, text in pairs(given, "--sweep", "KEY=V,V").items():
        values = [scalar(value.strip()) for value in text.split(",") if value.strip()]
        arm, _, param = key.rpartition(":")
        grid = sweep.setdefault(arm, {}) if arm else sweep
        if not isinstance(grid, dict) or param in grid:
            raise AraError(f"--sweep uses the name {arm or param} for both an arm and a param.", "Rename one.")
        grid[param] = values
    return sweep


def _select(text: Text) -> dict[str, str] | None:
    if text is None:
        return None
    direction, _, metric = text.partition(":")
    if direction.lower() not in ("max", "min") or not metric.strip():
        raise AraError(f"--select {text} does not say which way is better.", "Write max:METRIC or min:METRIC.")
    return {direction.lower(): metric.strip()}


def _without_empty(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value not in (None, {}, [])}


def _print(written: "WrittenClaim", json: bool) -> None:
    if json:
        print_json(written)
    else:
        print(f"Commit {written.commit[:7]}: {written.path}" if written.commit else f"Wrote {written.path}")
