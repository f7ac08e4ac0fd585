"""A claim, as people write it in `claims/<ID>.yaml`."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from ara_cli.schema.base import Section
from ara_cli.schema.field_types import Id, Ids, Params, Texts
from ara_cli.schema.gate import Gate, Gates
from ara_cli.schema.run import Profile, Run

SEEDS_AXIS = "seeds"


def _check_text(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty.")
    return text


class Scope(Section):
    """How far the claim reaches."""

    inside: Texts = Field(default=[], alias="in")
    out: Texts = []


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
        for name in ("main", SEEDS_AXIS):
            if name in named:
                raise ValueError(f"cannot have one named {name}: ara uses that name itself.")
        return named

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name in self.gates:
            if name in self.validity:
                raise ValueError(f'has both a gate and a validity check named "{name}". Rename one.')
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
        return self.run.overridden_by(self.profiles[profile])
