"""What a claim's gates read, which is what a record has to keep. A name is its path's parts, joined by dots."""

from collections.abc import Iterable, Iterator

from ara_cli.judge.times import is_time
from ara_cli.schema.claim import Claim
from ara_cli.schema.expression import Node, Path
from ara_cli.schema.gate import Gate


def item_columns(claim: Claim, arm: str | None) -> set[str]:
    """The columns of one arm's items that the gates with `over: items` read."""
    paths = [path for gate in claim.gates.values() if gate.over == "items" for path in gate.tree.paths("metrics")]
    return {dotted(path) for path in _of_arm(paths, arm)}


def series_names(claim: Claim, arm: str | None) -> set[str]:
    """The names of one arm that a gate reads inside a summary or by index: of such a column, every row is needed."""
    paths: list[Path] = []
    for gate in claim.checks.values():
        if gate.over == "items":
            continue
        for node in gate.tree.walk():
            if node.summarises_one:
                paths += row_paths(node.args[0])
            elif node.op == "metrics" and isinstance(node.value[-1], int):
                paths.append(node.value[:-1])
    names = {dotted(path) for path in _of_arm(paths, arm)}
    # A gate's `metrics.x` also finds a column that is itself named `metrics.x`.
    return names | {f"metrics.{name}" for name in names}


def reads_time(gate: Gate) -> bool:
    """Whether a name in the gate says that it is a time or a rate."""
    return any(map(is_time, gate.tree.paths("metrics")))


def row_paths(argument: Node) -> Iterator[Path]:
    """The metrics that a summary's one argument reads row by row: those that are in no further summary."""
    if argument.op == "metrics":
        yield argument.value
    elif argument.op != "list" and not argument.summarises_one:
        for operand in argument.args:
            yield from row_paths(operand)


def within_arm(path: Path, arm: str | None) -> Path | None:
    """The rest of a path that begins with the arm's name, which may hold dots; None for another arm's path."""
    if arm is None:
        return path
    for end in range(1, len(path) + 1):
        if dotted(path[:end]) == arm:
            return path[end:]
    return None


def dotted(path: Iterable[str | int]) -> str:
    return ".".join(map(str, path))


def _of_arm(paths: list[Path], arm: str | None) -> list[Path]:
    rests = [within_arm(path, arm) for path in paths]
    return [rest for rest in rests if rest]
