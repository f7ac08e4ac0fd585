"""Where a claim's goalposts moved after a verdict."""

from dataclasses import dataclass

from ara_cli.judge.claim_status import moved_goalposts
from ara_cli.judge.history import History
from ara_cli.schema.expression import spell
from ara_cli.schema.gate import Gate
from ara_cli.schema.record import RunRecord
from ara_cli.schema.verdict import GateResult
from ara_cli.views import number_format


@dataclass
class Amendment:
    """The run that stood under the earlier goalposts, and the first under the new ones."""

    before: RunRecord
    after: RunRecord

    @property
    def moved(self) -> str:
        return moved_goalposts(self.before, self.after.claim)


def amendments(history: History) -> dict[str, Amendment]:
    """Each amendment, by the id of the run that made it."""
    runs = {record.id: record for record in history.records if isinstance(record, RunRecord)}
    return {after: Amendment(before, runs[after]) for after, before in history.amendments().items()}


def goalposts(run: RunRecord) -> dict[str, str]:
    """All that decided a run's verdict, in words."""
    claim = run.claim
    read = {path[0] for gate in claim.checks.values() for path in gate.tree.paths("params")}
    params = {name: value for name, value in run.experiment.params.items() if name in read}
    return {
        "statement": " ".join(claim.statement.split()),
        **{f"gate {name}": check(gate) for name, gate in claim.gates.items()},
        **{f"validity check {name}": check(gate) for name, gate in claim.validity.items()},
        **{spell(("params", name)): number_format.exact(value) for name, value in params.items()},
        "seeds": ", ".join(map(str, run.seeds)),
    }


def check(gate: Gate | GateResult) -> str:
    """A gate as it is judged, in words."""
    return gate.check.strip() + " (over the mean)" * (gate.over == "mean")
