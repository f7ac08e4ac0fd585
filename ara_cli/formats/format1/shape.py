"""The keys of a format 1 record. A key whose value was empty, false or null was left out of the file."""

from datetime import datetime
from functools import cache
from typing import Annotated, Any, Literal, Required

from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, with_config
from typing_extensions import TypedDict  # pydantic cannot read the standard library's before Python 3.12

from ara_cli.formats.format1.expression import INEQUALITIES, parse

# It holds for all that a record nests, too.
_CLOSED = ConfigDict(extra="forbid", strict=True)


def _check_time(record_id: str) -> str:
    datetime.fromisoformat(f"{record_id[:15]}Z")
    return record_id


RecordId = Annotated[str, Field(pattern=r"^[0-9]{8}T[0-9]{9}-[0-9a-f]{8}$"), AfterValidator(_check_time)]
Commit = Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")]
Params = dict[str, Any]


class Gate(TypedDict, total=False):
    """A comparison over one seed's metrics, judged on each seed or on the mean margin."""

    check: Required[str]
    over: Literal["each", "mean"]


def _check_gate(gate: Gate) -> Gate:
    if parse(gate["check"]).op not in INEQUALITIES and gate.get("over") == "mean":
        raise ValueError("is judged over the mean, which needs exactly one inequality.")
    return gate


Scope = TypedDict("Scope", {"in": list[str], "out": list[str]}, total=False)


class Slurm(TypedDict, total=False):
    """What each trial asks of Slurm."""

    partition: str
    gpus: str
    cpus: int
    time: str
    memory: str


class Run(TypedDict, total=False):
    """How the experiment is launched."""

    command: str | list[str]
    probe: str
    params: Params
    arms: dict[str, Params]
    inputs: dict[str, str | None]
    siblings: list[str]
    sources: list[str]
    outputs: list[str]
    env: dict[str, str]
    metrics: str
    seeds: list[int]
    repeats: int
    labels: list[str]
    jobs: int
    timeout: float
    slurm: Slurm


class Profile(Run, total=False):
    """Overrides parts of `run`."""

    exploratory: bool


class Reported(TypedDict, total=False):
    """Somebody else's figures."""

    source: str
    metrics: dict[str, Any]


class Imported(TypedDict, total=False):
    """Where an imported claim came from, and what its authors typed."""

    source: str
    id: str
    status: str
    fields: dict[str, Any]
    sha256: str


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
    gates: dict[str, Annotated[Gate, AfterValidator(_check_gate)]]
    validity: dict[str, Annotated[Gate, AfterValidator(_check_gate)]]
    profiles: dict[str, Profile]
    ablations: dict[str, dict[str, Params]]
    reported: Reported
    imported: Imported


class Input(TypedDict, total=False):
    """A file or folder that the experiment reads. Of one from outside the project, only the name is kept."""

    path: Required[str]
    sha256: Required[str]
    outside: bool


class Experiment(TypedDict, total=False):
    """What decides the metrics. `sources` and `data` map paths to SHA-256; `@` marks a probe's installed package."""

    hash: Required[str]
    command: list[str]
    probe: str
    params: Params
    arms: dict[str, Params]
    env: dict[str, str]
    metrics: str
    inputs: dict[str, Input]
    sources: dict[str, str]
    data: dict[str, str]
    roots: list[str]
    package_root: str


class Setting(TypedDict, total=False):
    """A profile, and the inputs given in place of the claim's own. `key` identifies it; `name` is for people."""

    name: Required[str]
    key: Required[str]
    profile: str
    inputs: list[str]


class LocalFile(TypedDict):
    """Something that a trial left in `.ara/`."""

    name: str
    bytes: int
    sha256: str


class Trial(TypedDict, total=False):
    """One process, one seed. A curve is a flat list: step, value, step, value…"""

    seed: Required[int]
    arm: str
    variant: str
    ending: Required[Literal["finished", "crashed", "timed out", "interrupted", "no metrics", "changed"]]
    detail: str
    exit_status: int
    seconds: float
    peak_memory_mb: float
    recorded: bool
    metrics: dict[str, Any]
    omitted: list[str]
    labels: list[str]
    notes: list[str]
    environment: dict[str, str | int]
    curves: dict[str, list[float]]
    files: list[LocalFile]


class SeedResult(TypedDict, total=False):
    """One gate on one seed. `holds` is null where repeats of the seed disagree; `samples` is 1 if left out."""

    seed: Required[int]
    holds: Required[bool | None]
    value: float | str | bool
    bound: float | str | bool
    margin: float
    samples: int


class GateResult(TypedDict, total=False):
    """One gate over the seeds. `interval` is the 95% t-interval of the margin."""

    name: Required[str]
    check: Required[str]
    over: Literal["each", "mean"]
    validity: bool
    outcome: Required[Literal["pass", "fail", "undecided"]]
    interval: list[float]
    seeds: list[SeedResult]


class Verdict(TypedDict, total=False):
    """The gates judged on a set of trials."""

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
    packages: dict[str, str]


class Variant(TypedDict, total=False):
    """One ablation, or one set of other seeds."""

    name: Required[str]
    params: Params
    experiment: Required[str]
    seeds: Required[list[int]]
    verdict: Required[Verdict]


class _AnyRecord(TypedDict, total=False):
    format: Required[Literal[1]]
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
    goalposts: Required[str]
    seeds: Required[list[int]]
    registered: Commit
    uncommitted: list[str]
    machine: Machine
    outputs: list[str]
    trials: list[Trial]
    verdict: Required[Verdict]


@with_config(_CLOSED)
class RunRecord(_RecordOfTrials, total=False):
    """`ara run` or `ara record`. Its verdict also counts the trials of the earlier records."""

    kind: Required[Literal["run"]]
    exploratory: bool
    overrides: Params


@with_config(_CLOSED)
class AuditRecord(_RecordOfTrials, total=False):
    """`ara audit`. Its own verdict is the baseline's. The axis `seeds` is a replication."""

    kind: Required[Literal["audit"]]
    axis: Required[str]
    variants: Required[list[Variant]]
    finding: str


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


@with_config(_CLOSED)
class KeepRecord(_AnyRecord, total=False):
    """`ara keep`: the trials of the experiment `carries` count for `experiment`."""

    kind: Required[Literal["keep"]]
    setting: Required[Setting]
    carries: Required[str]
    experiment: Required[Experiment]
    changes: list[str]


Record = RunRecord | AuditRecord | NoteRecord | RetractionRecord | KeepRecord
_KINDS = {
    "run": RunRecord,
    "audit": AuditRecord,
    "note": NoteRecord,
    "retraction": RetractionRecord,
    "keep": KeepRecord,
}


def validate(content: dict[str, Any]) -> None:
    """Raise pydantic's `ValidationError` unless this has the shape of a format 1 record. The seal is not checked."""
    # An unknown kind is checked as a run, which reports it.
    kind = _KINDS.get(str(content.get("kind")), RunRecord)
    _adapter(kind).validate_python(content)


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    """Built on first use and for one kind at a time, which keeps start-up short."""
    return TypeAdapter(kind)
