"""Cutting a graph of jobs into few job arrays, since Slurm gives all the tasks of an array one dependency."""

from collections.abc import Sequence
from typing import NamedTuple


class Place(NamedTuple):
    """Where a job is among the arrays."""

    array: int
    task: int


class Array(NamedTuple):
    """Jobs that are sent together, and what they wait for."""

    numbers: list[int]
    after_tasks: list[Place]  # each of its jobs needs all of these
    after_arrays: list[int]  # each of its jobs needs the task with its own index in each of these


def plan_arrays(needs: Sequence[set[int]], max_size: int) -> list[Array]:
    """The arrays in the order of sending, given for each job the earlier jobs that it needs."""
    depths: list[int] = []
    for needed in needs:
        depths.append(1 + max((depths[number] for number in needed), default=0))
    arrays: list[Array] = []
    places: dict[int, Place] = {}
    for depth in sorted(set(depths)):
        # A need that another need already waits for adds nothing.
        level = {
            number: needed.difference(*(needs[other] for other in needed))
            for number, needed in enumerate(needs)
            if depths[number] == depth
        }
        for array in _arrays_of_level(level, arrays, places, max_size):
            places |= {number: Place(len(arrays), task) for task, number in enumerate(array.numbers)}
            arrays.append(array)
    return arrays


def dependency(array: Array, arrays: Sequence[Array], ids: Sequence[str]) -> list[str]:
    """The conditions of sbatch's `--dependency`, given the ids of the arrays that were sent before."""
    conditions = [f"aftercorr:{ids[earlier]}" for earlier in array.after_arrays]
    for earlier, task in array.after_tasks:
        is_plain_job = len(arrays[earlier].numbers) == 1
        conditions.append(f"afterok:{ids[earlier]}" if is_plain_job else f"afterok:{ids[earlier]}_{task}")
    return conditions


def _arrays_of_level(
    level: dict[int, set[int]], earlier: Sequence[Array], places: dict[int, Place], max_size: int
) -> list[Array]:
    """Jobs that follow a whole earlier array task by task form one array, and so do jobs with the same needs."""
    followers: dict[frozenset[int], list[int]] = {}
    for number, needed in level.items():
        followers.setdefault(frozenset(needed), []).append(number)
    arrays = []
    for array in sorted({places[need].array for needed in level.values() for need in needed}):
        queues = [followers.get(frozenset([number]), []) for number in earlier[array].numbers]
        # Where each task has many followers, an array for each task is fewer.
        if all(queues) and max(map(len, queues)) < len(queues):
            while all(queues):
                arrays.append(Array([queue.pop(0) for queue in queues], [], [array]))
    for same_needs, numbers in followers.items():
        after = sorted(places[need] for need in same_needs)
        arrays += [Array(numbers[start : start + max_size], after, []) for start in range(0, len(numbers), max_size)]
    return arrays
