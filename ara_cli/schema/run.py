"""The `run` section of a claim: how its experiment is launched."""

import math
import re
import shlex
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from ara_cli.schema import limits, placeholders
from ara_cli.schema.base import Section
from ara_cli.schema.field_types import Id, Params, Seeds, Texts, shorthand

DEFAULT_SEEDS = (0, 1, 2)
GRID_POINTS = 10_000
_MERGED_BY_KEY = ("params", "inputs", "env", "stages", "sweep")
_EITHER_OR = (("command", "probe"), ("seeds", "repeats"))


def words_of(command: str | list[str] | None) -> list[str]:
    """A command's words, with their placeholders."""
    return [*_split(command)] if isinstance(command, str) else command or []


@lru_cache(maxsize=1024)
def _split(command: str) -> tuple[str, ...]:
    return tuple(shlex.split(command.replace("\\\n", " ")))


def _check_command(command: str | list[str] | None) -> str | list[str] | None:
    try:
        words = words_of(command)
    except ValueError:
        raise ValueError("has a quotation mark that is never closed.") from None
    if command is not None and (not words or "\0" in "".join(words)):
        raise ValueError("is empty, or holds a NUL character.")
    if isinstance(command, str):
        for word in words:
            if re.fullmatch(r"\|\|?|&&|<|\d?>>?|2>&1", word) and f" {word} " in f"{command} ":
                raise ValueError(f"uses {word}, but no shell runs it. Put it in a script, or in sh -c '…'.")
        if re.match(r"\w+=", words[0]):
            raise ValueError(f"starts with {words[0]}, but no shell runs it. Put variables under run.env.")
    return command


def _check_probe(probe: str) -> str:
    if not all(part.isidentifier() for part in probe.split(".")):
        raise ValueError("must name a module, such as treeheap.probes.echo.")
    return probe


Command = Annotated[str | list[str] | None, AfterValidator(_check_command)]
Probe = Annotated[str, AfterValidator(_check_probe)]


def _like(pattern: str, example: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"cannot be {text[:40]!r}. Write it as Slurm does, as in {example}.")
        return text

    return AfterValidator(check)


class Slurm(Section):
    """What each trial asks for under `--slurm`. It is in neither the experiment hash nor the goalposts."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    partition: Annotated[str, _like(r"[\w.,+-]+", "gpu")] | None = None
    gpus: Annotated[str, _like(r"([\w.-]+:)?\d+", "1 or a100:2")] | None = None
    cpus: int | None = Field(default=None, ge=1)
    time: Annotated[str, _like(r"(\d+-)?\d+(:\d+){0,2}", "90 (minutes), 4:00:00 or 2-00:00:00")] | None = None
    memory: Annotated[str, _like(r"(?i)\d+([KMGT]B?)?", "16G")] | None = None


class Stage(Section):
    """A step before the claim's command. It reports no metrics; later steps get its output folder."""

    command: Command = None
    probe: Probe | None = None
    params: Texts = Field(default=[], description="The params, inputs and earlier stages that a probe is given.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.command) == bool(self.probe):
            raise ValueError("needs either a command or a probe.")
        return self


class Select(Section):
    """How a sweep picks each arm's best point."""

    max: str | None = Field(default=None, description="The metric to make largest.")
    min: str | None = Field(default=None, description="The metric to make smallest.")
    seeds: Seeds | None = Field(default=None, description="The tuning seeds; by default one that is not registered.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.max) == bool(self.min):
            raise ValueError("needs either max or min, as in select: {max: val_accuracy}.")
        return self

    @property
    def metric(self) -> str:
        return self.max or self.min or ""


def _as_stage(command: str | list[str]) -> dict[str, Any]:
    return {"command": command}


_StageOrCommand = Annotated[
    Stage, shorthand(list, _as_stage, Stage | list[str]), shorthand(str, _as_stage, Stage | str | list[str])
]


class Run(Section):
    """How the experiment is launched."""

    base: Id | None = Field(default=None, alias="from", description="Another claim, whose `run` this one starts from.")
    command: Command = None
    probe: Probe | None = Field(default=None, description="A module, run as `python -m` on ara's own interpreter.")
    stages: dict[Id, _StageOrCommand] = Field(default={}, description="In order; {name} is a stage's output folder.")
    params: Params = {}
    arms: dict[Id, Params] = Field(default={}, description="One process each, paired by seed.")
    sweep: Params = Field(default={}, description="A param's values for every arm, or a map of those under an arm.")
    select: Select | None = None
    inputs: dict[str, str | None] = Field(default={}, description="Files or folders, hashed. Null: optional.")
    siblings: Texts = Field(default=[], description="With [en, zh], the input x.en brings x.zh into its hash.")
    sources: Texts = Field(default=[], description="Globs of files that count as read, whether or not that is seen.")
    outputs: Texts = Field(default=[], description="Globs of files that the experiment writes: never sources.")
    ignore: Texts = Field(default=[], description="Globs of files that it reads, and that do not decide the result.")
    watch: Literal["auto", "python", "none"] = Field(default="auto", description="How its reads are observed.")
    env: dict[str, str] = {}
    metrics: str | None = Field(default=None, description="Where the metrics are: a path, a glob or `stdout`.")
    items: str | None = Field(default=None, description="A table with a row for each test item: a path or a glob.")
    item_key: str | None = Field(default=None, description="The column of `items` that identifies an item.")
    seeds: Seeds | None = None
    repeats: int | None = Field(default=None, ge=1, le=limits.SEEDS)
    labels: Texts = []
    jobs: int | None = Field(default=None, ge=1)
    timeout: float | None = Field(default=None, gt=0, allow_inf_nan=False, description="Seconds a trial.")
    slurm: Slurm = Field(default_factory=Slurm)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.command and self.probe:
            raise ValueError("has both command and probe. Keep one.")
        if any(not name or "=" in name or "\0" in name + value for name, value in self.env.items()):
            raise ValueError("has a variable under env that cannot be set. Write each as NAME: value.")
        if self.seeds and self.repeats:
            raise ValueError("has both seeds and repeats. Keep one.")
        for name in self.inputs:
            if name in self.params or name in placeholders.RESERVED:
                raise ValueError(f"has an input named {name}, which is also a param or placeholder. Rename one.")
        for name, values in self.sweep.items():
            lists = values.values() if isinstance(values, dict) else [values]
            if not all(isinstance(options, list) and options for options in lists):
                raise ValueError(f"sweeps {name} over something that is not a list of values, such as [1e-4, 1e-3].")
        return self

    @property
    def argv(self) -> list[str]:
        """The command's words, with their placeholders."""
        return words_of(self.command)

    @property
    def launchable(self) -> bool:
        return bool(self.command or self.probe)

    @property
    def named(self) -> set[str]:
        """The placeholders in the commands and variables, and what probe stages ask for."""
        templates = [*self.argv, *self.env.values()]
        for stage in self.stages.values():
            templates += words_of(stage.command)
        return placeholders.names_in(templates).union(*(stage.params for stage in self.stages.values()))

    @property
    def takes_seeds(self) -> bool:
        """Whether another seed, or another repeat, gives another sample."""
        probes = self.probe or any(stage.probe for stage in self.stages.values())
        return bool(self.seeds or self.repeats or probes or "seed" in self.named)

    @property
    def registered_seeds(self) -> list[int]:
        """Empty for a claim that launches nothing and names no seeds: it takes those that are recorded."""
        if self.seeds or self.repeats:
            return self.seeds or list(range(self.repeats or 0))
        if self.takes_seeds:
            return list(DEFAULT_SEEDS)
        return [0] if self.command else []

    def swept(self, arm: str | None) -> dict[str, list[Any]]:
        """The values that one arm tries for each swept param. What the arm itself sets is not swept."""
        values = {name: options for name, options in self.sweep.items() if isinstance(options, list)}
        if arm and isinstance(self.sweep.get(arm), dict):
            values |= self.sweep[arm]
        return {name: options for name, options in values.items() if name not in self.arms.get(arm or "", {})}

    @property
    def param_names(self) -> set[str]:
        """The params that any trial gets: the claim's own, the arms' and the swept ones."""
        swept = (name for arm in list(self.arms) or [""] for name in self.swept(arm))
        return {*self.params, *swept}.union(*self.arms.values())

    @property
    def grid_size(self) -> int:
        """The points of all the arms' grids together."""
        grids = (self.swept(arm) for arm in list(self.arms) or [""])
        return sum(math.prod(map(len, grid.values())) for grid in grids if grid)

    def overridden_by(self, other: "Run") -> "Run":
        """This run under a profile, or under a claim that starts from it. Maps merge by key; the rest is replaced."""
        changes = {key: getattr(other, key) for key in other.model_fields_set if key in Run.model_fields}
        for one, another in _EITHER_OR:
            if one in changes or another in changes:
                changes = {one: None, another: None} | changes
        for key in changes.keys() & set(_MERGED_BY_KEY):
            changes[key] = getattr(self, key) | changes[key]
        if "slurm" in changes:
            changes["slurm"] = self.slurm.model_copy(update=other.slurm.plain())
        if "arms" in changes:
            changes["arms"] = self.arms | {arm: self.arms.get(arm, {}) | params for arm, params in other.arms.items()}
        return self.model_copy(update=changes)


class Profile(Run):
    """Overrides parts of `run`."""

    exploratory: bool = Field(default=False, description="Its runs are recorded and shown, and never counted.")

    @model_validator(mode="after")
    def _check_base(self) -> Self:
        if self.base:
            raise ValueError("starts from the claim's own run, so it cannot have from.")
        return self
