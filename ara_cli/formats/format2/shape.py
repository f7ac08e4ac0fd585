"""The keys of a format 2 record. A key whose value is empty, false or null is left out of the file.

This file is frozen: a field that the live models gain is not stored until a later format names it. The parts that
did not change are format 1's, which are frozen too.
"""

from functools import cache
from typing import Annotated, Any, Literal, Required, get_args, get_origin

from pydantic import ConfigDict, Field, TypeAdapter, with_config
from typing_extensions import TypedDict, is_typeddict  # pydantic cannot read typing's before Python 3.12

from ara_cli.formats.format1.shape import (
    Commit,
    Imported,
    Input,
    LocalFile,
    Params,
    RecordId,
    Scope,
    Setting,
    Slurm,
)

# It holds for all that a record nests, too.
_CLOSED = ConfigDict(extra="forbid", strict=True)

Over = Literal["each", "mean", "items", "std"]
TrialNumbers = dict[str, list[int]]  # by the id of a record, the places of some of its trials, from 0


class Gate(TypedDict, total=False):
    """A comparison of metrics; `over` is `each` if left out."""

    check: Required[str]
    over: Over


class Stage(TypedDict, total=False):
    """What a stage runs."""

    command: str | list[str] | None
    probe: str | None
    params: list[str]


class Select(TypedDict, total=False):
    """How a sweep picks each arm's best point."""

    max: str
    min: str
    seeds: list[int]


_Base = TypedDict("_Base", {"from": str}, total=False)


class Run(_Base, total=False):
    """How the experiment is launched, with all that it takes `from` another claim written out."""

    command: str | list[str] | None
    probe: str | None
    stages: dict[str, Stage]
    params: Params
    arms: dict[str, Params]
    sweep: Params
    select: Select
    inputs: dict[str, str | None]
    siblings: list[str]
    sources: list[str]
    outputs: list[str]
    ignore: list[str]
    watch: Literal["auto", "python", "none"]
    env: dict[str, str]
    metrics: str
    items: str
    item_key: str
    seeds: list[int] | None
    repeats: int | None
    labels: list[str]
    jobs: int
    timeout: float
    slurm: Slurm


class Profile(Run, total=False):
    """Overrides parts of `run`."""

    exploratory: bool


class Reported(TypedDict, total=False):
    """Somebody else's verdict and figures."""

    source: str
    status: str
    note: str
    metrics: dict[str, Any]


class Claim(TypedDict, total=False):
    """The claim as it was when the record was made."""

    id: Required[str]
    aliases: list[str]
    title: str
    statement: Required[str]
    falsified_if: str
    scope: Scope
    depends_on: list[str]
    run: Run
    gates: dict[str, Gate]
    validity: dict[str, Gate]
    profiles: dict[str, Profile]
    ablations: dict[str, dict[str, Params]]
    reported: Reported
    imported: Imported


class Experiment(TypedDict, total=False):
    """What the trials were given. In `grids` and `selected`, `main` stands for the arm where there are none."""

    command: list[str]
    probe: str
    stages: dict[str, Stage]
    params: Params
    arms: dict[str, Params]
    env: dict[str, str]
    metrics: str
    items: str
    item_key: str
    ignore: list[str]
    inputs: dict[str, Input]
    grids: dict[str, dict[str, list[Any]]]
    select: Select
    selected: dict[str, Params]


class Reads(TypedDict, total=False):
    """What some trials read, each thing with its fingerprint. `watcher` is `none` if left out."""

    watcher: Literal["kernel", "python", "none"]
    unwatched: bool
    sources: dict[str, str]
    packages: dict[str, str]
    private: dict[str, str]
    variables: list[str]
    package_root: str
    roots: list[str]
    data: list[str]
    skipped: list[str]
    locks: dict[str, dict[str, str]]
    local: list[str]


class Items(TypedDict, total=False):
    """The packed columns of a trial's test items."""

    count: Required[int]
    keys: Required[str]
    columns: dict[str, str]


class Trial(TypedDict, total=False):
    """One process on one seed. `reads` is a place in the record's list of them. A curve is step, value, step…"""

    given: Required[Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]]
    seed: Required[int]
    arm: str
    variant: str
    stage: str
    after: dict[str, str]
    reads: Required[Annotated[int, Field(ge=0)]]
    ending: Required[Literal["finished", "crashed", "timed out", "interrupted", "no metrics", "changed"]]
    detail: str
    exception: str
    exit_status: int
    seconds: float
    peak_memory_mb: float
    hardware: str
    slowed: bool
    recorded: bool
    output: str
    metrics: dict[str, Any]
    series: dict[str, list[Any] | None]
    rows: dict[str, int]
    items: Items
    omitted: list[str]
    labels: list[str]
    notes: list[str]
    samples: list[str]
    environment: dict[str, str | int]
    curves: dict[str, list[float]]
    files: list[LocalFile]


class SeedResult(TypedDict, total=False):
    """One gate on one seed. `samples` is 1 if left out."""

    seed: Required[int]
    holds: Required[bool | None]
    value: float | str | bool
    bound: float | str | bool
    effect: float
    margin: float
    samples: int


class Threshold(TypedDict):
    """What a gate asks of its effect."""

    comparison: Literal["<", "<=", ">", ">="]
    value: float


class Advice(TypedDict, total=False):
    """Why a gate is undecided, and what would decide it."""

    kind: Required[Literal["more", "too close", "no spread", "single seed", "seed unused", "diverged"]]
    seeds: int
    items: int


class GateResult(TypedDict, total=False):
    """One gate over the seeds. `interval` is that of the effect; `looks` is 1 if left out."""

    name: Required[str]
    check: Required[str]
    over: Over
    validity: bool
    outcome: Required[Literal["pass", "fail", "undecided"]]
    measures: str
    effect: float
    thresholds: list[Threshold]
    interval: list[float]
    level: float
    method: Literal["t", "binomial", "satterthwaite", "banerjee", "tango", "chi-square"]
    looks: int
    items: int
    rows: dict[str, list[int]]
    advice: Advice
    seeds: list[SeedResult]


class Verdict(TypedDict, total=False):
    """The gates judged on a set of trials. `unit` is `seed` if left out."""

    status: Required[Literal["supported", "refuted", "inconclusive", "invalid"]]
    unit: Literal["seed", "repeat"]
    qualifiers: list[str]
    gates: list[GateResult]
    faults: list[str]


class Machine(TypedDict, total=False):
    """Where the trials ran."""

    system: str
    cpu: str
    gpu: str
    threads: int
    python: str


class Variant(TypedDict, total=False):
    """One ablation, or one set of other seeds."""

    name: Required[str]
    params: Params
    inputs: dict[str, Input]
    seeds: Required[list[int]]
    verdict: Required[Verdict]


@with_config(_CLOSED)
class AbsentRun(TypedDict, total=False):
    """A run that the clone had made, and that HEAD lacked."""

    id: Required[RecordId]
    kind: Required[Literal["run"]]
    ara: Required[str]
    claim: Required[Claim]
    earlier: list[str]
    reason: str
    setting: Required[Setting]
    experiment: Required[Experiment]
    seeds: list[int]
    added_seeds: list[list[int]]
    outdated: TrialNumbers
    exploratory: bool
    verdict: Required[Verdict]


class _AnyRecord(TypedDict, total=False):
    format: Required[Literal[2]]
    id: Required[RecordId]
    ara: Required[str]
    claim: Required[Claim]
    commit: Commit
    earlier: list[str]
    reason: str
    files: dict[str, str]
    seal: str


class _RecordOfTrials(_AnyRecord, total=False):
    setting: Required[Setting]
    experiment: Required[Experiment]
    seeds: list[int]
    added_seeds: list[list[int]]
    registered: Commit
    uncommitted: list[str]
    machine: Machine
    trials: list[Trial]
    reads: list[Reads]
    overrides: Params
    borrowed: list[str]
    outdated: TrialNumbers


@with_config(_CLOSED)
class RunRecord(_RecordOfTrials, total=False):
    """`ara run` or `ara record`. Its verdict counts the trials of `earlier` and `borrowed` too, less the `outdated`."""

    kind: Required[Literal["run"]]
    verdict: Required[Verdict]
    exploratory: bool
    post_hoc: bool
    absent: list[AbsentRun]


@with_config(_CLOSED)
class AuditRecord(_RecordOfTrials, total=False):
    """`ara audit`. Its own verdict is the baseline's. The axis `seeds` is a replication."""

    kind: Required[Literal["audit"]]
    verdict: Required[Verdict]
    axis: Required[str]
    variants: Required[list[Variant]]
    finding: str


@with_config(_CLOSED)
class SweepRecord(_RecordOfTrials):
    """The tuning trials of a sweep."""

    kind: Literal["sweep"]


@with_config(_CLOSED)
class KeepRecord(_RecordOfTrials, total=False):
    """`ara keep`: the `carried` trials count as having read `new_reads`, which are by `given`."""

    kind: Required[Literal["keep"]]
    follows: Required[RecordId]
    carried: TrialNumbers
    new_reads: dict[str, Reads]
    changes: list[str]
    checked: bool
    differences: list[str]


@with_config(_CLOSED)
class NoteRecord(_AnyRecord):
    """`ara note`."""

    kind: Literal["note"]
    type: Literal["decision", "dead_end", "insight", "question"]
    text: str


@with_config(_CLOSED)
class RetractionRecord(_AnyRecord):
    """`ara retract`."""

    kind: Literal["retraction"]
    retracts: RecordId


Record = RunRecord | AuditRecord | SweepRecord | KeepRecord | NoteRecord | RetractionRecord
_KINDS = {
    "run": RunRecord,
    "audit": AuditRecord,
    "sweep": SweepRecord,
    "keep": KeepRecord,
    "note": NoteRecord,
    "retraction": RetractionRecord,
}


def validate(content: dict[str, Any]) -> None:
    """Raise pydantic's `ValidationError` unless this has the shape of a format 2 record. The seal is not checked."""
    _adapter(_KINDS[content["kind"]]).validate_python(content)


def known_keys_of(content: dict[str, Any]) -> dict[str, Any]:
    """A record's content without any key, at any depth, that format 2 does not have."""
    return dict(_known_part(content, _KINDS[content["kind"]]))


def _known_part(value: Any, kind: Any) -> Any:
    """Pydantic could do this too, but building its validator would add a twentieth to a short run."""
    if is_typeddict(kind):
        kinds = kind.__annotations__
        return {key: _known_part(item, kinds[key]) for key, item in value.items() if key in kinds}
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Required:
        return _known_part(value, inner[0])
    if origin is list and is_typeddict(inner[0]):
        return [_known_part(item, inner[0]) for item in value]
    if origin is dict and is_typeddict(inner[1]):
        return {key: _known_part(item, inner[1]) for key, item in value.items()}
    return value


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    """Built on first use and for one kind at a time, which keeps start-up short."""
    return TypeAdapter(kind)
