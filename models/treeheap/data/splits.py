"""Shuffle a corpus and split it, so that no sentence is on both sides of a split."""

import random
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

from ara_cli import probe
from treeheap.params import whole_number

Item = TypeVar("Item")


class Sizes(NamedTuple):
    """How many items each split holds."""

    train: int
    valid: int
    test: int


ENOUGH = Sizes(200, 20, 20)  # with less than was asked for and less than this, a score says nothing


def requested(trial: probe.Trial) -> Sizes:
    """The sizes that the trial's params ask for. A probe without a validation split leaves `valid_size` out."""
    valid = whole_number(trial, "valid_size", 0) if "valid_size" in trial.params else 0
    return Sizes(whole_number(trial, "train_size", 1), valid, whole_number(trial, "test_size", 1))


def require_enough(found: Sizes, wanted: Sizes, name: str, unit: str) -> None:
    """Refuse splits that are too small to learn from or to score on."""
    least = Sizes(*map(min, wanted, ENOUGH))
    if any(size < floor for size, floor in zip(found, least, strict=True)):
        probe.refuse(
            f"{name} is too small: its {sum(found):,} usable {unit} give {_slashed(found)} for training, validation "
            f"and test, and at least {_slashed(least)} are needed. Use a larger corpus."
        )


def split(
    items: Iterable[Item], key: Callable[[Item], Hashable], wanted: Sizes, seed: int, name: str, unit: str
) -> tuple[list[Item], list[Item], list[Item]]:
    """Train, validation and test items; those with the same key stay together. `name` and `unit` word the messages.

    A corpus that is smaller than `wanted` is used whole: each held-out split gets its share, and at least a tenth.
    """
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    shuffled = list(groups.values())
    random.Random(seed).shuffle(shuffled)
    total = sum(map(len, shuffled))

    remaining = iter(shuffled)

    def take(size: int) -> list[Item]:
        taken: list[Item] = []
        while len(taken) < size:
            group = next(remaining, None)
            if group is None:
                break
            taken += group
        return taken[:size]

    def held_out_size(size: int) -> int:
        share = size * total // sum(wanted)
        return min(size, max(total // 10, share))

    # The held-out items come first, so that they stay the same when only `train_size` changes.
    test = take(held_out_size(wanted.test))
    valid = take(held_out_size(wanted.valid))
    train = take(wanted.train)
    found = Sizes(len(train), len(valid), len(test))
    require_enough(found, wanted, name, unit)
    if found != wanted:
        probe.note(
            f"The corpus has {total:,} usable {unit}, so training, validation and test get {_slashed(found)} "
            f"in place of {_slashed(wanted)}."
        )
    return train, valid, test


def _slashed(sizes: Sizes) -> str:
    return " / ".join(f"{size:,}" for size in sizes)
