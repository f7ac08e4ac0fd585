"""A version: the trials that are current together, sorted into an experiment's steps and arms."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import product

from ara_cli.judge.agreement import current_for
from ara_cli.judge.differences import metric_differences
from ara_cli.judge.history import History, known_to
from ara_cli.judge.lineage import Lineage, Origins
from ara_cli.judge.looks import Sightings
from ara_cli.judge.record_rules import rules_of
from ara_cli.judge.rules import KnownSamples
from ara_cli.judge.verdict import Judgement, Rules, judge
from ara_cli.schema.experiment import Experiment, Step
from ara_cli.schema.record import AuditRecord, RunRecord, TrialRecord
from ara_cli.schema.trial import Trial


class Version:
    """Trials that ran the same code on the same data, on any seed, whether or not they count."""

    def __init__(self, history: History, trials: Iterable[Trial]) -> None:
        self.history = history
        self._by_given: dict[str, list[Trial]] = {}
        for trial in self._without_replaced(list(trials)):
            self._by_given.setdefault(trial.given, []).append(trial)
        self._outputs: dict[tuple[str, ...], set[tuple[int, str, bool]]] = {}

    @classmethod
    def of(cls, history: History, record: TrialRecord) -> "Version":
        """The version that a record was made on."""
        trials = current_for(history, record)
        version, known = cls(history, trials), known_to(record)
        if all(trial.id[0] in known for trial in trials):
            return version
        mismatched = version.lineage(record.experiment, record.seeds).mismatched(known)
        left_out = {trial.id for trial in mismatched if trial.id[0] not in known}
        return cls(history, [trial for trial in trials if trial.id not in left_out]) if left_out else version

    def given_like(self, step: Step) -> list[Trial]:
        """A step's trials, whatever the earlier stages gave them."""
        return self._by_given.get(step.given, [])

    def of_step(self, step: Step) -> list[Trial]:
        """A step's trials that were given what its earlier stages make now."""
        trials = self.given_like(step)
        for need in step.needs:
            outputs = self._outputs_of(need)
            trials = [
                trial
                for trial in trials
                if (need.seed_for(trial.seed), trial.after.get(need.stage or ""), self.history.counts(trial)) in outputs
            ]
        return trials

    def of_experiment(self, experiment: Experiment) -> list[Trial]:
        """Every trial of an experiment, its stages and its sweep, each once."""
        steps = {_givens_to(step): step for step in experiment.steps}
        return list({trial.id: trial for step in steps.values() for trial in self.of_step(step)}.values())

    def of_arms(self, experiment: Experiment, *, uncounted_too: bool = False) -> list[Trial]:
        """The trials that gates read, under this experiment's names for the arms, oldest first."""
        trials = []
        for arm, step in experiment.final_steps.items():
            own = [trial for trial in self.of_step(step) if uncounted_too or self.history.counts(trial)]
            own += self.blocked(step, own)
            trials += [trial if trial.arm == arm else trial.model_copy(update={"arm": arm}) for trial in own]
        return sorted(trials, key=lambda trial: trial.record)

    def judge(self, rules: Rules, experiment: Experiment, *, uncounted_too: bool = False) -> Judgement:
        trials = self.of_arms(experiment, uncounted_too=uncounted_too)
        if rules.timed:  # a check compares no times, so it vouches for none
            trials = [trial for trial in trials if not self.history.is_a_passed_check(trial.carried_by)]
        sightings = Sightings()
        if any(gate.has_interval for gate in rules.claim.gates.values()):
            sightings = Sightings(self._first_shown(trials), self._on_other_seeds(rules, experiment))
        return judge(rules, trials + _for_every_seed(trials, experiment, rules), sightings)

    def lineage(self, experiment: Experiment, seeds: Collection[int], pinned: Origins | None = None) -> Lineage:
        """Of the arms, which the gates compare."""
        compared = [(step, seed) for step in experiment.final_steps.values() for seed in seeds]
        return Lineage(self.history, self.of_step, compared, pinned)

    def tuning_lineage(self, experiment: Experiment) -> Lineage:
        """Of a sweep's points, which are compared only with each other."""
        points = (step for grid in experiment.tuning_steps.values() for _, step in grid)
        return Lineage(self.history, self.of_step, product(points, experiment.tuning_seeds))

    def audit_lineage(self, audit: AuditRecord) -> Lineage:
        """Of an ablation's variants together with their baseline, whose outputs lead."""
        steps = {step.given: step for one in audit.experiments for step in one.final_steps.values()}
        pinned = self.lineage(audit.experiment, audit.seeds).in_use
        return Lineage(self.history, self.of_step, product(steps.values(), audit.seeds), pinned)

    def blocked(self, step: Step, own: list[Trial]) -> list[Trial]:
        """For each seed that a failed stage kept from running, that stage's trial, so that a verdict can name it."""
        tried = {trial.seed for trial in own}
        failures = []
        for stage in step.with_needs()[:-1]:
            trials = [trial for trial in self.of_step(stage) if self.history.counts(trial)]
            finished = {trial.seed for trial in trials if trial.ending == "finished"}
            for trial in trials:
                if trial.seed not in finished and trial.seed not in tried:
                    detail = ", ".join(filter(None, [f"in the stage {stage.stage}", trial.detail]))
                    failures.append(trial.model_copy(update={"detail": detail, "stage": stage.stage}))
        return failures

    def _first_shown(self, trials: list[Trial]) -> dict[tuple[str, int], str]:
        """By id, where a seed's first result only repeats a carried one: the record that first showed its numbers."""
        first: dict[tuple[str, int], Trial] = {}
        for trial in trials:
            if trial.ending == "finished":
                first.setdefault((trial.given, trial.seed), trial)
        shown_in: dict[tuple[str, int], str] = {}
        for old in self.history.trials_given(given for given, _ in first):
            repeat = first.get((old.given, old.seed))
            if repeat and old.carried_by and old.record < repeat.record and not metric_differences(old, repeat):
                shown_in.setdefault(repeat.id, old.record)
        return shown_in

    def _on_other_seeds(self, rules: Rules, experiment: Experiment) -> dict[str, list[Trial]]:
        """By record, the trials of each run, of any claim, that left an interval gate undecided on other seeds."""
        own_steps = [set(step) for step in rules.seed_steps]
        if not any(own_steps):  # these are not the seeds of a claim, but those of a replication
            return {}
        runs = [run for run in self.history.by_id.values() if isinstance(run, RunRecord) and _left_undecided(run)]
        runs = [run for run in runs if set(run.seeds) not in own_steps]
        trials = self.of_arms(experiment, uncounted_too=True) if runs else []
        seen = {}
        for run in runs:
            seeds = set(run.seeds)
            results = [trial for trial in trials if trial.ending == "finished" and trial.seed in seeds]
            if any(trial.record == run.id for trial in results):
                seen[run.id] = [trial for trial in results if trial.record <= run.id]
        return seen

    def _outputs_of(self, stage: Step) -> set[tuple[int, str, bool]]:
        """Each seed and output of a stage, and whether it may lead to a trial that counts."""
        key = _givens_to(stage)
        if key not in self._outputs:
            made = [trial for trial in self.of_step(stage) if trial.ending == "finished"]
            self._outputs[key] = {(trial.seed, trial.output, False) for trial in made}
            self._outputs[key] |= {(trial.seed, trial.output, True) for trial in made if self.history.counts(trial)}
        return self._outputs[key]

    def _without_replaced(self, trials: list[Trial]) -> list[Trial]:
        """A carried trial stands in only until its seed has a result of its own, or a copy from a later keep."""
        if not any(trial.carried_by for trial in trials):
            return trials
        own_result = "~"  # sorts after the id of any keep
        best: dict[tuple[str, int], str] = {}
        for trial in trials:
            if trial.ending == "finished" and self.history.counts(trial) and not trial.stage:
                slot = (trial.given, trial.seed)
                best[slot] = max(best.get(slot, ""), trial.carried_by or own_result)
        return [
            trial for trial in trials if (trial.carried_by or own_result) >= best.get((trial.given, trial.seed), "")
        ]


def judge_record(history: History, record: TrialRecord, known_samples: KnownSamples | None = None) -> Judgement:
    """Judge a run, or an audit's baseline, under the claim as it was."""
    rules = replace(rules_of(record), known_samples=known_samples)
    if isinstance(record, RunRecord) and record.exploratory:
        return judge(rules, [trial for trial in record.trials if not trial.stage])
    return Version.of(history, record).judge(rules, record.experiment)


def _left_undecided(run: RunRecord) -> bool:
    """Whether a run could have passed an interval gate, and did not decide it."""
    if run.exploratory or run.verdict.status == "invalid":
        return False
    return any(gate.over != "each" and gate.outcome == "undecided" for gate in run.verdict.gates)


def _givens_to(step: Step) -> tuple[str, ...]:
    return tuple(earlier.given for earlier in step.with_needs())


def _for_every_seed(trials: list[Trial], experiment: Experiment, rules: Rules) -> list[Trial]:
    """A stage that takes no seed blocks them all when it fails, so its failure is told for each."""
    copies = []
    tried = {(trial.seed, trial.arm) for trial in trials}
    for trial in trials:
        if trial.stage:
            stages = {step.stage: step for step in experiment.final_steps[trial.arm].with_needs()}
            if not stages[trial.stage].seeded:
                others = [seed for seed in rules.seeds if (seed, trial.arm) not in tried]
                copies += [trial.model_copy(update={"seed": seed}) for seed in others]
    return copies
