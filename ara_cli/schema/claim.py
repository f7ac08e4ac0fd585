"""A claim, as people write it in `claims/<ID>.yaml`."""

import re
import shlex
from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from ara_cli.schema import limits
from ara_cli.schema.base import Section
from ara_cli.schema.gate import Gate, Gates

RESERVED_PLACEHOLDERS = ("seed", "out", "params_file")
SEEDS_AXIS = "seeds"


def check_id(text: str) -> str:
    """An id names a file and a folder, so it holds nothing that a path could misread."""
    shared_file = text.casefold() in ("readme.md", "exploration_tree.yaml")
    if not re.fullmatch(r"[^\W_][\w.-]{0,79}", text) or ".." in text or text.endswith(".") or shared_file:
        raise ValueError(
            f"cannot be {text[:90]!r}. Use up to 80 letters, digits, '-', '_' and single dots, as in LR-C01."
        )
    return text


def parse_seeds(value: Any) -> Any:
    """Seeds as a list, also from one number or from text such as `0,1,2` or `0-9`."""
    if not isinstance(value, str | int):
        return value
    seeds: list[int] = []
    for part in re.split(r"[,;\s]+", str(value).strip(",; ")):
        if not (match := re.fullmatch(r"(\d{1,19})(?:-(\d{1,19}))?", part)):
            raise ValueError(f"cannot be {part[:40]!r}. Write whole numbers, as in 0,1,2 or 0-9.")
        seeds += range(int(match[1]), int(match[2] or match[1]) + 1)[: limits.SEEDS + 1]
        if len(seeds) > limits.SEEDS:
            break
    return seeds


def check_seeds(seeds: list[int]) -> list[int]:
    """One to a thousand seeds, each once."""
    if not 0 < len(seeds) <= limits.SEEDS:
        raise ValueError(f"must list between 1 and {limits.SEEDS:,} seeds.")
    if len(set(seeds)) < len(seeds):
        raise ValueError("lists a seed twice; repeats of one seed are one sample.")
    return seeds


def _check_text(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty.")
    return text


def _check_params(params: dict[str, Any]) -> dict[str, Any]:
    if taken := [name for name in params if name in RESERVED_PLACEHOLDERS]:
        raise ValueError(f"cannot have one named {taken[0]}: ara fills {{{taken[0]}}} itself. Remove or rename it.")
    return params


def _shorthand(kind: type, expand: Callable[[Any], Any]) -> BeforeValidator:
    """Accept a short form of a value."""
    return BeforeValidator(lambda value: expand(value) if isinstance(value, kind) else value)


Id = Annotated[str, AfterValidator(check_id)]
Ids = Annotated[list[Id], _shorthand(str, lambda text: re.split(r"\s*,\s*", text))]
Texts = Annotated[list[str], _shorthand(str, lambda text: [text])]
Params = Annotated[dict[str, Any], _shorthand(type(None), lambda _: {}), AfterValidator(_check_params)]
Seeds = Annotated[list[int], BeforeValidator(parse_seeds), AfterValidator(check_seeds)]


class Scope(Section):
    """How far the claim reaches."""

    inside: Texts = Field(default=[], alias="in")
    out: Texts = []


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


class Run(Section):
    """How the experiment is launched."""

    command: str | list[str] | None = None
    probe: str | None = Field(default=None, description="A module, run as `python -m` on ara's own interpreter.")
    params: Params = {}
    arms: dict[Id, Params] = Field(default={}, description="One process each, paired by seed.")
    inputs: dict[str, str | None] = Field(default={}, description="Files or folders, hashed. Null: optional.")
    siblings: Texts = Field(default=[], description="With [en, zh], the input x.en brings x.zh into its hash.")
    sources: Texts = Field(default=[], description="Globs of source files beyond those that ara finds itself.")
    outputs: Texts = Field(default=[], description="Globs of files that the experiment writes: never sources.")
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

    @field_validator("command")
    @classmethod
    def _check_command(cls, command: str | list[str] | None) -> str | list[str] | None:
        try:
            words = _words(command)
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

    @field_validator("probe")
    @classmethod
    def _check_probe(cls, probe: str | None) -> str | None:
        if probe is not None and not all(part.isidentifier() for part in probe.split(".")):
            raise ValueError("must name a module, such as treeheap.probes.echo.")
        return probe

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.command and self.probe:
            raise ValueError("has both command and probe. Keep one.")
        if any(not name or "=" in name or "\0" in name + value for name, value in self.env.items()):
            raise ValueError("has a variable under env that cannot be set. Write each as NAME: value.")
        if self.seeds and self.repeats:
            raise ValueError("has both seeds and repeats. Keep one.")
        if both := sorted(self.inputs.keys() & {*self.params, *RESERVED_PLACEHOLDERS}):
            raise ValueError(f"has an input named {both[0]}, which is also a param or placeholder. Rename one.")
        return self

    @property
    def argv(self) -> list[str]:
        """The command's words, with their placeholders."""
        return _words(self.command)

    def params_of(self, arm: str | None) -> dict[str, Any]:
        """The params of one arm's trials: the arm's own win."""
        return self.params | self.arms.get(arm or "", {})

    @property
    def launchable(self) -> bool:
        return bool(self.command or self.probe)

    @property
    def registered_seeds(self) -> list[int]:
        """Empty for a claim that launches nothing and names no seeds: it takes those that are recorded."""
        if self.seeds or self.repeats:
            return self.seeds or list(range(self.repeats or 0))
        if self.probe or any("{seed}" in word for word in [*self.argv, *self.env.values()]):
            return [0, 1, 2]
        return [0] if self.command else []


def _words(command: str | list[str] | None) -> list[str]:
    return [*_split(command)] if isinstance(command, str) else command or []


@lru_cache(maxsize=1024)
def _split(command: str) -> tuple[str, ...]:
    return tuple(shlex.split(command.replace("\\\n", " ")))


class Profile(Run):
    """Overrides parts of `run`."""

    exploratory: bool = Field(default=False, description="Its runs are recorded and shown, and never counted.")


class Reported(Section):
    """Somebody else's figures: shown beside ours, never counted."""

    source: str = ""
    status: str = Field(default="", description="The authors' own verdict, in their words.")
    note: str = Field(default="", description="Why their figures may not compare with ours.")
    metrics: dict[str, Any] = {}


class Imported(Section):
    """Where an imported claim came from, and what its authors typed."""

    source: str = ""
    id: str = ""
    status: str = Field(default="", description="Word for word. It is shown as theirs and is never a verdict.")
    fields: dict[str, Any] = {}
    sha256: str = Field(default="", description="Of the claim as imported: an edited claim is never overwritten.")


class Claim(Section):
    """A statement, with the gates that decide it and the experiment that tests it."""

    id: Id
    aliases: Ids = []
    title: str = ""
    statement: Annotated[str, AfterValidator(_check_text)]
    falsified_if: str = ""
    scope: Scope = Field(default_factory=Scope)
    depends_on: Ids = []
    run: Run = Field(default_factory=Run)
    gates: Gates = Field(default={}, description="A failure refutes the claim.")
    validity: Gates = Field(default={}, description="A failure says that the trial was broken.")
    profiles: dict[Id, Profile] = {}
    ablations: dict[str, dict[str, Params]] = Field(default={}, description="Axis, then variant, then params.")
    reported: Reported | None = None
    imported: Imported | None = None

    @field_validator("validity")
    @classmethod
    def _check_validity(cls, checks: dict[str, Gate]) -> dict[str, Gate]:
        if any(check.over != "each" for check in checks.values()):
            raise ValueError("checks one trial at a time, so it cannot have over: mean, items or std.")
        return checks

    @field_validator("profiles", "ablations")
    @classmethod
    def _check_names(cls, named: dict[str, Any]) -> dict[str, Any]:
        if taken := sorted(named.keys() & {"main", SEEDS_AXIS}):
            raise ValueError(f"cannot have one named {taken[0]}: ara uses that name itself.")
        return named

    @model_validator(mode="after")
    def _check(self) -> Self:
        if both := sorted(self.gates.keys() & self.validity.keys()):
            raise ValueError(f'has both a gate and a validity check named "{both[0]}". Rename one.')
        return self

    @property
    def heading(self) -> str:
        """The title, or else the statement, on one line."""
        return " ".join((self.title or self.statement).split())

    @property
    def checks(self) -> dict[str, Gate]:
        """Gates and validity checks together."""
        return self.gates | self.validity

    def run_for(self, profile: str | None) -> Run:
        """`run` under a profile. Maps merge by key; anything else is replaced."""
        if profile is None:
            return self.run
        changes = {key: value for key, value in self.profiles[profile].plain().items() if key != "exploratory"}
        for one, other in (("command", "probe"), ("seeds", "repeats")):
            if changes.keys() & {one, other}:
                changes = {one: None, other: None} | changes
        for key in changes.keys() & {"params", "inputs", "env"}:
            changes[key] = getattr(self.run, key) | changes[key]
        if "slurm" in changes:
            changes["slurm"] = self.run.slurm.model_copy(update=changes["slurm"])
        if "arms" in changes:
            arms = changes["arms"].items()
            changes["arms"] = self.run.arms | {arm: self.run.arms.get(arm, {}) | params for arm, params in arms}
        return self.run.model_copy(update=changes)
