"""Which gates were ever given a number that is not finite."""

from collections.abc import Iterable

from ara_cli.judge.evaluate import evaluate
from ara_cli.judge.rules import Rules
from ara_cli.judge.samples import Sample
from ara_cli.judge.scope import Scope
from ara_cli.judge.values import Unjudgeable
from ara_cli.schema.expression import Node
from ara_cli.schema.trial import Trial


def diverged_gates(rules: Rules, samples: Iterable[Sample], unpaired: Iterable[Trial]) -> list[str]:
    """The gates' names, in the claim's order. `unpaired` are the finished trials that are in no sample."""
    names = set()
    doubtful = [Scope([trial], rules.params) for trial in unpaired]
    for sample in samples:
        if not sample.faults:
            continue
        names |= {fault.gate for fault in sample.faults if fault.kind == "not finite"}
        if any(fault.kind != "not finite" for fault in sample.faults):
            # A gate reports only its first fault, which may hide a NaN.
            doubtful.append(Scope(sample.trials, rules.params))
    return [
        name
        for name, gate in rules.claim.gates.items()
        if name in names or (gate.over != "items" and any(_not_finite(gate.tree, scope) for scope in doubtful))
    ]


def _not_finite(node: Node, scope: Scope) -> bool:
    if node.op != "metrics" and not node.summarises_one:
        return any(_not_finite(operand, scope) for operand in node.args)
    try:
        evaluate(node, scope)
    except Unjudgeable as error:
        return error.kind == "not finite"
    return False
