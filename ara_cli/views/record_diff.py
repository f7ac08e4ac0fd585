"""What differs between two records: `ara diff`. The fields are those of the JSON."""

import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ara_cli.judge.history import History
from ara_cli.judge.values import LARGEST
from ara_cli.judge.version import Version, judge_record
from ara_cli.schema.reads import Reads, shown_name
from ara_cli.schema.record import AuditRecord, JudgedRecord, RunRecord
from ara_cli.schema.trial import merged_reads
from ara_cli.schema.verdict import GateResult
from ara_cli.views import words
from ara_cli.views.metric_figures import mean
from ara_cli.views.result_rows import numbers_in


@dataclass
class Side:
    """One of the two records."""

    claim: str
    record: str
    setting: str
    status: str


@dataclass
class Difference:
    """Something with one value in `a` and another in `b`. None stands for absent."""

    name: str
    a: Any
    b: Any


@dataclass
class Figure:
    """A metric over a record's seeds."""

    mean: float
    std: float | None  # None with one seed
    seeds: int


@dataclass
class MetricChange:
    """A metric that differs."""

    name: str
    a: Figure | None
    b: Figure | None
    change: float | None  # of the mean, from `a` to `b`
    in_stds: float | None  # the change over the pooled standard deviation of the seeds, if there is one


@dataclass
class GateChange:
    """A gate whose check, outcome or effect differs."""

    name: str
    a: GateResult | None
    b: GateResult | None


@dataclass
class Diff:
    """Each list holds only what differs."""

    a: Side
    b: Side
    params: list[Difference]  # an arm's own, and those that a sweep chose, as `arm.name`
    experiment: list[Difference]  # the command, stages, variables, inputs and seeds
    sources: list[Difference]
    sources_compared: bool  # False between formats 1 and 2, whose fingerprints do not compare
    packages: list[Difference]
    private_reads: int  # how many files without a published name differ
    machine: list[Difference]
    metrics: list[MetricChange]
    same_metrics: int
    gates: list[GateChange]


class Run:
    """A record with the trials that it was judged on: each seed's latest, which in a rerun are its own."""

    def __init__(self, record: RunRecord | AuditRecord, history: History) -> None:
        self.record, self._history = record, history.as_of(record)
        self._samples = judge_record(self._history, record).latest
        self.trials = [trial for sample in self._samples for trial in sample.trials]
        is_exploratory = isinstance(record, RunRecord) and record.exploratory
        current = [] if is_exploratory else Version.of(self._history, record).of_experiment(record.experiment)
        self.trials += [trial for trial in current if trial.stage] + record.trials
        self.reads = merged_reads(self.trials)

    def side(self) -> Side:
        return Side(self.record.claim.id, self.record.id, self.record.setting.name, self.record.verdict.status)

    def params(self) -> dict[str, Any]:
        experiment = self.record.experiment
        params = dict(experiment.params)
        for arm, own in (*experiment.selected.items(), *experiment.arms.items()):
            params |= {f"{arm}.{name}" if experiment.arms else name: value for name, value in own.items()}
        return params

    def experiment(self) -> dict[str, Any]:
        experiment = self.record.experiment
        return {
            "command": words.command_line(experiment),
            **{f"stage {name}": words.command_line(stage) for name, stage in experiment.stages.items()},
            **{f"variable {name}": value for name, value in experiment.env.items()},
            **{f"input {name}": f"{given.path} ({given.sha256[:12]})" for name, given in experiment.inputs.items()},
            **{f"grid of {arm}": grid for arm, grid in experiment.grids.items()},
            "arms": list(experiment.arms),
            "metrics": experiment.metrics,
            "items": experiment.items,
            "seeds": self.record.seeds,
        }

    def packages(self) -> dict[str, str]:
        return (self.record.machine.packages if self.record.machine else {}) | self.reads.packages

    def machine(self) -> dict[str, Any]:
        """Of the latest record that launched any of its trials."""
        holders = [self._history.holder(trial) for trial in sorted(self.trials, key=lambda trial: trial.id)]
        machines = [holder.machine for holder in holders if holder.machine]
        return machines[-1].model_dump(exclude={"packages"}) if machines else {}

    def metrics(self) -> dict[str, list[float]]:
        """By name, the value on each seed."""
        values: dict[str, list[float]] = {}
        for sample in self._samples:
            for name, value in numbers_in(sample.metrics):
                values.setdefault(name, []).append(value)
        return values


def diff(a: Run, b: Run) -> Diff:
    """What changed from `a` to `b`."""
    comparable = bool(a.record.format1) == bool(b.record.format1)
    before, after = a.metrics(), b.metrics()
    # A constant is the same on any number of seeds.
    distinct = [{name: list(dict.fromkeys(values)) for name, values in side.items()} for side in (before, after)]
    changed = [difference.name for difference in _differences(*distinct)]
    shared_private = a.reads.private.keys() & b.reads.private.keys()
    return Diff(
        a=a.side(),
        b=b.side(),
        params=_differences(a.params(), b.params()),
        experiment=_differences(a.experiment(), b.experiment()),
        sources=_differences(_sources(a.reads), _sources(b.reads)) if comparable else [],
        sources_compared=comparable,
        packages=_differences(a.packages(), b.packages()),
        private_reads=sum(a.reads.private[name] != b.reads.private[name] for name in shared_private),
        machine=_differences(a.machine(), b.machine()),
        metrics=[_metric_change(name, before.get(name, []), after.get(name, [])) for name in changed],
        same_metrics=len(before | after) - len(changed),
        gates=_gate_changes(a.record, b.record),
    )


def _sources(reads: Reads) -> dict[str, str]:
    return {shown_name(name): fingerprint for name, fingerprint in reads.sources.items()}


def _differences(a: Mapping[str, Any], b: Mapping[str, Any]) -> list[Difference]:
    # By `repr`, 1 differs from true, and NaN equals NaN.
    return [
        Difference(name, a.get(name), b.get(name))
        for name in {**a, **b}
        if name not in a or name not in b or repr(a[name]) != repr(b[name])
    ]


def _metric_change(name: str, before: list[float], after: list[float]) -> MetricChange:
    a, b = _figure(before), _figure(after)
    if not (a and b):
        return MetricChange(name, a, b, None, None)
    spreads = [figure.std for figure in (a, b) if figure.std is not None]
    pooled = math.hypot(*spreads) / math.sqrt(len(spreads)) if spreads else 0
    change = b.mean - a.mean
    return MetricChange(name, a, b, change, change / pooled if pooled else None)


def _figure(values: list[float]) -> Figure | None:
    if not values:
        return None
    if not all(abs(value) < LARGEST for value in values):
        return Figure(math.nan, None, len(values))
    return Figure(mean(values), statistics.stdev(values) if len(values) > 1 else None, len(values))


def _gate_changes(a: JudgedRecord, b: JudgedRecord) -> list[GateChange]:
    def essence(gate: GateResult | None) -> object:
        return gate and (gate.check.split(), gate.over, gate.outcome, gate.thresholds, gate.effect, gate.interval)

    before, after = ({gate.name: gate for gate in record.verdict.gates} for record in (a, b))
    return [
        GateChange(name, before.get(name), after.get(name))
        for name in before | after
        if essence(before.get(name)) != essence(after.get(name))
    ]
