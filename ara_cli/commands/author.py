"""`ara init` and `ara claim`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ara_cli.commands import common
from ara_cli.commands.common import ClaimId, Json, pairs, print_json
from ara_cli.errors import AraError

claim = typer.Typer(help="Write claims.", no_args_is_help=True)


def init(
    example: Annotated[str | None, typer.Option(metavar="treeheap", help="Add the bundled TreeHeap claims.")] = None,
    json: Json = False,
) -> None:
    """Make claims/, evidence/ and, outside one, a git repository."""
    from ara_cli.engine import author

    added, commit = author.init(Path.cwd(), example)
    if json:
        print_json({"claims": added, "commit": commit})
    elif example:
        print(f"Added {len(added)} claims. Try: ara run S3-STONE1-C05")
    else:
        print('The ledger is ready. Add a claim: ara claim add ID --statement "…" --command "…" --gate NAME=EXPR')


@claim.command()
def add(
    claim_id: Annotated[str, typer.Argument(metavar="ID", help="The new claim's id, such as LR-C01.")],
    statement: Annotated[str, typer.Option(metavar="TEXT", help="What you claim.")],
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="A short name for tables.")] = None,
    falsified_if: Annotated[str | None, typer.Option(metavar="TEXT", help="What would show it wrong.")] = None,
    in_scope: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="What it covers. Repeatable.")] = None,
    out_of_scope: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="What it does not. Repeatable.")
    ] = None,
    depends_on: Annotated[list[str] | None, typer.Option(metavar="ID", help="A claim it rests on. Repeatable.")] = None,
    command: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The experiment; {seed} and {out} are filled in.")
    ] = None,
    metrics: Annotated[str | None, typer.Option(metavar="PATH", help="Where it writes its metrics, or stdout.")] = None,
    gate: Annotated[
        list[str] | None, typer.Option(metavar="NAME=EXPR", help="Must hold on every seed. Repeatable.")
    ] = None,
    mean_gate: Annotated[
        list[str] | None, typer.Option(metavar="NAME=EXPR", help="Judged over the mean. Repeatable.")
    ] = None,
    seeds: Annotated[str | None, typer.Option(metavar="0,1,2", help="The registered seeds.")] = None,
    repeats: Annotated[int | None, typer.Option(metavar="N", help="For a measurement that has no seed.")] = None,
    param: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="Fills {KEY}. Repeatable.")] = None,
    arm: Annotated[
        list[str] | None, typer.Option(metavar="ARM:KEY=VALUE", help="A param of one arm. Repeatable.")
    ] = None,
    input_: Annotated[
        list[str] | None, typer.Option("--input", metavar="NAME=PATH", help="Hashed. Repeatable.")
    ] = None,
    env: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="A variable. Repeatable.")] = None,
    json: Json = False,
) -> None:
    """Write a claim and commit it."""
    from ara_cli.commands.common import seed_list
    from ara_cli.engine.author import add_claim
    from ara_cli.store.yaml_text import scalar

    for each in (*(gate or ()), *(mean_gate or ())):
        name, _, check = each.partition("=")
        if not check.strip() or check.startswith("=") or set(name) & set("<>!"):
            raise AraError(f"The gate {each} lacks a name.\nWrite NAME=EXPR, as in --gate 'good=accuracy >= 0.9'.")
    checks = pairs([*(gate or ()), *(mean_gate or ())], "--gate", "NAME=EXPR")
    means = pairs(mean_gate, "--mean-gate", "NAME=EXPR")
    arms: dict[str, dict[str, Any]] = {}
    for key, value in pairs(arm, "--arm", "ARM:KEY=VALUE").items():
        name, _, param_name = key.partition(":")
        if not param_name:
            raise AraError(f"--arm {key}={value} lacks the arm's name.\nWrite --arm ARM:KEY=VALUE.")
        arms.setdefault(name, {})[param_name] = scalar(value)
    content = _given(
        id=claim_id,
        title=title,
        statement=statement,
        falsified_if=falsified_if,
        scope=_given(**{"in": in_scope, "out": out_of_scope}),
        depends_on=depends_on,
        run=_given(
            command=command,
            params={key: scalar(value) for key, value in pairs(param, "--param", "KEY=VALUE").items()},
            arms=arms,
            inputs=pairs(input_, "--input", "NAME=PATH"),
            env=pairs(env, "--env", "NAME=VALUE"),
            metrics=metrics,
            seeds=seed_list(seeds),
            repeats=repeats,
        ),
        gates={name: {"check": check, "over": "mean"} if name in means else check for name, check in checks.items()},
    )
    path, commit = add_claim(common.workspace(), content)
    _print(path, commit, json, f"Run it: ara run {claim_id}" if command else "")


@claim.command()
def scope(
    claim_id: ClaimId,
    inside: Annotated[
        list[str] | None, typer.Option("--in", metavar="TEXT", help="What it covers. Repeatable.")
    ] = None,
    out: Annotated[
        list[str] | None, typer.Option("--out", metavar="TEXT", help="What it does not. Repeatable.")
    ] = None,
    json: Json = False,
) -> None:
    """Add scope notes to a claim. The file's comments and order survive."""
    from ara_cli.engine.author import scope_claim

    _print(*scope_claim(common.workspace(claim_id), claim_id, inside or (), out or ()), json)


def _given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value not in (None, {}, [])}


def _print(path: Path, commit: str | None, json: bool, then: str = "") -> None:
    if json:
        print_json({"claim": path.stem, "path": f"claims/{path.name}", "commit": commit})
    else:
        print(f"{f'Commit {commit[:7]}:' if commit else 'Wrote'} claims/{path.name}", *filter(None, [then]), sep="\n")
