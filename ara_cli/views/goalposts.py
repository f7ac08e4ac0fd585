"""A claim's goalposts in words."""

from ara_cli.schema.expression import spell
from ara_cli.schema.gate import Gate
from ara_cli.schema.record import RunRecord
from ara_cli.schema.verdict import GateResult
from ara_cli.views import number_format

_OVER = {"each": "", "mean": " (over the mean)", "items": " (over the items)", "std": " (of the spread)"}


def goalposts(run: RunRecord) -> dict[str, str]:
    """All that decided a run's verdict."""
    claim = run.claim
    read = {path[0] for gate in claim.checks.values() for path in gate.tree.paths("params")}
    params = {name: value for name, value in run.experiment.params.items() if name in read}
    return {
        "statement": " ".join(claim.statement.split()),
        **{f"gate {name}": check(gate) for name, gate in claim.gates.items()},
        **{f"validity check {name}": check(gate) for name, gate in claim.validity.items()},
        **{spell(("params", name)): number_format.exact(value) for name, value in params.items()},
        "seeds": ", ".join(map(str, run.registered_seeds)),
    }


def check(gate: Gate | GateResult) -> str:
    """A gate as it is judged."""
    return gate.check.strip() + _OVER[gate.over]
