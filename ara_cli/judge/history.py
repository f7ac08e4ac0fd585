"""A claim's records, and which of their trials count."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from ara_cli.judge.verdict import Judgement, Rules, judge
from ara_cli.schema.claim import SEEDS_AXIS, Claim
from ara_cli.schema.record import (
    MAIN,
    AuditRecord,
    KeepRecord,
    LaunchRecord,
    Record,
    RetractionRecord,
    RunRecord,
    Setting,
    Variant,
    distinct_name,
)
from ara_cli.schema.trial import Trial


class History:
    """The records of one claim, oldest first."""

    def __init__(self, records: Iterable[Record], unreadable: Iterable[str] = ()) -> None:
        self.records = sorted(records, key=lambda record: record.id)
        self.unreadable = sorted(unreadable)
        self.retractions = {r.retracts: r for r in self.records if isinstance(r, RetractionRecord)}
        self.unretracted = [record for record in self.records if record.id not in self.retractions]
        self._runs: dict[str, list[RunRecord]] = {}
        for record in self.records:
            if isinstance(record, RunRecord) and not record.exploratory:
                self._runs.setdefault(record.setting.key, []).append(record)

    @property
    def ids(self) -> list[str]:
        return sorted({*(record.id for record in self.records), *self.unreadable})

    @property
    def deleted(self) -> list[str]:
        """Records that a later one names, and that are gone."""
        return sorted(set().union(*(record.earlier for record in self.records)).difference(self.ids))

    @property
    def outputs(self) -> list[str]:
        """Named files that the claim's runs have been seen to create, and which are therefore no sources."""
        return sorted({name for r in self.records if isinstance(r, LaunchRecord) for name in r.outputs})

    @property
    def settings(self) -> list[Setting]:
        """The main setting, then each other one that was run. Two branches may have given theirs the same name."""
        found = [Setting(name=MAIN, key=MAIN)]
        for setting in (runs[-1].setting for key, runs in self._runs.items() if key != MAIN):
            name = distinct_name(setting.name, setting.key, (each.name for each in found))
            found.append(setting.model_copy(update={"name": name}))
        return found

    def including(self, record: Record) -> "History":
        return History([*(each for each in self.records if each.id != record.id), record], self.unreadable)

    def as_of(self, record: Record) -> "History":
        """What `record` knew of, and itself."""
        known = {*record.earlier, record.id}
        return History(each for each in self.records if each.id in known)

    def runs(self, setting: str) -> list[RunRecord]:
        """A setting's runs, retracted ones too, without the exploratory."""
        return self._runs.get(setting, [])

    def last(self, setting: str) -> tuple[RunRecord, RunRecord | KeepRecord] | None:
        """A setting's last run that counts, and the record that names its present experiment: it, or a later keep."""
        runs = [run for run in self.runs(setting) if run.id not in self.retractions]
        if not runs:
            return None
        anchor: RunRecord | KeepRecord = runs[-1]
        for keep in (record for record in self.unretracted if isinstance(record, KeepRecord)):
            if keep.id > anchor.id and keep.setting.key == setting and keep.carries == anchor.experiment.hash:
                anchor = keep
        return runs[-1], anchor

    def lineage(self, experiment: str) -> list[str]:
        """An experiment's hash, then those that `ara keep` carried over to it, nearest first."""
        hashes = [experiment]
        for record in reversed(self.unretracted):
            if isinstance(record, KeepRecord) and record.experiment.hash in hashes and record.carries not in hashes:
                hashes.append(record.carries)
        return hashes

    def own_trials(self, experiment: str) -> list[Trial]:
        """The counted trials that ran exactly this experiment."""
        runs = (r for r in self.unretracted if isinstance(r, RunRecord) and not r.exploratory)
        return [trial for run in runs if run.experiment.hash == experiment for trial in run.trials]

    def judge(self, rules: Rules, experiment: str) -> Judgement:
        """Judge an experiment. Carried trials stand in only for seeds that have none finished of their own."""
        own, *older = (self.own_trials(each) for each in self.lineage(experiment))
        trials, carried = own, False
        for earlier in older:
            slots = {(trial.seed, trial.arm) for trial in trials if trial.ending == "finished"}
            taken = [t for t in earlier if t.ending == "finished" and (t.seed, t.arm) not in slots]
            carried |= any(trial.seed in rules.seeds or not rules.seeds for trial in taken)
            trials = taken + trials
        judgement = judge(rules, trials)
        if carried:
            judgement.verdict.qualifiers.append("code changed since")
        return judgement

    def judge_run(self, run: LaunchRecord, claim: Claim | None = None) -> Judgement:
        """Judge a run, or an audit's baseline, under the claim as it was unless another is given."""
        rules = Rules.of(claim or run.claim, run.setting, run.experiment, run.seeds)
        if isinstance(run, RunRecord) and run.exploratory:
            return judge(rules, run.trials)
        return self.judge(rules, run.experiment.hash)

    def judge_variant(self, audit: AuditRecord, variant: Variant, baseline: Rules) -> Judgement:
        """Judge a variant on every trial that any audit made of it. One that equals the baseline is the baseline."""
        rules = replace(baseline, seeds=variant.seeds, params=baseline.params | variant.params)
        if variant.experiment == audit.experiment.hash and audit.axis != SEEDS_AXIS:
            return self.judge(rules, variant.experiment)
        trials = []
        for record in self.unretracted:
            if isinstance(record, AuditRecord):
                names = {each.name for each in record.variants if each.experiment == variant.experiment}
                trials += [trial for trial in record.trials if trial.variant in names]
        return judge(rules, trials)

    def amendments(self) -> dict[str, RunRecord]:
        """By the id of each run that moved the goalposts, the run that stood under the earlier ones."""
        found = {}
        for setting, runs in self._runs.items():
            for last, run in pairwise(runs):
                moved = last.goalposts != run.goalposts
                if moved and (before := self.moves_goalposts(setting, run.goalposts, run.seeds, before=run.id)):
                    found[run.id] = before
        return dict(sorted(found.items()))

    def moves_goalposts(
        self, setting: str, goalposts: str, seeds: Sequence[int], before: str = "~"
    ) -> RunRecord | None:
        """The run that a new one with these goalposts would amend, which takes a reason."""
        runs = self.runs(setting)
        runs = runs[: bisect_left(runs, before, key=lambda run: run.id)]
        if not runs or runs[-1].goalposts == goalposts:
            return None
        return next(
            (run for run in reversed(runs) if run.goalposts != goalposts and _binds(run, goalposts, seeds)), None
        )


def _binds(run: RunRecord, goalposts: str, seeds: Sequence[int]) -> bool:
    """A verdict binds all goalposts. An invalid run binds the gates if it showed how any of them was going."""
    if run.verdict.status != "invalid":
        return True
    showed = any(gate.outcome == "fail" if gate.validity else gate.seeds for gate in run.verdict.gates)
    return showed and Rules.of(run.claim, run.setting, run.experiment, seeds).goalposts != goalposts
