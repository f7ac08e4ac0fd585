"""Working out the least that has to be launched: the wanted trials, and those of their stages that are not at hand."""

from collections.abc import Collection
from dataclasses import dataclass, field

from ara_cli.engine.plan import Plan
from ara_cli.judge.lineage import StageRun
from ara_cli.runner.job import Reuse
from ara_cli.runner.stage_outputs import is_intact
from ara_cli.schema.experiment import Step
from ara_cli.schema.trial import Trial, trial_name


@dataclass
class Task:
    """One process to launch."""

    plan: Plan
    step: Step
    seed: int
    arm: str | None
    variant: str | None
    needs: dict[str, int | str]  # by stage: the number of the task that makes its output, or that output's hash
    reuse: list[Reuse] = field(default_factory=list)
    again: bool = False  # it is launched on request, whatever the ledger holds

    @property
    def name(self) -> str:
        return trial_name(self.seed, self.arm, self.variant, self.step.stage)


class Tasks:
    """The tasks of one launch, each once, in an order in which stages come before what needs them."""

    def __init__(self, just_launched: Collection[tuple[str, int]] = (), *, tuning: bool = False) -> None:
        """`just_launched` are trials that an earlier claim of the same call ran, which asking again does not repeat."""
        self._tasks: list[Task] = []
        self._just_launched = just_launched
        self._tuning = tuning
        self._sources: dict[tuple[str, int], int | str] = {}  # by `given` and seed: a task's number, or an output
        self.reused_stages: list[str] = []  # by name, for `--dry-run`

    def want(
        self, plan: Plan, step: Step, seed: int, arm: str | None, variant: str | None = None, *, again: bool = False
    ) -> None:
        """Ask for a trial that reports metrics. With `again`, its stages are made anew too."""
        key = (step.given, seed)
        if key not in self._sources and not (again and key in self._just_launched):
            self._add(plan, step, seed, arm, variant, again)

    def want_remade(self, plan: Plan, stages: Collection[StageRun]) -> None:
        """Ask for these stages of a finished run, and for what follows from them only if they give other bytes."""
        for seed, arm in plan.slots:
            self.want(plan, plan.experiment.final_steps[arm], seed, arm, again=True)
        for task in self._tasks:
            if (task.step.given, task.seed) not in stages:
                held = reversed(plan.lineage.to_build_on(task.step, task.seed))
                task.reuse = [Reuse(after=trial.after, output=trial.output) for trial in held]

    def as_list(self) -> list[Task]:
        """The tasks. A held stage whose output is gone can only be passed over if all that need it are too."""
        dependants: dict[int, list[Task]] = {}
        for number, task in reversed(list(enumerate(self._tasks))):
            if task.step.stage:
                task.reuse = [held for held in task.reuse if self._suffices(task, held, dependants.get(number, []))]
            for need in task.needs.values():
                if isinstance(need, int):
                    dependants.setdefault(need, []).append(task)
        return self._tasks

    def _add(self, plan: Plan, step: Step, seed: int, arm: str | None, variant: str | None, again: bool) -> int:
        needs = {need.stage or "": self._stage(plan, need, seed, arm, variant, again) for need in step.needs}
        task = Task(plan, step, seed, arm, variant, needs, again=again)
        if not again and not plan.exploratory and any(isinstance(need, int) for need in needs.values()):
            usable = {trial.id for trial in plan.version.of_step(step)}
            # A stage that runs again may give the same bytes, and what followed from those is then current after all.
            task.reuse = [
                Reuse(after=trial.after, output=trial.output)
                for trial in _results(plan, plan.version.given_like(step), seed)
                if trial.id not in usable
            ]
        self._sources[step.given, seed] = len(self._tasks)
        self._tasks.append(task)
        return len(self._tasks) - 1

    def _stage(self, plan: Plan, step: Step, seed: int, arm: str | None, variant: str | None, again: bool) -> int | str:
        """The output of a stage if it is at hand, or else the number of the task that makes it."""
        seed = step.seed_for(seed)
        key = (step.given, seed)
        if key in self._sources:
            source = self._sources[key]
            if isinstance(source, int) and self._tasks[source].variant != variant:
                self._tasks[source].variant = None  # several variants or grid points share it
            return source
        if arm and step.params.keys().isdisjoint(plan.experiment.arms[arm]):
            arm = None  # every arm shares it
        is_anew = again and key not in plan.pinned
        if not is_anew or key in self._just_launched:
            # A replication goes on from what was just made. Anything else joins the results that there are.
            lineage = plan.tuning_lineage if self._tuning else plan.lineage
            made = _results(plan, plan.version.of_step(step), seed) if is_anew else lineage.to_build_on(step, seed)
            for trial in reversed(made):
                if is_intact(plan.workspace, trial.output, plan.work_tree.root):
                    self.reused_stages.append(trial_name(seed, arm, variant, step.stage))
                    self._sources[key] = trial.output
                    return trial.output
        return self._add(plan, step, seed, arm, variant, again)

    @staticmethod
    def _suffices(stage: Task, held: Reuse, dependants: list[Task]) -> bool:
        after = {stage.step.stage: held["output"]}
        all_held = all(any(other["after"] == after for other in task.reuse) for task in dependants)
        return all_held or is_intact(stage.plan.workspace, held["output"], stage.plan.work_tree.root)


def _results(plan: Plan, trials: list[Trial], seed: int) -> list[Trial]:
    return [
        trial for trial in trials if trial.seed == seed and trial.ending == "finished" and plan.history.counts(trial)
    ]
