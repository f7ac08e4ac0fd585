"""Cutting a trial's metrics down to what a record keeps: the scalars, and whatever a gate reads."""

import json
from collections.abc import Iterator
from typing import Any

from ara_cli.judge.gate_reads import dotted, within_arm
from ara_cli.judge.metrics import OMITTED
from ara_cli.schema.claim import Claim
from ara_cli.schema.expression import Path

_SHORT_LIST = 64  # a page draws a list of up to so many numbers as bars
_SHORT_TEXT = 200
_SHALLOW = 8
_SCALAR_BYTES = 100_000  # of one trial, however many trials share the record


class GateReads:
    """The parts of one arm's metrics that the claim's gates read."""

    def __init__(self, claim: Claim, arm: str | None) -> None:
        gates = [gate for gate in claim.checks.values() if gate.over != "items"]
        paths = [within_arm(path, arm) for gate in gates for path in gate.tree.paths("metrics")]
        self.everything = () in paths
        self._names = {dotted(path) for path in paths if path}
        # A gate's `metrics.x` also finds `x` under a script's own key `metrics`.
        self._names |= {f"metrics.{name}" for name in self._names}
        self._above = {name[:end] for name in self._names for end, letter in enumerate(name) if letter == "."}

    def all_of(self, name: str) -> bool:
        """Whether a gate names this very part, by its dotted name."""
        return self.everything or name in self._names

    def part_of(self, name: str) -> bool:
        """Whether a gate names something inside it."""
        return name in self._above

    def touches(self, name: str) -> bool:
        """Whether a gate names it, something inside it, or something that holds it."""
        return self.all_of(name) or self.part_of(name) or any(name.startswith(f"{read}.") for read in self._names)

    def indexes(self, name: str) -> list[int]:
        """The indexes, as written, by which gates read members of a list."""
        parts = {read.removeprefix(f"{name}.").partition(".")[0] for read in self._names if read.startswith(f"{name}.")}
        return sorted(int(part) for part in parts if part.removeprefix("-").isdecimal())


def trim(metrics: dict[str, Any], reads: GateReads, size: int, in_arm: bool) -> tuple[dict[str, Any], list[Path]]:
    """The metrics to keep, and the paths of those that were left out.

    Long lists always go. Short lists, long texts and deeply nested values go, largest first, while the whole is over
    `size` bytes. Plain scalars go only past a far larger limit.
    """
    if reads.everything:
        return metrics, []
    left_out: list[Path] = []
    kept = _without_long_lists(metrics, (), {""}, reads, left_out)
    total = len(json.dumps(kept))
    dropped: set[Path] = set()
    if total > size:
        leaves = [(path, value, len(json.dumps([path[-1], value]))) for path, value in _unread(kept, (), reads)]
        leaves.sort(key=lambda leaf: (_is_bulky(leaf[0], leaf[1]), leaf[2]), reverse=True)
        for path, value, weight in leaves:
            if total <= (size if _is_bulky(path, value) else max(size, _SCALAR_BYTES)):
                continue
            dropped.add(path)
            left_out.append(path)
            total -= weight
    if dropped:
        kept = _without(kept, (), dropped)
    if not in_arm:  # no gate can name the whole of a trial's metrics
        kept.pop(OMITTED, None)
    return kept, left_out


def _without_long_lists(value: Any, path: Path, names: set[str], reads: GateReads, left_out: list[Path]) -> Any:
    """`names` are the value's dotted names, each with a final dot: a member of a list has one from either end."""
    if not isinstance(value, dict | list) or any(reads.all_of(name[:-1]) for name in names):
        return value

    def kept_member(key: Any, *other_keys: int) -> Any:
        member_names = {f"{name}{spelling}." for name in names for spelling in (key, *other_keys)}
        wanted = {name for name in member_names if reads.all_of(name[:-1]) or reads.part_of(name[:-1])}
        return _without_long_lists(value[key], (*path, key), wanted, reads, left_out)

    if isinstance(value, dict):
        members = {key: kept_member(key) if isinstance(value[key], dict | list) else value[key] for key in value}
        kept = {key: member for key, member in members.items() if member != {OMITTED: None}}
        return kept if len(kept) == len(value) else kept | {OMITTED: None}
    if len(value) <= _SHORT_LIST:
        return [kept_member(index, index - len(value)) for index in range(len(value))]
    # What is left of a long list is a map from index to member, in which a gate's path finds the same value.
    left_out.append(path)
    indexes = [index for name in names for index in reads.indexes(name[:-1]) if -len(value) <= index < len(value)]
    return {str(index): kept_member(index) for index in indexes} | {OMITTED: None}


def _unread(metrics: dict[str, Any], prefix: Path, reads: GateReads) -> Iterator[tuple[Path, Any]]:
    """The values that no gate needs. A list is one value."""
    for key, value in metrics.items():
        path = (*prefix, key)
        if key == OMITTED or reads.all_of(dotted(path)):
            continue
        if isinstance(value, dict) and value:
            yield from _unread(value, path, reads)
        elif not reads.part_of(dotted(path)):
            yield path, value


def _is_bulky(path: Path, value: Any) -> bool:
    if isinstance(value, list):
        return not any(isinstance(member, dict) for member in value)  # those hold named scalars
    return len(path) > _SHALLOW or (isinstance(value, str) and len(value) > _SHORT_TEXT)


def _without(metrics: dict[str, Any], prefix: Path, dropped: set[Path]) -> dict[str, Any]:
    """A map that loses a member is marked, so that a later gate over all of it does not judge the rest."""
    kept = {}
    for key, value in metrics.items():
        member = _without(value, (*prefix, key), dropped) if isinstance(value, dict) else value
        if (*prefix, key) not in dropped and member != {OMITTED: None}:
            kept[key] = member
    return kept if len(kept) == len(metrics) else kept | {OMITTED: None}
