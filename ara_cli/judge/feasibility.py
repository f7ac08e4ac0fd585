"""What can be told about a claim's gates before any trial runs."""

from collections.abc import Iterator

from ara_cli.errors import suggest
from ara_cli.judge.evaluate import constant, thresholds
from ara_cli.judge.gate_reads import dotted, within_arm
from ara_cli.judge.values import Unjudgeable
from ara_cli.schema.claim import Claim
from ara_cli.schema.expression import COMPARISONS, INEQUALITIES, SUMMARIES, Node, spell, write
from ara_cli.schema.gate import Gate
from ara_cli.schema.run import Run

_LOGIC = ("and", "or", "not")
_ARITHMETIC = ("+", "-", "*", "/", "**", "%", "negative", "positive", "abs", "log", "sqrt")


def refusals(claim: Claim, run: Run) -> list[str]:
    """A sentence for each gate or validity check that no trial of `run` could ever be judged by."""
    sentences = []
    for name, gate in claim.checks.items():
        reason = next(_reasons(gate, run), None)
        if reason:
            kind = "validity check" if name in claim.validity else "gate"
            sentences.append(f'{kind} "{name}" {reason}')
    return sentences


def warnings(claim: Claim) -> list[str]:
    """A sentence for each gate that can be judged, but is unlikely to mean what its author does."""
    arms = {*claim.run.arms, *(arm for profile in claim.profiles.values() for arm in profile.arms)}
    sentences = []
    for name, gate in claim.gates.items():
        if not gate.has_interval or gate.effect is None:
            continue
        difference = _absolute_difference(gate.tree, arms)
        if difference is None:
            continue
        quantity, limits = gate.effect.quantity, gate.effect.limits
        band = write(limits[0].value) if quantity.op == "abs" and limits[0].value.op == "constant" else "0.01"
        sentences.append(
            f'gate "{name}" takes abs() of a difference of arms, so noise counts as a difference. '
            f"To claim that they are the same, write -{band} < {write(difference)} < {band}."
        )
    return sentences


def _absolute_difference(tree: Node, arms: set[str]) -> Node | None:
    """The first expression inside `abs()` that subtracts and reads more than one arm."""
    for node in tree.walk():
        if node.op != "abs":
            continue
        inside = node.args[0]
        read = {arm for arm in arms for path in inside.paths("metrics") if within_arm(path, arm) is not None}
        # Arms that come with `run.from`, or that one script reports itself, show only in the names.
        read = read or {str(path[0]) for path in inside.paths("metrics") if len(path) > 1}
        if len(read) > 1 and any(part.op == "-" for part in inside.walk()):
            return inside
    return None


def _reasons(gate: Gate, run: Run) -> Iterator[str]:
    yield from _unknown_arms(gate, run)
    yield from _wrong_types(gate)
    if gate.over == "items":
        yield from _item_reasons(gate, run)
    try:
        _evaluate_fixed_parts(gate.tree, run)
        yield from _impossible_thresholds(gate, run)
    except Unjudgeable as error:
        yield error.about("any seed")


def _unknown_arms(gate: Gate, run: Run) -> Iterator[str]:
    if not run.arms:
        return
    for path in gate.tree.paths("metrics"):
        spellings = (path, ("metrics", *path))
        if all(within_arm(spelling, arm) is None for arm in run.arms for spelling in spellings):
            example = spell((next(iter(run.arms)), *path[-1:]))
            hint = suggest(dotted(path[:1]), run.arms, "The arms are")
            yield f"reads {spell(path)}, but every metric is under an arm's name, as in {example}.\n{hint}"


def _wrong_types(gate: Gate) -> Iterator[str]:
    for node in gate.tree.walk():
        for operand in node.args:
            kind = _type_of(operand)
            if node.op in _LOGIC and kind not in (None, "true or false"):
                yield f"needs true or false where it has {write(operand)}. Compare it with a threshold."
            counts_as_number = kind == "true or false" and gate.has_interval
            if node.op in (*_ARITHMETIC, *INEQUALITIES) and kind not in (None, "a number") and not counts_as_number:
                yield f"needs a number where it has {write(operand)}, which is {kind}."


def _type_of(node: Node) -> str | None:
    """What an expression gives, in words; None where only a trial can tell."""
    if node.op in (*_LOGIC, *COMPARISONS, "all", "any") or isinstance(node.value, bool):
        return "true or false"
    if node.op == "list":
        return "a list"
    if node.op in ("metrics", "params", "last"):
        return None
    return "text" if isinstance(node.value, str) else "a number"


def _item_reasons(gate: Gate, run: Run) -> Iterator[str]:
    if not run.items:
        yield "is judged over the items, but run.items names no table of them."
    if not run.item_key and (len(run.arms) > 1 or len(run.registered_seeds) > 1):
        yield "pairs items by their key, but run.item_key does not name its column."
    for node in gate.tree.walk():
        of_several = node.op in ("min", "max", "sum", "mean") and len(node.args) > 1
        if node.op in (*SUMMARIES, "list") and node.reads_metrics and not of_several:
            yield f"is about one item, which has no {write(node)}. Compare columns, as in a.correct - b.correct > 0."
        if node.op == "constant" and isinstance(node.value, str):
            yield "compares text, and a record keeps only the items' numbers. Have the script write a score."


def _evaluate_fixed_parts(node: Node, run: Run) -> None:
    if node.reads_metrics:
        for operand in node.args:
            _evaluate_fixed_parts(operand, run)
    else:
        constant(node, run.params)


def _impossible_thresholds(gate: Gate, run: Run) -> Iterator[str]:
    limits = thresholds(gate, run.params)
    lower = [limit.value for limit in limits if limit.comparison.startswith(">")]
    upper = [limit.value for limit in limits if limit.comparison.startswith("<")]
    if gate.has_interval and lower and upper and lower[0] >= upper[0]:
        yield f"asks for more than {lower[0]:g} and less than {upper[0]:g}, and no interval fits there."
    if gate.over == "std" and max(lower + upper) <= 0:
        yield "is judged over the spread, which needs a threshold above zero, as in accuracy < 0.01."
