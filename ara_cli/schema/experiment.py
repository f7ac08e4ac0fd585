"""An experiment: all that a claim gives its trials, and the steps that each arm goes through."""

from functools import cached_property
from itertools import count, product
from typing import Any, NamedTuple

from pydantic import Field

from ara_cli.schema import placeholders
from ara_cli.schema.base import Model, fingerprint
from ara_cli.schema.run import Run, Select, words_of

NO_ARM = "main"  # stands for the arm in `grids` and `selected`, where a claim has no arms
_FIRST_TUNING_SEED = 10_000  # far from the registered seeds, so that registering more never calls for tuning again


class Input(Model):
    """A declared file or folder. Of one given from outside the project, only the name is kept."""

    path: str
    sha256: str
    outside: bool = False


class StageCommand(Model):
    """What a stage runs."""

    command: list[str] = []
    probe: str | None = None
    params: list[str] = []


class Step(NamedTuple):
    """One process that an arm needs for each seed: a stage, or the claim's command."""

    stage: str | None
    given: str  # the hash of all that its trials are given, the seed aside
    command: list[str]
    probe: str | None
    params: dict[str, Any]
    inputs: list[str]
    seeded: bool  # if not, one trial serves every seed
    needs: tuple["Step", ...]

    def seed_for(self, seed: int) -> int:
        """The seed of this step's trial that serves a seed of the claim."""
        return seed if self.seeded else 0

    def with_needs(self) -> list["Step"]:
        """This step and all that lead to it, earlier ones first."""
        earlier = {step.stage: step for need in self.needs for step in need.with_needs()}
        return [*earlier.values(), self]


class Experiment(Model):
    """What a claim asks for under one setting. What its trials read is known only once they have run."""

    command: list[str] = []
    probe: str | None = None
    stages: dict[str, StageCommand] = {}
    params: dict[str, Any] = {}
    arms: dict[str, dict[str, Any]] = {}
    env: dict[str, str] = {}
    metrics: str | None = None
    items: str | None = None
    item_key: str | None = None
    ignore: list[str] = []
    inputs: dict[str, Input] = {}
    grids: dict[str, dict[str, list[Any]]] = Field(default={}, description="By arm, each swept param's values.")
    select: Select | None = Field(default=None, description="With the tuning seeds filled in.")
    selected: dict[str, dict[str, Any]] = Field(default={}, description="By arm, the point that the sweep chose.")

    @classmethod
    def of(cls, run: Run, inputs: dict[str, Input]) -> "Experiment":
        """The experiment of a claim's `run`, before any sweep has chosen."""
        stages = {
            name: StageCommand(command=words_of(stage.command), probe=stage.probe, params=stage.params)
            for name, stage in run.stages.items()
        }
        grids = {arm or NO_ARM: run.swept(arm) for arm in list(run.arms) or [""] if run.swept(arm)}
        select = None
        if grids and run.select:
            select = run.select.model_copy(update={"seeds": run.select.seeds or _tuning_seeds(run)})
        return cls(
            command=run.argv,
            probe=run.probe,
            stages=stages,
            params=run.params,
            arms=run.arms,
            env=run.env,
            metrics=run.metrics,
            items=run.items,
            item_key=run.item_key,
            ignore=run.ignore,
            inputs=inputs,
            grids=grids,
            select=select,
        )

    def replace(self, **changes: Any) -> "Experiment":
        """A changed copy. `model_copy` would also copy the hash and the steps, which no longer fit."""
        return Experiment(**{name: getattr(self, name) for name in Experiment.model_fields} | changes)

    def varied(self, params: dict[str, Any], inputs: dict[str, Input]) -> "Experiment":
        """An ablation of it. A sweep's winners stay, but for the params that the ablation sets."""
        selected = {
            arm: {name: value for name, value in point.items() if name not in params}
            for arm, point in self.selected.items()
        }
        return self.replace(
            params=self.params | params, inputs=self.inputs | inputs, selected=selected, grids={}, select=None
        )

    @cached_property
    def hash(self) -> str:
        """Equal for two experiments that ask for the same. An input counts by its content, wherever it lies."""
        asked = self.model_dump(exclude={"inputs", "selected"}, exclude_defaults=True)
        return fingerprint([asked, list(self.stages), self._input_hashes(list(self.inputs))])

    @property
    def arm_names(self) -> list[str | None]:
        return list(self.arms) or [None]

    @property
    def tuning_seeds(self) -> list[int]:
        return (self.select.seeds if self.select else None) or []

    @cached_property
    def final_steps(self) -> dict[str | None, Step]:
        """By arm, the step that reports the metrics."""
        return {arm: self.step_at(arm, self.selected.get(arm or NO_ARM, {})) for arm in self.arm_names}

    @cached_property
    def tuning_steps(self) -> dict[str | None, list[tuple[dict[str, Any], Step]]]:
        """By swept arm, each point of its grid with its final step."""
        steps = {}
        for arm in self.arm_names:
            grid = self.grids.get(arm or NO_ARM)
            if grid:
                points = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
                steps[arm] = [(point, self.step_at(arm, point)) for point in points]
        return steps

    @cached_property
    def steps(self) -> list[Step]:
        """Every step of every arm and grid point."""
        tuning = [step for points in self.tuning_steps.values() for _, step in points]
        return [step for last in (*self.final_steps.values(), *tuning) for step in last.with_needs()]

    def step_at(self, arm: str | None, point: dict[str, Any]) -> Step:
        """An arm's final step at one point of its grid. An arm's own params win over all others."""
        params = self.params | point | self.arms.get(arm or "", {})
        stages: dict[str, Step] = {}
        for name, stage in self.stages.items():
            stages[name] = self._stage_step(name, stage, params, stages)
        asked_for = set(stages) if self.probe else self._names(self.command, [])
        needs = self._needs(asked_for, stages)
        outputs = {"metrics": self.metrics, "items": self.items, "item_key": self.item_key}
        if self._has_twin(arm):
            outputs["arm"] = arm
        given = self._given(self.command, self.probe, params, list(self.inputs), outputs)
        return Step(None, given, self.command, self.probe, params, list(self.inputs), True, needs)

    def _stage_step(self, name: str, stage: StageCommand, params: dict[str, Any], earlier: dict[str, Step]) -> Step:
        names = self._names(stage.command, stage.params)
        if "params_file" in names:
            names |= {*params, *self.inputs, *earlier}
        needs = self._needs(names, earlier)
        for need in needs:
            names |= {*need.params, *need.inputs}
        own_params = {key: value for key, value in params.items() if key in names}
        inputs = [key for key in self.inputs if key in names]
        seeded = bool(stage.probe) or "seed" in names or any(need.seeded for need in needs)
        given = self._given(stage.command, stage.probe, own_params, inputs, {"stage": True, "seeded": seeded})
        return Step(name, given, stage.command, stage.probe, own_params, inputs, seeded, needs)

    def _names(self, command: list[str], listed: list[str]) -> set[str]:
        """What a step names. Every step gets `env`, so what stands there is named by all."""
        return placeholders.names_in([*command, *self.env.values()]) | set(listed)

    def _needs(self, names: set[str], earlier: dict[str, Step]) -> tuple[Step, ...]:
        """The stages that a step names; and the one just before it if no step names that, so that it still runs."""
        needed = set(names)
        if earlier:
            previous = list(earlier)[-1]
            named_anywhere = self._names(self.command, [])
            for stage in self.stages.values():
                named_anywhere |= self._names(stage.command, stage.params)
            if previous not in named_anywhere:
                needed.add(previous)
        return tuple(step for name, step in earlier.items() if name in needed)

    def _has_twin(self, arm: str | None) -> bool:
        """Whether another arm has the same params. The two then compare like with like, and need trials apart."""
        own = self.arms.get(arm or "")
        twins = (name for name, params in self.arms.items() if name != arm and params == own)
        return not self.grids and any(twins)

    def _input_hashes(self, names: list[str]) -> dict[str, str]:
        return {name: self.inputs[name].sha256 for name in names}

    def _given(
        self, command: list[str], probe: str | None, params: dict[str, Any], inputs: list[str], rest: dict[str, Any]
    ) -> str:
        """Records store this hash, so what goes into it can only change with the format."""
        parts = {
            "command": command,
            "probe": probe,
            "params": params,
            "env": self.env,
            "inputs": self._input_hashes(inputs),
            "ignore": sorted(self.ignore),
        }
        return fingerprint(parts | rest)[:32]


def _tuning_seeds(run: Run) -> list[int]:
    if not run.takes_seeds:
        return [0]
    registered = set(run.registered_seeds)
    return [next(seed for seed in count(_FIRST_TUNING_SEED) if seed not in registered)]
