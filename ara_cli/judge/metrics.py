"""Finding values in a trial's metrics."""

from collections.abc import Iterator
from typing import Any, TypeGuard

from ara_cli.schema.expression import Path, parse

OMITTED = "(omitted)"  # a key in a map from which bulky members were left out of the record


def lookup(metrics: Any, path: Path) -> Any:
    """The value at a path, or a `KeyError`. `val.loss` also finds a flat key that has the dot in it."""
    if not path:
        return metrics
    head = path[0]
    if isinstance(metrics, list) and isinstance(head, int) and -len(metrics) <= head < len(metrics):
        return lookup(metrics[head], path[1:])
    if isinstance(metrics, dict):
        for end in range(1, len(path) + 1):
            key = str(head) if end == 1 else ".".join(map(str, path[:end]))
            if key in metrics:
                try:
                    return metrics[key] if end == len(path) else lookup(metrics[key], path[end:])
                except KeyError:
                    continue
    raise KeyError(path)


def metric(metrics: dict[str, Any], path: Path) -> Any:
    """What a gate's path reads. `metrics.x` also finds `x` under a script's own top-level key `metrics`."""
    try:
        return lookup(metrics, path)
    except KeyError:
        return lookup(metrics, ("metrics", *path))


def path_named(name: str) -> Path:
    """The path of a metric, named as a gate would write it or by its keys with dots between, as in `a.val/loss`."""
    try:
        left_side = parse(f"{name} == 0").args[0]
    except ValueError:
        return tuple(name.split("."))
    return tuple(left_side.value) if left_side.op == "metrics" else tuple(name.split("."))


def flatten(metrics: dict[str, Any], prefix: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Every value that is not itself a map, with its path."""
    for key, value in metrics.items():
        if isinstance(value, dict) and value:
            yield from flatten(value, (*prefix, key))
        else:
            yield (*prefix, key), value


def is_number(value: Any) -> TypeGuard[int | float]:
    return isinstance(value, int | float) and not isinstance(value, bool)
