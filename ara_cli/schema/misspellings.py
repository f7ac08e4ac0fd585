"""Refusing a misspelt param or placeholder. The default would otherwise run under the name of what was meant."""

import re
from collections.abc import Collection, Iterable

from ara_cli.errors import AraError, suggest
from ara_cli.schema import placeholders
from ara_cli.schema.claim import Claim
from ara_cli.schema.run import Run

_LIKENESS = 0.8  # one slip in a name of five letters


def check_params(claim: Claim, run: Run, declared: Collection[str]) -> None:
    """Refuse a param that a profile, an arm, a sweep or `run.from` brings in, and that nothing would read.

    `declared` are the params that these override. A script may find others through ARA_PARAMS. So a new one is refused
    only where the command takes its params as arguments, or where it is nearly the name of a declared one.
    """
    read_by_gates = {str(path[0]) for gate in claim.checks.values() for path in gate.tree.paths("params")}
    known = {*declared, *run.named} - set(placeholders.RESERVED)
    given = run.param_names
    takes_arguments = run.command and "params_file" not in run.named and not run.named.isdisjoint(given)
    for name in sorted(given - known - read_by_gates):
        if takes_arguments or _is_nearly(name, known):
            raise AraError(
                f"{claim.id} sets the param {name}, which it neither declares nor names in its command.",
                f"{suggest(name, sorted(known), 'Its params')} If the script reads it, add it to run.params.",
            )


def check_placeholders(claim: Claim, run: Run) -> None:
    """Refuse a `{name}` that is nearly one that ara would fill. Other braces may be the command's own."""
    filled = {*placeholders.RESERVED, *run.param_names, *run.inputs, *run.stages}
    for name in sorted(run.named - filled):
        if re.fullmatch(r"[\w-]+", name) and _is_nearly(name, filled - run.named):
            raise AraError(f"{claim.id} has no value for {{{name}}}.", suggest(name, sorted(filled)))


def _is_nearly(name: str, known: Iterable[str]) -> bool:
    from difflib import get_close_matches  # few runs get this far

    return bool(get_close_matches(name.casefold(), [other.casefold() for other in known], cutoff=_LIKENESS))
