"""The goalposts: everything in a claim that decides its verdict."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ara_cli.judge.metrics import lookup, metric
from ara_cli.schema.base import canonical, fingerprint
from ara_cli.schema.claim import Claim
from ara_cli.schema.expression import Node, Path, parse
from ara_cli.schema.gate import Gate


def goalposts(claim: Claim, params: dict[str, Any], seeds: Iterable[int], repeats: bool) -> str:
    """The hash of the statement, gates, validity checks, params that they read, and seeds.

    Spacing, order and the gates' names are not in it. Records store it, so what is hashed here may never change.
    """
    read_params = {}
    for gate in claim.checks.values():
        for name, path in _params_read_by(gate.check).items():
            try:
                read_params[name] = lookup(params, path)
            except KeyError:
                continue
    hashed = {
        "statement": claim.statement.split(),
        "gates": sorted(map(_gate_text, claim.gates.values())),
        "validity": sorted(map(_gate_text, claim.validity.values())),
        "params": read_params,
        "seeds": sorted(seeds),
        "repeats": repeats,
    }
    return fingerprint(hashed)


def same_but_for_missing_names(old: Claim, new: Claim, metrics: dict[str, Any]) -> bool:
    """Whether the gates and validity checks differ at most in names that `old` reads and `metrics` lacks.

    `metrics` are a sample's: under the arms' names, if there are arms. Such a mend was not led by a result.
    """
    return _all_mended(old.gates, new.gates, metrics) and _all_mended(old.validity, new.validity, metrics)


def _gate_text(gate: Gate) -> str:
    return _check_text(gate.check, gate.over)


@lru_cache(maxsize=1024)
def _check_text(check: str, over: str) -> str:
    return canonical([over, _nested_lists(parse(check))])


@lru_cache(maxsize=1024)
def _params_read_by(check: str) -> dict[str, Path]:
    return {canonical(path): path for path in parse(check).paths("params")}


def _nested_lists(node: Node) -> list[Any]:
    """`a.acc > 0.5` is `[">", ["metrics", "a", "acc"], ["constant", 0.5]]`."""
    if node.op == "constant":
        return ["constant", node.value]
    if node.op in ("metrics", "params"):
        return [node.op, *node.value]
    return [node.op, *map(_nested_lists, node.args)]


def _all_mended(old: dict[str, Gate], new: dict[str, Gate], metrics: dict[str, Any]) -> bool:
    if len(old) != len(new):
        return False
    counterparts = [new[name] for name in old] if old.keys() == new.keys() else list(new.values())
    return all(_gate_mended(before, after, metrics) for before, after in zip(old.values(), counterparts, strict=True))


def _gate_mended(old: Gate, new: Gate, metrics: dict[str, Any]) -> bool:
    if "items" in (old.over, new.over):
        # An item's columns are never among the metrics, so their absence there shows nothing.
        return _gate_text(old) == _gate_text(new)
    return old.over == new.over and _mended(old.tree, new.tree, metrics)


def _mended(old: Node, new: Node, metrics: dict[str, Any]) -> bool:
    if old.op != new.op or len(old.args) != len(new.args):
        return False
    if old.op == "metrics" and old.value != new.value:
        try:
            metric(metrics, old.value)
        except KeyError:
            return True
        return False
    if canonical(old.value) != canonical(new.value):
        return False
    return all(_mended(before, after, metrics) for before, after in zip(old.args, new.args, strict=True))
